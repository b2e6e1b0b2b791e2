//! Playing through a recorded game, whose moves name their piece and target but not their origin.
//!
//! Nothing here branches on the kind of piece, which no CPU can predict in such a game. Nor does it
//! look up sliding attacks: beside a stream of text, their table does not stay in cache.

use std::hint::select_unpredictable;

use crate::PieceKind::{King, Pawn};
use crate::play::skipped_by;
use crate::{Bitboard, Color, Move, PieceKind, Position, Rank, Square, attacks, zobrist};

/// What algebraic notation says of a move that is not castling, en passant or a promotion.
///
/// ```
/// use plyforge_movegen::{Bitboard, PieceKind, Position, Square, Step};
///
/// let knight_to = |to| Step { kind: PieceKind::Knight, from: Bitboard::FULL, to };
/// let mut position = Position::START;
/// assert_eq!(position.find_step(knight_to(Square::F3)).unwrap().from(), Square::G1);
/// assert_eq!(position.play_steps([Square::F3, Square::F6, Square::A8].map(knight_to)), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The kind of piece that moves.
    pub kind: PieceKind,
    /// Where it may stand.
    pub from: Bitboard,
    /// Where it goes.
    pub to: Square,
}

impl Position {
    /// The move that fits `step`, if it is legal and no other piece, pinned or not, could make it.
    #[inline]
    pub fn find_step(&self, step: Step) -> Option<Move> {
        self.origin(step).map(|from| Move::new(step.kind, from, step.to))
    }

    /// Plays steps until [`Self::find_step`] would find none, and returns how many it played.
    ///
    /// Only the board is kept up along the way, which halves the cost of a long run.
    #[inline(always)]
    pub fn play_steps(&mut self, steps: impl IntoIterator<Item = Step>) -> usize {
        let before = *self;
        let (mut touched, mut clock) = (Bitboard::EMPTY, u64::from(self.halfmove_clock));
        let (mut last, mut count) = (None, 0);
        for step in steps {
            let Some(from) = self.origin(step) else { break };
            let resets_clock = (step.kind == Pawn) | self.board.occupied().contains(step.to);
            clock = select_unpredictable(resets_clock, 0, clock + 1);
            self.board = self.board.with_move(step.kind.of(self.side_to_move), from, step.to);
            self.side_to_move = !self.side_to_move;
            touched |= Bitboard::from(from) | step.to;
            (last, count) = (Some((step.kind, from, step.to)), count + 1);
        }
        if let Some((kind, from, to)) = last {
            self.halfmove_clock = clock.try_into().unwrap_or(u32::MAX);
            self.catch_up(&before, count, touched);
            if let Some(skipped) = skipped_by(Move::new(kind, from, to)) {
                *self = self.with_double_step(skipped);
            }
        }
        count
    }

    /// Works out the rest from the board, `plies` after `before`.
    fn catch_up(&mut self, before: &Self, plies: usize, touched: Bitboard) {
        let moves = (plies + usize::from(before.side_to_move == Color::Black)) / 2;
        let moves = moves.try_into().unwrap_or(u32::MAX);
        self.fullmove_number = self.fullmove_number.saturating_add(moves);
        self.castling_rooks &= !touched;
        for color in Color::ALL.into_iter().filter(|&color| touched.contains(before.king(color))) {
            self.castling_rooks &= !Bitboard::from(color.back_rank());
        }
        (self.skipped_square, self.en_passant) = (None, None);
        self.key = zobrist::key(&self.board, self.side_to_move, self.castling_rooks);
        self.find_checkers();
    }

    /// Needs only the board and the side to move.
    #[inline(always)]
    fn origin(&self, Step { kind, from, to }: Step) -> Option<Square> {
        let (us, board) = (self.side_to_move, &self.board);
        let (takes, occupied) = (board.by_color(!us).contains(to), board.occupied());
        let reach = REACH[us.index()][usize::from(takes)][kind.index()][to.index()];
        let mut able = reach & from & board.pieces(us, kind);
        if able.has_several() {
            let is_clear = |&from: &Square| (attacks::between(from, to) & occupied).is_empty();
            able = able.into_iter().filter(is_clear).collect();
        }
        let from = able.single()?;
        let obstacles = attacks::between(from, to) & occupied | board.by_color(us) & to;
        let king = select_unpredictable(kind == King, to, self.king(us));
        let enemies = board.by_color(!us) & !Bitboard::from(to);
        (obstacles.is_empty() && !self.is_attacked(king, enemies, occupied ^ from | to))
            .then_some(from)
    }

    #[inline(always)]
    fn is_attacked(&self, square: Square, enemies: Bitboard, occupied: Bitboard) -> bool {
        let leapers = self.board.leapers_attacking(square, !self.side_to_move);
        let sliders = self.board.sliders_aligned_with(square);
        let is_clear = |slider| (attacks::between(square, slider) & occupied).is_empty();
        (leapers & enemies).any() || (sliders & enemies).into_iter().any(is_clear)
    }
}

/// By colour, by whether it takes, by kind and by target: where a piece could come from, if nothing
/// were in its way.
static REACH: [[[[Bitboard; 64]; 6]; 2]; 2] = [
    [reach(Color::White, false), reach(Color::White, true)],
    [reach(Color::Black, false), reach(Color::Black, true)],
];

const fn reach(us: Color, takes: bool) -> [[Bitboard; 64]; 6] {
    let mut table = [[Bitboard::EMPTY; 64]; 6];
    let mut index = 0;
    while index < 64 {
        let to = Square::ALL[index];
        let (diagonal, straight) = (attacks::bishop_rays(to), attacks::rook_rays(to));
        let queen = Bitboard(diagonal.0 | straight.0);
        let pawn = pawn_reach(us, takes, to);
        let by_kind = [pawn, attacks::knight(to), diagonal, straight, queen, attacks::king(to)];
        let mut kind = 0;
        while kind < 6 {
            table[kind][index] = by_kind[kind];
            kind += 1;
        }
        index += 1;
    }
    table
}

const fn pawn_reach(us: Color, takes: bool, to: Square) -> Bitboard {
    let them = Color::ALL[1 - us.index()];
    let behind = Bitboard::square(to).step(them.forward());
    let skipped = Bitboard(behind.0 & Bitboard::rank(Rank::Third.relative_to(us)).0);
    if Bitboard::BACK_RANKS.contains(to) {
        Bitboard::EMPTY
    } else if takes {
        attacks::pawn(them, to)
    } else {
        Bitboard(behind.0 | skipped.step(them.forward()).0)
    }
}
