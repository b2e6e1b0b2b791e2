//! The flags that name a position.

use anyhow::Context;
use plyforge_movegen::{Move, Position};

use crate::exit::{Blame, Failure};

/// A position and the moves played from it.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct PositionArgs {
    /// The position, in quotes [default: the start position]
    #[arg(long, value_name = "FEN")]
    fen: Option<String>,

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
        let start = match &self.fen {
            Some(fen) => self.reading.position(fen)?,
            None if self.reading.chess960 => Position::START.into_chess960(),
            None => Position::START,
        };
        let mut line = Line { start, moves: Vec::new(), end: start };
        for text in self.moves.iter().flat_map(|moves| moves.split_whitespace()) {
            let mv = text.parse().ok().and_then(|uci| line.end.find_uci(uci));
            let mv = mv.with_context(|| format!("--moves: {text:?} is not legal")).bad_input()?;
            line.moves.push(mv);
            line.end = line.end.after(mv);
        }
        Ok(line)
    }

    /// Whether `--fen` or `--moves` was given.
    pub(crate) fn is_given(&self) -> bool {
        self.fen.is_some() || !self.moves.is_empty()
    }
}

impl Reading {
    /// Reads a FEN from the command line, and warns of what had to be repaired.
    pub(crate) fn position(self, fen: &str) -> Result<Position, Failure> {
        Position::from_fen(fen, self.chess960).context("--fen").bad_input()
    }
}
