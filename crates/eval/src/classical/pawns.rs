//! The terms that depend on the pawns and kings alone, and a cache of their sum.

use plyforge_movegen::Direction::East;
use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Color, File, Position, Square, attacks};

use super::terms::*;
use super::weight::Weight;
use crate::spans::{ahead, behind, beside};

/// Most moves leave the pawns and kings alone, so their terms are rarely worked out.
#[derive(Clone)]
pub(super) struct PawnCache(Box<[Entry]>);

#[derive(Clone, Copy)]
struct Entry {
    /// Each side's pawns and king, and which two are kings: all that the rest depends on.
    key: [Bitboard; 3],
    sum: Weight,
    passed: Bitboard,
}

const INDEX_BITS: u32 = 13;

impl PawnCache {
    pub(super) fn new() -> Self {
        let unused =
            Entry { key: [Bitboard::EMPTY; 3], sum: Weight::ZERO, passed: Bitboard::EMPTY };
        Self(vec![unused; 1 << INDEX_BITS].into())
    }

    /// The sum of the terms, and both sides' passed pawns.
    #[inline(always)]
    pub(super) fn get(&mut self, position: &Position) -> (Weight, Bitboard) {
        let board = position.board();
        let kings = board.by_kind(King);
        let [white, black] =
            Color::ALL.map(|color| board.by_color(color) & (board.by_kind(Pawn) | kings));
        let hash = white.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ black.flip_ranks().0.wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let entry = &mut self.0[(hash >> (64 - INDEX_BITS)) as usize];
        let key = [white, black, kings];
        if entry.key != key {
            let mut sum = Weight::ZERO;
            let passed = tally(position, &mut sum);
            *entry = Entry { key, sum, passed };
        }
        (entry.sum, entry.passed)
    }
}

impl std::fmt::Debug for PawnCache {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PawnCache").finish_non_exhaustive()
    }
}

/// Tallies the terms, and returns both sides' passed pawns.
#[inline(always)]
pub(super) fn tally(position: &Position, tally: &mut impl Tally) -> Bitboard {
    let white = Side::new(position, Color::White).tally(tally);
    white | Side::new(position, Color::Black).tally(tally).flip_ranks()
}

/// The pawns and kings as one side sees them, so that its pawns always go north.
struct Side {
    color: Color,
    ours: Bitboard,
    theirs: Bitboard,
    our_king: Square,
    their_king: Square,
}

impl Side {
    #[inline(always)]
    fn new(position: &Position, color: Color) -> Self {
        let pawns = |owner| {
            let pawns = position.board().pieces(owner, Pawn);
            if color == Color::White { pawns } else { pawns.flip_ranks() }
        };
        let king = |owner| position.king(owner).relative_to(color);
        let (our_king, their_king) = (king(color), king(!color));
        Self { color, ours: pawns(color), theirs: pawns(!color), our_king, their_king }
    }

    #[inline(always)]
    fn tally(&self, tally: &mut impl Tally) -> Bitboard {
        self.structure(tally);
        self.shelter(tally);
        self.passed_pawns(tally)
    }

    #[inline(always)]
    fn structure(&self, tally: &mut impl Tally) {
        let Self { color, ours, theirs, .. } = *self;
        for pawn in ours & ours.step(East) {
            tally.add(color, PHALANX, pawn.rank().index(), 1);
        }
        for pawn in ours & attacks::pawns(Color::White, ours) {
            tally.add(color, SUPPORTED, pawn.rank().index(), 1);
        }
        tally.add(color, DOUBLED, 0, (ours & behind(ours)).len() as i32);

        let level_or_ahead = ours | ahead(ours);
        let isolated = ours & !beside(level_or_ahead | behind(ours));
        let way_is_guarded = Bitboard(attacks::pawns(Color::Black, theirs).0 >> 8);
        let backward = ours & way_is_guarded & !beside(level_or_ahead) & !isolated;
        let opposed = behind(theirs);
        for (term, pawns) in [(ISOLATED, isolated), (BACKWARD, backward)] {
            tally.add(color, term, 0, (pawns & !opposed).len() as i32);
            tally.add(color, term, 1, (pawns & opposed).len() as i32);
        }
    }

    #[inline(always)]
    fn passed_pawns(&self, tally: &mut impl Tally) -> Bitboard {
        let opposed = behind(self.theirs);
        let passed = self.ours & !(opposed | beside(opposed) | behind(self.ours));
        for pawn in passed {
            let (rank, next) = (pawn.rank().index(), Square::from_low_bits(pawn.index() + 8));
            let steps = |king: Square| i32::from(king.distance(next).min(5));
            tally.add(self.color, PASSED, rank, 1);
            tally.add(self.color, PASSED_OWN_KING, rank, steps(self.our_king));
            tally.add(self.color, PASSED_ENEMY_KING, rank, steps(self.their_king));
        }
        passed
    }

    /// Looks up the three files nearest to the king.
    #[inline(always)]
    fn shelter(&self, tally: &mut impl Tally) {
        let king_file = self.our_king.file().index();
        let not_behind = Bitboard(!0 << (8 * self.our_king.rank().index()));
        let first_file = king_file.clamp(1, 6) - 1;
        for file in first_file..first_file + 3 {
            let squares = not_behind & File::from_low_bits(file);
            // With no pawn, the count of zeros is 64, and so the rank is 0.
            let nearest = |pawns: Bitboard| (pawns & squares).0.trailing_zeros() as usize / 8 % 8;
            let (shield, storm) = (nearest(self.ours), nearest(self.theirs));
            let is_blocked = (shield != 0) & (storm == shield + 1);
            tally.add(self.color, SHELTER, 8 * usize::from(file == king_file) + shield, 1);
            tally.add(self.color, STORM, 8 * usize::from(is_blocked) + storm, 1);
        }
    }
}
