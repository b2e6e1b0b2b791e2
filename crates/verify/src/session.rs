//! A whole run: asking until the time is spent, and keeping one finding for each rule.

mod inquiry;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use plyforge_movegen::{Move, Position};
use plyforge_perft::{Counter, MAX_DEPTH};
use plyforge_suite::Suite;

use self::inquiry::{Lead, Sightings};
use crate::coverage::{Atlas, Coverage, Game};
use crate::error::Result;
use crate::examiner::{Care, Examiner};
use crate::fault::{Fault, Verdict};
use crate::plausible::is_plausible;
use crate::schedule::{Schedule, Tree};
use crate::{Finding, Generator, Query, Report, Scope};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// An answer that is this late is looked into as a hang; only the full time-out proves one.
const LATE: Duration = Duration::from_secs(1);
/// The same, while a hang is being shrunk and once one has been proved.
const LATE_AGAIN: Duration = Duration::from_millis(100);

/// What to ask about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Positions {
    /// The built-in suites, then generated positions.
    BuiltIn,
    /// These suites, then generated positions.
    Suites(Vec<Suite>),
    /// One position and the tree below it.
    Tree {
        /// The position to set up.
        start: Position,
        /// Legal moves to make from it.
        moves: Vec<Move>,
        /// The depth to reach, however long that takes unless a time is set. Without one, the
        /// count goes as deep as the time allows.
        depth: Option<u32>,
    },
}

/// How to run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How long to look for faults: ten seconds unless set.
    pub time: Option<Duration>,
    /// The seed of the generated positions.
    pub seed: u64,
    /// The greatest depth to ask for.
    pub max_depth: Option<u32>,
    /// The number of findings after which to stop.
    pub max_findings: Option<usize>,
    /// Whether to check Chess960 and double Chess960.
    pub chess960: bool,
    /// Whether to keep the suites' positions that no game reaches.
    pub keep_implausible: bool,
    /// The generator's known gaps.
    pub scope: Scope,
}

/// What happens during a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A position has been checked.
    Progress {
        /// How many have been.
        positions: u64,
        /// The share of the time that is spent, from 0 to 1.
        share: f64,
    },
    /// A fault of a new kind or rule has been shrunk and confirmed.
    Found(&'a Finding),
}

/// Looks for the faults of `generator`.
pub fn verify(
    generator: &mut Generator,
    positions: Positions,
    settings: &Settings,
    mut on_event: impl FnMut(Event<'_>),
) -> Report {
    let game = Game {
        chess960: settings.chess960,
        makes_moves: generator.takes_moves(),
        scope: settings.scope,
    };
    let (began, atlas) = (Instant::now(), Atlas::new(game));
    let mut counting = plyforge_perft::Settings::default();
    counting.parallel = false;
    let counter = match Counter::new(&counting) {
        Ok(counter) => counter,
        Err(error) => return Report { error: Some(error.into()), ..Report::default() },
    };
    let mut session = Session {
        examiner: Examiner::new(generator, counter, settings.scope),
        settings,
        game,
        coverage: Coverage::new(&atlas),
        atlas: &atlas,
        leads: HashMap::new(),
        report: Report::default(),
        began,
        time: settings.time.unwrap_or(DEFAULT_TIME),
        late: LATE,
        on_event: &mut on_event,
    };
    let ended = match positions {
        Positions::BuiltIn => session.search(&Suite::built_in(), true),
        Positions::Suites(suites) => session.search(&suites, false),
        Positions::Tree { start, moves, depth } => session.climb(start, moves, depth),
    };
    Report {
        nodes: session.examiner.nodes,
        coverage: session.coverage.reach(&atlas),
        time: began.elapsed(),
        error: ended.err(),
        ..session.report
    }
}

struct Session<'a> {
    examiner: Examiner<'a>,
    settings: &'a Settings,
    game: Game,
    atlas: &'a Atlas,
    coverage: Coverage,
    leads: HashMap<Lead, Sightings>,
    report: Report,
    began: Instant,
    time: Duration,
    /// How late an answer may be before it is looked into as a hang.
    late: Duration,
    on_event: &'a mut dyn FnMut(Event<'_>),
}

impl Session<'_> {
    fn search(&mut self, suites: &[Suite], is_built_in: bool) -> Result<()> {
        let Settings { chess960, keep_implausible, seed, .. } = *self.settings;
        let cases = suites.iter().flat_map(|suite| &suite.cases);
        let listed =
            cases.map(|case| if chess960 { case.position.into_chess960() } else { case.position });
        let (listed, implausible): (Vec<_>, Vec<_>) = listed
            .filter(|position| !is_built_in || position.is_chess960() == chess960)
            .partition(|position| keep_implausible || is_plausible(position));
        self.report.implausible = if is_built_in { 0 } else { implausible.len() };

        let mut schedule = Schedule::new(self.atlas, self.game, listed, self.max_depth(), seed);
        while self.report.positions == 0 || !self.time_left().is_zero() && !self.has_found_enough()
        {
            let (began, slice) = (Instant::now(), self.time_left().min(self.time / 10));
            let affordable = self.examiner.generator.pace().nodes_within(slice);
            let query = schedule.next(&self.examiner.counter, affordable)?;
            self.report.unasked = schedule.unasked();
            self.check(&query)?;
            schedule.charge(began.elapsed());
        }
        Ok(())
    }

    fn climb(&mut self, start: Position, moves: Vec<Move>, depth: Option<u32>) -> Result<()> {
        let root = Query { start, moves, depth: depth.unwrap_or(MAX_DEPTH).min(self.max_depth()) };
        let mut tree = Tree::new(root, self.game);
        self.report.depth = Some(0);
        while !self.has_found_enough() {
            let must_go_on = self.report.positions == 0
                || depth.is_some()
                    && self.settings.time.is_none()
                    && self.report.findings.is_empty();
            let affordable = match self.time_left() {
                _ if must_go_on => u128::MAX,
                Duration::ZERO => break,
                left => self.examiner.generator.pace().nodes_within(left),
            };
            let Some(query) = tree.next(&self.examiner.counter, affordable)? else { break };
            let fault = self.check(&query)?;
            self.report.depth = self.report.depth.max(Some(tree.depth_done()));
            fault.inspect(|fault| tree.look_below(fault));
        }
        Ok(())
    }

    /// Asks one question, and looks into a wrong answer.
    fn check(&mut self, query: &Query) -> Result<Option<Fault>> {
        self.examiner.care = Care::Quick(self.late);
        let fault = match self.examiner.examine(query)? {
            Verdict::Wrong(fault) => self.look_into(&fault)?.then_some(*fault),
            _ => None,
        };
        self.coverage.record(self.atlas, query);
        self.report.positions += 1;
        let share = 1.0 - self.time_left().div_duration_f64(self.time);
        (self.on_event)(Event::Progress { positions: self.report.positions, share });
        Ok(fault)
    }

    fn max_depth(&self) -> u32 {
        self.settings.max_depth.unwrap_or(MAX_DEPTH).max(1)
    }

    fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.began.elapsed())
    }

    fn has_found_enough(&self) -> bool {
        self.settings.max_findings.is_some_and(|enough| self.report.findings.len() >= enough)
    }
}
