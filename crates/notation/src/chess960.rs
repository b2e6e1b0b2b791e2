//! Chess960's start positions, in Scharnagl's numbering.

use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Board, Color, File, Position, Rank, Setup, Square};

const COUNT: u16 = 960;

/// The start position with this number, from 0 to 959. The standard one is 518.
///
/// ```
/// let position = plyforge_notation::chess960_start(0).unwrap();
/// assert_eq!(position.to_string(), "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1");
/// assert_eq!(plyforge_notation::chess960_number(&position), Some(0));
/// ```
pub fn chess960_start(number: u16) -> Option<Position> {
    double_chess960_start(number, number)
}

/// The start position of double Chess960 in which each side has the array with its number.
pub fn double_chess960_start(white: u16, black: u16) -> Option<Position> {
    let mut board = Board::EMPTY;
    for (color, number) in Color::ALL.into_iter().zip([white, black]) {
        for (file, kind) in File::ALL.into_iter().zip(back_rank(number)?) {
            board.put(Square::new(file, color.back_rank()), kind.of(color));
            board.put(Square::new(file, Rank::Second.relative_to(color)), Pawn.of(color));
        }
    }
    let mut setup = Setup::new(board, Color::White);
    setup.castling_rooks = board.by_kind(Rook);
    setup.chess960 = true;
    setup.to_position().ok()
}

/// The number of a start position.
pub fn chess960_number(position: &Position) -> Option<u16> {
    let kinds = File::ALL.map(|file| position.board().kind_at(Square::new(file, Rank::First)));
    let number =
        (0..COUNT).find(|&number| back_rank(number).is_some_and(|rank| rank.map(Some) == kinds))?;
    chess960_start(number)?.repeats(position).then_some(number)
}

/// The number's digits, in bases 4, 4, 6 and 10, place the bishops, the queen and the knights.
fn back_rank(number: u16) -> Option<[PieceKind; 8]> {
    let number = usize::from(number);
    let mut knight_pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left_knight, right_knight) = knight_pairs.nth(number / 96)?;

    let mut rank = [Pawn; 8];
    rank[number % 4 * 2 + 1] = Bishop;
    rank[number / 4 % 4 * 2] = Bishop;
    let queen = number / 16 % 6;
    let others = [
        (queen, Queen),
        (right_knight, Knight),
        (left_knight, Knight),
        (0, Rook),
        (0, King),
        (0, Rook),
    ];
    for (vacancy, kind) in others {
        *rank.iter_mut().filter(|kind| **kind == Pawn).nth(vacancy)? = kind;
    }
    Some(rank)
}
