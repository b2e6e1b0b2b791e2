//! Keeping a match on disk, so that it can be resumed after any interruption.
//!
//! The journal is one JSON document that grows in place, by a line for each game. That line is
//! written before the game's PGN and says where the PGN will lie, so a resumed match can tell
//! whether the last game reached the disk whole, and plays it again if it did not.

mod output;
mod saved;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plyforge_io::Draft;

pub use self::output::OutputFile;
use self::output::Sink;
use self::saved::Entry;
pub use self::saved::{Header, Occupant, Saved};
use crate::Record;

/// The files to which finished games go: a journal, PGN and EPD, each of which may be absent.
#[derive(Debug)]
pub struct Journal {
    log: Option<Log>,
    /// PGN, then EPD.
    sinks: [Option<Sink>; 2],
    synced: Instant,
}

/// Why a journal cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// A file could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// The text is something else.
    #[error("it is not a match saved by Plyforge; other runners' files cannot be resumed")]
    Foreign,
    /// It was written in this later version of the format.
    #[error("it is in version {0} of the format, and this Plyforge reads version 1: upgrade it")]
    Newer(u64),
    /// It is a journal, but cannot be read.
    #[error("it is damaged: {0}")]
    Damaged(serde_json::Error),
}

#[derive(Debug)]
struct Log {
    path: PathBuf,
    /// Locked for as long as the match runs.
    file: File,
    is_empty: bool,
}

const OPEN_END: &str = "]}\n";
const FINISHED_END: &str = "],\"finished\":true}\n";
/// A write survives the end of our process. Waiting for the disk, which also survives a power
/// cut, would slow the fastest matches if it were done for every game.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

impl Journal {
    /// Opens the PGN and the EPD file, with no journal yet.
    pub fn new(outputs: &[Option<OutputFile>; 2]) -> Result<Self, JournalError> {
        let [pgn, epd] = outputs.each_ref().map(|file| file.as_ref().map(Sink::open).transpose());
        Ok(Self { log: None, sinks: [pgn?, epd?], synced: Instant::now() })
    }

    /// Begins the journal with the games of `saved`, in place of any file at `path`.
    pub fn keep(&mut self, path: &Path, saved: &Saved) -> Result<(), JournalError> {
        let create = || {
            let draft = Draft::of(path)?;
            // Some network file systems have no locks, and a match can do without.
            let _ = draft.file().try_lock();
            draft.file().write_all((saved.to_text()? + OPEN_END).as_bytes())?;
            draft.replace()
        };
        let file = create().map_err(cannot_write(path))?;
        self.log = Some(Log { path: path.to_owned(), file, is_empty: saved.games().len() == 0 });
        Ok(())
    }

    /// Writes a game to every file.
    pub fn append(&mut self, record: &Record) -> Result<(), JournalError> {
        let syncs = self.synced.elapsed() >= SYNC_INTERVAL;
        if syncs {
            self.synced = Instant::now();
        }
        let texts = [&record.pgn, &record.epd];
        let outputs =
            || self.sinks.iter().zip(texts).map(|(sink, t)| sink.as_ref().zip(t.as_ref()));
        if let Some(log) = &mut self.log {
            let mut entry = Entry { summary: record.summary, spans: [None; 2] };
            for (span, output) in entry.spans.iter_mut().zip(outputs()) {
                *span = output.and_then(|(sink, text)| sink.span_of_next(text));
            }
            let line = entry.to_line(std::mem::take(&mut log.is_empty));
            log.end_with(line.map(|line| line + OPEN_END), syncs)?;
        }
        outputs().flatten().try_for_each(|(sink, text)| sink.append(text, syncs))
    }

    /// Marks the match as one that needs no resuming.
    pub fn finish(self) -> Result<(), JournalError> {
        self.sinks.iter().flatten().try_for_each(|sink| sink.append("", true))?;
        self.log.map_or(Ok(()), |mut log| log.end_with(Ok(FINISHED_END.to_owned()), true))
    }
}

impl Log {
    /// Writes over the document's closing brackets.
    fn end_with(&mut self, text: io::Result<String>, syncs: bool) -> Result<(), JournalError> {
        let written = text.and_then(|text| {
            self.file.seek(SeekFrom::End(-(OPEN_END.len() as i64)))?;
            self.file.write_all(text.as_bytes())?;
            if syncs { self.file.sync_data() } else { Ok(()) }
        });
        written.map_err(cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> JournalError {
    move |error| JournalError::Write(path.to_owned(), error)
}
