//! The flags that say how an engine is asked to count.

use std::time::Duration;

use plyforge_uci::Launch;
use plyforge_uci::perft::{Error, Generator, Overrides, Protocol};

use crate::exit::Failure;
use crate::options::{duration, engine};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(crate) struct DialectFlags {
    /// How long to wait for an answer; a large count gets more [default: 5s]
    #[arg(long, value_name = "T", value_parser = duration::parse)]
    timeout: Option<Duration>,

    /// The command that counts, before the depth or around {depth} [default: detected]
    #[arg(long, value_name = "TEXT", requires = "engine")]
    perft_command: Option<String>,

    /// The words before the total, such as "Nodes searched" [default: detected]
    #[arg(long, value_name = "TEXT", requires = "engine")]
    total_label: Option<String>,

    /// Read only the total, and not the count of each move
    #[arg(long, requires = "engine")]
    totals_only: bool,

    /// Send neither `uci` nor `isready`
    #[arg(long, requires = "engine")]
    no_handshake: bool,
}

impl DialectFlags {
    pub(crate) fn uci(&self) -> Protocol {
        let mut dialect = Overrides::default();
        dialect.command.clone_from(&self.perft_command);
        dialect.total_label.clone_from(&self.total_label);
        (dialect.totals_only, dialect.no_handshake) = (self.totals_only, self.no_handshake);
        Protocol::Engine(dialect)
    }

    pub(crate) fn connect(&self, launch: Launch, protocol: Protocol) -> Result<Generator, Failure> {
        Generator::connect(&launch.timeout(self.timeout.unwrap_or(DEFAULT_TIMEOUT)), protocol)
            .map_err(failure)
    }

    /// The flags that make another command ask in the same way.
    pub(crate) fn flags(&self) -> Vec<String> {
        let timeout = self.timeout.map(|timeout| format!("{}ms", timeout.as_millis()));
        let valued = [
            ("--timeout", &timeout),
            ("--perft-command", &self.perft_command),
            ("--total-label", &self.total_label),
        ];
        let valued =
            valued.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value.clone()?]));
        let switches = [("--totals-only", self.totals_only), ("--no-handshake", self.no_handshake)];
        let switches =
            switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.to_owned());
        valued.flatten().chain(switches).collect()
    }
}

/// The exit code that a generator's error deserves.
pub(crate) fn failure(error: Error) -> Failure {
    match error {
        Error::Program(error) => engine::failure(error),
        error => Failure::CannotRun(error.into()),
    }
}
