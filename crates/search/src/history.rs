//! Which moves have lately caused cut-offs, and so should be tried early.

use plyforge_movegen::{Bitboard, Color, Move, PieceKind, Position};

use crate::params::HISTORY_LIMIT;

/// A piece and the square that it goes to: a move, as far as histories tell moves apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival(u16);

impl Arrival {
    /// Stands for a null move, and for the moves before the root.
    pub(crate) const NONE: Self = Self(2 * 6 * 64);
    pub(crate) const COUNT: usize = Self::NONE.index() + 1;

    #[inline]
    pub(crate) fn new(mover: Color, mv: Move) -> Self {
        Self(((mover.index() * 6 + mv.kind().index()) * 64 + mv.to().index()) as u16)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The circumstances in which a quiet move is made.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) mover: Color,
    /// The squares that the opponent attacks.
    pub(crate) threats: Bitboard,
    /// The opponent's last move, and the mover's.
    pub(crate) recent: [Arrival; 2],
}

pub(crate) struct History {
    /// By the mover, whether each of the two squares is attacked, and the squares.
    quiet: Box<[[i16; 64 * 64]; 2 * 4]>,
    /// By an earlier move and this one.
    continuation: Box<[[i16; Arrival::COUNT]; Arrival::COUNT]>,
    /// By the move and its victim.
    noisy: Box<[[i16; 6]; Arrival::COUNT]>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self { quiet: zeroed(), continuation: zeroed(), noisy: zeroed() }
    }

    #[inline]
    pub(crate) fn quiet(&self, context: &Context, mv: Move) -> i32 {
        let ((row, column), arrival) = (quiet_index(context, mv), Arrival::new(context.mover, mv));
        let after = |earlier: Arrival| self.continuation[earlier.index()][arrival.index()];
        let [last, before_last] = context.recent;
        i32::from(self.quiet[row][column]) + i32::from(after(last)) + i32::from(after(before_last))
    }

    /// Rewards a quiet move whatever came before it.
    #[inline]
    pub(crate) fn reward_alone(&mut self, context: &Context, mv: Move, bonus: i32) {
        let (row, column) = quiet_index(context, mv);
        nudge(&mut self.quiet[row][column], bonus, HISTORY_LIMIT);
    }

    pub(crate) fn reward_quiet(&mut self, context: &Context, mv: Move, bonus: i32) {
        self.reward_alone(context, mv, bonus);
        let arrival = Arrival::new(context.mover, mv);
        for earlier in context.recent {
            nudge(&mut self.continuation[earlier.index()][arrival.index()], bonus, HISTORY_LIMIT);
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
    (Arrival::new(position.side_to_move(), mv).index(), victim.index())
}

/// Adds `bonus`, less as the value nears `limit`, so that it never gets there and old news fades.
#[inline]
pub(crate) fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    *value += (bonus - i32::from(*value) * bonus.abs() / limit) as i16;
}

/// A table that is too large to be built on the stack.
pub(crate) fn zeroed<const ROWS: usize, const COLUMNS: usize>() -> Box<[[i16; COLUMNS]; ROWS]> {
    vec![[0; COLUMNS]; ROWS].try_into().expect("the length is right")
}
