//! Each way to lose a castling right, played so that a right that was kept would show.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Rook};
use plyforge_movegen::{
    Bitboard, Castling, Direction, Move, Position, Rank, Square, Wing, attacks,
};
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
    /// Only the other wing has a right, and this wing's rook moves or is captured: that must not
    /// give it one.
    Absent {
        is_captured: bool,
        returns: bool,
    },
    /// Another rook, beside it on the back rank or before it on its file, moves or is captured.
    Spared {
        is_beside: bool,
        is_captured: bool,
    },
}

impl Motif for Right {
    fn all(game: Game) -> Vec<Self> {
        let fates = [Fate::Returns(King), Fate::Returns(Rook), Fate::TakesRook, Fate::Kept];
        let fates = fates
            .into_iter()
            .chain(PieceKind::ALL.map(Fate::CapturedBy))
            .chain(MEN.map(Fate::Replaced))
            .chain(
                [(true, false), (false, false), (false, true)]
                    .map(|(is_captured, returns)| Fate::Absent { is_captured, returns }),
            )
            .chain(
                [0, 1, 2, 3].map(|n| Fate::Spared { is_beside: n < 2, is_captured: n % 2 == 0 }),
            );
        let all = fates.flat_map(|fate| Wing::ALL.map(|wing| Self { wing, fate }));
        // Whatever captures on f1 or g1 still attacks that square when it has left.
        let hopeless = Self {
            wing: Wing::Kingside,
            fate: Fate::Spared { is_beside: true, is_captured: true },
        };
        let all = all.filter(|&right| game.chess960 || right != hopeless);
        all.filter(|_| game.makes_moves() && !game.scope.skip_castling).collect()
    }

    fn find(query: &Query, end: &Position) -> Vec<Self> {
        let mut found = Vec::new();
        for (position, mv) in query.plies() {
            found.extend(spared(&position, mv, end));
            found.extend(absent(&position, mv, end));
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
        let other_rook = match self.fate {
            Fate::Spared { is_beside, .. } => {
                Some(sketch.place(Rook.of(White), neighbourhood(king, rook, is_beside))?)
            }
            _ => None,
        };
        set_up(sketch, king, rook, other_rook)?;
        match self.fate {
            Fate::Absent { is_captured, returns } => {
                let others = pairs.iter().filter(|pair| pair.0 == king && !is_on_wing(pair));
                let other = sketch.place(Rook.of(White), others.map(|pair| pair.1).collect())?;
                sketch.setup.castling_rooks = other.into();
                return match (is_captured, returns) {
                    (true, _) => capture(sketch, rook, Knight),
                    (_, true) => there_and_back(sketch, rook, Rook),
                    _ => remove_rook(sketch, rook, false),
                };
            }
            Fate::Spared { is_captured, .. } => remove_rook(sketch, other_rook?, is_captured)?,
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

/// The rights that `mv` leaves alone, though it moves or takes a rook near theirs, and that can be
/// used at the `end`.
fn spared(position: &Position, mv: Move, end: &Position) -> Vec<Right> {
    let is_captured = position.side_to_move() == Black;
    let (square, king) = (if is_captured { mv.to() } else { mv.from() }, end.king(White));
    if !position.board().pieces(White, Rook).contains(square) {
        return Vec::new();
    }
    let usable = (end.castling_rooks() & White.back_rank()).into_iter();
    let usable = usable.filter(|&rook| end.is_legal(Move::castle(king, rook)));
    let right = |rook| {
        let is_beside = square.rank() == Rank::First;
        let (wing, fate) =
            (Castling::new(king, rook).wing(), Fate::Spared { is_beside, is_captured });
        neighbourhood(king, rook, is_beside).contains(square).then_some(Right { wing, fate })
    };
    usable.filter_map(right).collect()
}

/// The class of `mv`, if it moves or takes a rook that has no right beside one that has, and a
/// right that came of that could be used at the `end`.
fn absent(position: &Position, mv: Move, end: &Position) -> Option<Right> {
    let is_captured = position.side_to_move() == Black;
    let (rook, king) = (if is_captured { mv.to() } else { mv.from() }, position.king(White));
    if !position.board().pieces(White, Rook).contains(rook)
        || !pairs(position.is_chess960()).contains(&(king, rook))
    {
        return None;
    }
    let (castling, board) = (Castling::new(king, rook), end.board());
    let could_show = position.castling_rook(White, castling.wing()).is_none()
        && (end.castling_rooks() & White.back_rank()).any()
        && (castling.must_be_empty() & board.occupied()).is_empty()
        && (board.attacked_by(Black, board.occupied()) & (castling.king_path() | king)).is_empty();
    let fate = Fate::Absent { is_captured, returns: board.pieces(White, Rook).contains(rook) };
    could_show.then_some(Right { wing: castling.wing(), fate })
}

/// Where another rook may be taken for the one that has the right.
fn neighbourhood(king: Square, rook: Square, is_beside: bool) -> Bitboard {
    let outward = if rook > king { Direction::East } else { Direction::West };
    if is_beside { ray(king, outward) ^ rook } else { ray(rook, Direction::North) }
}

/// Leaves the square empty, with White to move.
fn remove_rook(sketch: &mut Sketch, square: Square, is_captured: bool) -> Option<()> {
    if is_captured {
        let kind = sketch.choose(&[Knight, Bishop]);
        let from = sketch.attack(square, kind.of(Black))?;
        let pawn = sketch.place(Pawn.of(White), Rank::Fourth.into())?;
        sketch.play(from, square, None);
        sketch.play(pawn, pawn.offset(0, 1)?, None);
        sketch.play(square, from, None);
    } else {
        let lines = attacks::rook(square, sketch.setup.board.occupied());
        let away = sketch.pick(lines)?;
        sketch.play(square, away, None);
        sketch.wait();
    }
    Some(())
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
