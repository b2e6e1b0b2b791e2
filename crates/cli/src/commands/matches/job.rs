//! A match as a job. Each unit is a batch of opening pairs.

mod flags;
mod tables;

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Context;
use plyforge_jobs::{Error, Recipe, Work, Worker};
use plyforge_tournament::{Batch, Journal, Plan, Standings, Summary};
use serde::{Deserialize, Serialize};

pub(crate) use self::flags::Args;
use self::tables::Tables;
use super::{Report, Request, text};
use crate::commands::job::{Kind, Status, blamed, failure};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::counting::Counting;
use crate::report::files::OutputFile;
use crate::report::table::counted;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Games {
    recipe: Recipe,
    has_sprt: bool,
    /// Made only to play, so that a status needs neither the book nor the engines.
    #[serde(skip)]
    plan: OnceLock<Plan>,
}

impl Games {
    fn request(&self) -> Result<Request, Failure> {
        Request::parse(&self.recipe.words)
    }
}

impl Work for Games {
    const KIND: &'static str = "match";
    const IS_REPEATABLE: bool = false;
    type Unit = Range<u64>;
    type Answer = Vec<Summary>;
    type Total = Standings;

    fn start(&self) -> Result<Standings, Error> {
        Ok(Standings::new(self.request().map_err(blamed)?.outline()))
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
        let request = self.request().map_err(blamed)?;
        self.recipe.check(&request.input_files())?;
        let plan = request.plan().map_err(blamed)?;
        Ok(Box::new(Tables::new(self.plan.get_or_init(|| plan))))
    }

    fn conclude(&self, standings: &Standings, status: &Status<'_, Self>) -> Outcome {
        let request = self.request()?;
        let conditions = text::conditions(request.outline(), &[], request.book_name());
        let report = Report::new(request.outline(), standings).under(conditions);
        status.print(&report, format_args!("{report}{}", text::decision(&report)))?;
        if status.outputs.ends_a_run {
            deliver_games(&request, standings, status)?;
            if let Some(page) = OutputFile::optional(request.display.html.as_deref())? {
                page.write(report.html_page().cannot_run()?)?;
            }
        }
        Ok(Verdict::Pass)
    }
}

/// Writes `-pgnout` and `-epdout`. They are appended to as a rule, so a mark keeps it to once.
fn deliver_games(
    request: &Request,
    standings: &Standings,
    status: &Status<'_, Games>,
) -> Result<(), Failure> {
    let mark = status.ledger.job().folder().path().join("games-written");
    if mark.exists() || request.outputs().iter().all(Option::is_none) {
        return Ok(());
    }
    let mark = OutputFile::new(mark)?;
    let mut journal = Journal::new(request.outputs()).cannot_run()?;
    for attachment in status.ledger.attachments() {
        let batch = serde_json::from_str::<Batch>(&attachment.map_err(failure)?);
        let games = batch.context("cannot read a unit's games").cannot_run()?.games;
        // An SPRT's last batch may go on after the verdict.
        for game in games.iter().filter(|game| game.summary.game <= standings.games_played()) {
            journal.append(game).cannot_run()?;
        }
    }
    journal.finish().cannot_run()?;
    mark.write("Remove this file to have `plyforge job run` write the games again.\n")
}
