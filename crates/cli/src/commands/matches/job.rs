//! A match as a job. Each unit is a batch of opening pairs.

mod flags;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use plyforge_jobs::{Error, Finished, Maker, Recipe, Stop, Work, Worker};
use plyforge_tournament::{
    GameRecord, GameSummary as Summary, MatchConfig, MatchResult, Openings, Runner, Standings,
    deliver,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::flags::Args;
use super::{Report, text};
use crate::commands::job::{Kind, Status, blamed, failure};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::counting::Counting;
use crate::report::files::OutputFile;
use crate::report::table::counted;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Games {
    recipe: Recipe,
    has_sprt: bool,
}

#[derive(Serialize, Deserialize)]
struct Batch {
    games: Vec<GameRecord>,
}

struct Tables(Runner, Arc<AtomicBool>);

impl Games {
    fn config(&self) -> Result<MatchConfig, Failure> {
        MatchConfig::from_version_1(&self.recipe.words, &self.recipe.directory)
            .map_err(super::failure)
    }
}

impl Worker<Games> for Tables {
    fn maker(&self) -> Maker {
        Maker::new("engines", 0)
    }

    fn work(&self, pairs: &Range<u64>, stop: Stop<'_>) -> Result<Finished<Vec<Summary>>, Error> {
        let played = thread::scope(|scope| {
            let (_playing, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let look = Duration::from_millis(50);
                while ended.recv_timeout(look) == Err(RecvTimeoutError::Timeout) {
                    self.1.fetch_or(stop(), Ordering::Relaxed);
                }
            });
            self.0.play_batch(pairs.clone())
        });
        let games = played.map_err(|error| match stop() {
            true => Error::Stopped,
            false => blamed(super::failure(error)),
        })?;
        let mut finished = Finished::from(Vec::from_iter(games.iter().map(|game| game.summary)));
        finished.has_fault = games.iter().any(|game| game.fault.is_some());
        if self.0.config().game_files() != [None, None] {
            finished.attachment =
                Some(serde_json::to_string(&Batch { games }).map_err(Error::work)?);
        }
        Ok(finished)
    }
}

impl Work for Games {
    const KIND: &'static str = "match";
    const IS_REPEATABLE: bool = false;
    type Unit = Range<u64>;
    type Answer = Vec<Summary>;
    type Total = Standings;

    fn start(&self) -> Result<Standings, Error> {
        Ok(Standings::new(&self.config().map_err(blamed)?))
    }

    fn add(&self, standings: &mut Standings, games: &Vec<Summary>) -> Result<(), Error> {
        games.iter().for_each(|&game| standings.record(game));
        Ok(())
    }

    fn may_end_early(&self) -> bool {
        self.has_sprt
    }

    fn is_decided(&self, standings: &Standings) -> bool {
        standings.verdict().is_some()
    }

    fn describe(&self, standings: &Standings) -> Option<String> {
        let (games, score) = (counted(standings.games_played(), "game"), standings.score(0));
        Some(match standings.llr() {
            Some(llr) => format!("LLR {llr:.2}, {games}"),
            None => format!("+{} -{} ={}", score.wins, score.losses, score.draws),
        })
    }
}

impl Kind for Games {
    fn recipe(&self) -> Option<&Recipe> {
        Some(&self.recipe)
    }

    fn worker(&self, _: Counting, _share: f64) -> Result<Box<dyn Worker<Self> + '_>, Error> {
        let (config, halt) = (self.config().map_err(blamed)?, Arc::<AtomicBool>::default());
        self.recipe.check(&config.input_files())?;
        let flag = Arc::clone(&halt);
        let runner = Openings::load(&config).and_then(|openings| {
            Runner::start(config, openings, &[], None, move || flag.load(Ordering::Relaxed))
        });
        Ok(Box::new(Tables(runner.map_err(|error| blamed(super::failure(error)))?, halt)))
    }

    fn conclude(&self, standings: &Standings, status: &Status<'_, Self>) -> Outcome {
        let config = self.config()?;
        let report = Report(MatchResult::new(&config, standings, &config.conditions()));
        status.print(&report, format_args!("{report}{}", text::decision(&report)))?;
        if status.outputs.ends_a_run {
            deliver_games(&config, standings, status)?;
            if let Some(page) = OutputFile::optional(config.reporting.html.as_deref())? {
                page.write(report.html_page().cannot_run()?)?;
            }
        }
        Ok(Verdict::Pass)
    }
}

/// Writes `-pgnout` and `-epdout`.
fn deliver_games(
    config: &MatchConfig,
    standings: &Standings,
    status: &Status<'_, Games>,
) -> Result<(), Failure> {
    let folder = status.ledger.job().folder().path();
    if folder.join("games-written").exists() || config.game_files() == [None, None] {
        return Ok(());
    }
    let mut games = Vec::new();
    for attachment in status.ledger.attachments() {
        let batch = serde_json::from_str::<Batch>(&attachment.map_err(failure)?);
        games.extend(batch.context("cannot read a unit's games").cannot_run()?.games);
    }
    // An SPRT's last batch may go on after the verdict.
    games.retain(|game| game.summary.game <= standings.games_played());
    deliver(config, &folder.join("delivery.json"), games.into_iter().map(Ok))
        .map_err(super::failure)
}
