//! The flags of the perft counter.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use plyforge_jobs::Resources;
use plyforge_perft::{Backend, Counter, Error, MAX_DEPTH, Settings};

use crate::exit::Failure;
use crate::interrupt;
use crate::options::threads::Threads;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Counting {
    #[command(flatten)]
    pub(crate) threads: Threads,

    /// The size of the table of counts; 0 turns it off [default: by the size of the count]
    #[arg(long, value_name = "MIB", value_parser = mebibytes())]
    hash: Option<usize>,

    /// The instructions to count with; auto is the fastest that this CPU has [default: auto]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = backend())]
    backend: Option<Backend>,
}

impl Counting {
    pub(crate) fn resources(self) -> Resources {
        Resources { threads: self.threads.given(), hash_mib: self.hash, backend: self.backend }
    }

    /// The settings for about this many leaves.
    pub(crate) fn settings(self, leaves: u128) -> Settings {
        Resources { threads: Some(self.threads.count()), ..self.resources() }.settings(leaves)
    }

    /// A counter for about this many leaves.
    pub(crate) fn counter(self, leaves: u128) -> Result<Counter, Failure> {
        Counter::new(&self.settings(leaves)).map_err(failure)
    }
}

/// The flags that make another command count with the same table and back end.
pub(crate) fn flags(resources: Resources) -> Vec<String> {
    let hash = resources.hash_mib.map(|mib| ["--hash".to_owned(), mib.to_string()]);
    let backend = resources.backend.filter(|&backend| backend != Backend::best());
    let backend = backend.map(|backend| ["--backend".to_owned(), backend.to_string()]);
    hash.into_iter().chain(backend).flatten().collect()
}

/// Reads a depth that can be counted.
pub(crate) fn depth() -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(..=u64::from(MAX_DEPTH))
}

/// Reads a number of nodes: `5000000`, `5,000,000`, `5M` or `5e6`.
pub(crate) fn nodes(text: &str) -> Result<u128, &'static str> {
    let mut text = text.trim().replace([',', '_'], "").to_ascii_lowercase();
    for (prefix, power) in [('k', "e3"), ('m', "e6"), ('g', "e9"), ('t', "e12")] {
        text = text.replace(prefix, power);
    }
    let scaled = || text.parse().ok().filter(|nodes: &f64| (1.0..1e38).contains(nodes));
    let nodes = text.parse().ok().or_else(|| scaled().map(|nodes| nodes as u128));
    nodes.ok_or("write a number such as 5000000, 5M or 5e6")
}

/// Reads an amount of memory, up to 16 TiB.
pub(crate) fn mebibytes() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(..=1 << 24)
}

/// The exit code that a counter's error deserves.
pub(crate) fn failure(error: Error) -> Failure {
    match error {
        Error::Stopped => interrupt::failure(),
        Error::Allocation { .. } | Error::OutOfMemory { .. } => Failure::CannotRun(error.into()),
        _ => Failure::BadInput(error.into()),
    }
}

fn backend() -> impl TypedValueParser<Value = Backend> {
    let names = ["auto"].into_iter().chain(Backend::ALL.iter().map(|backend| backend.name()));
    PossibleValuesParser::new(names).map(|name| name.parse().unwrap_or_else(|_| Backend::best()))
}
