//! The search and the prover, through the crate's own interface.

mod bare_king;
mod limits;
mod play;
mod proofs;

use plyforge_movegen::{Move, Position};
use plyforge_search::{Control, Depth, Request, SearchResult, Searcher};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn to_depth(fen: &str, plies: u32) -> Request {
    let mut request = Request::new(fen.parse().unwrap());
    request.limits.depth = Some(Depth::new(plies));
    request
}

fn search(request: &Request) -> SearchResult {
    Searcher::new(2).unwrap().search(request, &Control::new(), |_| {})
}

fn find(position: &Position, uci: &str) -> Move {
    position.find_uci(uci.parse().unwrap()).unwrap()
}

/// The position at the end of a line, all of whose moves must be legal.
fn play_out(mut position: Position, moves: &[Move]) -> Position {
    moves.iter().for_each(|&mv| position.play(mv).unwrap());
    position
}
