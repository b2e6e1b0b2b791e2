//! Quick games from random openings.

use fastrand::Rng;
use plyforge_movegen::{Color, Position};
use plyforge_search::{Control, Report, Request, Searcher};

use crate::{Result, Sample};

/// No iteration starts after this many nodes.
const NODES_A_MOVE: u64 = 800;
const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 6..=9;
const LONGEST_GAME: usize = 300;
/// A game is over when the score has stayed beyond the first, or within the second, for a while.
const WON: i32 = 800;
const LEVEL: i32 = 10;

pub(crate) struct Player {
    searcher: Searcher,
    rng: Rng,
}

impl Player {
    pub(crate) fn new(seed: u64) -> Result<Self> {
        Ok(Self { searcher: Searcher::new(1)?, rng: Rng::with_seed(seed) })
    }

    /// The positions of one game in which there is no check and nothing worth taking.
    pub(crate) fn play_game(&mut self) -> Vec<Sample> {
        self.searcher.clear();
        let mut request = self.opening();
        let (mut scores, mut calm) = (Vec::new(), Vec::new());
        let result = loop {
            let (position, report) = (*request.position(), self.think(&request));
            let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
            let centipawns = sign * report.lines[0].score.centipawns();
            scores.push(centipawns);
            let Some(mv) = report.best_move() else {
                break 0.5 + 0.5 * centipawns.signum() as f32;
            };
            if let Some(result) = adjudicate(&position, &scores) {
                break result;
            }
            let is_noisy = position.is_capture(mv) || mv.promotion().is_some();
            if !position.is_check() && !is_noisy && centipawns.abs() < 2 * WON {
                calm.push((position, centipawns));
            }
            request.play(mv);
        };
        calm.into_iter()
            .map(|(position, centipawns)| Sample { position, centipawns, result })
            .collect()
    }

    fn opening(&mut self) -> Request {
        let mut request = Request::new(Position::START);
        for _ in 0..self.rng.u32(RANDOM_PLIES) {
            if let Some(mv) = self.rng.choice(request.position().legal_moves()) {
                request.play(mv);
            }
        }
        request
    }

    fn think(&mut self, request: &Request) -> Report {
        let control = Control::new();
        self.searcher.search(request, &control, |report| {
            if report.nodes >= NODES_A_MOVE {
                control.stop();
            }
        })
    }
}

fn adjudicate(position: &Position, scores: &[i32]) -> Option<f32> {
    let has_lasted = |plies: usize, holds: fn(i32) -> bool| {
        scores.len() >= plies && scores.iter().rev().take(plies).all(|&score| holds(score))
    };
    if has_lasted(4, |score| score > WON) {
        return Some(1.0);
    }
    if has_lasted(4, |score| score < -WON) {
        return Some(0.0);
    }
    let is_level = has_lasted(12, |score| score.abs() <= LEVEL);
    (is_level || position.halfmove_clock() >= 50 || scores.len() >= LONGEST_GAME).then_some(0.5)
}
