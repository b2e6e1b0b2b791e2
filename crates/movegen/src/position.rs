use std::hash::{Hash, Hasher};

use crate::PieceKind::{King, Pawn};
use crate::{Bitboard, Board, Castling, Color, Move, PieceKind, Setup, Square, Wing};
use crate::{attacks, zobrist};

/// A position to which the rules apply: one king a side, no pawn on a back rank, the waiting side
/// not in check, and rights that agree with the board. As text, it is a FEN.
///
/// It is small, so moves are undone by keeping the old copy. Two positions are equal when they
/// [repeat](Self::repeats) each other and have the same move counters.
///
/// ```
/// use plyforge_movegen::Position;
///
/// let mut position = Position::START;
/// for text in ["f2f3", "e7e5", "g2g4", "d8h4"] {
///     let mv = position.find_uci(text.parse()?).ok_or("illegal move")?;
///     position.play(mv)?;
/// }
/// assert!(position.is_checkmate());
/// assert_eq!(position, "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) key: u64,
    pub(crate) checkers: Bitboard,
    pub(crate) castling_rooks: Bitboard,
    pub(crate) halfmove_clock: u32,
    pub(crate) fullmove_number: u32,
    pub(crate) side_to_move: Color,
    pub(crate) skipped_square: Option<Square>,
    pub(crate) en_passant: Option<Square>,
    pub(crate) chess960: bool,
}

impl Position {
    /// The start of a standard game.
    pub const START: Self = {
        let castling_rooks = Board::START.by_kind(PieceKind::Rook);
        Self::with_nothing_pending(&Setup {
            castling_rooks,
            ..Setup::new(Board::START, Color::White)
        })
    };

    /// Its parts, to be edited.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.board,
            side_to_move: self.side_to_move,
            castling_rooks: self.castling_rooks,
            en_passant: self.skipped_square,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
            chess960: self.chess960,
        }
    }

    /// Where the pieces stand.
    #[inline]
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// Who moves next.
    #[inline]
    pub const fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The square of one side's king.
    #[inline]
    pub const fn king(&self, color: Color) -> Square {
        Square::from_low_bits(self.board.pieces(color, King).0.trailing_zeros() as usize)
    }

    /// The rooks, of both sides, that may still castle.
    #[inline]
    pub const fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The rook with which `color` may still castle on `wing`.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        let rooks = self.castling_rooks & self.board.by_color(color);
        rooks.into_iter().find(|&rook| Castling::new(self.king(color), rook).wing() == wing)
    }

    /// The square on which a pawn can be taken en passant, only if that capture is legal.
    #[inline]
    pub const fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// The square that a pawn has just stepped over, whether or not it can be taken there.
    #[inline]
    pub const fn skipped_square(&self) -> Option<Square> {
        self.skipped_square
    }

    /// Plies since the last capture or pawn move.
    #[inline]
    pub const fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The number of the move to be played, from one.
    #[inline]
    pub const fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// Whether its castling is written in the Chess960 way. The moves are the same either way.
    #[inline]
    pub const fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// The same position, with castling written in the Chess960 way.
    #[must_use]
    pub const fn into_chess960(self) -> Self {
        Self { chess960: true, ..self }
    }

    /// Its Zobrist key, the same for positions that [repeat](Self::repeats) each other.
    #[inline]
    pub const fn key(&self) -> u64 {
        self.key
    }

    /// Whether the two are the same position under FIDE's Article 9.2.3: the same side to move,
    /// pieces, castling rights and legal en passant.
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        self.key == other.key
            && self.board == other.board
            && self.side_to_move == other.side_to_move
            && self.castling_rooks == other.castling_rooks
            && self.en_passant == other.en_passant
    }

    /// The pieces that give check.
    #[inline]
    pub const fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline]
    pub const fn is_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    /// Whether the side to move has no move and is not in check.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_legal_move()
    }

    /// The pieces of `color` that alone shield their king from an enemy slider.
    #[inline]
    pub fn pinned(&self, color: Color) -> Bitboard {
        let (board, king) = (&self.board, self.king(color));
        let mut shields = Bitboard::EMPTY;
        for slider in board.sliders_aligned_with(king) & board.by_color(!color) {
            let blockers = attacks::between(king, slider) & board.occupied();
            shields |= if blockers.has_several() { Bitboard::EMPTY } else { blockers };
        }
        shields & board.by_color(color)
    }

    /// The kind of piece that a legal move takes.
    #[inline]
    pub fn captured(&self, mv: Move) -> Option<PieceKind> {
        if mv.is_en_passant() {
            return Some(Pawn);
        }
        self.board.kind_at(mv.to()).filter(|_| mv.castling().is_none())
    }

    /// Whether a legal move takes a piece.
    #[inline]
    pub fn is_capture(&self, mv: Move) -> bool {
        self.board.by_color(!self.side_to_move).contains(mv.to()) || mv.is_en_passant()
    }

    pub(crate) fn from_checked(setup: &Setup) -> Self {
        let mut position = Self::with_nothing_pending(setup);
        position.find_checkers();
        setup.en_passant.map_or(position, |skipped| position.with_double_step(skipped))
    }

    /// The position as if there were no check and no en passant.
    const fn with_nothing_pending(setup: &Setup) -> Self {
        Self {
            board: setup.board,
            key: zobrist::key(&setup.board, setup.side_to_move, setup.castling_rooks),
            checkers: Bitboard::EMPTY,
            castling_rooks: setup.castling_rooks,
            halfmove_clock: setup.halfmove_clock,
            fullmove_number: if setup.fullmove_number == 0 { 1 } else { setup.fullmove_number },
            side_to_move: setup.side_to_move,
            skipped_square: None,
            en_passant: None,
            chess960: setup.chess960,
        }
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.repeats(other)
            && self.halfmove_clock == other.halfmove_clock
            && self.fullmove_number == other.fullmove_number
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key);
    }
}
