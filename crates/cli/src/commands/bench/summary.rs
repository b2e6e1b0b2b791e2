//! A bench and its checks, as text and as JSON.

use std::fmt;
use std::time::Duration;

use plyforge_revision::StatedBench;
use plyforge_speed::{Baseline, Bench, Drift};
use serde::Serialize;

use crate::report::output::{bad, good, safe};
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, percent_change, rate};

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    pub(super) passed: bool,
    suite: &'a str,
    #[serde(flatten)]
    bench: &'a Bench,
    baseline: Option<Check>,
    commit: Option<StatedBench>,
}

/// A baseline's figures, and how a bench stands to them.
#[derive(Debug, Serialize)]
pub(super) struct Check {
    nodes: u64,
    signature_holds: bool,
    changed: Vec<Drift>,
    instructions: Option<u64>,
    /// Absent unless both have a count.
    instructions_hold: Option<bool>,
}

impl Check {
    pub(super) fn new(baseline: &Baseline, bench: &Bench, max_growth: f64) -> Self {
        let counts = baseline.instructions().zip(bench.instructions);
        Self {
            nodes: baseline.nodes(),
            signature_holds: baseline.is_repeated_by(bench),
            changed: baseline.drifts(bench),
            instructions: baseline.instructions(),
            instructions_hold: counts
                .map(|(old, new)| new as f64 <= old as f64 * (1.0 + max_growth)),
        }
    }
}

impl<'a> Summary<'a> {
    pub(super) fn new(
        suite: &'a str,
        bench: &'a Bench,
        baseline: Option<Check>,
        commit: Option<StatedBench>,
    ) -> Self {
        let holds = |check: &Check| check.signature_holds && check.instructions_hold != Some(false);
        let passed = baseline.iter().all(holds) && commit.iter().all(|it| it.nodes == bench.nodes);
        Self { passed, suite, bench, baseline, commit }
    }

    fn write_positions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = ["depth", "nodes", "time", "speed"].map(|heading| (heading, Right));
        let mut table = Table::new([("position", Left)].into_iter().chain(figures));
        for searched in &self.bench.positions {
            let time = Duration::from_secs_f64(searched.seconds);
            table.row([
                safe(&searched.name).into_owned(),
                searched.depth.to_string(),
                grouped(searched.nodes),
                elapsed(time),
                rate(searched.nodes, time),
            ]);
        }
        writeln!(f, "{table}")
    }

    fn write_check(&self, check: &Check, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if check.signature_holds {
            writeln!(f, "{}: the signature is the baseline's", good("ok"))?;
        } else {
            let (old, new) = (check.nodes, self.bench.nodes);
            writeln!(
                f,
                "{}: the search has changed; the signature was {old}, and is {new}",
                bad("FAILED")
            )?;
        }
        if !check.changed.is_empty() {
            writeln!(
                f,
                "\n{} changed:\n{}",
                counted(check.changed.len(), "position"),
                drifts(check)
            )?;
        }
        if let Some((old, new)) = check.instructions.zip(self.bench.instructions) {
            let mark =
                if check.instructions_hold == Some(true) { good("ok") } else { bad("FAILED") };
            let change = percent_change(new as f64 / old.max(1) as f64);
            writeln!(f, "{mark}: instructions are {change} from the baseline's {}", grouped(old))?;
        }
        Ok(())
    }
}

/// The signature is spelt as a commit message states it.
impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Bench { engine, nodes, .. } = self.bench;
        if !self.bench.positions.is_empty() {
            self.write_positions(f)?;
        }
        let time = Duration::try_from_secs_f64(self.bench.seconds).unwrap_or_default();
        let (speed, time) = (rate(*nodes, time), elapsed(time));
        writeln!(f, "{}: {} in {time}, {speed}", safe(engine), counted(nodes, "node"))?;
        if let Some(instructions) = self.bench.instructions {
            let each = grouped(instructions / nodes.max(&1));
            writeln!(f, "Instructions: {instructions} ({each} a node)")?;
        }
        writeln!(f, "Bench: {nodes}")?;
        if let Some(check) = &self.baseline {
            self.write_check(check, f)?;
        }
        if let Some(StatedBench { commit, nodes: stated, .. }) = &self.commit {
            let mark = if stated == nodes { good("ok") } else { bad("FAILED") };
            writeln!(f, "{mark}: commit {commit} states a bench of {stated}")?;
        }
        Ok(())
    }
}

fn drifts(check: &Check) -> Table {
    let mut table =
        Table::new([("position", Left), ("baseline", Right), ("now", Right), ("best move", Left)]);
    for drift in &check.changed {
        let [old, new] = [&drift.expected_move, &drift.actual_move]
            .map(|mv| safe(mv.as_deref().unwrap_or("none")));
        table.row([
            safe(&drift.name).into_owned(),
            grouped(drift.expected),
            grouped(drift.actual),
            if old == new { new.into_owned() } else { format!("{new}, was {old}") },
        ]);
    }
    table
}
