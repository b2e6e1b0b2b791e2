//! From a wrong answer to a finding, with one finding for each cause.
//!
//! The work is done on the running process, with little patience, since that is quick. The result
//! is then confirmed on a new process with the full time-out, as its reader will try it. Only if
//! that fails is the work done again in the slow way.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use plyforge_uci::perft::Query;

use crate::cause::{self, Cause, Signature};
use crate::error::Result;
use crate::examiner::{Care, Examiner, follow_up};
use crate::explain::{Case, LONG_GAME};
use crate::fault::{Fault, Symptom};
use crate::feature::Feature;
use crate::finding::{Finding, Kind};
use crate::legality::WrongMove;
use crate::rule::{Reason, Rule};

/// The first case of its sort is shrunk for up to this long, even when the run's time is spent.
const TIME_TO_SHRINK: Duration = Duration::from_secs(15);
/// An answer that is this late is looked into as a hang; only the full time-out proves one.
const LATE: Duration = Duration::from_secs(1);
/// The same, while a hang is being shrunk and once one has been proved.
const LATE_AGAIN: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(crate) struct Inquiry<'a> {
    pub(crate) examiner: Examiner<'a>,
    pub(crate) findings: Vec<Finding>,
    /// Whether wrong answers ended once a new game was announced before each position.
    pub(crate) needs_new_games: bool,
    /// One for each finding.
    signatures: Vec<Signature>,
    leads: HashMap<Lead, Sightings>,
    /// How late an answer may be before it is looked into as a hang.
    late: Duration,
    began: Instant,
}

/// A wrong answer, put down to a finding.
#[derive(Debug)]
pub(crate) struct Sighting {
    pub(crate) fault: Fault,
    /// What a question must come upon to show the same finding again.
    pub(crate) feature: Option<Feature>,
}

/// What a fault looks like before it is shrunk.
type Lead = (Symptom, Rule, Option<Discriminant<WrongMove>>);

#[derive(Clone, Copy, Debug, Default)]
struct Sightings {
    count: u64,
    /// The finding to which the last one that was shrunk belongs.
    finding: Option<usize>,
}

/// A fault that has been shrunk and explained.
struct Diagnosis {
    case: Case,
    kind: Kind,
    reason: Reason,
    cause: Option<Cause>,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(examiner: Examiner<'a>, began: Instant) -> Self {
        let (findings, signatures, leads) = Default::default();
        Self { examiner, findings, needs_new_games: false, signatures, leads, late: LATE, began }
    }

    /// Asks one question, and looks into a wrong answer. One that seems to be a known fault gets
    /// no more than the `spare` time.
    pub(crate) fn check(&mut self, query: &Query, spare: Duration) -> Result<Option<Sighting>> {
        self.examiner.care = Care::Quick(self.late);
        self.examiner.always_follows_up = false;
        let Some(seen) = self.examiner.fault_in(query)? else { return Ok(None) };
        let number = self.examiner.asked;
        if seen.is_hang() {
            self.examiner.care = Care::Quick(LATE_AGAIN);
        }
        let Some(fault) = self.examiner.descend(seen.clone(), Instant::now() + TIME_TO_SHRINK)?
        else {
            return Ok(None);
        };
        let (lead, focus) = self.freshest_lead(&fault);
        let sightings = self.leads.entry(lead).or_default();
        sightings.count += 1;
        // Like cases mostly have one cause, so ever fewer of them are shrunk.
        let index = match *sightings {
            Sightings { count, finding: Some(index) } if !count.is_power_of_two() => Some(index),
            Sightings { finding: usual, .. } => {
                let until =
                    Instant::now() + usual.map_or(TIME_TO_SHRINK, |_| spare.min(TIME_TO_SHRINK));
                let quick = self.diagnose(fault, focus, until)?;
                match self.index_of(&quick) {
                    _ if usual.is_some() && !quick.case.is_minimal => usual,
                    Some(index) => Some(index),
                    None => {
                        self.confirm(quick, &seen, number)?.map(|found| self.file(found, query))
                    }
                }
            }
        };
        let Some(index) = index else { return Ok(None) };
        self.leads.entry(lead).or_default().finding = Some(index);
        self.findings[index].sightings += 1;
        Ok(Some(Sighting { fault: seen, feature: self.signatures[index].feature }))
    }

    /// Of all that is wrong in one answer, what has been seen least.
    fn freshest_lead(&self, fault: &Fault) -> (Lead, Option<WrongMove>) {
        let (position, symptom) = (fault.query.end(), fault.symptom());
        let leads = fault.wrong_moves.iter().map(|wrong| {
            let rule = wrong.reason(&position, &fault.wrong_moves).rule;
            ((symptom, rule, Some(discriminant(wrong))), Some(*wrong))
        });
        let freshest = leads.min_by_key(|(lead, _)| self.leads.get(lead).map(|seen| seen.count));
        freshest.unwrap_or_else(|| {
            ((symptom, Case::new(fault.clone(), None).outward_rule(), None), None)
        })
    }

    fn diagnose(
        &mut self,
        fault: Fault,
        focus: Option<WrongMove>,
        until: Instant,
    ) -> Result<Diagnosis> {
        let fault = self.examiner.shrink(fault, focus, until)?;
        let mut case = Case::new(fault, focus);
        (case.is_minimal, case.makes_moves) =
            (Instant::now() < until, self.examiner.generator.takes_moves());
        if case.fault.query.moves.len() >= LONG_GAME {
            case.needs_long_game = cause::is_long_game(&mut self.examiner, &case.fault)?;
            if case.needs_long_game {
                return Ok(Diagnosis::new(case, None));
            }
        }
        if case.is_minimal || self.leads.values().all(|seen| seen.finding.is_none()) {
            case.overflow = cause::overflow(&mut self.examiner, &case.fault)?;
        }
        if let Some((load, _)) = case.overflow {
            return Ok(Diagnosis::new(case, Some(Cause::Overflow(load))));
        }
        match case.fault.symptom() {
            Symptom::Failure(_) => {
                if let Some(misstep) = self.examiner.misstep_before(&case.fault, until)? {
                    let focus = misstep
                        .wrong_moves
                        .iter()
                        .copied()
                        .find(|mv| matches!(mv, WrongMove::Extra(_)));
                    return self.diagnose(misstep, focus, Instant::now() + TIME_TO_SHRINK);
                }
            }
            Symptom::Played if self.examiner.ignores_last_move(&case.fault.query)? => {
                return Ok(Diagnosis::of_unread_move(case));
            }
            Symptom::List | Symptom::Played if !case.fault.is_listed && case.makes_moves => {
                self.examiner.identify(&mut case.fault, until)?;
            }
            _ => {}
        }
        let cause = match (case.kind(), case.suspect()) {
            (Kind::Moves, Some(WrongMove::Extra(mv))) => {
                cause::blindness(&mut self.examiner, &case.fault.query.end(), mv)?
            }
            _ => None,
        };
        Ok(Diagnosis::new(case, cause))
    }

    /// The `quick` diagnosis of what question `number` was `seen` to do, if a new process bears it
    /// out. If not, the fault depends on what the process did before, or on how long we waited.
    fn confirm(
        &mut self,
        quick: Diagnosis,
        seen: &Fault,
        number: usize,
    ) -> Result<Option<Diagnosis>> {
        let earlier = self.examiner.before(number);
        self.examiner.care = Care::Fresh(Vec::new());
        if self.examiner.repeat(&quick.case.fault)?.is_some() {
            return Ok(Some(quick));
        }
        let until = Instant::now() + TIME_TO_SHRINK;
        if let Some(fault) = self.examiner.fault_in(&seen.query)? {
            return self.diagnose_afresh(fault, until);
        }
        let timeout = self.examiner.generator.pace().timeout();
        // The machine was busy, or the engine pauses: from now on it gets the full time-out.
        if seen.is_hang() && self.late < timeout {
            self.late = timeout;
            return Ok(None);
        }
        if let Some(last) = earlier.last().filter(|_| seen.actual.is_err()) {
            self.examiner.always_follows_up = true;
            if let Some(damage) = self.examiner.fault_in(last)?.filter(|fault| fault.is_delayed) {
                return self.diagnose_afresh(damage, until);
            }
            self.examiner.always_follows_up = false;
        }
        // Whatever an overflow has overwritten may show at any later time.
        let overflow = self.signatures.iter().find(|known| known.is_overflow()).cloned();
        let cause = overflow.as_ref().and_then(|known| known.cause);
        if !self.examiner.find_prelude(seen, &earlier, until)? {
            return Ok(Some(Diagnosis::of_history(
                Case::new(seen.clone(), None),
                Rule::Unrepeatable,
                cause,
            )));
        }
        if self.examiner.generator.announce_every_game(true) {
            self.needs_new_games = self.examiner.repeat(seen)?.is_none();
            if self.needs_new_games {
                return Ok(None);
            }
            self.examiner.generator.announce_every_game(false);
        }
        let Some(fault) = self.examiner.descend(seen.clone(), until)? else { return Ok(None) };
        let focus = fault.wrong_moves.first().copied();
        let case = Case::new(self.examiner.shrink(fault, focus, until)?, focus);
        let load = overflow.and_then(|known| known.feature);
        let follows_load =
            self.prelude().iter().any(|query| load.is_some_and(|it| it.is_met_by(query)));
        Ok(Some(Diagnosis::of_history(case, Rule::EarlierPosition, cause.filter(|_| follows_load))))
    }

    fn diagnose_afresh(&mut self, fault: Fault, until: Instant) -> Result<Option<Diagnosis>> {
        let Some(fault) = self.examiner.descend(fault, until)? else { return Ok(None) };
        let focus = fault.wrong_moves.first().copied();
        self.diagnose(fault, focus, until).map(Some)
    }

    /// The questions that a new process is asked first.
    fn prelude(&self) -> &[Query] {
        match &self.examiner.care {
            Care::Fresh(prelude) => prelude,
            Care::Quick(_) => &[],
        }
    }

    /// The finding that has the same cause.
    fn index_of(&self, diagnosis: &Diagnosis) -> Option<usize> {
        let (signature, case) = (diagnosis.signature(), &diagnosis.case);
        self.signatures.iter().position(|known| {
            known.has_the_cause_of(&signature)
                || case.is_crowded() && known.is_near(&case.fault.query)
        })
    }

    fn file(&mut self, diagnosis: Diagnosis, origin: &Query) -> usize {
        if let Some(index) = self.index_of(&diagnosis) {
            return index;
        }
        self.signatures.push(diagnosis.signature());
        let Diagnosis { case, kind, reason, .. } = diagnosis;
        if kind == Kind::Hang {
            self.late = LATE_AGAIN;
        }
        let (fault, generator) = (case.fault, &self.examiner.generator);
        let (before, after) =
            (self.prelude().to_vec(), fault.is_delayed.then(|| follow_up(&fault.query)));
        let asked: Vec<_> = before.iter().chain([&fault.query]).chain(&after).cloned().collect();
        let is_telling = reason.rule == Rule::Total || generator.complaint().is_some();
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
            commands: generator.commands(&asked),
            evidence: match fault.actual {
                Err(failure) => Some(failure.evidence),
                Ok(_) => is_telling.then(|| generator.evidence()),
            },
            before,
            query: fault.query,
            after,
            origin: origin.clone(),
            sightings: 0,
            time: self.began.elapsed(),
        };
        for wrong in fault.wrong_moves {
            match wrong {
                WrongMove::Missing(mv) => finding.missing.push(mv),
                WrongMove::Extra(mv) => finding.extra.push(mv),
                WrongMove::Duplicated(mv) => finding.duplicated.push(mv),
            }
        }
        self.findings.push(finding);
        self.findings.len() - 1
    }
}

impl Diagnosis {
    fn new(case: Case, cause: Option<Cause>) -> Self {
        let Reason { rule, text } = case.reason();
        let reason = match cause {
            Some(Cause::NoKingSafety) => Rule::PseudoLegal.because(format!(
                "{text} It also ignores a pin, a check and a guarded square, so it seems never to \
                 look at the king's safety. If that is still to be written, --pseudo-legal allows it."
            )),
            Some(Cause::Unseen(kind)) => {
                rule.because(format!("{text} It is right when the attacker is not a {kind}."))
            }
            _ => rule.because(text),
        };
        Self { kind: case.kind(), case, reason, cause }
    }

    fn signature(&self) -> Signature {
        let (kind, rule) = (self.kind, self.reason.rule);
        let special_moves = self.case.special_moves();
        Signature { kind, rule, cause: self.cause, feature: self.case.feature(rule), special_moves }
    }

    fn of_unread_move(case: Case) -> Self {
        let last = case.fault.query.uci_moves().last().map(|mv| mv.to_string()).unwrap_or_default();
        let reason = Rule::MoveNotApplied.because(format!(
            "{last} is not applied: it counts the position before that move. Look at how moves are read."
        ));
        Self { case, kind: Kind::Protocol, reason, cause: None }
    }

    /// A wrong answer that the position alone does not cause is one of state.
    fn of_history(case: Case, rule: Rule, cause: Option<Cause>) -> Self {
        let why = match rule {
            Rule::EarlierPosition => {
                "A new process gets this right, so something is left over from an earlier position: \
                 a right, a piece or a hash entry."
            }
            _ => {
                "That was seen once, but not in a new process. Look for uninitialised memory, a \
                 race, or a stale hash entry."
            }
        };
        let kind = if case.fault.actual.is_ok() { Kind::State } else { case.kind() };
        Self { reason: rule.because(format!("{}. {why}", case.seen())), case, kind, cause }
    }
}
