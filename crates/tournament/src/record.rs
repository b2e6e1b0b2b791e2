//! What is kept of a finished game.

use plyforge_rules::GameResult;
use serde::{Deserialize, Serialize};

use crate::Ending;

/// All that the standings need to know of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its number in the schedule.
    pub game: u64,
    /// Who won.
    #[serde(with = "ResultText")]
    pub result: GameResult,
    /// What ended it.
    pub ending: Ending,
    /// The moves that the engines made.
    pub plies: u32,
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its result.
    pub summary: Summary,
    /// Why it ended, as in `White mates`.
    pub reason: String,
    /// Its moves, if the plan asks for them.
    pub pgn: Option<String>,
    /// Its last position, if the plan asks for it.
    pub epd: Option<String>,
    /// What an engine did wrong, if that ended it.
    pub fault: Option<Fault>,
    /// Each engine's first bad principal variation.
    pub bad_pvs: Vec<BadPv>,
}

/// An engine's loss of a game away from the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The index of the player.
    pub player: usize,
    /// What it did, and the last that was heard from it.
    pub description: String,
    /// The UCI commands that bring a new process to the same point.
    pub replay: String,
}

/// A principal variation that cannot be played, or that does not bear out its mate score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BadPv {
    /// The index of the player.
    pub player: usize,
    /// What is wrong, as in `Illegal PV move - move e2e5`.
    pub problem: String,
    /// The engine's line.
    pub info: String,
    /// The position that it searched.
    pub fen: String,
}

/// The games of a run of encounters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Batch {
    /// In the order of their numbers.
    pub games: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "GameResult")]
enum ResultText {
    #[serde(rename = "1-0")]
    WhiteWins,
    #[serde(rename = "0-1")]
    BlackWins,
    #[serde(rename = "1/2-1/2")]
    Draw,
    #[serde(rename = "0-0")]
    BothLose,
}
