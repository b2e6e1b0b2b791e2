//! Guesses at how far a position is from mate. They order the search, and never decide it.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, Position, Square, attacks};

use crate::winnable::geometry::{ahead, edge_distance, gap, steps_to_promote};

/// A way to go about mating.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// Get a queen or a rook and mate on an edge or, failing that, mate in a corner.
    Drive,
    /// Let the loser's own pieces shut their king in, wherever that can be done.
    Smother,
}

impl Plan {
    pub(super) const ALL: [Self; 2] = [Self::Drive, Self::Smother];

    /// Roughly, the moves that are still needed.
    pub(super) fn estimate(self, position: &Position, winner: Color) -> u32 {
        let (board, king) = (position.board(), position.king(!winner));
        let net = Net { board, winner, king };
        let escort = i32::from(position.king(winner).distance(king));
        let heavy = board.straight_sliders() & board.by_color(winner);
        let estimate = match self {
            Self::Drive if heavy.any() => {
                escort + net.flights() + edge_distance(king) + net.nearest(heavy) / 2
            }
            Self::Drive if board.pieces(winner, Pawn).any() => 16 + 2 * promotion(board, winner),
            Self::Drive => escort + 2 * net.corner() + net.finish(),
            Self::Smother => escort + 2 * net.flights() + net.scatter() / 4 + net.finish(),
        };
        estimate.unsigned_abs()
    }
}

/// The pieces round the king that is to be mated.
struct Net<'a> {
    board: &'a Board,
    winner: Color,
    king: Square,
}

impl Net<'_> {
    fn flights(&self) -> i32 {
        let attacked = self.board.attacked_by(self.winner, self.board.occupied() ^ self.king);
        (attacks::king(self.king) & !attacked & !self.board.by_color(!self.winner)).len() as i32
    }

    /// How far the king is from a corner in which it can be checked.
    fn corner(&self) -> i32 {
        const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);
        self.nearest(CORNERS & self.checkable())
    }

    /// How far the loser's pieces are from their king, all told.
    fn scatter(&self) -> i32 {
        self.pieces(!self.winner).into_iter().map(|square| gap(square, self.king)).sum()
    }

    /// What a mate by a minor piece needs, wherever it is given.
    fn finish(&self) -> i32 {
        let count = |kind| self.board.pieces(!self.winner, kind).len() as i32;
        let defenders = 4 * count(Queen) + 2 * count(Rook);
        self.blocker() + self.check() + defenders
    }

    /// How far the loser is from having a piece beside the king that will not spoil the mate.
    fn blocker(&self) -> i32 {
        let board = self.board;
        let harmless = match self.checkable() {
            Bitboard::FULL => !board.by_kind(Queen),
            one_colour => board.by_kind(Knight) | board.by_kind(Bishop) & !one_colour,
        };
        let blockers = harmless & self.pieces(!self.winner);
        if blockers.any() { self.nearest(blockers) } else { 14 + promotion(board, !self.winner) }
    }

    /// How far the winner is from giving check.
    fn check(&self) -> i32 {
        let knight = self.nearest(self.board.pieces(self.winner, Knight)).max(3) / 2;
        let is_on_wrong_colour = !self.checkable().contains(self.king);
        let has_only_pawns = self.pieces(self.winner).is_empty();
        knight + 2 * i32::from(is_on_wrong_colour) + 6 * i32::from(has_only_pawns)
    }

    /// The squares on which the winner's pieces can give check.
    fn checkable(&self) -> Bitboard {
        let (pieces, bishops) = (self.pieces(self.winner), self.board.by_kind(Bishop));
        let holds_all = |colour: &Bitboard| pieces.any() && pieces & bishops & *colour == pieces;
        let mut colours = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].into_iter();
        colours.find(holds_all).unwrap_or(Bitboard::FULL)
    }

    /// Neither pawns nor the king.
    fn pieces(&self, color: Color) -> Bitboard {
        self.board.by_color(color) & !self.board.by_kind(Pawn) & !self.board.by_kind(King)
    }

    fn nearest(&self, squares: Bitboard) -> i32 {
        squares.into_iter().map(|square| gap(square, self.king)).min().unwrap_or(0)
    }
}

/// How far `color` is from promoting. A pawn in the way counts for several moves.
fn promotion(board: &Board, color: Color) -> i32 {
    let distance = |pawn| {
        let count = |pieces: Bitboard| (ahead(color, pawn) & pieces).len() as i32;
        steps_to_promote(color, pawn) + count(board.occupied()) + 4 * count(board.by_kind(Pawn))
    };
    board.pieces(color, Pawn).into_iter().map(distance).min().unwrap_or(12)
}
