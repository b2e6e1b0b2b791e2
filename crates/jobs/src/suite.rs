//! Perft suites as a job. Each unit is a group of cases.

mod snapshot;

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};

use plyforge_perft::Counter;
use plyforge_suite::{
    Answer, Case, Check, EnginePool, Plan, Results, Selection, Subject, Suite, Watcher,
};
use plyforge_uci::perft::{Generator, Overrides, Protocol};
use plyforge_uci::{Identity, Launch};
use serde::{Deserialize, Serialize};

use self::snapshot::{Replay, SavedSelection, SavedSuite};
use crate::perft::{Sums, suggested_units, watcher};
use crate::version_1::CommandLine;
use crate::{Error, Finished, Maker, Resources, Split, Stop, Work, Worker};

/// The suites as they were read, so that the job needs their files no more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suites<Engine = CountingEngine> {
    /// The engine that is to count, if it is not our own counter.
    pub engine: Option<Engine>,
    /// The sum of the counts to be checked.
    nodes: u128,
    selection: SavedSelection,
    suites: Vec<SavedSuite>,
}

/// An engine that counts, with what it was when the job was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountingEngine {
    program: PathBuf,
    arguments: Vec<String>,
    dir: PathBuf,
    options: Vec<(String, String)>,
    /// How it is asked.
    pub overrides: Overrides,
    identity: Identity,
}

/// One count to make. The known figure is not here, so a unit cannot copy it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    fen: String,
    chess960: bool,
    depth: u32,
    stats: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replay: Option<Replay>,
}

/// What the subject said to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// Its figures.
    Counted(Sums),
    /// Why it gave none.
    Fault(String),
}

/// The replies of the units, to be judged by [`Suites::judge`].
#[derive(Debug, Default)]
pub struct Replies(HashMap<Question, Reply>);

impl Suites {
    /// Cuts the selected cases into at most `units` groups of like cost. No case is cut.
    pub fn split(
        suites: &[Suite],
        selection: &Selection,
        units: Option<usize>,
    ) -> Result<Split<Self>, plyforge_suite::Error> {
        let plan = Plan::new(suites, selection)?;
        let (nodes, due) = (plan.nodes(), plan.due().collect::<Vec<_>>());
        let cases: Vec<_> = due.chunk_by(|one, next| std::ptr::eq(one.case, next.case)).collect();
        let units = like_groups(cases, units.unwrap_or(suggested_units(nodes)));
        let suites = suites.iter().map(SavedSuite::from).collect();
        Ok(Split { work: Self { engine: None, nodes, selection: selection.into(), suites }, units })
    }

    /// The suites, with their files' names and lines.
    pub fn suites(&self) -> Result<Vec<Suite>, Error> {
        self.suites.iter().map(SavedSuite::restore).collect()
    }

    /// Judges the replies as a plain run judges its subject's. `suites` are [`Self::suites`].
    pub fn judge<'a>(&self, suites: &'a [Suite], replies: &Replies) -> Result<Results<'a>, Error> {
        let plan = Plan::new(suites, &self.selection.restore()).map_err(Error::work)?;
        let Ok(results) = plan.run(replies, &|_| ControlFlow::Continue(()));
        Ok(results)
    }
}

impl CountingEngine {
    /// Connects to the engine once, to learn what it is.
    pub fn new(launch: &Launch, overrides: Overrides) -> Result<Self, Error> {
        let identity =
            Generator::connect(launch, Protocol::Engine(overrides.clone()))?.identity()?;
        let program = launch.locate().map_err(|error| Error::Engine(error.into()))?;
        let dir = launch.directory().unwrap_or(Path::new("."));
        let dir = path::absolute(dir).map_err(Error::reading(dir))?;
        let options = launch.options().to_vec();
        let arguments = launch.arguments().iter().map(|it| it.to_string_lossy().into()).collect();
        Ok(Self { program, arguments, dir, options, overrides, identity })
    }

    /// How to start it, from any folder.
    pub fn launch(&self) -> Launch {
        let launch = Launch::new(&self.program).args(&self.arguments).dir(&self.dir);
        let launch = self.options.iter().fold(launch, |it, (name, value)| it.option(name, value));
        launch.identity(self.identity.clone())
    }

    fn from_version_1(typed: &CommandLine) -> Self {
        let program = typed.inputs.first().map(|input| input.file.clone()).unwrap_or_default();
        let command = typed.values("--engine").next().unwrap_or_default();
        // The path of a file was taken whole, spaces and all.
        let is_whole = Path::new(command).file_name() == program.file_name();
        let words = shlex::split(command).filter(|_| !is_whole).unwrap_or_default();
        let options = typed.values("--option").filter_map(|option| option.split_once('='));
        Self {
            program,
            arguments: words.into_iter().skip(1).collect(),
            dir: typed.directory.join(typed.values("--dir").next().unwrap_or_default()),
            options: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            overrides: typed.overrides(),
            identity: typed.identity(),
        }
    }
}

/// Deals the cases out in turn, costliest first, so that no group gets two of the worst.
fn like_groups(mut cases: Vec<&[&Check<'_>]>, count: usize) -> Vec<Vec<Question>> {
    let cost = |case: &[&Check<'_>]| case.iter().map(|check| check.count.nodes).max();
    cases.sort_by_key(|case| std::cmp::Reverse(cost(case)));
    let mut groups = vec![Vec::new(); count.clamp(1, cases.len())];
    for (case, group) in cases.into_iter().zip((0..groups.len()).cycle()) {
        groups[group].extend(case.iter().map(|Check { case, count, .. }| {
            Question::new(case, count.depth, !count.breakdown.is_empty())
        }));
    }
    groups
}

impl Work for Suites {
    const KIND: &'static str = "suite";
    type Unit = Vec<Question>;
    type Answer = Vec<(Question, Reply)>;
    type Total = Replies;

    fn worker(
        &self,
        resources: Resources,
        share: f64,
        stop: Stop,
    ) -> Result<Worker<'_, Self>, Error> {
        let Some(engine) = &self.engine else {
            let settings = resources.settings((self.nodes as f64 * share) as u128);
            return Ok(asking(Counter::new(&settings)?, Maker::from(&settings), stop));
        };
        let should_stop = Stop::clone(&stop);
        let launch = engine.launch().stop_when(move || should_stop());
        let generator = Generator::connect(&launch, Protocol::Engine(engine.overrides.clone()))?;
        let maker = Maker::new(generator.name(), 0);
        Ok(asking(EnginePool::new(generator, &self.suites()?), maker, stop))
    }

    fn from_version_1(json: &str) -> Result<Self, Error> {
        let Suites::<CommandLine> { engine, nodes, selection, suites } =
            serde_json::from_str(json).map_err(Error::work)?;
        Ok(Self {
            engine: engine.as_ref().map(CountingEngine::from_version_1),
            nodes,
            selection,
            suites,
        })
    }

    fn runs_engines(&self) -> bool {
        self.engine.is_some()
    }

    fn start(&self) -> Result<Replies, Error> {
        Ok(Replies::default())
    }

    fn add(&self, total: &mut Replies, answer: &Self::Answer) -> Result<(), Error> {
        total.0.extend(answer.iter().cloned());
        Ok(())
    }
}

impl Question {
    fn new(case: &Case, depth: u32, stats: bool) -> Self {
        let (fen, chess960) = (case.fen().to_string(), case.position.is_chess960());
        Self { fen, chess960, depth, stats, replay: Replay::of(case) }
    }
}

impl Replies {
    fn recall(&self, question: &Question) -> Answer {
        match self.0.get(question) {
            Some(Reply::Counted(sums)) if sums.stats.is_empty() => Answer::Nodes(sums.nodes),
            Some(Reply::Counted(sums)) => Answer::Stats(sums.stats()),
            Some(Reply::Fault(reason)) => Answer::Fault(reason.clone()),
            None => Answer::Fault("no unit holds this count".to_owned()),
        }
    }
}

impl Subject for Replies {
    type Error = Infallible;

    fn nodes(&self, case: &Case, depth: u32, _: Watcher<'_>) -> Result<Answer, Infallible> {
        Ok(self.recall(&Question::new(case, depth, false)))
    }

    fn breakdown(&self, case: &Case, depth: u32, _: Watcher<'_>) -> Result<Answer, Infallible> {
        Ok(self.recall(&Question::new(case, depth, true)))
    }
}

/// A worker that puts each question to `subject`.
fn asking<'a, S>(subject: S, maker: Maker, stop: Stop) -> Worker<'a, Suites>
where
    S: Subject<Error: Into<Error>> + 'a,
{
    let reply = move |question: &Question| {
        if stop() {
            return Err(Error::Stopped);
        }
        let case = snapshot::case(&question.fen, question.chess960, question.replay.as_ref())?;
        let ask = if question.stats { S::breakdown } else { S::nodes };
        match ask(&subject, &case, question.depth, &watcher(&stop)).map_err(Into::into)? {
            Answer::Nodes(nodes) => Ok(Reply::Counted(nodes.into())),
            Answer::Stats(stats) => Ok(Reply::Counted(stats.into())),
            Answer::Fault(reason) => Ok(Reply::Fault(reason)),
            _ => Err(Error::Stopped),
        }
    };
    Worker::new(maker, move |unit: &Vec<Question>| {
        let replies = unit.iter().map(|question| Ok((question.clone(), reply(question)?)));
        let replies = replies.collect::<Result<Vec<_>, Error>>()?;
        let has_fault = replies.iter().any(|(_, reply)| matches!(reply, Reply::Fault(_)));
        Ok(Finished { has_fault, ..replies.into() })
    })
}
