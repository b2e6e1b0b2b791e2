//! Two engines side by side: whether the search changed, and how its speed did.

mod calibrate;
mod clock;
mod result;
mod signature;
mod turns;

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use plyforge_stats::Ratio;
use plyforge_uci::Launch;
use sha2::{Digest, Sha256};

use self::calibrate::Calibration;
pub use self::result::{Compared, Comparison, Pair};
use self::signature::Signatures;
use self::turns::Turns;
use crate::{Error, Runner, Task, Work};

/// How to [`compare`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What is timed.
    pub work: Work,
    /// No round of turns is begun that would end later than this after the start.
    pub time: Duration,
    /// The change of speed, such as 0.01, that does not matter.
    pub margin: f64,
    /// Whether the signature may stop short of the tasks' depths, if they would take too long.
    pub may_shorten: bool,
}

/// What a comparison is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the depths at which a turn is short.
    Calibrating,
    /// Searching to the tasks' depths.
    Signature,
    /// Taking turns, with this result so far.
    Timing(Ratio),
}

impl Default for Settings {
    fn default() -> Self {
        Self { work: Work::Search, time: Duration::from_secs(60), margin: 0.01, may_shorten: false }
    }
}

/// Compares two engines on `tasks`, until the verdict on speed is settled or the time is up.
///
/// # Panics
///
/// If there is no task.
pub fn compare(
    runners: &Pair<Runner>,
    tasks: &[Task],
    settings: &Settings,
    mut on_stage: impl FnMut(Stage),
) -> Result<Comparison, Error> {
    assert!(!tasks.is_empty(), "a comparison needs a position");
    let start = Instant::now();
    on_stage(Stage::Calibrating);
    let calibration = Calibration::measure(runners, tasks, settings)?;

    on_stage(Stage::Signature);
    let signatures =
        Signatures::take(runners, calibration.signature_tasks(tasks, settings), settings)?;

    let mut turns = Turns::new(runners, calibration.turns(), settings.work);
    let mut longest = Duration::ZERO;
    loop {
        let began = Instant::now();
        let speed = turns.play_round()?;
        on_stage(Stage::Timing(speed));
        longest = longest.max(began.elapsed());
        if speed.is_settled(settings.margin) || start.elapsed() + 2 * longest > settings.time {
            return Ok(Comparison::new(&calibration, &signatures, &turns, tasks));
        }
    }
}

/// Whether two launches run the same bytes, with the same arguments and options.
pub fn are_identical(one: &Launch, other: &Launch) -> bool {
    let digest = |launch: &Launch| {
        let mut hasher = Sha256::new();
        io::copy(&mut File::open(launch.executable()?).ok()?, &mut hasher).ok()?;
        Some(hasher.finalize())
    };
    one.arguments() == other.arguments()
        && one.options() == other.options()
        && digest(one).is_some_and(|first| Some(first) == digest(other))
}
