//! A run's report as one page.

use minijinja::{Value, context};
use plyforge_notation::{SvgDiagram, Tint};
use plyforge_verify::Finding;

use super::{Run, text};
use crate::report::html;
use crate::report::table::grouped;

/// More arrows of one colour would hide the board.
const MAX_ARROWS: usize = 12;

pub(super) fn render(run: &Run) -> anyhow::Result<String> {
    let Run { name, dialect, seed, report } = run;
    let findings: Vec<_> = report.findings.iter().map(card).collect();
    let families = report.coverage.iter().filter(|_| report.depth.is_none());
    let coverage: Vec<_> = families
        .map(|family| (family.name, grouped(family.reached), grouped(family.total)))
        .collect();
    let (outcome, error) = (text::outcome(run), report.error.as_ref().map(ToString::to_string));
    let values = context! { name, dialect, seed, outcome, error, findings, coverage };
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
