//! Warnings of what a run has left unchecked, so that a pass is not taken for more than it is.

use plyforge_verify::{Report, Settings};

use crate::report::output;
use crate::report::table::{counted, grouped};

pub(super) fn warn(report: &Report, settings: &Settings, wanted_depth: Option<u32>) {
    if report.implausible > 0 {
        let positions = counted(report.implausible, "position");
        output::warn(format_args!(
            "left out {positions} that no game reaches; --unreachable keeps them"
        ));
    }
    if report.error.is_some() || settings.max_findings == Some(report.findings.len()) {
        return;
    }
    if report.unasked > 0 {
        let positions = counted(report.unasked, "position");
        output::warn(format_args!(
            "there was no time for {positions} of the suites; give it more --time"
        ));
    }
    let (reached, total) = report.classes();
    match report.depth {
        Some(depth) if Some(depth) < wanted_depth && report.findings.is_empty() => {
            output::warn(format_args!("--time or --max-depth ended the run at depth {depth}"));
        }
        None if reached < total => output::warn(format_args!(
            "it got through only {} and {} of {} classes; give it more --time",
            counted(report.positions, "position"),
            grouped(reached),
            grouped(total)
        )),
        _ => {}
    }
}
