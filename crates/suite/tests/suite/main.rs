//! Reading suites in every format, and running them.

mod formats;
mod refusals;
mod running;
mod saving;

use plyforge_suite::{Loader, Suite};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// `text`, with `FEN` standing for the start position.
fn try_read(text: &str) -> Result<Suite, String> {
    Loader::default().parse("mine", &text.replace("FEN", START)).map_err(|error| error.to_string())
}

#[track_caller]
fn read(text: &str) -> Suite {
    try_read(text).unwrap_or_else(|error| panic!("{error}, in {text:?}"))
}

fn warnings(suite: &Suite) -> String {
    suite.warnings.messages().collect::<Vec<_>>().join("\n")
}
