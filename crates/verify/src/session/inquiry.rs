//! From a wrong answer to a finding.
//!
//! The work is done on the running process, with little patience, since that is quick. The result
//! is then confirmed on a new process with the full time-out, as its reader will try it. Only if
//! that fails is the work done again in the slow way.

use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use super::{Event, LATE_AGAIN, Session};
use crate::error::Result;
use crate::examiner::Care;
use crate::explain::{self, Reason};
use crate::fault::{Fault, Flaw, Symptom, Verdict};
use crate::{Finding, Kind, Query, Rule};

/// The first case of its sort is shrunk for up to this long, even when the run's time is spent.
const TIME_TO_SHRINK: Duration = Duration::from_secs(15);

/// What a fault looks like before it is shrunk.
pub(super) type Lead = (Symptom, Rule, Option<Discriminant<Flaw>>);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sightings {
    count: u64,
    /// The finding to which the last one that was shrunk belongs.
    finding: Option<usize>,
}

/// A fault that has been shrunk and explained.
struct Diagnosis {
    fault: Fault,
    kind: Kind,
    reason: Reason,
}

impl Session<'_> {
    /// Puts a wrong answer down to a finding, old or new. Tells whether it was a fault after all.
    pub(super) fn look_into(&mut self, seen: &Fault) -> Result<bool> {
        let number = self.examiner.asked;
        if seen.is_hang() {
            self.examiner.care = Care::Quick(LATE_AGAIN);
        }
        let Some(fault) = self.examiner.descend(seen.clone(), Instant::now() + TIME_TO_SHRINK)?
        else {
            return Ok(false);
        };
        let (lead, focus) = self.freshest_lead(&fault);
        let sightings = self.leads.entry(lead).or_default();
        sightings.count += 1;
        // Like cases mostly have one cause, so ever fewer of them are shrunk.
        let index = match *sightings {
            Sightings { count, finding: Some(index) } if !count.is_power_of_two() => Some(index),
            Sightings { finding, .. } => self.solve(seen, (fault, focus), finding, number)?,
        };
        let Some(index) = index else { return Ok(false) };
        self.leads.entry(lead).or_default().finding = Some(index);
        self.report.findings[index].sightings += 1;
        Ok(true)
    }

    /// Of all that is wrong in one answer, what has been seen least.
    fn freshest_lead(&self, fault: &Fault) -> (Lead, Option<Flaw>) {
        let position = fault.query.end();
        let leads = fault.flaws.iter().map(|flaw| {
            let rule = explain::flaw(&position, &fault.flaws, *flaw).rule;
            ((fault.symptom(), rule, Some(discriminant(flaw))), Some(*flaw))
        });
        let freshest = leads.min_by_key(|(lead, _)| self.leads.get(lead).map(|seen| seen.count));
        freshest.unwrap_or_else(|| {
            ((fault.symptom(), explain::explain(fault, None).1.rule, None), None)
        })
    }

    /// The finding to which `fault` belongs. Question `number` was `seen` to be wrong and descended
    /// to it; the last fault like it belonged to the `usual` finding.
    fn solve(
        &mut self,
        seen: &Fault,
        (fault, focus): (Fault, Option<Flaw>),
        usual: Option<usize>,
        number: usize,
    ) -> Result<Option<usize>> {
        let until =
            Instant::now() + if usual.is_some() { self.time_left() } else { TIME_TO_SHRINK };
        let quick = self.diagnose(fault, focus, until)?;
        if usual.is_some() && Instant::now() >= until {
            return Ok(usual);
        }
        if let Some(index) = self.index_of(quick.kind, quick.reason.rule) {
            return Ok(Some(index));
        }
        let earlier = self.examiner.before(number);
        self.examiner.care = Care::Fresh(Vec::new());
        let diagnosis = if self.examiner.repeat(&quick.fault)?.is_some() {
            Some(quick)
        } else {
            self.diagnose_afresh(seen, &earlier)?
        };
        Ok(diagnosis.map(|diagnosis| self.file(diagnosis, &seen.query)))
    }

    fn diagnose(&mut self, fault: Fault, focus: Option<Flaw>, until: Instant) -> Result<Diagnosis> {
        let mut fault = self.examiner.shrink(fault, focus, until)?;
        if fault.symptom() == Symptom::Played && self.examiner.ignores_last_move(&fault.query)? {
            return Ok(Diagnosis {
                kind: Kind::Protocol,
                reason: explain::not_applied(&fault.query),
                fault,
            });
        }
        if matches!(fault.symptom(), Symptom::List | Symptom::Played) && !fault.is_listed {
            self.examiner.identify(&mut fault, until)?;
        }
        let (kind, reason) = explain::explain(&fault, focus);
        Ok(Diagnosis { fault, kind, reason })
    }

    /// For a fault that depends on what the process did before, or on how long we waited.
    fn diagnose_afresh(&mut self, seen: &Fault, earlier: &[Query]) -> Result<Option<Diagnosis>> {
        let until = Instant::now() + TIME_TO_SHRINK;
        let timeout = self.examiner.generator.pace().timeout();
        let (fault, needs_prelude) = match self.examiner.examine(&seen.query)? {
            Verdict::Wrong(fault) => (*fault, false),
            // The machine was busy, or the engine pauses: from now on it gets the full time-out.
            _ if seen.is_hang() && self.late < timeout => {
                self.late = timeout;
                return Ok(None);
            }
            _ if self.examiner.find_prelude(seen, earlier, until)? => (seen.clone(), true),
            _ => {
                let (kind, reason) = explain::explain(seen, None);
                return Ok(Some(Diagnosis::of_state(
                    seen.clone(),
                    kind,
                    explain::unrepeatable(&reason),
                )));
            }
        };
        let Some(fault) = self.examiner.descend(fault, until)? else { return Ok(None) };
        let focus = fault.flaws.first().copied();
        let found = self.diagnose(fault, focus, until)?;
        Ok(Some(match needs_prelude {
            true => {
                Diagnosis::of_state(found.fault, found.kind, explain::after_earlier(&found.reason))
            }
            false => found,
        }))
    }

    fn index_of(&self, kind: Kind, rule: Rule) -> Option<usize> {
        self.report.findings.iter().position(|finding| (finding.kind, finding.rule) == (kind, rule))
    }

    fn file(&mut self, Diagnosis { fault, kind, reason }: Diagnosis, origin: &Query) -> usize {
        if let Some(index) = self.index_of(kind, reason.rule) {
            return index;
        }
        if kind == Kind::Hang {
            self.late = LATE_AGAIN;
        }
        let mut queries = match &self.examiner.care {
            Care::Fresh(prelude) => prelude.clone(),
            Care::Quick(_) => Vec::new(),
        };
        queries.push(fault.query.clone());
        let generator = &self.examiner.generator;
        let mut finding = Finding {
            kind,
            rule: reason.rule,
            explanation: reason.text,
            expected: fault.expected,
            actual: fault.actual.as_ref().ok().copied(),
            missing: Vec::new(),
            extra: Vec::new(),
            duplicated: Vec::new(),
            miscounted: fault.miscounts.iter().map(|miscount| miscount.mv).collect(),
            commands: generator.commands(&queries),
            evidence: match fault.actual {
                Err(failure) => Some(failure.evidence),
                Ok(_) => (reason.rule == Rule::Total).then(|| generator.evidence()),
            },
            query: fault.query,
            origin: origin.clone(),
            sightings: 0,
            time: self.began.elapsed(),
        };
        for flaw in fault.flaws {
            match flaw {
                Flaw::Missing(mv) => finding.missing.push(mv),
                Flaw::Extra(mv) => finding.extra.push(mv),
                Flaw::Duplicated(mv) => finding.duplicated.push(mv),
            }
        }
        (self.on_event)(Event::Found(&finding));
        self.report.findings.push(finding);
        self.report.findings.len() - 1
    }
}

impl Diagnosis {
    /// A wrong answer that the position alone does not cause is one of state.
    fn of_state(fault: Fault, kind: Kind, reason: Reason) -> Self {
        Self { kind: if fault.actual.is_ok() { Kind::State } else { kind }, fault, reason }
    }
}
