//! An engine as it is entered in a match.

use std::fmt;
use std::time::Duration;

use plyforge_rules::TimeControl;
use plyforge_uci::Launch;

/// An engine, with the name and the limits under which it plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Player {
    /// Its name in reports and in PGN.
    pub name: String,
    /// How to start it.
    pub launch: Launch,
    /// Options that it must have. A button is pressed unless its value is `false`.
    pub options: Vec<(String, String)>,
    /// Options that are set first, and only if it has them.
    pub default_options: Vec<(String, String)>,
    /// What ends each of its searches.
    pub limits: Limits,
    /// Whether it is started afresh for each game.
    pub restarts: bool,
}

/// What ends a search: whichever of these comes first. As text, `10+0.1` or `2000 nodes`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Its clock.
    pub time: TimeControl,
    /// The overrun that is forgiven on each move.
    pub margin: Duration,
    /// Nodes a move.
    pub nodes: Option<u64>,
    /// Plies a move.
    pub depth: Option<u32>,
}

impl Player {
    /// A player with no limits yet.
    pub fn new(name: impl Into<String>, launch: Launch) -> Self {
        Self {
            name: name.into(),
            launch,
            options: Vec::new(),
            default_options: Vec::new(),
            limits: Limits::default(),
            restarts: false,
        }
    }
}

impl Limits {
    /// Whether there is a clock.
    pub fn is_timed(&self) -> bool {
        self.time.speed().is_some()
    }

    /// Whether anything ends a search.
    pub fn is_bounded(&self) -> bool {
        self.is_timed() || self.nodes.is_some() || self.depth.is_some()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: TimeControl::UNLIMITED, margin: Duration::ZERO, nodes: None, depth: None }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.is_timed().then(|| self.time.to_string());
        let depth = self.depth.map(|depth| format!("{depth} plies"));
        let nodes = self.nodes.map(|nodes| format!("{nodes} nodes"));
        f.write_str(&[time, depth, nodes].into_iter().flatten().collect::<Vec<_>>().join(" or "))
    }
}
