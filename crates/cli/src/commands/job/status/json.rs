//! A job's status for scripts.

use std::borrow::Cow;

use plyforge_jobs::Work;
use serde::Serialize;

use super::{Audit, Status};

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a, R> {
    job: &'a str,
    kind: &'static str,
    units: usize,
    done: usize,
    seconds: f64,
    programs: Vec<&'a str>,
    rejected: Vec<Rejected<'a>>,
    conflicts: Vec<Conflict<'a>>,
    audit: Option<Audit>,
    result: R,
}

#[derive(Debug, Serialize)]
struct Rejected<'a> {
    file: Cow<'a, str>,
    reason: String,
}

#[derive(Debug, Serialize)]
struct Conflict<'a> {
    unit: usize,
    files: [Cow<'a, str>; 2],
}

impl<'a, R> Summary<'a, R> {
    pub(super) fn new<W: Work>(status: &'a Status<'_, W>, result: R) -> Self {
        let ledger = status.ledger;
        let rejected = ledger.rejected().iter().map(|rejected| Rejected {
            file: rejected.file.to_string_lossy(),
            reason: rejected.flaw.to_string(),
        });
        let conflicts = ledger.conflicts().iter().map(|conflict| Conflict {
            unit: conflict.unit,
            files: conflict.files.each_ref().map(|file| file.to_string_lossy()),
        });
        Self {
            job: ledger.job().id(),
            kind: W::KIND,
            units: ledger.job().units(),
            done: ledger.done(),
            seconds: ledger.time().as_secs_f64(),
            programs: status.programs(),
            rejected: rejected.collect(),
            conflicts: conflicts.collect(),
            audit: status.outputs.audit,
            result,
        }
    }
}
