//! The verdict for a pull request.

use plyforge_speed::Comparison;

use super::findings::{self, POSITION_HEADINGS};
use super::report::Report;
use crate::report::output::safe;

/// A comment on a pull request has a limit of length.
const MAX_POSITIONS: usize = 200;

pub(super) fn render(report: &Report) -> String {
    let mark = if report.passed() { "✅ Passed" } else { "❌ Failed" };
    let mut parts = vec![
        format!("### {mark}: {}\n", findings::headline(report)),
        format!("{} against {}\n", escape(&report.names.new), escape(&report.names.base)),
    ];
    let checks = findings::findings(report).into_iter();
    let checks = checks.map(|it| row([it.check, it.result, &it.detail]));
    parts.push(row(["check", "result", "detail"]) + "|---|---|---|\n" + &String::from_iter(checks));
    if let Some(failure) = report.perft.first_failure() {
        parts.push(failure.lines().map(|it| format!("    {it}\n")).collect());
    }
    parts.extend(report.warnings().iter().map(|warning| format!("> ⚠️ {}\n", escape(warning))));
    parts.extend(report.comparison.as_ref().map(positions));
    parts.join("\n")
}

fn positions(comparison: &Comparison) -> String {
    let shown = comparison.positions.iter().take(MAX_POSITIONS);
    let rows: String = shown.map(|position| row(findings::position_row(position))).collect();
    let mut notes = Vec::from_iter(findings::position_legend(comparison).map(escape));
    if comparison.positions.len() > MAX_POSITIONS {
        notes.push(format!("These are the first {MAX_POSITIONS} positions."));
    }
    let (headings, notes) = (row(POSITION_HEADINGS), notes.join(" "));
    format!(
        "<details><summary>By position</summary>\n\n{headings}|---|--:|--:|--:|--:|\n{rows}\n\
         {notes}\n</details>\n"
    )
}

fn row<const CELLS: usize>(cells: [impl AsRef<str>; CELLS]) -> String {
    format!("| {} |\n", cells.map(|cell| escape(cell.as_ref())).join(" | "))
}

/// Text that Markdown shows as it is, and that mentions nobody.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in safe(text.trim()).chars() {
        match letter {
            '@' => escaped.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '~' | '&' | '$' => {
                escaped.extend(['\\', letter]);
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
