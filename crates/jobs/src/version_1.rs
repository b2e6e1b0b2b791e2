//! What a manifest of version 1 holds in the place of typed settings: command lines.

use std::path::PathBuf;
use std::time::Duration;

use plyforge_uci::Identity;
use plyforge_uci::perft::Overrides;
use serde::Deserialize;

use crate::Resources;

/// The flags of a job's runs, as in `--hash 64 --threads=2`.
#[derive(Deserialize)]
pub(crate) struct RunFlags {
    flags: Vec<String>,
}

/// The arguments that name a job's engines, and the folder in which they were typed.
#[derive(Deserialize)]
pub(crate) struct CommandLine {
    pub(crate) words: Vec<String>,
    pub(crate) directory: PathBuf,
    /// The programs, then the book.
    pub(crate) inputs: Vec<Checksum>,
}

#[derive(Deserialize)]
pub(crate) struct Checksum {
    pub(crate) file: PathBuf,
    sha256: String,
}

impl RunFlags {
    pub(crate) fn resources(&self) -> Resources {
        let value = |flag| values(&self.flags, flag).next();
        let threads = self.flags.iter().find_map(|word| word.strip_prefix("--threads="));
        Resources {
            threads: threads.and_then(|number| number.parse().ok()),
            hash_mib: value("--hash").and_then(|number| number.parse().ok()),
            backend: value("--backend").and_then(|name| name.parse().ok()),
        }
    }
}

impl CommandLine {
    /// All that is known of its engines and its book.
    pub(crate) fn identity(&self) -> Identity {
        let file = |input: &Checksum| (self.directory.join(&input.file), input.sha256.clone());
        Identity::of_files(self.inputs.iter().map(file))
    }

    pub(crate) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        values(&self.words, flag)
    }

    /// How a suite's engine is asked to count.
    pub(crate) fn overrides(&self) -> Overrides {
        let value = |flag| self.values(flag).next();
        let is_on = |flag| self.words.iter().any(|word| word == flag);
        let millis = value("--timeout").and_then(|time| time.strip_suffix("ms")?.parse().ok());
        let mut overrides = Overrides::default();
        overrides.timeout = millis.map(Duration::from_millis);
        overrides.command = value("--perft-command").map(str::to_owned);
        overrides.total_label = value("--total-label").map(str::to_owned);
        overrides.totals_only = is_on("--totals-only");
        overrides.no_handshake = is_on("--no-handshake");
        overrides
    }
}

fn values<'a>(words: &'a [String], flag: &'a str) -> impl Iterator<Item = &'a str> {
    words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
}
