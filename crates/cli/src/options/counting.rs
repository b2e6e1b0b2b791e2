//! The flags of the perft counter.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use plyforge_perft::{Backend, Counter, Error, MAX_DEPTH, Settings, suggested_hash_mib};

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
    /// The settings for about this many leaves.
    pub(crate) fn settings(self, leaves: u128) -> Settings {
        let mut settings = Settings::default();
        settings.backend = self.backend.unwrap_or_else(Backend::best);
        settings.hash_mib = self.hash.unwrap_or_else(|| suggested_hash_mib(leaves));
        settings.parallel = self.threads.count() > 1;
        settings
    }

    /// The flags that make another command count in the same way.
    pub(crate) fn flags(self) -> Vec<String> {
        let hash = self.hash.map(|mib| format!("--hash {mib}"));
        let backend = self.backend.filter(|&backend| backend != Backend::best());
        let backend = backend.map(|backend| format!("--backend {backend}"));
        let flags = hash.iter().chain(&backend).flat_map(|flag| flag.split(' '));
        flags.map(str::to_owned).collect()
    }

    /// These flags, with `defaults` for those that were not given.
    pub(crate) fn or(self, defaults: Self) -> Self {
        let threads = if self.threads.given().is_some() { self.threads } else { defaults.threads };
        Self {
            threads,
            hash: self.hash.or(defaults.hash),
            backend: self.backend.or(defaults.backend),
        }
    }

    /// These flags, but for the back end.
    pub(crate) fn on(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// A counter for about this many leaves.
    pub(crate) fn counter(self, leaves: u128) -> Result<Counter, Failure> {
        Counter::new(&self.settings(leaves)).map_err(failure)
    }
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
