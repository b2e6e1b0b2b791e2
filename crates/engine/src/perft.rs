//! `go perft`, in the form that Stockfish has made usual.

use std::ops::ControlFlow;

use plyforge_movegen::Position;
use plyforge_perft::{Counter, Settings};
use plyforge_search::Control;

use crate::output::Output;

pub(crate) fn run(
    position: &Position,
    depth: u32,
    threads: usize,
    control: &Control,
    output: &Output,
) -> Result<(), String> {
    let mut settings = Settings::default();
    settings.parallel = threads > 1;
    let watcher =
        |_| if control.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let divide = || Counter::new(&settings)?.watched(&watcher).divide(position, depth);
    let counts = if settings.parallel {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| format!("cannot start {threads} threads: {error}"))?.install(divide)
    } else {
        divide()
    };
    let counts = counts.map_err(|error| error.to_string())?;

    let total = if depth == 0 { 1 } else { counts.iter().map(|&(_, count)| count).sum::<u128>() };
    let lines = counts.iter().map(|&(mv, count)| format!("{}: {count}\n", position.uci(mv)));
    output.line(format_args!("{}\nNodes searched: {total}", lines.collect::<String>()));
    Ok(())
}
