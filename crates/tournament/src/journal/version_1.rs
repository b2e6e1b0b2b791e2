//! Reading what Plyforge 0.1.0 saved: a command line, and where each game lay in its files.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::path::{self, Path, PathBuf};

use plyforge_system::read_at;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Entry, Header, SavedMatch, files};
use crate::{EngineConfig, Error, Flags, GameSummary, Judge, MatchConfig, Policy, ResumeError};

#[derive(Deserialize)]
pub(super) struct Journal {
    #[serde(rename = "match")]
    header: OldHeader,
    games: Vec<OldEntry>,
}

#[derive(Deserialize)]
struct OldHeader {
    arguments: Vec<String>,
    directory: PathBuf,
    seed: u64,
    fingerprint: BTreeMap<String, String>,
    outputs: [Option<PathBuf>; 2],
}

#[derive(Deserialize)]
struct OldEntry {
    summary: GameSummary,
    spans: [Option<Span>; 2],
}

/// A game's first byte, its end, and a digest of the text between.
#[derive(Clone, Copy, Debug, Deserialize)]
struct Span(u64, u64, u32);

/// The last game and the one before, in the PGN file and in the EPD file.
#[derive(Debug, Default)]
pub(super) struct LastSpans([Option<(Span, Option<Span>)>; 2]);

impl MatchConfig {
    /// The match that Plyforge 0.1.0 played for these arguments in this folder. If its openings
    /// are random, the arguments must hold their seed.
    pub fn from_version_1(arguments: &[String], folder: &Path) -> Result<Self, Error> {
        let mut config = Flags::parse_in(folder, arguments)?.config()?;
        config.openings.judge = Judge::Engine010;
        // It left an odd number of games unpaired, and took every policy for the same.
        (config.format.repeat, config.format.policy) = (None, Policy::Repeat);
        for index in 0..config.engines.len() {
            let engine = &config.engines[index];
            if let Some(program) = first_found(engine, folder)
                && config.launch(engine).locate().ok().as_ref() != Some(&program)
            {
                config.engines[index].program = program;
            }
        }
        Ok(config)
    }
}

impl Journal {
    pub(super) fn migrate(self, path: &Path) -> Result<SavedMatch, ResumeError> {
        let OldHeader { arguments, directory, seed, mut fingerprint, outputs } = self.header;
        let config = MatchConfig::from_version_1(&arguments, &files::folder_from(path, &directory));
        let mut config = config.map_err(|error| ResumeError::Damaged(error.to_string()))?;
        config.openings.seed = seed;
        for (file, path) in [&mut config.pgn, &mut config.epd].into_iter().zip(outputs) {
            if let (Some(file), Some(path)) = (file, path) {
                file.path = path;
            }
        }
        let last_spans = LastSpans([0, 1].map(|file| {
            let mut spans = self.games.iter().rev().map(|entry| entry.spans[file]);
            Some((spans.next()??, spans.next().flatten()))
        }));
        let entry = |old: &OldEntry| Entry { summary: old.summary, written: true };
        let openings = fingerprint.remove("openings").unwrap_or_default();
        Ok(SavedMatch {
            header: Header { config, openings, ..Header::default() },
            games: self.games.iter().map(entry).collect(),
            last_game: None,
            last_spans,
        })
    }
}

impl LastSpans {
    /// The text of the last game was not saved, so one that was half written must be cut off and
    /// played again. That is done only if every file is as it was left; the others are returned.
    pub(super) fn mend(
        &self,
        files: &[Option<PathBuf>; 2],
        games: &mut Vec<Entry>,
    ) -> Result<Vec<PathBuf>, Error> {
        let (mut ours, mut changed, mut is_torn) = (Vec::new(), Vec::new(), false);
        for (path, spans) in files.iter().zip(self.0) {
            let (Some(path), Some((last, before))) = (path, spans) else { continue };
            let file = path.is_file().then(|| File::open(path).ok()).flatten();
            let length = file.iter().flat_map(File::metadata).map(|found| found.len()).next();
            match file.zip(length) {
                Some((file, length)) if last.is_in(&file) => {
                    ours.extend((length == last.1).then_some((path, last.0)));
                }
                Some((file, length))
                    if (last.0..last.1).contains(&length)
                        && before.map_or(length == last.0, |span| span.is_in(&file))
                        && read_at(&file, last.0, length).is_ok_and(|text| is_unended(&text)) =>
                {
                    is_torn = true;
                    ours.push((path, last.0));
                }
                _ => changed.push(path.clone()),
            }
        }
        if is_torn && changed.is_empty() {
            for (path, start) in ours {
                let cut =
                    File::options().write(true).open(path).and_then(|file| file.set_len(start));
                cut.map_err(Error::writing(path))?;
            }
            games.pop();
        }
        Ok(changed)
    }
}

/// It ran the first file that it found in the engine's directory, on the `PATH`, or in its own.
fn first_found(engine: &EngineConfig, folder: &Path) -> Option<PathBuf> {
    let is_bare = engine.program.parent() == Some(Path::new(""));
    let path = env::var_os("PATH").filter(|_| is_bare).unwrap_or_default();
    let dirs = engine.dir.iter().cloned().chain(env::split_paths(&path)).chain([PathBuf::new()]);
    let mut files = dirs.map(|dir| folder.join(dir).join(&engine.program));
    path::absolute(files.find(|file| file.is_file())?).ok()
}

impl Span {
    fn is_in(self, file: &File) -> bool {
        let Self(start, end, digest) = self;
        let text = read_at(file, start, end.saturating_sub(start));
        text.is_ok_and(|text| Sha256::digest(text)[..4] == digest.to_be_bytes())
    }
}

/// Whether the text is the mere beginning of a game in PGN, or of a line.
fn is_unended(text: &[u8]) -> bool {
    let mut words = text.split(u8::is_ascii_whitespace);
    let has_result = words.any(|word| matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*"));
    !text.contains(&b'\n') || text.starts_with(b"[Event \"") && !has_result
}
