//! Where games start.

mod book;
mod generate;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use plyforge_movegen::{Move, Position};
use sha2::{Digest, Sha256};

pub use self::book::{Book, BookError};
use self::generate::Generator;

/// A position, and legal moves that are played from it before the engines take over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    start: Position,
    moves: Box<[Move]>,
}

/// An opening for every round.
#[derive(Clone)]
pub struct Openings {
    source: Source,
    is_chess960: bool,
    fingerprint: String,
}

#[derive(Clone)]
enum Source {
    /// Never empty. It begins again when it runs out.
    List(Arc<[Opening]>),
    Generated(Generator),
}

impl Opening {
    /// The position before the moves.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after them.
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }
}

impl Openings {
    /// Every game from the standard start.
    pub fn start_position() -> Self {
        Self::list(vec![Opening { start: Position::START, moves: Box::default() }], 1)
    }

    /// Lines of `plies` natural moves, each decided by `seed` and its round alone. `evaluate`
    /// scores a position in centipawns for the side to move, and only level lines are taken.
    pub fn generated(
        seed: u64,
        plies: usize,
        is_chess960: bool,
        evaluate: impl Fn(&Position) -> i32 + Send + Sync + 'static,
    ) -> Self {
        let generator = Generator { seed, plies, is_chess960, evaluate: Arc::new(evaluate) };
        let variant = if is_chess960 { "Chess960" } else { "standard" };
        let fingerprint = format!("{plies} {variant} plies from seed {seed}");
        Self { source: Source::Generated(generator), is_chess960, fingerprint }
    }

    /// The opening of this round, from one.
    pub(crate) fn of_round(&self, round: u64) -> Cow<'_, Opening> {
        match &self.source {
            Source::List(list) => Cow::Borrowed(&list[((round - 1) % list.len() as u64) as usize]),
            Source::Generated(generator) => Cow::Owned(generator.opening(round)),
        }
    }

    /// Whether the games are Chess960.
    pub fn is_chess960(&self) -> bool {
        self.is_chess960
    }

    pub(crate) fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Keeps no more of the list than `rounds` will use.
    fn list(mut list: Vec<Opening>, rounds: u32) -> Self {
        let is_chess960 = list.iter().any(|opening| opening.start.is_chess960());
        let mut digest = Sha256::new_with_prefix([u8::from(is_chess960)]);
        list.iter().for_each(|opening| digest.update(opening.end().key().to_le_bytes()));
        let fingerprint = format!("{} with digest {:.16x}", list.len(), digest.finalize());
        list.truncate(rounds.max(1) as usize);
        for opening in list.iter_mut().filter(|_| is_chess960) {
            opening.start = opening.start.into_chess960();
        }
        Self { source: Source::List(list.into()), is_chess960, fingerprint }
    }
}

impl fmt::Debug for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Openings({})", self.fingerprint)
    }
}
