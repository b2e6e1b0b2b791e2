//! `plyforge elo`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use minijinja::{Value, context};
use plyforge_io::Input;
use plyforge_stats::{Counts, Model, Sprt};
use plyforge_tournament::{Anchor, Figures, HeadToHead, PlayerResults, RatingList, RecordedGames};
use serde::Serialize;

use crate::commands::matches::{TOO_FEW, ratings};
use crate::exit::{Blame, Outcome, Verdict};
use crate::report::output::{self, safe};
use crate::report::progress::Progress;
use crate::report::table::{Left, Right, Table, counted, grouped};
use crate::report::{files, html};

/// Work out Elo, LOS and an SPRT's state from counts, or ratings from PGN files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge elo --penta 20,180,520,260,45 --elo0 0 --elo1 5
  plyforge elo --wld 120,100,280
  plyforge elo games.pgn --player dev
  plyforge elo *.pgn --anchor stash=2800 --html ratings.html")]
#[command(group = clap::ArgGroup::new("results").required(true).args(["files", "penta", "wld"]))]
pub(crate) struct Args {
    /// PGN files; with more than two players, the result is a rating list
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The pairs of games that scored 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "A,B,C,D,E", value_parser = counts::<5>, allow_hyphen_values = true)]
    penta: Option<[u64; 5]>,

    /// The games won, lost and drawn, if they were not paired
    #[arg(long, value_name = "W,L,D", value_parser = counts::<3>, allow_hyphen_values = true)]
    wld: Option<[u64; 3]>,

    /// Whose results to report [default: White in the first game]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["penta", "wld"])]
    player: Option<String>,

    /// Count the ratings from this player's [default: they average 0]
    #[arg(long, value_name = "NAME=ELO", conflicts_with_all = ["penta", "wld"])]
    anchor: Option<Anchor>,

    /// The SPRT's lower hypothesis
    #[arg(long, value_name = "X", requires = "elo1", allow_negative_numbers = true)]
    elo0: Option<f64>,

    /// The SPRT's higher hypothesis
    #[arg(long, value_name = "Y", requires = "elo0", allow_negative_numbers = true)]
    elo1: Option<f64>,

    /// The scale of the hypotheses: normalized, logistic or bayesian
    #[arg(long, default_value_t)]
    model: Model,

    /// The rate at which the SPRT wrongly accepts elo1
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,

    /// The rate at which it wrongly accepts elo0
    #[arg(long, default_value_t = 0.05)]
    beta: f64,

    /// Write the rating list and the crosstable as a self-contained page
    #[arg(long, value_name = "FILE", conflicts_with_all = ["penta", "wld"])]
    html: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Serialize)]
struct Analysis {
    /// Whose figures these are, against all the others.
    player: Option<String>,
    games: u128,
    points: f64,
    wins: Option<u64>,
    losses: Option<u64>,
    draws: Option<u64>,
    #[serde(flatten)]
    figures: Figures,
    /// The mean length of the whole test if elo0 is true, half way between, and if elo1 is.
    expected_games: Option<[f64; 3]>,
    /// If the difference is what the games so far suggest.
    expected_games_left: Option<f64>,
    /// The strongest first.
    players: Vec<Player>,
    crosstable: Vec<HeadToHead>,
    #[serde(skip)]
    ratings: RatingList,
}

#[derive(Debug, Serialize)]
struct Player {
    name: String,
    /// On one scale with the others.
    elo: Option<f64>,
    elo_error: Option<f64>,
    games: u64,
    points: f64,
}

pub(crate) fn run(args: Args) -> Outcome {
    files::inputs(&args.files)?;
    let page = files::output("--html", args.html.as_deref(), files::PAGE)?;
    let page_is_printed = files::one_is_printed([("--html", &page)], args.json)?;
    let report = args.report().bad_input()?;
    if args.json {
        output::json(&report)?;
    } else if !page_is_printed {
        output::report(&report)?;
    }
    if let Some(page) = page {
        let section =
            Value::from_safe_string(ratings::html_section(&report.ratings, 1).cannot_run()?);
        let template = "<h1>Rating list</h1>\n{{ section }}";
        page.write(html::page("Rating list", template, context! { section }).cannot_run()?)?;
    }
    Ok(Verdict::Pass)
}

impl Args {
    fn report(&self) -> Result<Analysis> {
        let test = |(elo0, elo1)| Sprt::new(self.model, [elo0, elo1], self.alpha, self.beta);
        let test = self.elo0.zip(self.elo1).map(test).transpose()?;
        let may_count_pairs = self.model != Model::Bayesian;
        ensure!(
            may_count_pairs || self.penta.is_none(),
            "the bayesian model needs --wld, not pairs"
        );
        let games = self.wld.map(|[wins, losses, draws]| Counts::Games([losses, draws, wins]));
        if let Some(counts) = self.penta.map(Counts::Pairs).or(games) {
            return Ok(Analysis::of_counts(counts, test));
        }
        let (mut games, bar) = (RecordedGames::default(), Progress::spinner("reading"));
        for file in &self.files {
            let input = Input::open(file)?;
            let name = input.name().to_owned();
            bar.message(&name);
            games.read(input, &name).context(name)?;
        }
        let results =
            games.results_of(self.player.as_deref(), self.anchor.as_ref(), may_count_pairs)?;
        results.warnings.iter().for_each(output::warn);
        Ok(Analysis::of_player(results, test))
    }
}

impl Analysis {
    fn of_counts(counts: Counts, test: Option<Sprt>) -> Self {
        let figures = Figures::new(&counts, test.as_ref());
        let expected_games = |test: Sprt| {
            let [low, high] = test.elos();
            [low, low.midpoint(high), high].map(|elo| test.expected_games(elo, &counts).round())
        };
        let [losses, draws, wins] = match counts {
            Counts::Games(games) => games.map(Some),
            Counts::Pairs(_) => [None; 3],
        };
        Self {
            player: None,
            games: counts.games(),
            points: counts.points(),
            wins,
            losses,
            draws,
            figures,
            expected_games: test.map(expected_games),
            expected_games_left: test.map(|test| test.expected_games_left(&counts).round()),
            players: Vec::new(),
            crosstable: Vec::new(),
            ratings: RatingList::default(),
        }
    }

    fn of_player(results: PlayerResults, test: Option<Sprt>) -> Self {
        let PlayerResults { name, score, counts_pairs, ratings, .. } = results;
        let players = ratings.ranked().into_iter().map(|player| Player {
            name: player.name.clone(),
            elo: player.rating,
            elo_error: player.rating_error,
            games: player.score.games(),
            points: player.score.points(),
        });
        Self {
            player: Some(name),
            wins: Some(score.wins),
            losses: Some(score.losses),
            draws: Some(score.draws),
            players: players.collect(),
            crosstable: ratings.crosstable(),
            ratings,
            ..Self::of_counts(score.counts(counts_pairs), test)
        }
    }

    fn rating_list(&self) -> Table {
        let numbers = ["Elo", "+/-", "Games", "Score"].map(|heading| (heading, Right));
        let mut table = Table::new([("Rank", Right), ("Name", Left)].into_iter().chain(numbers));
        for (rank, player) in (1..).zip(&self.players) {
            let [elo, error] =
                [player.elo, player.elo_error].map(|number| ratings::rating(number, 1));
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
            let state = match self.figures.verdict {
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

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_list = self.players.len() > 2;
        if is_list || self.ratings.anchor().is_some() {
            writeln!(f, "{}{}", self.rating_list(), ratings::scale(&self.ratings))?;
        }
        let crosstable = ratings::crosstable(&self.ratings);
        if !crosstable.is_empty() {
            writeln!(f, "{crosstable}")?;
        }
        if let Some(name) = &self.player {
            let other = self.players.iter().find(|other| other.name != *name).filter(|_| !is_list);
            writeln!(f, "{} vs {}", safe(name), safe(other.map_or("the rest", |o| &o.name)))?;
        }
        write!(f, "{}", self.facts())?;
        if self.figures.too_few_games {
            writeln!(f, "{TOO_FEW}")?;
        }
        Ok(())
    }
}

/// Also takes them as a runner prints them: `[1, 1, 2, 1, 5]`.
fn counts<const N: usize>(text: &str) -> Result<[u64; N], String> {
    let words = text.trim().trim_matches(['[', ']']).split(',').map(str::trim);
    let count = |word: &str| word.parse().map_err(|_| format!("`{word}` is not a whole number"));
    let counts = words.map(count).collect::<Result<Vec<u64>, _>>()?;
    counts.try_into().map_err(|found: Vec<_>| format!("it takes {N} counts, not {}", found.len()))
}
