use std::fmt::{self, Write};

use plyforge_movegen::PieceKind::Pawn;
use plyforge_movegen::{Bitboard, Color, Move, Position, Wing, attacks};

use super::short_text::ShortText;
use crate::Language;

/// A legal move, ready to be written in Standard Algebraic Notation.
///
/// ```
/// use plyforge_movegen::{Move, PieceKind, Position, Square};
/// use plyforge_notation::{Language, San};
///
/// let san = San::new(&Position::START, Move::new(PieceKind::Knight, Square::G1, Square::F3));
/// assert_eq!(san.to_string(), "Nf3");
/// assert_eq!(san.language(Language::French).long().to_string(), "Cg1-f3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct San {
    mv: Move,
    names_file: bool,
    names_rank: bool,
    captures: bool,
    ending: &'static str,
    language: Language,
    is_long: bool,
}

/// A line of moves from `position`, with move numbers: `12... Nf6 13. e5`.
///
/// It stops after a move that is illegal.
pub fn san_line(position: &Position, moves: &[Move], language: Language) -> String {
    let mut position = *position;
    let mut line = String::new();
    for &mv in moves {
        let (number, san) =
            (position.fullmove_number(), San::new(&position, mv).language(language));
        let _ = match (position.side_to_move(), line.is_empty()) {
            (Color::White, true) => write!(line, "{number}. {san}"),
            (Color::White, false) => write!(line, " {number}. {san}"),
            (Color::Black, true) => write!(line, "{number}... {san}"),
            (Color::Black, false) => write!(line, " {san}"),
        };
        if position.play(mv).is_err() {
            break;
        }
    }
    line
}

impl San {
    /// The move in English, naming no more of its origin than tells it from other legal moves.
    pub fn new(position: &Position, mv: Move) -> Self {
        let mut next = *position;
        let ending = match next.play(mv) {
            Ok(()) if next.is_checkmate() => "#",
            Ok(()) if next.is_check() => "+",
            _ => "",
        };
        let captures = position.is_capture(mv);
        let (names_file, names_rank) = if mv.kind() == Pawn {
            (captures, false)
        } else {
            let rivals = rivals(position, mv);
            let shares_file = (rivals & mv.from().file()).any();
            let shares_rank = (rivals & mv.from().rank()).any();
            (rivals.any() && (shares_rank || !shares_file), shares_file)
        };
        let language = Language::English;
        Self { mv, names_file, names_rank, captures, ending, language, is_long: false }
    }

    /// With this language's piece letters.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// In long algebraic notation: `Ng1-f3`.
    pub fn long(self) -> Self {
        Self { names_file: true, names_rank: true, is_long: true, ..self }
    }

    fn push_step(&self, text: &mut ShortText) {
        let (from, to) = (self.mv.from(), self.mv.to());
        text.push_str(self.language.letter(self.mv.kind()));
        if self.names_file {
            text.push(from.file().letter());
        }
        if self.names_rank {
            text.push(from.rank().digit());
        }
        if self.captures || self.is_long {
            text.push(if self.captures { 'x' } else { '-' });
        }
        text.push(to.file().letter());
        text.push(to.rank().digit());
        if let Some(kind) = self.mv.promotion() {
            text.push('=');
            text.push_str(self.language.letter(kind));
        }
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = ShortText::default();
        match self.mv.castling().map(|castling| castling.wing()) {
            Some(Wing::Kingside) => text.push_str("O-O"),
            Some(Wing::Queenside) => text.push_str("O-O-O"),
            None => self.push_step(&mut text),
        }
        text.push_str(self.ending);
        f.pad(text.as_str())
    }
}

/// The other pieces of the same kind that may legally go to the same square.
fn rivals(position: &Position, mv: Move) -> Bitboard {
    let (piece, board) = (mv.kind().of(position.side_to_move()), position.board());
    let twins = board.pieces(piece.color, piece.kind) & !Bitboard::from(mv.from());
    let in_reach = twins & attacks::of(piece, mv.to(), board.occupied());
    in_reach
        .into_iter()
        .filter(|&from| position.is_legal(Move::new(piece.kind, from, mv.to())))
        .collect()
}
