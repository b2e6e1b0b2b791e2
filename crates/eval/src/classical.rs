//! An evaluation made of chess terms, each with a weight for the middlegame and one for the
//! endgame.
//!
//! The terms come in three groups, by how often they are worked out: material and squares are
//! updated move by move, pawns and kings are cached, and the pieces' activity is found afresh.

mod activity;
mod pawns;
pub(crate) mod terms;
pub(crate) mod weight;
pub(crate) mod weights;

use plyforge_movegen::{Backend, Board, Color, Move, Piece, PieceKind, Position, Square};

use self::pawns::PawnCache;
use self::terms::{MATERIAL, SQUARES, TEMPO, Tally};
use self::weight::{Taper, Weight};
use crate::backend::Cpu;
use crate::{Evaluator, change, endings};

/// Material, piece squares, pawn structure, mobility, threats and king safety, tuned on self-play.
#[derive(Clone, Debug)]
pub struct Classical {
    /// Material and squares, for White, at each ply of the line.
    accumulators: Vec<Weight>,
    pawns: PawnCache,
    cpu: Cpu,
}

impl Classical {
    /// An evaluator that uses the fastest instructions of this CPU.
    pub fn new() -> Self {
        Self::with_backend(Backend::best())
    }

    /// An evaluator that uses the instructions of `backend`, if this CPU has them, and otherwise
    /// portable ones. The scores are the same.
    pub fn with_backend(backend: Backend) -> Self {
        Self { accumulators: Vec::new(), pawns: PawnCache::new(), cpu: Cpu::new(backend) }
    }

    #[inline(always)]
    fn accumulator(&self) -> Weight {
        *self.accumulators.last().expect("`reset` starts the line")
    }

    #[inline(always)]
    fn add_up(&mut self, position: &Position) -> i32 {
        let mut sum = self.accumulator();
        let (structure, passed) = self.pawns.get(position);
        sum += structure;
        activity::tally(position, passed, &mut sum);
        sum.add(position.side_to_move(), TEMPO, 0, 1);

        let board = position.board();
        let for_white = taper(board, sum).blend(sum) + endings::king_hunt(position);
        if position.side_to_move() == Color::White { for_white } else { -for_white }
    }
}

impl Default for Classical {
    fn default() -> Self {
        Self::new()
    }
}

impl Evaluator for Classical {
    fn reset(&mut self, root: &Position) {
        let mut sum = Weight::ZERO;
        root.board().iter().for_each(|(square, piece)| place(piece, square, 1, &mut sum));
        self.accumulators.clear();
        self.accumulators.push(sum);
    }

    #[inline]
    fn push(&mut self, before: &Position, mv: Move) {
        let mut sum = self.accumulator();
        change::for_each(before, mv, |piece, square, count| place(piece, square, count, &mut sum));
        self.accumulators.push(sum);
    }

    #[inline]
    fn pop(&mut self) {
        self.accumulators.pop();
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        self.cpu.run_scalar(
            #[inline(always)]
            || self.add_up(position),
        )
    }
}

/// Tallies every term from scratch, unless the ending is one that a fixed rule scores.
pub(crate) fn tally_all(position: &Position, tally: &mut impl Tally) -> Option<()> {
    position.board().iter().for_each(|(square, piece)| place(piece, square, 1, tally));
    let passed = pawns::tally(position, tally);
    activity::tally(position, passed, tally);
    tally.add(position.side_to_move(), TEMPO, 0, 1);
    (endings::king_hunt(position) == 0).then_some(())
}

/// How much the two halves of `sum` count on this board.
#[inline(always)]
pub(crate) fn taper(board: &Board, sum: Weight) -> Taper {
    let count = |kind| board.by_kind(kind).len() as i32;
    let minors = count(PieceKind::Knight) + count(PieceKind::Bishop);
    let phase = minors + 2 * count(PieceKind::Rook) + 4 * count(PieceKind::Queen);
    let ahead = if sum.endgame() > 0 { Color::White } else { Color::Black };
    // With no lead, the endgame half is zero and its scale does not matter.
    Taper::new(phase, endings::winning_chances(board, ahead))
}

#[inline(always)]
fn place(piece: Piece, square: Square, count: i32, tally: &mut impl Tally) {
    let square = square.relative_to(piece.color);
    let from_edge = square.file().index().min(7 - square.file().index());
    let index = piece.kind.index() * 32 + square.rank().index() * 4 + from_edge;
    tally.add(piece.color, MATERIAL, piece.kind.index(), count);
    tally.add(piece.color, SQUARES, index, count);
}
