//! Positions of four pieces in which two orders of moves give the same board with other rights.
//!
//! A hash key that lacks those rights shows at depth 4 or 5, which more pieces would make dear.

use fastrand::Rng;
use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{Bishop, Knight, Pawn, Rook};
use plyforge_movegen::{Bitboard, Position, Rank, attacks};

use super::castling::{pairs, set_up};
use super::sketch::{Game, Sketch};

pub(crate) fn ending(game: Game, rng: &mut Rng) -> Position {
    let draw = if rng.bool() { with_castling } else { with_en_passant };
    loop {
        let mut sketch = Sketch::new(game.chess960, rng.fork());
        sketch.bystanders = 0;
        if let Some(query) = draw(&mut sketch).and_then(|()| sketch.finish()) {
            return if rng.bool() { query.start } else { query.swap_sides().start };
        }
    }
}

/// Either the rook or the other piece can go out and back.
fn with_castling(sketch: &mut Sketch) -> Option<()> {
    let (king, rook) = sketch.choose(&pairs(sketch.setup.chess960));
    set_up(sketch, king, rook, None)?;
    let kind = sketch.choose(&[Knight, Bishop, Rook]);
    sketch.place(kind.of(White), Bitboard::BACK_RANKS).map(drop)
}

/// The double step can come before a king's move or after it.
fn with_en_passant(sketch: &mut Sketch) -> Option<()> {
    let pawn = sketch.place(Pawn.of(White), Rank::Second.into())?;
    let skipped = pawn.offset(0, 1)?;
    sketch.place(Pawn.of(Black), attacks::pawn(White, skipped)).map(drop)
}
