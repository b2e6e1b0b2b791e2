//! All that decides a tune's games. A journal or a job stores it as it is.

use std::path::Path;
use std::sync::Arc;

use plyforge_io::{ClaimError, Claims};
use plyforge_stats::{Model, Sprt};
use plyforge_tournament::{
    self as tournament, Flags, MatchConfig, Notice, Openings, Runner, advice,
};
use plyforge_uci::{Engine, ErrorKind, Identity, Log};
use serde::{Deserialize, Serialize};

use crate::{Error, ParameterList, Plan};

/// A tune as it is asked for. One that is resumed takes what is missing from its journal.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The engine's command.
    pub engine: Option<String>,
    /// What to tune.
    pub parameters: Option<ParameterList>,
    /// The games to tune for, if not [`DEFAULT_GAMES`]. The final test comes on top.
    pub games: Option<u64>,
    /// Flags of `plyforge match`. `-sprt` and `-rounds` are for the final test.
    pub match_flags: Vec<String>,
}

/// A tune whose parameters, engine and book have been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// What is tuned, and how.
    pub plan: Plan,
    /// The final test as it was asked for. The tuning's games have the same terms.
    pub config: MatchConfig,
    /// The tuning goes round this many openings, and the test has those that follow.
    pub tuning_openings: u64,
    /// The most pairs that the test plays, each from an opening of its own.
    pub test_pairs: u64,
    /// The limits, threads, hash and book, as in `8+0.08, 1t, 16MB, book.epd`.
    pub conditions: String,
    games_asked: u64,
    fingerprint: String,
    identities: Vec<Identity>,
}

/// Says whether to give up any wait.
type ShouldStop = Arc<dyn Fn() -> bool + Send + Sync>;

/// The length of a tune if none is asked for.
pub const DEFAULT_GAMES: u64 = 20_000;
/// The longest tune.
pub const MAX_GAMES: u64 = 10_000_000;
/// A book must spare this many for the test.
const MIN_TEST_OPENINGS: u64 = 100;

/// The test that follows so many games of tuning, and the most pairs that it plays. Its slowest
/// case is half as long as the tuning, on average.
pub fn default_test(games: u64) -> (Sprt, u64) {
    let gain = (1600.0 / (games as f64).sqrt()).round().clamp(2.0, 50.0);
    let test = Sprt::new(Model::Normalized, [0.0, gain], ALPHA, BETA);
    (test.expect("the bounds are in order and in range"), games.max(1000))
}

/// Half the usual rate of false gains, so that one in twenty is a bound and not a mean.
const ALPHA: f64 = 0.025;
const BETA: f64 = 0.05;

impl Request {
    /// The terms of its games, and of its final test. It starts nothing.
    pub fn config(&self, saved: Option<&Setup>) -> Result<MatchConfig, Error> {
        let (test, pairs) = default_test(self.games(saved));
        let test = format!("-sprt elo0=0 elo1={} alpha={ALPHA} beta={BETA}", test.elos()[1]);
        let mut words = Vec::new();
        if let Some(engine) = &self.engine {
            words.extend([engine.clone(), engine.clone(), "-rounds".into(), pairs.to_string()]);
            words.extend(test.split(' ').map(String::from));
        }
        let flags = Flags::parse(&[words, self.match_flags.clone()].concat())?;
        let mut config = match saved {
            Some(saved) => flags.config_after(&saved.config)?,
            None if self.engine.is_some() => flags.config()?,
            None => return Err(Error::Flags(NOTHING_TO_TUNE.into())),
        };
        if config.folder == Path::new("") {
            let here = std::env::current_dir();
            config.folder =
                here.map_err(|why| Error::Flags(format!("the current folder: {why}")))?;
        }
        for (engine, name) in config.engines.iter_mut().zip(["tuned", "start"]) {
            engine.name = name.into();
        }
        let format = config.format;
        let why = if flags.resumes() || flags.json {
            "--resume and --json are flags of `plyforge tune`; put them before the `--`"
        } else if format.games != 2
            || format.repeat.is_some_and(|games| games != 2)
            || format.keeps_colors
        {
            "a tune plays pairs of games with colours reversed; --games gives its length"
        } else if config.reporting.markdown.is_some() {
            "--markdown: a tune has no such report; use --html or --json"
        } else if config.sprt.is_none_or(|test| test.elos()[0] < 0.0) {
            "-sprt: only an elo0 of 0 or more can prove a gain"
        } else if !(2..=MAX_GAMES).contains(&self.games(saved)) {
            &format!("--games: a tune has 2 to {MAX_GAMES} games")
        } else {
            return Ok(config);
        };
        Err(Error::Flags(why.into()))
    }

    /// Claims the files of its parameters.
    pub fn claim_files(&self, claims: &mut Claims) -> Result<(), ClaimError> {
        self.parameters.iter().flat_map(|list| &list.files).try_for_each(|file| claims.input(file))
    }

    fn games(&self, saved: Option<&Setup>) -> u64 {
        self.games.or(saved.map(|saved| saved.games_asked)).unwrap_or(DEFAULT_GAMES)
    }

    /// Asks the engine for its options.
    fn plan(
        &self,
        config: &MatchConfig,
        saved: Option<&Setup>,
        stop: ShouldStop,
    ) -> Result<Plan, Error> {
        let Some(parameters) = &self.parameters else {
            let plan = saved.map(|saved| saved.plan.clone());
            return plan.ok_or_else(|| Error::Flags(NOTHING_TO_TUNE.into()));
        };
        let tuned = &config.engines[0];
        let engine = Engine::start(&config.launch(tuned).stop_when(move || stop()));
        let engine = engine.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => tournament::Error::Interrupted,
            _ => tournament::Error::Engine(tuned.name.clone(), error),
        })?;
        let plan = parameters.plan(self.games(saved), engine.options(), &tuned.options)?;
        Ok(match saved {
            Some(saved) => Plan { lag: saved.plan.lag, ..plan },
            None => plan.for_concurrency(config.concurrency as u64),
        })
    }
}

const NOTHING_TO_TUNE: &str = "a new tune needs PARAMETERS and --engine CMD";

impl Setup {
    /// Does all that can fail before the first game, for a request with its [`Request::config`].
    /// A tune that goes on from `saved` must agree with that in all that shapes a game. `log`
    /// records the exchange with the engines.
    pub fn start(
        request: &Request,
        config: MatchConfig,
        saved: Option<&Self>,
        log: Option<&Log>,
        should_stop: ShouldStop,
    ) -> Result<(Self, Runner, Vec<Notice>), Error> {
        let plan = request.plan(&config, saved, Arc::clone(&should_stop))?;
        let (wanted, mut whole) = (u64::from(config.format.rounds), config.clone());
        whole.format.rounds = u32::try_from(plan.pairs + wanted).unwrap_or(u32::MAX);
        let openings = Openings::load(&whole)?;
        let count = openings.count().unwrap_or(plan.pairs + wanted);
        let test_pairs = wanted.min(count.saturating_sub(plan.pairs).max(count / 2));
        if test_pairs < wanted.min(MIN_TEST_OPENINGS) {
            return Err(Error::Flags(format!(
                "-openings: the final test needs openings that the tuning has not seen, so give a \
                 book of at least {}, or none to have them generated",
                2 * MIN_TEST_OPENINGS
            )));
        }
        let mut setup = Self {
            games_asked: request.games(saved),
            plan,
            config,
            tuning_openings: count - test_pairs,
            test_pairs,
            conditions: String::new(),
            fingerprint: openings.fingerprint.clone(),
            identities: saved.map(|saved| saved.identities.clone()).unwrap_or_default(),
        };
        saved.map_or(Ok(()), |saved| setup.compare(saved))?;
        let mut notices = advice(&whole, &openings);
        if count < setup.plan.pairs + wanted {
            notices.push(Notice::Note(format!(
                "the book is short, so the tuning goes round {} openings, and the test has {test_pairs}",
                setup.tuning_openings
            )));
        }
        let runner = Runner::start(whole, openings, &setup.identities, log, move || should_stop())?;
        setup.identities = runner.identities().to_vec();
        setup.conditions = runner.conditions().to_owned();
        Ok((setup, runner, notices))
    }

    /// The most pairs that it plays, with those of the test.
    pub fn pairs(&self) -> u64 {
        self.plan.pairs + self.test_pairs
    }

    /// Whether a stored one, which anyone may have edited, can be played.
    pub fn is_sound(&self) -> bool {
        let Self { plan, config, .. } = self;
        let is_long_enough = self.tuning_openings > 0 && self.test_pairs > 0;
        plan.is_sound() && plan.pairs <= MAX_GAMES && config.engines.len() == 2 && is_long_enough
    }

    fn compare(&self, saved: &Self) -> Result<(), Error> {
        let mut aspects = saved.aspects().into_iter().zip(self.aspects());
        match aspects.find(|(saved, now)| saved != now) {
            Some(((aspect, saved), (_, now))) => Err(Error::Changed { aspect, saved, now }),
            None => Ok(()),
        }
    }

    /// The test is among them, since one that is changed once its games are seen proves nothing.
    fn aspects(&self) -> Vec<(&'static str, String)> {
        let Plan { parameters, method, .. } = &self.plan;
        let test = self.config.sprt.map(|test| (test.model(), test.elos(), test.bounds()));
        let mut aspects = Vec::from(self.config.aspects());
        aspects.extend([
            ("games", self.games_asked.to_string()),
            ("formulas", format!("{method:?}")),
            ("parameters", format!("{} in all", parameters.len())),
            ("openings", format!("{}, seed {}", self.fingerprint, self.config.openings.seed)),
            ("terms of the test", format!("{test:?} for {} pairs", self.config.format.rounds)),
        ]);
        aspects
            .extend(parameters.iter().map(|it| ("parameters", serde_json::json!(it).to_string())));
        aspects
    }
}
