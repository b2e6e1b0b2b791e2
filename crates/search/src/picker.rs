//! Move ordering, in stages, so that a cut-off spares the work of the later ones.

use plyforge_movegen::{Bitboard, Move, PieceKind, Position, attacks};

use crate::history::{Context, History};
use crate::params::{check_bonus, good_capture_divisor, threat_bonus, victim_weight};
use crate::tt::TranspositionTable;
use crate::{Score, see};

/// Whether a move changes the material: a capture or a promotion.
#[inline]
pub(crate) fn is_noisy(position: &Position, mv: Move) -> bool {
    position.is_capture(mv) | mv.promotion().is_some()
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
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Which of the quiet moves are still handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    Checks,
    None,
}

/// Hands out the legal moves of one position, likeliest first.
///
/// The pickers of a line share one stack of candidates. Each uses the top of it, and gives that
/// back in [`Self::finish`].
pub(crate) struct MovePicker<'a> {
    position: &'a Position,
    tt: &'a TranspositionTable,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wanted: Wanted,
    /// Its part of the stack: the bad captures that were put off, moves already handed out, and
    /// from `next` on those still to come, of which the best is in front.
    start: usize,
    bad_end: usize,
    next: usize,
}

impl<'a> MovePicker<'a> {
    /// `tt_move` must be legal.
    #[inline]
    pub(crate) fn new(
        position: &'a Position,
        tt: &'a TranspositionTable,
        stack: &[Candidate],
        tt_move: Option<Move>,
    ) -> Self {
        Self {
            position,
            tt,
            stage: Stage::TtMove,
            tt_move,
            killer: None,
            wanted: Wanted::All,
            start: stack.len(),
            bad_end: stack.len(),
            next: stack.len(),
        }
    }

    #[inline]
    pub(crate) fn finish(self, stack: &mut Vec<Candidate>) {
        stack.truncate(self.start);
    }

    /// From now on, leaves out the other quiet moves.
    #[inline]
    pub(crate) fn keep_only(
        &mut self,
        wanted: Wanted,
        stack: &mut Vec<Candidate>,
        checks: &CheckSquares,
    ) {
        if self.wanted == Wanted::All && self.stage == Stage::Quiet {
            let mut kept = self.next;
            if wanted == Wanted::Checks {
                for index in self.next..stack.len() {
                    stack[kept] = stack[index];
                    kept += usize::from(checks.is_direct_check(stack[index].mv));
                }
            }
            stack.truncate(kept);
            self.line_up_best(stack);
        }
        self.wanted = wanted;
    }

    /// The TT move, and then the captures and promotions that do not lose material.
    #[inline(always)]
    pub(crate) fn next_good(
        &mut self,
        stack: &mut Vec<Candidate>,
        history: &History,
    ) -> Option<Move> {
        self.next_noisy(stack, history, |_| Score(0))
    }

    /// The same, with the least that a capture of each priority must win.
    #[inline(always)]
    fn next_noisy(
        &mut self,
        stack: &mut Vec<Candidate>,
        history: &History,
        least_gain: impl Fn(i32) -> Score,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(stack, history);
        }
        while let Some(candidate @ Candidate { mv, priority }) = self.take_best(stack) {
            let promotes_well = mv.promotion().is_none_or(|kind| kind == PieceKind::Queen);
            if promotes_well && see::at_least(self.position, mv, least_gain(priority)) {
                return Some(mv);
            }
            stack[self.bad_end] = candidate;
            self.bad_end += 1;
        }
        None
    }

    /// Those moves, with some leeway, then the killer, the other quiet moves, and the bad captures.
    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        stack: &mut Vec<Candidate>,
        history: &History,
        order: &QuietOrder,
    ) -> Option<Move> {
        if self.stage <= Stage::GoodNoisy {
            let least_gain = |priority: i32| Score(-priority / good_capture_divisor());
            match self.next_noisy(stack, history, least_gain) {
                None => self.stage = Stage::Killer,
                good => return good,
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            let (position, is_new) = (self.position, order.killer != self.tt_move);
            let fits = |&mv: &Move| !is_noisy(position, mv) && position.is_legal(mv);
            self.killer =
                order.killer.filter(|_| is_new && self.wanted == Wanted::All).filter(fits);
            if self.killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            if self.wanted != Wanted::None {
                self.generate_quiet(stack, history, order);
            }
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

    #[inline(always)]
    fn take_best(&mut self, stack: &mut [Candidate]) -> Option<Candidate> {
        loop {
            let best = *stack.get(self.next)?;
            self.next += 1;
            self.line_up_best(stack);
            if Some(best.mv) != self.tt_move && Some(best.mv) != self.killer {
                return Some(best);
            }
        }
    }

    /// One step of a selection sort, as most nodes need only the first few moves. It is taken a
    /// move early, so that the TT entry arrives while the move before is being searched.
    #[inline(always)]
    fn line_up_best(&self, stack: &mut [Candidate]) {
        // With its place in the low bits, the best is found without a branch.
        const PLACES: i32 = 1024;
        let rest = &mut stack[self.next..];
        let ranked = rest.iter().zip(0..).map(|(each, place)| each.priority * PLACES + place);
        if let Some(best) = ranked.max() {
            rest.swap(0, best.rem_euclid(PLACES) as usize);
            self.tt.prefetch(self.position.likely_key_after(rest[0].mv));
        }
    }

    fn generate_noisy(&self, stack: &mut Vec<Candidate>, history: &History) {
        let position = self.position;
        stack.extend(position.captures_and_promotions().iter().map(|&mv| {
            let gain = victim_weight() * see::gain(position, mv).0;
            // Other things being equal, the cheaper piece takes first.
            Candidate {
                mv,
                priority: gain + history.noisy(position, mv) - mv.kind().index() as i32,
            }
        }));
        self.line_up_best(stack);
    }

    fn generate_quiet(&self, stack: &mut Vec<Candidate>, history: &History, order: &QuietOrder) {
        let mut moves = self.position.quiet_moves();
        if self.wanted == Wanted::Checks {
            moves.retain(|mv| order.checks.is_direct_check(mv));
        }
        let threats = threats_by_cheaper_pieces(self.position);
        stack.extend(moves.iter().map(|&mv| {
            let threatened = |square| i32::from(threats[mv.kind().index()].contains(square));
            let bonus = check_bonus() * i32::from(order.checks.is_direct_check(mv))
                + threat_bonus() * (threatened(mv.from()) - threatened(mv.to()));
            Candidate { mv, priority: history.quiet(&order.context, mv) + bonus }
        }));
        self.line_up_best(stack);
    }
}

/// For each kind of the mover's pieces, where a pawn or a knight would take it at a profit.
#[inline]
fn threats_by_cheaper_pieces(position: &Position) -> [Bitboard; 6] {
    let (board, them) = (position.board(), !position.side_to_move());
    let by_pawns = attacks::pawns(them, board.pieces(them, PieceKind::Pawn));
    let by_either = by_pawns | attacks::knights(board.pieces(them, PieceKind::Knight));
    [Bitboard::EMPTY, by_pawns, by_pawns, by_either, by_either, Bitboard::EMPTY]
}

/// The squares from which each kind of piece would check the waiting side's king.
#[derive(Clone, Copy, Default)]
pub(crate) struct CheckSquares([Bitboard; 6]);

impl CheckSquares {
    #[inline]
    pub(crate) fn new(position: &Position) -> Self {
        let them = !position.side_to_move();
        let (king, occupied) = (position.king(them), position.board().occupied());
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let (pawn, knight) = (attacks::pawn(them, king), attacks::knight(king));
        Self([pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY])
    }

    #[inline]
    pub(crate) fn of(&self, kind: PieceKind) -> Bitboard {
        self.0[kind.index()]
    }

    /// Whether the piece that moves gives check itself. Checks by promoting or castling, and
    /// discovered ones, are not seen.
    #[inline]
    pub(crate) fn is_direct_check(&self, mv: Move) -> bool {
        self.of(mv.kind()).contains(mv.to())
    }
}
