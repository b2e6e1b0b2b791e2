//! The inputs that depend on what the pieces attack. A network would need far more games to learn
//! these from the squares alone. Their meaning is a part of the file's format.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, PieceKind, Square, attacks};

use super::attack_maps::AttackMap;
use super::shape::PIECE_INPUTS;
use crate::spans::{ahead_of, beside};

/// A piece that is attacked or loose: by its kind, its cheapest attacker, and its defence.
const TARGETS: usize = 0;
/// By the kinds that can give a safe check, and the king's flight squares.
const CHECKS: usize = TARGETS + 5 * 7 * 4;
/// By whether there is a queen to attack, and the attacked and the weak squares around the king.
const KING_ZONE: usize = CHECKS + 16 * 4;
/// By whether a pawn's step can attack a piece, and a knight's the queen or a rook.
const NEXT_THREATS: usize = KING_ZONE + 2 * 9 * 4;
/// By the kind, and the safe squares that its pieces reach.
const MOBILITY: usize = NEXT_THREATS + 8;
/// By the pawn's rank, and how free its way is.
const PASSED: usize = MOBILITY + 4 * 16;
/// By a passed pawn's rank from the fourth on, and each king's distance from the square before it.
const RACES: usize = PASSED + 8 * 4;
/// The one piece between the king and a slider: by its kind, its side, and whether it is attacked twice.
const PINS: usize = RACES + 4 * 8 * 8;
const OF_A_SIDE: usize = PINS + 6 * 4;

/// How many such inputs there are: the mover's, and then the opponent's.
pub(crate) const THREAT_INPUTS: usize = 2 * OF_A_SIDE;

/// The inputs that are on. No board has as many as there is room for.
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    inputs: [u16; 256],
    count: u8,
}

impl Threats {
    /// Of a board that is turned so that White is to move.
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let mut threats = Self { inputs: [0; 256], count: 0 };
        let [white, black] = &AttackMap::both(board);
        Side { board, color: Color::White, own: white, enemy: black }.report(&mut threats);
        Side { board, color: Color::Black, own: black, enemy: white }.report(&mut threats);
        threats
    }

    /// Their rows among all the network's inputs.
    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.inputs[..self.count.into()]
    }

    #[inline(always)]
    fn push(&mut self, side: Color, input: usize) {
        self.inputs[usize::from(self.count)] =
            (PIECE_INPUTS + OF_A_SIDE * side.index() + input) as u16;
        self.count += 1;
    }
}

struct Side<'a> {
    board: &'a Board,
    color: Color,
    own: &'a AttackMap,
    enemy: &'a AttackMap,
}

impl Side<'_> {
    #[inline(always)]
    fn report(&self, threats: &mut Threats) {
        let Self { board, color, own, enemy } = *self;
        let king_of = |side| board.pieces(side, King).first().unwrap_or(Square::A1);
        let (king, enemy_king) = (king_of(color), king_of(!color));
        threats.push(color, CHECKS + self.checks(king));
        threats.push(color, KING_ZONE + self.king_zone());
        threats.push(color, NEXT_THREATS + self.next_threats());
        let safe = !board.by_color(color) & !enemy.by(Pawn);
        for (place, kind) in [Knight, Bishop, Rook, Queen].into_iter().enumerate() {
            threats.push(color, MOBILITY + 16 * place + (own.by(kind) & safe).len().min(15));
        }
        let men = board.by_color(color) & !board.by_kind(King);
        for square in men & (enemy.all | !own.all & !board.by_kind(Pawn)) {
            threats.push(color, TARGETS + self.target(square));
        }
        for next in self.passed_pawns().step(color.forward()) {
            let rank = next.rank().relative_to(color).index() - 1;
            let [near, far] = [king, enemy_king].map(|king| usize::from(king.distance(next)));
            threats.push(color, PASSED + rank * 4 + self.freedom(next));
            threats.push(color, RACES + (rank.saturating_sub(3) * 8 + near) * 8 + far);
        }
        let snipers = attacks::bishop_rays(king) & board.diagonal_sliders()
            | attacks::rook_rays(king) & board.straight_sliders();
        for sniper in snipers & board.by_color(!color) {
            if let Some(shield) = (attacks::between(king, sniper) & board.occupied()).single() {
                let at = |squares: Bitboard| usize::from(squares.contains(shield));
                let state = 2 * at(board.by_color(!color)) + at(enemy.twice);
                threats.push(color, PINS + 4 * self.kind_at(shield) + state);
            }
        }
    }

    /// Without a branch, as the kind is hard to predict.
    #[inline(always)]
    fn kind_at(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|it| self.board.by_kind(it));
        let at = |squares: Bitboard| usize::from(squares.contains(square));
        at(knights | rooks | kings) + 2 * at(bishops | rooks) + 4 * at(queens | kings)
    }

    #[inline(always)]
    fn pieces(&self, kind: PieceKind) -> Bitboard {
        self.board.pieces(self.color, kind)
    }

    #[inline(always)]
    fn target(&self, square: Square) -> usize {
        let at = |squares: Bitboard| usize::from(squares.contains(square));
        // Each kind that cannot take, with none cheaper that can, counts one.
        let (mut cheaper, mut attacker) = (Bitboard::EMPTY, 0);
        for kind in PieceKind::ALL {
            cheaper |= self.enemy.by(kind);
            attacker += at(!cheaper);
        }
        let holds = self.own.all & (self.own.twice | !self.enemy.twice);
        let defence = at(self.own.all) + at(holds | self.own.by(Pawn)) + at(self.own.by(Pawn));
        (self.kind_at(square) * 7 + attacker) * 4 + defence
    }

    /// What the enemy attacks, and at most the king defends.
    #[inline(always)]
    fn weak_squares(&self) -> Bitboard {
        self.own.by(King) & self.enemy.all & !self.own.twice
    }

    #[inline(always)]
    fn checks(&self, king: Square) -> usize {
        let (board, occupied) = (self.board, self.board.occupied());
        let safe =
            (!self.own.all | self.weak_squares() & self.enemy.twice) & !board.by_color(!self.color);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let by = |kind, from: Bitboard| usize::from((self.enemy.by(kind) & from & safe).any());
        let kinds = by(Knight, attacks::knight(king))
            | by(Bishop, diagonal) << 1
            | by(Rook, straight) << 2
            | by(Queen, diagonal | straight) << 3;
        let flights = self.own.by(King) & !board.by_color(self.color) & !self.enemy.all;
        kinds * 4 + flights.len().min(3)
    }

    #[inline(always)]
    fn king_zone(&self) -> usize {
        let has_queen = usize::from(self.board.pieces(!self.color, Queen).any());
        let attacked = (self.own.by(King) & self.enemy.all).len();
        (has_queen * 9 + attacked) * 4 + self.weak_squares().len().min(3)
    }

    #[inline(always)]
    fn next_threats(&self) -> usize {
        let (board, them) = (self.board, !self.color);
        let safe = !self.enemy.by(Pawn) & (self.own.all | !self.enemy.all) & !board.occupied();
        let steps = self.pieces(Pawn).step(self.color.forward()) & safe;
        let by_pawn =
            attacks::pawns(self.color, steps) & board.by_color(them) & !board.by_kind(Pawn);
        let by_knight = attacks::knights(self.own.by(Knight) & safe & !self.enemy.all);
        usize::from(by_pawn.any())
            | usize::from((by_knight & board.pieces(them, Queen)).any()) << 1
            | usize::from((by_knight & board.pieces(them, Rook)).any()) << 2
    }

    #[inline(always)]
    fn passed_pawns(&self) -> Bitboard {
        let guarded = ahead_of(self.board.pieces(!self.color, Pawn), !self.color);
        self.pieces(Pawn) & !(guarded | beside(guarded))
    }

    /// Whether the square before a pawn is empty, and safe, and its whole way too.
    #[inline(always)]
    fn freedom(&self, next: Square) -> usize {
        let (next, occupied) = (Bitboard::from(next), self.board.occupied());
        let barred = occupied | self.enemy.all & !self.own.all;
        usize::from((next & occupied).is_empty())
            + usize::from((next & barred).is_empty())
            + usize::from(((next | ahead_of(next, self.color)) & barred).is_empty())
    }
}

#[cfg(test)]
mod tests {
    use plyforge_movegen::Position;

    use super::*;

    #[test]
    fn a_position_has_the_inputs_that_looking_at_it_gives() {
        // A knight is pinned and defended by its king, two pieces are loose, and a pawn runs free.
        let position: Position = "4k3/3n4/8/1B5P/8/8/8/R5K1 w - - 0 1".parse().unwrap();
        let white = [
            CHECKS + 3,
            KING_ZONE,
            NEXT_THREATS,
            MOBILITY,
            MOBILITY + 16 + 8,
            MOBILITY + 32 + 12,
            MOBILITY + 48,
            TARGETS + (3 * 7 + 6) * 4,
            TARGETS + (2 * 7 + 6) * 4,
            PASSED + 4 * 4 + 3,
            RACES + (8 + 5) * 8 + 3,
        ];
        let black = [
            CHECKS + 0b0100 * 4 + 3,
            KING_ZONE + 4 + 1,
            NEXT_THREATS,
            MOBILITY + 6,
            MOBILITY + 16,
            MOBILITY + 32,
            MOBILITY + 48,
            TARGETS + (7 + 2) * 4 + 2,
            PINS + 4,
        ];
        let expected = white.into_iter().chain(black.map(|input| OF_A_SIDE + input));
        let expected = Vec::from_iter(expected.map(|input| (PIECE_INPUTS + input) as u16));
        assert_eq!(Threats::of(position.board()).rows(), expected);
    }
}
