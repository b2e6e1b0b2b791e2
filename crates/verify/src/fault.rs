//! Comparing a generator's answer with the right one.

use plyforge_movegen::{Move, Position, UciMove};
use plyforge_uci::perft::{Answer, Count, Failure, FailureKind, Query};

use crate::legality::WrongMove;
use crate::scope::Scope;

#[derive(Debug)]
pub(crate) enum Verdict {
    Right,
    /// It differs, but only within a known gap.
    Excused,
    Wrong(Box<Fault>),
}

/// A wrong answer.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) query: Query,
    pub(crate) expected: u128,
    pub(crate) actual: Result<u128, Failure>,
    /// Whether the failure came only with the next question.
    pub(crate) is_delayed: bool,
    /// Whether the answer named its moves.
    pub(crate) is_listed: bool,
    pub(crate) wrong_moves: Vec<WrongMove>,
    /// The moves with a wrong count, the smallest first.
    pub(crate) miscounts: Vec<Miscount>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Miscount {
    pub(crate) mv: Move,
    pub(crate) expected: u128,
    pub(crate) actual: u128,
}

/// What it takes to see a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symptom {
    /// The move list of a position that was set up.
    List,
    /// The move list after moves were made.
    Played,
    /// A count of more than one ply.
    Deep,
    /// No answer at all.
    Failure(FailureKind),
}

/// Judges `answer` by `right`, which has each legal move with its count.
pub(crate) fn judge(
    query: &Query,
    right: &[(Move, u128)],
    answer: Answer,
    scope: Scope,
) -> Verdict {
    let position = query.end();
    let mut fault = Fault {
        query: query.clone(),
        expected: right.iter().map(|&(_, count)| count).sum(),
        actual: answer.as_ref().map(|count| count.total).map_err(Failure::clone),
        is_delayed: false,
        is_listed: false,
        wrong_moves: Vec::new(),
        miscounts: Vec::new(),
    };
    let Ok(Count { total, moves }) = answer else { return Verdict::Wrong(fault.into()) };
    if let Some(listed) = moves {
        fault.compare(&position, right, &listed);
    }
    if total == fault.expected && fault.wrong_moves.is_empty() && fault.miscounts.is_empty() {
        return Verdict::Right;
    }
    let had_wrong_moves = !fault.wrong_moves.is_empty();
    fault.wrong_moves.retain(|&wrong| match wrong {
        WrongMove::Missing(mv) | WrongMove::Duplicated(mv) => {
            !scope.skips(&position, position.uci(mv))
        }
        WrongMove::Extra(mv) => !scope.allows(&position, mv),
    });
    let is_excused =
        if had_wrong_moves { fault.wrong_moves.is_empty() } else { scope.blurs(&position, 1) };
    if is_excused { Verdict::Excused } else { Verdict::Wrong(fault.into()) }
}

impl Fault {
    pub(crate) fn symptom(&self) -> Symptom {
        match &self.actual {
            Err(failure) => Symptom::Failure(failure.kind),
            Ok(_) if self.query.depth > 1 => Symptom::Deep,
            Ok(_) if self.query.moves.is_empty() => Symptom::List,
            Ok(_) => Symptom::Played,
        }
    }

    pub(crate) fn is_hang(&self) -> bool {
        self.symptom() == Symptom::Failure(FailureKind::Hang)
    }

    /// Whether only the total is wrong, and none of the moves that it should be the sum of.
    pub(crate) fn is_only_the_total(&self) -> bool {
        self.is_listed && self.wrong_moves.is_empty() && self.miscounts.is_empty()
    }

    /// The moves below which the cause may lie.
    pub(crate) fn suspects(&self) -> Vec<Move> {
        match self.query.depth {
            1 => Vec::new(),
            _ if self.is_listed => self.miscounts.iter().map(|miscount| miscount.mv).collect(),
            _ => self.query.end().legal_moves().to_vec(),
        }
    }

    /// How many more than the right number it counted.
    pub(crate) fn surplus(&self) -> i128 {
        let saturate = |count| i128::try_from(count).unwrap_or(i128::MAX);
        self.actual.as_ref().map_or(0, |&actual| saturate(actual) - saturate(self.expected))
    }

    fn compare(&mut self, position: &Position, right: &[(Move, u128)], listed: &[(UciMove, u128)]) {
        self.is_listed = true;
        let is_deep = self.query.depth > 1;
        let mut times_listed = vec![0; right.len()];
        for &(uci, actual) in listed {
            // Either spelling of castling will do, but in Chess960 only one is unambiguous.
            let is_named =
                |&(mv, _): &(Move, u128)| position.uci(mv) == uci || mv.to_uci(true) == uci;
            let Some(index) = right.iter().position(is_named) else {
                // Some engines list the moves that they tried and found illegal, with no count.
                self.wrong_moves.extend((actual > 0).then_some(WrongMove::Extra(uci)));
                continue;
            };
            let (mv, expected) = right[index];
            times_listed[index] += 1;
            match times_listed[index] {
                1 if is_deep && actual != expected => {
                    self.miscounts.push(Miscount { mv, expected, actual });
                }
                2 => self.wrong_moves.push(WrongMove::Duplicated(mv)),
                _ => {}
            }
        }
        let absent =
            right.iter().zip(times_listed).filter(|&(&(_, count), times)| times == 0 && count > 0);
        self.wrong_moves.splice(..0, absent.map(|(&(mv, _), _)| WrongMove::Missing(mv)));
        self.miscounts.sort_by_key(|miscount| miscount.expected);
    }
}
