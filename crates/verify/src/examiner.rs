//! Asking questions, and following a wrong answer to the smallest case that shows it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use plyforge_movegen::{Position, Square, UciMove};
use plyforge_perft::Counter;
use plyforge_uci::perft::{Generator, Query};

use crate::error::Result;
use crate::fault::{Fault, Symptom, Verdict, judge};
use crate::feature::Load;
use crate::legality::{WrongMove, near_misses};
use crate::plausible::is_plausible;
use crate::scope::Scope;
use crate::simplify;

/// A position with so many moves or movers may damage a generator and still get its answer.
const HEAVY: [(Load, usize); 2] = [(Load::Moves, 100), (Load::Movers, 16)];
/// So many earlier questions can be asked again, to find one that a fault depends on.
const MEMORY: usize = 4096;

#[derive(Debug)]
pub(crate) struct Examiner<'a> {
    pub(crate) generator: &'a mut Generator,
    pub(crate) counter: Counter,
    pub(crate) scope: Scope,
    pub(crate) care: Care,
    /// Whether every answer is followed by a question that shows it has done no damage.
    pub(crate) always_follows_up: bool,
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
        let journal = VecDeque::new();
        Self {
            generator,
            counter,
            scope,
            care,
            always_follows_up: false,
            nodes: 0,
            asked: 0,
            journal,
        }
    }

    pub(crate) fn examine(&mut self, query: &Query) -> Result<Verdict> {
        let position = query.end();
        let right = self.counter.divide(&position, query.depth)?;
        let nodes = right.iter().map(|&(_, count)| count).sum();
        self.nodes += nodes;
        let patience = self.prepare(nodes)?;
        let answer = self.generator.ask(query, nodes, patience)?;
        if self.journal.len() == 2 * MEMORY {
            self.journal.pop_front();
        }
        self.journal.push_back(query.clone());
        self.asked += 1;
        let is_heavy = HEAVY.iter().any(|&(load, least)| load.of(&position) >= least);
        if answer.is_ok()
            && (self.always_follows_up || is_heavy)
            && let Err(failure) = self.generator.ask(&follow_up(query), 1, patience)?
            && let Verdict::Wrong(fault) = judge(query, &right, Err(failure), self.scope)
        {
            return Ok(Verdict::Wrong(Fault { is_delayed: true, ..*fault }.into()));
        }
        Ok(judge(query, &right, answer, self.scope))
    }

    /// The fault in the answer to `query`, if it has one.
    pub(crate) fn fault_in(&mut self, query: &Query) -> Result<Option<Fault>> {
        Ok(match self.examine(query)? {
            Verdict::Wrong(fault) => Some(*fault),
            _ => None,
        })
    }

    /// The questions that came before the one with this number, as far as they are remembered.
    pub(crate) fn before(&self, number: usize) -> Vec<Query> {
        let end = self.journal.len().saturating_sub(self.asked - number + 1);
        self.journal.range(end.saturating_sub(MEMORY)..end).cloned().collect()
    }

    /// The fault again, if it shows the same symptom when it is asked for with the present care.
    pub(crate) fn repeat(&mut self, fault: &Fault) -> Result<Option<Fault>> {
        Ok(self.fault_in(&fault.query)?.filter(|again| again.symptom() == fault.symptom()))
    }

    /// Follows a fault down the tree and along its moves, as far as it still shows. Nothing is
    /// left of it only if a known gap is the cause. A crash or a hang, which may be slow to show, is
    /// followed only `until` then.
    pub(crate) fn descend(&mut self, mut fault: Fault, until: Instant) -> Result<Option<Fault>> {
        'closer: loop {
            let (symptom, mut is_excused) = (fault.symptom(), false);
            for query in closer_queries(&fault, self.generator.takes_moves()) {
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

    /// The wrong answer on the way to a failure, if there is one that can lead a generator astray:
    /// after an illegal move or a wrong board, it soon takes a king or walks off the edge.
    pub(crate) fn misstep_before(
        &mut self,
        failure: &Fault,
        until: Instant,
    ) -> Result<Option<Fault>> {
        let query = &failure.query;
        let shorter = (0..query.moves.len().min(4)).map(|plies| query.prefix(plies));
        for query in shorter.chain((1..query.depth).map(|depth| query.at_depth(depth))) {
            if let Some(wrong) = self.fault_in(&query)?.filter(|wrong| wrong.actual.is_ok())
                && let Some(wrong) = self.descend(wrong, until)?
                && (wrong.symptom() != Symptom::List
                    || wrong.surplus() > 0
                    || wrong.wrong_moves.iter().any(|mv| matches!(mv, WrongMove::Extra(_))))
            {
                return Ok(Some(wrong));
            }
        }
        Ok(None)
    }

    /// Removes whatever the fault does not need, until nothing more can go or the time is up.
    /// A wrong move list must stay wrong about the `focus`, so that it stays the same fault.
    pub(crate) fn shrink(
        &mut self,
        mut fault: Fault,
        focus: Option<WrongMove>,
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
            Ok::<_, crate::error::RunError>(Instant::now() < until && self.repeat(fault)?.is_some())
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

    /// Names the wrong moves behind a bare total, if those that can be found account for it. Most
    /// engines pass over a move that is not in their list, and count the position before it.
    pub(crate) fn identify(&mut self, fault: &mut Fault, until: Instant) -> Result<()> {
        let (position, is_short) = (fault.query.end(), fault.surplus() < 0);
        let wrong = usize::try_from(fault.surplus().unsigned_abs()).unwrap_or(usize::MAX);
        let rounds = if is_short {
            vec![
                position
                    .legal_moves()
                    .into_iter()
                    .map(|mv| (position.uci(mv), WrongMove::Missing(mv)))
                    .collect(),
            ]
        } else {
            let extra = |moves: Vec<_>| {
                moves.into_iter().map(|mv| (mv, WrongMove::Extra(mv))).collect::<Vec<_>>()
            };
            vec![extra(near_misses(&position)), extra(illegal_moves(&position))]
        };
        for candidates in rounds {
            let mut wrong_moves = Vec::new();
            for (mv, candidate) in candidates {
                wrong_moves
                    .extend((self.ignores(&fault.query, mv)? == is_short).then_some(candidate));
                // One that makes whatever it is sent tells nothing.
                if wrong_moves.len() > wrong || Instant::now() > until {
                    return Ok(());
                }
            }
            if wrong_moves.len() == wrong {
                fault.wrong_moves = wrong_moves;
                break;
            }
        }
        Ok(())
    }

    /// Whether the generator passes over the last move of `query`.
    pub(crate) fn ignores_last_move(&mut self, query: &Query) -> Result<bool> {
        let Some(last) = query.uci_moves().last() else { return Ok(false) };
        self.ignores(&query.prefix(query.moves.len() - 1), last)
    }

    /// Whether the counts after `mv` are those before it. At an even depth they often are anyway.
    fn ignores(&mut self, query: &Query, mv: UciMove) -> Result<bool> {
        let position = query.end();
        let after = position.find_uci(mv).map(|mv| position.after(mv));
        let mut is_told_apart = after.is_none();
        for depth in [1, 3] {
            let (query, nodes) = (query.at_depth(depth), self.counter.count(&position, depth)?);
            let mut count = |more| -> Result<_> {
                let patience = self.prepare(nodes)?;
                Ok(self.generator.ask_after(&query, more, patience)?.ok())
            };
            let (without, with) = (count(None)?, count(Some(mv))?);
            if with != without {
                return Ok(false);
            }
            if let Some((after, count)) = after.zip(with) {
                is_told_apart |=
                    count.moves.is_some() || count.total != self.counter.count(&after, depth)?;
            }
        }
        Ok(is_told_apart)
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

/// An easy question for the process that has answered `query`.
pub(crate) fn follow_up(query: &Query) -> Query {
    let position: Position =
        "7k/8/8/8/8/8/P7/K7 w - - 0 1".parse().expect("it is a legal position");
    Query::new(if query.start.is_chess960() { position.into_chess960() } else { position }, 1)
}

/// The queries that would put a fault nearer to its cause. A position is set up from its FEN
/// before it is reached by moves, so that moves remain only where the fault needs them.
fn closer_queries(fault: &Fault, takes_moves: bool) -> Vec<Query> {
    let (query, suspects) = (&fault.query, fault.suspects());
    let plies = query.moves.len();
    let mut queries = Vec::from_iter((plies > 0).then(|| query.set_up()));
    queries.extend((1..query.depth).map(|depth| query.at_depth(depth)));
    queries.extend(suspects.iter().map(|&mv| query.child(mv).set_up()));
    queries.extend(suspects.iter().filter(|_| takes_moves).map(|&mv| query.child(mv)));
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

fn is_same(fault: &Fault, other: &Fault, focus: Option<WrongMove>) -> bool {
    fault.symptom() == other.symptom()
        && match (fault.symptom(), focus) {
            (Symptom::List, Some(wrong)) => other.wrong_moves.contains(&wrong),
            (Symptom::List, None) => fault.surplus().signum() == other.surplus().signum(),
            _ => true,
        }
}

/// Every piece of the side to move, to every square that it may not go to.
fn illegal_moves(position: &Position) -> Vec<UciMove> {
    let pieces = position.board().by_color(position.side_to_move()).into_iter();
    let moves = pieces.flat_map(|from| Square::ALL.map(|to| UciMove { from, to, promotion: None }));
    moves.filter(|&mv| mv.from != mv.to && position.find_uci(mv).is_none()).collect()
}
