//! The squares that pieces attack, and the lines between squares.
//!
//! A slider attacks up to and including the first occupied square of each ray, whoever holds it.

use crate::Direction::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
use crate::{Bitboard, Color, Direction, Piece, PieceKind, Square, magic};

/// The attacks of any piece.
#[inline]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind {
        PieceKind::Pawn => pawn(piece.color, square),
        PieceKind::Knight => knight(square),
        PieceKind::Bishop => bishop(square, occupied),
        PieceKind::Rook => rook(square, occupied),
        PieceKind::Queen => queen(square, occupied),
        PieceKind::King => king(square),
    }
}

/// The attacks of any piece on an empty board.
#[inline]
pub const fn on_empty_board(piece: Piece, square: Square) -> Bitboard {
    ON_EMPTY_BOARD[piece.color.index()][piece.kind.index()][square.index()]
}

/// The squares on which a pawn could capture.
#[inline]
pub const fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color.index()][square.index()]
}

/// The squares on which any of these pawns could capture.
#[inline]
pub const fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(match color {
        Color::White => pawns.step(NorthWest).0 | pawns.step(NorthEast).0,
        Color::Black => pawns.step(SouthWest).0 | pawns.step(SouthEast).0,
    })
}

/// A knight's attacks.
#[inline]
pub const fn knight(square: Square) -> Bitboard {
    KNIGHT[square.index()]
}

/// The attacks of all these knights.
#[inline]
pub const fn knights(knights: Bitboard) -> Bitboard {
    let (east, west) = (knights.step(East), knights.step(West));
    let one_file_away = east.0 | west.0;
    let two_files_away = east.step(East).0 | west.step(West).0;
    Bitboard(one_file_away << 16 | one_file_away >> 16 | two_files_away << 8 | two_files_away >> 8)
}

/// A king's attacks.
#[inline]
pub const fn king(square: Square) -> Bitboard {
    KING[square.index()]
}

/// The attacks of all these kings.
#[inline]
pub const fn kings(kings: Bitboard) -> Bitboard {
    let beside = kings.step(East).0 | kings.step(West).0;
    let row = Bitboard(beside | kings.0);
    Bitboard(beside | row.step(North).0 | row.step(South).0)
}

/// A bishop's attacks.
#[inline]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    magic::bishop(square, occupied)
}

/// A rook's attacks.
#[inline]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    magic::rook(square, occupied)
}

/// A queen's attacks.
#[inline]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// A bishop's attacks on an empty board.
#[inline]
pub const fn bishop_rays(square: Square) -> Bitboard {
    BISHOP_RAYS[square.index()]
}

/// A rook's attacks on an empty board.
#[inline]
pub const fn rook_rays(square: Square) -> Bitboard {
    ROOK_RAYS[square.index()]
}

/// The squares strictly between two that share a rank, file or diagonal; otherwise none.
#[inline]
pub const fn between(a: Square, b: Square) -> Bitboard {
    BETWEEN[a.index()][b.index()]
}

/// The whole rank, file or diagonal through two different squares, if they share one.
#[inline]
pub const fn line(a: Square, b: Square) -> Bitboard {
    LINE[a.index()][b.index()]
}

/// Builds a table at compile time from an expression for each square.
macro_rules! by_square {
    ($blank:expr, |$square:ident| $entry:expr) => {{
        let mut table = [$blank; 64];
        let mut index = 0;
        while index < 64 {
            let $square = Square::ALL[index];
            table[index] = $entry;
            index += 1;
        }
        table
    }};
    (|$square:ident| $entry:expr) => {
        by_square!(Bitboard::EMPTY, |$square| $entry)
    };
}

type Table = [Bitboard; 64];

static PAWN: [Table; 2] = [
    by_square!(|square| pawns(Color::White, Bitboard::square(square))),
    by_square!(|square| pawns(Color::Black, Bitboard::square(square))),
];
static KNIGHT: Table = by_square!(|square| knights(Bitboard::square(square)));
static KING: Table = by_square!(|square| kings(Bitboard::square(square)));
static BISHOP_RAYS: Table =
    by_square!(|square| Bitboard(axis(square, NorthEast) | axis(square, NorthWest)));
static ROOK_RAYS: Table = by_square!(|square| Bitboard(axis(square, North) | axis(square, East)));
static ON_EMPTY_BOARD: [[Table; 6]; 2] = {
    let queen = by_square!(|square| Bitboard(bishop_rays(square).0 | rook_rays(square).0));
    [
        [PAWN[0], KNIGHT, BISHOP_RAYS, ROOK_RAYS, queen, KING],
        [PAWN[1], KNIGHT, BISHOP_RAYS, ROOK_RAYS, queen, KING],
    ]
};
static BETWEEN: [Table; 64] = by_square!([Bitboard::EMPTY; 64], |square| lines_from(square).0);
static LINE: [Table; 64] = by_square!([Bitboard::EMPTY; 64], |square| lines_from(square).1);

/// The squares from `square` to the edge, both in `direction` and against it.
const fn axis(square: Square, direction: Direction) -> u64 {
    let (mut ahead, mut behind) = (Bitboard::square(square), Bitboard::square(square));
    let mut squares = 0;
    while ahead.any() || behind.any() {
        (ahead, behind) = (ahead.step(direction), behind.step(direction.opposite()));
        squares |= ahead.0 | behind.0;
    }
    squares
}

/// The rows of [`BETWEEN`] and [`LINE`] for one square.
const fn lines_from(from: Square) -> (Table, Table) {
    let (mut between, mut line) = ([Bitboard::EMPTY; 64], [Bitboard::EMPTY; 64]);
    let mut index = 0;
    while index < Direction::ALL.len() {
        let direction = Direction::ALL[index];
        let whole = Bitboard(axis(from, direction) | Bitboard::square(from).0);
        let mut passed = 0;
        let mut reached = Bitboard::square(from).step(direction);
        while let Some(to) = reached.first() {
            (between[to.index()], line[to.index()]) = (Bitboard(passed), whole);
            passed |= reached.0;
            reached = reached.step(direction);
        }
        index += 1;
    }
    (between, line)
}
