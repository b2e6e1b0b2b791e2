//! A checkup for people at a terminal.

use std::fmt::Display;

use console::StyledObject;
use plyforge_check::{Area, CheckResult, Checkup, Finding, Status, checks};
use plyforge_movegen::Position;
use plyforge_notation::TextDiagram;
use plyforge_uci::Root;

use crate::report::display_with;
use crate::report::output::{bad, bold, caution, dim, good, safe, wrapped};
use crate::report::table::{Left, Right, Table, elapsed};

pub(super) fn list() -> Table {
    let mut table = Table::new([("area", Left), ("check", Left), ("what it asks", Left)]);
    checks().for_each(|(area, id, requirement)| table.row([area.name(), id, requirement]));
    table
}

pub(super) fn heading(engine: &str, seed: u64) -> String {
    format!("Checking {}, seed {seed}\n\n", bold(safe(engine)))
}

pub(super) fn findings(check: &CheckResult) -> String {
    let finding = |finding: &Finding| {
        let status = Status::from(finding.severity);
        let (label, area) = (status.name().to_uppercase(), dim(format!("({})", check.area.name())));
        let details = details(check, finding, console::colors_enabled());
        format!("{} {} {area}\n{details}\n", tinted(status, label), bold(check.id))
    };
    check.findings.iter().map(finding).collect()
}

/// What happened and what should have, the board, and the lines to paste.
pub(super) fn details(check: &CheckResult, finding: &Finding, color: bool) -> impl Display {
    display_with(move |f| {
        for sentence in [&finding.explanation, check.requirement] {
            wrapped(sentence).iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        if let Some(position) = board(check, finding) {
            let board = TextDiagram::new(position).ascii(!color).color(color);
            let marked = finding.right.or(finding.played).map(|mv| position.uci(mv));
            let board = marked.map_or(board, |mv| board.mark(mv.from).mark(mv.to));
            writeln!(f)?;
            board.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        writeln!(f, "\n  {}:", to_see_it(finding))?;
        finding.commands.iter().try_for_each(|line| writeln!(f, "    {}", safe(line)))?;
        if !finding.printed.is_empty() {
            writeln!(f, "  Its last lines:")?;
        }
        finding.printed.iter().try_for_each(|line| writeln!(f, "    {}", safe(line)))
    })
}

/// A board says nothing about a dialogue or a clock.
pub(super) fn board<'a>(check: &CheckResult, finding: &'a Finding) -> Option<&'a Position> {
    finding.root.as_ref().filter(|_| check.area >= Area::Rules).map(Root::position)
}

pub(super) fn to_see_it(finding: &Finding) -> String {
    finding.rate.map_or("To see it".to_owned(), |rate| format!("To see it (seen {rate})"))
}

pub(super) fn summary(checkup: &Checkup) -> impl Display {
    display_with(move |f| {
        let mut notes = Table::new([("", Left); 3]);
        for check in &checkup.checks {
            if check.status != Status::Pass || check.area == Area::Clock {
                let status = tinted(check.status, check.status.name()).to_string();
                notes.row([&status, check.id, &safe(&check.note)]);
            }
        }
        let headings = Status::ALL.map(|status| (status.name(), Right));
        let mut areas = Table::new([("area", Left)].into_iter().chain(headings));
        for checks in checkup.checks.chunk_by(|one, next| one.area == next.area) {
            let counts = Status::ALL.map(|status| {
                match checks.iter().filter(|check| check.status == status).count() {
                    0 => dim("-").to_string(),
                    count => tinted(status, count).to_string(),
                }
            });
            areas.row([checks[0].area.name().to_owned()].into_iter().chain(counts));
        }
        for table in [notes.to_string(), areas.to_string()].iter().filter(|it| !it.is_empty()) {
            writeln!(f, "{table}")?;
        }
        let verdict = match checkup.status() {
            Status::Fail => bad("FAILED"),
            Status::Skipped => caution("no verdict"),
            _ => good("ok"),
        };
        writeln!(f, "{verdict}: {}", outcome(checkup))
    })
}

/// `2 failed, 1 warned, 50 passed, 3 skipped, 31.2 s`.
pub(super) fn outcome(checkup: &Checkup) -> String {
    let words = [
        (Status::Fail, "failed"),
        (Status::Warn, "warned"),
        (Status::Pass, "passed"),
        (Status::Skipped, "skipped"),
    ];
    let counts = words.map(|(status, word)| (checkup.count(status), word));
    let counts = counts.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}"));
    counts.chain([elapsed(checkup.time)]).collect::<Vec<_>>().join(", ")
}

fn tinted<T>(status: Status, text: T) -> StyledObject<T> {
    match status {
        Status::Pass => good(text),
        Status::Warn => caution(text),
        Status::Fail => bad(text),
        Status::Skipped => dim(text),
    }
}
