//! What is certain of a position. Every right answer comes from here.

use plyforge_movegen::{Color, Move, Position};
use plyforge_rules::Game;
use plyforge_search::{Control, Request, prove_mate};
use plyforge_uci::Root;

/// The longest claim of mate that is put to the prover, and the nodes that it may take.
const MAX_CLAIM: u32 = 3;
const MAX_NODES: u64 = 300_000;
/// Mates under the draw rules are sought with every move, so only this far.
const MAX_MATE_PLIES: u32 = 4;

/// The result of a game, for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Loss,
    Draw,
    Win,
}

/// What a side can force, and the most that its opponent need allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) least: Value,
    pub(crate) most: Value,
}

/// The shortest mate, by either side, without regard to the draw rules.
#[derive(Clone, Debug)]
pub(crate) struct Mate {
    /// As a UCI score.
    pub(crate) moves: i32,
    /// The first moves of the shortest mates, or of the longest defence.
    pub(crate) keys: Vec<Move>,
}

impl Bounds {
    /// What can be proved within `plies`, for `side`.
    pub(crate) fn of(root: &Root, side: Color, plies: u32) -> Self {
        let mut game = Game::new(*root.start());
        root.moves().iter().for_each(|&mv| game.play_on(mv).expect("a root's moves are legal"));
        let mut forces = |side, value| match value {
            Value::Win => forces(&mut game, side, value, plies.min(MAX_MATE_PLIES), true),
            _ => forces(&mut game, side, value, plies, true),
        };
        let mut best_for = |side| {
            let mut values = [Value::Win, Value::Draw].into_iter();
            values.find(|&value| forces(side, value)).unwrap_or(Value::Loss)
        };
        let least = best_for(side);
        Self { least, most: [Value::Win, Value::Draw, Value::Loss][best_for(!side) as usize] }
    }

    pub(crate) fn allow(self, value: Value) -> bool {
        (self.least..=self.most).contains(&value)
    }
}

/// Whether `side` surely gets `goal`, a draw or a win. It errs towards no.
fn forces(game: &mut Game, side: Color, goal: Value, plies: u32, is_first: bool) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.result.winner().map_or(goal == Value::Draw, |winner| winner == side);
    }
    if game.claimable().is_some() {
        return goal == Value::Draw;
    }
    // Most engines take the first repetition for a draw, so no win may pass through one.
    if plies == 0 || goal == Value::Win && !is_first && game.occurrences() > 1 {
        return false;
    }
    let position = *game.position();
    let is_ours = position.side_to_move() == side;
    let mut moves = position.legal_moves();
    if is_ours && plies > MAX_MATE_PLIES {
        moves.retain(|mv| position.after(mv).is_check());
    }
    let succeeds = |&mv: &Move| {
        game.play_on(mv).expect("the move is legal");
        let succeeds = forces(game, side, goal, plies - 1, false);
        game.undo();
        succeeds
    };
    if is_ours { moves.iter().any(succeeds) } else { moves.iter().all(succeeds) }
}

/// The mate in at most `moves`, or that there is none; or nothing, if the proof is too long.
pub(crate) fn mate(position: &Position, moves: u32) -> Option<Option<Mate>> {
    let mut request = Request::new(*position);
    request.limits.nodes = Some(MAX_NODES);
    let lines = prove_mate(&request, moves, &Control::new(), |_| {})?.lines;
    let keys = lines.iter().filter_map(|line| line.moves.first().copied()).collect();
    Some(
        lines.first().and_then(|line| line.score.moves_to_mate()).map(|moves| Mate { moves, keys }),
    )
}

/// Whether `score mate claimed` is proved false of a position that has a legal move.
pub(crate) fn refutes_mate(position: &Position, claimed: i32) -> bool {
    let moves = claimed.unsigned_abs();
    match mate(position, moves.min(MAX_CLAIM)) {
        Some(Some(mate)) => mate.moves.signum() != claimed.signum(),
        Some(None) => moves <= MAX_CLAIM,
        None => false,
    }
}

pub(crate) fn plies_to_mate(score: i32) -> usize {
    2 * score.unsigned_abs() as usize - usize::from(score > 0)
}
