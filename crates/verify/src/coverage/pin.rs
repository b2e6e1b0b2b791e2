//! Each piece pinned in each direction by either slider, at all distances.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, King, Pawn, Queen};
use plyforge_movegen::{Bitboard, Direction, Position, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, MEN, Motif, Sketch, direction, ray, slider};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pin {
    direction: Direction,
    pinned: PieceKind,
    pinner: PieceKind,
    /// The two pieces' distances from the king.
    near: u8,
    far: u8,
}

impl Motif for Pin {
    const COMPANIONS: usize = 8;

    fn all(_: Game) -> Vec<Self> {
        let mut pins = Vec::new();
        for (near, far) in (2..8).flat_map(|far| (1..far).map(move |near| (near, far))) {
            for (pinned, by_queen) in MEN.into_iter().flat_map(|kind| [(kind, false), (kind, true)])
            {
                pins.extend(Direction::ALL.map(|direction| {
                    let pinner = if by_queen { Queen } else { slider(direction) };
                    Self { direction, pinned, pinner, near, far }
                }));
            }
        }
        pins
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        let (board, king) = (end.board(), end.king(White));
        let pin = |square| {
            let direction = direction(king, square)?;
            let beyond = ray(square, direction) & attacks::queen(square, board.occupied());
            let pinner = (beyond & board.occupied()).first()?;
            let (near, far) = (king.distance(square), king.distance(pinner));
            Some(Self {
                direction,
                pinned: board.kind_at(square)?,
                pinner: board.kind_at(pinner)?,
                near,
                far,
            })
        };
        end.pinned(White).into_iter().filter_map(pin).collect()
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let (files, ranks) = self.direction.files_and_ranks();
        let along = |king: Square, steps: u8| king.offset(files * steps as i8, ranks * steps as i8);
        let king = sketch.setup.board.pieces(White, King).first().or_else(|| {
            let has_room = |&king: &Square| along(king, self.far).is_some();
            sketch.place(King.of(White), Square::ALL.into_iter().filter(has_room).collect())
        })?;
        let (pinned, pinner) = (along(king, self.near)?, along(king, self.far)?);
        sketch.put(pinned, self.pinned.of(White))?;
        sketch.put(pinner, self.pinner.of(Black))?;
        // A pinned pawn has little to be tempted by, unless it is given something to take.
        if self.pinned == Pawn {
            let bait = attacks::pawn(White, pinned) & !attacks::line(king, pinner);
            let _ = sketch.pick(bait).and_then(|square| sketch.put_any(square, Black));
        }
        sketch.reserve(attacks::between(king, pinner) & !Bitboard::from(pinned))
    }
}
