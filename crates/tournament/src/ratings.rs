//! Several players on one scale, and who scored what against whom.

use std::collections::BTreeMap;
use std::str::FromStr;

use plyforge_stats::{Encounter, rate};
use serde::{Deserialize, Serialize};

use crate::Score;

/// The players of a tournament, in the order in which they were given. As JSON, it is their list.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct RatingList {
    players: Vec<Standing>,
    #[serde(skip)]
    scores: BTreeMap<[usize; 2], Score>,
    #[serde(skip)]
    anchor: Option<usize>,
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
    #[serde(skip)]
    index: usize,
}

/// One player's results against another: a cell of the crosstable.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HeadToHead {
    /// Whose results they are.
    pub player: String,
    /// Against whom.
    pub opponent: String,
    /// How many games they played.
    pub games: u64,
    /// The player's points.
    pub points: f64,
    /// How the games went.
    #[serde(flatten)]
    pub score: Score,
}

/// A player whose rating is given, and from whom the others' are counted. As text, `NAME=ELO`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Anchor {
    /// Its name.
    pub name: String,
    /// Its rating.
    pub elo: f64,
}

impl RatingList {
    /// Each result is told for the first of its two players, and says whether it is of pairs. An
    /// anchor that has no rating is passed over.
    pub(crate) fn new(
        names: impl IntoIterator<Item = String>,
        results: impl IntoIterator<Item = ([usize; 2], Score, bool)>,
        anchor: Option<&Anchor>,
    ) -> Self {
        let unrated = |(index, name)| Standing {
            name,
            score: Score::default(),
            rating: None,
            rating_error: None,
            index,
        };
        let players = names.into_iter().enumerate().map(unrated).collect();
        let (mut list, mut encounters) = (Self { players, ..Self::default() }, Vec::new());
        for (players @ [first, second], score, in_pairs) in results {
            encounters.push(Encounter { players, counts: score.counts(in_pairs) });
            for (one, other, score) in [(first, second, score), (second, first, score.reversed())] {
                list.players[one].score += score;
                *list.scores.entry([one, other]).or_default() += score;
            }
        }
        list.scores.retain(|_, score| score.games() > 0);
        let index = anchor.and_then(|it| list.players.iter().position(|one| one.name == it.name));
        // Whoever numbers the players keeps to the limit of their number.
        let ratings = rate(&encounters, index).unwrap_or_default();
        list.anchor = index.filter(|&index| ratings.get(index).is_some_and(Option::is_some));
        let origin = list.anchor.and(anchor).map_or(0.0, |anchor| anchor.elo);
        for (player, rating) in list.players.iter_mut().zip(ratings) {
            (player.rating, player.rating_error) =
                rating.map(|it| (origin + it.elo, it.error)).unzip();
        }
        list
    }

    /// The players, in the order in which they were given.
    pub fn players(&self) -> &[Standing] {
        &self.players
    }

    /// The player from whom the ratings are counted, unless they average zero.
    pub fn anchor(&self) -> Option<&Standing> {
        self.anchor.map(|index| &self.players[index])
    }

    /// The players, the strongest first. One with no rating goes to the end that its score points
    /// to, and equals keep their order.
    pub fn ranked(&self) -> Vec<&Standing> {
        let strength = |it: &Standing| it.rating.unwrap_or((it.score.percent() - 50.0) * 1e9);
        let mut players = Vec::from_iter(&self.players);
        players.sort_by_key(|player| -(strength(player) * 1e4).round() as i64);
        players
    }

    /// One player's results against another, if they have met.
    pub fn score(&self, player: &Standing, opponent: &Standing) -> Option<Score> {
        self.scores.get(&[player.index, opponent.index]).copied()
    }

    /// Every pair that has met, from both sides, in the order of their ranks.
    pub fn crosstable(&self) -> Vec<HeadToHead> {
        let ranked = self.ranked();
        let pairs = ranked.iter().flat_map(|one| ranked.iter().map(move |other| (one, other)));
        let cells = pairs.filter_map(|(one, other)| {
            let score = self.score(one, other)?;
            let (player, opponent) = (one.name.clone(), other.name.clone());
            Some(HeadToHead {
                player,
                opponent,
                games: score.games(),
                points: score.points(),
                score,
            })
        });
        cells.collect()
    }
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let anchor = text.rsplit_once('=').and_then(|(name, elo)| {
            let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6)?;
            Some(Self { name: name.trim().to_owned(), elo })
        });
        anchor.ok_or("write NAME=ELO, such as stash=2800")
    }
}
