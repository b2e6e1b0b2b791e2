//! Each capture en passant, in each situation that allows or forbids it.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Direction, File, Move, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, Motif, Sketch, direction, ray};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EnPassant {
    from: Square,
    to: Square,
    situation: Situation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Situation {
    Free,
    /// The pawns stand side by side, but the FEN names no square.
    NoRight,
    /// The double step is made as a move.
    Played,
    /// Two more moves have followed it.
    Lapsed,
    /// A second pawn can capture too.
    Shared,
    /// Another pawn stands on the far edge, where a shift would wrap round to.
    Wrapping,
    CheckedByPawn,
    /// The double step has uncovered a check.
    CheckUncovered,
    /// The capturing pawn is pinned, on the rank together with the other.
    Pinned(Direction),
    /// The capture uncovers a check.
    Discovers,
}

impl Motif for EnPassant {
    fn all(game: Game) -> Vec<Self> {
        use Situation::*;
        let mut situations =
            vec![Free, NoRight, Shared, Wrapping, CheckedByPawn, CheckUncovered, Discovers];
        situations.extend(Direction::ALL.map(Pinned));
        situations.extend([Played, Lapsed].into_iter().filter(|_| game.makes_moves()));
        let mut all = Vec::new();
        for from in Bitboard::rank(Rank::Fifth).into_iter().filter(|_| !game.scope.skip_en_passant)
        {
            for to in attacks::pawn(White, from) {
                all.extend(situations.iter().map(|&situation| Self { from, to, situation }));
            }
        }
        all.retain(|class| class.has_room());
        all
    }

    fn find(query: &Query, end: &Position) -> Vec<Self> {
        let mut found = Vec::new();
        let passing = (end.board().pieces(Black, Pawn) & Rank::Fifth).step(Direction::North);
        for from in end.board().pieces(White, Pawn) & Rank::Fifth {
            for to in attacks::pawn(White, from) & passing & !end.board().occupied() {
                let class = Self { from, to, situation: Situation::Free };
                found.extend(
                    class
                        .situations(query, end)
                        .into_iter()
                        .map(|situation| Self { situation, ..class }),
                );
            }
        }
        found
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let [victim, origin] = self.victim_and_origin();
        sketch.put(self.from, Pawn.of(White))?;
        if let Situation::Played | Situation::Lapsed = self.situation {
            sketch.put(origin, Pawn.of(Black))?;
            sketch.play(origin, victim, None);
        } else {
            sketch.put(victim, Pawn.of(Black))?;
            sketch.reserve(Bitboard::from(self.to) | origin)?;
            sketch.setup.en_passant = (self.situation != Situation::NoRight).then_some(self.to);
        }
        let (any_way, either_pawn) =
            (sketch.choose(&Direction::ALL), sketch.choose(&[self.from, victim]));
        match self.situation {
            Situation::Free | Situation::NoRight | Situation::Played => {}
            Situation::Lapsed => (0..2).for_each(|_| sketch.wait()),
            Situation::Shared => _ = sketch.place(Pawn.of(White), attacks::pawn(Black, self.to))?,
            Situation::Wrapping => _ = sketch.place(Pawn.of(White), self.far_edge())?,
            Situation::CheckedByPawn => {
                _ = sketch.place(King.of(White), attacks::pawn(Black, victim))?;
            }
            Situation::CheckUncovered => sketch.skewer(White, origin, any_way)?,
            Situation::Pinned(direction) => sketch.skewer(White, self.from, direction)?,
            Situation::Discovers => sketch.skewer(Black, either_pawn, any_way)?,
        }
        Some(())
    }
}

impl EnPassant {
    fn victim_and_origin(self) -> [Square; 2] {
        [Rank::Fifth, Rank::Seventh].map(|rank| Square::new(self.to.file(), rank))
    }

    fn far_edge(self) -> Bitboard {
        let squares = Bitboard::rank(Rank::Fourth) | Rank::Fifth | Rank::Sixth;
        let is_on_edge = matches!(self.to.file(), File::A | File::H);
        if is_on_edge { squares & self.to.flip_files().file() } else { Bitboard::EMPTY }
    }

    fn has_room(self) -> bool {
        let taken = Bitboard::from(self.victim_and_origin()[0]) | self.to;
        match self.situation {
            Situation::Shared => attacks::pawn(Black, self.to).has_several(),
            Situation::Wrapping => self.far_edge().any(),
            Situation::CheckUncovered => self.far_edge().is_empty(),
            Situation::Pinned(way) => {
                [way, way.opposite()].iter().all(|&way| (ray(self.from, way) & !taken).any())
            }
            _ => true,
        }
    }

    fn situations(self, query: &Query, end: &Position) -> Vec<Situation> {
        let ([victim, origin], board) = (self.victim_and_origin(), end.board());
        if end.skipped_square() != Some(self.to) {
            let has_lapsed = query.moves.contains(&Move::new(Pawn, origin, victim));
            return vec![if has_lapsed { Situation::Lapsed } else { Situation::NoRight }];
        }
        let (king, pawns) = (end.king(White), board.pieces(White, Pawn));
        let capture = Some(Move::en_passant(self.from, self.to)).filter(|&mv| end.is_legal(mv));
        let uncovered = board.attackers(king, Black, board.occupied() ^ self.from ^ victim);
        let pin = direction(king, self.from).filter(|&way| (ray(self.from, way) & uncovered).any());
        let discovers =
            capture.is_some_and(|mv| (end.after(mv).checkers() & !Bitboard::from(self.to)).any());
        let situations = [
            (Situation::Free, capture.is_some()),
            (Situation::Played, !query.moves.is_empty()),
            (Situation::Shared, (attacks::pawn(Black, self.to) & pawns).has_several()),
            (Situation::Wrapping, (self.far_edge() & pawns).any()),
            (Situation::CheckedByPawn, end.checkers().contains(victim)),
            (Situation::CheckUncovered, (end.checkers() & !Bitboard::from(victim)).any()),
            (Situation::Discovers, discovers),
        ];
        let holding =
            situations.into_iter().filter_map(|(situation, holds)| holds.then_some(situation));
        holding.chain(pin.map(Situation::Pinned)).collect()
    }
}
