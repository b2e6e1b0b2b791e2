//! A match as a job. Each unit is a batch of opening pairs.

use std::ops::Range;
use std::path::{Path, PathBuf};

use plyforge_tournament::{
    GameRecord, GameSummary, MatchConfig, MatchResult, Openings, Runner, Standings, deliver,
};
use plyforge_uci::{Identity, sha256};
use serde::{Deserialize, Serialize};

use crate::version_1::CommandLine;
use crate::{Error, Finished, Ledger, MAX_UNITS, Maker, Resources, Split, Stop, Work, Worker};

/// By default a batch is small, so that a kill loses little and an SPRT plays few games too many.
const LARGEST_USUAL_BATCH: u64 = 4;

/// A short match has smaller batches, so that there are this many to share out.
const ENOUGH_UNITS: u64 = 64;

/// A match, with what its engines and its book were when the job was made.
#[derive(Debug, Serialize, Deserialize)]
pub struct Games {
    config: MatchConfig,
    /// One for each engine. A job of version 1 has none.
    engines: Vec<Identity>,
    /// Its book and, in a job of version 1, its programs.
    files: Identity,
}

/// How a match is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batches {
    /// By its length.
    Usual,
    /// Into units of so many pairs.
    Of(u64),
    /// Into at most so many units.
    AtMost(u64),
}

/// A unit's attachment.
#[derive(Serialize, Deserialize)]
struct Batch {
    games: Vec<GameRecord>,
}

impl Games {
    /// Cuts a match into units. Its engines are started once, to learn what they are.
    pub fn split(
        mut config: MatchConfig,
        openings: Openings,
        batches: Batches,
        stop: Stop,
    ) -> Result<Split<Self>, Error> {
        let units = batches.cut(config.schedule().encounters())?;
        let folder = Path::new(".").join(&config.folder);
        config.folder = std::path::absolute(&folder).map_err(Error::reading(&folder))?;
        let book = config.openings.file.as_ref().map(|book| checksum(config.path(book)));
        let files = Identity::of_files(book.transpose()?);
        let runner = Runner::start(config, openings, &[], None, move || stop())?;
        let (config, engines) = (runner.config().clone(), runner.identities().to_vec());
        Ok(Split { work: Self { config, engines, files }, units })
    }

    /// Its settings.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// Whether a change behind a wrapper, or in a network file, would be noticed between runs.
    pub fn knows_its_engines(&self) -> bool {
        !self.engines.is_empty()
    }

    /// What its games show.
    pub fn result(&self, standings: &Standings) -> MatchResult {
        MatchResult::new(&self.config, standings, &self.config.conditions())
    }
}

impl Ledger<'_, Games> {
    /// Writes a complete match's games to its PGN and EPD files: each once, however often this is
    /// interrupted or called.
    pub fn deliver_games(&self) -> Result<(), Error> {
        let folder = self.job.folder.path();
        // Version 1 marked the end of a delivery, and nothing before it.
        let Some(standings) = self.total().filter(|_| !folder.join("games-written").exists())
        else {
            return Ok(());
        };
        let games = self.attachments().flat_map(|attachment| {
            match attachment.and_then(|json| serde_json::from_str(&json).map_err(Error::work)) {
                Ok(Batch { games }) => games.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        });
        // An SPRT's last batch may go on after the verdict.
        let games = games.take(standings.games_played() as usize);
        deliver(&self.job.work().config, &folder.join("delivery.json"), games)
    }
}

impl Work for Games {
    const KIND: &'static str = "match";
    const IS_REPEATABLE: bool = false;
    type Unit = Range<u64>;
    type Answer = Vec<GameSummary>;
    type Total = Standings;

    fn worker(&self, _: Resources, _share: f64, stop: Stop) -> Result<Worker<'_, Self>, Error> {
        self.files.check_files().map_err(Error::Changed)?;
        let openings = Openings::load(&self.config)?;
        let runner =
            Runner::start(self.config.clone(), openings, &self.engines, None, move || stop())?;
        // A program that was replaced just now has been taken for the engine.
        self.files.check_files().map_err(Error::Changed)?;
        let keeps_games = self.config.game_files() != [None, None];
        Ok(Worker::new(Maker::new("engines", 0), move |pairs: &Range<u64>| {
            let games = runner.play_batch(pairs.clone())?;
            let answer = games.iter().map(|game| game.summary).collect();
            let has_fault = games.iter().any(|game| game.fault.is_some());
            let attachment = keeps_games.then(|| serde_json::to_string(&Batch { games }));
            Ok(Finished {
                answer,
                has_fault,
                attachment: attachment.transpose().map_err(Error::work)?,
            })
        }))
    }

    fn from_version_1(json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Stored {
            recipe: CommandLine,
        }

        let Stored { recipe } = serde_json::from_str(json).map_err(Error::work)?;
        let config = MatchConfig::from_version_1(&recipe.words, &recipe.directory)?;
        Ok(Self { config, engines: Vec::new(), files: recipe.identity() })
    }

    fn runs_engines(&self) -> bool {
        true
    }

    fn start(&self) -> Result<Standings, Error> {
        self.config.check()?;
        Ok(Standings::new(&self.config))
    }

    fn add(&self, standings: &mut Standings, games: &Vec<GameSummary>) -> Result<(), Error> {
        games.iter().for_each(|&game| standings.record(game));
        Ok(())
    }

    fn may_end_early(&self) -> bool {
        self.config.sprt.is_some()
    }

    fn is_decided(&self, standings: &Standings) -> bool {
        standings.verdict().is_some()
    }

    fn describe(&self, standings: &Standings) -> Option<String> {
        let (games, score) = (standings.games_played(), standings.score(0));
        Some(match standings.llr() {
            Some(llr) => format!("LLR {llr:.2}, {games} games"),
            None => format!("+{} -{} ={}", score.wins, score.losses, score.draws),
        })
    }
}

impl Batches {
    fn cut(self, pairs: u64) -> Result<Vec<Range<u64>>, Error> {
        let usual = (pairs / ENOUGH_UNITS).clamp(1, LARGEST_USUAL_BATCH);
        let batch = match self {
            Self::Usual => usual.max(pairs.div_ceil(MAX_UNITS as u64)),
            Self::Of(batch) => batch.min(pairs),
            Self::AtMost(units) => pairs.div_ceil(units.max(1)),
        };
        let units = pairs.div_ceil(batch.max(1));
        if units > MAX_UNITS as u64 {
            return Err(Error::TooManyUnits(units as usize));
        }
        Ok((0..units).map(|unit| unit * batch..pairs.min((unit + 1) * batch)).collect())
    }
}

fn checksum(path: PathBuf) -> Result<(PathBuf, String), Error> {
    sha256(&path).map_err(Error::reading(&path)).map(|digest| (path, digest))
}
