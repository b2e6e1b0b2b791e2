//! A checkup as JSON, JUnit, Markdown and a page.

use std::fmt::Display;

use minijinja::{Value, context};
use plyforge_check::{CheckResult, Checkup, Finding, Status};
use plyforge_io::FileKind;
use plyforge_notation::{SvgDiagram, Tint};
use serde_json::json;

use super::text;
use crate::report::display_with;
use crate::report::junit::{self, TestCase, TestSuite};
use crate::report::{html, markdown};

const MARK: &str = "<!-- plyforge check -->";
pub(super) const MARKDOWN: FileKind =
    FileKind::new("a report of `plyforge check`", |head| head.starts_with(MARK));

pub(super) fn json(checkup: &Checkup, seed: u64) -> serde_json::Value {
    let checks = checkup.checks.iter().map(|check| {
        json!({
            "id": check.id,
            "area": check.area.name(),
            "status": check.status.name(),
            "requirement": check.requirement,
            "note": check.note,
            "seconds": check.time.as_secs_f64(),
        })
    });
    let findings = findings(checkup).map(|(check, finding)| {
        let root = finding.root.as_ref();
        let moves =
            root.iter().flat_map(|root| root.moves().iter().map(|&mv| root.start().uci(mv)));
        json!({
            "id": check.id,
            "area": check.area.name(),
            "severity": Status::from(finding.severity).name(),
            "fen": root.map(|root| root.start().to_string()),
            "moves": moves.map(|mv| mv.to_string()).collect::<Vec<_>>(),
            "commands": finding.commands,
            "explanation": format!("{} {}", finding.explanation, check.requirement),
            "printed": finding.printed,
            "rate": finding.rate.map(|rate| json!({ "seen": rate.seen, "tries": rate.tries })),
        })
    });
    json!({
        "engine": checkup.engine,
        "seed": seed,
        "status": checkup.status().name(),
        "seconds": checkup.time.as_secs_f64(),
        "error": checkup.error.as_ref().map(ToString::to_string),
        "checks": checks.collect::<Vec<_>>(),
        "findings": findings.collect::<Vec<_>>(),
    })
}

/// JUnit has no warnings, so a check that warns has passed.
pub(super) fn junit(checkup: &Checkup, seed: u64) -> impl Display {
    let case = move |check: &CheckResult| {
        let details =
            check.findings.iter().map(|it| format!("{}\n", text::details(check, it, false)));
        let status = match check.status {
            Status::Pass | Status::Warn => junit::Status::Passed,
            Status::Skipped => junit::Status::Skipped(check.note.clone()),
            Status::Fail => junit::Status::Failed {
                message: check.findings[0].explanation.clone(),
                details: format!("{}  Seed {seed}\n", String::from_iter(details)),
            },
        };
        TestCase { name: check.id.to_owned(), time: check.time, status }
    };
    let areas = checkup.checks.chunk_by(|one, next| one.area == next.area);
    let mut suites: Vec<_> =
        areas.map(|it| (it[0].area.name(), it.iter().map(case).collect())).collect();
    suites.extend(checkup.error.iter().map(|error| {
        let status = junit::Status::Failed {
            message: "the run ended early".to_owned(),
            details: error.to_string(),
        };
        (
            "run",
            vec![TestCase {
                name: "the run reaches its end".to_owned(),
                time: checkup.time,
                status,
            }],
        )
    }));
    let suite = |(name, cases): (&str, Vec<_>)| TestSuite {
        name: name.to_owned(),
        cases: cases.into_iter(),
    };
    junit::render("plyforge check", suites.into_iter().map(suite).collect())
}

pub(super) fn markdown(checkup: &Checkup, seed: u64) -> impl Display {
    display_with(move |f| {
        let verdict = match checkup.status() {
            Status::Fail => "❌ Failed",
            Status::Skipped => "⚠️ No verdict",
            _ => "✅ Passed",
        };
        writeln!(f, "{MARK}\n### {verdict}: {}\n", text::outcome(checkup))?;
        writeln!(f, "{}, seed {seed}\n", markdown::escape(&checkup.engine))?;
        for (check, finding) in findings(checkup) {
            let status = Status::from(finding.severity).name();
            writeln!(f, "#### {status}: `{}` ({})\n", check.id, check.area.name())?;
            let details = text::details(check, finding, false).to_string();
            details
                .lines()
                .try_for_each(|line| writeln!(f, "{}", format!("  {line}").trim_end()))?;
            writeln!(f)?;
        }
        writeln!(f, "<details><summary>All checks</summary>\n")?;
        writeln!(f, "| area | check | status | note |\n|---|---|---|---|")?;
        for CheckResult { area, id, status, note, .. } in &checkup.checks {
            writeln!(
                f,
                "| {} | {id} | {} | {} |",
                area.name(),
                status.name(),
                markdown::escape(note)
            )?;
        }
        writeln!(f, "\n</details>")
    })
}

pub(super) fn html(checkup: &Checkup, seed: u64) -> anyhow::Result<String> {
    let checks = checkup.checks.iter().map(|check| {
        let CheckResult { id, requirement, note, .. } = check;
        context! { id, requirement, note, area => check.area.name(), status => check.status.name() }
    });
    let values = context! {
        seed,
        name => checkup.engine,
        status => checkup.status().name(),
        outcome => text::outcome(checkup),
        error => checkup.error.as_ref().map(ToString::to_string),
        findings => findings(checkup).map(card).collect::<Vec<_>>(),
        checks => checks.collect::<Vec<_>>(),
    };
    html::page(&format!("Checking {}", checkup.engine), include_str!("page.html"), values)
}

fn card((check, finding): (&CheckResult, &Finding)) -> Value {
    let board = text::board(check, finding).map(|position| {
        let arrows = [(finding.played, Tint::Red), (finding.right, Tint::Green)];
        let arrows = arrows.into_iter().filter_map(|(mv, tint)| Some((mv?, tint)));
        let board =
            arrows.fold(SvgDiagram::new(position), |it, (mv, tint)| it.move_arrow(mv, tint));
        Value::from_safe_string(board.to_string())
    });
    context! {
        board,
        id => check.id,
        area => check.area.name(),
        status => Status::from(finding.severity).name(),
        explanation => finding.explanation,
        requirement => check.requirement,
        to_see_it => text::to_see_it(finding),
        commands => finding.commands.join("\n"),
        printed => finding.printed.join("\n"),
    }
}

fn findings(checkup: &Checkup) -> impl Iterator<Item = (&CheckResult, &Finding)> {
    checkup
        .checks
        .iter()
        .flat_map(|check| check.findings.iter().map(move |finding| (check, finding)))
}
