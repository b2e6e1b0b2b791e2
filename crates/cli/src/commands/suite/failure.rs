//! What every kind of report says of a failed check.

use plyforge_suite::{Check, Mismatch, Outcome, Tally};

use crate::report::output::{quote, safe};
use crate::report::table::grouped;

/// How to see a failure again.
#[derive(Debug)]
pub(super) enum Rerun {
    /// With `plyforge perft`, and these flags.
    Perft(Vec<String>),
    /// With `plyforge verify`, which also finds the cause, and these flags.
    Verify(Vec<String>),
}

impl Rerun {
    pub(super) fn command(&self, check: &Check<'_>) -> String {
        let (depth, fen) = (check.count.depth, quote(&check.case.fen().to_string()));
        let has_wrong_tally = mismatches(check).iter().any(|mismatch| mismatch.tally.is_some());
        let (start, flags) = match self {
            Self::Perft(flags) if has_wrong_tally => (format!("perft {depth} --stats"), flags),
            Self::Perft(flags) => (format!("perft {depth} --divide"), flags),
            Self::Verify(flags) => (format!("verify --depth {depth}"), flags),
        };
        let chess960 = if check.case.position.is_chess960() { " --chess960" } else { "" };
        let flags: String = flags.iter().map(|flag| format!(" {}", quote(flag))).collect();
        format!("plyforge {start} --fen {fen}{chess960}{flags}")
    }
}

pub(super) fn mismatches<'a>(check: &'a Check<'_>) -> &'a [Mismatch] {
    match &check.outcome {
        Outcome::Wrong(mismatches) => mismatches,
        _ => &[],
    }
}

/// `nodes`, or the name of a part of the breakdown.
pub(super) fn figure(mismatch: &Mismatch) -> &'static str {
    mismatch.tally.map_or("nodes", Tally::name)
}

/// Where the count is stated: `file:line`.
pub(super) fn place(check: &Check<'_>) -> String {
    format!("{}:{}", safe(&check.suite.file), check.count.line)
}

/// `Kiwipete, depth 5`.
pub(super) fn title(check: &Check<'_>) -> String {
    let name = check.case.name.as_ref().map(|name| format!("{}, ", safe(name)));
    format!("{}depth {}", name.unwrap_or_default(), check.count.depth)
}

/// The FEN, both counts and the command, a line each.
pub(super) fn details(check: &Check<'_>, rerun: &Rerun) -> String {
    let mut rows = vec![("fen", check.case.fen().to_string())];
    for mismatch in mismatches(check) {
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
    rows.push(("rerun", rerun.command(check)));
    rows.iter().map(|(label, value)| format!("  {label:<8}  {value}\n")).collect()
}
