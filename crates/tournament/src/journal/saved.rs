//! A journal as it is read back, and mending the files that go with it.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::{Span, read_at};
use super::{FINISHED_END, JournalError, OutputFile, cannot_write};
use crate::Summary;

/// What a journal says of its match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The command line that describes it.
    pub arguments: Vec<String>,
    /// The folder in which that ran, from the journal's own.
    pub directory: PathBuf,
    /// The seed of its random choices.
    pub seed: u64,
    /// Its plan's [fingerprint](crate::Plan::fingerprint).
    pub fingerprint: BTreeMap<String, String>,
    /// Its PGN file and its EPD file.
    pub outputs: [Option<PathBuf>; 2],
}

/// The contents of a journal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Saved {
    /// Its match.
    #[serde(rename = "match")]
    pub header: Header,
    games: Vec<Entry>,
}

/// What lies at a path where a journal might go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// No file.
    Nothing,
    /// The journal of a match that is being played.
    Running,
    /// The journal of a match that was interrupted.
    Unfinished,
    /// The journal of a match that ran to its end.
    Finished,
    /// Something else.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) summary: Summary,
    /// In the PGN file and in the EPD file.
    pub(super) spans: [Option<Span>; 2],
}

const FORMAT: &str = "plyforge-match";
const VERSION: u64 = 1;
/// No game's PGN is longer.
const MAX_TORN_GAME: u64 = 1 << 20;

impl Saved {
    /// Reads a journal, less a last line that was left half written.
    pub fn parse(text: &str) -> Result<Self, JournalError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let read = |text: &str| {
            let label: Label = serde_json::from_str(text).map_err(JournalError::Damaged)?;
            match label.version {
                _ if label.format != FORMAT => Err(JournalError::Foreign),
                ..=VERSION => serde_json::from_str(text).map_err(JournalError::Damaged),
                newer => Err(JournalError::Newer(newer)),
            }
        };
        if !text.contains(FORMAT) {
            return Err(JournalError::Foreign);
        }
        // Every line before the torn one is whole, and the old brackets may be left after it.
        let line_ends = text.rmatch_indices('\n').take(3);
        let mut shortened = line_ends.map(|(at, _)| format!("{}]}}", &text[..at]));
        read(text).or_else(|error| shortened.find_map(|text| read(&text).ok()).ok_or(error))
    }

    /// Its games, in the order in which they finished.
    pub fn games(&self) -> impl ExactSizeIterator<Item = Summary> {
        self.games.iter().map(|entry| entry.summary)
    }

    /// Forgets the games that did not reach `outputs` whole, and cuts off what there is of them.
    /// A file that has been changed or removed since is left alone, and returned.
    pub fn mend(
        &mut self,
        outputs: &[Option<OutputFile>; 2],
    ) -> Result<Vec<PathBuf>, JournalError> {
        let (mut intact, mut changed, mut whole) = (Vec::new(), Vec::new(), self.games.len());
        for (index, output) in outputs.iter().enumerate() {
            let path = output.as_ref().map(|output| &output.path);
            let path = path.filter(|&path| self.header.outputs[index].as_ref() == Some(path));
            let path = path.filter(|_| self.spans(index, 0).next().is_some());
            match path.map(|path| (path, self.games_held(index, path))) {
                Some((path, Some(held))) => {
                    whole = whole.min(held);
                    intact.push((index, path));
                    continue;
                }
                Some((path, None)) => changed.push(path.clone()),
                None => {}
            }
            self.games.iter_mut().for_each(|entry| entry.spans[index] = None);
        }
        for (index, path) in intact {
            self.cut(index, path, whole).map_err(cannot_write(path))?;
        }
        self.games.truncate(whole);
        Ok(changed)
    }

    /// All but the closing brackets.
    pub(super) fn to_text(&self) -> io::Result<String> {
        let header = serde_json::to_string(&self.header)?;
        let mut text =
            format!("{}\"version\":{VERSION},\"match\":{header},\"games\":[\n", opening());
        for (index, entry) in self.games.iter().enumerate() {
            text += &entry.to_line(index == 0)?;
        }
        Ok(text)
    }

    fn spans(&self, output: usize, from: usize) -> impl DoubleEndedIterator<Item = Span> {
        self.games[from..].iter().filter_map(move |entry| entry.spans[output])
    }

    /// How many games, from the first, the file holds, if it is as it was left.
    fn games_held(&self, output: usize, path: &Path) -> Option<usize> {
        let file = File::open(path).ok()?;
        let length = file.metadata().ok()?.len();
        let is_beyond = |entry: &Entry| entry.spans[output].is_some_and(|span| span.1 > length);
        let held = self.games.iter().position(is_beyond).unwrap_or(self.games.len());
        let last = self.games[..held].iter().rev().find_map(|entry| entry.spans[output]);
        last.is_none_or(|span| span.is_in(&file)).then_some(held)
    }

    /// Removes the games after the first `whole`, and a game left unfinished after them all.
    /// Whole games that another match has added since are kept.
    fn cut(&self, output: usize, path: &Path, whole: usize) -> io::Result<()> {
        let file = File::options().read(true).write(true).open(path)?;
        let length = file.metadata()?.len();
        let end = self.spans(output, 0).next_back().map_or(length, |span| span.1);
        if length <= end {
            let start = self.spans(output, whole).next().map_or(length, |span| span.0);
            return file.set_len(start.min(length));
        }
        let tail = read_at(&file, end, MAX_TORN_GAME)?;
        let mut words = tail.split(u8::is_ascii_whitespace);
        let has_result = words.any(|word| matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*"));
        if tail.starts_with(b"[") && !has_result { file.set_len(end) } else { Ok(()) }
    }
}

impl Entry {
    pub(super) fn to_line(self, is_first: bool) -> io::Result<String> {
        Ok(format!("{}{}\n", if is_first { " " } else { "," }, serde_json::to_string(&self)?))
    }
}

impl Occupant {
    /// Looks at the ends of the file, and at its lock.
    pub fn of(path: &Path) -> Self {
        let look = || -> io::Result<Self> {
            let file = File::open(path)?;
            let holds = |at: u64, text: &str| {
                read_at(&file, at, text.len() as u64).map(|found| found == text.as_bytes())
            };
            let end = file.metadata()?.len().saturating_sub(FINISHED_END.len() as u64);
            Ok(match file.try_lock_shared() {
                _ if !holds(0, &opening())? => Self::Other,
                Err(TryLockError::WouldBlock) => Self::Running,
                _ if holds(end, FINISHED_END)? => Self::Finished,
                _ => Self::Unfinished,
            })
        };
        match path.symlink_metadata() {
            Err(_) => Self::Nothing,
            Ok(_) if !path.is_file() => Self::Other,
            Ok(_) => look().unwrap_or(Self::Other),
        }
    }
}

fn opening() -> String {
    format!("{{\"format\":\"{FORMAT}\",")
}
