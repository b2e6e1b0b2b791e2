//! Adding up games that finish in any order.

use std::collections::{BTreeMap, BTreeSet};

use plyforge_movegen::Color;
use plyforge_stats::{Hypothesis, Sprt};

use crate::{Ending, GameSummary, MatchConfig, Schedule, Score, score};

/// The results so far, in memory that does not grow with their number.
///
/// Only whole encounters are scored. An SPRT takes them in the order of the schedule, so it stops
/// at the same pair however the games were shared out, and short games do not get ahead of long.
#[derive(Clone, Debug)]
pub struct Standings {
    schedule: Schedule,
    sprt: Option<Sprt>,
    counts_pairs: bool,
    /// The encounters before this one are finished and folded in.
    settled: u64,
    /// The finished games of later encounters.
    waiting: BTreeMap<u64, GameSummary>,
    /// One for each pairing, of the settled encounters.
    scores: Vec<Score>,
    endings: BTreeMap<Ending, u64>,
    plies: u64,
    llr: f64,
    /// The ratio after every `stride` encounters.
    path: Vec<f64>,
    stride: u64,
}

const MAX_PATH_POINTS: usize = 800;

impl Standings {
    /// Before the first game.
    pub fn new(config: &MatchConfig) -> Self {
        let schedule = config.schedule();
        Self {
            sprt: config.sprt,
            counts_pairs: config.counts_pairs(),
            settled: 0,
            waiting: BTreeMap::new(),
            scores: vec![Score::default(); schedule.pairings().len()],
            schedule,
            endings: BTreeMap::new(),
            plies: 0,
            llr: 0.0,
            path: vec![0.0],
            stride: 1,
        }
    }

    /// Takes a game. One that is known, or is not in the schedule, or comes after the verdict,
    /// changes nothing.
    pub fn record(&mut self, summary: GameSummary) {
        if self.open_games().contains(&summary.game) {
            self.waiting.entry(summary.game).or_insert(summary);
        }
        while let Some(score) = self.score_of(self.settled) {
            self.settle(score);
        }
    }

    /// The numbers of the games that are still to be played.
    pub fn unplayed(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let played: BTreeSet<_> = self.waiting.keys().copied().collect();
        self.open_games().filter(move |game| !played.contains(game))
    }

    /// Who plays each game.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// How many more games the match is likely to take.
    pub fn expected_games_left(&self) -> f64 {
        let (counts, played) = (self.score(0).counts(self.counts_pairs), self.games_played());
        let of_test = |test: Sprt| match counts.is_too_few() {
            // A small sample says nothing yet of the drift, so the slowest case stands in.
            true => test.expected_games(test.elos()[0].midpoint(test.elos()[1]), &counts),
            false => test.expected_games_left(&counts),
        };
        self.sprt.map_or(f64::INFINITY, of_test).min((self.schedule.games() - played) as f64)
    }

    /// Whether the SPRT has its verdict, or every game has been played.
    pub fn is_finished(&self) -> bool {
        self.open_games().is_empty()
    }

    /// What the SPRT accepted, once it has.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.sprt?.decide(self.llr)
    }

    /// The SPRT's log-likelihood ratio.
    pub fn llr(&self) -> Option<f64> {
        self.sprt.map(|_| self.llr)
    }

    /// The ratio after so many games, at up to 800 points from the start to the present.
    pub(crate) fn llr_path(&self) -> Vec<(u64, f64)> {
        let games = (0..).map(|index| self.schedule.games_before(index * self.stride));
        let along = games.zip(self.path.iter().copied());
        let present = (self.schedule.games_before(self.settled), self.llr);
        along.take_while(|point| point.0 < present.0).chain([present]).collect()
    }

    /// A player's results against all the others.
    pub fn score(&self, player: usize) -> Score {
        score::total(player, self.pairings())
    }

    /// The games that are finished, whether or not they are scored yet.
    pub fn games_played(&self) -> u64 {
        self.schedule.games_before(self.settled) + self.waiting.len() as u64
    }

    /// The moves that the engines made in them.
    pub(crate) fn plies(&self) -> u64 {
        self.plies + self.waiting.values().map(|game| u64::from(game.plies)).sum::<u64>()
    }

    /// How they ended.
    pub(crate) fn endings(&self) -> BTreeMap<Ending, u64> {
        let mut endings = self.endings.clone();
        self.waiting.values().for_each(|game| *endings.entry(game.ending).or_default() += 1);
        endings
    }

    /// A pairing's first player's results in them.
    pub fn running_score(&self, pairing: usize) -> Score {
        let of_pairing = |game: &&GameSummary| self.schedule.fixture(game.game).pairing == pairing;
        let waiting = self.waiting.values().filter(of_pairing);
        self.scores[pairing] + waiting.map(|game| self.score_of_game(game)).sum()
    }

    /// With no SPRT to keep in order, an encounter counts as soon as it is whole.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], Score)> {
        let early = self.waiting.keys().filter(|_| self.sprt.is_none()).filter_map(|&game| {
            let fixture = self.schedule.fixture(game);
            let is_first = self.games_of(fixture.encounter).start == game;
            let score = is_first.then(|| self.score_of(fixture.encounter))??;
            Some((self.schedule.pairings()[fixture.pairing], score))
        });
        self.schedule.pairings().iter().copied().zip(self.scores.iter().copied()).chain(early)
    }

    fn open_games(&self) -> std::ops::Range<u64> {
        let end = if self.verdict().is_some() { self.settled } else { u64::MAX };
        self.schedule.games_of(self.settled..end)
    }

    fn games_of(&self, encounter: u64) -> std::ops::Range<u64> {
        self.schedule.games_of(encounter..encounter + 1)
    }

    /// The score of an encounter whose games are all waiting.
    fn score_of(&self, encounter: u64) -> Option<Score> {
        let games = self.games_of(encounter).map(|game| self.waiting.get(&game));
        let score: Score = games.map(|game| Some(self.score_of_game(game?))).sum::<Option<_>>()?;
        (score.games() > 0).then(|| score.paired())
    }

    fn score_of_game(&self, summary: &GameSummary) -> Score {
        let [white, black] = self.schedule.fixture(summary.game).players;
        Score::of_game(summary.result, if white < black { Color::White } else { Color::Black })
    }

    fn settle(&mut self, score: Score) {
        let games = self.games_of(self.settled);
        let pairing = self.schedule.fixture(games.start).pairing;
        self.scores[pairing] += score;
        for game in games.filter_map(|game| self.waiting.remove(&game)) {
            *self.endings.entry(game.ending).or_default() += 1;
            self.plies += u64::from(game.plies);
        }
        self.settled += 1;
        if let Some(sprt) = self.sprt {
            self.llr = sprt.llr(&self.scores[0].counts(self.counts_pairs));
            self.extend_path();
        }
        if self.verdict().is_some() {
            self.waiting.clear();
        }
    }

    fn extend_path(&mut self) {
        if self.settled.is_multiple_of(self.stride) {
            self.path.push(self.llr);
        }
        if self.path.len() == MAX_PATH_POINTS {
            self.path = self.path.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_rules::GameResult::{BlackWins, Draw, WhiteWins};
    use plyforge_stats::Model;

    use super::*;

    #[test]
    fn the_test_stops_at_one_pair_in_whatever_order_games_finish() {
        let mut config = MatchConfig { engines: vec![Default::default(); 2], ..Default::default() };
        config.format.rounds = 50_000;
        config.sprt = Sprt::new(Model::Normalized, [0.0, 3.0], 0.05, 0.05).ok();
        let mut random = fastrand::Rng::with_seed(1);
        let game = |game| {
            let result = [WhiteWins, Draw, BlackWins][random.usize(..3)];
            GameSummary { game, result, ending: Ending::Checkmate, plies: 1 }
        };
        let mut games: Vec<_> = (1..=config.schedule().games()).map(game).collect();
        let outcome = |games: &[GameSummary]| {
            let mut standings = Standings::new(&config);
            for &game in games.iter().flat_map(|game| [game, game]) {
                standings.record(game);
                assert!(standings.waiting.len() <= 64 && standings.path.len() < MAX_PATH_POINTS);
            }
            assert_eq!(standings.score(0).games(), standings.games_played());
            (standings.verdict().unwrap(), standings.score(0), standings.llr_path())
        };
        let in_order = outcome(&games);
        games.chunks_mut(63).for_each(|chunk| random.shuffle(chunk));
        assert_eq!(outcome(&games), in_order);
    }
}
