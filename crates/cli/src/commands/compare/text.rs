//! The verdict for a terminal.

use console::style;
use plyforge_speed::Comparison;

use super::findings::{self, POSITION_HEADINGS, Tone};
use super::report::Report;
use crate::report::output::{bad, bold, good, safe};
use crate::report::table::{Left, Right, Table};

/// The verdict comes last, where the eye lands in a terminal or a log.
pub(super) fn render(report: &Report) -> String {
    let mut parts = Vec::from_iter(report.comparison.as_ref().map(positions));
    parts.extend(report.games.as_ref().map(|games| games.to_string().trim_end().to_owned() + "\n"));
    parts.extend(report.perft.first_failure());

    let mut table = Table::new([("", Left); 3]);
    for finding in findings::findings(report) {
        let result = match finding.tone {
            Tone::Pass => good(finding.result),
            Tone::Fail => bad(finding.result),
            Tone::Plain => style(finding.result),
        };
        table.row([finding.check, &result.to_string(), &safe(&finding.detail)]);
    }
    parts.push(format!(
        "{} against {}\n{table}",
        safe(&report.names.new),
        safe(&report.names.base)
    ));

    let mark = if report.passed() { good("ok") } else { bad("FAILED") };
    parts.push(format!("{mark}: {}\n", bold(findings::headline(report))));
    parts.join("\n")
}

fn positions(comparison: &Comparison) -> String {
    let mut table =
        Table::new(POSITION_HEADINGS.into_iter().zip([Left, Right, Right, Right, Right]));
    for position in &comparison.positions {
        table.row(findings::position_row(position).iter().map(|cell| safe(cell)));
    }
    let legend = findings::position_legend(comparison).map(|legend| format!("{legend}\n"));
    format!("{table}{}", legend.unwrap_or_default())
}
