//! Classing the moves of the last ply. Only those that may give check are made.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::{Bitboard, PieceKind, Rank};

use super::batch::Batch;
use super::each_direction;
use super::generate::{Mover, PawnStep, Sieve, generate};
use super::move_stack::{MoveStack, Moves};
use super::replies::count_replies;
use super::safety::Safety;
use super::sets::{Counts, Sets, is_diagonal};
use crate::Stats;
use crate::backend::Lanes;

/// The fields of [`Stats`], in lanes.
pub(super) struct Classes<L> {
    nodes: Counts<L>,
    captures: Counts<L>,
    en_passant: Counts<L>,
    castles: Counts<L>,
    promotions: Counts<L>,
    checks: Counts<L>,
    discovered_checks: Counts<L>,
    double_checks: Counts<L>,
    checkmates: Counts<L>,
}

impl<L: Lanes> Classes<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zero = Counts::zero();
        Self {
            nodes: zero,
            captures: zero,
            en_passant: zero,
            castles: zero,
            promotions: zero,
            checks: zero,
            discovered_checks: zero,
            double_checks: zero,
            checkmates: zero,
        }
    }

    /// Adds every move of White's in `batch`.
    #[inline(always)]
    pub(super) fn add(&mut self, batch: &Batch<L>, mut stack: MoveStack) {
        let mut harmless = Harmless::new(batch);
        generate(batch, &mut harmless, &mut stack);
        self.nodes += harmless.moves;
        self.captures += harmless.captures;
        while let Some(moves) = stack.take() {
            self.add_made(&batch.before(&moves), &moves, &batch.after(&moves));
        }
    }

    #[inline(always)]
    pub(super) fn total(&self) -> Stats {
        Stats {
            nodes: self.nodes.total().into(),
            captures: self.captures.total().into(),
            en_passant: self.en_passant.total().into(),
            castles: self.castles.total().into(),
            promotions: self.promotions.total().into(),
            checks: self.checks.total().into(),
            discovered_checks: self.discovered_checks.total().into(),
            double_checks: self.double_checks.total().into(),
            checkmates: self.checkmates.total().into(),
        }
    }

    #[inline(always)]
    fn add_made(&mut self, before: &Batch<L>, moves: &Moves<L>, after: &Batch<L>) {
        let taken = (before.black & moves.cleared).when(moves.filled);
        let on_last_rank = moves.filled & Bitboard::rank(Rank::Eighth);
        self.nodes += moves.filled.one_if_any();
        self.captures += taken.one_if_any();
        self.en_passant += (taken & !moves.filled).one_if_any();
        self.castles += moves.filled.without_first().one_if_any();
        self.promotions +=
            on_last_rank.when(before.pawns & before.white & moves.cleared).one_if_any();

        let safety = Safety::new(after, Black);
        let checkers = safety.checkers;
        let short_of_mate = checkers.when(count_replies(after, &safety).nonzero());
        let second_checker = short_of_mate.without_first();
        self.checks += checkers.one_if_any();
        self.discovered_checks +=
            (short_of_mate & !moves.filled).unless(second_checker).one_if_any();
        self.double_checks += second_checker.one_if_any();
        self.checkmates += checkers.unless(short_of_mate).one_if_any();
    }
}

/// Counts the moves that cannot give check.
struct Harmless<L> {
    black: Sets<L>,
    king: Sets<L>,
    /// What Black's king sees along diagonals.
    diagonal: Sets<L>,
    /// What it sees along its rank and file.
    straight: Sets<L>,
    /// The pieces that alone stand between it and a slider of White's.
    screens: Sets<L>,
    moves: Counts<L>,
    captures: Counts<L>,
}

impl<L: Lanes> Harmless<L> {
    #[inline(always)]
    fn new(batch: &Batch<L>) -> Self {
        let (king, occupied) = (batch.king(Black), batch.occupied());
        let [mut diagonal, mut straight, mut screens] = [Sets::none(); 3];
        each_direction!(in batch.lines(White), |way| {
            let seen = king.rays(way, occupied);
            *(if is_diagonal(way) { &mut diagonal } else { &mut straight }) |= seen;
            screens |= seen & batch.sliders(White, way).rays(way.opposite(), occupied);
        });
        let (moves, captures) = (Counts::zero(), Counts::zero());
        Self { black: batch.black, king, diagonal, straight, screens, moves, captures }
    }

    #[inline(always)]
    fn settle(&mut self, targets: Sets<L>, risky: Sets<L>) -> Sets<L> {
        let harmless = targets & !risky;
        self.moves += harmless.len();
        self.captures += (harmless & self.black).len();
        targets & risky
    }

    /// The squares from which a piece of this kind gives check.
    #[inline(always)]
    fn checking_squares(&self, kind: PieceKind) -> Sets<L> {
        match kind {
            PieceKind::Pawn => self.king.pawn_attacks(Black),
            PieceKind::Knight => self.king.knight_attacks(),
            PieceKind::Bishop => self.diagonal,
            PieceKind::Rook => self.straight,
            PieceKind::Queen => self.diagonal | self.straight,
            PieceKind::King => Sets::none(),
        }
    }
}

impl<L: Lanes> Sieve<L> for Harmless<L> {
    #[inline(always)]
    fn piece(&mut self, mover: &Mover<L>, targets: Sets<L>) -> Sets<L> {
        let discovering = targets.when(mover.from & self.screens);
        self.settle(targets, self.checking_squares(mover.kind) | discovering)
    }

    #[inline(always)]
    fn pawns(&mut self, step: PawnStep, becomes: PieceKind, targets: Sets<L>) -> Sets<L> {
        if becomes != PieceKind::Pawn {
            return targets;
        }
        self.settle(targets, self.checking_squares(becomes) | step.targets(self.screens))
    }
}
