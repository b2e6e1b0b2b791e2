//! The results of recorded games, gathered from their tags.

use std::collections::{BTreeMap, HashMap};
use std::io::BufRead;

use plyforge_movegen::Color;
use plyforge_notation::pgn::{self, ProblemKind, Reader, Visitor};
use plyforge_rules::GameResult;
use plyforge_stats::{MAX_PLAYERS, TooManyPlayers};

use crate::{Anchor, RatingList, Score, score};

/// Who scored what against whom. Two games are a pair if the same players had opposite colours
/// from the same position in the same round; failing that, from the same FEN in any round.
#[derive(Clone, Debug, Default)]
pub struct RecordedGames {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    pairs: BTreeMap<[usize; 2], Score>,
    /// The results of the games that have no partner yet.
    singles: BTreeMap<Slot, Vec<GameResult>>,
    /// The number of the earliest game in its match, and its White.
    first: Option<(u64, usize)>,
    /// The first few problems, each with its file and line.
    problems: Vec<String>,
    more_problems: u64,
    bad_games: u64,
    unusable_games: u64,
}

/// One player's results against the rest, and everyone's ratings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayerResults {
    /// The player's name.
    pub name: String,
    /// Its games that are counted.
    pub score: Score,
    /// Whether pairs are the trials.
    pub counts_pairs: bool,
    /// From all the games.
    pub ratings: RatingList,
    /// What was wrong with the games, and what was left out.
    pub warnings: Vec<String>,
}

/// Why recorded games give no results.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordedError {
    /// The text could not be read.
    #[error(transparent)]
    Pgn(#[from] pgn::Error),
    /// They have more players than can be rated.
    #[error(transparent)]
    TooManyPlayers(#[from] TooManyPlayers),
    /// None can be used. The text says what is wrong with them, a line each.
    #[error("no game has a result and two named players{0}")]
    NoGame(String),
    /// There is no player of this name.
    #[error("{0} plays in none of the games")]
    NoPlayer(String),
    /// The anchor of this name has no rating.
    #[error("{0} cannot be the anchor: that needs points both won from and lost to the rest")]
    Unrated(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    fen: String,
    round: String,
    players: [usize; 2],
}

/// The tags that decide who scored what.
#[derive(Debug, Default)]
struct Tags {
    players: [String; 2],
    round: String,
    fen: String,
    /// Its place in a match that played several games at once.
    number: Option<u64>,
}

const MAX_PROBLEMS: usize = 20;
/// An interrupted match leaves a few games without a partner. More than one in so many means that
/// the games were not played in pairs.
const GAMES_PER_STRAY: u64 = 10;

impl RecordedGames {
    /// Adds the games of a PGN file, which warnings call `name`.
    pub fn read(&mut self, input: impl BufRead, name: &str) -> Result<(), RecordedError> {
        let (mut reader, mut tags) = (Reader::new(input), Tags::default());
        while let Some(record) = reader.visit(&mut tags)? {
            let mut is_bad = record.error.is_some();
            for problem in record.error.as_deref().into_iter().chain(&record.warnings) {
                is_bad |= matches!(problem.kind, ProblemKind::TwoResults { .. });
                if self.problems.len() < MAX_PROBLEMS {
                    self.problems.push(format!("{name}: line {}: {}", problem.line, problem.kind));
                } else {
                    self.more_problems += 1;
                }
            }
            let [white, black] = tags.players.each_ref().map(|name| name.trim());
            let is_named = white != black && [white, black].iter().all(|n| !matches!(*n, "" | "?"));
            match result_of(record.result) {
                _ if is_bad => self.bad_games += 1,
                Some(result) if is_named => {
                    let players = [self.index(white)?, self.index(black)?];
                    self.add(players, result, &tags);
                }
                _ => self.unusable_games += 1,
            }
        }
        Ok(())
    }

    /// The results of a player, who is by default White in the first game. Pairs are the trials if
    /// they may be, and nearly all games are paired.
    pub fn results_of(
        mut self,
        name: Option<&str>,
        anchor: Option<&Anchor>,
        may_count_pairs: bool,
    ) -> Result<PlayerResults, RecordedError> {
        let mut warnings = std::mem::take(&mut self.problems);
        warnings.extend((self.more_problems > 0).then(|| format!("{} more", self.more_problems)));
        let Some((_, first_white)) = self.first else {
            return Err(RecordedError::NoGame(warnings.iter().flat_map(|it| ["\n", it]).collect()));
        };
        let unknown = |name: &str| RecordedError::NoPlayer(name.to_owned());
        let named = name.map(|name| self.indices.get(name).copied().ok_or_else(|| unknown(name)));
        let player = named.transpose()?.unwrap_or(first_white);

        self.pair_across_rounds();
        let mut unpaired = BTreeMap::<_, Score>::new();
        for (slot, results) in &self.singles {
            let for_white = results.iter().map(|&result| Score::of_game(result, Color::White));
            *unpaired.entry(slot.players).or_default() += for_white.sum();
        }
        let [paired, strays] =
            [&self.pairs, &unpaired].map(|scores| score::total(player, scores.clone().into_iter()));
        let counts_pairs =
            may_count_pairs && strays.games() * GAMES_PER_STRAY <= (paired + strays).games();
        let strays_left_out =
            if counts_pairs && self.names.len() == 2 { strays.games() } else { 0 };
        for (count, why) in [
            (self.bad_games, "with an error"),
            (self.unusable_games, "without a result or two players"),
            (strays_left_out, "with no partner to make a pair"),
        ] {
            let games = if count == 1 { "game" } else { "games" };
            warnings.extend((count > 0).then(|| format!("left out: {count} {games} {why}")));
        }
        let results = [(self.pairs, true), (unpaired, false)].map(|(scores, in_pairs)| {
            scores.into_iter().map(move |(players, score)| (players, score, in_pairs))
        });
        let name = self.names[player].clone();
        let ratings = RatingList::new(self.names, results.into_iter().flatten(), anchor);
        if let (Some(Anchor { name, .. }), None) = (anchor, ratings.anchor()) {
            let has_played = self.indices.contains_key(name);
            return Err(if has_played {
                RecordedError::Unrated(name.clone())
            } else {
                unknown(name)
            });
        }
        Ok(PlayerResults {
            name,
            score: if counts_pairs { paired } else { paired + strays },
            counts_pairs,
            ratings,
            warnings,
        })
    }

    fn add(&mut self, players: [usize; 2], result: GameResult, tags: &Tags) {
        // Some runners number a pair's games 7.1 and 7.2.
        let round = tags.round.split('.').next().unwrap_or_default().to_owned();
        self.pair_up(Slot { fen: tags.fen.clone(), round, players }, result);
        let number = tags.number.unwrap_or(u64::MAX);
        if self.first.is_none_or(|first| number < first.0) {
            self.first = Some((number, players[0]));
        }
    }

    /// Pairs the games that are left by their FEN alone.
    fn pair_across_rounds(&mut self) {
        for (mut slot, results) in std::mem::take(&mut self.singles) {
            if !slot.fen.is_empty() {
                slot.round.clear();
            }
            results.into_iter().for_each(|result| self.pair_up(slot.clone(), result));
        }
    }

    fn pair_up(&mut self, mut slot: Slot, result: GameResult) {
        slot.players.reverse();
        let Some(partner) = self.singles.get_mut(&slot).and_then(Vec::pop) else {
            slot.players.reverse();
            return self.singles.entry(slot).or_default().push(result);
        };
        let score = Score::of_game(partner, Color::White) + Score::of_game(result, Color::Black);
        *self.pairs.entry(slot.players).or_default() += score.paired();
        if self.singles[&slot].is_empty() {
            self.singles.remove(&slot);
        }
    }

    fn index(&mut self, name: &str) -> Result<usize, TooManyPlayers> {
        if let Some(&index) = self.indices.get(name) {
            return Ok(index);
        }
        if self.names.len() == MAX_PLAYERS {
            return Err(TooManyPlayers);
        }
        self.indices.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }
}

impl Visitor for Tags {
    fn begin(&mut self) {
        *self = Self::default();
    }

    fn tag(&mut self, name: &str, value: &str) {
        match name {
            "White" => self.players[0] = value.to_owned(),
            "Black" => self.players[1] = value.to_owned(),
            "Round" => self.round = value.to_owned(),
            "FEN" => self.fen = value.to_owned(),
            "GameNumber" => self.number = value.parse().ok(),
            _ => {}
        }
    }
}

fn result_of(marker: pgn::GameResult) -> Option<GameResult> {
    match marker {
        pgn::GameResult::WhiteWins => Some(GameResult::WhiteWins),
        pgn::GameResult::BlackWins => Some(GameResult::BlackWins),
        pgn::GameResult::Draw => Some(GameResult::Draw),
        pgn::GameResult::Unknown => None,
    }
}
