use std::array;

use crate::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::{Bitboard, Color, Piece, PieceKind, Square, attacks};

/// Where the pieces stand. Any arrangement will do: the rules begin at [`Position`].
///
/// As text, it is the first field of a FEN.
///
/// ```
/// use plyforge_movegen::{Board, Color, PieceKind, Square};
///
/// let mut board = Board::EMPTY;
/// board.put(Square::E1, PieceKind::King.of(Color::White));
/// assert_eq!(board.to_string(), "8/8/8/8/8/8/8/4K3");
/// assert_eq!(Board::START.pieces(Color::Black, PieceKind::Pawn).len(), 8);
/// ```
///
/// [`Position`]: crate::Position
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    kinds: [Bitboard; 6],
    colors: [Bitboard; 2],
}

impl Board {
    /// No pieces.
    pub const EMPTY: Self = Self { kinds: [Bitboard::EMPTY; 6], colors: [Bitboard::EMPTY; 2] };

    /// The start of a standard game.
    pub const START: Self =
        Self::with_back_rank([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook]);

    const fn with_back_rank(back_rank: [PieceKind; 8]) -> Self {
        let mut kinds = [Bitboard::EMPTY; 6];
        kinds[Pawn.index()] = Bitboard(0xff << 8 | 0xff << 48);
        let mut file = 0;
        while file < 8 {
            kinds[back_rank[file].index()].0 |= (1 | 1 << 56) << file;
            file += 1;
        }
        Self { kinds, colors: [Bitboard(0xffff), Bitboard(0xffff << 48)] }
    }

    /// The squares that hold a piece.
    #[inline]
    pub const fn occupied(&self) -> Bitboard {
        Bitboard(self.colors[0].0 | self.colors[1].0)
    }

    /// One side's pieces.
    #[inline]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    /// Both sides' pieces of one kind.
    #[inline]
    pub const fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind.index()]
    }

    /// One side's pieces of one kind.
    #[inline]
    pub const fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        Bitboard(self.by_color(color).0 & self.by_kind(kind).0)
    }

    /// Both sides' bishops and queens.
    #[inline]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_kind(Bishop) | self.by_kind(Queen)
    }

    /// Both sides' rooks and queens.
    #[inline]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_kind(Rook) | self.by_kind(Queen)
    }

    /// The kind of piece on a square.
    #[inline]
    pub fn kind_at(&self, square: Square) -> Option<PieceKind> {
        self.occupied().contains(square).then(|| self.kind_on_occupied(square))
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let black = self.by_color(Color::Black).contains(square);
        Some(self.kind_at(square)?.of(if black { Color::Black } else { Color::White }))
    }

    /// Every piece with its square, from a1 to h8.
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// Puts a piece on a square, in place of any that was there.
    pub fn put(&mut self, square: Square, piece: Piece) {
        self.remove(square);
        self.toggle(piece, square.into());
    }

    /// Empties a square, and returns what it held.
    pub fn remove(&mut self, square: Square) -> Option<Piece> {
        let piece = self.piece_at(square)?;
        self.toggle(piece, square.into());
        Some(piece)
    }

    /// The pieces of `color` that attack `square`, if `occupied` were the squares that block.
    #[inline]
    pub fn attackers(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let either_color = self.leapers_attacking(square, color)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders();
        either_color & self.by_color(color)
    }

    /// Every square that `color` attacks, if `occupied` were the squares that block.
    #[inline]
    pub fn attacked_by(&self, color: Color, occupied: Bitboard) -> Bitboard {
        let mut attacked = attacks::pawns(color, self.pieces(color, Pawn))
            | attacks::knights(self.pieces(color, Knight))
            | attacks::kings(self.pieces(color, King));
        for square in self.diagonal_sliders() & self.by_color(color) {
            attacked |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & self.by_color(color) {
            attacked |= attacks::rook(square, occupied);
        }
        attacked
    }

    /// The board with its ranks reversed and its colours swapped.
    #[must_use]
    pub fn swap_sides(&self) -> Self {
        let [white, black] = self.colors.map(Bitboard::flip_ranks);
        Self { kinds: self.kinds.map(Bitboard::flip_ranks), colors: [black, white] }
    }

    /// The board with its files reversed.
    #[must_use]
    pub fn flip_files(&self) -> Self {
        Self {
            kinds: self.kinds.map(Bitboard::flip_files),
            colors: self.colors.map(Bitboard::flip_files),
        }
    }

    /// The sliders, of either side, that would attack `square` on an empty board.
    #[inline]
    pub(crate) fn sliders_aligned_with(&self, square: Square) -> Bitboard {
        attacks::bishop_rays(square) & self.diagonal_sliders()
            | attacks::rook_rays(square) & self.straight_sliders()
    }

    /// The pawns, knights and kings that would attack `square` if they were `color`'s.
    #[inline]
    pub(crate) fn leapers_attacking(&self, square: Square, color: Color) -> Bitboard {
        attacks::pawn(!color, square) & self.by_kind(Pawn)
            | attacks::knight(square) & self.by_kind(Knight)
            | attacks::king(square) & self.by_kind(King)
    }

    /// The board after `piece` has moved, and taken whatever stood on `to`.
    #[inline(always)]
    pub(crate) fn with_move(&self, piece: Piece, from: Square, to: Square) -> Self {
        let (holds_piece, path) =
            (&HOLDING[piece.color.index()][piece.kind.index()], Bitboard::from(from) | to);
        let moved =
            |squares: Bitboard, holds: Bitboard| squares & !Bitboard::from(to) ^ holds & path;
        Self {
            kinds: array::from_fn(|kind| moved(self.kinds[kind], holds_piece.kinds[kind])),
            colors: array::from_fn(|color| moved(self.colors[color], holds_piece.colors[color])),
        }
    }

    #[inline]
    pub(crate) fn toggle(&mut self, piece: Piece, squares: Bitboard) {
        self.kinds[piece.kind.index()] ^= squares;
        self.colors[piece.color.index()] ^= squares;
    }

    /// Spells the kind's index bit by bit, since a search would branch unpredictably.
    #[inline]
    pub(crate) fn kind_on_occupied(&self, square: Square) -> PieceKind {
        let [_, knights, bishops, rooks, queens, kings] = self.kinds;
        let bit = |squares: Bitboard| usize::from(squares.contains(square));
        let index =
            bit(knights | rooks | kings) | bit(bishops | rooks) << 1 | bit(queens | kings) << 2;
        static KINDS: [PieceKind; 8] = [Pawn, Knight, Bishop, Rook, Queen, King, King, King];
        KINDS[index]
    }
}

/// For each piece, a board filled with it: the masks of the bitboards that hold such a piece.
static HOLDING: [[Board; 6]; 2] = {
    let mut boards = [[Board::EMPTY; 6]; 2];
    let mut index = 0;
    while index < 12 {
        let (color, kind) = (index / 6, index % 6);
        boards[color][kind].colors[color] = Bitboard::FULL;
        boards[color][kind].kinds[kind] = Bitboard::FULL;
        index += 1;
    }
    boards
};

impl FromIterator<(Square, Piece)> for Board {
    fn from_iter<I: IntoIterator<Item = (Square, Piece)>>(pieces: I) -> Self {
        let mut board = Self::EMPTY;
        for (square, piece) in pieces {
            board.put(square, piece);
        }
        board
    }
}
