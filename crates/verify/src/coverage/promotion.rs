//! Promotions on each square and with each capture, under pins and in check.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, King, Pawn};
use plyforge_movegen::{Bitboard, Direction, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, Motif, Sketch, direction, ray};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Promotion {
    from: Square,
    situation: Situation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Situation {
    Captures(Square, PieceKind),
    Blocked,
    CapturesChecker,
    BlocksCheck,
    Pinned(Direction),
    /// The promotion to this piece is made as a move.
    Played(PieceKind),
}

impl Motif for Promotion {
    fn all(game: Game) -> Vec<Self> {
        let mut all = Vec::new();
        for from in Bitboard::rank(Rank::Seventh).into_iter().filter(|_| !game.scope.skip_promotion)
        {
            let mut situations = vec![Situation::Blocked, Situation::CapturesChecker];
            let has_room = |square, way: Direction| {
                ray(square, way).any() && ray(square, way.opposite()).any()
            };
            situations.extend(has_room(from, Direction::East).then_some(Situation::BlocksCheck));
            situations.extend(
                Direction::ALL
                    .into_iter()
                    .filter(|&way| has_room(from, way))
                    .map(Situation::Pinned),
            );
            for kind in PieceKind::PROMOTIONS {
                situations.extend(
                    attacks::pawn(White, from).into_iter().map(|to| Situation::Captures(to, kind)),
                );
                situations.extend(game.makes_moves().then_some(Situation::Played(kind)));
            }
            all.extend(situations.into_iter().map(|situation| Self { from, situation }));
        }
        all
    }

    fn find(query: &Query, end: &Position) -> Vec<Self> {
        let board = end.board();
        let played = query.plies().filter(|(position, _)| position.side_to_move() == White);
        let played =
            played.filter_map(|(_, mv)| Some((mv.from(), Situation::Played(mv.promotion()?))));
        let mut found: Vec<_> = played.collect();
        for from in board.pieces(White, Pawn) & Rank::Seventh {
            let pin = direction(end.king(White), from).filter(|_| end.pinned(White).contains(from));
            let is_blocked = (ray(from, Direction::North) & board.occupied()).any();
            found.extend(pin.map(|way| (from, Situation::Pinned(way))));
            found.extend(is_blocked.then_some((from, Situation::Blocked)));
        }
        for mv in end.legal_moves().into_iter().filter(|mv| mv.promotion().is_some()) {
            found.extend(
                end.captured(mv).map(|kind| (mv.from(), Situation::Captures(mv.to(), kind))),
            );
            let takes_checker = end.checkers().contains(mv.to());
            let answer =
                if takes_checker { Situation::CapturesChecker } else { Situation::BlocksCheck };
            found.extend(end.is_check().then_some((mv.from(), answer)));
        }
        found.into_iter().map(|(from, situation)| Self { from, situation }).collect()
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let Self { from, situation } = self;
        let (ahead, aside) = (from.offset(0, 1)?, sketch.rng.choice(attacks::pawn(White, from))?);
        sketch.put(from, Pawn.of(White))?;
        match situation {
            Situation::Captures(to, kind) => sketch.put(to, kind.of(Black))?,
            Situation::Blocked => sketch.put_any(ahead, Black)?,
            Situation::CapturesChecker => {
                let checker = sketch.choose(&PieceKind::PROMOTIONS).of(Black);
                sketch.put(aside, checker)?;
                let king =
                    sketch.place(King.of(White), attacks::of(checker, aside, from.into()))?;
                sketch.reserve(attacks::between(aside, king))?;
            }
            Situation::BlocksCheck => {
                let way = sketch.choose(&[Direction::East, Direction::West]);
                sketch.skewer(White, ahead, way)?;
            }
            Situation::Pinned(way) => {
                sketch.skewer(White, from, way)?;
                let _ = sketch.put_any(aside, Black);
            }
            Situation::Played(kind) => {
                let captures = sketch.rng.bool() && sketch.put_any(aside, Black).is_some();
                sketch.play(from, if captures { aside } else { ahead }, Some(kind));
                sketch.wait();
            }
        }
        Some(())
    }
}
