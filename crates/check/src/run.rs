//! A whole run: which checks, in what order, and for how long.

use std::str::FromStr;
use std::time::{Duration, Instant};

use plyforge_uci::{Engine, Launch};

use crate::areas::{self, Check};
use crate::dialogue::Terms;
use crate::examiner::{Examiner, Stop, Turn};
use crate::{Area, CheckResult, Checkup, Error, Severity, Status};

/// The least wait for an engine to start.
const TIME_TO_START: Duration = Duration::from_secs(30);

/// How to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The checks to run; all, if there are none.
    pub only: Vec<Selector>,
    /// The checks to skip.
    pub skip: Vec<Selector>,
    /// About how long a whole run on a sound engine takes. Every check runs, however short it is.
    pub time: Duration,
    /// The wait for an answer that is owed at once.
    pub timeout: Duration,
    /// The seed of all that is generated.
    pub seed: u64,
    /// The command that prints the hash key; `d` is tried unless this is set.
    pub key_command: Option<String>,
    /// Whether generated positions are of Chess960.
    pub chess960: bool,
}

/// The name of a check or of an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selector(&'static str);

/// A name that is neither.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("there is no such area or check")]
pub struct UnknownCheck;

/// What happens during a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The engine has shaken hands, and so many checks are to come.
    #[expect(missing_docs, reason = "the variant says it")]
    Started { engine: &'a str, checks: usize },
    /// The check of this name begins.
    Checking(&'static str),
    /// It has ended.
    Checked(&'a CheckResult),
}

/// The area, name and requirement of every check.
pub fn checks() -> impl Iterator<Item = (Area, &'static str, &'static str)> {
    areas::all().map(|(area, check)| (area, check.id, check.requirement))
}

/// Checks an engine. It is an error only if the engine cannot be started at all.
pub fn check(
    launch: &Launch,
    settings: &Settings,
    mut on_event: impl FnMut(Event<'_>),
) -> Result<Checkup, Error> {
    let began = Instant::now();
    let mut examiner = connect(launch, settings)?;
    let is_asked = |&(area, check): &(Area, &Check)| {
        settings.only.is_empty() || settings.only.iter().any(|only| only.covers(area, check))
    };
    let mut agenda: Vec<_> = areas::all().filter(is_asked).enumerate().collect();
    agenda.sort_by_key(|(_, (_, check))| check.goes_last);
    on_event(Event::Started { engine: &examiner.name, checks: agenda.len() });

    let (mut results, mut error) = (Vec::new(), None);
    for (place, (area, check)) in agenda {
        on_event(Event::Checking(check.id));
        let began = Instant::now();
        let ending = match &error {
            Some(_) => Err(Stop::Skipped("the run ended early".to_owned())),
            None => take_turn(&mut examiner, area, check, settings),
        };
        let (status, note, findings) = match ending {
            Ok(note) => (Status::Pass, note, Vec::new()),
            Err(Stop::Skipped(why)) => (Status::Skipped, why, Vec::new()),
            Err(Stop::Found(findings)) => {
                examiner.faulted.push(check.id);
                let worst = findings.iter().map(|finding| finding.severity).max();
                (worst.unwrap_or(Severity::Fail).into(), String::new(), findings)
            }
            Err(Stop::Error(cause)) => {
                error = Some(cause.into());
                (Status::Skipped, "the run ended early".to_owned(), Vec::new())
            }
        };
        let (id, requirement, time) = (check.id, check.requirement, began.elapsed());
        let result = CheckResult { id, area, requirement, status, note, findings, time };
        on_event(Event::Checked(&result));
        results.push((place, result));
    }
    examiner.restart();
    results.sort_by_key(|&(place, _)| place);
    let checks = results.into_iter().map(|(_, result)| result).collect();
    Ok(Checkup { engine: examiner.name, checks, time: began.elapsed(), error })
}

fn connect(launch: &Launch, settings: &Settings) -> Result<Examiner, Error> {
    // The variant is switched to suit each position, so the option only says which to generate.
    let is_chess960 = |(name, value): &(String, String)| {
        name.eq_ignore_ascii_case("UCI_Chess960") && value.eq_ignore_ascii_case("true")
    };
    let chess960 = settings.chess960 || launch.options().iter().any(is_chess960);
    let engine = Engine::start(&launch.clone().timeout(settings.timeout.max(TIME_TO_START)))?;
    if chess960 && engine.option("UCI_Chess960").is_none() {
        return Err(Error::NoChess960(format!("`{launch}`")));
    }
    let terms = Terms {
        timeout: settings.timeout,
        cores: 1,
        key_command: settings.key_command.clone(),
        obeys_stop: false,
        forgives_strays: false,
    };
    Ok(Examiner::new(engine, terms, chess960, settings.time / 6))
}

fn take_turn(
    examiner: &mut Examiner,
    area: Area,
    check: &Check,
    settings: &Settings,
) -> Result<String, Stop> {
    if settings.skip.iter().any(|skip| skip.covers(area, check)) {
        return Err(Stop::Skipped("it was left out".to_owned()));
    }
    if let Some(need) = check.needs.iter().find(|need| examiner.faulted.contains(need)) {
        return Err(Stop::Skipped(format!("it needs `{need}` to pass")));
    }
    examiner.tidy_up();
    // A check draws the same, whichever others run.
    let seed =
        check.id.bytes().fold(settings.seed, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
    examiner.turn = Turn::new(seed, settings.time * check.percent / 100);
    (check.run)(examiner)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            only: Vec::new(),
            skip: Vec::new(),
            time: Duration::from_secs(30),
            timeout: Duration::from_secs(3),
            seed: 0,
            key_command: None,
            chess960: false,
        }
    }
}

impl Selector {
    fn covers(self, area: Area, check: &Check) -> bool {
        self.0 == area.name() || self.0 == check.id
    }
}

impl FromStr for Selector {
    type Err = UnknownCheck;

    fn from_str(text: &str) -> Result<Self, UnknownCheck> {
        let mut names = checks().flat_map(|(area, id, _)| [area.name(), id]);
        names.find(|name| name.eq_ignore_ascii_case(text.trim())).map(Self).ok_or(UnknownCheck)
    }
}
