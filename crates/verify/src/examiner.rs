//! Asking questions, and following a wrong answer to the smallest case that shows it.

mod identify;
mod simplify;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use plyforge_perft::Counter;

use crate::error::Result;
use crate::fault::{Fault, Flaw, Symptom, Verdict, judge};
use crate::plausible::is_plausible;
use crate::{Generator, Query, Scope};

/// So many earlier questions can be asked again, to find one that a fault depends on.
const MEMORY: usize = 4096;

#[derive(Debug)]
pub(crate) struct Examiner<'a> {
    pub(crate) generator: &'a mut Generator,
    pub(crate) counter: Counter,
    pub(crate) scope: Scope,
    pub(crate) care: Care,
    /// The leaves of all the counts that were asked for.
    pub(crate) nodes: u128,
    /// The number of the last question.
    pub(crate) asked: usize,
    journal: VecDeque<Query>,
}

/// How questions are asked.
#[derive(Clone, Debug)]
pub(crate) enum Care {
    /// Of the running process, which is suspected to hang once it is this late.
    Quick(Duration),
    /// Each of a new process, after these others and with the full time-out, as a user would.
    Fresh(Vec<Query>),
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(generator: &'a mut Generator, counter: Counter, scope: Scope) -> Self {
        let care = Care::Fresh(Vec::new());
        Self { generator, counter, scope, care, nodes: 0, asked: 0, journal: VecDeque::new() }
    }

    pub(crate) fn examine(&mut self, query: &Query) -> Result<Verdict> {
        let right = self.counter.divide(&query.end(), query.depth)?;
        let nodes = right.iter().map(|&(_, count)| count).sum();
        self.nodes += nodes;
        let patience = self.prepare(nodes)?;
        let answer = self.generator.ask(query, nodes, patience)?;
        if self.journal.len() == 2 * MEMORY {
            self.journal.pop_front();
        }
        self.journal.push_back(query.clone());
        self.asked += 1;
        Ok(judge(query, &right, answer, self.scope))
    }

    /// The questions that came before the one with this number, as far as they are remembered.
    pub(crate) fn before(&self, number: usize) -> Vec<Query> {
        let end = self.journal.len().saturating_sub(self.asked - number + 1);
        self.journal.range(end.saturating_sub(MEMORY)..end).cloned().collect()
    }

    /// The fault again, if it shows the same symptom when it is asked for with the present care.
    pub(crate) fn repeat(&mut self, fault: &Fault) -> Result<Option<Fault>> {
        Ok(match self.examine(&fault.query)? {
            Verdict::Wrong(again) if again.symptom() == fault.symptom() => Some(*again),
            _ => None,
        })
    }

    /// Follows a fault down the tree and along its moves, as far as it still shows. Nothing is
    /// left of it only if a known gap is the cause. A crash or a hang, which may be slow to show, is
    /// followed only `until` then.
    pub(crate) fn descend(&mut self, mut fault: Fault, until: Instant) -> Result<Option<Fault>> {
        'closer: loop {
            let (symptom, mut is_excused) = (fault.symptom(), false);
            for query in closer_queries(&fault) {
                if fault.actual.is_err() && Instant::now() > until {
                    break;
                }
                match self.examine(&query)? {
                    Verdict::Wrong(closer) if accounts_for(&closer, &fault) => {
                        fault = *closer;
                        continue 'closer;
                    }
                    Verdict::Excused => is_excused |= symptom == Symptom::Deep,
                    _ => {}
                }
            }
            return Ok((!is_excused).then_some(fault));
        }
    }

    /// Removes whatever the fault does not need, until nothing more can go or the time is up.
    /// A wrong move list must stay wrong about the `focus`, so that it stays the same fault.
    pub(crate) fn shrink(
        &mut self,
        mut fault: Fault,
        focus: Option<Flaw>,
        until: Instant,
    ) -> Result<Fault> {
        'smaller: loop {
            let must_be_plausible = is_plausible(&fault.query.start);
            for query in simplify::simpler_queries(&fault.query) {
                if Instant::now() > until {
                    break;
                }
                if must_be_plausible && !is_plausible(&query.start) || !self.scope.admits(&query) {
                    continue;
                }
                if let Verdict::Wrong(smaller) = self.examine(&query)?
                    && let Some(smaller) = self.descend(*smaller, until)?
                    && is_same(&fault, &smaller, focus)
                {
                    fault = smaller;
                    continue 'smaller;
                }
            }
            return Ok(fault);
        }
    }

    /// Finds a few of the `earlier` questions after which a new process shows the fault, and goes
    /// on asking with those first.
    pub(crate) fn find_prelude(
        &mut self,
        fault: &Fault,
        earlier: &[Query],
        until: Instant,
    ) -> Result<bool> {
        let mut shows_after = |prelude: &[Query]| {
            self.care = Care::Fresh(prelude.to_vec());
            Ok::<_, crate::RunError>(Instant::now() < until && self.repeat(fault)?.is_some())
        };
        let mut length = 1;
        let mut prelude = loop {
            let latest = &earlier[earlier.len().saturating_sub(length)..];
            if shows_after(latest)? {
                break latest.to_vec();
            } else if length >= earlier.len() {
                self.care = Care::Fresh(Vec::new());
                return Ok(false);
            }
            length *= 8;
        };
        for chunk in simplify::halvings(prelude.len() / 2) {
            let mut at = 0;
            while at < prelude.len() && chunk < prelude.len() {
                let fewer = [&prelude[..at], &prelude[prelude.len().min(at + chunk)..]].concat();
                if shows_after(&fewer)? { prelude = fewer } else { at += chunk }
            }
        }
        self.care = Care::Fresh(prelude);
        Ok(true)
    }

    /// Readies the generator for a count of this size, and says how long to wait for it.
    fn prepare(&mut self, nodes: u128) -> Result<Duration> {
        match &self.care {
            &Care::Quick(at_least) => Ok(self.generator.pace().patience(nodes, at_least)),
            Care::Fresh(prelude) => {
                self.generator.restart();
                for query in prelude {
                    let nodes = self.counter.count(&query.end(), query.depth)?;
                    let patience = self.generator.pace().full_patience(nodes);
                    let _ = self.generator.ask(query, nodes, patience)?;
                }
                Ok(self.generator.pace().full_patience(nodes))
            }
        }
    }
}

/// The queries that would put a fault nearer to its cause. A position is set up from its FEN
/// before it is reached by moves, so that moves remain only where the fault needs them.
fn closer_queries(fault: &Fault) -> Vec<Query> {
    let (query, suspects) = (&fault.query, fault.suspects());
    let plies = query.moves.len();
    let mut queries = Vec::from_iter((plies > 0).then(|| query.set_up()));
    queries.extend((1..query.depth).map(|depth| query.at_depth(depth)));
    queries.extend(suspects.iter().map(|&mv| query.child(mv).set_up()));
    queries.extend(suspects.iter().map(|&mv| query.child(mv)));
    queries.extend((0..plies).map(|length| query.prefix(length)));
    queries.extend((1..plies).rev().map(|skipped| query.skipping(skipped)));
    queries
}

/// A crash must not be lost to a wrong count that happens to lie on its way. But a generator that
/// counts far too much is slow for that reason, and does not hang.
fn accounts_for(closer: &Fault, fault: &Fault) -> bool {
    let is_swollen = closer.actual.as_ref().is_ok_and(|&actual| actual > 2 * closer.expected);
    fault.actual.is_ok() || closer.symptom() == fault.symptom() || fault.is_hang() && is_swollen
}

fn is_same(fault: &Fault, other: &Fault, focus: Option<Flaw>) -> bool {
    fault.symptom() == other.symptom()
        && match (fault.symptom(), focus) {
            (Symptom::List, Some(flaw)) => other.flaws.contains(&flaw),
            (Symptom::List, None) => fault.surplus().signum() == other.surplus().signum(),
            _ => true,
        }
}
