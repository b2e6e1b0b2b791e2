//! Several players on one scale, and who scored what against whom.

use std::collections::BTreeMap;

use plyforge_stats::{Encounter, rate};
use serde::Serialize;

use crate::Score;

/// The players of a tournament, in the order in which they were given. As JSON, it is their list.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct RatingList {
    players: Vec<Standing>,
    #[serde(skip)]
    scores: BTreeMap<[usize; 2], Score>,
}

/// One player's results against all the others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// Its games.
    #[serde(flatten)]
    pub score: Score,
    /// Its Elo on one scale with the others, if its results give it one.
    pub rating: Option<f64>,
    /// Half the width of that rating's 95% interval.
    pub rating_error: Option<f64>,
}

impl RatingList {
    /// Each result is told for the first of its two players, and says whether it is of pairs.
    pub(crate) fn new(
        names: impl IntoIterator<Item = String>,
        results: impl IntoIterator<Item = ([usize; 2], Score, bool)>,
    ) -> Self {
        let unrated =
            |name| Standing { name, score: Score::default(), rating: None, rating_error: None };
        let mut list =
            Self { players: names.into_iter().map(unrated).collect(), ..Self::default() };
        let mut encounters = Vec::new();
        for (players @ [first, second], score, in_pairs) in results {
            encounters.push(Encounter { players, counts: score.counts(in_pairs) });
            for (one, other, score) in [(first, second, score), (second, first, score.reversed())] {
                list.players[one].score += score;
                *list.scores.entry([one, other]).or_default() += score;
            }
        }
        // Whoever numbers the players keeps to the limit of their number.
        for (player, rating) in list.players.iter_mut().zip(rate(&encounters).unwrap_or_default()) {
            (player.rating, player.rating_error) = rating.map(|it| (it.elo, it.error)).unzip();
        }
        list
    }

    /// The players, in the order in which they were given.
    pub fn players(&self) -> &[Standing] {
        &self.players
    }

    /// The players, the strongest first. One with no rating goes to the end that its score points
    /// to.
    pub fn ranked(&self) -> Vec<&Standing> {
        let strength = |it: &Standing| it.rating.unwrap_or((it.score.percent() - 50.0) * 1e6);
        let mut players = Vec::from_iter(&self.players);
        players.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        players
    }
}
