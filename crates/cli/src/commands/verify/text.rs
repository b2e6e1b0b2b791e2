//! A run's report for people.

use std::fmt::Display;

use plyforge_movegen::{Move, Square};
use plyforge_notation::TextDiagram;
use plyforge_verify::{Finding, Kind, Ruling, Verification};

use crate::report::display_with;
use crate::report::output::{bad, bold, caution, dim, good, safe, wrapped};
use crate::report::table::{Left, Right, Table, counted, elapsed, grouped};

/// What every rendering is made from.
pub(super) struct Run {
    pub(super) name: String,
    pub(super) dialect: String,
    pub(super) seed: u64,
    pub(super) result: Verification,
}

pub(super) fn heading(name: &str, dialect: &str, seed: u64) -> String {
    format!("Verifying {} ({}), seed {seed}\n\n", bold(safe(name)), safe(dialect))
}

pub(super) fn finding(number: usize, finding: &Finding) -> String {
    let (rule, kind) = (bold(finding.rule), dim(format!("({})", kind(finding))));
    format!(
        "{} {rule} {kind}\n{}\n",
        bad(format!("FAULT {number}")),
        details(finding, console::colors_enabled())
    )
}

/// The explanation, the board, the figures and the lines to paste.
pub(super) fn details(finding: &Finding, color: bool) -> impl Display {
    display_with(move |f| {
        wrapped(&finding.explanation).iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        let board = TextDiagram::new(&finding.query.end()).ascii(!color).color(color);
        let board = marked_squares(finding).fold(board, TextDiagram::mark);
        writeln!(f)?;
        board.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        writeln!(f)?;
        facts(finding)
            .iter()
            .try_for_each(|(label, value)| writeln!(f, "  {label:<10}  {value}"))?;
        if let Some(evidence) = &finding.evidence {
            let mut printed = evidence.stdout.iter().chain(&evidence.stderr);
            printed.try_for_each(|line| writeln!(f, "  {:<10}  | {}", "", safe(line)))?;
        }
        writeln!(f, "\n  To see it:")?;
        finding.commands.iter().try_for_each(|line| writeln!(f, "    {}", safe(line)))
    })
}

/// Labelled values, without those that are empty.
pub(super) fn facts(finding: &Finding) -> Vec<(&'static str, String)> {
    let query = &finding.query;
    let spell = |moves: &[Move]| words(moves.iter().map(|&mv| query.start.uci(mv)));
    let failure =
        if finding.after.is_some() { "no answer to the next question" } else { "no answer" };
    let actual = finding.actual.map_or(failure.to_owned(), grouped);
    let facts = [
        ("variant", if query.start.is_chess960() { "Chess960" } else { "" }.to_owned()),
        ("fen", query.fen()),
        ("moves", spell(&query.moves)),
        ("expected", format!("{} at depth {}", grouped(finding.expected), query.depth)),
        ("actual", actual),
        ("missing", spell(&finding.missing)),
        ("extra", words(finding.extra.iter())),
        ("duplicated", spell(&finding.duplicated)),
        ("miscounted", spell(&finding.miscounted)),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

pub(super) fn kind(finding: &Finding) -> String {
    match finding.kind {
        Kind::Moves => "wrong move list".to_owned(),
        Kind::State => "wrong state".to_owned(),
        kind => kind.to_string(),
    }
}

pub(super) fn summary(run: &Run) -> impl Display {
    let result = &run.result;
    display_with(move |f| {
        if result.depth.is_none() {
            let mut table =
                Table::new([("coverage", Left), ("reached", Right), ("classes", Right)]);
            for family in &result.coverage {
                table.row([family.name.to_owned(), grouped(family.reached), grouped(family.total)]);
            }
            writeln!(f, "{table}")?;
        }
        if !result.findings.is_empty() {
            let mut table =
                Table::new([("fault", Right), ("kind", Left), ("rule", Left), ("seen", Right)]);
            for (finding, number) in result.findings.iter().zip(1..) {
                table.row([
                    grouped(number),
                    finding.kind.to_string(),
                    finding.rule.to_string(),
                    grouped(finding.sightings),
                ]);
            }
            writeln!(f, "{table}")?;
        }
        let paint = match result.ruling() {
            Ruling::Passed => good,
            Ruling::Failed => bad,
            _ => caution,
        };
        writeln!(f, "{}: {}", paint(verdict(result.ruling())), outcome(run))
    })
}

pub(super) fn verdict(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Passed => "ok",
        Ruling::Failed => "FAILED",
        Ruling::Incomplete | Ruling::TooSlow => "incomplete",
        Ruling::Stopped => "stopped",
    }
}

/// What the run left unchecked, or had to allow for.
pub(super) fn remarks(Run { result, .. }: &Run) -> Vec<String> {
    let mut remarks = Vec::new();
    if result.implausible > 0 {
        let positions = counted(result.implausible, "position");
        remarks
            .push(format!("left out {positions} that no game reaches; --unreachable keeps them"));
    }
    if result.needs_new_games {
        remarks
            .push("it keeps something of the last position unless it is told of a new game".into());
    }
    if result.ruling() == Ruling::Incomplete {
        remarks.push(shortfall(result));
    }
    remarks
}

/// Why a run is incomplete.
pub(super) fn shortfall(result: &Verification) -> String {
    let (reached, total) = result.classes();
    match result.depth {
        Some(depth) => format!("--time or --max-depth ended the run at depth {depth}"),
        None if result.unasked > 0 => format!(
            "there was no time for {} of the suites; give it more --time",
            counted(result.unasked, "position")
        ),
        None => format!(
            "it got through only {} of {} classes; give it more --time",
            grouped(reached),
            grouped(total)
        ),
    }
}

/// `2 faults in 5,120 positions, 100% coverage, 10.0 s`.
pub(super) fn outcome(Run { result, .. }: &Run) -> String {
    let faults = if result.findings.is_empty() {
        "no fault".to_owned()
    } else {
        counted(result.findings.len(), "fault")
    };
    let (reached, total) = result.classes();
    let extent = match result.depth {
        Some(depth) => format!("to depth {depth}"),
        None => format!(
            "in {}, {}% coverage",
            counted(result.positions, "position"),
            100 * reached / total.max(1)
        ),
    };
    format!("{faults} {extent}, {}, {}", counted(result.nodes, "node"), elapsed(result.time))
}

/// The squares of the first few wrong moves.
fn marked_squares(finding: &Finding) -> impl Iterator<Item = Square> {
    let legal = [&finding.missing, &finding.duplicated, &finding.miscounted].into_iter().flatten();
    let moves = legal.map(|&mv| finding.query.start.uci(mv)).chain(finding.extra.iter().copied());
    moves.take(4).flat_map(|mv| [mv.from, mv.to])
}

fn words(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
