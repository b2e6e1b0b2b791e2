//! A position in 32 bytes, exactly, and without what does not affect its tree.

use std::hash::{Hash, Hasher};

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{
    Bitboard, Board, Color, Direction, File, Move, Position, Rank, Setup, Square,
};

/// Four bits a square, as four bitboards, seen from the side to move.
///
/// The first three spell a piece's kind from 1 to 6, or 7 for a rook that may castle. The last
/// marks the waiting side's pieces and, on an empty square, a legal en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Packed([u64; 4]);

impl Packed {
    /// The same for a position and for its image with the colours swapped.
    #[inline]
    pub(crate) fn new(position: &Position) -> Self {
        Self::seen_by(position.side_to_move(), position, position.en_passant())
    }

    #[inline]
    fn seen_by(mover: Color, position: &Position, en_passant: Option<Square>) -> Self {
        let (board, castling) = (position.board(), position.castling_rooks());
        let kind = |kind| board.by_kind(kind);
        let planes = [
            kind(Pawn) | kind(Bishop) | kind(Queen) | castling,
            kind(Knight) | kind(Bishop) | kind(King) | castling,
            kind(Rook) | kind(Queen) | kind(King),
            board.by_color(!mover) | en_passant,
        ];
        Self(planes.map(|plane| if mover == Color::White { plane.0 } else { plane.flip_ranks().0 }))
    }

    /// The same, too, for its left-right image: only castling tells the wings apart. Of the two,
    /// this is the one with the waiting king on the queen's side.
    #[inline]
    pub(crate) fn up_to_symmetry(self) -> Self {
        let [ones, twos, fours, waiting] = self.0.map(Bitboard);
        let (castling, king) = (ones & twos & fours, !ones & twos & fours & waiting);
        if castling.any() || king.first().is_some_and(|king| king.file() < File::E) {
            return self;
        }
        Self(self.0.map(|plane| Bitboard(plane).flip_files().0))
    }

    #[inline]
    pub(crate) fn planes(self) -> [u64; 4] {
        self.0
    }

    #[inline]
    pub(crate) fn from_planes(planes: [u64; 4]) -> Self {
        Self(planes)
    }

    /// The squares of the side that has just moved.
    #[inline]
    pub(crate) fn waiting(self) -> u64 {
        let [ones, twos, fours, waiting] = self.0;
        waiting & (ones | twos | fours)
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

/// A position, and the number of move sequences that lead to it.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub(crate) position: Packed,
    pub(crate) paths: u64,
}

/// A position whose children are wanted packed, which is quicker than to make each and pack it.
pub(crate) struct Parent<'a> {
    position: &'a Position,
    /// As the opponent would see it after a pass.
    passed: Packed,
    /// The mover's rooks that may castle, seen the same way.
    castling_rooks: u64,
    /// Where a double step would land beside an enemy pawn.
    beside_pawns: Bitboard,
}

impl<'a> Parent<'a> {
    #[inline]
    pub(crate) fn new(position: &'a Position) -> Self {
        let mover = position.side_to_move();
        let passed = Packed::seen_by(!mover, position, None);
        let pawns = position.board().pieces(!mover, Pawn) & Rank::Fourth.relative_to(mover);
        Self {
            position,
            passed,
            castling_rooks: passed.0.into_iter().fold(u64::MAX, |all, plane| all & plane),
            beside_pawns: pawns.step(Direction::East) | pawns.step(Direction::West),
        }
    }

    /// Whether a move is ordinary, and surely allows no capture en passant.
    #[inline(always)]
    pub(crate) fn is_plain(&self, mv: Move) -> bool {
        is_ordinary(mv) && !(self.beside_pawns.contains(mv.to()) && mv.kind() == Pawn)
    }

    #[inline(always)]
    pub(crate) fn child(&self, mv: Move) -> Packed {
        if !self.is_plain(mv) {
            // Word by word, or both ways' results would meet in memory, and stall the usual one.
            let [ones, twos, fours, waiting] = self.unusual_child(mv).0;
            return Packed([ones, twos, fours, waiting].map(std::hint::black_box));
        }
        let opponent = !self.position.side_to_move();
        let [from, to] = [mv.from(), mv.to()].map(|square| square.relative_to(opponent).index());
        let (kept, code) = (!(1 << from | 1 << to), mv.kind().index() as u64 + 1);
        // A rook that loses its right goes from 7 to 4.
        let forfeited = if mv.kind() == King { self.castling_rooks } else { 0 };
        let [ones, twos, fours, waiting] = self.passed.0.map(|plane| plane & kept);
        Packed([
            ones & !forfeited | (code & 1) << to,
            twos & !forfeited | (code >> 1 & 1) << to,
            fours | (code >> 2) << to,
            waiting | 1 << to,
        ])
    }

    #[cold]
    fn unusual_child(&self, mv: Move) -> Packed {
        Packed::new(&self.position.after(mv))
    }
}

/// Whether a move only takes a piece from one square to another, capturing what is there.
#[inline(always)]
pub(crate) fn is_ordinary(mv: Move) -> bool {
    mv.promotion().is_none() && !mv.is_en_passant() && mv.castling().is_none()
}

impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest(0));
    }
}

/// A bijection in which each bit of the input flips about half of the output: SplitMix64's step.
pub(crate) const fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
