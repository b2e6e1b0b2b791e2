//! The lines that an engine has given.

use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_uci::protocol::{Bound, Info, Score};

/// No position has so many moves.
const MOST_LINES: u32 = 1024;

/// What an engine has said about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// The engine's choice. There is none if the game is over, or a proof has found no mate.
    pub best_move: Option<Move>,
    /// The latest line of each rank, best first. After a proof that the side to move mates, there
    /// is one for every key. If the game is over there is one, with no moves.
    pub lines: Vec<Line>,
    /// As the engine counts them.
    pub nodes: u64,
    /// By our own clock.
    pub elapsed: Duration,
    /// Whether the lines are proved to be the shortest mate.
    pub is_mate_proved: bool,
    /// It is proved that neither side mates in this many moves, or fewer.
    pub no_mate_within: u32,
    /// Whether the wait for the engine was interrupted.
    pub is_interrupted: bool,
}

/// A score, and the play that leads to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its place among the best lines, from one.
    pub rank: u32,
    /// For the side to move.
    pub score: Score,
    /// Whether the true score may be higher.
    pub is_lower_bound: bool,
    /// In plies.
    pub depth: u32,
    /// The engine's moves, as far as they are legal.
    pub moves: Vec<Move>,
}

impl Analysis {
    /// Before the engine has said anything.
    pub(crate) fn new(position: Position) -> Self {
        let is_mate = position.is_checkmate();
        let score = if is_mate { Score::Mate(0) } else { Score::Centipawns(0) };
        let game_over = Line { rank: 1, score, is_lower_bound: false, depth: 0, moves: Vec::new() };
        Self {
            position,
            best_move: None,
            lines: if position.has_legal_move() { Vec::new() } else { vec![game_over] },
            nodes: 0,
            elapsed: Duration::ZERO,
            is_mate_proved: is_mate,
            no_mate_within: 0,
            is_interrupted: false,
        }
    }

    /// The moves to mate by the best line: negative if the side to move is mated.
    pub fn mate(&self) -> Option<i32> {
        match self.lines.first()?.score {
            Score::Mate(moves) => Some(moves),
            Score::Centipawns(_) => None,
        }
    }

    /// Every first move that is proved to mate in the fewest moves.
    pub fn keys(&self) -> Vec<Move> {
        let are_keys = self.is_mate_proved && self.mate() > Some(0);
        self.lines.iter().filter(|_| are_keys).map(|line| line.moves[0]).collect()
    }

    /// Notes what `info` says, and returns its line if that is news.
    pub(crate) fn take_in(&mut self, info: &Info<'_>) -> Option<Line> {
        self.nodes = info.nodes.unwrap_or(self.nodes);
        if let Some(claim) = info.string.and_then(|text| text.strip_prefix("proved ")) {
            self.is_mate_proved |= claim.starts_with("mate in ");
            let cleared = claim.strip_prefix("no mate in ").and_then(|moves| moves.parse().ok());
            self.no_mate_within = cleared.unwrap_or(self.no_mate_within);
        }
        let line = Line {
            rank: Some(info.multipv.unwrap_or(1).max(1)).filter(|&rank| rank <= MOST_LINES)?,
            score: info.score?,
            is_lower_bound: info.bound == Some(Bound::Lower),
            depth: info.depth.unwrap_or_default(),
            moves: legal_prefix(self.position, info.pv?),
        };
        let place = self.lines.binary_search_by_key(&line.rank, |old| old.rank);
        let old = place.ok().map(|place| &self.lines[place]);
        // A bound is worth having only if it brings a new move.
        let keeps_move = old.is_some_and(|old| old.moves.first() == line.moves.first());
        let is_worse = info.bound == Some(Bound::Upper) || line.is_lower_bound && keeps_move;
        if line.moves.is_empty() || is_worse || old == Some(&line) {
            return None;
        }
        match place {
            Ok(place) => self.lines[place] = line.clone(),
            Err(place) => self.lines.insert(place, line.clone()),
        }
        Some(line)
    }

    pub(crate) fn conclude(&mut self, is_proof: bool) {
        // A search that was stopped may leave a move at two ranks; the better is the newer.
        let mut seen = Vec::new();
        self.lines.retain(|line| {
            let is_new = !seen.contains(&line.moves[0]);
            seen.push(line.moves[0]);
            is_new
        });
        self.lines.iter_mut().zip(1..).for_each(|(line, rank)| line.rank = rank);
        if is_proof || self.is_interrupted {
            self.best_move = self.lines.first().map(|line| line.moves[0]);
        }
    }
}

fn legal_prefix(mut position: Position, words: &str) -> Vec<Move> {
    let play = |word: &str| {
        let mv = position.find_uci(word.parse().ok()?)?;
        position = position.after(mv);
        Some(mv)
    };
    words.split_ascii_whitespace().map_while(play).collect()
}

#[cfg(test)]
mod tests {
    use plyforge_uci::protocol::Reply;

    use super::*;

    fn after(replies: &[&str]) -> Vec<(Score, String)> {
        let mut analysis = Analysis::new(Position::START);
        for reply in replies {
            let Some(Reply::Info(info)) = Reply::parse(reply) else { panic!("{reply}") };
            analysis.take_in(&info);
        }
        analysis.conclude(false);
        let text = |mv: &Move| mv.to_uci(false).to_string();
        let line = |line: &Line| (line.score, line.moves.iter().map(text).collect());
        analysis.lines.iter().map(line).collect()
    }

    #[test]
    fn a_line_ends_before_its_first_illegal_move() {
        let lines = after(&["info score cp 5 pv e2e4 e2e4 e7e5", "info score cp 9 pv a1a8"]);
        assert_eq!(lines, [(Score::Centipawns(5), "e2e4".into())]);
    }

    #[test]
    fn a_bound_counts_only_if_it_brings_a_new_move() {
        let exact = "info score cp 5 pv e2e4";
        for bound in ["info score cp 9 lowerbound pv e2e4", "info score cp 1 upperbound pv d2d4"] {
            assert_eq!(after(&[exact, bound]), [(Score::Centipawns(5), "e2e4".into())]);
        }
        let new_move = after(&[exact, "info score cp 9 lowerbound pv d2d4"]);
        assert_eq!(new_move, [(Score::Centipawns(9), "d2d4".into())]);
    }

    #[test]
    fn a_move_that_rises_leaves_its_old_rank() {
        let lines = after(&[
            "info multipv 2 score cp 3 pv d2d4",
            "info multipv 1 score cp 5 pv e2e4",
            "info multipv 4000000000 score cp 1 pv a2a3",
            "info multipv 1 score cp 8 pv d2d4",
        ]);
        assert_eq!(lines, [(Score::Centipawns(8), "d2d4".into())]);
    }
}
