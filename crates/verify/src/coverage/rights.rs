//! Each way to lose a castling right, played so that a right that was kept would show.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, King, Pawn, Rook};
use plyforge_movegen::{Castling, Direction, Move, Position, Square, Wing, attacks};
use plyforge_uci::perft::Query;

use super::castling::{add_other_rights, pairs, set_up};
use super::sketch::{Game, MEN, Motif, Sketch, ray};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Right {
    wing: Wing,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fate {
    /// The king or the rook leaves and comes back.
    Returns(PieceKind),
    /// The rook takes one that has a right too.
    TakesRook,
    CapturedBy(PieceKind),
    /// It is captured by this piece, and the other rook takes back.
    Replaced(PieceKind),
    /// The other wing's right ends, and this one must not.
    Kept,
}

impl Motif for Right {
    fn all(game: Game) -> Vec<Self> {
        let fates = [Fate::Returns(King), Fate::Returns(Rook), Fate::TakesRook, Fate::Kept];
        let fates = fates
            .into_iter()
            .chain(PieceKind::ALL.map(Fate::CapturedBy))
            .chain(MEN.map(Fate::Replaced));
        let all = fates.flat_map(|fate| Wing::ALL.map(|wing| Self { wing, fate }));
        all.filter(|_| game.makes_moves() && !game.scope.skip_castling).collect()
    }

    fn find(query: &Query, end: &Position) -> Vec<Self> {
        let mut found = Vec::new();
        for (position, mv) in query.plies() {
            let before = position.castling_rooks() & White.back_rank();
            for rook in before & !position.after(mv).castling_rooks() {
                let wing = Castling::new(position.king(White), rook).wing();
                found.extend(
                    Fate::of(&position, mv, end).into_iter().map(|fate| Self { wing, fate }),
                );
                let kept =
                    Wing::ALL.into_iter().filter(|&wing| end.castling_rook(White, wing).is_some());
                found.extend(kept.map(|wing| Self { wing, fate: Fate::Kept }));
            }
        }
        found
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let pairs = pairs(sketch.setup.chess960);
        let is_on_wing =
            |&(king, rook): &(Square, Square)| Castling::new(king, rook).wing() == self.wing;
        let (king, rook) = Some(sketch.choose(&pairs)).filter(is_on_wing)?;
        set_up(sketch, king, rook, None)?;
        match self.fate {
            Fate::Returns(kind) => {
                there_and_back(sketch, if kind == King { king } else { rook }, kind)?;
            }
            Fate::TakesRook => {
                sketch.put(rook.flip_ranks(), Rook.of(Black))?;
                sketch.put(king.flip_ranks(), King.of(Black))?;
                sketch.setup.castling_rooks |= rook.flip_ranks();
                sketch.play(rook, rook.flip_ranks(), None);
                sketch.wait();
            }
            Fate::CapturedBy(kind) => capture(sketch, rook, kind)?,
            Fate::Replaced(kind) => {
                capture(sketch, rook, kind)?;
                let second = sketch.place(Rook.of(White), ray(rook, Direction::North))?;
                sketch.play(second, rook, None);
                sketch.wait();
            }
            Fate::Kept => {
                let others = pairs.iter().filter(|pair| pair.0 == king && !is_on_wing(pair));
                let other = sketch.place(Rook.of(White), others.map(|pair| pair.1).collect())?;
                sketch.setup.castling_rooks |= other;
                there_and_back(sketch, other, Rook)?;
            }
        }
        add_other_rights(sketch, king);
        Some(())
    }
}

impl Fate {
    fn of(position: &Position, mv: Move, end: &Position) -> Vec<Self> {
        let holds = |square, kind| end.board().pieces(White, kind).contains(square);
        let fates = if position.side_to_move() == White {
            let takes_rook = mv.kind() == Rook && position.castling_rooks().contains(mv.to());
            [(Self::Returns(mv.kind()), holds(mv.from(), mv.kind())), (Self::TakesRook, takes_rook)]
        } else {
            [(Self::CapturedBy(mv.kind()), true), (Self::Replaced(mv.kind()), holds(mv.to(), Rook))]
        };
        fates.into_iter().filter_map(|(fate, is_so)| is_so.then_some(fate)).collect()
    }
}

fn there_and_back(sketch: &mut Sketch, home: Square, kind: PieceKind) -> Option<()> {
    let occupied = sketch.setup.board.occupied();
    let away = sketch.rng.choice(attacks::of(kind.of(White), home, occupied) & !occupied)?;
    for (from, to) in [(home, away), (away, home)] {
        sketch.play(from, to, None);
        sketch.wait();
    }
    Some(())
}

fn capture(sketch: &mut Sketch, rook: Square, kind: PieceKind) -> Option<()> {
    let from = sketch.attack(rook, kind.of(Black))?;

    let promotion = (kind == Pawn).then(|| sketch.choose(&PieceKind::PROMOTIONS));
    sketch.play(from, rook, promotion);
    Some(())
}
