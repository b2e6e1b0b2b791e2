//! Who plays each game.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The shape of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Format {
    /// The number of rounds.
    pub rounds: u32,
    /// The games of each pairing in a round.
    pub games: u32,
    /// The games that a pairing plays from each opening, if that was asked for. Otherwise it is
    /// two, as long as they all come out in pairs.
    pub repeat: Option<u32>,
    /// When the next opening is taken.
    pub policy: Policy,
    /// Whether only the first few engines meet all the others.
    pub is_gauntlet: bool,
    /// How many those are, if not one.
    pub seeds: Option<usize>,
    /// Whether colours stay as they are from each of a pairing's games to the next.
    pub keeps_colors: bool,
    /// Whether a pairing's second player is White first.
    pub is_reversed: bool,
}

/// When the next opening is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// When every pairing has [repeated](Format::repeat) the last one often enough.
    Repeat,
    /// For each round.
    Round,
    /// For each pairing of each round.
    Encounter,
}

/// The order of games. The pairings take turns to have an *encounter*: a game, or a pair of games
/// with colours reversed. As a rule they all go through the same openings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    format: Format,
    pairings: Vec<[usize; 2]>,
}

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixture {
    /// Its number, from one.
    pub game: u64,
    /// Its encounter, from zero.
    pub encounter: u64,
    /// Its opening, from zero.
    pub opening: u64,
    /// Its index in [`Schedule::pairings`].
    pub pairing: usize,
    /// The indices of White and of Black.
    pub players: [usize; 2],
}

impl Format {
    /// Whether every game has a partner.
    pub fn is_paired(&self) -> bool {
        self.games_per_encounter() == 2 && self.games_per_pairing().is_multiple_of(2)
    }

    pub(crate) fn check(&self, engines: usize) -> Result<(), String> {
        match self.seeds {
            Some(_) if !self.is_gauntlet => Err("-seeds needs -tournament gauntlet".into()),
            Some(seeds) if !(1..=engines).contains(&seeds) => {
                Err(format!("-seeds {seeds}: there are only {engines} engines"))
            }
            _ if self.games_per_pairing() > u32::MAX.into() => {
                Err("-games: that is too many".into())
            }
            _ => Ok(()),
        }
    }

    fn games_per_pairing(&self) -> u64 {
        u64::from(self.rounds) * u64::from(self.games)
    }

    fn games_per_opening(&self) -> u64 {
        match self.repeat {
            _ if self.games == 1 || self.policy != Policy::Repeat => self.games.max(1).into(),
            Some(games @ 2..) => games.into(),
            _ => 2 - self.games_per_pairing() % 2,
        }
    }

    fn games_per_encounter(&self) -> u64 {
        2 - self.games_per_opening() % 2
    }
}

impl Default for Format {
    /// A round robin of game pairs, with no rounds yet.
    fn default() -> Self {
        Self {
            rounds: 0,
            games: 2,
            repeat: None,
            policy: Policy::Repeat,
            is_gauntlet: false,
            seeds: None,
            keeps_colors: false,
            is_reversed: false,
        }
    }
}

impl Schedule {
    pub(crate) fn new(format: Format, players: usize) -> Self {
        let seeds = if format.is_gauntlet { format.seeds.unwrap_or(1) } else { players };
        let against_later = |first| (first + 1..players).map(move |second| [first, second]);
        Self { format, pairings: (0..seeds.min(players)).flat_map(against_later).collect() }
    }

    /// The players who meet, the lower index first.
    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    /// The number of encounters.
    pub fn encounters(&self) -> u64 {
        self.format.games_per_pairing().div_ceil(self.format.games_per_encounter()) * self.width()
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.format.games_per_pairing() * self.width()
    }

    /// The number of openings that it goes through.
    pub fn openings(&self) -> u64 {
        self.format.games_per_pairing().div_ceil(self.format.games_per_opening()) * self.lanes()
    }

    /// The game with this number, which must be in the schedule.
    pub fn fixture(&self, game: u64) -> Fixture {
        let (size, whole) = (self.format.games_per_encounter(), self.whole_encounters());
        let (encounter, leg) = match (game - 1).checked_sub(whole * size) {
            Some(odd_game) => (whole + odd_game, 0),
            None => ((game - 1) / size, (game - 1) % size),
        };
        let (pairing, earlier) = (encounter % self.width(), encounter / self.width() * size + leg);
        let mut players = self.pairings[pairing as usize];
        if (!self.format.keeps_colors && earlier % 2 == 1) != self.format.is_reversed {
            players.reverse();
        }
        let opening =
            earlier / self.format.games_per_opening() * self.lanes() + pairing % self.lanes();
        Fixture { game, encounter, opening, pairing: pairing as usize, players }
    }

    /// The numbers of the games of these encounters.
    pub(crate) fn games_of(&self, encounters: Range<u64>) -> Range<u64> {
        self.games_before(encounters.start) + 1..self.games_before(encounters.end) + 1
    }

    pub(crate) fn games_before(&self, encounter: u64) -> u64 {
        let whole = encounter.min(self.whole_encounters());
        whole * self.format.games_per_encounter() + encounter.min(self.encounters()) - whole
    }

    /// All the encounters, less those of a last game that has no partner.
    fn whole_encounters(&self) -> u64 {
        self.format.games_per_pairing() / self.format.games_per_encounter() * self.width()
    }

    /// The openings that are in use side by side.
    fn lanes(&self) -> u64 {
        if self.format.policy == Policy::Encounter { self.width() } else { 1 }
    }

    fn width(&self) -> u64 {
        self.pairings.len() as u64
    }
}

/// What decides who plays a game of a given number. As a rule, the number of rounds does not.
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Format { keeps_colors, is_reversed, .. } = self.format;
        write!(f, "{} with {} games an opening", self.width(), self.format.games_per_opening())?;
        if self.width() > 1 && self.whole_encounters() < self.encounters() {
            write!(f, ", {} games in all", self.games())?;
        }
        if self.lanes() > 1 {
            f.write_str(", each with its own openings")?;
        }
        write!(f, ", swap {}, reverse {is_reversed}", !keeps_colors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encounters_share_out_the_games_in_order() {
        for (games, repeat) in (1..8).flat_map(|games| (1..6).map(move |repeat| (games, repeat))) {
            let format = Format { rounds: 3, games, repeat: Some(repeat), ..Format::default() };
            let schedule = Schedule::new(format, 3);
            let of = |encounter| schedule.games_of(encounter..encounter + 1);
            assert!((0..schedule.encounters()).flat_map(of).eq(1..=9 * u64::from(games)));
            for fixture in (1..=schedule.games()).map(|game| schedule.fixture(game)) {
                assert!(of(fixture.encounter).contains(&fixture.game));
                assert!(fixture.opening < schedule.openings());
            }
        }
    }
}
