//! Each piece's every pair of squares, as a quiet move and as a capture.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Pawn};
use plyforge_movegen::{Bitboard, Direction, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, Motif, Sketch};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Route<const CAPTURES: bool> {
    kind: PieceKind,
    from: Square,
    to: Square,
}

impl<const CAPTURES: bool> Motif for Route<CAPTURES> {
    const COMPANIONS: usize = 20;

    fn all(game: Game) -> Vec<Self> {
        let targets = |kind: PieceKind, from: Square| {
            let ahead = Bitboard::from(from).step(Direction::North);
            match kind {
                Pawn if Bitboard::BACK_RANKS.contains(from) => Bitboard::EMPTY,
                Pawn if game.scope.skip_promotion && from.rank() == Rank::Seventh => {
                    Bitboard::EMPTY
                }
                Pawn if !CAPTURES => ahead | (ahead & Rank::Third).step(Direction::North),
                _ => attacks::of(kind.of(White), from, Bitboard::EMPTY),
            }
        };
        let origins =
            PieceKind::ALL.into_iter().flat_map(|kind| Square::ALL.map(|from| (kind, from)));
        origins
            .flat_map(|(kind, from)| {
                targets(kind, from).into_iter().map(move |to| Self { kind, from, to })
            })
            .collect()
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        let mut moves = end.legal_moves();
        moves.retain(|mv| {
            end.is_capture(mv) == CAPTURES && mv.castling().is_none() && !mv.is_en_passant()
        });
        moves.iter().map(|mv| Self { kind: mv.kind(), from: mv.from(), to: mv.to() }).collect()
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        sketch.put(self.from, self.kind.of(White))?;
        sketch.reserve(attacks::between(self.from, self.to))?;
        if CAPTURES { sketch.put_any(self.to, Black) } else { sketch.reserve(self.to) }
    }
}
