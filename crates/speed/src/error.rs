use std::io;
use std::time::Duration;

use plyforge_uci::Evidence;

use crate::Tool;

/// Why an engine could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] plyforge_uci::Error),
    #[error(
        "`{engine}` did not finish `{go}` on {task} within {timeout:?}; if it obeys that command, \
         lower the depth or raise the time-out"
    )]
    Unfinished { engine: String, go: String, task: String, timeout: Duration },
    #[error("`{0}` gave no node count, so it has no speed; it must print `info ... nodes N`{1}")]
    NoNodes(String, Evidence),
    #[error("`{0}` does not answer `go perft` with `Nodes searched: N`{1}")]
    NoPerft(String, Evidence),
    #[error("`{0}` has no bench command that ends with a line such as `1234 nodes 5678 nps`{1}")]
    NoBench(String, Evidence),
    #[error("{} is not installed; on Debian, run `apt-get install {}`", .0.name(), .0.package())]
    ToolMissing(Tool),
    #[error("{} is not allowed to run here; {}{}", .0.name(), .0.permit(), .1)]
    ToolForbidden(Tool, Evidence),
    #[error("{} failed: {}", .0.name(), .1)]
    ToolFailed(Tool, String),
    #[error(
        "valgrind cannot run an instruction of `{0}`; it has no AVX-512, so count a build for \
         x86-64-v3 or older"
    )]
    UnknownInstruction(String),
    #[error(
        "{0} is stripped, so its functions have no names; profile a build that keeps its symbols \
         (no `strip` or `-s`; with Cargo, `strip = false`), or install its debug symbols"
    )]
    Stripped(String),
    #[error("cannot use a temporary folder")]
    Scratch(#[source] io::Error),
}
