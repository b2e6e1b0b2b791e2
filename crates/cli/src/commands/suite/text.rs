//! A suite's report for people.

use std::fmt::{self, Display};

use plyforge_suite::{Report, Totals};

use super::failure::{self, Rerun};
use crate::report::output::{bad, bold, caution, good, safe};
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped, rate};

/// One fault may fail thousands of checks, and the smallest are the ones to debug.
const FAILURES_SHOWN: usize = 20;

pub(super) fn render(report: &Report<'_>, subject: &str, rerun: &Rerun) -> impl Display {
    fmt::from_fn(move |f| {
        write_failures(f, report, rerun)?;
        writeln!(f, "{}", table(report))?;
        write_verdict(f, report, subject)
    })
}

fn write_failures(f: &mut fmt::Formatter<'_>, report: &Report<'_>, rerun: &Rerun) -> fmt::Result {
    let mut failures: Vec<_> = report.failures().collect();
    failures.sort_by_key(|check| (check.count.depth, check.count.nodes));
    for check in failures.iter().take(FAILURES_SHOWN) {
        writeln!(f, "{} {}: {}", bad("FAIL"), bold(failure::place(check)), failure::title(check))?;
        writeln!(f, "{}", failure::details(check, rerun))?;
    }
    match failures.len().saturating_sub(FAILURES_SHOWN) {
        0 => Ok(()),
        more => {
            writeln!(f, "… and {}; --json and --junit list all\n", counted(more, "more failure"))
        }
    }
}

fn table(report: &Report<'_>) -> Table {
    let figures = ["cases", "passed", "failed", "skipped", "nodes"].map(|name| (name, Right));
    let mut table = Table::new([("suite", Left)].into_iter().chain(figures));
    for (suite, checks) in report.by_suite() {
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

fn write_verdict(f: &mut fmt::Formatter<'_>, report: &Report<'_>, subject: &str) -> fmt::Result {
    let totals = report.totals();
    let verdict = match totals.failed {
        0 if report.is_complete() => good("ok"),
        0 => caution("stopped"),
        _ => bad("FAILED"),
    };
    let [passed, failed, skipped] = [totals.passed, totals.failed, totals.skipped].map(grouped);
    let (time, rate) = (elapsed(report.time), rate(totals.nodes, report.time));
    write!(f, "{verdict}: {passed} passed, {failed} failed, {skipped} skipped")?;
    writeln!(f, " in {time} at {rate} ({})", safe(subject))
}
