//! `plyforge job new DIR match`.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use plyforge_jobs::{Error, MAX_UNITS, Recipe};
use plyforge_tournament::{Flags, MatchConfig, Openings, advice};

use super::Games;
use crate::commands::job::{Draft, failure};
use crate::commands::matches;
use crate::exit::{Blame, Failure};
use crate::report::files;
use crate::report::output;
use crate::report::table::counted;

/// By default a batch is small, so that a kill loses little and an SPRT plays few games too many.
const LARGEST_USUAL_BATCH: u64 = 4;

/// A short match has smaller batches, so that there are this many to share out.
const ENOUGH_UNITS: u64 = 64;

/// A match, cut into batches of opening pairs
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  plyforge job new test match --batch 8 -engine cmd=./new -engine cmd=./base \\
    -each tc=8+0.08 -openings file=book.epd order=random -sprt elo0=0 elo1=5")]
pub(crate) struct Args {
    /// The opening pairs in each unit [default: 4, or fewer in a short match]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    batch: Option<u64>,

    /// The arguments of `plyforge match`
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Args {
    pub(crate) fn draft(self, units: Option<usize>) -> Result<Draft<Games>, Failure> {
        let mut words = self.words;
        let batch = take("--batch", &mut words).bad_input()?.or(self.batch);
        let units = take("--units", &mut words).bad_input()?.or(units.map(|units| units as u64));
        let flags = Flags::parse(&words).map_err(matches::failure)?;
        let config = flags.config().map_err(matches::failure)?;
        check(&flags, &config)?;
        matches::tell(&advice(&config, &Openings::load(&config).map_err(matches::failure)?));

        // Every node must draw the same openings.
        words.extend(["-srand".to_owned(), config.openings.seed.to_string()]);
        let recipe = Recipe::new(words, &config.input_files()).map_err(failure)?;
        let (has_sprt, games) = (config.sprt.is_some(), counted(config.schedule().games(), "game"));
        Ok(Draft {
            work: Games { recipe, has_sprt },
            units: batches(config.schedule().encounters(), batch, units)?,
            contents: if has_sprt { format!("up to {games}") } else { games },
            flags: vec![format!("--threads={}", config.concurrency)],
            json: flags.json,
        })
    }
}

/// Finds now what would otherwise fail on a node, or after the last game.
fn check(flags: &Flags, config: &MatchConfig) -> Result<(), Failure> {
    if flags.resumes() {
        return Err(anyhow!("a job resumes by itself: leave out --resume and -config")).bad_input();
    }
    if config.log.is_some() || config.is_strict {
        output::warn("a job passes over -log and -strict");
    }
    for engine in &config.engines {
        config.launch(engine).locate().cannot_run()?;
    }
    files::claim(|claims| config.claim_files(claims))?;
    files::output("--html", config.reporting.html.as_deref(), files::PAGE).map(drop)
}

fn batches(pairs: u64, batch: Option<u64>, units: Option<u64>) -> Result<Vec<Range<u64>>, Failure> {
    let usual = (pairs / ENOUGH_UNITS).clamp(1, LARGEST_USUAL_BATCH);
    let batch = match (batch, units) {
        (Some(_), Some(_)) => return Err(anyhow!("give --batch or --units, not both")).bad_input(),
        (Some(batch), None) => batch.min(pairs),
        (None, Some(units)) => pairs.div_ceil(units),
        (None, None) => usual.max(pairs.div_ceil(MAX_UNITS as u64)),
    };
    let units = pairs.div_ceil(batch.max(1));
    if units > MAX_UNITS as u64 {
        return Err(failure(Error::TooManyUnits(units as usize)));
    }
    Ok((0..units).map(|unit| unit * batch..pairs.min((unit + 1) * batch)).collect())
}

/// Takes one of our flags out of the match's, among which it may have been typed.
fn take(flag: &str, words: &mut Vec<String>) -> Result<Option<u64>> {
    let is_it = |word: &String| word.split('=').next() == Some(flag);
    let Some(at) = words.iter().position(is_it) else { return Ok(None) };
    let value = match words.remove(at).split_once('=') {
        Some((_, value)) => value.to_owned(),
        None if at < words.len() => words.remove(at),
        None => String::new(),
    };
    let number = value.parse().with_context(|| format!("{flag}: {value:?} is not a number"))?;
    ensure!(number > 0, "{flag}: it must be at least 1");
    Ok(Some(number))
}
