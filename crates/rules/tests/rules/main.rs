//! The rules crate, through its public interface.

mod audit;
mod clock;
mod exhaustive;
mod game;
mod time_control;
mod winnable;

use plyforge_movegen::{Move, Position};
use plyforge_rules::Game;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// From the start, back to the start.
const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8 ";
const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

/// The moves of a line in UCI form.
fn line(fen: &str, moves: &str) -> Vec<Move> {
    let mut position = position(fen);
    let play = |text: &str| {
        let mv = position.find_uci(text.parse().unwrap()).unwrap_or_else(|| panic!("{text}"));
        position.play(mv).unwrap();
        mv
    };
    moves.split_whitespace().map(play).collect()
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    line(fen, moves).into_iter().for_each(|mv| game.play(mv).unwrap());
    game
}
