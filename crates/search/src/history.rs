//! What the search learns as it goes: which moves have lately caused cut-offs, and so should be
//! tried early, and how the evaluation errs.

use plyforge_movegen::{Bitboard, Color, Move, PieceKind, Position, Square};

use crate::params::{CORRECTION_LIMIT, HISTORY_LIMIT, correction_bonus, correction_divisor};
use crate::{Depth, Score};

/// A piece and the square that it goes to: a move, as far as histories tell moves apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceTo(u16);

impl PieceTo {
    /// Stands for a null move, and for the moves before the root.
    pub(crate) const NONE: Self = Self(2 * 6 * 64);
    pub(crate) const COUNT: usize = Self::NONE.index() + 1;

    #[inline]
    pub(crate) fn new(mover: Color, mv: Move) -> Self {
        Self(((mover.index() * 6 + mv.kind().index()) * 64 + mv.to().index()) as u16)
    }

    #[inline]
    pub(crate) fn is_to(self, square: Square) -> bool {
        self.index() < Self::NONE.index() && self.index() % 64 == square.index()
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The opponent's last move, and the mover's last two.
pub(crate) type Recent = [PieceTo; 3];

/// The circumstances in which a quiet move is made.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) mover: Color,
    /// The squares that the opponent attacks.
    pub(crate) threats: Bitboard,
    pub(crate) recent: Recent,
}

pub(crate) struct History {
    /// Butterfly history: by the mover, whether each of the two squares is attacked, and the squares.
    quiet: Box<[[i16; 64 * 64]; 2 * 4]>,
    /// Continuation history: by an earlier move and this one.
    continuation: Box<[[i16; PieceTo::COUNT]; PieceTo::COUNT]>,
    /// Capture history: by the move and its victim.
    noisy: Box<[[i16; 6]; PieceTo::COUNT]>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self { quiet: zeroed(), continuation: zeroed(), noisy: zeroed() }
    }

    #[inline]
    pub(crate) fn quiet(&self, context: &Context, mv: Move) -> i32 {
        let ((row, column), piece_to) = (quiet_index(context, mv), PieceTo::new(context.mover, mv));
        let after = |earlier: PieceTo| self.continuation[earlier.index()][piece_to.index()];
        let [theirs, ours, older] = context.recent.map(|earlier| i32::from(after(earlier)));
        i32::from(self.quiet[row][column]) + theirs + ours + older / 2
    }

    /// Rewards a quiet move whatever came before it.
    #[inline]
    pub(crate) fn reward_alone(&mut self, context: &Context, mv: Move, bonus: i32) {
        let (row, column) = quiet_index(context, mv);
        nudge(&mut self.quiet[row][column], bonus, HISTORY_LIMIT);
    }

    pub(crate) fn reward_quiet(&mut self, context: &Context, mv: Move, bonus: i32) {
        self.reward_alone(context, mv, bonus);
        self.reward_continuation(context, mv, bonus);
    }

    /// Rewards a quiet move only as a sequel to those that came before it.
    pub(crate) fn reward_continuation(&mut self, context: &Context, mv: Move, bonus: i32) {
        let piece_to = PieceTo::new(context.mover, mv);
        let [theirs, ours, older] = context.recent;
        for (earlier, bonus) in [(theirs, bonus), (ours, bonus), (older, bonus / 2)] {
            nudge(&mut self.continuation[earlier.index()][piece_to.index()], bonus, HISTORY_LIMIT);
        }
    }

    #[inline]
    pub(crate) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let (row, column) = noisy_index(position, mv);
        self.noisy[row][column].into()
    }

    pub(crate) fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let (row, column) = noisy_index(position, mv);
        nudge(&mut self.noisy[row][column], bonus, HISTORY_LIMIT);
    }
}

#[inline]
fn quiet_index(context: &Context, mv: Move) -> (usize, usize) {
    let attacked = |square| usize::from(context.threats.contains(square));
    let row = 4 * context.mover.index() + 2 * attacked(mv.from()) + attacked(mv.to());
    (row, 64 * mv.to().index() + mv.from().index())
}

#[inline]
fn noisy_index(position: &Position, mv: Move) -> (usize, usize) {
    // No king is ever taken, so its column is free for promotions that take nothing.
    let victim = position.captured(mv).unwrap_or(PieceKind::King);
    (PieceTo::new(position.side_to_move(), mv).index(), victim.index())
}

/// History gravity: adds `bonus`, less as the value nears `limit`, so that old news fades.
#[inline]
fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    *value += (bonus - i32::from(*value) * bonus.abs() / limit) as i16;
}

/// A table that is too large to be built on the stack.
fn zeroed<const ROWS: usize, const COLUMNS: usize>() -> Box<[[i16; COLUMNS]; ROWS]> {
    vec![[0; COLUMNS]; ROWS].try_into().expect("the length is right")
}

const INDEX_BITS: u32 = 14;
const FEATURES: usize = 5;

/// Correction history: how far the search has lately disagreed with the evaluation in positions
/// that have something in common with this one. By the feature, and its hash with the side to move.
pub(crate) struct Corrections(Box<[[i16; 1 << INDEX_BITS]; FEATURES]>);

impl Corrections {
    pub(crate) fn new() -> Self {
        Self(zeroed())
    }

    #[inline]
    pub(crate) fn get(&self, position: &Position, recent: Recent) -> Score {
        let values = self.0.iter().zip(indices(position, recent)).map(|(row, index)| row[index]);
        Score(values.map(i32::from).sum::<i32>() / correction_divisor())
    }

    pub(crate) fn learn(
        &mut self,
        position: &Position,
        recent: Recent,
        error: Score,
        depth: Depth,
    ) {
        let bonus = correction_bonus(error, depth);
        for (row, index) in self.0.iter_mut().zip(indices(position, recent)) {
            nudge(&mut row[index], bonus, CORRECTION_LIMIT);
        }
    }
}

/// The features are the pawns, White's pieces, Black's pieces, the kings with the minor pieces, and
/// the last two moves.
#[inline]
fn indices(position: &Position, recent: Recent) -> [usize; FEATURES] {
    let board = position.board();
    let pawns = board.by_kind(PieceKind::Pawn);
    let [white, black] = Color::ALL.map(|color| board.by_color(color));
    let pieces = |side| (!pawns & side).0 ^ (board.straight_sliders() & side).0.rotate_left(29);
    let minors = !pawns & !board.straight_sliders();
    let features = [
        (pawns & white).0 ^ (pawns & black).0.rotate_left(29),
        pieces(white),
        pieces(black),
        (minors & white).0 ^ (minors & black).0.rotate_left(29),
        (recent[0].index() * PieceTo::COUNT + recent[1].index()) as u64,
    ];
    features.map(|bits| {
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS);
        hash as usize ^ position.side_to_move().index()
    })
}
