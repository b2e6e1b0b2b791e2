//! Putting scripts to an engine, and turning the faults that they show into findings.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use fastrand::Rng;
use plyforge_uci::protocol::{OptionKind, OptionSpec};
use plyforge_uci::{Engine, Launch};

use crate::answer::Answer;
use crate::dialogue::{Dialogue, Halt, Terms};
use crate::fault::{Fault, Symptom};
use crate::script::{Search, Step, ms};
use crate::{Finding, Rate, Severity, positions, shrink};

/// A process is replaced after this many steps, so that all of them can be played again.
const MAX_HISTORY: usize = 1000;
/// The work that a quick search may take, and its greatest depth.
const QUICK: (Duration, u32) = (ms(8), 7);
const MAX_TRIES: u32 = 10;
const MAX_OVERTIME: Duration = Duration::from_secs(5);

/// Why a check does not pass.
#[derive(Debug)]
pub(crate) enum Stop {
    Found(Vec<Finding>),
    Skipped(String),
    Error(plyforge_uci::Error),
}

pub(crate) type Result<T, E = Stop> = std::result::Result<T, E>;

pub(crate) struct Examiner {
    pub(crate) launch: Launch,
    pub(crate) name: String,
    pub(crate) options: Vec<OptionSpec>,
    pub(crate) terms: Terms,
    /// Whether generated positions are of Chess960.
    pub(crate) chess960: bool,
    /// The time for shrinking a finding, and again for counting how often it shows.
    inquiry_time: Duration,
    /// The checks that have found something.
    pub(crate) faulted: Vec<&'static str>,
    pub(crate) names_ponder_moves: bool,
    pub(crate) turn: Turn,
    dialogue: Option<Dialogue>,
    /// All that the process has been through.
    history: Vec<Step>,
    blemishes: HashMap<Symptom, Sighting>,
    quick_depth: Option<Option<u32>>,
}

/// What belongs to the check that is running.
pub(crate) struct Turn {
    pub(crate) rng: Rng,
    /// When a check that could go on for ever is to end.
    pub(crate) deadline: Instant,
    excuses: Excuse,
}

/// The faults that are only warnings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excuse {
    Nothing,
    /// Answers that are not as expected. A crash or an illegal move still fails.
    Answers,
    /// Whatever happens, since no GUI would ask this.
    Everything,
}

impl Turn {
    pub(crate) fn new(seed: u64, time: Duration) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            deadline: Instant::now() + time,
            excuses: Excuse::Nothing,
        }
    }
}

/// A fault as it first showed.
struct Sighting {
    symptom: Symptom,
    finding: Finding,
    past: Vec<Step>,
    script: Vec<Step>,
    /// Whether the script was generated. One that we wrote is as small as it can be.
    is_drawn: bool,
}

impl Examiner {
    pub(crate) fn new(
        engine: Engine,
        terms: Terms,
        chess960: bool,
        inquiry_time: Duration,
    ) -> Self {
        let mut examiner = Self {
            launch: engine.launch().clone(),
            name: engine.name().map_or_else(|| engine.launch().to_string(), str::to_owned),
            options: engine.options().to_vec(),
            terms: terms.clone(),
            chess960,
            inquiry_time,
            faulted: Vec::new(),
            names_ponder_moves: false,
            turn: Turn::new(0, Duration::ZERO),
            dialogue: Some(Dialogue::new(engine, terms)),
            history: Vec::new(),
            blemishes: HashMap::new(),
            quick_depth: None,
        };
        let cores = plyforge_system::cores() as i64;
        examiner.terms.cores = examiner.threads().clamp(1, cores) as u32;
        examiner
    }

    /// Plays a script, and gives its last answer. A fault ends the check.
    pub(crate) fn examine(&mut self, script: impl Into<Vec<Step>>) -> Result<Answer> {
        self.put(script.into(), false)
    }

    /// The same, for a script that was generated, and so is worth shrinking.
    pub(crate) fn examine_drawn(&mut self, script: impl Into<Vec<Step>>) -> Result<Answer> {
        self.put(script.into(), true)
    }

    /// A search in a new game.
    pub(crate) fn ask(&mut self, search: Search) -> Result<Answer> {
        self.examine([Step::NewGame, search.into()])
    }

    /// Ends the check if any dialogue so far has shown this symptom.
    pub(crate) fn report(&mut self, symptom: Symptom) -> Result<()> {
        let sighting = self.blemishes.remove(&symptom);
        sighting.map_or(Ok(()), |sighting| self.look_into(sighting))
    }

    /// Holds for the rest of the check.
    pub(crate) fn excuse(&mut self, excuse: Excuse) {
        self.turn.excuses = excuse;
    }

    /// Whether a check that could go on for ever should. It may overrun to do the `least`.
    pub(crate) fn wants_more(&self, done: usize, least: usize) -> bool {
        let overtime = if done < least { MAX_OVERTIME } else { Duration::ZERO };
        done < 2 || Instant::now() < self.turn.deadline + overtime
    }

    /// Has the next script played to a new process.
    pub(crate) fn restart(&mut self) {
        self.dialogue.take().into_iter().for_each(Dialogue::end);
        self.history.clear();
    }

    /// Restarts the engine if the check that has ended changed more than its position.
    pub(crate) fn tidy_up(&mut self) {
        if self.history.iter().any(|step| matches!(step, Step::Send(_) | Step::Misuse(_))) {
            self.restart();
        }
    }

    pub(crate) fn option(&self, name: &str) -> Option<&OptionKind> {
        let option = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        option.map(|option| &option.kind)
    }

    /// The bounds of a spin option.
    pub(crate) fn range(&self, name: &str) -> Option<(i64, i64)> {
        match *self.option(name)? {
            OptionKind::Spin { min, max, .. } if min <= max => Some((min, max)),
            _ => None,
        }
    }

    /// The value that an option has when a check begins.
    pub(crate) fn setting(&self, name: &str) -> Option<String> {
        let given = self.launch.options().iter().rfind(|it| it.0.eq_ignore_ascii_case(name));
        given.map(|(_, value)| value.clone()).or(match self.option(name)? {
            OptionKind::Check { default } => Some(default.to_string()),
            OptionKind::Spin { default, .. } => Some(default.to_string()),
            OptionKind::Combo { default, .. } => Some(default.clone()),
            OptionKind::Button | OptionKind::String { .. } => None,
        })
    }

    pub(crate) fn threads(&self) -> i64 {
        self.setting("Threads").and_then(|threads| threads.parse().ok()).unwrap_or(1)
    }

    /// The depth of a search that takes a few milliseconds, if the engine obeys `go depth`.
    pub(crate) fn quick_depth(&mut self) -> Result<Option<u32>> {
        if let Some(depth) = self.quick_depth {
            return Ok(depth);
        }
        let mut reached = None;
        for depth in (1..=QUICK.1).filter(|_| !self.faulted.contains(&"depth")).collect::<Vec<_>>()
        {
            let answer =
                self.ask(Search::new(&positions::opening(0), format!("go depth {depth}")))?;
            if !answer.is_finished || answer.depth > depth + 2 {
                break;
            }
            reached = Some(depth);
            // The first search of a process also warms it up.
            if answer.work > QUICK.0 && depth > 1 {
                break;
            }
        }
        Ok(*self.quick_depth.insert(reached))
    }

    /// The command for such a search. A depth means the same on a busy machine; a time does not.
    pub(crate) fn quick_go(&mut self) -> Result<String> {
        let by_depth = self.quick_depth()?.map(|depth| format!("go depth {depth}"));
        Ok(by_depth.unwrap_or_else(|| "go wtime 500 btime 500".to_owned()))
    }

    fn put(&mut self, script: Vec<Step>, is_drawn: bool) -> Result<Answer> {
        let mut dialogue = match self.dialogue.take() {
            Some(dialogue) => dialogue,
            None => self.start(self.terms.timeout)?,
        };
        dialogue.terms = self.terms.clone();
        let played = play(&mut dialogue, &script, None);
        let sight = |fault: Fault, dialogue: &Dialogue, past: &[Step]| Sighting {
            symptom: fault.symptom,
            finding: describe(fault, dialogue),
            past: past.to_vec(),
            script: script.clone(),
            is_drawn,
        };
        // An engine that has lost track of the position has nothing but illegal moves to give.
        if matches!(&played, Err(Halt::Fault(fault)) if fault.symptom == Symptom::IllegalMove) {
            dialogue.blemishes.clear();
        }
        for fault in std::mem::take(&mut dialogue.blemishes) {
            let known = self.blemishes.get(&fault.symptom);
            if known.is_none_or(|known| known.finding.severity < fault.severity) {
                let mut sighting = sight(fault, &dialogue, &self.history);
                sighting.script = script.iter().map(Step::unjudged).collect();
                sighting.is_drawn = true;
                self.blemishes.insert(sighting.symptom, sighting);
            }
        }
        let mut answer = dialogue.answer().clone();
        self.names_ponder_moves |= answer.has_ponder_move;
        let sighting = match played {
            Err(Halt::Error(error)) => return Err(Stop::Error(error)),
            Err(Halt::Fault(fault)) => Some(sight(fault, &dialogue, &self.history)),
            Ok(()) => None,
        };
        let is_spent = sighting.is_some() || dialogue.is_over || self.history.len() > MAX_HISTORY;
        self.history.extend(script.iter().map(Step::unjudged));
        self.dialogue = Some(dialogue);
        if is_spent {
            self.restart();
        }
        if let Some(sighting) = sighting {
            self.look_into(sighting)?;
            // Lateness that does not come again is no failure, but no pass either.
            answer.is_held_up = true;
        }
        Ok(answer)
    }

    /// Ends the check with a finding, unless the fault was only the machine's.
    fn look_into(&mut self, sighting: Sighting) -> Result<()> {
        let symptom = sighting.symptom;
        let (mut rate, mut confirmed) = (Rate::default(), None);
        if !sighting.is_drawn {
            (rate, confirmed) = self.count(&sighting.script, symptom)?;
        }
        let may_need_past = symptom != Symptom::Late && !sighting.past.is_empty();
        if sighting.is_drawn || confirmed.is_none() && may_need_past {
            (rate, confirmed) = self.count(&self.smallest(&sighting)?, symptom)?;
        }
        if symptom == Symptom::Late && (rate.seen < 2 || 2 * rate.seen < rate.tries) {
            return Ok(());
        }
        let mut finding = confirmed.unwrap_or(sighting.finding);
        finding.rate = Some(rate);
        // These two may be the machine's doing. The others are in what the engine printed.
        let is_doubtful = rate.seen == 0 && matches!(symptom, Symptom::Silence | Symptom::Wrong);
        let is_excused = match self.turn.excuses {
            Excuse::Nothing => false,
            Excuse::Answers => symptom == Symptom::Wrong,
            Excuse::Everything => true,
        };
        if is_doubtful || is_excused {
            finding.severity = Severity::Warn;
        }
        Err(Stop::Found(vec![finding]))
    }

    /// The script, with as little of its past as the fault needs.
    fn smallest(&self, sighting: &Sighting) -> Result<Vec<Step>> {
        let Sighting { symptom, past, script, is_drawn, .. } = sighting;
        let (deadline, mut error) = (Instant::now() + self.inquiry_time, None);
        let mut shows = |steps: &[Step]| {
            let may_try = error.is_none() && Instant::now() < deadline;
            let seen = may_try.then(|| self.repeat(steps, *symptom, self.terms.timeout / 4));
            seen.is_some_and(|seen| seen.unwrap_or_else(|it| error.replace(it).and(None)).is_some())
        };
        let with = |past: &[Step]| [past, script].concat();
        // What happened last is the likeliest cause.
        let tails = [0, 3, 20, past.len()].map(|length| &past[past.len().saturating_sub(length)..]);
        let steps = match tails.into_iter().find(|tail| shows(&with(tail))) {
            Some(tail) if *is_drawn => shrink::simpler(with(tail), &mut shows),
            Some(tail) => with(&shrink::fewer(tail.to_vec(), |past| shows(&with(past)))),
            None => with(tails[2]),
        };
        error.map_or(Ok(steps), Err)
    }

    /// How often new processes show the symptom. Only the first to do so is given all its time.
    fn count(&self, steps: &[Step], symptom: Symptom) -> Result<(Rate, Option<Finding>)> {
        let deadline = Instant::now() + self.inquiry_time;
        let most = if symptom == Symptom::Late { 4 } else { MAX_TRIES };
        let (mut rate, mut confirmed) = (Rate::default(), None);
        while rate.tries < most {
            // A late move must be waited for, or it would be taken for a missing one.
            let is_brief = confirmed.is_some() && symptom != Symptom::Late;
            let timeout = self.terms.timeout / if is_brief { 6 } else { 1 };
            let seen = self.repeat(steps, symptom, timeout)?;
            rate = Rate { seen: rate.seen + u32::from(seen.is_some()), tries: rate.tries + 1 };
            confirmed = confirmed.or(seen);
            let is_certain = rate.seen == rate.tries && rate.tries >= 3;
            if is_certain || Instant::now() > deadline && (rate.seen >= 2 || rate.tries >= 4) {
                break;
            }
        }
        Ok((rate, confirmed))
    }

    fn repeat(
        &self,
        steps: &[Step],
        symptom: Symptom,
        timeout: Duration,
    ) -> Result<Option<Finding>> {
        let mut dialogue = self.start(timeout)?;
        let seen = match play(&mut dialogue, steps, Some(symptom)) {
            Err(Halt::Error(error)) => Err(Stop::Error(error)),
            Err(Halt::Fault(fault)) if fault.symptom == symptom => {
                Ok(Some(describe(fault, &dialogue)))
            }
            _ => Ok(None),
        };
        dialogue.end();
        seen
    }

    fn start(&self, timeout: Duration) -> Result<Dialogue> {
        let engine = Engine::start(&self.launch).map_err(Stop::Error)?;
        Ok(Dialogue::new(engine, Terms { timeout, ..self.terms.clone() }))
    }
}

/// A blemish that is `sought` ends the script, as any other fault does.
fn play(dialogue: &mut Dialogue, script: &[Step], sought: Option<Symptom>) -> Result<(), Halt> {
    for step in script {
        if dialogue.is_over {
            break;
        }
        let played = dialogue.play(step);
        if let Some(fault) = dialogue.blemishes.iter().find(|it| Some(it.symptom) == sought) {
            return Err(Halt::Fault(fault.clone()));
        }
        played?;
    }
    Ok(())
}

fn describe(fault: Fault, dialogue: &Dialogue) -> Finding {
    Finding {
        root: dialogue.root.clone(),
        played: fault.played,
        right: fault.right,
        printed: dialogue.printed.iter().cloned().collect(),
        ..Finding::new(fault.severity, fault.explanation, dialogue.sent.clone())
    }
}

pub(crate) fn skip<T>(why: impl Into<String>) -> Result<T> {
    Err(Stop::Skipped(why.into()))
}
