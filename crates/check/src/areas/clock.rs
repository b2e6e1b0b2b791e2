//! Moving in time.

use std::time::Duration;

use plyforge_uci::Root;

use super::Check;
use crate::examiner::{Examiner, Result, skip};
use crate::positions::{clocks, opening};
use crate::script::{Search, Step, ms};

pub(super) const CHECKS: &[Check] = &[
    Check::new(
        "sudden-death",
        sudden_death,
        "A legal move comes before the mover's own clock runs out, however little is on it.",
    ),
    Check::new("increment", increment, "An increment is added after the move, and not before it."),
    Check::new("moves-to-go", moves_to_go, "The last move before a time control is made in time."),
    Check::new("own-clock", own_clock, "`go` need name only the mover's clock."),
];

/// A process's clock is read in ticks, and any engine takes a moment to notice the time.
const GRACE: Duration = ms(30);
const LONG: u64 = 60_000;

fn sudden_death(examiner: &mut Examiner) -> Result<String> {
    let level =
        searches(&[1, 1, 1, 1, 2, 5, 10, 20, 50, 100, 300], |root, time| clocks(root, time, time));
    let behind = searches(&[10, 200], |root, time| clocks(root, time, LONG));
    time(examiner, [level, behind].concat(), GRACE)
}

fn increment(examiner: &mut Examiner) -> Result<String> {
    let with = |increment: u64| {
        searches(&[1, 10, 50, 150], move |root, time| {
            format!("{} winc {increment} binc {increment}", clocks(root, time, time))
        })
    };
    time(examiner, [with(100), with(1000)].concat(), GRACE)
}

fn moves_to_go(examiner: &mut Examiner) -> Result<String> {
    let with =
        |times, rest| searches(times, |root, time| format!("{} {rest}", clocks(root, time, time)));
    let cases = [
        with(&[1, 20, 100, 300], "movestogo 1"),
        with(&[100], "winc 500 binc 500 movestogo 1"),
        with(&[200], "movestogo 2"),
        with(&[200], "movestogo 40"),
    ];
    time(examiner, cases.concat(), GRACE)
}

fn own_clock(examiner: &mut Examiner) -> Result<String> {
    let cases = ["go wtime 100", "go btime 100", "go winc 50 wtime 100", "go binc 50 btime 100"];
    let cases = cases.iter().enumerate().map(|(number, &go)| Search::new(&opening(number), go));
    time(examiner, cases.collect(), GRACE)
}

/// A search with each time, for White and for Black.
fn searches(times: &[u64], limits: impl Fn(&Root, u64) -> String) -> Vec<Search> {
    let times = times.iter().flat_map(|&time| [time; 2]).enumerate();
    let search = |(number, time)| {
        let root = opening(number);
        Search::new(&root, format!("go {}", limits(&root, time)))
    };
    times.map(search).collect()
}

/// Times each search, and describes the overruns that were within their grace.
pub(super) fn time(
    examiner: &mut Examiner,
    searches: Vec<Search>,
    grace: Duration,
) -> Result<String> {
    let obeys_depth = examiner.quick_depth()?.is_some();
    let (mut overruns, mut held_up) = (Vec::new(), 0);
    for search in &searches {
        // A slow engine is excused its first iteration, which also warms a new process up.
        let mut script =
            Vec::from_iter(obeys_depth.then(|| Search::new(&search.root, "go depth 1").into()));
        let first =
            if obeys_depth { examiner.examine(script.clone())?.work } else { Duration::ZERO };
        script.extend([Step::NewGame, search.clone().timed(grace + 2 * first).into()]);
        let mut answer = examiner.examine(script.clone())?;
        for _ in 0..2 {
            if answer.is_held_up {
                answer = examiner.examine(script.clone())?;
            }
        }
        held_up += usize::from(answer.is_held_up);
        overruns.push(answer.overrun.as_millis());
    }
    let count = searches.len();
    if held_up > 0 {
        return skip(format!(
            "{held_up} of {count} moves were late, but the machine is too busy to tell why"
        ));
    }
    overruns.sort_unstable();
    let late = overruns.iter().filter(|&&overrun| overrun > 0).count();
    let [median, high, worst] = [50, 90, 100].map(|percent| overruns[(count - 1) * percent / 100]);
    Ok(match late {
        0 => format!("{count} moves, none late"),
        _ => format!(
            "{count} moves, {late} late: median {median} ms, 90% within {high} ms, worst {worst} ms"
        ),
    })
}
