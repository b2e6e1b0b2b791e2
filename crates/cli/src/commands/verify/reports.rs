//! A run's result as JSON, as a JUnit report and as a page.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::Duration;

use minijinja::{Value, context};
use plyforge_movegen::Move;
use plyforge_notation::{SvgDiagram, Tint};
use plyforge_uci::perft::Query;
use plyforge_verify::{Finding, Ruling};
use serde::Serialize;

use super::text::{self, Run};
use crate::report::html;
use crate::report::junit::{self, Status, TestCase, TestSuite};
use crate::report::table::grouped;

/// More arrows of one colour would hide the board.
const MAX_ARROWS: usize = 12;

#[derive(Debug, Serialize)]
pub(super) struct RunEntry<'a> {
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
    chess960: bool,
}

pub(super) fn json(Run { name, dialect, seed, result }: &Run) -> RunEntry<'_> {
    let (reached, total) = result.classes();
    let families = result.coverage.iter().map(|family| {
        (family.name.replace(' ', "_"), Classes { reached: family.reached, total: family.total })
    });
    RunEntry {
        engine: name,
        dialect,
        seed: *seed,
        positions: result.positions,
        nodes: result.nodes,
        seconds: result.time.as_secs_f64(),
        complete: result.is_complete(),
        depth: result.depth,
        coverage: Coverage { classes: Classes { reached, total }, families: families.collect() },
        findings: result.findings.iter().map(FindingEntry::new).collect(),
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
        Self { fen: query.fen(), moves, depth: query.depth, chess960: query.start.is_chess960() }
    }
}

/// A failed test for each finding, and one test for the run.
pub(super) fn junit(run: &Run) -> impl Display {
    let failures = run.result.findings.iter().map(|finding| TestCase {
        name: format!("{}: {}", finding.kind, finding.rule),
        time: Duration::ZERO,
        status: Status::Failed {
            message: finding.explanation.clone(),
            details: format!("{}\n  Seed {}\n", text::details(finding, false), run.seed),
        },
    });
    let status = match &run.result.error {
        Some(error) => {
            Status::Failed { message: "the run ended early".to_owned(), details: error.to_string() }
        }
        None if run.result.is_complete() => Status::Passed,
        None => Status::Skipped(text::shortfall(&run.result)),
    };
    let whole =
        TestCase { name: "the run reaches its end".to_owned(), time: run.result.time, status };
    let cases = failures.chain([whole]);
    junit::render("plyforge verify", vec![TestSuite { name: run.name.clone(), cases }])
}

pub(super) fn page(run: &Run) -> anyhow::Result<String> {
    let Run { name, dialect, seed, result } = run;
    let findings: Vec<_> = result.findings.iter().map(card).collect();
    let families = result.coverage.iter().filter(|_| result.depth.is_none());
    let coverage: Vec<_> = families
        .map(|family| (family.name, grouped(family.reached), grouped(family.total)))
        .collect();
    let (outcome, error) = (text::outcome(run), result.error.as_ref().map(ToString::to_string));
    let (verdict, passed) = (text::verdict(result.ruling()), result.ruling() == Ruling::Passed);
    let values =
        context! { verdict, passed, name, dialect, seed, outcome, error, findings, coverage };
    html::page(&format!("Verifying {name}"), include_str!("page.html"), values)
}

fn card(finding: &Finding) -> Value {
    let printed =
        finding.evidence.iter().flat_map(|evidence| evidence.stdout.iter().chain(&evidence.stderr));
    context! {
        rule => finding.rule.name(),
        kind => text::kind(finding),
        explanation => finding.explanation,
        board => Value::from_safe_string(board(finding).to_string()),
        facts => text::facts(finding),
        commands => finding.commands.join("\n"),
        printed => printed.cloned().collect::<Vec<_>>().join("\n"),
    }
}

fn board(finding: &Finding) -> SvgDiagram {
    let mut board = SvgDiagram::new(&finding.query.end());
    let made = &finding.query.moves[finding.query.moves.len().saturating_sub(4)..];
    let legal = [
        (made, Tint::Yellow),
        (&finding.missing, Tint::Green),
        (&finding.duplicated, Tint::Blue),
        (&finding.miscounted, Tint::Blue),
    ];
    for (moves, tint) in legal {
        board = moves.iter().take(MAX_ARROWS).fold(board, |board, &mv| board.move_arrow(mv, tint));
    }
    finding
        .extra
        .iter()
        .take(MAX_ARROWS)
        .fold(board, |board, mv| board.arrow(mv.from, mv.to, Tint::Red))
}
