//! A run's report for scripts.

use std::collections::BTreeMap;

use plyforge_movegen::Move;
use plyforge_verify::{Finding, Query};
use serde::Serialize;

use super::Run;

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    engine: &'a str,
    dialect: &'a str,
    seed: u64,
    positions: u64,
    nodes: u128,
    seconds: f64,
    complete: bool,
    depth: Option<u32>,
    coverage: Coverage,
    findings: Vec<FindingEntry<'a>>,
}

#[derive(Debug, Serialize)]
struct Coverage {
    #[serde(flatten)]
    classes: Classes,
    families: BTreeMap<String, Classes>,
}

#[derive(Debug, Serialize)]
struct Classes {
    reached: usize,
    total: usize,
}

#[derive(Debug, Serialize)]
struct FindingEntry<'a> {
    kind: String,
    rule: &'static str,
    explanation: &'a str,
    #[serde(flatten)]
    query: QueryEntry,
    expected: u128,
    actual: Option<u128>,
    missing: Vec<String>,
    /// With the second listing of each duplicated move.
    extra: Vec<String>,
    duplicated: Vec<String>,
    commands: &'a [String],
    stdout: &'a [String],
    stderr: &'a [String],
    origin: QueryEntry,
    sightings: u64,
    seconds: f64,
}

#[derive(Debug, Serialize)]
struct QueryEntry {
    fen: String,
    moves: Vec<String>,
    depth: u32,
}

impl<'a> Summary<'a> {
    pub(super) fn new(Run { name, dialect, seed, report }: &'a Run) -> Self {
        let (reached, total) = report.classes();
        let families = report.coverage.iter().map(|family| {
            (
                family.name.replace(' ', "_"),
                Classes { reached: family.reached, total: family.total },
            )
        });
        Self {
            engine: name,
            dialect,
            seed: *seed,
            positions: report.positions,
            nodes: report.nodes,
            seconds: report.time.as_secs_f64(),
            complete: report.error.is_none(),
            depth: report.depth,
            coverage: Coverage {
                classes: Classes { reached, total },
                families: families.collect(),
            },
            findings: report.findings.iter().map(FindingEntry::new).collect(),
        }
    }
}

impl<'a> FindingEntry<'a> {
    fn new(finding: &'a Finding) -> Self {
        let spell = |moves: &[Move]| -> Vec<_> {
            moves.iter().map(|&mv| finding.query.start.uci(mv).to_string()).collect()
        };
        let evidence = finding.evidence.as_ref();
        Self {
            kind: finding.kind.to_string(),
            rule: finding.rule.name(),
            explanation: &finding.explanation,
            query: (&finding.query).into(),
            expected: finding.expected,
            actual: finding.actual,
            missing: spell(&finding.missing),
            extra: finding
                .extra
                .iter()
                .map(ToString::to_string)
                .chain(spell(&finding.duplicated))
                .collect(),
            duplicated: spell(&finding.duplicated),
            commands: &finding.commands,
            stdout: evidence.map_or(&[], |evidence| &evidence.stdout),
            stderr: evidence.map_or(&[], |evidence| &evidence.stderr),
            origin: (&finding.origin).into(),
            sightings: finding.sightings,
            seconds: finding.time.as_secs_f64(),
        }
    }
}

impl From<&Query> for QueryEntry {
    fn from(query: &Query) -> Self {
        let moves = query.uci_moves().map(|mv| mv.to_string()).collect();
        Self { fen: query.fen(), moves, depth: query.depth }
    }
}
