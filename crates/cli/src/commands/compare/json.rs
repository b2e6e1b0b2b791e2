//! The verdict for a script.

use plyforge_speed::{Compared, Pair};
use plyforge_stats::Ratio;
use serde::Serialize;

use super::findings;
use super::perft::Perft;
use super::report::Report;
use crate::commands::matches;

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    verdict: &'static str,
    passed: bool,
    summary: String,
    #[serde(flatten)]
    names: &'a Pair<String>,
    engines: Option<&'a Pair<String>>,
    identical: bool,
    perft: &'a Perft,
    deterministic: Option<Pair<bool>>,
    functional_change: Option<bool>,
    signature: Option<Pair<u64>>,
    speed: Option<Speed>,
    nps: Option<Pair<u64>>,
    rounds: usize,
    shared_rounds: usize,
    seconds: f64,
    #[serde(rename = "match")]
    games: Option<&'a matches::Report>,
    warnings: Vec<String>,
    positions: Vec<Position<'a>>,
}

/// An infinite `high` is written as null.
#[derive(Debug, Serialize)]
struct Speed {
    ratio: f64,
    low: f64,
    high: f64,
}

#[derive(Debug, Serialize)]
struct Position<'a> {
    name: &'a str,
    fen: &'a str,
    depth: u32,
    nodes: Pair<u64>,
    changed: bool,
    speed: Option<Speed>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let found = report.comparison.as_ref();
        Self {
            verdict: report.verdict(),
            passed: report.passed(),
            summary: findings::headline(report),
            names: &report.names,
            engines: found.map(|it| &it.names),
            identical: report.are_identical,
            perft: &report.perft,
            deterministic: found.map(|it| it.deterministic),
            functional_change: found.and_then(|it| it.functional_change),
            signature: found.map(|it| it.signature),
            speed: found.map(|it| it.speed.into()),
            nps: found.map(|it| it.nps),
            rounds: found.map_or(0, |it| it.rounds),
            shared_rounds: found.map_or(0, |it| it.shared_rounds),
            seconds: report.time.as_secs_f64(),
            games: report.games.as_ref(),
            warnings: report.warnings(),
            positions: found.iter().flat_map(|it| &it.positions).map(Position::new).collect(),
        }
    }
}

impl From<Ratio> for Speed {
    fn from(Ratio { ratio, low, high, .. }: Ratio) -> Self {
        Self { ratio, low, high }
    }
}

impl<'a> Position<'a> {
    fn new(compared: &'a Compared) -> Self {
        let Compared { name, fen, depth, nodes, changed, speed, .. } = compared;
        let speed = speed.map(Speed::from);
        Self { name, fen, depth: *depth, nodes: *nodes, changed: *changed, speed }
    }
}
