//! Results gathered from the tags of recorded games.

use std::collections::{BTreeMap, HashMap};

use plyforge_movegen::Color;
use plyforge_rules::GameResult;
use plyforge_stats::{Encounter, MAX_PLAYERS, Rating, TooManyPlayers, rate};

use crate::{Score, score};

/// What a game's tags say. A tag that is absent is empty.
#[derive(Clone, Copy, Debug)]
pub struct GameTags<'a> {
    /// The names of White and of Black.
    pub players: [&'a str; 2],
    /// Who won.
    pub result: GameResult,
    /// Its Round tag.
    pub round: &'a str,
    /// Its FEN tag.
    pub fen: &'a str,
}

/// Who scored what against whom. Two games are a pair if the same players had opposite colours
/// from the same position in the same round; failing that, from the same FEN in any round.
#[derive(Clone, Debug, Default)]
pub struct Crosstable {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    pairs: BTreeMap<[usize; 2], Score>,
    /// The results of the games that have no partner yet.
    singles: BTreeMap<Slot, Vec<GameResult>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    fen: String,
    round: String,
    players: [usize; 2],
}

impl Crosstable {
    /// Adds a game between two different players, who are numbered as they first appear.
    pub fn add(&mut self, tags: GameTags<'_>) -> Result<(), TooManyPlayers> {
        let players = [self.index(tags.players[0])?, self.index(tags.players[1])?];
        // Some runners number a pair's games 7.1 and 7.2.
        let round = tags.round.split('.').next().unwrap_or_default().to_owned();
        self.pair_up(Slot { fen: tags.fen.to_owned(), round, players }, tags.result);
        Ok(())
    }

    /// Pairs the games that are left by their FEN alone. Call it after the last game.
    pub fn pair_across_rounds(&mut self) {
        for (mut slot, results) in std::mem::take(&mut self.singles) {
            if !slot.fen.is_empty() {
                slot.round.clear();
            }
            results.into_iter().for_each(|result| self.pair_up(slot.clone(), result));
        }
    }

    /// The players' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A player's results in the games that are paired, and in the rest.
    pub fn scores(&self, player: usize) -> [Score; 2] {
        [score::total(player, self.paired()), score::total(player, self.unpaired())]
    }

    /// Each player's place on one scale, if its results give it one.
    pub fn ratings(&self) -> Result<Vec<Option<Rating>>, TooManyPlayers> {
        let mut unpaired = BTreeMap::new();
        self.unpaired().for_each(|(players, score)| add_to(&mut unpaired, players, score));
        let encounters = [(&self.pairs, true), (&unpaired, false)].map(|(scores, in_pairs)| {
            let counts = move |score: &Score| score.counts(in_pairs);
            scores.iter().map(move |(&players, score)| Encounter { players, counts: counts(score) })
        });
        rate(&encounters.into_iter().flatten().collect::<Vec<_>>())
    }

    fn paired(&self) -> impl Iterator<Item = ([usize; 2], Score)> {
        self.pairs.iter().map(|(&players, &score)| (players, score))
    }

    fn unpaired(&self) -> impl Iterator<Item = ([usize; 2], Score)> {
        let for_white = |&result| Score::of_game(result, Color::White);
        let singles = self.singles.iter();
        singles.map(move |(slot, results)| (slot.players, results.iter().map(for_white).sum()))
    }

    fn pair_up(&mut self, mut slot: Slot, result: GameResult) {
        slot.players.reverse();
        let Some(partner) = self.singles.get_mut(&slot).and_then(Vec::pop) else {
            slot.players.reverse();
            return self.singles.entry(slot).or_default().push(result);
        };
        let score = Score::of_game(partner, Color::White) + Score::of_game(result, Color::Black);
        add_to(&mut self.pairs, slot.players, score.paired());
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

fn add_to(scores: &mut BTreeMap<[usize; 2], Score>, players: [usize; 2], score: Score) {
    let total = scores.entry(players).or_default();
    *total = *total + score;
}
