//! `-openings`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plyforge_io::{display_name, read_text};
use plyforge_movegen::Position;
use plyforge_notation::{Epd, FenReader, looks_like_fen};
use plyforge_search::{Control, Request, Searcher};
use plyforge_tournament::{Book, Openings};

use super::words::{Value, unknown_key};
use crate::report::output;

#[derive(Clone, Debug, Default)]
pub(super) struct OpeningFlags {
    pub(super) file: Option<PathBuf>,
    format: Option<Format>,
    is_random: bool,
    plies: Option<usize>,
    skipped: u64,
    pub(super) is_chess960: bool,
    pub(super) is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Epd,
    Pgn,
    Generated,
}

const GENERATED_PLIES: usize = 8;
const MAX_GENERATED_PLIES: usize = 40;
const MAX_BOOK_BYTES: u64 = 256 << 20;

impl OpeningFlags {
    pub(super) fn set(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        let formats =
            [("epd", Format::Epd), ("pgn", Format::Pgn), ("generated", Format::Generated)];
        match key {
            "file" => self.file = Some(value.text()?),
            "format" => self.format = Some(value.choice(&formats)?),
            "order" => self.is_random = value.choice(&[("sequential", false), ("random", true)])?,
            // fastchess's default, which scripts also spell out, is -1.
            "plies" => self.plies = value.number::<isize>()?.try_into().ok(),
            "start" => self.skipped = value.positive::<u64>()? - 1,
            "policy" => value.choice(&[("round", ()), ("default", ())])?,
            _ => return Err(unknown_key(key, "file, format, order, plies, start and policy")),
        }
        Ok(())
    }

    pub(super) fn generate_unless_given(&mut self) {
        if self.file.is_none() {
            self.format.get_or_insert(Format::Generated);
        }
    }

    pub(super) fn check(&mut self) -> Result<()> {
        if self.is_chess960 {
            self.generate_unless_given();
        }
        if self.is_generated() {
            ensure!(self.file.is_none(), "-openings: format=generated takes no file");
            ensure!(self.skipped == 0, "-openings: start= needs a file; use another -srand");
            let is_short = self.plies.is_none_or(|plies| plies <= MAX_GENERATED_PLIES);
            ensure!(is_short, "-openings: a generated one has at most {MAX_GENERATED_PLIES} plies");
        } else {
            let wants_book = self.format.is_some() || self.is_random || self.skipped > 0;
            ensure!(self.file.is_some() || !wants_book, "-openings: it needs file=BOOK");
        }
        Ok(())
    }

    pub(super) fn uses_seed(&self) -> bool {
        self.is_generated() || self.is_random
    }

    pub(super) fn name(&self) -> Option<String> {
        let file = self.file.as_deref().and_then(Path::file_name);
        let generated = self.is_generated().then(|| "generated openings".to_owned());
        file.map(|name| name.to_string_lossy().into_owned()).or(generated)
    }

    pub(super) fn load(&self, seed: u64, rounds: u32) -> Result<Openings> {
        let Some(path) = &self.file else {
            let plies = self.plies.unwrap_or(GENERATED_PLIES);
            return Ok(match self.is_generated() {
                true => Openings::generated(seed, plies, self.is_chess960, evaluate),
                false => Openings::start_position(),
            });
        };
        // Read whole, so that one past the limit is refused before the slow work of checking it.
        let (name, text) = (display_name(path), read_text(path, MAX_BOOK_BYTES)?);
        let reader = FenReader::new().chess960(self.is_chess960).strict(self.is_strict);
        let plies = self.plies.unwrap_or(usize::MAX);
        let book = match self.format.unwrap_or_else(|| format_of(path, &text)) {
            Format::Pgn => Book::read_pgn(text.as_bytes(), reader, plies),
            _ => Book::read_epd(&text, reader),
        };
        let mut book = book.with_context(|| name.clone())?;
        for (line, repair) in book.repairs() {
            output::warn(format_args!("{name}: line {line}: {repair}"));
        }
        if self.is_random {
            book.shuffle(seed);
        }
        Ok(book.into_openings(self.skipped, rounds))
    }

    fn is_generated(&self) -> bool {
        self.format == Some(Format::Generated)
    }
}

/// By the name, which may end in `.epd.zip`, or else by the first lines that are no comments.
fn format_of(path: &Path, text: &str) -> Format {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_position = |line: &str| !line.starts_with('[') && looks_like_fen(line);
    let has_positions = || Epd::lines(text).take(100).any(|(_, line)| is_position(line));
    let is_epd = name.contains(".epd") || !name.contains(".pgn") && has_positions();
    if is_epd { Format::Epd } else { Format::Pgn }
}

/// Our own engine's opinion, after a search short enough to go unnoticed.
fn evaluate(position: &Position) -> i32 {
    let mut request = Request::new(*position);
    request.limits.nodes = Some(5000);
    let Ok(mut searcher) = Searcher::new(1) else { return i32::MAX };
    let report = searcher.search(&request, &Control::new(), |_| {});
    report.lines.first().map_or(i32::MAX, |line| line.score.centipawns())
}
