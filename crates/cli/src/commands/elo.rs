//! `plyforge elo`.

mod games;
mod report;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use plyforge_stats::{Counts, Model, Sprt};

use self::report::Report;
use crate::exit::{Blame, Outcome, Verdict};
use crate::report::output;

/// Work out Elo, LOS and an SPRT's state from counts, or ratings from PGN files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge elo --penta 20,180,520,260,45 --elo0 0 --elo1 5
  plyforge elo --wld 120,100,280
  plyforge elo games.pgn --player dev")]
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

    /// The SPRT's lower hypothesis
    #[arg(long, value_name = "X", requires = "elo1", allow_negative_numbers = true)]
    elo0: Option<f64>,

    /// The SPRT's higher hypothesis
    #[arg(long, value_name = "Y", requires = "elo0", allow_negative_numbers = true)]
    elo1: Option<f64>,

    /// The scale of the hypotheses: normalized or logistic
    #[arg(long, default_value_t)]
    model: Model,

    /// The rate at which the SPRT wrongly accepts elo1
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,

    /// The rate at which it wrongly accepts elo0
    #[arg(long, default_value_t = 0.05)]
    beta: f64,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let report = args.report().bad_input()?;
    if args.json { output::json(&report) } else { output::report(&report) }?;
    Ok(Verdict::Pass)
}

impl Args {
    fn report(&self) -> Result<Report> {
        let test = |(elo0, elo1)| Sprt::new(self.model, [elo0, elo1], self.alpha, self.beta);
        let test = self.elo0.zip(self.elo1).map(test).transpose()?;
        let games = self.wld.map(|[wins, losses, draws]| Counts::Games([losses, draws, wins]));
        if let Some(counts) = self.penta.map(Counts::Pairs).or(games) {
            return Ok(Report::of_counts(counts, test));
        }
        let (table, first_white) = games::read(&self.files)?;
        let name = self.player.as_ref().unwrap_or(&first_white);
        let player = table.names().iter().position(|known| known == name);
        let player =
            player.ok_or_else(|| anyhow!("--player: {name} plays in none of the games"))?;
        Report::of_table(&table, player, test)
    }
}

/// Also takes them as a runner prints them: `[1, 1, 2, 1, 5]`.
fn counts<const N: usize>(text: &str) -> Result<[u64; N], String> {
    let words = text.trim().trim_matches(['[', ']']).split(',').map(str::trim);
    let count = |word: &str| word.parse().map_err(|_| format!("`{word}` is not a whole number"));
    let counts = words.map(count).collect::<Result<Vec<u64>, _>>()?;
    counts.try_into().map_err(|found: Vec<_>| format!("it takes {N} counts, not {}", found.len()))
}
