//! Growing each piece's reach until no move leads out of it.

use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Color, Piece, Position, Square, attacks};

use crate::winnable::geometry::ahead;

/// What holds in every position that can follow. The arrays are by colour, and sum up `units`.
pub(super) struct Survey {
    pub(super) winner: Color,
    pub(super) may_castle: bool,
    case: Case,
    units: Vec<Unit>,
    /// The pieces that never move and are never taken.
    pub(super) fixed: [Bitboard; 2],
    /// The squares that are always attacked by a piece other than the king.
    pub(super) guarded: [Bitboard; 2],
    /// Where the pieces other than the king may stand.
    bait: [Bitboard; 2],
    /// Where the king may stand.
    pub(super) kings: [Bitboard; 2],
}

/// The games that a survey covers, by what some pieces do in them.
#[derive(Clone, Copy, Default)]
pub(super) struct Case {
    /// These never move.
    pub(super) stays: Bitboard,
    /// These do move, so they are not taken first.
    pub(super) leaves: Bitboard,
}

/// One piece, and all that may become of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Unit {
    pub(super) piece: Piece,
    start: Square,
    /// The squares on which it may ever stand.
    pub(super) reach: Bitboard,
    /// The squares on which it may ever capture.
    strikes: Bitboard,
    may_be_taken: bool,
}

impl Survey {
    pub(super) fn new(position: &Position, winner: Color, case: Case) -> Self {
        let mut units = Vec::with_capacity(position.board().occupied().len());
        units.extend(position.board().iter().map(|(start, piece)| Unit::new(piece, start)));
        let may_castle = position.castling_rooks().any();
        let [fixed, guarded, bait, kings] = [[Bitboard::EMPTY; 2]; 4];
        Self { winner, may_castle, case, units, fixed, guarded, bait, kings }
    }

    /// Carries out the survey. It gives up once a pawn may promote.
    pub(super) fn rules_out_mate(&mut self) -> bool {
        loop {
            self.summarise();
            match self.widen() {
                Some(true) => {}
                Some(false) => return !self.allows_mate(),
                None => return false,
            }
        }
    }

    /// The starting squares of the pieces that may be taken.
    pub(super) fn at_risk(&self) -> Bitboard {
        self.units.iter().filter(|unit| unit.may_be_taken).map(|unit| unit.start).collect()
    }

    /// One side's pieces, less the king.
    pub(super) fn army(&self, color: Color) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.piece.color == color && unit.piece.kind != King)
    }

    /// All that a piece may attack from any of these squares.
    pub(super) fn attacks(&self, piece: Piece, from: Bitboard) -> Bitboard {
        from.into_iter().map(|square| attacks::of(piece, square, self.all_fixed())).collect()
    }

    fn all_fixed(&self) -> Bitboard {
        self.fixed[0] | self.fixed[1]
    }

    fn summarise(&mut self) {
        [self.fixed, self.guarded, self.bait] = [[Bitboard::EMPTY; 2]; 3];
        for unit in &self.units {
            let side = unit.piece.color.index();
            if !unit.may_be_taken && !unit.may_move() {
                self.fixed[side] |= unit.start;
            }
            if unit.piece.kind == King {
                self.kings[side] = unit.reach;
            } else {
                self.bait[side] |= unit.reach;
                if !unit.may_be_taken {
                    self.guarded[side] |= always_attacked(unit.piece, unit.reach);
                }
            }
        }
    }

    /// Makes every move that the summary allows. Returns whether that led to anything new, or
    /// `None` if it led to a promotion.
    fn widen(&mut self) -> Option<bool> {
        let mut has_changed = false;
        let mut strikes = [Bitboard::EMPTY; 2];
        for index in 0..self.units.len() {
            let unit = self.units[index];
            let wider = match unit.piece.kind {
                Pawn => self.widen_pawn(unit)?,
                King => self.widen_king(unit),
                _ if self.case.stays.contains(unit.start) => unit,
                _ => self.widen_piece(unit),
            };
            strikes[unit.piece.color.index()] |= wider.strikes;
            has_changed |= wider != unit;
            self.units[index] = wider;
        }
        for unit in self.units.iter_mut().filter(|unit| unit.piece.kind != King) {
            let is_spared = self.case.leaves.contains(unit.start) && !unit.may_move();
            let is_struck = !is_spared && (unit.reach & strikes[(!unit.piece.color).index()]).any();
            has_changed |= is_struck != unit.may_be_taken;
            unit.may_be_taken = is_struck;
        }
        Some(has_changed)
    }

    /// The squares on which no piece of this colour ever lands.
    fn closed_to(&self, us: Color) -> Bitboard {
        let them = (!us).index();
        self.fixed[us.index()] | self.fixed[them] & (self.kings[them] | self.case.leaves)
    }

    fn widen_piece(&self, unit: Unit) -> Unit {
        let closed = self.closed_to(unit.piece.color);
        unit.flood(|from| self.attacks(unit.piece, from) & !closed)
    }

    fn widen_king(&self, unit: Unit) -> Unit {
        let (us, them) = (unit.piece.color, !unit.piece.color);
        let beside_their_king = always_attacked(King.of(them), self.kings[them.index()]);
        let closed = self.closed_to(us) | self.guarded[them.index()] | beside_their_king;
        let closed = closed | self.stalemating_squares(us);
        unit.flood(|from| attacks::kings(from) & !closed)
    }

    /// A capture en passant needs no rule: its victim could have stopped on the skipped square.
    fn widen_pawn(&self, mut unit: Unit) -> Option<Unit> {
        let us = unit.piece.color;
        let mut open = !self.all_fixed();
        if unit.strikes.is_empty() && (unit.reach.step(us.forward()) & open).any() {
            open &= !self.barriers(&unit);
        }
        loop {
            unit.strikes |= attacks::pawns(us, unit.reach) & self.bait[(!us).index()];
            let reach = unit.reach | unit.strikes | unit.reach.step(us.forward()) & open;
            if reach == unit.reach {
                return (reach & Bitboard::BACK_RANKS).is_empty().then_some(unit);
            }
            unit.reach = reach;
        }
    }

    /// A pawn that keeps to its file stops short of the farthest square of each pawn ahead that
    /// does the same and is never taken.
    fn barriers(&self, pawn: &Unit) -> Bitboard {
        let (us, path) = (pawn.piece.color, ahead(pawn.piece.color, pawn.start));
        let stays_in_the_way = |other: &&Unit| {
            other.piece.kind == Pawn
                && path.contains(other.start)
                && other.strikes.is_empty()
                && !other.may_be_taken
        };
        let farthest = if us == Color::White { Bitboard::last } else { Bitboard::first };
        self.units.iter().filter(stays_in_the_way).map(|other| farthest(other.reach)).collect()
    }
}

impl Unit {
    fn new(piece: Piece, start: Square) -> Self {
        Self { piece, start, reach: start.into(), strikes: Bitboard::EMPTY, may_be_taken: false }
    }

    pub(super) fn may_move(&self) -> bool {
        self.reach.has_several()
    }

    /// The unit after any number of moves, each to the `targets` of where it stood.
    fn flood(mut self, targets: impl Fn(Bitboard) -> Bitboard) -> Self {
        let mut fresh = self.reach;
        while fresh.any() {
            self.strikes |= targets(fresh);
            fresh = self.strikes & !self.reach;
            self.reach |= fresh;
        }
        self
    }
}

/// The squares that a piece attacks wherever in `reach` it stands, and whatever is in the way.
fn always_attacked(piece: Piece, reach: Bitboard) -> Bitboard {
    let narrow = |common: Bitboard, square| {
        Some(common & attacks::of(piece, square, Bitboard::FULL)).filter(|common| common.any())
    };
    reach.into_iter().try_fold(Bitboard::FULL, narrow).unwrap_or_default()
}
