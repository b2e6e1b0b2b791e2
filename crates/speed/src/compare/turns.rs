//! Short searches in turn, so that both engines meet the same machine.

use plyforge_stats::{PairedRounds, Ratio};
use plyforge_system as system;

use super::signature::Passes;
use super::{Pair, clock};
use crate::runner::Turn;
use crate::{Error, Runner, Task, Work};

/// The rounds played so far.
#[derive(Debug)]
pub(super) struct Turns<'a> {
    runners: &'a Pair<Runner>,
    tasks: Vec<Task>,
    work: Work,
    pub(super) ratios: PairedRounds,
    pub(super) passes: Pair<Passes>,
    pub(super) shared_rounds: usize,
    /// The sums of the logarithms of all speeds.
    log_speeds: Pair<f64>,
}

impl<'a> Turns<'a> {
    pub(super) fn new(runners: &'a Pair<Runner>, tasks: Vec<Task>, work: Work) -> Self {
        let ratios = PairedRounds::new(tasks.len());
        let (passes, log_speeds) = Default::default();
        Self { runners, tasks, work, ratios, passes, shared_rounds: 0, log_speeds }
    }

    /// Has each engine do each task, and gives the new engine's speed over the base's so far.
    ///
    /// Each round moves the programs' code and starts new processes, so that the luck of memory
    /// layout is noise between rounds and not a bias of them all.
    pub(super) fn play_round(&mut self) -> Result<Ratio, Error> {
        let (round, work, Pair { base, new }) = (self.ratios.rounds(), self.work, self.runners);
        let programs: Vec<_> = [base, new].iter().filter_map(|it| it.launch.executable()).collect();
        system::shuffle_code(&programs, round as u64);
        let core = clock::one_core(self.runners);
        let is_shared = || core.is_some() && system::core_is_shared();
        // Who starts first changes half as often as who searches first, so all four cases come up.
        let mut sessions = in_turn(self.runners.as_ref(), round / 2, |runner| runner.start(work))?;

        let was_shared = is_shared();
        let turn = |(nth, task)| in_turn(sessions.as_mut(), round + nth, |it| it.turn(task));
        let mut turns = self.tasks.iter().enumerate().map(turn).collect::<Result<Vec<_>, _>>()?;
        if was_shared || is_shared() || core.is_some() && clock::were_disturbed(&turns) {
            clock::use_cpu_time(&mut turns);
            self.shared_rounds += 1;
        }
        self.record(turns);
        Ok(self.ratios.overall())
    }

    fn record(&mut self, turns: Vec<Pair<Turn>>) {
        let (mut pass, mut ratios) = (Pair::<Vec<Turn>>::default(), Vec::new());
        for Pair { base, new } in turns {
            ratios.push(new.speed() / base.speed());
            self.log_speeds.base += base.speed().ln();
            self.log_speeds.new += new.speed().ln();
            pass.base.push(base);
            pass.new.push(new);
        }
        self.passes.add(pass);
        self.ratios.push(&ratios);
    }

    /// Each engine's typical nodes a second.
    pub(super) fn nps(&self) -> Pair<u64> {
        let turns = (self.ratios.rounds() * self.tasks.len()) as f64;
        self.log_speeds.map(|sum| (sum / turns).exp().round() as u64)
    }
}

/// Applies `act` to both, the base first if `nth` is even.
fn in_turn<T, U>(
    pair: Pair<T>,
    nth: usize,
    act: impl FnMut(T) -> Result<U, Error>,
) -> Result<Pair<U>, Error> {
    if nth.is_multiple_of(2) {
        pair.try_map(act)
    } else {
        Ok(pair.swapped().try_map(act)?.swapped())
    }
}
