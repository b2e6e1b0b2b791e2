use std::collections::BTreeSet;
use std::time::Duration;

use crate::{Case, Check, Count, Error, Outcome, Skip, Suite};

/// Which counts to check. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Skip the counts that are deeper than this.
    pub max_depth: Option<u32>,
    /// Skip each count that is larger than this.
    pub max_nodes: Option<u128>,
    /// If there are any, skip the cases that have none. A suite's name is a tag of all its cases.
    pub tags: Vec<String>,
    /// Skip the cases that have one of these.
    pub skip_tags: Vec<String>,
}

/// The counts of some suites, of which at least one is to be checked.
///
/// ```
/// use plyforge_suite::{Loader, Plan, Selection};
///
/// let suites = [Loader::default().parse("mine.epd", "startpos ;D1 20 ;D2 400 ;D3 8902")?];
/// let mut selection = Selection::default();
/// selection.max_depth = Some(2);
/// assert_eq!(Plan::new(&suites, &selection)?.nodes(), 420);
/// # Ok::<(), plyforge_suite::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    /// Those still to be made stand as stopped, which is what they are if they never run.
    pub(crate) checks: Vec<Check<'a>>,
}

impl<'a> Plan<'a> {
    /// Fails if nothing is selected, since a run that checks nothing must not pass.
    pub fn new(suites: &'a [Suite], selection: &Selection) -> Result<Self, Error> {
        selection.check_tags(suites)?;
        let mut checks = Vec::new();
        for suite in suites {
            for case in &suite.cases {
                checks.extend(case.counts.iter().map(|count| {
                    let skip = selection.skips(suite, case, count).unwrap_or(Skip::Stopped);
                    Check {
                        suite,
                        case,
                        count,
                        outcome: Outcome::Skipped(skip),
                        time: Duration::ZERO,
                    }
                }));
            }
        }
        if checks.iter().any(Check::is_due) {
            Ok(Self { checks })
        } else {
            Err(Error::AllSkipped(checks.len()))
        }
    }

    /// The checks to be made, in the order of the files.
    pub fn due(&self) -> impl Iterator<Item = &Check<'a>> {
        self.checks.iter().filter(|check| check.is_due())
    }

    /// The sum of the counts to be checked.
    pub fn nodes(&self) -> u128 {
        self.due().map(|check| check.count.nodes).fold(0, u128::saturating_add)
    }
}

impl Selection {
    fn skips(&self, suite: &Suite, case: &Case, count: &Count) -> Option<Skip> {
        let has = |tag: &String| *tag == suite.name || case.tags.contains(tag);
        let is_wanted = self.tags.is_empty() || self.tags.iter().any(has);
        if !is_wanted || self.skip_tags.iter().any(has) {
            Some(Skip::Tag)
        } else if self.max_depth.is_some_and(|max| count.depth > max) {
            Some(Skip::Depth)
        } else if self.max_nodes.is_some_and(|max| count.nodes > max) {
            Some(Skip::Nodes)
        } else {
            None
        }
    }

    fn check_tags(&self, suites: &[Suite]) -> Result<(), Error> {
        let tags = suites.iter().flat_map(|suite| &suite.cases).flat_map(|case| &case.tags);
        let known: BTreeSet<_> = suites.iter().map(|suite| &suite.name).chain(tags).collect();
        match self.tags.iter().chain(&self.skip_tags).find(|tag| !known.contains(tag)) {
            Some(tag) => Err(Error::UnknownTag {
                tag: tag.clone(),
                known: known.into_iter().cloned().collect(),
            }),
            None => Ok(()),
        }
    }
}
