//! A whole run: asking until the time is spent and every class is reached, and the verdict.

use std::time::{Duration, Instant};

use plyforge_movegen::{Move, Position};
use plyforge_perft::{Counter, MAX_DEPTH};
use plyforge_suite::Suite;
use plyforge_uci::perft::{Generator, Query};

use crate::coverage::{Atlas, Coverage, Game, Reach};
use crate::error::{Result, RunError};
use crate::examiner::Examiner;
use crate::finding::Finding;
use crate::inquiry::{Inquiry, Sighting};
use crate::plausible::is_plausible;
use crate::schedule::{Schedule, Tree};
use crate::scope::Scope;

/// With no time set, a run takes at least this long.
const LEAST_TIME: Duration = Duration::from_secs(10);
/// With no time set, a slow generator is given up to this long to reach every class.
pub const CEILING: Duration = Duration::from_secs(600);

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
    /// How long to look for faults: unless set, ten seconds and then as long as it takes to reach
    /// every class, up to the [`CEILING`].
    pub time: Option<Duration>,
    /// The seed of the generated positions.
    pub seed: u64,
    /// The greatest depth to ask for.
    pub max_depth: Option<u32>,
    /// The number of findings after which to stop.
    pub max_findings: Option<usize>,
    /// Whether to check only Chess960 and double Chess960. If not, an engine that declares
    /// Chess960 has its castling checked after standard chess.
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
        /// The share of the run that is done, from 0 to 1.
        share: f64,
    },
    /// The usual time is spent, and the run goes on for the classes that are left.
    Overtime,
    /// A fault with a new cause has been shrunk and confirmed.
    Found(&'a Finding),
}

/// What a run found, and how far it got.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// One for each cause, in the order in which they were found.
    pub findings: Vec<Finding>,
    /// The positions that were asked about, not counting those for descending and shrinking.
    pub positions: u64,
    /// The leaves of all the counts that were asked for.
    pub nodes: u128,
    /// How much of each family of classes those positions reached.
    pub coverage: Vec<Reach>,
    /// For one position: the greatest depth that was checked in full.
    pub depth: Option<u32>,
    /// The suites' positions that were left out because no game reaches them.
    pub implausible: usize,
    /// The suites' positions for which there was no time.
    pub unasked: usize,
    /// Whether the engine is right only if a new game is announced before each position.
    pub needs_new_games: bool,
    /// How long it took.
    pub time: Duration,
    /// What ended it early, such as an interruption.
    pub error: Option<RunError>,
    wanted_depth: Option<u32>,
    had_own_limit: bool,
}

/// The verdict of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// All was checked, and nothing found.
    Passed,
    /// A fault was found.
    Failed,
    /// Nothing was found before a limit of the settings ended it.
    Incomplete,
    /// Nothing was found, but it was too slow to finish within the [`CEILING`].
    TooSlow,
    /// Nothing was found before an error ended it.
    Stopped,
}

/// Looks for the faults of `generator`.
pub fn verify(
    generator: &mut Generator,
    positions: Positions,
    settings: &Settings,
    mut on_event: impl FnMut(Event<'_>),
) -> Verification {
    let mut counting = plyforge_perft::Settings::default();
    counting.parallel = false;
    let counter = match Counter::new(&counting) {
        Ok(counter) => counter,
        Err(error) => return Verification { error: Some(error.into()), ..Verification::default() },
    };
    let game = Game {
        chess960: settings.chess960,
        also_chess960: !settings.chess960
            && !settings.scope.skip_chess960
            && generator.declares_chess960(),
        takes_moves: generator.takes_moves(),
        max_depth: if generator.counts_deeper() {
            settings.max_depth.unwrap_or(MAX_DEPTH).max(1)
        } else {
            1
        },
        scope: settings.scope,
    };
    let (began, atlas) = (Instant::now(), Atlas::new(game));
    let mut session = Session {
        inquiry: Inquiry::new(Examiner::new(generator, counter, settings.scope), began),
        settings,
        game,
        coverage: Coverage::new(&atlas),
        atlas: &atlas,
        result: Verification::default(),
        began,
        on_event: &mut on_event,
    };
    let ended = match positions {
        Positions::BuiltIn => session.search(&Suite::built_in(), true),
        Positions::Suites(suites) => session.search(&suites, false),
        Positions::Tree { start, moves, depth } => session.climb(start, moves, depth),
    };
    Verification {
        nodes: session.inquiry.examiner.nodes,
        needs_new_games: session.inquiry.needs_new_games,
        findings: session.inquiry.findings,
        coverage: session.coverage.reach(&atlas),
        time: began.elapsed(),
        error: ended.err(),
        had_own_limit: settings.time.is_some() || session.result.depth.is_some(),
        ..session.result
    }
}

impl Verification {
    /// The verdict.
    pub fn ruling(&self) -> Ruling {
        match self.error {
            _ if !self.findings.is_empty() => Ruling::Failed,
            Some(_) => Ruling::Stopped,
            None if self.is_complete() => Ruling::Passed,
            None if self.had_own_limit => Ruling::Incomplete,
            None => Ruling::TooSlow,
        }
    }

    /// Whether every class and every position of the suites was reached; for one position, the
    /// depth that was asked for.
    pub fn is_complete(&self) -> bool {
        let (reached, total) = self.classes();
        self.error.is_none()
            && match self.depth {
                Some(_) => self.depth >= self.wanted_depth,
                None => reached == total && self.unasked == 0,
            }
    }

    /// The classes that were reached, and all that there are.
    pub fn classes(&self) -> (usize, usize) {
        let families = self.coverage.iter();
        families.fold((0, 0), |(reached, total), family| {
            (reached + family.reached, total + family.total)
        })
    }

    /// The findings as a suite, with the right counts.
    pub fn to_suite(&self, name: &str) -> Result<Suite> {
        let counter = Counter::new(&plyforge_perft::Settings::default())?;
        let cases = self.findings.iter().map(|finding| finding.to_case(&counter));
        let mut suite = Suite::new(name, cases.collect::<Result<_>>()?);
        suite.description = Some("Faults that `plyforge verify` found.".to_owned());
        suite.source = Some("Counted by Plyforge".to_owned());
        Ok(suite)
    }
}

struct Session<'a> {
    inquiry: Inquiry<'a>,
    settings: &'a Settings,
    game: Game,
    atlas: &'a Atlas,
    coverage: Coverage,
    result: Verification,
    began: Instant,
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
        self.result.implausible = if is_built_in { 0 } else { implausible.len() };

        let mut schedule = Schedule::new(self.atlas, self.game, listed, seed);
        let mut is_overtime = false;
        while self.result.positions == 0 || !self.has_found_enough() {
            if self.result.positions > 0 && self.time_left().is_zero() {
                if !self.deserves_overtime(&schedule) {
                    break;
                } else if !std::mem::replace(&mut is_overtime, true) {
                    (self.on_event)(Event::Overtime);
                }
            }
            let (began, examiner) = (Instant::now(), &self.inquiry.examiner);
            let affordable =
                examiner.generator.pace().nodes_within(self.time_left().min(self.time() / 10));
            let (query, aim) = schedule.next(&examiner.counter, affordable, is_overtime)?;
            self.result.unasked = schedule.unasked();
            if let Some(Sighting { fault, feature: Some(feature) }) = self.check(&query, &aim)? {
                schedule.steer_from(feature, fault.actual.is_err());
            }
            schedule.charge(began.elapsed());
        }
        Ok(())
    }

    /// A generator with faults may have been steered past classes, and gets one tour.
    fn deserves_overtime(&self, schedule: &Schedule<'_>) -> bool {
        let is_short = self.coverage.share() < 1.0
            && (self.inquiry.findings.is_empty() || schedule.is_on_first_tour());
        self.settings.time.is_none()
            && self.began.elapsed() < CEILING
            && (is_short || schedule.unasked() > 0)
    }

    fn climb(&mut self, start: Position, moves: Vec<Move>, depth: Option<u32>) -> Result<()> {
        let deepest =
            depth.unwrap_or(MAX_DEPTH).min(self.settings.max_depth.unwrap_or(MAX_DEPTH).max(1));
        let mut tree = Tree::new(Query { start, moves, depth: deepest }, self.game);
        (self.result.depth, self.result.wanted_depth) = (Some(0), depth);
        while !self.has_found_enough() {
            let must_go_on = self.result.positions == 0
                || depth.is_some()
                    && self.settings.time.is_none()
                    && self.inquiry.findings.is_empty();
            let examiner = &self.inquiry.examiner;
            let affordable = match self.time_left() {
                _ if must_go_on => u128::MAX,
                Duration::ZERO => break,
                left => examiner.generator.pace().nodes_within(left),
            };
            let Some(query) = tree.next(&examiner.counter, affordable)? else { break };
            let sighting = self.check(&query, &query)?;
            self.result.depth = self.result.depth.max(Some(tree.depth_done()));
            sighting.inspect(|sighting| tree.look_below(&sighting.fault));
        }
        Ok(())
    }

    /// Asks one question, which reaches the classes of `aim`.
    fn check(&mut self, query: &Query, aim: &Query) -> Result<Option<Sighting>> {
        let known = self.inquiry.findings.len();
        let sighting = self.inquiry.check(query, self.time_left())?;
        self.inquiry.findings[known..].iter().for_each(|new| (self.on_event)(Event::Found(new)));
        self.coverage.record(self.atlas, aim);
        self.result.positions += 1;
        let mut share = 1.0 - self.time_left().div_duration_f64(self.time());
        if self.settings.time.is_none() && self.result.depth.is_none() {
            share = share
                .min(self.coverage.share())
                .max(self.began.elapsed().div_duration_f64(CEILING));
        }
        (self.on_event)(Event::Progress { positions: self.result.positions, share });
        Ok(sighting)
    }

    fn time(&self) -> Duration {
        self.settings.time.unwrap_or(LEAST_TIME)
    }

    fn time_left(&self) -> Duration {
        self.time().saturating_sub(self.began.elapsed())
    }

    fn has_found_enough(&self) -> bool {
        self.settings.max_findings.is_some_and(|enough| self.inquiry.findings.len() >= enough)
    }
}
