//! What `plyforge elo` reports, as JSON and as text.

use std::fmt;

use anyhow::Result;
use plyforge_stats::{Counts, Sprt};
use plyforge_tournament::{Crosstable, Score};
use serde::Serialize;

use crate::commands::matches::Figures;
use crate::report::output::{self, safe};
use crate::report::table::{Left, Right, Table, counted, grouped};

#[derive(Debug, Serialize)]
pub(super) struct Report {
    /// Whose figures these are, against all the others.
    player: Option<String>,
    games: u128,
    points: f64,
    wins: Option<u64>,
    losses: Option<u64>,
    draws: Option<u64>,
    #[serde(flatten)]
    figures: Figures,
    sprt: Option<String>,
    /// The mean length of the whole test if elo0 is true, half way between, and if elo1 is.
    expected_games: Option<[f64; 3]>,
    /// If the difference is what the games so far suggest.
    expected_games_left: Option<f64>,
    /// The strongest first.
    players: Vec<Player>,
}

#[derive(Debug, Serialize)]
struct Player {
    name: String,
    /// On one scale with the others, whose mean is zero.
    elo: Option<f64>,
    elo_error: Option<f64>,
    games: u64,
    points: f64,
}

/// An interrupted match leaves a few games without a partner. More than one in so many means that
/// the games were not played in pairs.
const GAMES_PER_STRAY: u64 = 10;

impl Report {
    pub(super) fn of_counts(counts: Counts, test: Option<Sprt>) -> Self {
        let figures = Figures::new(&counts, test.as_ref());
        let expected_games = |test: Sprt| {
            let [low, high] = test.elos();
            [low, low.midpoint(high), high].map(|elo| test.expected_games(elo, &counts).round())
        };
        let [losses, draws, wins] = match counts {
            Counts::Games(games) => games.map(Some),
            Counts::Pairs(_) => [None; 3],
        };
        let verdict = test.zip(figures.llr).and_then(|(test, llr)| test.decide(llr));
        Self {
            player: None,
            games: counts.games(),
            points: counts.points(),
            wins,
            losses,
            draws,
            figures,
            sprt: verdict.map(|verdict| verdict.to_string()),
            expected_games: test.map(expected_games),
            expected_games_left: test.map(|test| test.expected_games_left(&counts).round()),
            players: Vec::new(),
        }
    }

    pub(super) fn of_table(table: &Crosstable, player: usize, test: Option<Sprt>) -> Result<Self> {
        let [paired, strays] = table.scores(player);
        let is_paired = strays.games() * GAMES_PER_STRAY <= (paired + strays).games();
        if is_paired && strays.games() > 0 && table.names().len() == 2 {
            let strays = counted(strays.games(), "game");
            output::warn(format_args!("left out: {strays} with no partner to make a pair"));
        }
        let score = if is_paired { paired } else { paired + strays };
        let ratings = table.names().iter().enumerate().zip(table.ratings()?);
        let mut players = Vec::from_iter(ratings.map(|((index, name), rating)| {
            let score: Score = table.scores(index).into_iter().sum();
            let (elo, elo_error) = rating.map(|rating| (rating.elo, rating.error)).unzip();
            let (games, points) = (score.games(), score.counts(false).points());
            Player { name: name.clone(), elo, elo_error, games, points }
        }));
        players.sort_by(|one, other| other.rank().total_cmp(&one.rank()));
        Ok(Self {
            player: Some(table.names()[player].clone()),
            wins: Some(score.wins),
            losses: Some(score.losses),
            draws: Some(score.draws),
            players,
            ..Self::of_counts(score.counts(is_paired), test)
        })
    }

    fn rating_list(&self) -> Table {
        let numbers = ["Elo", "+/-", "Games", "Score"].map(|heading| (heading, Right));
        let mut table = Table::new([("Rank", Right), ("Name", Left)].into_iter().chain(numbers));
        for (rank, player) in (1..).zip(&self.players) {
            let [elo, error] = [player.elo, player.elo_error]
                .map(|number| number.map_or("-".to_owned(), |number| format!("{number:.1}")));
            let (name, score) = (safe(&player.name), 100.0 * player.points / player.games as f64);
            let score = format!("{score:.1}%");
            table.row([format!("{rank}"), name.into(), elo, error, grouped(player.games), score]);
        }
        table
    }

    fn facts(&self) -> Table {
        let Figures { elo, elo_error, elo_interval: [low, high], nelo, nelo_error, .. } =
            self.figures;
        let mut table = Table::new([("", Left), ("", Left)]);
        let mut row = |name: &str, value: String| table.row([name, &value]);
        let percent = 100.0 * self.points / (self.games as f64).max(1.0);
        row("Games", format!("{}, scoring {percent:.2}%", grouped(self.games)));
        if let (Some(wins), Some(losses), Some(draws)) = (self.wins, self.losses, self.draws) {
            row("Results", format!("+{wins} -{losses} ={draws}"));
        }
        self.figures.penta.inspect(|pairs| row("Pairs", format!("{pairs:?}")));
        row("Elo", format!("{elo:.2} +/- {elo_error:.2} (95%: {low:.2} to {high:.2})"));
        row("nElo", format!("{nelo:.2} +/- {nelo_error:.2}"));
        row("LOS", format!("{:.2}%", 100.0 * self.figures.los));
        if let (Some(llr), Some([lower, upper])) = (self.figures.llr, self.figures.llr_bounds) {
            let left = self.expected_games_left.unwrap_or_default();
            let state = match &self.sprt {
                Some(verdict) => format!("{verdict} is accepted"),
                None => format!("no verdict yet; about {} to go", counted(left, "game")),
            };
            row("LLR", format!("{llr:.2} ({lower:.2}, {upper:.2}): {state}"));
        }
        if let Some([at_h0, between, at_h1]) = self.expected_games.map(|games| games.map(grouped)) {
            row(
                "Length",
                format!("on average {at_h0} games at elo0, {at_h1} at elo1, {between} between"),
            );
        }
        table
    }
}

impl Player {
    /// A player with no rating goes to the end of the list that its score points to.
    fn rank(&self) -> f64 {
        self.elo.unwrap_or((self.points / self.games as f64 - 0.75) * 1e9)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_list = self.players.len() > 2;
        if is_list {
            write!(f, "{}", self.rating_list())?;
            writeln!(f, "The ratings average 0, and the errors are 95% intervals.")?;
            if self.players.iter().any(|player| player.elo.is_none()) {
                writeln!(f, "A rating needs points both won from and lost to the rated players.")?;
            }
            writeln!(f)?;
        }
        if let Some(name) = &self.player {
            let other = self.players.iter().find(|other| other.name != *name).filter(|_| !is_list);
            writeln!(f, "{} vs {}", safe(name), safe(other.map_or("the rest", |o| &o.name)))?;
        }
        write!(f, "{}", self.facts())?;
        if self.figures.too_few_games {
            writeln!(f, "{}", Figures::TOO_FEW)?;
        }
        Ok(())
    }
}
