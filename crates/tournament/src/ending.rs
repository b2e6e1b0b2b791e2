//! The ways in which a match game ends, in the words that scripts look for.

use std::fmt;

use plyforge_movegen::PieceKind::{Bishop, King, Knight};
use plyforge_movegen::{Bitboard, Color, Position};
use plyforge_rules::{Game, GameResult, Reason};
use serde::{Deserialize, Serialize};

/// What ended a game. As text, a few words for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// Checkmate.
    Checkmate,
    /// Stalemate.
    Stalemate,
    /// Neither side has the pieces to mate.
    InsufficientMaterial,
    /// Neither side can mate, for another reason.
    DeadPosition,
    /// The same position for the third time.
    Threefold,
    /// Fifty moves each with no capture or pawn move.
    FiftyMoves,
    /// A [`ResignRule`](super::ResignRule).
    AdjudicatedWin,
    /// A [`DrawRule`](super::DrawRule).
    AdjudicatedDraw,
    /// The tablebases, which show a win.
    TablebaseWin,
    /// The tablebases, which show a draw.
    TablebaseDraw,
    /// The most moves that a game may have.
    MoveLimit,
    /// A flag fell.
    Timeout,
    /// An engine gave a move that is not legal, or none.
    IllegalMove,
    /// An engine exited, or closed its output.
    Crash,
    /// An engine did not answer, with no clock running.
    Hang,
    /// An engine printed without end.
    Flood,
}

/// A dead position that other programs would recognise within so many plies is played out.
const FORCED_PLIES: u32 = 4;

impl Ending {
    /// Whether an engine is to blame.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Timeout | Self::IllegalMove) || self.is_fatal()
    }

    /// Whether the engine to blame cannot play on without a restart.
    pub(crate) fn is_fatal(self) -> bool {
        matches!(self, Self::Crash | Self::Hang | Self::Flood)
    }

    /// The ending that stands on the board, with any draw claimed at once.
    pub(crate) fn on_the_board(game: &Game) -> Option<(GameResult, Self)> {
        let outcome = game.outcome();
        let reason = outcome.map(|outcome| outcome.reason);
        let ending = match reason.or_else(|| game.claimable().map(Reason::from))? {
            Reason::Checkmate => Self::Checkmate,
            Reason::Stalemate => Self::Stalemate,
            Reason::Threefold | Reason::Fivefold => Self::Threefold,
            Reason::FiftyMoves | Reason::SeventyFiveMoves => Self::FiftyMoves,
            _ if is_bare(game.position()) => Self::InsufficientMaterial,
            _ if ends_by_force(game.position(), FORCED_PLIES) => return None,
            _ => Self::DeadPosition,
        };
        Some((outcome.map_or(GameResult::Draw, |outcome| outcome.result), ending))
    }

    /// The value of PGN's Termination tag.
    pub(crate) fn termination(self) -> &'static str {
        match self {
            Self::AdjudicatedWin | Self::AdjudicatedDraw | Self::MoveLimit => "adjudication",
            Self::TablebaseWin | Self::TablebaseDraw => "adjudication",
            Self::Timeout => "time forfeit",
            Self::IllegalMove => "illegal move",
            Self::Crash | Self::Hang | Self::Flood => "abandoned",
            _ => "normal",
        }
    }

    /// The reason as fastchess words it. `side` is the one at fault, or else the winner.
    pub(crate) fn announce(self, result: GameResult, side: Color) -> String {
        let side = if side == Color::White { "White" } else { "Black" };
        match self {
            Self::Checkmate => format!("{side} mates"),
            Self::Stalemate => "Draw by stalemate".into(),
            Self::InsufficientMaterial => "Draw by insufficient mating material".into(),
            Self::DeadPosition => "Draw by dead position".into(),
            Self::Threefold => "Draw by 3-fold repetition".into(),
            Self::FiftyMoves => "Draw by fifty moves rule".into(),
            Self::AdjudicatedWin => format!("{side} wins by adjudication"),
            Self::AdjudicatedDraw | Self::MoveLimit => "Draw by adjudication".into(),
            Self::TablebaseWin => format!("{side} wins by adjudication: SyzygyTB"),
            Self::TablebaseDraw => "Draw by adjudication: SyzygyTB".into(),
            Self::Timeout if result == GameResult::Draw => {
                "Draw by timeout vs insufficient mating material".into()
            }
            Self::Timeout => format!("{side} loses on time"),
            Self::IllegalMove => format!("{side} makes an illegal move"),
            Self::Crash => format!("{side} disconnects"),
            Self::Hang => format!("{side}'s connection stalls"),
            Self::Flood => format!("{side}'s connection stalls (flood of output)"),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::DeadPosition => "dead position",
            Self::Threefold => "threefold repetition",
            Self::FiftyMoves => "fifty moves",
            Self::AdjudicatedWin => "adjudicated win",
            Self::AdjudicatedDraw => "adjudicated draw",
            Self::TablebaseWin => "tablebase win",
            Self::TablebaseDraw => "tablebase draw",
            Self::MoveLimit => "move limit",
            Self::Timeout => "flag fall",
            Self::IllegalMove => "illegal move",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
        })
    }
}

/// Kings with one knight, or with bishops all of one colour: the draw that every program knows.
fn is_bare(position: &Position) -> bool {
    let board = position.board();
    let pieces = board.occupied() & !board.by_kind(King);
    let bishops_on = |squares: Bitboard| pieces == board.by_kind(Bishop) & squares;
    pieces == board.by_kind(Knight) && !pieces.has_several()
        || bishops_on(Bitboard::LIGHT_SQUARES)
        || bishops_on(Bitboard::DARK_SQUARES)
}

fn ends_by_force(position: &Position, plies: u32) -> bool {
    let goes_on_to_end = |mv| plies > 0 && ends_by_force(&position.after(mv), plies - 1);
    is_bare(position) || position.legal_moves().into_iter().all(goes_on_to_end)
}
