//! Move ordering, in stages, so that a cut-off spares the work of the later ones.

use plyforge_movegen::{Bitboard, Move, MoveList, PieceKind, Position, Selection};

use crate::checks::CheckSquares;
use crate::history::{Context, History};
use crate::params::{CHECK_BONUS, VICTIM_WEIGHT};
use crate::{Score, exchange};

/// Whether a move changes the material: a capture or a promotion.
#[inline]
pub(crate) fn is_noisy(position: &Position, mv: Move) -> bool {
    position.is_capture(mv) || mv.promotion().is_some()
}

/// A move that has been generated, and how early to try it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    mv: Move,
    priority: i32,
}

/// What it takes to order the quiet moves.
#[derive(Clone, Copy)]
pub(crate) struct QuietOrder {
    pub(crate) context: Context,
    pub(crate) checks: CheckSquares,
    pub(crate) killer: Option<Move>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Hands out the legal moves of one position, likeliest first.
///
/// The pickers of a line share one stack of candidates. Each uses the top of it, and gives that
/// back in [`Self::finish`].
pub(crate) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    /// A capture is good if its exchange wins at least this.
    threshold: Score,
    only_checks: bool,
    /// Its part of the stack: the bad captures that were put off, moves already handed out, and
    /// from `next` on those still to come.
    start: usize,
    bad_end: usize,
    next: usize,
}

impl Picker {
    /// `table_move` must be legal.
    #[inline]
    pub(crate) fn new(stack: &[Candidate], table_move: Option<Move>, threshold: Score) -> Self {
        let start = stack.len();
        let (stage, killer, only_checks) = (Stage::TableMove, None, false);
        Self {
            stage,
            table_move,
            killer,
            threshold,
            only_checks,
            start,
            bad_end: start,
            next: start,
        }
    }

    #[inline]
    pub(crate) fn finish(self, stack: &mut Vec<Candidate>) {
        stack.truncate(self.start);
    }

    /// From now on, leaves out the quiet moves that do not give check.
    pub(crate) fn skip_quiet_moves(&mut self, stack: &mut Vec<Candidate>, checks: &CheckSquares) {
        if !self.only_checks && self.stage == Stage::Quiet {
            let mut kept = self.next;
            for index in self.next..stack.len() {
                stack[kept] = stack[index];
                kept += usize::from(checks.is_direct_check(stack[index].mv));
            }
            stack.truncate(kept);
        }
        self.only_checks = true;
    }

    /// The table's move, and then the captures and promotions that do not lose material.
    #[inline]
    pub(crate) fn next_good(
        &mut self,
        stack: &mut Vec<Candidate>,
        position: &Position,
        history: &History,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            generate_noisy(stack, position, history);
        }
        while let Some(candidate) = self.take_best(stack) {
            let promotes_well =
                candidate.mv.promotion().is_none_or(|kind| kind == PieceKind::Queen);
            if promotes_well && exchange::wins_at_least(position, candidate.mv, self.threshold) {
                return Some(candidate.mv);
            }
            stack[self.bad_end] = candidate;
            self.bad_end += 1;
        }
        None
    }

    /// Those moves, then the killer, the other quiet moves, and the bad captures.
    #[inline]
    pub(crate) fn next(
        &mut self,
        stack: &mut Vec<Candidate>,
        position: &Position,
        history: &History,
        order: &QuietOrder,
    ) -> Option<Move> {
        if self.stage <= Stage::GoodNoisy {
            match self.next_good(stack, position, history) {
                None => self.stage = Stage::Killer,
                good => return good,
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            let is_new = !self.only_checks && order.killer != self.table_move;
            let fits = |&mv: &Move| is_new && !is_noisy(position, mv) && position.is_legal(mv);
            self.killer = order.killer.filter(fits);
            if self.killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            generate_quiet(stack, position, history, order, self.only_checks);
        }
        if self.stage == Stage::Quiet {
            if let Some(candidate) = self.take_best(stack) {
                return Some(candidate.mv);
            }
            (self.stage, self.next) = (Stage::BadNoisy, self.start);
        }
        self.next += 1;
        (self.next <= self.bad_end).then(|| stack[self.next - 1].mv)
    }

    /// One step of a selection sort, as most nodes need only the first few moves.
    #[inline]
    fn take_best(&mut self, stack: &mut [Candidate]) -> Option<Candidate> {
        const PLACES: i32 = 1024;
        loop {
            // With its place in the low bits, the best is found without a branch.
            let rest = &mut stack[self.next..];
            let ranked = rest.iter().zip(0..).map(|(each, place)| each.priority * PLACES + place);
            let place = ranked.max()?.rem_euclid(PLACES) as usize;
            let best = rest[place];
            rest[place] = rest[0];
            self.next += 1;
            if Some(best.mv) != self.table_move && Some(best.mv) != self.killer {
                return Some(best);
            }
        }
    }
}

fn generate_noisy(stack: &mut Vec<Candidate>, position: &Position, history: &History) {
    stack.extend(position.captures_and_promotions().iter().map(|&mv| {
        let priority = VICTIM_WEIGHT * exchange::gain(position, mv).0 + history.noisy(position, mv);
        // Other things being equal, the cheaper piece takes first.
        Candidate { mv, priority: priority - mv.kind().index() as i32 }
    }));
}

fn generate_quiet(
    stack: &mut Vec<Candidate>,
    position: &Position,
    history: &History,
    order: &QuietOrder,
    only_checks: bool,
) {
    let mut moves = MoveList::new();
    let anywhere = if only_checks { Bitboard::EMPTY } else { Bitboard::FULL };
    position.generate(Selection::Quiet, |set| {
        let wanted = anywhere | order.checks.of(set.kind());
        set.ending_on(wanted).for_each(|mv| moves.push(mv));
    });
    stack.extend(moves.iter().map(|&mv| {
        let bonus = CHECK_BONUS * i32::from(order.checks.is_direct_check(mv));
        Candidate { mv, priority: history.quiet(&order.context, mv) + bonus }
    }));
}
