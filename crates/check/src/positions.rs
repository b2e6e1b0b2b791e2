//! Positions to ask about.

use fastrand::Rng;
use plyforge_movegen::{Color, Move, Position, Setup, Square, UciMove};
use plyforge_uci::Root;

pub(crate) const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
pub(crate) const MATE_IN_TWO: &str = "k7/8/2K5/8/8/8/8/7R w - - 0 1";

/// Level and quiet, so that no engine has cause to cut a search short. White moves in the first
/// of each two, and Black in the second.
const OPENINGS: [&str; 4] = [
    "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d3 d7d6",
    "d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c1g5 f8e7 e2e3",
    "c2c4 c7c5 g1f3 g8f6 g2g3 b7b6 f1g2 c8b7 e1g1 e7e6",
    "e2e4 c7c6 d2d4 d7d5 e4e5 c8f5 g1f3 e7e6 f1e2",
];

/// One of our own positions, written as the `position` command writes it after `fen`.
pub(crate) fn root(text: &str) -> Root {
    let (fen, moves) = text.split_once(" moves ").unwrap_or((text, ""));
    let start = if fen == "startpos" { Ok(Position::START) } else { fen.parse() };
    let moves =
        moves.split_whitespace().map(|text| text.parse().expect("our moves are well spelt"));
    replay(start.expect("our FENs are sound"), moves).expect("our moves are legal")
}

pub(crate) fn start() -> Root {
    Root::new(Position::START)
}

pub(crate) fn opening(number: usize) -> Root {
    root(&format!("startpos moves {}", OPENINGS[number % OPENINGS.len()]))
}

pub(crate) fn after(root: &Root, mv: Move) -> Root {
    let mut root = root.clone();
    root.play(mv);
    root
}

/// The game from `start`, if all its moves are legal there.
pub(crate) fn replay(start: Position, moves: impl IntoIterator<Item = UciMove>) -> Option<Root> {
    moves.into_iter().try_fold(Root::new(start), |mut root, uci| {
        root.play(root.position().find_uci(uci)?);
        Some(root)
    })
}

pub(crate) fn spelt(root: &Root) -> impl Iterator<Item = UciMove> {
    root.moves().iter().map(|&mv| root.start().uci(mv))
}

/// The position that an edit makes, if a game could reach it.
pub(crate) fn edited(position: &Position, edit: impl FnOnce(&mut Setup)) -> Option<Position> {
    let mut setup = position.to_setup();
    edit(&mut setup);
    setup.to_position().ok().filter(|position| position.unreachable().is_none())
}

/// The same game with the colours exchanged.
pub(crate) fn swap_sides(root: &Root) -> Root {
    let mut setup = root.start().to_setup();
    (setup.board, setup.side_to_move) = (setup.board.swap_sides(), !setup.side_to_move);
    setup.castling_rooks = setup.castling_rooks.flip_ranks();
    setup.en_passant = setup.en_passant.map(Square::flip_ranks);
    let flip = |mv: UciMove| UciMove { from: mv.from.flip_ranks(), to: mv.to.flip_ranks(), ..mv };
    let start = setup.to_position().ok();
    start.and_then(|start| replay(start, spelt(root).map(flip))).expect("the rules are symmetrical")
}

pub(crate) fn both_colors(text: &str) -> [Root; 2] {
    let root = root(text);
    let swapped = swap_sides(&root);
    [root, swapped]
}

/// Whether an arbiter would let the game go on.
pub(crate) fn is_in_play(position: &Position) -> bool {
    position.has_legal_move() && position.halfmove_clock() < 100
}

/// Random moves, which favour castling, en passant and promotions, and do not end the game.
pub(crate) fn random_game(mut root: Root, plies: usize, rng: &mut Rng) -> Root {
    for _ in 0..plies {
        let position = *root.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| is_in_play(&position.after(mv)));
        if moves.iter().copied().any(is_special) && rng.bool() {
            moves.retain(is_special);
        }
        let Some(&mv) = rng.choice(&moves[..]) else { break };
        root.play(mv);
    }
    root
}

/// A game of this length that repeats no position, and moves a pawn just often enough.
pub(crate) fn long_game(plies: usize, rng: &mut Rng) -> Root {
    let (mut root, mut keys) = (start(), vec![Position::START.key()]);
    while root.moves().len() < plies {
        let position = *root.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| {
            is_in_play(&position.after(mv)) && !keys.contains(&position.after(mv).key())
        });
        rng.shuffle(&mut moves);
        let is_due = position.halfmove_clock() >= 70;
        let drawback = |&&mv: &&Move| {
            let resets = position.after(mv).halfmove_clock() == 0;
            (resets != is_due, position.is_capture(mv), position.after(mv).is_check())
        };
        match moves.iter().min_by_key(drawback) {
            Some(&mv) => {
                root.play(mv);
                if root.position().halfmove_clock() == 0 {
                    keys.clear();
                }
                keys.push(root.position().key());
            }
            None => return long_game(plies, rng),
        }
    }
    root
}

/// A clock for each side, with the mover's named first.
pub(crate) fn clocks(root: &Root, mover: u64, opponent: u64) -> String {
    match root.position().side_to_move() {
        Color::White => format!("wtime {mover} btime {opponent}"),
        Color::Black => format!("wtime {opponent} btime {mover}"),
    }
}

fn is_special(mv: Move) -> bool {
    mv.castling().is_some() || mv.is_en_passant() || mv.promotion().is_some()
}
