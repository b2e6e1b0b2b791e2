//! The line from the start of the game to the node being searched.

use plyforge_movegen::{Bitboard, Move, PieceKind, Position};

use crate::Score;
use crate::depth::MAX_PLY;
use crate::history::{Context, PieceTo, Recent};

/// What the search notes at one ply, for the plies above and below it.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The move that led here.
    pub(crate) piece_to: PieceTo,
    /// The same in full, if it is a quiet move of the main search.
    pub(crate) quiet_move: Option<(Context, Move)>,
    occupied: Bitboard,
    /// How many plies back the last null move, or the oldest known position, lies.
    known_plies: usize,
    /// The corrected evaluation, unless the side to move is in check.
    pub(crate) evaluation: Option<Score>,
    /// The quiet move that last caused a cut-off at this ply.
    pub(crate) killer: Option<Move>,
    /// How many nodes at this ply have cut off, below the present one two plies back.
    pub(crate) cutoffs: u8,
    /// By how many plies the move that led here is being reduced.
    pub(crate) reduction: i32,
    /// How many moves on the way here were extended twice.
    pub(crate) double_extensions: u8,
}

pub(crate) struct Path {
    /// The key of every position up to the present one.
    keys: Vec<u64>,
    /// A ring, so that looking back from the root finds blank frames.
    frames: [Frame; RING],
    ply: usize,
}

const RING: usize = (MAX_PLY + 8).next_power_of_two();

impl Path {
    pub(crate) fn new(earlier_keys: &[u64], root: &Position) -> Self {
        let blank = Frame {
            piece_to: PieceTo::NONE,
            quiet_move: None,
            occupied: root.board().occupied(),
            known_plies: earlier_keys.len(),
            evaluation: None,
            killer: None,
            cutoffs: 0,
            reduction: 0,
            double_extensions: 0,
        };
        Self { keys: [earlier_keys, &[root.key()]].concat(), frames: [blank; RING], ply: 0 }
    }

    /// The distance from the root.
    #[inline]
    pub(crate) fn ply(&self) -> usize {
        self.ply
    }

    /// The frame so many plies back.
    #[inline]
    pub(crate) fn back(&self, plies: usize) -> &Frame {
        &self.frames[self.ply.wrapping_sub(plies) % RING]
    }

    /// The frame so many plies ahead.
    #[inline]
    pub(crate) fn ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[(self.ply + plies) % RING]
    }

    #[inline]
    pub(crate) fn recent(&self) -> Recent {
        [0, 1, 3].map(|plies| self.back(plies).piece_to)
    }

    #[inline]
    pub(crate) fn follows_null_move(&self) -> bool {
        self.back(0).known_plies == 0
    }

    /// Steps to `next`, by a move or a null move.
    #[inline]
    pub(crate) fn push(&mut self, mv: Option<Move>, next: &Position) {
        let Frame { known_plies, double_extensions, .. } = *self.back(0);
        self.keys.push(next.key());
        self.ply += 1;
        let frame = self.ahead(0);
        frame.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::new(!next.side_to_move(), mv));
        (frame.quiet_move, frame.reduction) = (None, 0);
        frame.occupied = next.board().occupied();
        frame.known_plies = mv.map_or(0, |_| known_plies + 1);
        frame.double_extensions = double_extensions;
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.keys.pop();
        self.ply -= 1;
    }

    /// Whether the present position is drawn by repetition, the 50-move rule or lack of material.
    #[inline]
    pub(crate) fn is_draw(&self, position: &Position) -> bool {
        if position.halfmove_clock() >= 100 {
            return !position.is_checkmate();
        }
        self.is_repetition(position) || lacks_mating_material(position)
    }

    /// Upcoming repetition: whether one move leads back to a position of the search.
    #[inline]
    pub(crate) fn can_repeat(&self, position: &Position) -> bool {
        let Frame { known_plies, occupied, .. } = *self.back(0);
        let reach = known_plies.min(position.halfmove_clock() as usize);
        (3..self.ply.min(reach + 1)).step_by(2).any(|plies| {
            let changed = occupied ^ self.back(plies).occupied;
            let key = self.keys[self.keys.len() - 1 - plies];
            changed.len() == 2 && leads_to(position, changed, key)
        })
    }

    /// A position that came earlier in the search counts at once, since whoever could repeat it
    /// can do so again. One from the game must have come twice.
    #[inline]
    fn is_repetition(&self, position: &Position) -> bool {
        let reach = self.back(0).known_plies.min(position.halfmove_clock() as usize);
        let now = self.keys.len() - 1;
        let mut came_before = false;
        let mut plies_back = 4;
        while plies_back <= reach {
            if self.keys[now - plies_back] == position.key() {
                if plies_back < self.ply || came_before {
                    return true;
                }
                came_before = true;
            }
            plies_back += 2;
        }
        false
    }
}

/// Whether a move between two squares gives the position that has this key.
fn leads_to(position: &Position, squares: Bitboard, key: u64) -> bool {
    let fits = |mv: Move| squares.contains(mv.from()) && position.likely_key_after(mv) == key;
    (squares & position.board().by_color(position.side_to_move())).any()
        && position.quiet_moves().into_iter().any(fits)
}

/// Two kings and at most one minor piece.
#[inline]
fn lacks_mating_material(position: &Position) -> bool {
    let board = position.board();
    (board.by_kind(PieceKind::Pawn) | board.straight_sliders()).is_empty()
        && !(board.occupied() ^ board.by_kind(PieceKind::King)).has_several()
}
