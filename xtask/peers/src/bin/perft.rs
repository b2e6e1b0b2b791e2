//! `perft LIBRARY DEPTH FEN`: a peer's count, with the leaves counted in bulk, as JSON.

use std::error::Error;
use std::time::Instant;

use cozy_chess::Board;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [library, depth, fen] = &arguments[..] else {
        return Err("usage: perft (cozy-chess | shakmaty) DEPTH FEN".into());
    };
    let depth = depth.parse()?;
    match library.as_str() {
        "cozy-chess" => {
            let board = fen.parse().map_err(|error| format!("{error}"))?;
            report(|| cozy_perft(&board, depth));
        }
        "shakmaty" => {
            let fen: Fen = fen.parse()?;
            let mode = CastlingMode::detect(fen.as_setup());
            let position: Chess = fen.into_position(mode)?;
            report(|| shakmaty::perft(&position, depth));
        }
        _ => return Err(format!("{library} is not a peer").into()),
    }
    Ok(())
}

fn report(count: impl FnOnce() -> u64) {
    let start = Instant::now();
    let nodes = count();
    println!(r#"{{"nodes": {nodes}, "seconds": {}}}"#, start.elapsed().as_secs_f64());
}

fn cozy_perft(board: &Board, depth: u32) -> u64 {
    let mut nodes = 0;
    match depth {
        0 => return 1,
        1 => board.generate_moves(|moves| {
            nodes += moves.len() as u64;
            false
        }),
        _ => board.generate_moves(|moves| {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                nodes += cozy_perft(&child, depth - 1);
            }
            false
        }),
    };
    nodes
}
