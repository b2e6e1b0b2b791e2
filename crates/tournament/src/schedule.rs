//! Who plays each game.

use std::ops::Range;

/// The order of games. In each round every pairing has one *encounter*: a game, or a pair of games
/// with colours reversed. All the encounters of a round share its opening.
///
/// ```
/// use plyforge_tournament::Schedule;
///
/// let schedule = Schedule::gauntlet(3, 1, 10);
/// assert_eq!((schedule.encounters(), schedule.games()), (20, 40));
/// assert_eq!((schedule.fixture(4).round, schedule.fixture(4).players), (1, [2, 0]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The number of rounds.
    pub rounds: u32,
    /// One or two.
    pub games_per_encounter: u8,
    /// Whether colours change from each of a pairing's games to the next.
    pub swaps_colors: bool,
    /// Whether a pairing's second player is White first.
    pub is_reversed: bool,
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
    /// Its round, from one.
    pub round: u64,
    /// Its index in [`Schedule::pairings`].
    pub pairing: usize,
    /// The indices of White and of Black.
    pub players: [usize; 2],
}

impl Schedule {
    /// Each player meets every other.
    pub(crate) fn round_robin(players: usize, rounds: u32) -> Self {
        Self::gauntlet(players, players, rounds)
    }

    /// Each of the first `seeds` players meets every other.
    pub fn gauntlet(players: usize, seeds: usize, rounds: u32) -> Self {
        let against_later = |first| (first + 1..players).map(move |second| [first, second]);
        Self {
            rounds,
            games_per_encounter: 2,
            swaps_colors: true,
            is_reversed: false,
            pairings: (0..seeds.min(players)).flat_map(against_later).collect(),
        }
    }

    /// The players who meet, the lower index first.
    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    /// The number of encounters.
    pub fn encounters(&self) -> u64 {
        u64::from(self.rounds) * self.pairings.len() as u64
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.encounters() * u64::from(self.games_per_encounter)
    }

    /// The numbers of the games of these encounters.
    pub(crate) fn games_of(&self, encounters: Range<u64>) -> Range<u64> {
        let first_game = |encounter: u64| {
            encounter.min(self.encounters()) * u64::from(self.games_per_encounter) + 1
        };
        first_game(encounters.start)..first_game(encounters.end)
    }

    /// The game with this number, which must be in the schedule.
    pub fn fixture(&self, game: u64) -> Fixture {
        let (games, pairings) = (u64::from(self.games_per_encounter), self.pairings.len() as u64);
        let encounter = (game - 1) / games;
        let (earlier_rounds, pairing) = (encounter / pairings, (encounter % pairings) as usize);
        let earlier_meetings = earlier_rounds * games + (game - 1) % games;
        let mut players = self.pairings[pairing];
        if (self.swaps_colors && earlier_meetings % 2 == 1) != self.is_reversed {
            players.reverse();
        }
        Fixture { game, encounter, round: earlier_rounds + 1, pairing, players }
    }

    /// All but the number of rounds, which a resumed match may change.
    pub(crate) fn fingerprint(&self) -> String {
        let Self { games_per_encounter, swaps_colors, is_reversed, .. } = self;
        let pairings = self.pairings.len();
        format!("{pairings} of {games_per_encounter}, swap {swaps_colors}, reverse {is_reversed}")
    }
}
