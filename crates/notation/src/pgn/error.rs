use std::io;

use plyforge_movegen::Color;

use super::{GameResult, MAX_GAME_BYTES, MAX_NESTING, MAX_TAGS};
use crate::text::excerpt;
use crate::{FenWarning, MoveError, MoveErrorKind, ReadFenError};

/// Why a reader gave no game. Only after [`Error::Game`] does it read on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One game is bad.
    #[error("line {}: game {number}: {}", problem.line, problem.kind)]
    Game {
        /// Which game, from one.
        number: u64,
        /// What is wrong with it.
        problem: Box<Problem>,
    },
    /// The game that starts on this line is longer than [`MAX_GAME_BYTES`].
    #[error("line {0}: the game is longer than the limit of {limit} MiB", limit = MAX_GAME_BYTES >> 20)]
    GameTooLong(u64),
    /// The comment that starts on this line runs past [`MAX_GAME_BYTES`].
    #[error("line {0}: '{{' is not closed within {limit} MiB; add '}}'", limit = MAX_GAME_BYTES >> 20)]
    CommentTooLong(u64),
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A move, or a null move, cannot be played at the end of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move is illegal at the end of this line")]
#[non_exhaustive]
pub struct IllegalMove;

/// Something wrong at one place of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line of the stream, from one.
    pub line: u64,
    /// The text at fault, shortened and fit to print.
    pub token: String,
    /// What is wrong.
    pub kind: ProblemKind,
}

/// What can be wrong with a game. The message says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A word is not a legal move.
    #[error("move {number}{}: {error}", if *side == Color::Black { " by Black" } else { "" })]
    Move {
        /// The number of the move that was due.
        number: u32,
        /// Whose move it was.
        side: Color,
        /// Why the word is not one.
        error: MoveError,
    },
    /// A side in check passes.
    #[error("a null move cannot answer a check")]
    NullMoveInCheck,
    /// The game is not chess or Chess960.
    #[error("this is a game of the variant {0}; only chess and Chess960 are read")]
    Variant(String),
    /// The `FEN` tag gives no position.
    #[error("the FEN tag: {0}")]
    Fen(ReadFenError),
    /// A FEN stands among the moves.
    #[error("a FEN stands where a move should; in PGN it is a tag: [FEN \"…\"]")]
    BareFen,
    /// What should start a game is prose.
    #[error("the line holds no tag or move; put a title or a comment between {{ and }}")]
    Title,
    /// This text starts as a tag, but is none.
    #[error("'{0}' is not a tag; a tag is written [Name \"value\"]")]
    Tag(String),
    /// A tag that decides who played, from where, or who won has two values.
    #[error("the tag {0} comes twice, with different values; delete one")]
    ConflictingTag(String),
    /// The text ends before the game does.
    #[error("the game is cut off: no result follows its moves; if it is whole, add the result")]
    CutOff,
    /// There are more than [`MAX_TAGS`] tags.
    #[error("the game has more tags than the limit of {MAX_TAGS}")]
    TooManyTags,
    /// This text starts as a numeric annotation glyph, but is none.
    #[error("'{0}' is not an annotation glyph; those run from $0 to $255")]
    Nag(String),
    /// The game ends inside a comment.
    #[error("'{{' opens a comment that is never closed; add '}}'")]
    UnclosedComment,
    /// A comment was meant to hold another, so its end is read as moves.
    #[error("a '}}' ahead closes no comment; comments do not nest, so each ends at its first '}}'")]
    UnopenedComment,
    /// The game ends inside a variation.
    #[error("'(' opens a variation that is never closed; add ')'")]
    UnclosedVariation,
    /// No variation is open.
    #[error("')' closes no variation")]
    UnopenedVariation,
    /// A variation comes before any move of its line.
    #[error("'(' opens a variation, but follows no move for it to replace")]
    VariationOfNothing,
    /// Variations nest deeper than [`MAX_NESTING`].
    #[error("'(' nests variations deeper than the limit of {MAX_NESTING}")]
    NestedTooDeeply,
    /// A warning: the `FEN` tag was repaired.
    #[error("the FEN tag: {0}")]
    RepairedFen(FenWarning),
    /// A warning: any other tag has two values.
    #[error("the tag {0} comes twice; the last counts, and the first is kept as a comment")]
    RepeatedTag(String),
    /// A warning: the game may be cut off, though it claims no result by that.
    #[error("no result follows the moves; is the game cut off?")]
    NoMarker,
    /// A warning: the move numbers jump.
    #[error("move number {found} stands where {due} is due; is a move missing, or a '}}'?")]
    MoveNumber {
        /// The number in the text.
        found: u32,
        /// The number that follows from the earlier ones.
        due: u32,
    },
    /// A warning: the game states two results.
    #[error("the Result tag says {tag}, but the moves end with {marker}")]
    TwoResults {
        /// The tag's.
        tag: GameResult,
        /// The one after the moves.
        marker: GameResult,
    },
}

impl ProblemKind {
    /// Whether the word at fault is nothing like a move.
    pub(super) fn is_prose(&self) -> bool {
        matches!(self, Self::Move { error, .. } if error.kind() == MoveErrorKind::Unreadable)
    }
}

/// A problem whose line has not been counted yet.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) token: String,
    pub(super) kind: ProblemKind,
}

impl Fault {
    #[cold]
    pub(super) fn new(offset: usize, token: &str, kind: ProblemKind) -> Box<Self> {
        Box::new(Self { offset, token: excerpt(token), kind })
    }

    /// Prose is a title if its game, from `start`, has had no tag, move or move number.
    #[cold]
    pub(super) fn or_title(mut self: Box<Self>, text: &str, start: usize) -> Box<Self> {
        let is_first =
            !text[start..self.offset].contains(|it: char| it == '.' || it.is_alphabetic());
        if is_first && self.kind.is_prose() {
            self.kind = ProblemKind::Title;
        }
        self
    }
}
