//! A run's report for CI services: a failed test for each finding, and one test for the run.

use std::fmt::Display;
use std::time::Duration;

use super::{Run, text};
use crate::report::junit::{self, Status, TestCase, TestSuite};

pub(super) fn render(run: &Run) -> impl Display {
    let failures = run.report.findings.iter().map(|finding| TestCase {
        name: format!("{}: {}", finding.kind, finding.rule),
        time: Duration::ZERO,
        status: Status::Failed {
            message: finding.explanation.clone(),
            details: format!("{}\n  Seed {}\n", text::details(finding, false), run.seed),
        },
    });
    let status = match &run.report.error {
        Some(error) => {
            Status::Failed { message: "the run ended early".to_owned(), details: error.to_string() }
        }
        None => Status::Passed,
    };
    let whole =
        TestCase { name: "the run reaches its end".to_owned(), time: run.report.time, status };
    let cases = failures.chain([whole]);
    junit::render("plyforge verify", vec![TestSuite { name: run.name.clone(), cases }])
}
