//! A position in a third of the room, without its move counters or whose turn it is.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, Position, Setup};

/// Four bits a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packed {
    /// Spell 1 for a pawn, up to 6 for a king, and 7 for a rook that may castle.
    kinds: [Bitboard; 3],
    /// Black's pieces, and the en passant square, which is empty.
    black: Bitboard,
}

impl Packed {
    #[inline]
    pub(super) fn new(position: &Position) -> Self {
        let board = position.board();
        let of = |kind| board.by_kind(kind);
        let castling = position.castling_rooks();
        let kinds = [
            of(Pawn) | of(Bishop) | of(Queen) | castling,
            of(Knight) | of(Bishop) | of(King) | castling,
            of(Rook) | of(Queen) | of(King),
        ];
        Self { kinds, black: board.by_color(Color::Black) | position.en_passant() }
    }

    pub(super) fn unpack(self, side_to_move: Color) -> Position {
        let [ones, twos, fours] = self.kinds;
        let occupied = ones | twos | fours;
        let piece = |square| {
            let bit = |plane: Bitboard| usize::from(plane.contains(square));
            let code = bit(ones) + 2 * bit(twos) + 4 * bit(fours);
            let kind = [Pawn, Knight, Bishop, Rook, Queen, King, Rook][code - 1];
            (square, kind.of(Color::ALL[bit(self.black)]))
        };
        let mut setup =
            Setup::new(occupied.into_iter().map(piece).collect::<Board>(), side_to_move);
        setup.castling_rooks = ones & twos & fours;
        setup.en_passant = (self.black & !occupied).first();
        setup.to_position().expect("it was a position when it was packed")
    }
}
