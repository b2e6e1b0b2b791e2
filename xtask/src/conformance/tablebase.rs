//! Real Syzygy tables: our probes against python-chess's, and our engine's play from them.

use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use plyforge_movegen::Position;
use plyforge_rules::{Game, Reason};
use plyforge_tablebase::{Tablebase, Wdl};
use plyforge_uci::{Engine, Launch, Limits, Patience, Root};

use super::Context;
use crate::process::Run;

pub(super) fn run(context: &Context) -> Result<()> {
    let (count, games) = if context.full { (100_000, 50) } else { (1500, 2) };
    let folder = context.dir.join("syzygy");
    let tablebase = Tablebase::open(&folder)?;
    let mut script = context.product.script("tablebase.py")?;
    let verdicts = script.arg(&folder).arg(count.to_string()).text()?;
    let positions = verdicts.lines().map(|line| agreed(&tablebase, line));
    let positions = positions.collect::<Result<Vec<_>>>()?;
    ensure!(positions.len() == count, "python-chess gave only {} positions", positions.len());
    println!("{count} positions have python-chess's WDL and DTZ");

    for (ending, letters) in [("KNNvKP", "KNNkp"), ("KBNvK", "BKNk")] {
        let is_win = |position: &&Position| {
            pieces(position) == letters && tablebase.wdl(position) == Ok(Wdl::Win)
        };
        let starts: Vec<_> = positions.iter().filter(is_win).take(games).collect();
        ensure!(starts.len() == games, "the sample has only {} wins in {ending}", starts.len());
        let lengths = starts.into_iter().map(|start| win(context, &folder, &tablebase, start));
        let longest = lengths.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(0);
        println!("{ending}: our engine wins all {games} games, in at most {longest} plies");
    }
    Ok(())
}

/// The position of a line of python-chess's, if our probe says the same.
fn agreed(tablebase: &Tablebase, line: &str) -> Result<Position> {
    let (fen, theirs) = line.split_once(';').context("python-chess gave no verdict")?;
    let position = fen.parse()?;
    let probe = tablebase.probe(&position)?;
    let ours = format!("{};{}", probe.wdl as i32 - Wdl::Draw as i32, probe.dtz);
    ensure!(ours == theirs, "{fen}: WDL and DTZ are {ours}, but python-chess has {theirs}");
    Ok(position)
}

/// The pieces' letters in order, with capitals for the side to move.
fn pieces(position: &Position) -> String {
    let board = position.board();
    let board = if position.side_to_move().index() == 0 { *board } else { board.swap_sides() };
    let mut letters: Vec<_> = board.iter().map(|(_, piece)| piece.letter()).collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

/// Our engine must mate a defender who holds out longest, and claims any draw. Gives the plies.
fn win(context: &Context, folder: &Path, tablebase: &Tablebase, start: &Position) -> Result<usize> {
    let launch = Launch::new(context.product.engine());
    let mut engine = Engine::start(&launch.option("SyzygyPath", folder.to_string_lossy()))?;
    let patience = Patience::Within(Duration::from_secs(60));
    let mut game = Game::new(*start);
    while game.outcome().is_none() && game.claimable().is_none() {
        let mv = if game.position().side_to_move() == start.side_to_move() {
            let root = Root::after(*start, game.moves());
            engine.search(&root, &Limits::depth(6), patience, |_, _| Continue(()))?.best_move
        } else {
            tablebase.ranked_moves(game.position())?[0].mv
        };
        game.play(mv)?;
    }
    let is_mate = game.outcome().is_some_and(|outcome| outcome.reason == Reason::Checkmate);
    let is_won = is_mate && game.position().side_to_move() != start.side_to_move();
    ensure!(is_won, "{start} is won, but our engine comes to {}", game.position());
    Ok(game.moves().len())
}
