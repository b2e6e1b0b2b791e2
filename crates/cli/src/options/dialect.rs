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
    /// How long to wait for an answer; a large count gets more, and the start six times as long
    /// [default: 5s]
    #[arg(long, value_name = "T", value_parser = duration::parse)]
    timeout: Option<Duration>,

    #[command(flatten)]
    connection: ConnectionFlags,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ConnectionFlags {
    /// The command that counts, before the depth or around {depth}; it may take {fen} and {moves}
    /// [default: detected]
    #[arg(long, value_name = "TEXT", value_parser = one_line)]
    perft_command: Option<String>,

    /// The command that sets up a position, before the FEN or around {fen}; it may take {moves}
    /// [default: detected]
    #[arg(long, value_name = "TEXT", value_parser = one_line)]
    position_command: Option<String>,

    /// Send this line once, before the first position; may be repeated
    #[arg(long, value_name = "TEXT", value_parser = one_line)]
    init: Vec<String>,

    /// The words before the total, such as "Nodes searched" [default: detected]
    #[arg(long, value_name = "TEXT")]
    total_label: Option<String>,

    /// Read only the total, and not the count of each move
    #[arg(long)]
    totals_only: bool,

    /// Send neither `uci` nor `xboard` before counting
    #[arg(long)]
    no_handshake: bool,

    /// Set up every position to be counted from its FEN, and send no moves
    #[arg(long)]
    no_moves: bool,
}

impl DialectFlags {
    pub(crate) fn overrides(&self) -> Overrides {
        let mut overrides = self.connection.overrides();
        overrides.timeout = self.timeout;
        overrides
    }

    pub(crate) fn uci(&self) -> Protocol {
        Protocol::Engine(self.overrides())
    }

    pub(crate) fn connect(&self, launch: Launch, protocol: Protocol) -> Result<Generator, Failure> {
        Generator::connect(&launch.timeout(self.timeout.unwrap_or(DEFAULT_TIMEOUT)), protocol)
            .map_err(failure)
    }

    /// The flags that make another command ask in the same way.
    pub(crate) fn flags(&self) -> Vec<String> {
        flags(&self.overrides())
    }

    /// The first flag that was given and that only an engine can use.
    pub(crate) fn engine_flag(&self) -> Option<String> {
        flags(&self.connection.overrides()).into_iter().next()
    }
}

impl ConnectionFlags {
    pub(crate) fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.command.clone_from(&self.perft_command);
        overrides.position_command.clone_from(&self.position_command);
        overrides.init.clone_from(&self.init);
        overrides.total_label.clone_from(&self.total_label);
        overrides.totals_only = self.totals_only;
        overrides.no_handshake = self.no_handshake;
        overrides.no_moves = self.no_moves;
        overrides
    }
}

/// The flags that give these overrides.
pub(crate) fn flags(overrides: &Overrides) -> Vec<String> {
    let timeout = overrides.timeout.map(|timeout| format!("{}ms", timeout.as_millis()));
    let valued = [
        ("--timeout", timeout.as_slice()),
        ("--perft-command", overrides.command.as_slice()),
        ("--position-command", overrides.position_command.as_slice()),
        ("--init", &overrides.init),
        ("--total-label", overrides.total_label.as_slice()),
    ];
    let switches = [
        ("--totals-only", overrides.totals_only),
        ("--no-handshake", overrides.no_handshake),
        ("--no-moves", overrides.no_moves),
    ];
    let valued = valued.into_iter().flat_map(|(flag, values)| {
        values.iter().flat_map(move |value| [flag.to_owned(), value.clone()])
    });
    let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
    valued.chain(switches.map(|(flag, _)| flag.to_owned())).collect()
}

/// The exit code that a generator's error deserves.
pub(crate) fn failure(error: Error) -> Failure {
    match error {
        Error::Program(error) => engine::failure(error),
        error => Failure::CannotRun(error.into()),
    }
}

fn one_line(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("it is empty"),
        text if text.contains(['\n', '\r']) => Err("it must be one line"),
        text => Ok(text.to_owned()),
    }
}
