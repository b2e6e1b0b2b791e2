//! The TT and the histories.

use std::collections::BTreeMap;

use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Color, Move, Position};

use super::is_mate;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) mv: Option<Move>,
    pub(super) score: i32,
    pub(super) is_at_least: bool,
    pub(super) is_at_most: bool,
    pub(super) depth: i32,
    pub(super) evaluation: i32,
    pub(super) tt_pv: bool,
}

impl Entry {
    pub(super) fn decides(&self, threshold: i32) -> bool {
        if self.score >= threshold { self.is_at_least } else { self.is_at_most }
    }

    fn delayed_by(self, plies: i32) -> Self {
        let delay = if is_mate(self.score) { self.score.signum() * plies } else { 0 };
        Self { score: self.score - delay, ..self }
    }
}

/// The buckets in use of a table of 1 MiB, whose clashes are a part of the result.
#[derive(Default)]
pub(super) struct Tt(BTreeMap<u64, [(u16, Option<Entry>); 3]>);

impl Tt {
    pub(super) fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let (_, entry) = self.0.get(&(key >> 49))?.iter().find(|(tag, _)| *tag == key as u16)?;
        Some((*entry)?.delayed_by(ply as i32))
    }

    pub(super) fn put(&mut self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.0.entry(key >> 49).or_default();
        let found = bucket.iter().position(|(tag, _)| *tag == key as u16);
        if let Some(old) = found.and_then(|slot| bucket[slot].1) {
            let is_exact = entry.is_at_least && entry.is_at_most;
            if old.depth >= entry.depth + 4 + 2 * i32::from(entry.tt_pv) && !is_exact {
                return;
            }
            entry.mv = entry.mv.or(old.mv);
        }
        let shallowest = || (0..3).min_by_key(|&slot| bucket[slot].1.map(|old| old.depth));
        let slot = found.or_else(shallowest).unwrap_or_default();
        bucket[slot] = (key as u16, Some(entry.delayed_by(-(ply as i32))));
    }
}

pub(super) const NO_MOVE: usize = 768;
const MOVES: usize = NO_MOVE + 1;

pub(super) fn piece_to(mover: Color, mv: Move) -> usize {
    (mover.index() * 6 + mv.kind().index()) * 64 + mv.to().index()
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) mover: Color,
    pub(super) threats: Bitboard,
    pub(super) recent: [usize; 2],
}

/// Where each table starts, after the butterfly history.
const CONTINUATIONS: usize = 8 << 12;
const CAPTURES: usize = CONTINUATIONS + MOVES * MOVES;
const CORRECTIONS: usize = CAPTURES + MOVES * 6;

pub(super) struct Histories(Vec<i16>);

impl Histories {
    pub(super) fn new() -> Self {
        Self(vec![0; CORRECTIONS + (4 << 14)])
    }

    pub(super) fn sum(&self, places: &[usize]) -> i32 {
        places.iter().map(|&place| i32::from(self.0[place])).sum()
    }

    pub(super) fn nudge(&mut self, places: &[usize], bonus: i32) {
        for &place in places {
            let limit = if place < CORRECTIONS { 16_384 } else { 1024 };
            self.0[place] += (bonus - i32::from(self.0[place]) * bonus.abs() / limit) as i16;
        }
    }

    pub(super) fn correction(&self, position: &Position, recent: [usize; 2]) -> i32 {
        self.sum(&correction_places(position, recent)) / 14
    }
}

pub(super) fn quiet_places(context: &Context, mv: Move) -> [usize; 3] {
    let attacked = |square| usize::from(context.threats.contains(square));
    let row = 4 * context.mover.index() + 2 * attacked(mv.from()) + attacked(mv.to());
    let after = |earlier| CONTINUATIONS + earlier * MOVES + piece_to(context.mover, mv);
    let [last, before_last] = context.recent.map(after);
    [row << 12 | mv.to().index() << 6 | mv.from().index(), last, before_last]
}

pub(super) fn noisy_place(position: &Position, mv: Move) -> [usize; 1] {
    let victim = position.captured(mv).unwrap_or(King);
    [CAPTURES + piece_to(position.side_to_move(), mv) * 6 + victim.index()]
}

pub(super) fn correction_places(position: &Position, recent: [usize; 2]) -> [usize; 4] {
    let (board, pawns) = (position.board(), position.board().by_kind(Pawn));
    let [white, black] = Color::ALL.map(|color| board.by_color(color));
    let pieces = |side| (!pawns & side).0 ^ (board.straight_sliders() & side).0.rotate_left(29);
    let features = [
        (pawns & white).0 ^ (pawns & black).0.rotate_left(29),
        pieces(white),
        pieces(black),
        (recent[0] * MOVES + recent[1]) as u64,
    ];
    std::array::from_fn(|row| {
        let hash = (features[row] ^ features[row] >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
        CORRECTIONS + (row << 14) + (hash as usize ^ position.side_to_move().index())
    })
}
