//! A position in each lane, and making a move in each.

use plyforge_movegen::Direction::{self, North, South};
use plyforge_movegen::{Bitboard, Color, Rank};

use super::move_stack::{Moves, Placed};
use super::sets::{Sets, is_diagonal};
use crate::backend::{Lanes, MAX_WIDTH};
use crate::packed::Packed;

/// A lane that is not needed holds an empty board, which has no moves.
#[derive(Clone, Copy)]
pub(super) struct Batch<L> {
    pub(super) white: Sets<L>,
    pub(super) black: Sets<L>,
    pub(super) pawns: Sets<L>,
    pub(super) knights: Sets<L>,
    /// Bishops and queens.
    pub(super) diagonal: Sets<L>,
    /// Rooks and queens.
    pub(super) straight: Sets<L>,
    /// The rooks that may castle, and the square that a pawn has just stepped over.
    pub(super) rights: Sets<L>,
}

/// The kinds of line that are worth following in a batch.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) straight: bool,
    pub(super) diagonal: bool,
}

impl<L: Lanes> Batch<L> {
    /// A position in each of the first lanes, with White standing for the side to move.
    #[inline(always)]
    pub(super) fn new(positions: &[Packed]) -> Self {
        let mut planes = [[0; MAX_WIDTH]; 4];
        for (lane, position) in positions.iter().enumerate().take(L::WIDTH) {
            for (plane, squares) in planes.iter_mut().zip(position.planes()) {
                plane[lane] = squares;
            }
        }
        let (ones, twos) = (Sets(L::load(&planes[0])), Sets(L::load(&planes[1])));
        let (fours, waiting) = (Sets(L::load(&planes[2])), Sets(L::load(&planes[3])));
        let occupied = ones | twos | fours;
        Self {
            white: occupied & !waiting,
            black: occupied & waiting,
            pawns: ones & !(twos | fours),
            knights: twos & !(ones | fours),
            diagonal: ones & (twos ^ fours),
            straight: fours & (ones | !twos),
            rights: ones & twos & fours | waiting & !occupied,
        }
    }

    /// The position in each lane. It keeps an en passant square that a pawn attacks, legally or not.
    #[inline(always)]
    pub(super) fn packed(&self) -> [Packed; MAX_WIDTH] {
        let castling = self.rights & self.straight;
        let kings = self.king(Color::White) | self.king(Color::Black);
        let capturable = (self.pawns & self.white).pawn_attacks(Color::White) & !self.occupied();
        let mut planes = [[0; MAX_WIDTH]; 4];
        (self.pawns | self.diagonal | castling).0.store(&mut planes[0]);
        (self.knights | self.diagonal & !self.straight | kings | castling).0.store(&mut planes[1]);
        (self.straight | kings).0.store(&mut planes[2]);
        (self.black | self.rights & capturable).0.store(&mut planes[3]);
        std::array::from_fn(|lane| Packed::from_planes(planes.map(|plane| plane[lane])))
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Sets<L> {
        self.white | self.black
    }

    #[inline(always)]
    pub(super) fn side(&self, color: Color) -> Sets<L> {
        if color == Color::White { self.white } else { self.black }
    }

    #[inline(always)]
    pub(super) fn king(&self, color: Color) -> Sets<L> {
        self.side(color) & !(self.pawns | self.knights | self.diagonal | self.straight)
    }

    /// The pieces of `color` that slide in `direction`.
    #[inline(always)]
    pub(super) fn sliders(&self, color: Color, direction: Direction) -> Sets<L> {
        self.side(color) & if is_diagonal(direction) { self.diagonal } else { self.straight }
    }

    /// The lines along which a piece of `color` slides in any lane.
    #[inline(always)]
    pub(super) fn lines(&self, color: Color) -> Lines {
        let own = self.side(color);
        Lines { straight: (self.straight & own).any(), diagonal: (self.diagonal & own).any() }
    }

    /// White's lines, now or after a promotion.
    #[inline(always)]
    pub(super) fn lines_after_a_move(&self) -> Lines {
        let promoting = self.pawns & Bitboard::rank(Rank::Seventh);
        let (diagonal, straight) = (self.diagonal | promoting, self.straight | promoting);
        Self { diagonal, straight, ..*self }.lines(Color::White)
    }

    /// The same positions with the ranks reversed and the colours swapped.
    #[inline(always)]
    pub(super) fn turned(&self) -> Self {
        Self {
            white: self.black.flip_ranks(),
            black: self.white.flip_ranks(),
            pawns: self.pawns.flip_ranks(),
            knights: self.knights.flip_ranks(),
            diagonal: self.diagonal.flip_ranks(),
            straight: self.straight.flip_ranks(),
            rights: self.rights.flip_ranks(),
        }
    }

    /// In each lane, the position in which that lane's move is to be made.
    #[inline(always)]
    pub(super) fn before(&self, moves: &Moves<L>) -> Self {
        Self {
            white: moves.origin_of(self.white),
            black: moves.origin_of(self.black),
            pawns: moves.origin_of(self.pawns),
            knights: moves.origin_of(self.knights),
            diagonal: moves.origin_of(self.diagonal),
            straight: moves.origin_of(self.straight),
            rights: moves.origin_of(self.rights),
        }
    }

    /// In each lane, the position after that lane's move.
    #[inline(always)]
    pub(super) fn after(&self, moves: &Moves<L>) -> Self {
        let before = self.before(moves);
        let kept = !moves.cleared;
        let pawn = moves.placed(Placed::Pawn);
        let skipped = moves.cleared.step(North) & pawn.step(South);
        let castling = Sets::from(Bitboard::rank(Rank::First)) & !moves.forfeits_castling()
            | Bitboard::rank(Rank::Eighth);
        Self {
            white: before.white & kept | moves.filled,
            black: before.black & kept,
            pawns: before.pawns & kept | pawn,
            knights: before.knights & kept | moves.placed(Placed::Knight),
            diagonal: before.diagonal & kept | moves.placed(Placed::Diagonal),
            straight: before.straight & kept | moves.placed(Placed::Straight),
            rights: before.rights & kept & castling | skipped,
        }
    }
}
