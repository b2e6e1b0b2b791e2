//! Keeping a match on disk, so that it can be resumed after any interruption.
//!
//! The journal is one JSON document that grows by a line for each game. Its last line holds the
//! text of the latest game, which is saved there before it goes to the PGN and the EPD file, and is
//! marked as written afterwards. The results are the journal's alone: whatever becomes of the other
//! files, none is forgotten.

mod files;
mod version_1;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plyforge_uci::Identity;
use serde::{Deserialize, Serialize};

pub(crate) use self::files::{Lock, add_numbered, is_journal, saved_here};
use crate::outputs::{Outputs, Placed, Placement};
use crate::{Error, GameRecord, GameSummary, MatchConfig, Notice, ResumeError};

/// The contents of a journal.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct SavedMatch {
    #[serde(rename = "match")]
    pub(crate) header: Header,
    games: Vec<Entry>,
    last_game: Option<Placement>,
    #[serde(skip)]
    last_spans: version_1::LastSpans,
}

/// What a journal says of its match.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    /// On disk, its folder is as seen from the journal's.
    pub(crate) config: MatchConfig,
    /// The fingerprint of its openings.
    pub(crate) openings: String,
    /// One for each engine, or none in a match of version 1.
    pub(crate) identities: Vec<Identity>,
    /// The whole path of its folder when the identities were saved.
    pub(crate) saved_in: PathBuf,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    summary: GameSummary,
    /// Whether the PGN and the EPD file have had the game. It stays last, to be changed in place.
    written: bool,
}

/// The files to which finished games go.
#[derive(Debug)]
pub(crate) struct Journal {
    /// Absent if the match is not saved.
    file: Option<JournalFile>,
    outputs: Outputs,
    last_game: Placement,
    synced: Instant,
}

#[derive(Debug)]
struct JournalFile {
    path: PathBuf,
    /// Locked for as long as the match runs.
    file: File,
    /// Where the line of the last game ends.
    length: u64,
    is_empty: bool,
}

/// Where a match is to be saved.
#[derive(Debug)]
pub(crate) enum Destination {
    Nowhere,
    /// The first of `config.json`, `config-2.json` and so on that nobody needs.
    Default,
    Named(PathBuf),
    /// The file that it is resumed from.
    InPlace(Lock),
}

const FORMAT: &str = "plyforge-match";
const OPENING: &str = "{\"format\":\"plyforge-match\",";
const VERSION: u64 = 2;
const FINISHED_END: &str = ",\"finished\":true}\n";
const UNWRITTEN_END: &str = "false}\n";
/// A write survives the end of our process. Waiting for the disk, which also survives a power
/// cut, would slow the fastest matches if it were done for every game.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

impl SavedMatch {
    /// Reads the text of the journal at `path`, less a last game that was only half saved.
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self, ResumeError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let damaged = |error: serde_json::Error| ResumeError::Damaged(error.to_string());
        let read = |text: &str| {
            let label: Label = serde_json::from_str(text).map_err(damaged)?;
            match label.version {
                _ if label.format != FORMAT => Err(ResumeError::Foreign),
                1 => {
                    serde_json::from_str::<version_1::Journal>(text).map_err(damaged)?.migrate(path)
                }
                VERSION => Ok(serde_json::from_str::<Self>(text).map_err(damaged)?.found_at(path)),
                newer => Err(ResumeError::Newer(newer)),
            }
        };
        if !text.contains(FORMAT) {
            return Err(ResumeError::Foreign);
        }
        // Every line before a torn one is whole.
        let line_ends = text.rmatch_indices('\n').take(3);
        let mut shortened = line_ends.map(|(at, _)| format!("{}]}}", &text[..at]));
        let mut saved =
            read(text).or_else(|error| shortened.find_map(|text| read(&text).ok()).ok_or(error))?;
        saved.games.pop_if(|entry| !entry.written && saved.last_game.is_none());
        Ok(saved)
    }

    /// Its games, in the order in which they finished.
    pub(crate) fn games(&self) -> impl ExactSizeIterator<Item = GameSummary> {
        self.games.iter().map(|entry| entry.summary)
    }

    /// Follows a match that has moved with its folder, and its engines with it.
    fn found_at(mut self, path: &Path) -> Self {
        let Header { config, identities, saved_in, .. } = &mut self.header;
        config.folder = files::folder_from(path, &config.folder);
        let folder = files::real_folder(&config.folder).unwrap_or_default();
        for (identity, engine) in identities.iter_mut().zip(&config.engines) {
            let stays = |file: &PathBuf| file.starts_with(&*saved_in) && !file.starts_with(&folder);
            if !config.files_of(engine).iter().any(stays) {
                *identity = std::mem::take(identity).moved(saved_in, &folder);
            }
        }
        self
    }

    /// Leaves alone the files that have had the last game and no longer hold it, and says so.
    fn pass_over_changed_files(&mut self, notices: &mut Vec<Notice>) -> Result<(), Error> {
        let files = self.header.config.game_files();
        let mut changed = self.last_spans.mend(&files, &mut self.games)?;
        if self.games.last().is_some_and(|entry| entry.written) {
            for (slot, path) in self.last_game.iter_mut().flatten().zip(files) {
                let is_changed = |path: &PathBuf| {
                    let is_stream = path.exists() && !path.is_file();
                    slot.take_if(|placed| placed.bytes_in(path).is_none()).is_some() && !is_stream
                };
                changed.extend(path.into_iter().filter(is_changed));
            }
        }
        notices.extend(changed.iter().map(|path| {
            Notice::Warning(format!(
                "{} is not as it was left, and may lack earlier games; their results are kept",
                path.display()
            ))
        }));
        Ok(())
    }

    /// All but the last line, for the file at `path`.
    fn to_text(&self, path: &Path) -> io::Result<String> {
        let mut header = serde_json::to_value(&self.header)?;
        let folder = files::way_back(path, &self.header.config.folder)?;
        header["config"]["folder"] = serde_json::to_value(folder)?;
        let mut text = format!("{OPENING}\"version\":{VERSION},\"match\":{header},\"games\":[\n");
        for (index, entry) in self.games.iter().enumerate() {
            text += &entry.to_line(index == 0)?;
        }
        Ok(text)
    }
}

impl Entry {
    fn to_line(self, is_first: bool) -> io::Result<String> {
        Ok(format!("{}{}\n", if is_first { " " } else { "," }, serde_json::to_string(&self)?))
    }
}

impl Journal {
    /// Opens a match's files, and finishes the writing of its last game if that was interrupted.
    pub(crate) fn open(
        saved: &mut SavedMatch,
        is_new: bool,
        destination: Destination,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        saved.header.saved_in = files::real_folder(&saved.header.config.folder).unwrap_or_default();
        saved.pass_over_changed_files(notices)?;
        let outputs = Outputs::open(&saved.header.config)?;
        let mut last_game = saved.last_game.take().unwrap_or_default();
        outputs.place(&mut last_game)?;

        let mut length = 0;
        let claimed = destination.claim(notices, &mut |path| {
            let text = saved.to_text(path)?;
            length = text.len() as u64;
            Ok(text + &last_line(&last_game, false)?)
        })?;
        if is_new {
            outputs.begin(&saved.header.config)?;
        }
        let is_empty = saved.games.is_empty();
        let file = claimed.map(|(path, file)| JournalFile { path, file, length, is_empty });
        let mut journal = Self { file, outputs, last_game, synced: Instant::now() };
        journal.outputs.write(&journal.last_game, false)?;
        if saved.games.last().is_some_and(|entry| !entry.written) {
            journal.edit(|file, _| file.mark_written())?;
        }
        Ok(journal)
    }

    /// Where the match can be resumed from.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Writes a game to every file.
    pub(crate) fn append(&mut self, game: &GameRecord) -> Result<(), Error> {
        self.last_game = Placed::texts_of(game);
        self.outputs.place(&mut self.last_game)?;
        self.edit(|file, last_game| {
            let entry = Entry { summary: game.summary, written: false };
            let line = entry.to_line(std::mem::take(&mut file.is_empty))?;
            file.extend(&line, &last_line(last_game, false)?)
        })?;
        self.outputs.write(&self.last_game, true)?;
        self.edit(|file, _| file.mark_written())?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Marks the match as one that needs no resuming.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.edit(|file, last_game| file.extend("", &last_line(last_game, true)?))?;
        self.sync()
    }

    fn sync(&mut self) -> Result<(), Error> {
        self.synced = Instant::now();
        self.outputs.sync()?;
        self.edit(|file, _| file.file.sync_data())
    }

    fn edit(
        &mut self,
        edit: impl FnOnce(&mut JournalFile, &Placement) -> io::Result<()>,
    ) -> Result<(), Error> {
        let Some(file) = &mut self.file else { return Ok(()) };
        edit(file, &self.last_game).map_err(Error::writing(&file.path))
    }
}

impl JournalFile {
    /// The old last line goes first, so that no torn write can splice it with the new one.
    fn extend(&mut self, lines: &str, last_line: &str) -> io::Result<()> {
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length))?;
        self.length += lines.len() as u64;
        self.file.write_all([lines, last_line].concat().as_bytes())
    }

    fn mark_written(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length - UNWRITTEN_END.len() as u64))?;
        self.file.write_all(b"true ")
    }
}

fn last_line(last_game: &Placement, is_finished: bool) -> io::Result<String> {
    let end = if is_finished { FINISHED_END } else { "}\n" };
    Ok(format!("],\"last_game\":{}{end}", serde_json::to_string(last_game)?))
}
