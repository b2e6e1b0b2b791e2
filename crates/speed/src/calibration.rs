//! Choosing depths that suit the engines and the time.

use std::time::{Duration, Instant};

use plyforge_system as system;

use crate::clock;
use crate::perft::Work;
use crate::runner::{Runner, TakesTurns, Task};
use crate::{Error, Pair};

/// A machine's pace drifts little within two turns as short as this.
const TURN: Duration = Duration::from_millis(3);

/// A turn is stretched to this many times an engine's fixed cost for a search, counted up to
/// [`MOST_FIXED_COST`].
const STRETCH: u32 = 10;
const MOST_FIXED_COST: Duration = Duration::from_millis(6);

/// The fewest and the most positions that are timed: between them, one for each second allowed.
const POSITIONS: (usize, usize) = (8, 32);

/// Calibration and each engine's signature may each take one part in this many of the time.
const SHARE_OF_TIME: u32 = 6;

const DEEPEST: u32 = 30;

/// For a sample of the tasks, the depth at which a search takes about one turn.
#[derive(Debug)]
pub(crate) struct Calibration {
    pub(crate) names: Pair<String>,
    pub(crate) rungs: Vec<Rung>,
}

/// Where the deepening of one task stopped.
#[derive(Debug)]
pub(crate) struct Rung {
    /// Its place among all the tasks.
    pub(crate) index: usize,
    task: Task,
    /// What the slower engine took.
    time: Duration,
    /// The factor by which a ply multiplies the nodes.
    growth: f64,
}

impl Calibration {
    pub(crate) fn measure(
        runners: &Pair<Runner>,
        tasks: &[Task],
        work: &Work,
        time: Duration,
    ) -> Result<Self, Error> {
        let count = (time.as_secs() as usize).clamp(POSITIONS.0, POSITIONS.1);
        let count = count.min(tasks.len());
        let allowance = (time / SHARE_OF_TIME / count as u32).max(STRETCH * MOST_FIXED_COST);
        let core = clock::one_core(runners);
        let mut sessions = runners.as_ref().in_turn(0, |runner| work.start(runner))?;
        // The offset keeps the sample from falling in step with a suite's own pattern.
        let rungs = (0..count).map(|nth| nth * tasks.len() / count + nth % (tasks.len() / count));
        let is_shared = core.is_some() && system::core_is_shared();
        let rungs = rungs.map(|at| deepen(&mut sessions, at, &tasks[at], allowance, is_shared));
        let rungs = rungs.collect::<Result<_, _>>()?;
        Ok(Self { names: sessions.map(|session| session.name()), rungs })
    }

    pub(crate) fn turns(&self) -> Vec<Task> {
        self.rungs.iter().map(|rung| rung.task.clone()).collect()
    }

    /// `tasks`, at the least depth of any turn. Their own are a search's, and far beyond any count.
    pub(crate) fn for_counting(&self, tasks: &[Task]) -> Vec<Task> {
        let depth = self.rungs.iter().map(|rung| rung.task.depth).min().unwrap_or(1);
        tasks.iter().map(|task| task.at_depth(depth.min(task.depth))).collect()
    }

    /// `tasks`, as many plies short as lets a signature fit its share of `time`.
    pub(crate) fn shortened(&self, tasks: &[Task], time: Duration) -> Vec<Task> {
        let allowed = (time / SHARE_OF_TIME).as_secs_f64();
        let fits = |&plies: &u32| self.predicted_seconds(tasks, plies) <= allowed;
        let plies = (0..DEEPEST).find(fits).unwrap_or(DEEPEST);
        tasks.iter().map(|task| task.at_depth(task.depth.saturating_sub(plies).max(1))).collect()
    }

    /// The time that one engine would need to search all tasks this many plies short.
    fn predicted_seconds(&self, tasks: &[Task], plies_short: u32) -> f64 {
        let sampled = self.rungs.len() as f64;
        let growth = (self.rungs.iter().map(|rung| rung.growth.ln()).sum::<f64>() / sampled).exp();
        let seconds = self.rungs.iter().map(|rung| {
            let further = tasks[rung.index].depth as i32 - (plies_short + rung.task.depth) as i32;
            rung.time.as_secs_f64() * growth.powi(further)
        });
        seconds.sum::<f64>() * tasks.len() as f64 / sampled
    }
}

/// Deepens `task` until one more ply would be further from a turn than this one is.
fn deepen(
    sessions: &mut Pair<Box<dyn TakesTurns>>,
    index: usize,
    task: &Task,
    allowance: Duration,
    core_is_shared: bool,
) -> Result<Rung, Error> {
    let (start, mut task) = (Instant::now(), task.at_depth(0));
    let (mut earlier_nodes, mut fixed_cost, mut step) = ([0, 0], MOST_FIXED_COST, 1);
    loop {
        task.depth += step;
        let mut turns = sessions.as_mut().in_turn(0, |session| session.turn(&task))?;
        if core_is_shared {
            clock::use_cpu_time(std::slice::from_mut(&mut turns));
        }
        let Pair { base, new } = turns;
        // The shorter time is the less likely to hold an interruption.
        let (shorter, longer) = (base.time.min(new.time), base.time.max(new.time));
        fixed_cost = fixed_cost.min(shorter);
        let wanted = TURN.max(STRETCH * fixed_cost);
        // Taken over two plies, since odd and even depths grow differently.
        let growth = (base.nodes as f64 / earlier_nodes[0].max(1) as f64).sqrt().clamp(1.5, 30.0);
        if shorter.mul_f64(growth.sqrt()) >= wanted
            || longer >= STRETCH * wanted
            || earlier_nodes == [base.nodes; 2]
            || task.depth >= DEEPEST
            || start.elapsed() > allowance
        {
            return Ok(Rung { index, task, time: longer, growth });
        }
        // Each search costs a cleared table, so plies that are far too short are passed over.
        step = if longer.mul_f64(growth.powi(2)) < wanted / 2 { 2 } else { 1 };
        earlier_nodes = [if step == 2 { base.nodes } else { earlier_nodes[1] }, base.nodes];
    }
}
