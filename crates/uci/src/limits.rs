use std::time::Duration;

use crate::protocol::{Go, Info, Score};

/// What ends a search: whichever of these comes first. With none, only `stop` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// As the engine counts them.
    pub nodes: Option<u64>,
    /// A mate, for either side, in at most this many moves.
    pub mate: Option<u32>,
    /// A fixed time for the move.
    pub move_time: Option<Duration>,
    /// The clocks of a game, from which the engine takes its own time.
    pub clocks: Option<Clocks>,
}

/// Both players' clocks, White's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    /// What each has left.
    pub time: [Duration; 2],
    /// What each gains by a move.
    pub increment: [Duration; 2],
    /// The moves that the side to move must make before its next time control.
    pub moves_to_go: Option<u32>,
}

impl Limits {
    /// A search to this depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// The command that asks for them.
    pub fn to_go(&self) -> Go {
        // To many engines, no time means no limit.
        let some_time = |time: Duration| time.max(Duration::from_millis(1));
        let Self { depth, nodes, mate, move_time, clocks } = *self;
        let (move_time, infinite) = (move_time.map(some_time), *self == Self::default());
        let mut go = Go { depth, nodes, mate, move_time, infinite, ..Go::default() };
        if let Some(Clocks { time, increment, moves_to_go }) = clocks {
            go.time = time.map(|time| Some(some_time(time)));
            go.increment = increment.map(|time| Some(time).filter(|time| !time.is_zero()));
            go.moves_to_go = moves_to_go;
        }
        go
    }

    /// Whether an engine that says this should have stopped by now. Many ignore some limits.
    pub fn are_passed_by(&self, info: &Info<'_>) -> bool {
        let mate = match (info.score, info.bound) {
            (Some(Score::Mate(moves)), None) => Some(moves.unsigned_abs()),
            _ => None,
        };
        info.depth.zip(self.depth).is_some_and(|(depth, most)| depth > most)
            || info.nodes.zip(self.nodes).is_some_and(|(nodes, most)| nodes > most)
            || mate.zip(self.mate).is_some_and(|(moves, most)| moves <= most)
    }
}
