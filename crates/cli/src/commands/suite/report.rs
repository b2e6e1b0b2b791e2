//! A run of suites as text, as JSON and as JUnit.

use std::fmt::{self, Display};

use plyforge_suite::{Check, Mismatch, Outcome, Results, Ruling, Tally, Totals};
use serde::{Serialize, Serializer};

use crate::report::junit::{self, Status, TestCase, TestSuite};
use crate::report::output::{bad, bold, caution, good, quote, safe};
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, rate};

/// One fault may fail thousands of checks, and the smallest are the ones to debug.
const FAILURES_SHOWN: usize = 20;

/// The results, who counted, and how to see a failure again. It displays as the text for people.
#[derive(Debug)]
pub(super) struct SuiteRun<'a> {
    pub(super) results: Results<'a>,
    pub(super) counted_by: String,
    pub(super) rerun: Rerun,
}

/// How to see a failure again.
#[derive(Debug)]
pub(super) enum Rerun {
    /// With `plyforge perft`, and these flags.
    Perft(Vec<String>),
    /// With `plyforge verify`, which also finds the cause, and these flags.
    Verify(Vec<String>),
}

impl SuiteRun<'_> {
    pub(super) fn json(&self) -> impl Serialize {
        let suites = self.results.by_suite().map(|(suite, checks)| SuiteSums {
            name: &suite.name,
            file: &suite.file,
            cases: suite.cases.len(),
            sums: Totals::of(checks).into(),
        });
        Document {
            sums: self.results.totals().into(),
            seconds: self.results.time.as_secs_f64(),
            complete: self.results.is_complete(),
            counted_by: &self.counted_by,
            suites: suites.collect(),
            failures: Failures(self),
        }
    }

    /// A test for each position and depth.
    pub(super) fn junit(&self) -> impl Display {
        let suites = self.results.by_suite().map(|(suite, checks)| TestSuite {
            name: suite.name.clone(),
            cases: checks.iter().map(|check| self.test_case(check)),
        });
        junit::render("plyforge suite", suites.collect())
    }

    fn test_case(&self, check: &Check<'_>) -> TestCase {
        let failed = |message| Status::Failed {
            message,
            details: format!("{}\n{}", place(check), self.details(check)),
        };
        let say = |wrong: &Mismatch| {
            format!("expected {} {}, got {}", wrong.expected, figure(wrong), wrong.actual)
        };
        let status = match &check.outcome {
            Outcome::Passed => Status::Passed,
            Outcome::Skipped(reason) => Status::Skipped(reason.to_string()),
            Outcome::Fault(reason) => failed(reason.lines().next().unwrap_or_default().to_owned()),
            Outcome::Wrong(wrong) => failed(wrong.iter().map(say).collect::<Vec<_>>().join("; ")),
        };
        // CI services follow a test by its name, so that holds no line number.
        let name = check.case.name.clone().unwrap_or_else(|| check.case.fen().to_string());
        TestCase { name: format!("{name}, depth {}", check.count.depth), time: check.time, status }
    }

    /// The FEN, both counts and the command, a line each.
    fn details(&self, check: &Check<'_>) -> String {
        let mut rows = vec![("fen", check.case.fen().to_string())];
        if !check.case.before.is_empty() {
            let earlier = counted(check.case.before.len(), "earlier count");
            rows.push((
                "after",
                format!("{earlier} in the same process, which the rerun leaves out"),
            ));
        }
        for mismatch in check.outcome.mismatches() {
            let (expected, actual) = (grouped(mismatch.expected), grouped(mismatch.actual));
            let (figure, width) = (figure(mismatch), expected.len().max(actual.len()));
            let sign = if mismatch.actual > mismatch.expected { '+' } else { '-' };
            let gap = grouped(mismatch.actual.abs_diff(mismatch.expected));
            rows.push(("expected", format!("{expected:>width$} {figure}")));
            rows.push(("actual", format!("{actual:>width$} ({sign}{gap})")));
        }
        if let Outcome::Fault(reason) = &check.outcome {
            rows.push(("expected", format!("{} nodes", grouped(check.count.nodes))));
            let labels = ["actual"].into_iter().chain(std::iter::repeat(""));
            rows.extend(labels.zip(reason.lines().map(|line| safe(line).into_owned())));
        }
        rows.push(("rerun", self.command(check)));
        rows.iter().map(|(label, value)| format!("  {label:<8}  {value}\n")).collect()
    }

    fn command(&self, check: &Check<'_>) -> String {
        let Check { case, count, outcome, .. } = check;
        let (depth, fen) = (count.depth, quote(&case.start_fen().to_string()));
        let has_wrong_tally = outcome.mismatches().iter().any(|wrong| wrong.tally.is_some());
        let (start, flags) = match &self.rerun {
            Rerun::Perft(flags) if has_wrong_tally => (format!("perft {depth} --stats"), flags),
            Rerun::Perft(flags) => (format!("perft {depth} --divide"), flags),
            Rerun::Verify(flags) => (format!("verify --depth {depth}"), flags),
        };
        let moves = if case.moves.is_empty() { "" } else { " --moves " };
        let chess960 = if case.position.is_chess960() { " --chess960" } else { "" };
        let flags: String = flags.iter().map(|flag| format!(" {}", quote(flag))).collect();
        format!("plyforge {start} --fen {fen}{moves}{}{chess960}{flags}", case.uci_moves())
    }

    fn write_failures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut failures: Vec<_> = self.results.failures().collect();
        failures.sort_by_key(|check| (check.count.depth, check.count.nodes));
        for check in failures.iter().take(FAILURES_SHOWN) {
            let name = check.case.name.as_ref().map(|name| format!("{}, ", safe(name)));
            let (name, depth) = (name.unwrap_or_default(), check.count.depth);
            writeln!(f, "{} {}: {name}depth {depth}", bad("FAIL"), bold(place(check)))?;
            writeln!(f, "{}", self.details(check))?;
        }
        if let more @ 1.. = failures.len().saturating_sub(FAILURES_SHOWN) {
            writeln!(f, "… and {}; --json and --junit list all\n", counted(more, "more failure"))?;
        }
        Ok(())
    }

    fn table(&self) -> Table {
        let figures = ["cases", "passed", "failed", "skipped", "nodes"].map(|name| (name, Right));
        let mut table = Table::new([("suite", Left)].into_iter().chain(figures));
        for (suite, checks) in self.results.by_suite() {
            let Totals { passed, failed, skipped, nodes, .. } = Totals::of(checks);
            table.row([
                safe(&suite.name).into_owned(),
                grouped(suite.cases.len()),
                grouped(passed),
                if failed > 0 { bad(grouped(failed)).to_string() } else { grouped(failed) },
                grouped(skipped),
                grouped(nodes),
            ]);
        }
        table
    }
}

impl Display for SuiteRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_failures(f)?;
        writeln!(f, "{}", self.table())?;
        let ruling = match self.results.ruling() {
            Ruling::Passed => good("ok"),
            Ruling::Stopped => caution("stopped"),
            Ruling::Failed => bad("FAILED"),
        };
        let (totals, time) = (self.results.totals(), self.results.time);
        let [passed, failed, skipped] = [totals.passed, totals.failed, totals.skipped].map(grouped);
        write!(f, "{ruling}: {passed} passed, {failed} failed, {skipped} skipped")?;
        let (time, rate) = (elapsed(time), rate(totals.nodes, time));
        writeln!(f, " in {time} at {rate} ({})", safe(&self.counted_by))
    }
}

/// `nodes`, or the name of a part of the breakdown.
fn figure(mismatch: &Mismatch) -> &'static str {
    mismatch.tally.map_or("nodes", Tally::name)
}

/// Where the count is stated: `file:line`.
fn place(check: &Check<'_>) -> String {
    format!("{}:{}", safe(&check.suite.file), check.count.line)
}

#[derive(Debug, Serialize)]
struct Document<'a> {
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
struct Failures<'a>(&'a SuiteRun<'a>);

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

impl Serialize for Failures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(run) = self;
        let failures = run.results.failures();
        serializer.collect_seq(failures.map(|check| FailedCheck::new(check, run.command(check))))
    }
}

impl From<Totals> for Sums {
    fn from(Totals { passed, failed, skipped, nodes, .. }: Totals) -> Self {
        Self { passed, failed, skipped, nodes }
    }
}

impl<'a> FailedCheck<'a> {
    fn new(check: &'a Check<'_>, command: String) -> Self {
        let first = check.outcome.mismatches().first();
        Self {
            file: &check.suite.file,
            line: check.count.line,
            name: check.case.name.as_deref(),
            fen: check.case.fen().to_string(),
            depth: check.count.depth,
            figure: first.map_or("nodes", figure),
            expected: first.map_or(check.count.nodes, |mismatch| mismatch.expected),
            actual: first.map(|mismatch| mismatch.actual),
            error: match &check.outcome {
                Outcome::Fault(reason) => Some(reason),
                _ => None,
            },
            command,
        }
    }
}
