//! Static exchange evaluation (SEE): who comes out ahead if both sides keep taking on one square.

use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Color, Move, Position, Square, attacks};

use crate::Score;
use crate::params::PIECE_VALUES;

fn value(kind: PieceKind) -> Score {
    PIECE_VALUES[kind.index()]
}

/// The material that a move wins before any reply.
#[inline]
pub(crate) fn gain(position: &Position, mv: Move) -> Score {
    let promotion = mv.promotion().map_or(Score(0), |kind| value(kind) - value(Pawn));
    position.captured(mv).map_or(Score(0), value) + promotion
}

/// Whether `mv` wins at least `threshold`, when each side takes with its cheapest piece and may
/// stop at will. Pins are ignored.
#[inline(always)]
pub(crate) fn at_least(position: &Position, mv: Move, threshold: Score) -> bool {
    let surplus = gain(position, mv) - threshold;
    if surplus < Score(0) {
        return false;
    }
    // What the side that took last would lack if its piece were taken for nothing.
    let at_risk = value(mv.promotion().unwrap_or(mv.kind())) - surplus;
    at_risk <= Score(0) || survives_exchange(position, mv, at_risk)
}

fn survives_exchange(position: &Position, mv: Move, mut at_risk: Score) -> bool {
    let (board, us, square) = (position.board(), position.side_to_move(), mv.to());
    let mut occupied = board.occupied() ^ mv.from();
    if mv.is_en_passant() {
        occupied ^= Square::new(square.file(), mv.from().rank());
    }
    let mut attackers = board.attackers(square, Color::White, occupied)
        | board.attackers(square, Color::Black, occupied);
    let mut taker = !us;
    loop {
        attackers &= occupied;
        let own = attackers & board.by_color(taker);
        let cheapest = |kind| Some((kind, (own & board.by_kind(kind)).first()?));
        let Some((kind, from)) =
            [Pawn, Knight, Bishop, Rook, Queen, King].into_iter().find_map(cheapest)
        else {
            return taker != us;
        };
        if kind == King {
            return (taker == us) == (attackers == own);
        }
        // We need only reach the threshold; the opponent must get us below it.
        at_risk = value(kind) - at_risk;
        if at_risk < Score(i32::from(taker == us)) {
            return taker == us;
        }
        occupied ^= from;
        attackers |= attacks::bishop(square, occupied) & board.diagonal_sliders()
            | attacks::rook(square, occupied) & board.straight_sliders();
        taker = !taker;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_come_to_what_counting_by_hand_gives() {
        for (fen, mv, outcome) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", 100 - 500),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100 - 500),
            ("4k3/8/4p3/3n4/8/2N5/8/3RK3 w - - 0 1", "c3d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", 0),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", "b7b8q", -100),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - - 0 1", "c3d5", -320),
            ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", 0),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = position.find_uci(mv.parse().unwrap()).unwrap();
            assert!(at_least(&position, mv, Score(outcome)), "{fen}");
            assert!(!at_least(&position, mv, Score(outcome + 1)), "{fen}");
        }
    }
}
