//! A suite's report for scripts.

use plyforge_suite::{Check, Outcome, Report, Totals};
use serde::{Serialize, Serializer};

use super::failure::{self, Rerun};

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    #[serde(flatten)]
    sums: Sums,
    seconds: f64,
    complete: bool,
    counted_by: &'a str,
    suites: Vec<SuiteSums<'a>>,
    failures: Failures<'a>,
}

/// Described one at a time as they are written, since there may be millions.
#[derive(Debug)]
struct Failures<'a>(&'a Report<'a>, &'a Rerun);

#[derive(Debug, Serialize)]
struct Sums {
    passed: usize,
    failed: usize,
    skipped: usize,
    nodes: u128,
}

#[derive(Debug, Serialize)]
struct SuiteSums<'a> {
    name: &'a str,
    file: &'a str,
    cases: usize,
    #[serde(flatten)]
    sums: Sums,
}

#[derive(Debug, Serialize)]
struct FailedCheck<'a> {
    file: &'a str,
    line: usize,
    name: Option<&'a str>,
    fen: String,
    depth: u32,
    /// What `expected` and `actual` count: the first figure that is wrong.
    figure: &'static str,
    expected: u128,
    actual: Option<u128>,
    error: Option<&'a str>,
    command: String,
}

impl<'a> Summary<'a> {
    pub(super) fn new(report: &'a Report<'_>, subject: &'a str, rerun: &'a Rerun) -> Self {
        let suites = report.by_suite().map(|(suite, checks)| SuiteSums {
            name: &suite.name,
            file: &suite.file,
            cases: suite.cases.len(),
            sums: Totals::of(checks).into(),
        });
        Self {
            sums: report.totals().into(),
            seconds: report.time.as_secs_f64(),
            complete: report.is_complete(),
            counted_by: subject,
            suites: suites.collect(),
            failures: Failures(report, rerun),
        }
    }
}

impl Serialize for Failures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(report, rerun) = self;
        serializer.collect_seq(report.failures().map(|check| FailedCheck::new(check, rerun)))
    }
}

impl From<Totals> for Sums {
    fn from(Totals { passed, failed, skipped, nodes, .. }: Totals) -> Self {
        Self { passed, failed, skipped, nodes }
    }
}

impl<'a> FailedCheck<'a> {
    fn new(check: &'a Check<'_>, rerun: &Rerun) -> Self {
        let first = failure::mismatches(check).first();
        Self {
            file: &check.suite.file,
            line: check.count.line,
            name: check.case.name.as_deref(),
            fen: check.case.fen().to_string(),
            depth: check.count.depth,
            figure: first.map_or("nodes", failure::figure),
            expected: first.map_or(check.count.nodes, |mismatch| mismatch.expected),
            actual: first.map(|mismatch| mismatch.actual),
            error: match &check.outcome {
                Outcome::Fault(reason) => Some(reason),
                _ => None,
            },
            command: rerun.command(check),
        }
    }
}
