//! Seeded material for the property tests.

use fastrand::Rng;
use plyforge_movegen::{Move, Position};
use plyforge_notation::double_chess960_start;

/// Many like pieces and pawns about to promote, which games seldom reach.
const CROWDED: &str = "1k6/1P2n1P1/2n3n1/Q2Q4/2n3n1/Q2Q3K/1p4p1/R6R b - - 7 40";

pub(crate) fn start(rng: &mut Rng) -> Position {
    match rng.u8(..3) {
        0 => Position::START,
        1 => double_chess960_start(rng.u16(..960), rng.u16(..960)).unwrap(),
        _ => CROWDED.parse().unwrap(),
    }
}

/// Castles and takes en passant whenever it can, as those are rare.
pub(crate) fn legal_move(rng: &mut Rng, position: &Position) -> Option<Move> {
    let moves = position.legal_moves();
    let rare = moves.iter().find(|mv| mv.castling().is_some() || mv.is_en_passant());
    rare.or_else(|| rng.choice(moves.iter())).copied()
}

/// The positions of some random games.
pub(crate) fn positions(seed: u64, games: usize) -> Vec<Position> {
    let mut rng = Rng::with_seed(seed);
    let mut positions = Vec::new();
    for _ in 0..games {
        let first = start(&mut rng);
        let next = |position: &Position| Some(position.after(legal_move(&mut rng, position)?));
        positions.extend(std::iter::successors(Some(first), next).take(60));
    }
    positions
}

/// Up to `length` of `pieces`, joined.
pub(crate) fn text(rng: &mut Rng, pieces: &[&str], length: usize) -> String {
    (0..rng.usize(..=length)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}
