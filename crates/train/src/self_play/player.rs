//! Quick games from random openings.

use std::ops::RangeInclusive;

use fastrand::Rng;
use plyforge_movegen::{Color, Move, Position};
use plyforge_search::{AllocationError, Control, Evaluation, Request, SearchResult, Searcher};

use crate::data::{Game, Outcome, PlaySettings, Turn};

const RANDOM_PLIES: RangeInclusive<u32> = 6..=11;
const LONGEST_GAME: usize = 300;
/// A game is won once the score has stayed beyond this for four plies.
const WON: i16 = 900;
/// One game in so many goes on to the mate, so that crushing positions are seen too.
const PLAYED_OUT: u32 = 12;
/// A game is drawn once the score has stayed within this for ten plies.
const LEVEL: i16 = 6;
/// Or after so many plies without a capture or a pawn's move.
const AIMLESS_PLIES: u32 = 40;
/// An iteration that has begun is broken off at so many times the limit.
const MOST_OVERRUN: u64 = 8;

pub(super) struct Player {
    searcher: Searcher,
    nodes: u64,
    rng: Rng,
}

impl Player {
    pub(super) fn new(
        settings: PlaySettings,
        evaluation: Evaluation,
    ) -> Result<Self, AllocationError> {
        let mut searcher = Searcher::new(1)?;
        searcher.set_evaluation(evaluation);
        let rng =
            Rng::with_seed(Rng::with_seed(settings.seed).u64(..) ^ u64::from(settings.number));
        Ok(Self { searcher, nodes: settings.nodes.into(), rng })
    }

    pub(super) fn play_game(&mut self) -> Game {
        self.searcher.clear();
        let mut request = Request::new(Position::START);
        request.limits.nodes = Some(MOST_OVERRUN * self.nodes);
        let opening = self.open(&mut request);
        let may_resign = self.rng.u32(..PLAYED_OUT) != 0;
        let mut turns = Vec::new();
        let outcome = loop {
            let (position, result) = (*request.position(), self.think(&request));
            let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
            let centipawns = (sign * result.lines[0].score.centipawns()) as i16;
            let Some(mv) = result.best_move() else { break favoured_by(centipawns) };
            turns.push(Turn { mv, centipawns });
            if let Some(outcome) = adjudicate(&position, &turns, may_resign) {
                break outcome;
            }
            request.play(mv);
        };
        Game { opening, turns, outcome }
    }

    fn open(&mut self, request: &mut Request) -> Vec<Move> {
        let plies = self.rng.u32(RANDOM_PLIES);
        let play_any = |_| {
            let mv = self.rng.choice(request.position().legal_moves())?;
            request.play(mv);
            Some(mv)
        };
        (0..plies).map_while(play_any).collect()
    }

    fn think(&mut self, request: &Request) -> SearchResult {
        let control = Control::new();
        self.searcher.search(request, &control, |result| {
            if result.nodes >= self.nodes {
                control.stop();
            }
        })
    }
}

fn favoured_by(centipawns: i16) -> Outcome {
    match centipawns {
        ..0 => Outcome::BlackWins,
        0 => Outcome::Draw,
        1.. => Outcome::WhiteWins,
    }
}

fn adjudicate(position: &Position, turns: &[Turn], may_resign: bool) -> Option<Outcome> {
    let has_lasted = |plies: usize, holds: fn(i16) -> bool| {
        turns.len() >= plies && turns.iter().rev().take(plies).all(|turn| holds(turn.centipawns))
    };
    let is_won = has_lasted(4, |score| score > WON) || has_lasted(4, |score| score < -WON);
    let is_stuck = position.halfmove_clock() >= AIMLESS_PLIES || turns.len() >= LONGEST_GAME;
    if is_won && (may_resign || is_stuck) {
        return turns.last().map(|turn| favoured_by(turn.centipawns));
    }
    (is_stuck || has_lasted(10, |score| score.abs() <= LEVEL)).then_some(Outcome::Draw)
}
