//! A job's status for people.

use std::fmt::{self, Display};
use std::time::Duration;

use plyforge_jobs::{Conflict, Rejected, Work};

use super::{Audit, Status};
use crate::report::output::{self, safe};
use crate::report::table::{counted, elapsed, grouped};

pub(super) fn heading<W: Work>(status: &Status<'_, W>) -> impl Display {
    fmt::from_fn(move |f| {
        let (ledger, job) = (status.ledger, status.ledger.job());
        let (done, left) = (ledger.done(), job.units() - ledger.done());
        let units = counted(job.units(), "unit");
        writeln!(f, "{} job {:.12}: {} of {units} done", W::KIND, job.id(), grouped(done))?;
        if done > 0 {
            write!(f, "thread time: {}", elapsed(ledger.time()))?;
            if !ledger.is_complete() {
                let to_go = ledger.time().as_secs_f64() * left as f64 / done as f64;
                let to_go = Duration::try_from_secs_f64(to_go).unwrap_or(Duration::MAX);
                let hedge = if job.work().may_end_early() { "at most" } else { "about" };
                write!(f, ", and {hedge} {} to go", elapsed(to_go))?;
            }
            writeln!(f)?;
        }
        if let Some(standing) = ledger.standing().filter(|_| done > 0 && !ledger.is_complete()) {
            writeln!(f, "so far: {standing}")?;
        }
        if let programs @ [_, _, ..] = &status.programs()[..] {
            writeln!(f, "versions: {}", safe(&programs.join(", ")))?;
        }
        if let Some(Audit { units, seed }) = status.outputs.audit {
            let units = counted(units, "unit");
            let finding = if ledger.conflicts().is_empty() { ", all alike" } else { "" };
            writeln!(f, "audit: {units} counted again on another back end{finding} (seed {seed})")?;
        }
        if ledger.total().is_some() { writeln!(f) } else { Ok(()) }
    })
}

pub(super) fn warn_of(rejected: &[Rejected]) {
    for rejected in rejected {
        output::warn(format_args!("{rejected}; it does not count"));
    }
}

pub(super) fn complain_of(conflicts: &[Conflict]) {
    for Conflict { unit, files, makers, .. } in conflicts {
        let [one, other] = [0, 1].map(|side| {
            let maker = &makers[side];
            format!("  {} ({}, version {})", files[side].display(), maker.backend, maker.program)
        });
        output::error(format_args!(
            "unit {unit} has two answers that differ, so the job has no result:\n{one}\n{other}\n\
             Remove the wrong one, or both to have the unit done again."
        ));
    }
}
