//! A tune as a job. Each unit is a batch of pairs, whose values come from the units some way before.

use std::ops::Range;

use plyforge_tournament::{GameRecord, GameSummary, deliver};
use plyforge_tune::{Pairing, Request, Setup, Tuning};
use serde::{Deserialize, Serialize};

use crate::seal::sha256;
use crate::{Error, Finished, Ledger, MAX_UNITS, Maker, Resources, Split, Stop, Work, Worker};

/// A tune, cut so that no unit has pairs of both the tuning and the test.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tune {
    setup: Setup,
    /// The pairs in a unit.
    batch: u64,
}

/// A unit.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    pairs: Range<u64>,
    /// One for each pair, once the unit is prepared.
    #[serde(skip)]
    pairings: Vec<Pairing>,
}

/// A unit's answer.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pairs: Vec<[GameSummary; 2]>,
    /// The checksum of the values in its first pair.
    values: String,
}

impl Tune {
    /// Cuts a tune into at most so many units, or by default into small ones.
    pub fn split(setup: Setup, units: Option<usize>) -> Result<Split<Self>, Error> {
        let (tuning, all) = (setup.plan.pairs, setup.pairs());
        let count = |batch: u64| tuning.div_ceil(batch) + (all - tuning).div_ceil(batch);
        let least = if units.is_none() && setup.plan.pairs_at_once() >= 16 { 4 } else { 1 };
        let most_units = units.unwrap_or(MAX_UNITS) as u64;
        let batch = (least..=all).find(|&batch| count(batch) <= most_units).unwrap_or(all);
        let work = Self { setup, batch };
        if count(batch) > most_units
            || (0..count(batch) as usize).any(|unit| work.needs(unit) > unit)
        {
            return Err(Error::Split(format!(
                "a unit of {batch} pairs would need its own results; make more units"
            )));
        }
        let cut = |pairs: Range<u64>| {
            let end = pairs.end;
            pairs.step_by(batch as usize).map(move |start| start..end.min(start + batch))
        };
        let units = cut(0..tuning).chain(cut(tuning..all));
        let units = units.map(|pairs| Batch { pairs, pairings: Vec::new() }).collect();
        Ok(Split { work, units })
    }

    /// Its settings.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }
}

impl Ledger<'_, Tune> {
    /// Writes a complete tune's games to its PGN and EPD files, each once.
    pub fn deliver_games(&self) -> Result<(), Error> {
        let Some(tuning) = self.total() else { return Ok(()) };
        let games = self.attachments().flat_map(|attachment| {
            let parse = |json: String| serde_json::from_str(&json).map_err(Error::work);
            match attachment.and_then(parse) {
                Ok::<Vec<GameRecord>, _>(games) => games.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            }
        });
        let receipt = self.job.folder.path().join("delivery.json");
        deliver(&self.job.work().setup.config, &receipt, games.take(tuning.games() as usize))
    }
}

impl Work for Tune {
    const KIND: &'static str = "tune";
    const IS_REPEATABLE: bool = false;
    type Unit = Batch;
    type Answer = Played;
    type Total = Tuning;

    fn worker(&self, _: Resources, _share: f64, stop: Stop) -> Result<Worker<'_, Self>, Error> {
        let config = &self.setup.config;
        let (_, runner, _) =
            Setup::start(&Request::default(), config.clone(), Some(&self.setup), None, stop)?;
        Ok(Worker::new(Maker::new("engines", 0), move |Batch { pairs, pairings }: &Batch| {
            let mut games = Vec::new();
            for (pair, pairing) in pairs.clone().zip(pairings) {
                games.extend(runner.play_encounter(pair, pairing.opening, &pairing.options)?);
            }
            let pairs = games.chunks(2).map(|pair| [pair[0].summary, pair[1].summary]).collect();
            let keeps_games = config.game_files() != [None, None];
            let attachment = keeps_games.then(|| serde_json::to_string(&games));
            Ok(Finished {
                answer: Played { pairs, values: checksum(&pairings[0]) },
                has_fault: games.iter().any(|game| game.fault.is_some()),
                attachment: attachment.transpose().map_err(Error::work)?,
            })
        }))
    }

    fn runs_engines(&self) -> bool {
        true
    }

    fn needs(&self, unit: usize) -> usize {
        let (plan, first) = (&self.setup.plan, unit as u64 * self.batch);
        let last = (first + self.batch).min(plan.pairs) - 1;
        let pairs = if first < plan.pairs { plan.pairs_needed_by(last) } else { plan.pairs };
        pairs.div_ceil(self.batch) as usize
    }

    fn prepare(&self, Batch { pairs, .. }: Batch, tuning: &Tuning) -> Option<Batch> {
        let pairings = pairs.clone().map(|pair| tuning.pairing(pair)).collect::<Option<_>>()?;
        Some(Batch { pairs, pairings })
    }

    fn start(&self) -> Result<Tuning, Error> {
        Ok(Tuning::new(&self.setup))
    }

    /// A lost unit of timed games comes out differently when it is played again. The tuning can
    /// bear that, but the test must not vouch for values that it never played.
    fn add(&self, tuning: &mut Tuning, Played { pairs, values }: &Played) -> Result<(), Error> {
        let plan = &self.setup.plan;
        if tuning.pairing(plan.pairs).is_some_and(|tested| checksum(&tested) != *values) {
            let first = plan.pairs.div_ceil(self.batch);
            return Err(Error::work(format!(
                "the test was played with other values than the tuning gives; remove the results \
                 of units {first} and later"
            )));
        }
        pairs.iter().for_each(|&games| _ = tuning.record(games));
        Ok(())
    }

    fn may_end_early(&self) -> bool {
        true
    }

    fn is_decided(&self, tuning: &Tuning) -> bool {
        tuning.is_finished()
    }

    fn describe(&self, tuning: &Tuning) -> Option<String> {
        Some(match tuning.test().and_then(|(_, test)| test.llr()) {
            Some(llr) => format!("testing, LLR {llr:.2}"),
            None => format!("tuning, {} of {} games", tuning.games(), 2 * self.setup.plan.pairs),
        })
    }
}

fn checksum(pairing: &Pairing) -> String {
    sha256(serde_json::json!(pairing.options).to_string().as_bytes())
}
