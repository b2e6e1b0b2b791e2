use std::str::FromStr;

use super::{Contradiction, FenError};
use crate::PieceKind::{King, Rook};
use crate::{Board, Color, File, Piece, Position, Rank, Setup, Square};

impl Position {
    /// Reads a FEN, an X-FEN or a Shredder-FEN. The fields after the side to move may be left out.
    ///
    /// File letters in the castling field mean Chess960, as does `chess960`; then `KQkq` name the
    /// outermost rooks. [`str::parse`] does the same with `chess960` off.
    pub fn from_fen(text: &str, chess960: bool) -> Result<Self, FenError> {
        let mut first = None;
        let setup = Setup::from_fen(text, chess960, |found| first = first.or(Some(found)))?;
        let position = setup.to_position()?;
        first.map_or(Ok(position), |found| Err(FenError::Contradiction(found)))
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Self::from_fen(text, false)
    }
}

impl Setup {
    /// Reads the fields as [`Position::from_fen`] does, but leaves out each right that contradicts
    /// the board, and passes it to `dropped`.
    pub fn from_fen(
        text: &str,
        chess960: bool,
        mut dropped: impl FnMut(Contradiction),
    ) -> Result<Self, FenError> {
        let mut fields = text.split_ascii_whitespace();
        let board = fields.next().ok_or(FenError::Empty)?.parse()?;
        let mut setup = match fields.next() {
            Some("w") => Self::new(board, Color::White),
            Some("b") => Self::new(board, Color::Black),
            _ => return Err(FenError::SideToMove),
        };

        let castling = fields.next().filter(|&field| field != "-").unwrap_or_default();
        let is_file = |letter: char| File::from_letter(letter.to_ascii_lowercase()).is_some();
        setup.chess960 = chess960 || castling.contains(is_file);
        for letter in castling.chars() {
            if !is_file(letter) && !"KQkq".contains(letter) {
                return Err(FenError::CastlingCharacter(letter));
            }
            match setup.rook_named(letter) {
                Ok(rook) => setup.castling_rooks |= rook,
                Err(contradiction) => dropped(contradiction),
            }
        }

        if let Some(field) = fields.next().filter(|&field| field != "-") {
            match field.parse().map_err(|_| FenError::EnPassant)? {
                square if setup.allows_en_passant(square) => setup.en_passant = Some(square),
                square => dropped(Contradiction::EnPassant(square)),
            }
        }
        if let Some(field) = fields.next() {
            setup.halfmove_clock = field.parse().map_err(|_| FenError::HalfmoveClock)?;
        }
        if let Some(field) = fields.next() {
            setup.fullmove_number = field.parse().map_err(|_| FenError::FullmoveNumber)?;
        }
        fields.next().map_or(Ok(setup), |_| Err(FenError::TooManyFields))
    }

    fn rook_named(&self, letter: char) -> Result<Square, Contradiction> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let at_home = |kind| self.board.pieces(color, kind) & color.back_rank();
        let rooks = at_home(Rook);
        let rook = at_home(King).first().and_then(|king| match letter.to_ascii_lowercase() {
            'k' => rooks.last().filter(|&rook| rook > king),
            'q' => rooks.first().filter(|&rook| rook < king),
            file => (rooks & File::from_letter(file)?).first(),
        });
        let rook = rook.ok_or(Contradiction::CastlingWithoutPieces(letter))?;
        match self.castling(rook) {
            Some(castling) if self.chess960 || castling.is_standard() => Ok(rook),
            Some(_) => Err(Contradiction::CastlingNeedsChess960(letter)),
            None => Err(Contradiction::CastlingTwiceOnWing(letter)),
        }
    }
}

impl FromStr for Board {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let rank_count = text.split('/').count();
        if rank_count != 8 {
            return Err(FenError::RankCount(rank_count));
        }
        let mut board = Self::EMPTY;
        for (row, rank) in text.rsplit('/').zip(Rank::ALL) {
            let mut length = 0;
            for character in row.chars() {
                if let Some(empty @ 1..=8) = character.to_digit(10) {
                    length += empty as usize;
                    continue;
                }
                let piece = Piece::from_letter(character)
                    .ok_or(FenError::BoardCharacter(rank, character))?;
                if let Some(file) = File::from_index(length) {
                    board.toggle(piece, Square::new(file, rank).into());
                }
                length += 1;
            }
            if length != 8 {
                return Err(FenError::RankLength(rank, length));
            }
        }
        Ok(board)
    }
}
