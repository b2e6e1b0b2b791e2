//! The verdict for a terminal, and in Markdown for a pull request.

use console::style;
use plyforge_io::FileKind;
use plyforge_speed::Outcome;

use super::findings::{POSITION_HEADINGS, Wording};
use crate::report::markdown::escape;
use crate::report::output::{bad, bold, caution, dim, good, safe};
use crate::report::speed::markdown_row as row;
use crate::report::table::{Left, Right, Table};

pub(super) const MARKDOWN: FileKind = FileKind::new("a report of `plyforge compare`", |head| {
    MARKS.iter().any(|mark| head.starts_with(&format!("### {mark}: ")))
});

const MARKS: [&str; 4] = ["✅ Passed", "❌ Failed", "⚠️ Undecided", "❌ No verdict"];

/// A comment on a pull request has a limit of length.
const MAX_POSITIONS: usize = 200;

pub(super) fn terminal(wording: &Wording<'_>) -> String {
    let mark = match wording.outcome {
        Some(Outcome::Passed) => good("ok"),
        Some(Outcome::Undecided) => caution("undecided"),
        Some(Outcome::Failed) | None => bad("FAILED"),
    };
    let mut checks = Table::new([("", Left); 3]);
    for finding in &wording.findings {
        let result = match (finding.outcome, wording.outcome) {
            (Outcome::Failed, _) => bad(finding.result),
            (Outcome::Passed, Some(Outcome::Passed)) => good(finding.result),
            _ => style(finding.result),
        };
        checks.row([finding.check, &result.to_string(), &safe(&finding.detail)]);
    }
    let mut parts = vec![
        format!("{mark}: {}\n", bold(&wording.headline)),
        format!("{}\n{}\n{checks}", wording.subject, dim(&wording.setting)),
    ];
    parts.extend(wording.cause.clone());
    let mut notable = wording.positions.iter().filter(|row| row.stands_out).peekable();
    if notable.peek().is_some() {
        let mut table = Table::new(POSITION_HEADINGS.into_iter().zip([Left, Right, Right, Right]));
        notable.for_each(|row| table.row(&row.cells));
        parts.push(table.to_string());
    }
    parts.extend(wording.games.map(|games| games.to_string().trim_end().to_owned() + "\n"));
    parts.join("\n")
}

pub(super) fn markdown(wording: &Wording<'_>) -> String {
    let mark = MARKS[match wording.outcome {
        Some(Outcome::Passed) => 0,
        Some(Outcome::Failed) => 1,
        Some(Outcome::Undecided) => 2,
        None => 3,
    }];
    let mut parts = vec![
        format!("### {mark}: {}\n", wording.headline),
        format!("{}, on {}\n", escape(&wording.subject), escape(&wording.setting)),
    ];
    if !wording.findings.is_empty() {
        let checks = wording.findings.iter().map(|it| row(&[it.check, it.result, &it.detail]));
        let checks: String = checks.collect();
        parts.push(format!("| check | result | detail |\n|---|---|---|\n{checks}"));
    }
    let indented = |text: &String| text.lines().map(|line| format!("    {line}\n")).collect();
    parts.extend(wording.cause.iter().map(indented));
    let quoted = |warning: &String| warning.lines().map(escape).collect::<Vec<_>>().join("\n> ");
    parts.extend(wording.warnings.iter().map(|warning| format!("> ⚠️ {}\n", quoted(warning))));

    let table = |wanted: fn(bool) -> bool| {
        let rows = wording.positions.iter().filter(|row| wanted(row.stands_out));
        let rows: String = rows.take(MAX_POSITIONS).map(|position| row(&position.cells)).collect();
        (!rows.is_empty()).then(|| format!("{}|---|--:|--:|--:|\n{rows}", row(&POSITION_HEADINGS)))
    };
    parts.extend(table(|stands_out| stands_out));
    let summary = match wording.positions.len() {
        ..=MAX_POSITIONS => "By position".to_owned(),
        _ => format!("The first {MAX_POSITIONS} positions"),
    };
    let folded = |table| format!("<details><summary>{summary}</summary>\n\n{table}\n</details>\n");
    parts.extend(table(|_| true).map(folded));
    parts.join("\n")
}
