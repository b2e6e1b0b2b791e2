//! A suite's report for CI services: a test for each position and depth.

use std::fmt::Display;

use plyforge_suite::{Check, Outcome, Report};

use super::failure::{self, Rerun};
use crate::report::junit::{self, Status, TestCase, TestSuite};

pub(super) fn render(report: &Report<'_>, rerun: &Rerun) -> impl Display {
    let suites = report.by_suite().map(|(suite, checks)| TestSuite {
        name: suite.name.clone(),
        cases: checks.iter().map(|check| test_case(check, rerun)),
    });
    junit::render("plyforge suite", suites.collect())
}

fn test_case(check: &Check<'_>, rerun: &Rerun) -> TestCase {
    let failed = |message| {
        let details = format!("{}\n{}", failure::place(check), failure::details(check, rerun));
        Status::Failed { message, details }
    };
    let status = match &check.outcome {
        Outcome::Passed => Status::Passed,
        Outcome::Skipped(reason) => Status::Skipped(reason.to_string()),
        Outcome::Fault(reason) => failed(reason.lines().next().unwrap_or_default().to_owned()),
        Outcome::Wrong(mismatches) => {
            let wrong = mismatches.iter().map(|wrong| {
                format!(
                    "expected {} {}, got {}",
                    wrong.expected,
                    failure::figure(wrong),
                    wrong.actual
                )
            });
            failed(wrong.collect::<Vec<_>>().join("; "))
        }
    };
    // CI services follow a test by its name, so that holds no line number.
    let name = check.case.name.clone().unwrap_or_else(|| check.case.fen().to_string());
    TestCase { name: format!("{name}, depth {}", check.count.depth), time: check.time, status }
}
