//! `--threads`.

use anyhow::anyhow;
use clap::builder::RangedU64ValueParser;
use plyforge_system::cores;

use crate::exit::{Blame, Failure};

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Threads {
    /// How many threads to work on [default: the available cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
}

impl Threads {
    pub(crate) fn new(threads: Option<usize>) -> Self {
        Self { threads }
    }

    pub(crate) fn count(self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    /// The number that was asked for, if one was.
    pub(crate) fn given(self) -> Option<usize> {
        self.threads
    }

    /// Runs `work` in a rayon pool of this many threads.
    pub(crate) fn install<T: Send>(self, work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
        let count = self.count();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| anyhow!("cannot start {count} threads: {error}"));
        Ok(pool.cannot_run()?.install(work))
    }
}

/// A thread that waits takes on other work, so deep recursions can pile up on one stack.
const STACK_BYTES: usize = 16 << 20;
