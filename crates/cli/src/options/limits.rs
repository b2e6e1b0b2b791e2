//! The flags that bound a search.

use std::time::Duration;

use clap::value_parser;
use plyforge_analysis::Analyst;
use plyforge_search::{Depth, MAX_MATE_MOVES};
use plyforge_uci::Limits;

use crate::options::duration;
use crate::report::output;
use crate::report::table::elapsed;

/// A search ends at the first limit that it meets.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct LimitArgs {
    /// Search this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u32).range(1..=Depth::MAX.plies().into()))]
    depth: Option<u32>,

    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Search for this long, such as 500ms or 10s
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    time: Option<Duration>,

    /// Prove the shortest mate in at most N moves, with every key move, or that there is none
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_MATE_MOVES.into()))]
    mate: Option<u32>,
}

impl LimitArgs {
    /// The limits as they were given.
    pub(crate) fn given(self) -> Limits {
        let Self { depth, nodes, time, mate } = self;
        Limits { depth, nodes, mate, move_time: time, clocks: None }
    }

    /// The limits for this engine, with `default_time` if nothing else would end its search.
    pub(crate) fn resolve(self, analyst: &Analyst, default_time: Duration) -> Limits {
        let limits = analyst.bounded(self.given(), default_time);
        if limits.mate.is_some() && !analyst.proves(&limits) {
            let time = limits.move_time.map(|time| format!(", for at most {}", elapsed(time)));
            output::note(format_args!(
                "{} only looks for a mate{}; leave out --engine for a proof",
                analyst.name(),
                time.unwrap_or_default()
            ));
        }
        limits
    }
}
