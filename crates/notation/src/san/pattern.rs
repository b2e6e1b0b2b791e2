//! What a move's text says, and the moves that fit it.

use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, File, Move, Position, Rank, Square, UciMove, Wing, attacks};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Castle(Wing),
    /// `Nbd7`, `e8=Q`: the usual kind.
    Step(Step),
    /// `g1f3`: both squares, and no piece.
    Squares(UciMove),
    /// `ed`: a pawn takes from one file to another.
    Files(File, File),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(super) kind: PieceKind,
    /// Where the text allows the piece to stand.
    pub(super) from: Bitboard,
    pub(super) to: Square,
    pub(super) promotion: Option<PieceKind>,
}

/// The origins that each character between the piece and its target leaves open.
pub(super) const ORIGINS: [Bitboard; 256] = {
    let mut table = [Bitboard::EMPTY; 256];
    table[b'x' as usize] = Bitboard::FULL;
    let mut index = 0;
    while index < 8 {
        table[b'a' as usize + index] = Bitboard::file(File::ALL[index]);
        table[b'1' as usize + index] = Bitboard::rank(Rank::ALL[index]);
        index += 1;
    }
    table
};

/// The piece that each character names; a pawn, if none.
pub(super) const KINDS: [PieceKind; 256] = {
    let mut table = [Pawn; 256];
    table[b'N' as usize] = Knight;
    table[b'B' as usize] = Bishop;
    table[b'R' as usize] = Rook;
    table[b'Q' as usize] = Queen;
    table[b'K' as usize] = King;
    table
};

impl Pattern {
    /// Parses a move as the PGN standard writes it, with any sign of check.
    #[inline(always)]
    pub(crate) fn parse_checked(text: &[u8]) -> Option<Self> {
        match &text[..text.len() - usize::from(matches!(text.last(), Some(b'+' | b'#')))] {
            b"O-O" => Some(Self::Castle(Wing::Kingside)),
            b"O-O-O" => Some(Self::Castle(Wing::Queenside)),
            text => Self::parse(text),
        }
    }

    /// Parses English letters with no marks but `x` and `=`.
    #[inline(always)]
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let (text, promotion) = match *text {
            [ref text @ .., b'=', letter] => (text, Some(KINDS[usize::from(letter)])),
            _ => (text, None),
        };
        let [ref head @ .., file, rank] = *text else { return None };
        let to = square(file, rank)?;
        let kind = KINDS[usize::from(text[0])];
        let origin = &head[usize::from(kind != Pawn)..];
        let from = match *origin {
            [] if kind == Pawn => Bitboard::file(to.file()),
            [] => Bitboard::FULL,
            [one] => ORIGINS[usize::from(one)],
            [file, b'x'] => ORIGINS[usize::from(file)],
            [file, rank] | [file, rank, b'x'] => {
                let from = square(file, rank)?;
                if kind == Pawn {
                    return Some(Self::Squares(UciMove { from, to, promotion }));
                }
                from.into()
            }
            _ => return None,
        };
        from.any().then_some(Self::Step(Step { kind, from, to, promotion }))
    }

    /// The legal move that fits, unless there is none or more than one.
    #[inline(always)]
    pub(crate) fn only_move(self, position: &Position) -> Option<Move> {
        if let Self::Step(step) = self
            && let Some(from) = step.origins(position).single()
        {
            return step.move_from(from, position).filter(|&mv| position.is_legal(mv));
        }
        self.only_move_of_several(position)
    }

    /// Passes each legal move that fits to `found`.
    pub(super) fn for_each_move(self, position: &Position, mut found: impl FnMut(Move)) {
        let us = position.side_to_move();
        let mut try_move = |mv: Option<Move>| {
            if let Some(mv) = mv.filter(|&mv| position.is_legal(mv)) {
                found(mv);
            }
        };
        match self {
            Self::Castle(wing) => {
                let rook = position.castling_rook(us, wing);
                try_move(rook.map(|rook| Move::castle(position.king(us), rook)));
            }
            Self::Squares(uci) => try_move(position.find_uci(uci)),
            Self::Step(step) => {
                for from in step.origins(position) {
                    try_move(step.move_from(from, position));
                }
                try_move(step.as_castling(position));
            }
            Self::Files(from, to) => {
                for mv in position.captures_and_promotions() {
                    let fits = mv.from().file() == from && mv.to().file() == to;
                    try_move(Some(mv).filter(|mv| fits && mv.kind() == Pawn));
                }
            }
        }
    }

    #[inline(never)]
    fn only_move_of_several(self, position: &Position) -> Option<Move> {
        let (mut last, mut count) = (None, 0);
        self.for_each_move(position, |mv| (last, count) = (Some(mv), count + 1));
        last.filter(|_| count == 1)
    }
}

impl Step {
    /// The pieces that fit and could go there, their king's safety aside.
    #[inline(always)]
    pub(super) fn origins(self, position: &Position) -> Bitboard {
        let (us, board) = (position.side_to_move(), position.board());
        let reach = if self.kind == Pawn {
            let back = (!us).forward();
            let single = Bitboard::from(self.to).step(back);
            let double = (single & !board.occupied() & Rank::Third.relative_to(us)).step(back);
            single | double | attacks::pawn(!us, self.to)
        } else {
            attacks::of(self.kind.of(us), self.to, board.occupied())
        };
        reach & board.pieces(us, self.kind) & self.from
    }

    #[inline(always)]
    fn move_from(self, from: Square, position: &Position) -> Option<Move> {
        match self.promotion {
            Some(kind) => (self.kind == Pawn).then(|| Move::promote(from, self.to, kind)),
            None if position.en_passant() == Some(self.to) && self.kind == Pawn => {
                Some(Move::en_passant(from, self.to))
            }
            None => Some(Move::new(self.kind, from, self.to)),
        }
    }

    /// `Ke1-g1`, with both squares given.
    fn as_castling(self, position: &Position) -> Option<Move> {
        let from = self.from.single().filter(|_| self.kind == King)?;
        let mv = position.find_uci(UciMove { from, to: self.to, promotion: self.promotion })?;
        mv.castling().map(|_| mv)
    }
}

#[inline(always)]
pub(super) fn square(file: u8, rank: u8) -> Option<Square> {
    let file = File::from_index(file.wrapping_sub(b'a').into())?;
    Some(Square::new(file, Rank::from_index(rank.wrapping_sub(b'1').into())?))
}
