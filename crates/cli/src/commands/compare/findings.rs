//! A report in words, which the terminal, Markdown and HTML all lay out.

use plyforge_speed::{Compared, Comparison, Work};
use plyforge_stats::{Hypothesis, Pace, Ratio};
use serde::Serialize;

use super::report::{Report, Ruling};
use crate::report::table::{counted, elapsed, grouped, percent_change};

/// One check, and what came of it.
#[derive(Debug, Serialize)]
pub(super) struct Finding {
    pub(super) check: &'static str,
    pub(super) result: &'static str,
    pub(super) tone: Tone,
    pub(super) detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Tone {
    Pass,
    Fail,
    Plain,
}

pub(super) const POSITION_HEADINGS: [&str; 5] =
    ["position", "base nodes", "new nodes", "speed", "99% interval"];

/// The verdict in one sentence.
pub(super) fn headline(report: &Report) -> String {
    let ratio = report.comparison.as_ref().map_or(1.0, |comparison| comparison.speed.ratio);
    let (change, margin) = (100.0 * (ratio - 1.0).abs(), margin(report));
    let pace = match report.pace() {
        Pace::Same => format!("the same speed, within {margin}"),
        Pace::Slower => format!("{change:.1}% slower"),
        Pace::Faster => format!("{change:.1}% faster"),
        Pace::Inconclusive => "inconclusive on speed".to_owned(),
    };
    let is_known = report.comparison.as_ref().is_some_and(|it| it.functional_change.is_some());
    match report.ruling() {
        Ruling::WrongPerft => "move generation is wrong".to_owned(),
        Ruling::UnexpectedChange if is_known => "the search was not to change, but has".to_owned(),
        Ruling::UnexpectedChange => "the search cannot be shown to be the same".to_owned(),
        Ruling::Games(Some(Hypothesis::H1)) => format!("the change passed its SPRT; {pace}"),
        Ruling::Games(Some(Hypothesis::H0)) => format!("the change failed its SPRT; {pace}"),
        Ruling::Games(None) => format!("the SPRT is undecided; {pace}"),
        Ruling::Changed(_) => format!("{pace}, with a changed search that only games can judge"),
        Ruling::TooSlow => format!("{pace}, where {margin} is allowed"),
        Ruling::Speed(_) => pace,
    }
}

/// The checks that were made, in order.
pub(super) fn findings(report: &Report) -> Vec<Finding> {
    let mut findings = vec![report.perft.finding()];
    if let Some(comparison) = &report.comparison {
        findings.extend([signature(report, comparison), timing(report, comparison)]);
    }
    if let Some(games) = &report.games {
        let (result, tone) = match games.verdict() {
            Some(Hypothesis::H1) => ("passed", Tone::Pass),
            Some(Hypothesis::H0) => ("failed", Tone::Fail),
            None => ("undecided", Tone::Plain),
        };
        findings.push(Finding { check: "games", result, tone, detail: games.headline() });
    }
    findings
}

/// The cells under [`POSITION_HEADINGS`].
pub(super) fn position_row(position: &Compared) -> [String; 5] {
    let mark = if position.changed { " *" } else { "" };
    [
        format!("{}{mark}", position.name),
        grouped(position.nodes.base),
        grouped(position.nodes.new),
        position.speed.map(|speed| percent_change(speed.ratio)).unwrap_or_default(),
        position.speed.and_then(interval).unwrap_or_default(),
    ]
}

/// What the mark in [`position_row`] means, if there is one.
pub(super) fn position_legend(comparison: &Comparison) -> Option<&'static str> {
    let is_marked = comparison.positions.iter().any(|position| position.changed);
    is_marked.then_some("* The nodes or the best move differ.")
}

/// `-2.05% (-2.61% to -1.49%)`
pub(super) fn speed(speed: Ratio) -> String {
    let interval = interval(speed).unwrap_or_else(|| "no interval yet".to_owned());
    format!("{} ({interval})", percent_change(speed.ratio))
}

pub(super) fn margin(report: &Report) -> String {
    format!("{}%", (100.0 * report.gate.max_slowdown) as f32)
}

fn interval(Ratio { low, high, .. }: Ratio) -> Option<String> {
    high.is_finite().then(|| format!("{} to {}", percent_change(low), percent_change(high)))
}

fn signature(report: &Report, comparison: &Comparison) -> Finding {
    let (base, new) = (comparison.signature.base, comparison.signature.new);
    let changed = comparison.positions.iter().filter(|position| position.changed).count();
    let all = counted(comparison.positions.len(), "position");
    let (result, tone, detail) = match comparison.functional_change {
        Some(false) => ("same", Tone::Pass, format!("signature {new}")),
        None => ("unknown", Tone::Plain, "BASE is not deterministic".to_owned()),
        _ if !comparison.deterministic.new => {
            ("changed", Tone::Plain, "NEW is not deterministic".to_owned())
        }
        _ => ("changed", Tone::Plain, format!("in {changed} of {all}; {new}, was {base}")),
    };
    let tone = if report.ruling() == Ruling::UnexpectedChange { Tone::Fail } else { tone };
    Finding {
        check: if report.work == Work::Perft { "counts" } else { "search" },
        result,
        tone,
        detail,
    }
}

fn timing(report: &Report, comparison: &Comparison) -> Finding {
    let tone = match report.pace() {
        Pace::Same | Pace::Faster => Tone::Pass,
        _ if report.ruling() == Ruling::TooSlow => Tone::Fail,
        _ => Tone::Plain,
    };
    let (rounds, time) = (counted(comparison.rounds, "round"), elapsed(report.time));
    let detail = format!("{}, {rounds}, {time}", speed(comparison.speed));
    Finding { check: "speed", result: report.verdict(), tone, detail }
}
