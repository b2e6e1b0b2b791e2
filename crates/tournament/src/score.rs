//! One side's results.

use std::ops::{Add, AddAssign};

use plyforge_movegen::Color;
use plyforge_rules::GameResult;
use plyforge_stats::Counts;
use serde::Serialize;

/// One side's results, game by game and pair by pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// Games won.
    pub wins: u64,
    /// Games lost.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
    /// Pairs that scored 0, ½, 1, 1½ and 2 points.
    #[serde(skip)]
    pub pairs: [u64; 5],
    /// The pairs in which both games were drawn.
    #[serde(skip)]
    pub double_draws: u64,
}

impl Score {
    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    /// One for a win, and a half for a draw.
    pub fn points(&self) -> f64 {
        self.counts(false).points()
    }

    /// The points, in percent of the games.
    pub fn percent(&self) -> f64 {
        100.0 * self.points() / self.games().max(1) as f64
    }

    /// The results as trials: pairs, or single games.
    pub fn counts(&self, in_pairs: bool) -> Counts {
        if in_pairs {
            Counts::Pairs(self.pairs)
        } else {
            Counts::Games([self.losses, self.draws, self.wins])
        }
    }

    /// The opponent's results.
    #[must_use]
    pub(crate) fn reversed(mut self) -> Self {
        self.pairs.reverse();
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    pub(crate) fn of_game(result: GameResult, side: Color) -> Self {
        match result.winner() {
            Some(winner) if winner == side => Self { wins: 1, ..Self::default() },
            Some(_) => Self { losses: 1, ..Self::default() },
            None => Self { draws: 1, ..Self::default() },
        }
    }

    /// Counts two games as a pair too. Any other number stays as it is.
    pub(crate) fn paired(mut self) -> Self {
        if self.games() == 2 {
            self.pairs[(2 * self.wins + self.draws) as usize] = 1;
            self.double_draws = self.draws / 2;
        }
        self
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            pairs: std::array::from_fn(|index| self.pairs[index] + other.pairs[index]),
            double_draws: self.double_draws + other.double_draws,
        }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), Add::add)
    }
}

/// A player's results in all of these pairings, each of which is scored for its first player.
pub(crate) fn total(player: usize, pairings: impl Iterator<Item = ([usize; 2], Score)>) -> Score {
    let own = pairings.filter(|(players, _)| players.contains(&player));
    own.map(|([first, _], score)| if first == player { score } else { score.reversed() }).sum()
}
