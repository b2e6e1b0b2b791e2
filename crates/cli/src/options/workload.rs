//! The flags of the commands that time a search.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use plyforge_speed::{Error, Runner, Task};
use plyforge_suite::{Case, Suite};
use plyforge_uci::Launch;

use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::options::position::Reading;
use crate::options::{builds, duration, engine};
use crate::report::files;

#[derive(Debug, clap::Args)]
pub(crate) struct Workload {
    /// The positions to search, in YAML or EPD [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,

    /// Search every position to this depth [default: the suite's depths]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=250))]
    depth: Option<u32>,

    /// The longest that one search may take
    #[arg(long, value_name = "T", default_value = "60s", value_parser = duration::parse)]
    timeout: Duration,

    #[command(flatten)]
    reading: Reading,
}

/// Positions with their depths, and what they are called together.
#[derive(Debug)]
pub(crate) struct Tasks {
    pub(crate) name: String,
    pub(crate) list: Vec<Task>,
}

impl Workload {
    pub(crate) fn tasks(&self) -> Result<Tasks, Failure> {
        files::inputs(&self.suite)?;
        let suites = match &self.suite {
            Some(path) => self.reading.positions(std::slice::from_ref(path))?,
            None => vec![Suite::for_search()],
        };
        let names: Vec<_> = suites.iter().map(|suite| suite.name.as_str()).collect();
        let cases = suites.iter().flat_map(|suite| suite.cases.iter().map(move |it| (suite, it)));
        let list = cases.map(|(suite, case)| self.task(suite, case)).collect::<Result<_, _>>();
        Ok(Tasks { name: names.join(", "), list: list.bad_input()? })
    }

    /// Whether the user has left the depths to us.
    pub(crate) fn is_default(&self) -> bool {
        self.suite.is_none() && self.depth.is_none()
    }

    pub(crate) fn runner(&self, launch: Launch) -> Runner {
        Runner::new(launch, self.timeout)
    }

    fn task(&self, suite: &Suite, case: &Case) -> anyhow::Result<Task> {
        let refuse = |why: &str| anyhow!("{}:{}: {why}", suite.file, case.line);
        if case.position.legal_moves().is_empty() {
            return Err(refuse("the position has no legal move, so there is no search; remove it"));
        }
        let depth = self.depth.or(case.search_depth).ok_or_else(|| {
            refuse("the position has no depth; give --depth, or write `depth: 10` in a YAML suite")
        })?;
        let name = case.name.clone().unwrap_or_else(|| format!("line {}", case.line));
        let position = case.position;
        let position = if self.reading.chess960 { position.into_chess960() } else { position };
        Ok(Task::new(name, position, depth))
    }
}

/// Reads a percentage, such as `1` or `0.5%`, as a share.
pub(crate) fn percentage(text: &str) -> Result<f64, &'static str> {
    match text.trim().trim_end_matches('%').trim_end().parse::<f64>() {
        Ok(percent) if (0.0..100.0).contains(&percent) => Ok(percent / 100.0),
        _ => Err("write a percentage from 0 to below 100, such as 1 or 0.5%"),
    }
}

/// The exit code that a failed measurement deserves.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            _ if interrupt::requested() => interrupt::failure(),
            Error::Engine(error) => engine::failure(error),
            Error::Revision(error) => builds::failure(error),
            Error::Stripped(_) | Error::NoBenchLine { .. } => Failure::BadInput(error.into()),
            _ => Failure::CannotRun(error.into()),
        }
    }
}
