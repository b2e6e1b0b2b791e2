//! Two engines side by side: whether the search changed, and how its speed did.

use std::time::{Duration, Instant};

use plyforge_stats::Ratio;
use plyforge_uci::perft::Protocol;
use serde::Serialize;

use crate::calibration::Calibration;
use crate::differential::{Growth, differential};
use crate::native::OwnBench;
use crate::perf::Sampling;
use crate::perft::{PerftCheck, Work};
use crate::rounds::{Passes, Rounds};
use crate::ruling::{Games, Gate, Ruling};
use crate::runner::{Runner, Task, Turn, signature};
use crate::{Error, IllegalMove, Pair};

/// The check of perft may take one part in this many of the time, and gets at least so long.
const PERFT_TIME: (u32, Duration) = (15, Duration::from_secs(2));

/// A profile takes one part in this many of the time on top of it, and at most so long.
const PROFILE_TIME: (u32, Duration) = (6, Duration::from_secs(20));

/// How to [`compare`].
#[derive(Clone, Debug)]
pub struct Settings {
    /// What the change must keep to.
    pub gate: Gate,
    /// How the new engine is asked for perft, if that is to be checked.
    pub perft: Option<Protocol>,
    /// What is timed.
    pub work: Work,
    /// The time for all of it. The rounds get half of this, however long the checks have taken.
    pub time: Duration,
    /// Whether to ask perf where the time went, if too much is lost.
    pub profile: bool,
    /// Whether the signature may stop short of the tasks' depths, if they would take too long.
    pub may_shorten: bool,
}

/// What a comparison is doing.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// Checking known counts.
    Perft,
    /// Finding the depths at which a turn is short.
    Calibration,
    /// Searching to the tasks' depths.
    Signature,
    /// Running the engines' own benches.
    OwnBench,
    /// Taking turns, with this result so far.
    Rounds(Ratio),
    /// Sampling both, to find where the time went.
    Profile,
}

/// The findings of [`compare`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// How it was made.
    pub settings: Settings,
    /// Whether both run the same bytes, with the same arguments and options.
    pub are_identical: bool,
    /// The check of the new engine's perft.
    pub perft: PerftCheck,
    /// The new engine's illegal move.
    pub illegal_move: Option<IllegalMove>,
    /// Absent after a wrong perft or an illegal move, when it would mean nothing.
    pub measurement: Option<Measurement>,
    /// The functions that have surely grown, if too much speed is lost and perf can tell.
    pub grown: Option<Vec<Growth>>,
    /// How long it took, but for the profile.
    pub time: Duration,
}

/// The searches and speeds of two sound engines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The names that the engines gave.
    pub names: Pair<String>,
    /// Whether each engine always repeated its own searches.
    pub deterministic: Pair<bool>,
    /// Whether the search changed, if that can be told.
    pub functional_change: Option<bool>,
    /// The nodes of all the positions.
    pub signature: Pair<u64>,
    /// Absent if the positions had already shown a change.
    pub own_bench: Option<OwnBench>,
    /// The new engine's nodes a second over the base's.
    pub speed: Ratio,
    /// Typical nodes a second. They are rougher than `speed`, which is taken in pairs.
    pub nps: Pair<u64>,
    /// The number of rounds of turns.
    pub rounds: usize,
    /// How many of them shared their core with another program.
    pub shared_rounds: usize,
    /// The findings by position.
    pub positions: Vec<Compared>,
}

/// The findings on one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// The task's name.
    pub name: String,
    /// Its position.
    pub fen: String,
    /// The depth of the signature.
    pub depth: u32,
    /// The nodes at that depth.
    pub nodes: Pair<u64>,
    /// Whether the nodes or the best moves differ, there or in the timed turns.
    pub changed: bool,
    /// The new engine's speed over the base's, if the position was among those timed.
    pub speed: Option<Ratio>,
}

/// What two engines did with the same tasks, and what their own benches say.
struct Signatures {
    tasks: Vec<Task>,
    passes: Pair<Passes>,
    own_bench: Option<OwnBench>,
}

/// Checks the new engine, and times both on `tasks` until the ruling is settled or the time is up.
///
/// # Panics
///
/// If there is no task.
pub fn compare(
    runners: &Pair<Runner>,
    tasks: &[Task],
    settings: Settings,
    mut on_stage: impl FnMut(Stage),
) -> Result<Comparison, Error> {
    assert!(!tasks.is_empty(), "a comparison needs a position");
    let start = Instant::now();
    let mut perft = PerftCheck::default();
    if let Some(protocol) = &settings.perft {
        on_stage(Stage::Perft);
        let time = (settings.time / PERFT_TIME.0).max(PERFT_TIME.1);
        perft = PerftCheck::run(runners, protocol, time)?;
    }
    let measure = || Measurement::take(runners, tasks, &settings, start, &mut on_stage);
    let (measurement, illegal_move) = match (!perft.is_wrong()).then(measure).transpose() {
        Err(Error::IllegalMove(illegal)) => (None, Some(illegal)),
        measured => (measured?, None),
    };
    let are_identical = runners.base.launch.is_same_as(&runners.new.launch);
    let (grown, time) = (None, start.elapsed());
    let mut found =
        Comparison { settings, are_identical, perft, illegal_move, measurement, grown, time };
    if found.settings.profile
        && found.settings.work == Work::Search
        && let Ruling::TooSlow(_) = found.ruling(Games::Unplayed)
    {
        on_stage(Stage::Profile);
        found.grown = grown_functions(runners, tasks, found.settings.time);
    }
    Ok(found)
}

/// The ruling stands without them, so nothing that keeps perf from naming them is an error.
fn grown_functions(runners: &Pair<Runner>, tasks: &[Task], time: Duration) -> Option<Vec<Growth>> {
    let time = (time / PROFILE_TIME.0).min(PROFILE_TIME.1);
    // A function's own time needs no stack, so a build without frame pointers serves too.
    let sampling = Sampling { time, frame_pointers: true, inlined: false };
    let functions = differential(runners, tasks, sampling, |_| {}).ok()?.functions;
    Some(functions.into_iter().filter(|function| function.low > 0.0).collect())
}

impl Comparison {
    /// Whether games could tell more.
    pub fn calls_for_games(&self) -> bool {
        self.measurement.as_ref().is_some_and(|found| found.functional_change != Some(false))
    }

    /// What follows from it, and from these games.
    pub fn ruling(&self, games: Games) -> Ruling {
        match &self.measurement {
            Some(found) => self.settings.gate.rule(found.functional_change, found.speed, games),
            None if self.perft.is_wrong() => Ruling::WrongPerft,
            None => Ruling::IllegalMove,
        }
    }
}

impl Measurement {
    /// Whether a position's speed is surely apart from the whole's, by more than `margin`.
    pub fn stands_out(&self, position: &Compared, margin: f64) -> bool {
        let is_above = |one: Ratio, other: Ratio| one.low > other.high * (1.0 + margin);
        position.speed.is_some_and(|own| is_above(own, self.speed) || is_above(self.speed, own))
    }

    fn take(
        runners: &Pair<Runner>,
        tasks: &[Task],
        settings: &Settings,
        start: Instant,
        mut on_stage: impl FnMut(Stage),
    ) -> Result<Self, Error> {
        let Settings { gate, work, time, .. } = settings;
        on_stage(Stage::Calibration);
        let calibration = Calibration::measure(runners, tasks, work, *time)?;
        let tasks = match work {
            Work::Perft(_) => calibration.for_counting(tasks),
            Work::Search if settings.may_shorten => calibration.shortened(tasks, *time),
            Work::Search => tasks.to_vec(),
        };
        let signatures = Signatures::take(runners, tasks, work, &mut on_stage)?;

        let mut rounds = Rounds::new(runners, calibration.turns(), work);
        rounds.play(time.saturating_sub(start.elapsed()).max(*time / 2), |rounds| {
            let speed = rounds.speed();
            on_stage(Stage::Rounds(speed));
            gate.is_settled(signatures.functional_change(rounds), speed)
        })?;
        Ok(Self {
            deterministic: signatures.deterministic(&rounds),
            functional_change: signatures.functional_change(&rounds),
            signature: signatures.passes.as_ref().map(|passes| nodes(&passes.first)),
            own_bench: signatures.own_bench,
            speed: rounds.speed(),
            nps: rounds.nps(),
            rounds: rounds.ratios().rounds(),
            shared_rounds: rounds.shared,
            positions: signatures.by_position(&calibration, &rounds),
            names: calibration.names,
        })
    }
}

impl Signatures {
    fn take(
        runners: &Pair<Runner>,
        tasks: Vec<Task>,
        work: &Work,
        mut on_stage: impl FnMut(Stage),
    ) -> Result<Self, Error> {
        let pass = |runner: &Runner| {
            let mut session = work.start(runner)?;
            let turns: Vec<_> =
                tasks.iter().map(|it| session.turn(it)).collect::<Result<_, _>>()?;
            runner.require_nodes(nodes(&turns)).map(|()| turns)
        };
        on_stage(Stage::Signature);
        let (mut passes, mut own_bench) = (Pair::<Passes>::default(), None);
        // Only their nodes matter, so neither waits for the other.
        let both = || runners.as_ref().at_once(pass).in_turn(0, |turns| turns);
        passes.add(both()?);
        if passes.differ() {
            // A difference means a change only if each engine agrees with itself.
            passes.add(both()?);
        } else if *work == Work::Search {
            on_stage(Stage::OwnBench);
            own_bench = Some(OwnBench::compare(runners)?);
        }
        Ok(Self { tasks, passes, own_bench })
    }

    fn deterministic(&self, rounds: &Rounds<'_>) -> Pair<bool> {
        let passes = self.passes.as_ref().zip(rounds.passes.as_ref());
        passes.map(|(deep, timed)| !deep.have_varied && !timed.have_varied)
    }

    fn functional_change(&self, rounds: &Rounds<'_>) -> Option<bool> {
        let deterministic = self.deterministic(rounds);
        let differ = !deterministic.new || self.passes.differ() || rounds.passes.differ();
        match self.own_bench {
            Some(OwnBench::Changed { .. }) => Some(true),
            Some(OwnBench::Unfinished) if !differ => None,
            _ => deterministic.base.then_some(differ),
        }
    }

    fn by_position(&self, calibration: &Calibration, rounds: &Rounds<'_>) -> Vec<Compared> {
        let compared = self.tasks.iter().enumerate().map(|(index, task)| {
            let searches = self.passes.as_ref().map(|passes| &passes.first[index]);
            Compared {
                name: task.name.clone(),
                fen: task.fen(),
                depth: task.depth,
                nodes: searches.map(|turn| turn.nodes),
                changed: !searches.base.repeats(searches.new),
                speed: None,
            }
        });
        let mut positions: Vec<_> = compared.collect();
        let timed = calibration.rungs.iter().zip(rounds.ratios().by_workload());
        for (nth, (rung, speed)) in timed.enumerate() {
            let turns = rounds.passes.as_ref().map(|passes| &passes.first[nth]);
            positions[rung.index].changed |= !turns.base.repeats(turns.new);
            positions[rung.index].speed = Some(speed);
        }
        positions
    }
}

fn nodes(turns: &[Turn]) -> u64 {
    signature(turns.iter().map(|turn| turn.nodes))
}
