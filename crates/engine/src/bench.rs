//! `bench`: a fixed search, whose node count is a signature of the search and its speed a measure.

use std::time::Duration;

use plyforge_search::{Control, Depth, Request, Searcher};
use plyforge_suite::Suite;

use crate::options::DEFAULT_HASH_MIB;
use crate::output::{Output, nodes_a_second};

const DEFAULT_DEPTH: u32 = 13;

/// The depth that a line asks for, if it is the `bench` command.
pub(crate) fn parse(line: &str) -> Option<Result<Depth, &'static str>> {
    let depth = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["bench"] => Some(DEFAULT_DEPTH),
        ["bench", depth] => depth.parse().ok(),
        ["bench", ..] => None,
        _ => return None,
    };
    Some(depth.map(Depth::new).ok_or("write bench or bench DEPTH"))
}

/// No option has a say, so the count is always the same.
pub(crate) fn run(depth: Depth, control: &Control, output: &Output) -> Result<(), String> {
    let mut searcher = Searcher::new(DEFAULT_HASH_MIB).map_err(|error| error.to_string())?;
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    for case in Suite::for_search().cases {
        let mut request = Request::new(case.position);
        request.limits.depth = Some(depth);
        searcher.clear();
        let result = searcher.search(&request, control, |_| {});
        if control.is_stopped() {
            return Err("the bench was stopped".into());
        }
        output.line(format_args!("{:>9}  {}", result.nodes, case.position));
        nodes += result.nodes;
        elapsed += result.elapsed;
    }
    output.line(format_args!("{nodes} nodes {} nps", nodes_a_second(nodes, elapsed)));
    Ok(())
}
