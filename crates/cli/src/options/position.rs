//! The flags that name a position.

use std::path::PathBuf;

use anyhow::Context;
use plyforge_movegen::{Move, Position};
use plyforge_notation::{FenReader, Language, chess960_start, read_moves};
use plyforge_suite::{Loader, Suite};

use crate::exit::{Blame, Failure};
use crate::report::{files, output};

/// A position and the moves played from it.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct PositionArgs {
    /// The position, in quotes [default: the start position]
    #[arg(long, value_name = "FEN")]
    fen: Option<String>,

    /// The Chess960 start position with this number; the standard one is 518
    #[arg(long, value_name = "0..959", value_parser = start_by_number, conflicts_with = "fen")]
    start: Option<Position>,

    /// Moves to play first, in UCI or SAN, as several arguments or one
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,

    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How positions are read, from a flag or from a file.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Reading {
    /// Read and write castling as in Chess960
    #[arg(long)]
    pub(crate) chess960: bool,

    /// Refuse unreachable positions, and rights that contradict the board
    #[arg(long)]
    pub(crate) strict: bool,
}

/// Legal moves, and the positions before and after them.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) start: Position,
    pub(crate) moves: Vec<Move>,
    pub(crate) end: Position,
}

impl PositionArgs {
    pub(crate) fn resolve(&self) -> Result<Line, Failure> {
        self.resolve_in(Language::default())
    }

    /// As [`Self::resolve`], with the piece letters of `language`.
    pub(crate) fn resolve_in(&self, language: Language) -> Result<Line, Failure> {
        let start = match (&self.fen, self.start) {
            (Some(fen), _) => self.reading.position(fen)?,
            (_, Some(start)) => start,
            _ if self.reading.chess960 => Position::START.into_chess960(),
            _ => Position::START,
        };
        let moves = read_moves(&start, &self.moves.join(" "), language);
        let moves = moves.context("--moves").bad_input()?;
        let end = moves.iter().fold(start, |position, &mv| position.after(mv));
        Ok(Line { start, moves, end })
    }

    /// Whether `--fen`, `--start` or `--moves` was given.
    pub(crate) fn is_given(&self) -> bool {
        self.fen.is_some() || self.start.is_some() || !self.moves.is_empty()
    }
}

impl Reading {
    pub(crate) fn fen_reader(self) -> FenReader {
        FenReader::new().chess960(self.chess960).strict(self.strict)
    }

    /// Reads a FEN from the command line, and warns of what had to be repaired.
    pub(crate) fn position(self, fen: &str) -> Result<Position, Failure> {
        let parsed = self.fen_reader().read(fen).context("--fen").bad_input()?;
        parsed.warnings.iter().for_each(|warning| output::warn(format_args!("--fen: {warning}")));
        Ok(parsed.position)
    }

    /// The positions of the suites at these paths, or of the built-in ones if there is no path.
    pub(crate) fn positions(self, paths: &[PathBuf]) -> Result<Vec<Suite>, Failure> {
        load(Loader::new(self.fen_reader()).allow_uncounted(true), paths)
    }
}

fn start_by_number(text: &str) -> Result<Position, &'static str> {
    text.parse().ok().and_then(chess960_start).ok_or("the start positions are numbered 0 to 959")
}

/// Reads the suites at these paths, claims their files, and prints their warnings.
pub(crate) fn load(loader: Loader, paths: &[PathBuf]) -> Result<Vec<Suite>, Failure> {
    let suites =
        if paths.is_empty() { Suite::built_in() } else { loader.load(paths).bad_input()? };
    files::inputs(suites.iter().flat_map(|suite| &suite.path))?;
    suites.iter().flat_map(|suite| suite.warnings.messages()).for_each(output::warn);
    Ok(suites)
}
