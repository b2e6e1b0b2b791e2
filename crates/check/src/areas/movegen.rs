//! Move generation, by a short run of `verify`.

use std::time::Instant;

use plyforge_uci::Root;
use plyforge_uci::perft::{self, Generator, Protocol};
use plyforge_verify::{Positions, RunError, Settings, verify};

use super::Check;
use crate::examiner::{Examiner, Result, Stop, skip};
use crate::script::ms;
use crate::{Finding, Severity};

pub(super) const CHECKS: &[Check] =
    &[Check::new("perft", perft, "Perft lists exactly the legal moves, and counts them rightly.")
        .needs(&[])
        .percent(25)];

fn perft(examiner: &mut Examiner) -> Result<String> {
    let mut settings = Settings::default();
    settings.time =
        Some(examiner.turn.deadline.saturating_duration_since(Instant::now()).max(ms(500)));
    (settings.seed, settings.chess960) = (examiner.turn.rng.u64(..), examiner.chess960);
    settings.max_findings = Some(1);
    examiner.restart();
    let launch = examiner.launch.clone().timeout(examiner.terms.timeout * 2);
    let mut generator = Generator::connect(&launch, Protocol::default()).map_err(unusable)?;
    let verification = verify(&mut generator, Positions::BuiltIn, &settings, |_| {});
    let (reached, classes) = verification.classes();
    let is_complete = verification.is_complete();
    let extent = format!("{} positions, in {reached} of {classes} classes", verification.positions);
    let findings = verification.findings.into_iter().map(|found| Finding {
        root: Some(Root::after(found.query.start, &found.query.moves)),
        ..Finding::new(Severity::Fail, found.explanation, found.commands)
    });
    match (findings.collect::<Vec<_>>(), verification.error) {
        (findings, _) if !findings.is_empty() => Err(Stop::Found(findings)),
        (_, Some(RunError::Generator(error))) => Err(unusable(error)),
        (_, Some(error)) => skip(error.to_string()),
        (_, None) if is_complete => Ok(extent),
        (_, None) => skip(format!("no fault in {extent}; `plyforge verify` reaches the rest")),
    }
}

fn unusable(error: perft::Error) -> Stop {
    match error {
        error if error.lacks_perft() => Stop::Skipped("it has no perft command".to_owned()),
        perft::Error::Program(error) => Stop::Error(error),
        _ => Stop::Skipped("its perft cannot be read; `plyforge verify` says why".to_owned()),
    }
}
