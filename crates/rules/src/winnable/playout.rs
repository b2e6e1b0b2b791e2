//! The quick way to a mate: both sides play towards one, and never look back.
//!
//! Most positions from real games yield to the first try, in a few dozen plies.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Color, Move, Position, Square, attacks};

use super::geometry::{ahead, edge_distance, gap, steps_to_promote};
use super::is_won;

const TRIES: u64 = 8;
const MOST_PLIES: usize = 70;

/// A mating line, if one turns up. Minor pieces alone need more care than this takes.
pub(super) fn find_mate(root: &Position, winner: Color) -> Option<Vec<Move>> {
    let mut line = Vec::with_capacity(MOST_PLIES);
    (0..TRIES).any(|seed| play_out(*root, winner, seed, &mut line).is_some()).then_some(line)
}

fn play_out(mut position: Position, winner: Color, seed: u64, line: &mut Vec<Move>) -> Option<()> {
    line.clear();
    while line.len() < MOST_PLIES {
        let noise = (position.key() ^ (seed << 8 | line.len() as u64)).wrapping_mul(SCRAMBLE) | 1;
        let mv = Scene::new(&position, winner)?.choose(noise)?;
        line.push(mv);
        position.play_unchecked(mv);
        if is_won(&position, winner) {
            return Some(());
        }
    }
    None
}

const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
const MATE: i32 = 1000;

/// What a move's worth depends on.
struct Scene<'a> {
    position: &'a Position,
    winner: Color,
    /// The loser's king.
    target: Square,
    /// The winner's king.
    escort: Square,
    has_heavy_piece: bool,
}

impl<'a> Scene<'a> {
    fn new(position: &'a Position, winner: Color) -> Option<Self> {
        let board = position.board();
        let has_heavy_piece = (board.straight_sliders() & board.by_color(winner)).any();
        let (target, escort) = (position.king(!winner), position.king(winner));
        (has_heavy_piece || board.pieces(winner, Pawn).any()).then_some(Self {
            position,
            winner,
            target,
            escort,
            has_heavy_piece,
        })
    }

    /// The move that is worth most, give or take a little `noise`, which makes each try differ.
    fn choose(&self, noise: u64) -> Option<Move> {
        let mut best = (i32::MIN, None);
        let mut consider = |mv: Move, worth: i32| {
            let worth = worth + (noise.wrapping_mul(mv.to_bits().into()) >> 60) as i32;
            if worth > best.0 {
                best = (worth, Some(mv));
            }
        };
        let moves = self.position.legal_moves();
        if self.position.side_to_move() == self.winner {
            let checks = self.checking_squares();
            moves.iter().for_each(|&mv| consider(mv, self.worth_to_winner(mv, &checks)));
        } else {
            moves.iter().for_each(|&mv| consider(mv, self.worth_to_loser(mv)));
        }
        best.1
    }

    /// The squares from which each kind of piece would give check.
    fn checking_squares(&self) -> [Bitboard; 6] {
        let occupied = self.position.board().occupied();
        let diagonal = attacks::bishop(self.target, occupied);
        let straight = attacks::rook(self.target, occupied);
        let (pawn, knight) =
            (attacks::pawn(!self.winner, self.target), attacks::knight(self.target));
        [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Mate if possible; otherwise get a queen, clear defenders away and close in.
    fn worth_to_winner(&self, mv: Move, checks: &[Bitboard; 6]) -> i32 {
        let (from, to) = (mv.from(), mv.to());
        let gives_check = checks[mv.promotion().unwrap_or(mv.kind()).index()].contains(to);
        if gives_check && self.position.after(mv).is_checkmate() {
            return MATE;
        }
        let approach = gap(from, self.target) - gap(to, self.target);
        let worth = match mv.kind() {
            Pawn if mv.promotion() == Some(Queen) => 60,
            Pawn if self.has_heavy_piece => 8 - 2 * steps_to_promote(self.winner, to),
            Pawn if self.is_passed(to) => 50 - 3 * steps_to_promote(self.winner, to),
            Pawn => 10,
            King => 6 * approach,
            Knight | Bishop | Rook | Queen => 3 * approach.min(3),
        };
        let hangs = attacks::king(self.target).contains(to);
        worth + 12 * i32::from(self.position.is_capture(mv)) - 20 * i32::from(hangs)
    }

    /// Take nothing, and walk the king to an edge near the other king.
    fn worth_to_loser(&self, mv: Move) -> i32 {
        let (from, to) = (mv.from(), mv.to());
        let pawns = self.position.board().pieces(self.winner, Pawn);
        let worth = match mv.kind() {
            King => {
                let exposure = |square| 5 * gap(square, self.escort) + 14 * edge_distance(square);
                4 + exposure(from) - exposure(to)
            }
            // Taking this piece gets a pawn off a blocked file.
            _ if !self.has_heavy_piece && attacks::pawns(self.winner, pawns).contains(to) => 30,
            _ if mv.promotion().is_some() => -10,
            _ => 0,
        };
        worth - 60 * i32::from(self.position.is_capture(mv))
    }

    fn is_passed(&self, pawn: Square) -> bool {
        (ahead(self.winner, pawn) & self.position.board().by_kind(Pawn)).is_empty()
    }
}
