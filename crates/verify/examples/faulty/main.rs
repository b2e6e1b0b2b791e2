//! A small engine with faults and habits that can be switched on, to test `plyforge verify` with.
//!
//! ```text
//! faulty --list                        each fault, with the kind and rule that it should get
//! faulty MANNER [SWITCH,...] [ARGS]    run in a manner of `MANNERS`, with faults and `HABITS`
//! ```
//!
//! It takes only the names of squares and pieces from Plyforge, and has rules of its own.

mod board;
mod engine;
mod fault;
mod moves;
mod safety;

use std::io;

use crate::board::Board;
use crate::engine::{Engine, HABITS, MANNERS};
use crate::fault::FAULTS;

fn main() {
    // A backtrace would make each planted crash take a tenth of a second.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let args: Vec<_> = std::env::args().skip(1).collect();
    let Some(manner) = args.first().and_then(|name| named(&MANNERS, name)) else {
        return FAULTS.iter().for_each(|(_, name, kind, rule)| println!("{name} {kind} {rule}"));
    };
    let (mut faults, mut habits) = (Vec::new(), Vec::new());
    for name in args.iter().skip(1).take(1).flat_map(|names| names.split(',')) {
        match (FAULTS.iter().find(|fault| fault.1 == name), named(&HABITS, name)) {
            (Some(fault), _) => faults.push(fault.0),
            (_, Some(habit)) => habits.push(habit),
            _ => assert_eq!(name, "none", "no fault or habit has this name"),
        }
    }
    let mut engine = Engine::start(Board::new(faults.leak()), manner, habits);
    if let [_, _, depth, fen, moves @ ..] = &args[..] {
        engine.set_up(fen, &moves.join(" "));
        return engine.count("script", depth);
    }
    let lines = io::stdin().lines().map_while(Result::ok);
    lines.take_while(|line| line != "quit").for_each(|line| engine.obey(&line));
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}
