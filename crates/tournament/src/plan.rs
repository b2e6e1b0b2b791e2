//! All that decides how a match is played.

use std::collections::BTreeMap;
use std::time::Duration;

use plyforge_stats::Sprt;

use crate::{Adjudication, Openings, PgnStyle, Player, Schedule};

/// A match or a tournament, ready to be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Two or more. Results are told from the side of the first.
    pub players: Vec<Player>,
    /// Who meets whom, and how often.
    pub schedule: Schedule,
    /// One for each round.
    pub openings: Openings,
    /// When a game ends on the engines' word.
    pub adjudication: Adjudication,
    /// The test that ends a match of two players.
    pub sprt: Option<Sprt>,
    /// Whether the statistics take the two games of an encounter as one trial.
    pub pentanomial: bool,
    /// How many games are played at once.
    pub concurrency: usize,
    /// Whether play goes on, with a new process, after an engine crashes, hangs or floods.
    pub recover: bool,
    /// The pause after each game.
    pub pause: Duration,
    /// How long an engine may take when no clock runs.
    pub timeouts: Timeouts,
    /// Whether a principal variation with a mate score must end in that mate.
    pub checks_mate_pvs: bool,
    /// How each game is written as PGN, if it is.
    pub pgn: Option<PgnStyle>,
    /// Whether each game's last position is written as EPD.
    pub epd: bool,
}

/// How long an engine may take when no clock runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// To take its options, and to get ready for a game.
    pub new_game: Duration,
    /// To show progress in a search that has only a node or depth limit. Unless this is set, it
    /// is 15 s and 0.1 ms a node, or 60 s under a depth limit alone, and never less than ten times
    /// the engine's longest search so far.
    pub silence: Option<Duration>,
}

impl Plan {
    /// A round robin of game pairs from the start position, one game at a time.
    pub fn new(players: Vec<Player>, rounds: u32) -> Self {
        Self {
            schedule: Schedule::round_robin(players.len(), rounds),
            players,
            openings: Openings::start_position(),
            adjudication: Adjudication::default(),
            sprt: None,
            pentanomial: true,
            concurrency: 1,
            recover: false,
            pause: Duration::ZERO,
            timeouts: Timeouts::default(),
            checks_mate_pvs: false,
            pgn: None,
            epd: false,
        }
    }

    /// Whether results are counted in pairs.
    pub fn counts_pairs(&self) -> bool {
        self.pentanomial && self.schedule.games_per_encounter == 2
    }

    /// The settings that shape each game, by name. Games add up only if these agree.
    pub fn fingerprint(&self) -> BTreeMap<String, String> {
        let each = |describe: fn(&Player) -> String| {
            self.players.iter().map(describe).collect::<Vec<_>>().join("; ")
        };
        let options = |player: &Player| {
            let options = player.launch.options().iter().chain(&player.options);
            options.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
        };
        let aspects = [
            ("engines", each(|player| format!("{} is {}", player.name, player.launch))),
            ("options", each(options)),
            ("limits", each(|player| player.limits.to_string())),
            ("pairings", self.schedule.fingerprint()),
            ("openings", self.openings.fingerprint().to_owned()),
            ("adjudication rules", self.adjudication.fingerprint()),
        ];
        aspects.map(|(name, value)| (name.to_owned(), value)).into()
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { new_game: Duration::from_secs(30), silence: None }
    }
}
