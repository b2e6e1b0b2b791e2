use std::time::Duration;

use plyforge_uci::protocol::{Go, Info, Score};

/// Goes with a node limit, since an engine that knows no such limit may think that it has no time.
const AMPLE_TIME: Duration = Duration::from_secs(24 * 60 * 60);

/// An analysis ends at the first limit that it meets. With none, it goes on until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// As the engine counts them.
    pub nodes: Option<u64>,
    /// For each position.
    pub time: Option<Duration>,
    /// A mate, for either side, in at most this many moves.
    pub mate: Option<u32>,
}

impl Limits {
    pub(crate) fn to_go(self) -> Go {
        let mut go = Go::default();
        (go.depth, go.nodes, go.mate) = (self.depth, self.nodes, self.mate);
        // Many engines take `movetime 0` for no limit.
        go.move_time = self.time.map(|time| time.max(Duration::from_millis(1)));
        if go.move_time.is_none() && self.nodes.is_some() {
            go.move_time = Some(AMPLE_TIME);
        }
        go.infinite = self == Self::default();
        go
    }

    /// Whether the engine should have stopped by now.
    pub(crate) fn are_passed_by(&self, info: &Info<'_>) -> bool {
        let mate = match (info.score, info.bound) {
            (Some(Score::Mate(moves)), None) => Some(moves.unsigned_abs()),
            _ => None,
        };
        info.depth.zip(self.depth).is_some_and(|(depth, most)| depth > most)
            || info.nodes.zip(self.nodes).is_some_and(|(nodes, most)| nodes > most)
            || mate.zip(self.mate).is_some_and(|(moves, most)| moves <= most)
    }
}
