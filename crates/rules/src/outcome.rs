//! How a game ended.

use std::fmt;

use plyforge_movegen::Color;

/// The result of a finished game, and its reason.
///
/// ```
/// use plyforge_rules::{Game, Reason};
///
/// let game = Game::new("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse()?);
/// let outcome = game.outcome().ok_or("still in play")?;
/// assert_eq!(outcome.reason, Reason::Stalemate);
/// assert_eq!(outcome.to_string(), "Draw by stalemate");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// Who won.
    pub result: GameResult,
    /// What ended the game.
    pub reason: Reason,
}

/// Who won. As text, it is the score: `1-0`, `0-1`, `1/2-1/2` or `0-0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    WhiteWins,
    /// `0-1`.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `0-0`, after a double forfeit. PGN has no such result.
    BothLose,
}

/// What ended a game, with its article of the Laws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// 5.1.1.
    Checkmate,
    /// 5.2.1.
    Stalemate,
    /// 5.2.2: neither side can mate by any series of legal moves.
    DeadPosition,
    /// 9.6.1: the same position has stood five times.
    Fivefold,
    /// 9.6.2: 75 moves each with no capture or pawn move.
    SeventyFiveMoves,
    /// 9.2: a claim that the same position has stood three times.
    Threefold,
    /// 9.3: a claim of 50 moves each with no capture or pawn move.
    FiftyMoves,
    /// 5.2.3.
    Agreement,
    /// 6.9. A draw if the opponent cannot mate.
    Timeout,
    /// 5.1.2. A draw if the opponent cannot mate.
    Resignation,
    /// 7.5.5: a player's second illegal move. A draw if the opponent cannot mate.
    IllegalMove,
    /// 6.7 and 11.7: absence, or refusal to keep the Laws.
    Forfeit,
    /// 11.8.
    DoubleForfeit,
}

impl Outcome {
    pub(crate) const fn win(winner: Color, reason: Reason) -> Self {
        Self { result: GameResult::win_for(winner), reason }
    }

    pub(crate) const fn draw(reason: Reason) -> Self {
        Self { result: GameResult::Draw, reason }
    }
}

impl GameResult {
    /// A win for this side.
    pub const fn win_for(winner: Color) -> Self {
        match winner {
            Color::White => Self::WhiteWins,
            Color::Black => Self::BlackWins,
        }
    }

    /// The side that won, if one did.
    pub const fn winner(self) -> Option<Color> {
        match self {
            Self::WhiteWins => Some(Color::White),
            Self::BlackWins => Some(Color::Black),
            Self::Draw | Self::BothLose => None,
        }
    }
}

impl Reason {
    /// A name for scripts, such as `dead_position`.
    pub const fn name(self) -> &'static str {
        self.name_and_words().0
    }

    const fn name_and_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Checkmate => ("checkmate", "checkmate"),
            Self::Stalemate => ("stalemate", "stalemate"),
            Self::DeadPosition => ("dead_position", "dead position"),
            Self::Fivefold => ("fivefold", "fivefold repetition"),
            Self::SeventyFiveMoves => ("seventyfive_moves", "the 75-move rule"),
            Self::Threefold => ("threefold", "threefold repetition"),
            Self::FiftyMoves => ("fifty_moves", "the 50-move rule"),
            Self::Agreement => ("agreement", "agreement"),
            Self::Timeout => ("timeout", "timeout"),
            Self::Resignation => ("resignation", "resignation"),
            Self::IllegalMove => ("illegal_move", "a second illegal move"),
            Self::Forfeit => ("forfeit", "forfeit"),
            Self::DoubleForfeit => ("double_forfeit", "double forfeit"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self.reason;
        match (self.result, reason) {
            (GameResult::WhiteWins, _) => write!(f, "White wins by {reason}"),
            (GameResult::BlackWins, _) => write!(f, "Black wins by {reason}"),
            (GameResult::BothLose, _) => write!(f, "Both lose by {reason}"),
            (GameResult::Draw, Reason::Timeout | Reason::Resignation | Reason::IllegalMove) => {
                write!(f, "Draw: {reason} against a side that cannot mate")
            }
            (GameResult::Draw, _) => write!(f, "Draw by {reason}"),
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::BothLose => "0-0",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name_and_words().1)
    }
}
