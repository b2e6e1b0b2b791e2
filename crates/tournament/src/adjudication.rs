//! Ending games on the engines' word, or the tablebases'.

use std::path::PathBuf;

use plyforge_movegen::{Color, Position};
use plyforge_rules::GameResult;
use plyforge_tablebase::{Tablebase, Wdl};
use plyforge_uci::protocol::Score;
use serde::{Deserialize, Serialize};

use crate::Ending;

/// When a game that the rules would let go on is ended. The default is never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Adjudication {
    /// A draw when the scores stay level.
    pub draw: Option<DrawRule>,
    /// A loss when the scores stay bad.
    pub resign: Option<ResignRule>,
    /// A draw after this many moves each, the opening's aside.
    pub max_moves: Option<u32>,
}

/// A draw when both engines' scores stay level. A capture or a pawn move starts the count again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawRule {
    /// The moves that must have been made, by the position's own counter.
    pub move_number: u32,
    /// The moves in a row, by each side.
    pub move_count: u32,
    /// The largest level score, in centipawns.
    pub score: u32,
}

/// A loss when an engine's score stays bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResignRule {
    /// The moves in a row.
    pub move_count: u32,
    /// The least deficit, in centipawns. Being mated is always enough.
    pub score: u32,
    /// Whether the opponent must see itself as far ahead for as long.
    pub is_two_sided: bool,
}

/// A game ends as soon as Syzygy tablebases know its result. The default is never.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TablebaseRule {
    /// Where the tables are.
    pub folders: Vec<PathBuf>,
    /// The most pieces, if fewer than the tables have.
    pub max_pieces: Option<u32>,
    /// Whether a win counts even if the fifty-move rule would spoil it.
    pub ignores_fifty_moves: bool,
    /// Whether won games are played on.
    pub leaves_wins: bool,
    /// Whether drawn games are.
    pub leaves_draws: bool,
}

impl TablebaseRule {
    /// It rules only when the fifty moves have just begun. The tables of wins and losses are then
    /// exact by themselves, and a game comes within them by such a move, a capture.
    pub(crate) fn ruling(
        &self,
        tables: &Tablebase,
        position: &Position,
    ) -> Result<Option<(GameResult, Ending)>, plyforge_tablebase::Error> {
        let pieces = position.board().occupied().len() as u32;
        let is_few = tables.covers(position) && self.max_pieces.is_none_or(|most| pieces <= most);
        if position.halfmove_clock() > 0 || !is_few {
            return Ok(None);
        }
        let us = position.side_to_move();
        let winner = match (tables.wdl(position)?, self.ignores_fifty_moves) {
            (Wdl::Win, _) | (Wdl::CursedWin, true) => us,
            (Wdl::Loss, _) | (Wdl::BlessedLoss, true) => !us,
            _ => {
                return Ok(
                    (!self.leaves_draws).then_some((GameResult::Draw, Ending::TablebaseDraw))
                );
            }
        };
        Ok((!self.leaves_wins).then_some((GameResult::win_for(winner), Ending::TablebaseWin)))
    }
}

/// Follows the scores of one game.
#[derive(Debug, Default)]
pub(crate) struct Adjudicator {
    rules: Adjudication,
    plies: u32,
    level_plies: u32,
    /// For each side, its moves in a row with a losing score, and with a winning one.
    losing: [u32; 2],
    winning: [u32; 2],
}

impl Adjudicator {
    pub(crate) fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes the position after a move, and the score that came with the move.
    pub(crate) fn observe(
        &mut self,
        position: &Position,
        score: Option<Score>,
    ) -> Option<(GameResult, Ending)> {
        let mover = !position.side_to_move();
        let score = score.map(centipawns);
        self.plies += 1;
        let (resigns, is_drawn) = (self.resigns(mover, score), self.is_drawn(position, score));
        if resigns {
            Some((GameResult::win_for(!mover), Ending::AdjudicatedWin))
        } else if is_drawn {
            Some((GameResult::Draw, Ending::AdjudicatedDraw))
        } else {
            let is_too_long = self.rules.max_moves.is_some_and(|moves| self.plies / 2 >= moves);
            is_too_long.then_some((GameResult::Draw, Ending::MoveLimit))
        }
    }

    fn resigns(&mut self, mover: Color, score: Option<i64>) -> bool {
        let Some(rule) = self.rules.resign else { return false };
        let (us, them, margin) = (mover.index(), (!mover).index(), i64::from(rule.score));
        extend(&mut self.losing[us], score.is_some_and(|score| score <= -margin));
        extend(&mut self.winning[us], score.is_some_and(|score| score >= margin));
        score.is_some_and(|score| score < 0)
            && self.losing[us] >= rule.move_count
            && (!rule.is_two_sided || self.winning[them] >= rule.move_count)
    }

    fn is_drawn(&mut self, position: &Position, score: Option<i64>) -> bool {
        let Some(rule) = self.rules.draw else { return false };
        if position.halfmove_clock() == 0 {
            self.level_plies = 0;
        }
        extend(&mut self.level_plies, score.is_some_and(|score| score.abs() <= rule.score.into()));
        position.fullmove_number() > rule.move_number && self.level_plies / 2 >= rule.move_count
    }
}

/// A mate lies beyond every threshold.
fn centipawns(score: Score) -> i64 {
    match score {
        Score::Centipawns(centipawns) => centipawns.into(),
        Score::Mate(1..) => i64::MAX,
        Score::Mate(_) => -i64::MAX,
    }
}

fn extend(streak: &mut u32, holds: bool) {
    *streak = if holds { *streak + 1 } else { 0 };
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHUFFLE: [&str; 4] = ["g1f3", "g8f6", "f3g1", "f6g8"];

    /// The ply at which `moves`, with these scores in turn, are adjudicated.
    fn ends_at(rules: Adjudication, moves: &[&str], scores: &[Option<Score>]) -> Option<usize> {
        let (mut adjudicator, mut position) = (Adjudicator::new(rules), Position::START);
        let ends = |(text, score): (&&str, &Option<Score>)| {
            position = position.after(position.find_uci(text.parse().unwrap()).unwrap());
            adjudicator.observe(&position, *score).is_some()
        };
        moves.iter().zip(scores.iter().cycle()).position(ends).map(|index| index + 1)
    }

    fn cp<const N: usize>(scores: [i32; N]) -> [Option<Score>; N] {
        scores.map(|score| Some(Score::Centipawns(score)))
    }

    #[test]
    fn two_sided_resignation_needs_both_engines_to_name_one_winner() {
        let moves = SHUFFLE.repeat(4);
        let rules = |is_two_sided| Adjudication {
            resign: Some(ResignRule { move_count: 3, score: 500, is_two_sided }),
            ..Adjudication::default()
        };
        assert_eq!(ends_at(rules(false), &moves, &cp([-500, 0])), Some(5));
        assert_eq!(ends_at(rules(false), &moves, &[None, Some(Score::Mate(-9))]), Some(6));
        assert_eq!(ends_at(rules(false), &moves, &cp([-500, 0, -500, 0, -499, 0])), None);
        assert_eq!(ends_at(rules(true), &moves, &cp([-500, 0])), None);
        assert_eq!(ends_at(rules(true), &moves, &cp([-500, -500])), None);
        assert_eq!(ends_at(rules(true), &moves, &cp([500, -500])), Some(6));
        assert_eq!(ends_at(rules(true), &moves, &cp([-500, 500])), Some(7));
    }

    #[test]
    fn the_draw_count_waits_for_its_move_and_restarts_at_a_pawn_move() {
        let rules = |move_number| Adjudication {
            draw: Some(DrawRule { move_number, move_count: 2, score: 10 }),
            ..Adjudication::default()
        };
        let moves = SHUFFLE.repeat(4);
        assert_eq!(ends_at(rules(0), &moves, &cp([10, -10])), Some(4));
        assert_eq!(ends_at(rules(5), &moves, &cp([10, -10])), Some(10));
        assert_eq!(ends_at(rules(0), &moves, &cp([0, 0, 0, 11])), None);
        assert_eq!(ends_at(rules(0), &moves, &[Some(Score::Mate(1))]), None);
        let with_push = ["g1f3", "g8f6", "a2a3", "f6g8", "f3g1", "g8f6", "g1f3"];
        assert_eq!(ends_at(rules(0), &with_push, &cp([0])), Some(6));
    }
}
