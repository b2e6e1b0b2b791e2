//! A position in 32 bytes, exactly, and without what does not affect its tree.

use std::hash::{Hash, Hasher};

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, Position, Setup};

/// Four bits a square, as four bitboards, seen from the side to move.
///
/// The first three spell a piece's kind from 1 to 6, or 7 for a rook that may castle. The last
/// marks the waiting side's pieces and, on an empty square, a legal en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Packed([u64; 4]);

impl Packed {
    /// The same for a position and for its image with the colours swapped.
    pub(crate) fn new(position: &Position) -> Self {
        let (board, mover) = (position.board(), position.side_to_move());
        let (kind, castling) = (|kind| board.by_kind(kind), position.castling_rooks());
        let planes = [
            kind(Pawn) | kind(Bishop) | kind(Queen) | castling,
            kind(Knight) | kind(Bishop) | kind(King) | castling,
            kind(Rook) | kind(Queen) | kind(King),
            board.by_color(!mover) | position.en_passant(),
        ];
        Self(planes.map(|plane| if mover == Color::White { plane.0 } else { plane.flip_ranks().0 }))
    }

    /// The same, too, for its left-right image: only castling tells the wings apart.
    pub(crate) fn up_to_symmetry(position: &Position) -> Self {
        let packed = Self::new(position);
        if position.castling_rooks().any() {
            return packed;
        }
        packed.min(Self(packed.0.map(|plane| Bitboard(plane).flip_files().0)))
    }

    /// The position, with White standing for the side to move.
    pub(crate) fn unpack(self) -> Position {
        let [ones, twos, fours, waiting] = self.0.map(Bitboard);
        let occupied = ones | twos | fours;
        let pieces = occupied.into_iter().map(|square| {
            let bit = |plane: Bitboard| usize::from(plane.contains(square));
            let code = bit(ones) | bit(twos) << 1 | bit(fours) << 2;
            let kind = [Pawn, Knight, Bishop, Rook, Queen, King, Rook][code - 1];
            (square, kind.of(Color::ALL[bit(waiting)]))
        });
        let mut setup = Setup::new(Board::from_iter(pieces), Color::White);
        setup.castling_rooks = ones & twos & fours;
        setup.en_passant = (waiting & !occupied).first();
        setup.to_position().expect("it was packed from a position")
    }

    /// A hash in which every bit depends on every square. Different seeds give unrelated hashes.
    pub(crate) fn digest(self, seed: u64) -> u64 {
        self.0.into_iter().fold(scramble(seed), |state, plane| scramble(state ^ plane))
    }
}

impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest(0));
    }
}

/// A bijection in which each bit of the input flips about half of the output: SplitMix64's step.
pub(crate) fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
