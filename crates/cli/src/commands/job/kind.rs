//! What the `job` commands need to know of each kind of work.

use std::env;

use anyhow::Context;
use plyforge_jobs::{Error, Job, Recipe, Work, Worker};

use super::Status;
use crate::exit::{Blame, Failure, Outcome};
use crate::options::counting::Counting;

pub(crate) trait Kind: Work + Sized {
    /// The command line of its engines, if it has any.
    fn recipe(&self) -> Option<&Recipe> {
        None
    }

    /// A worker for this `share` of the job, from 0 to 1.
    fn worker(&self, counting: Counting, share: f64) -> Result<Box<dyn Worker<Self> + '_>, Error>;

    /// Prints `status` with the plain command's result, and gives that command's verdict.
    fn conclude(&self, total: &Self::Total, status: &Status<'_, Self>) -> Outcome;
}

/// A job that has been cut into units, and not yet written.
pub(crate) struct Draft<K: Kind> {
    pub(crate) work: K,
    pub(crate) units: Vec<K::Unit>,
    /// What the units hold between them, such as `400 positions at ply 2`.
    pub(crate) contents: String,
    /// The defaults of its runs.
    pub(crate) flags: Vec<String>,
    pub(crate) json: bool,
}

/// The flags that [`defaults`] turns back into `counting`.
pub(crate) fn flags_of(counting: Counting) -> Vec<String> {
    let threads = counting.threads.given().map(|threads| format!("--threads={threads}"));
    counting.flags().into_iter().chain(threads).collect()
}

/// The flags that `job new` was given.
pub(crate) fn defaults<K: Kind>(job: &Job<K>) -> Result<Counting, Failure> {
    stored(job.flags())
}

/// Reads flags that a manifest holds.
pub(crate) fn stored<Flags: clap::Args>(words: &[String]) -> Result<Flags, Failure> {
    let command = Flags::augment_args(clap::Command::new("job").no_binary_name(true));
    command
        .try_get_matches_from(words)
        .and_then(|found| Flags::from_arg_matches(&found))
        .bad_input()
}

/// Goes to the folder in which `job new` was typed, where the engines' paths mean what they meant.
pub(super) fn go_home<K: Kind>(job: &Job<K>) -> Result<(), Failure> {
    let Some(Recipe { directory, .. }) = job.work().recipe() else { return Ok(()) };
    let context = || format!("cannot enter {}, where the job was made", directory.display());
    env::set_current_dir(directory).with_context(context).cannot_run()
}
