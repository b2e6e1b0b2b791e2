//! The positions of a file, a batch at a time.

use std::fmt::Display;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::anyhow;
use plyforge_io::Input;
use plyforge_movegen::Position;
use plyforge_notation::{FenReader, ParsedFen, ReadFenError};
use rayon::prelude::*;

use crate::exit::{Blame, Failure};
use crate::report::output;
use crate::report::table::counted;

const BATCH_BYTES: usize = 1 << 20;
const LONGEST_LINE: u64 = 64 << 10;
/// Of errors, and of warnings.
const MESSAGES_SHOWN: usize = 10;

/// A position, and the number of its line.
pub(super) struct Entry {
    pub(super) line: usize,
    pub(super) position: Position,
}

pub(super) struct Source {
    input: Input,
    reader: FenReader,
    lines: usize,
    positions: u64,
    errors: usize,
    warnings: usize,
    /// Why the file cannot be read to its end.
    broken: Option<anyhow::Error>,
}

impl Source {
    pub(super) fn open(path: &Path, reader: FenReader) -> Result<Self, Failure> {
        let mut input = Input::open(path).bad_input()?;
        input.fill_buf().bad_input()?;
        Ok(Self { input, reader, lines: 0, positions: 0, errors: 0, warnings: 0, broken: None })
    }

    /// The next positions, or `None` at the end. Bad lines are reported and left out.
    pub(super) fn next_batch(&mut self) -> Option<Vec<Entry>> {
        let (first, mut text) = (self.lines + 1, String::new());
        while text.len() < BATCH_BYTES && self.broken.is_none() {
            match self.read_line(&mut text) {
                Ok(true) => self.lines += 1,
                Ok(false) => break,
                Err(error) => self.broken = Some(error),
            }
        }
        let lines = (first..=self.lines).zip(text.lines().map(str::trim));
        let lines: Vec<_> =
            lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).collect();
        let reader = self.reader;
        let parsed: Vec<_> =
            lines.par_iter().map(|&(line, text)| (line, read(reader, text))).collect();
        let entries = parsed.into_iter().filter_map(|(line, parsed)| self.accept(line, parsed));
        (!text.is_empty()).then(|| entries.collect())
    }

    /// How many positions the file will hold if it goes on as it began.
    pub(super) fn expected_positions(&self) -> u64 {
        let progress = self.input.progress();
        let size = progress.total().unwrap_or(progress.done());
        (self.positions as f64 * size as f64 / progress.done().max(1) as f64).round() as u64
    }

    /// Fails unless the whole file was read, and all of it was good.
    pub(super) fn finish(self) -> Result<(), Failure> {
        let name = self.input.name();
        if let more @ 1.. = self.warnings.saturating_sub(MESSAGES_SHOWN) {
            output::warn(format_args!("{name}: {}", counted(more, "more warning")));
        }
        let error = match (self.broken, self.errors, self.positions) {
            (Some(error), ..) => error,
            (_, 0, 0) => anyhow!("{name}: there is no position; write one FEN a line"),
            (_, 0, _) => return Ok(()),
            (_, bad, _) => {
                anyhow!("{name}: {} left out; write one FEN a line", counted(bad, "bad line"))
            }
        };
        Err(Failure::BadInput(error))
    }

    /// Adds a line to `text`. Returns whether there was one.
    fn read_line(&mut self, text: &mut String) -> anyhow::Result<bool> {
        let mut line = self.input.by_ref().take(LONGEST_LINE);
        let length = line.read_line(text);
        if line.limit() == 0 {
            let (name, line, limit) = (self.input.name(), self.lines + 1, LONGEST_LINE >> 10);
            anyhow::bail!("{name}:{line}: the line is over {limit} KiB long; write one FEN a line");
        }
        Ok(length? > 0)
    }

    fn accept(&mut self, line: usize, parsed: Result<ParsedFen, ReadFenError>) -> Option<Entry> {
        let name = self.input.name();
        let say = |count: &mut usize, print: fn(String), message: &dyn Display| {
            *count += 1;
            if *count <= MESSAGES_SHOWN {
                print(format!("{name}:{line}: {message}"));
            }
        };
        let parsed =
            parsed.inspect_err(|error| say(&mut self.errors, output::error, error)).ok()?;
        parsed.warnings.iter().for_each(|warning| say(&mut self.warnings, output::warn, warning));
        self.positions += 1;
        Some(Entry { line, position: parsed.position })
    }
}

/// EPD's operations, a comment or further columns may follow the FEN. Anything else is a slip.
fn read(reader: FenReader, text: &str) -> Result<ParsedFen, ReadFenError> {
    let (parsed, rest) = reader.read_prefix(text)?;
    let is_extra =
        rest.is_empty() || rest.contains(';') || rest.trim_start().starts_with(['#', ',', '|']);
    if is_extra { Ok(parsed) } else { reader.read(text) }
}
