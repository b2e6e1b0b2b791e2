//! Perft suites as a job. Each unit is a group of cases.

mod snapshot;

use std::collections::HashMap;
use std::convert::Infallible;

use plyforge_suite::{Answer, Case, Check, Plan, Results, Selection, Subject, Suite, Watcher};
use serde::{Deserialize, Serialize};

use self::snapshot::{Replay, SavedSelection, SavedSuite};
use crate::perft::{Sums, watcher};
use crate::{Error, Finished, Maker, Recipe, Stop, Work, Worker};

/// The suites as they were read, so that the job needs their files no more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suites {
    /// The engine that is to count, if it is not our own counter.
    pub engine: Option<Recipe>,
    /// The sum of the counts to be checked.
    nodes: u128,
    selection: SavedSelection,
    suites: Vec<SavedSuite>,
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

/// The replies of the units, to be judged by [`Suites::report`].
#[derive(Debug, Default)]
pub struct Replies(HashMap<Question, Reply>);

impl Suites {
    /// Cuts the selected cases into at most `units` groups of like cost. No case is cut.
    pub fn split(
        suites: &[Suite],
        selection: &Selection,
        units: impl FnOnce(u128) -> usize,
    ) -> Result<(Self, Vec<Vec<Question>>), plyforge_suite::Error> {
        let plan = Plan::new(suites, selection)?;
        let (nodes, due) = (plan.nodes(), plan.due().collect::<Vec<_>>());
        let cases: Vec<_> = due.chunk_by(|one, next| std::ptr::eq(one.case, next.case)).collect();
        let groups = like_groups(cases, units(nodes));
        let suites = suites.iter().map(SavedSuite::from).collect();
        Ok((Self { engine: None, nodes, selection: selection.into(), suites }, groups))
    }

    /// The sum of the counts to be checked.
    pub fn nodes(&self) -> u128 {
        self.nodes
    }

    /// The suites, with their files' names and lines.
    pub fn suites(&self) -> Result<Vec<Suite>, Error> {
        self.suites.iter().map(SavedSuite::restore).collect()
    }

    /// Judges the replies as a plain run judges its subject's. `suites` are [`Self::suites`].
    pub fn report<'a>(&self, suites: &'a [Suite], replies: &Replies) -> Result<Results<'a>, Error> {
        let plan = Plan::new(suites, &self.selection.restore()).map_err(Error::work)?;
        let Ok(report) = plan.run(replies, &watcher(&|| false));
        Ok(report)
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

/// Does the units of a suite, by asking a subject.
#[derive(Debug)]
pub struct Examiner<S> {
    subject: S,
    maker: Maker,
}

impl<S: Subject<Error: std::error::Error + Sync + 'static>> Examiner<S> {
    /// `maker` describes the `subject`.
    pub fn new(subject: S, maker: Maker) -> Self {
        Self { subject, maker }
    }

    fn ask(&self, question: &Question, watcher: Watcher<'_>) -> Result<Reply, Error> {
        let case = snapshot::case(&question.fen, question.chess960, question.replay.as_ref())?;
        let ask = if question.stats { S::breakdown } else { S::nodes };
        match ask(&self.subject, &case, question.depth, watcher).map_err(Error::work)? {
            Answer::Nodes(nodes) => Ok(Reply::Counted(nodes.into())),
            Answer::Stats(stats) => Ok(Reply::Counted(stats.into())),
            Answer::Fault(reason) => Ok(Reply::Fault(reason)),
            _ => Err(Error::Stopped),
        }
    }
}

impl<S: Subject<Error: std::error::Error + Sync + 'static>> Worker<Suites> for Examiner<S> {
    fn maker(&self) -> Maker {
        self.maker.clone()
    }

    fn work(
        &self,
        unit: &Vec<Question>,
        stop: Stop<'_>,
    ) -> Result<Finished<Vec<(Question, Reply)>>, Error> {
        let watcher = watcher(stop);
        let ask = |question: &Question| match stop() {
            true => Err(Error::Stopped),
            false => Ok((question.clone(), self.ask(question, &watcher)?)),
        };
        let replies = unit.iter().map(ask).collect::<Result<Vec<_>, Error>>()?;
        let has_fault = replies.iter().any(|(_, reply)| matches!(reply, Reply::Fault(_)));
        Ok(Finished { has_fault, ..replies.into() })
    }
}
