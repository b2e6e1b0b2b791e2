//! Castling with each square of the way blocked, or attacked by each kind of piece.

use plyforge_movegen::Color::{self, Black, White};
use plyforge_movegen::PieceKind::{self, King, Queen, Rook};
use plyforge_movegen::{Bitboard, Castling, Move, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, Motif, Sketch, direction, ray};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Castle {
    king: Square,
    rook: Square,
    situation: Situation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Situation {
    Free,
    NoRight,
    Blocked(Square, Color),
    Attacked(Square, PieceKind),
    /// Only the rook stands between the king and an enemy on the back rank.
    Shielded,
    /// Castling is made as a move.
    Played,
}

/// The squares of a king and a rook that may have the right to castle.
pub(super) fn pairs(chess960: bool) -> Vec<(Square, Square)> {
    if !chess960 {
        return vec![(Square::E1, Square::A1), (Square::E1, Square::H1)];
    }
    let rooks =
        |king| (Bitboard::rank(Rank::First) ^ king).into_iter().map(move |rook| (king, rook));
    attacks::between(Square::A1, Square::H1).into_iter().flat_map(rooks).collect()
}

/// Puts a king and a rook with the right to castle, and keeps their way clear but for `obstacle`.
pub(super) fn set_up(
    sketch: &mut Sketch,
    king: Square,
    rook: Square,
    obstacle: Option<Square>,
) -> Option<()> {
    sketch.put(king, King.of(White))?;
    sketch.put(rook, Rook.of(White))?;
    sketch.setup.castling_rooks |= rook;
    sketch.reserve(Castling::new(king, rook).must_be_empty() & !Bitboard::from(obstacle))
}

impl Motif for Castle {
    fn all(game: Game) -> Vec<Self> {
        let mut all = Vec::new();
        for (king, rook) in pairs(game.chess960).into_iter().filter(|_| !game.scope.skip_castling) {
            let mut situations = vec![Situation::Free, Situation::NoRight];
            situations.extend(game.makes_moves().then_some(Situation::Played));
            situations.extend(behind(king, rook).any().then_some(Situation::Shielded));
            for square in Castling::new(king, rook).must_be_empty() {
                situations.extend(Color::ALL.map(|color| Situation::Blocked(square, color)));
            }
            for square in way(king, rook) {
                let unsafe_for_king = attacks::king(king) | rook.file();
                let kingly = attacks::king(square) & Rank::Second & !unsafe_for_king;
                let kinds = PieceKind::ALL.into_iter().filter(|&kind| kind != King || kingly.any());
                situations.extend(kinds.map(|kind| Situation::Attacked(square, kind)));
            }
            all.extend(situations.into_iter().map(|situation| Self { king, rook, situation }));
        }
        all
    }

    fn find(query: &Query, end: &Position) -> Vec<Self> {
        let played = query.moves.iter().filter(|mv| mv.castling().is_some());
        let mut found: Vec<_> = played
            .map(|mv| Self { king: mv.from(), rook: mv.to(), situation: Situation::Played })
            .collect();
        let king = end.king(White);
        for rook in end.board().pieces(White, Rook) & Rank::First {
            if king.rank() == Rank::First {
                found.extend(situations(end, rook).into_iter().map(|situation| Self {
                    king,
                    rook,
                    situation,
                }));
            }
        }
        found
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let Self { king, rook, situation } = self;
        let obstacle =
            if let Situation::Blocked(square, _) = situation { Some(square) } else { None };
        set_up(sketch, king, rook, obstacle)?;
        match situation {
            Situation::Free => {}
            Situation::NoRight => sketch.setup.castling_rooks ^= rook,
            Situation::Blocked(square, color) => sketch.put_any(square, color)?,
            Situation::Attacked(square, kind) => _ = sketch.attack(square, kind.of(Black))?,
            Situation::Shielded => {
                let kind = sketch.choose(&[Rook, Queen]);
                let slider = sketch.place(kind.of(Black), behind(king, rook))?;
                sketch.reserve(attacks::between(rook, slider))?;
            }
            Situation::Played => {
                sketch.play(king, rook, None);
                sketch.wait();
            }
        }
        add_other_rights(sketch, king);
        Some(())
    }
}

/// Rights get mixed up only where there are several.
pub(super) fn add_other_rights(sketch: &mut Sketch, king: Square) {
    let pairs = pairs(sketch.setup.chess960);
    let (their_king, _) = sketch.choose(&pairs);
    for (color, king) in [(White, king), (Black, their_king), (Black, their_king)] {
        let rooks =
            pairs.iter().filter(|pair| pair.0 == king).map(|pair| pair.1.relative_to(color));
        let (king, rook) = (king.relative_to(color), sketch.choose(&rooks.collect::<Vec<_>>()));
        let mut rights = (sketch.setup.castling_rooks & color.back_rank()).into_iter();
        let is_taken = rights.any(|other| (other < king) == (rook < king));
        let is_wanted = !is_taken && sketch.rng.bool() && sketch.pick(rook.into()).is_some();
        if is_wanted
            && sketch.put(king, King.of(color)).and(sketch.put(rook, Rook.of(color))).is_some()
        {
            sketch.setup.castling_rooks |= rook;
        }
    }
}

/// Every square that king or rook stands on or passes.
fn way(king: Square, rook: Square) -> Bitboard {
    Castling::new(king, rook).must_be_empty() | king | rook
}

/// Where an enemy can stand behind the rook, without being in the way.
fn behind(king: Square, rook: Square) -> Bitboard {
    direction(king, rook).map_or(Bitboard::EMPTY, |outward| ray(rook, outward) & !way(king, rook))
}

fn situations(end: &Position, rook: Square) -> Vec<Situation> {
    let (board, king) = (end.board(), end.king(White));
    let mut blockers = board
        .iter()
        .filter(|&(square, _)| Castling::new(king, rook).must_be_empty().contains(square));
    match (end.castling_rooks().contains(rook), blockers.next(), blockers.next()) {
        (true, None, _) => {}
        (true, Some((square, piece)), None) => {
            return vec![Situation::Blocked(square, piece.color)];
        }
        (false, None, _) => return vec![Situation::NoRight],
        _ => return Vec::new(),
    }
    let attacked = way(king, rook).into_iter().filter_map(|square| {
        let attacker = board.attackers(square, Black, board.occupied()).single()?;
        Some(Situation::Attacked(square, board.kind_at(attacker)?))
    });
    let is_shielded = end.pinned(White).contains(rook);
    let is_free = end.is_legal(Move::castle(king, rook));
    attacked
        .chain(is_shielded.then_some(Situation::Shielded))
        .chain(is_free.then_some(Situation::Free))
        .collect()
}
