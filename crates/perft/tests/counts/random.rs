//! Seeded positions: from random games, and pieces strewn as no game would leave them.

use fastrand::Rng;
use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Board, Color, File, Position, Rank, Setup, Square};

pub(crate) fn positions(seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(move || match rng.u8(..4) {
        0 => played(Position::START, rng.usize(..160), &mut rng),
        1 => played(shuffled_start(&mut rng), rng.usize(..80), &mut rng),
        _ => strewn(&mut rng),
    })
}

fn played(mut position: Position, plies: usize, rng: &mut Rng) -> Position {
    for _ in 0..plies {
        let Some(&mv) = rng.choice(&position.legal_moves()[..]) else { break };
        position = position.after(mv);
    }
    position
}

/// Each side's back rank shuffled by itself, with the king between the rooks.
fn shuffled_start(rng: &mut Rng) -> Position {
    let mut setup = Position::START.to_setup();
    for color in Color::ALL {
        let mut kinds = [Rook, Rook, Rook, Knight, Knight, Bishop, Bishop, Queen];
        rng.shuffle(&mut kinds);
        *kinds.iter_mut().filter(|kind| **kind == Rook).nth(1).unwrap() = King;
        for (file, kind) in File::ALL.into_iter().zip(kinds) {
            setup.board.put(Square::new(file, color.back_rank()), kind.of(color));
        }
    }
    setup.castling_rooks = setup.board.by_kind(Rook);
    setup.to_position().unwrap()
}

fn strewn(rng: &mut Rng) -> Position {
    let mut setup = Setup::new(Board::EMPTY, Color::ALL[rng.usize(..2)]);
    let most = [4, 10, 24, 70][rng.usize(..4)];
    for _ in 0..rng.usize(..most) {
        let kind = [Pawn, Pawn, Pawn, Knight, Bishop, Rook, Queen][rng.usize(..7)];
        let square = if kind == Pawn { rng.usize(8..56) } else { rng.usize(..64) };
        setup.board.put(Square::ALL[square], kind.of(Color::ALL[rng.usize(..2)]));
    }
    if rng.u8(..3) == 0 {
        add_double_step(&mut setup, rng);
    }
    for color in Color::ALL {
        add_king(&mut setup, color, rng);
    }
    setup.to_position().unwrap_or_else(|_| strewn(rng))
}

fn add_double_step(setup: &mut Setup, rng: &mut Rng) {
    let (us, file) = (setup.side_to_move, File::ALL[rng.usize(..8)]);
    let [pawn, skipped, origin] = [Rank::Fifth, Rank::Sixth, Rank::Seventh]
        .map(|rank| Square::new(file, rank.relative_to(us)));
    setup.board.put(pawn, Pawn.of(!us));
    setup.board.remove(skipped);
    setup.board.remove(origin);
    setup.en_passant = Some(skipped);
    for taker in [-1, 1].into_iter().filter_map(|files| pawn.offset(files, 0)) {
        if rng.bool() {
            setup.board.put(taker, Pawn.of(us));
        }
    }
}

fn add_king(setup: &mut Setup, color: Color, rng: &mut Rng) {
    if rng.bool() {
        return setup.board.put(Square::ALL[rng.usize(..64)], King.of(color));
    }
    let at_home = |file: usize| Square::new(File::ALL[file], color.back_rank());
    let king = rng.usize(..8);
    setup.board.put(at_home(king), King.of(color));
    for wing in [0..king, king + 1..8] {
        if let Some(rook) = rng.choice(wing).filter(|_| rng.u8(..4) > 0) {
            setup.board.put(at_home(rook), Rook.of(color));
            setup.castling_rooks |= at_home(rook);
        }
    }
}
