//! A UCI engine that answers at once, and is as good as its options. The tests of tuning run it.
//!
//! It takes mates and pieces, but moves at random `Blunders` times in a hundred. Its other options
//! do nothing. The position decides its luck, so its games repeat.

use std::error::Error;
use std::io;

use plyforge_movegen::Position;
use plyforge_uci::protocol::Command;

const GREETING: &str = "\
id name Blunderer
option name Hash type spin default 16 min 1 max 1024
option name Blunders type spin default 80 min 0 max 100
option name Idle <b>, \"so\" type spin default 50 min 0 max 100
option name Weight type string default 0.75
uciok";

fn main() -> Result<(), Box<dyn Error>> {
    let (mut position, mut blunders) = (Position::START, 80);
    for line in io::stdin().lines() {
        match Command::parse(&line?)? {
            Some(Command::Uci) => println!("{GREETING}"),
            Some(Command::IsReady) => println!("readyok"),
            Some(Command::SetOption { name, value: Some(value) }) if name == "Blunders" => {
                blunders = value.parse()?;
            }
            Some(Command::Position { fen, moves }) => {
                position =
                    fen.map_or(Ok(Position::START), |fen| Position::from_fen(&fen, false))?;
                for uci in moves {
                    position.play_unchecked(position.find_uci(uci).ok_or("an illegal move")?);
                }
            }
            Some(Command::Go(_)) => println!("{}", search(&position, blunders).ok_or("no move")?),
            Some(Command::Quit) => break,
            _ => {}
        }
    }
    Ok(())
}

/// Its score is its lead in men, so that games can be adjudicated early.
fn search(position: &Position, blunders: u32) -> Option<String> {
    let mut random = fastrand::Rng::with_seed(position.key());
    let is_careful = random.u32(..100) >= blunders;
    let gain = |mv| (position.after(mv).is_checkmate(), position.is_capture(mv));
    let moves = position.legal_moves().into_iter();
    let best = moves.max_by_key(|&mv| (is_careful.then(|| gain(mv)), random.u32(..)))?;
    let side = position.side_to_move();
    let [own, other] = [side, !side].map(|side| position.board().by_color(side).len() as i32);
    Some(format!("info depth 1 score cp {}\nbestmove {}", 400 * (own - other), position.uci(best)))
}
