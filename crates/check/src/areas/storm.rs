//! Legal commands at random moments, for the races between an engine's threads.

use fastrand::Rng;

use super::Check;
use crate::examiner::{Examiner, Result};
use crate::positions::{random_game, start};
use crate::script::{Search, Step, ms};

pub(super) const CHECKS: &[Check] = &[Check::new(
    "storm",
    storm,
    "Legal commands are obeyed in any order, and however quickly they come.",
)
.needs(&["search", "stop", "stop-at-once"])
.percent(10)];

const MIN_ROUNDS: usize = 40;

/// What the storm may do. Whatever another check has found fault with is left out.
struct Repertoire {
    quick_go: String,
    pings: bool,
    idle_stops: bool,
    waits: bool,
    ponders: bool,
    settings: Vec<Step>,
}

fn storm(examiner: &mut Examiner) -> Result<String> {
    let repertoire = Repertoire::of(examiner)?;
    let mut rounds = 0;
    while examiner.wants_more(rounds, MIN_ROUNDS) {
        let script = repertoire.round(&mut examiner.turn.rng);
        examiner.examine_drawn(script)?;
        rounds += 1;
    }
    Ok(format!("{rounds} searches"))
}

impl Repertoire {
    fn of(examiner: &mut Examiner) -> Result<Self> {
        let quick_go = examiner.quick_go()?;
        let passes = |ids: &[&str]| !ids.iter().any(|id| examiner.faulted.contains(id));
        let mut settings = vec![Step::NewGame];
        for (name, values) in [("Hash", [1, 8]), ("Threads", [1, 3]), ("MultiPV", [1, 3])] {
            if let (Some((min, max)), true) = (examiner.range(name), passes(&["option-bounds"])) {
                settings.extend(values.map(|value: i64| Step::set(name, value.clamp(min, max))));
            }
        }
        Ok(Self {
            quick_go,
            pings: passes(&["ready-in-search"]),
            idle_stops: passes(&["stop-idle", "stop-twice"]),
            waits: passes(&["infinite"]),
            ponders: examiner.option("Ponder").is_some() && passes(&["ponder", "ponderhit"]),
            settings,
        })
    }

    fn round(&self, rng: &mut Rng) -> Vec<Step> {
        let mut script = Vec::new();
        match rng.u8(..8) {
            0 => script
                .extend([self.settings[rng.usize(..self.settings.len())].clone(), Step::Ready]),
            1 => script.push(Step::Ready),
            2 if self.idle_stops => script.push(Step::Stop),
            _ => {}
        }
        let (go, ending) = match rng.u8(..5) {
            0 if self.ponders => {
                script.push(Step::set("Ponder", true));
                let ending = if rng.bool() { Step::PonderHit } else { Step::Stop };
                ("go ponder wtime 200 btime 200", Some(ending))
            }
            1 | 2 if self.waits => ("go infinite", Some(Step::Stop)),
            // This `stop` may cross the `bestmove`.
            3 => ("go wtime 200 btime 200", self.idle_stops.then_some(Step::Stop)),
            _ => (self.quick_go.as_str(), None),
        };
        let mut during = Vec::new();
        for _ in 0..rng.u8(..3) {
            let pings = self.pings && rng.bool();
            during.push(if pings { Step::Ready } else { Step::Pause(ms(rng.u64(1..8))) });
        }
        during.extend(ending);
        during.extend((self.pings && rng.bool()).then_some(Step::Ready));
        let root = random_game(start(), rng.usize(..30), rng);
        script.push(Search::new(&root, go).during(during).into());
        script
    }
}
