//! Keeping the machine even, and which clock to believe.

use std::thread;
use std::time::Duration;

use plyforge_system::OneCore;

use crate::Pair;
use crate::runner::{Runner, Turn};

type Side = fn(&Pair<Turn>) -> &Turn;

const SIDES: [Side; 2] = [|pair| &pair.base, |pair| &pair.new];

/// A process with less than one part in this many of its turns has had another do the work.
const LEAST_SHARE_OF_TURNS: u32 = 20;

/// A turn was held up if its wall time is more than this many times its processor time.
const HELD_UP: f64 = 1.1;

/// Keeps both engines on one core, unless one of them has threads that need more.
pub(crate) fn one_core(runners: &Pair<Runner>) -> Option<OneCore> {
    let has_threads = runners.base.has_many_threads() || runners.new.has_many_threads();
    // A thread that wakes is put on an idle core, if there is one.
    thread::sleep(Duration::from_millis(1));
    if has_threads { None } else { OneCore::current() }
}

/// As [`one_core`], and moves the programs' code. With new processes too, the luck of memory layout
/// is then noise between rounds, and not a bias of them all.
pub(crate) fn new_round(runners: &Pair<Runner>, round: usize) -> Option<OneCore> {
    let programs = runners.as_ref().into_iter().flat_map(|runner| runner.launch.locate());
    plyforge_system::shuffle_code(&programs.collect::<Vec<_>>(), round as u64);
    one_core(runners)
}

/// Whether both engines were held up in some turns and not in others. Another program does that,
/// even one that gives way to our probe; a wait that one engine has gained does not.
pub(crate) fn were_disturbed(turns: &[Pair<Turn>]) -> bool {
    SIDES.into_iter().all(|side| {
        let is_held_up = |turn: &&Turn| turn.time > turn.cpu_time.mul_f64(HELD_UP);
        let held_up = turns.iter().map(side).filter(is_held_up).count();
        (turns.len() / 8 + 1..turns.len()).contains(&held_up)
    })
}

/// The wall clock sees all that slows an engine, its waits too. But on a shared core it also sees
/// the other programs, and processor time is then the better measure.
pub(crate) fn use_cpu_time(turns: &mut [Pair<Turn>]) {
    let is_credible = |side: Side| {
        let total =
            |clock: fn(&Turn) -> Duration| turns.iter().map(side).map(clock).sum::<Duration>();
        total(|turn| turn.cpu_time) * LEAST_SHARE_OF_TURNS >= total(|turn| turn.time)
    };
    if SIDES.into_iter().all(is_credible) {
        for Pair { base, new } in turns {
            (base.time, new.time) = (base.cpu_time, new.cpu_time);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Turns with these wall times, in ms, that each took 10 ms of processor time.
    fn turns(base: [u64; 4], new: [u64; 4]) -> Vec<Pair<Turn>> {
        let turn = |wall| {
            let [time, cpu_time] = [wall, 10].map(Duration::from_millis);
            Turn { nodes: 1, best_move: None, time, cpu_time }
        };
        base.into_iter().zip(new).map(|(base, new)| Pair { base, new }.map(turn)).collect()
    }

    #[test]
    fn an_engines_own_waits_are_no_disturbance() {
        assert!(were_disturbed(&turns([10, 14, 10, 10], [13, 10, 10, 20])));
        assert!(!were_disturbed(&turns([10; 4], [13, 10, 10, 20])));
        assert!(!were_disturbed(&turns([12; 4], [15; 4])));
    }

    #[test]
    fn processor_time_is_used_only_if_it_saw_the_work() {
        for (wall, used) in [(30, 10), (900, 900)] {
            let mut turns = turns([20; 4], [wall; 4]);
            use_cpu_time(&mut turns);
            assert_eq!(turns[0].new.time, Duration::from_millis(used));
        }
    }
}
