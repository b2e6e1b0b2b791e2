//! Rare things at once: each pair of them, and all that a full army can do in one position.

use fastrand::Rng;
use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Direction, Move, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::castling::{pairs, set_up};
use super::extremes::thinned_record;
use super::sketch::{Game, MEN, Motif, Sketch};
use crate::feature::{ARMY, Feature, Load};

/// In the order in which they are drawn: those that bind the king come first.
const RARE: [Feature; 9] = [
    Feature::Castling,
    Feature::EnPassant,
    Feature::Check,
    Feature::DoubleCheck,
    Feature::Pin,
    Feature::Promotion,
    Feature::Load(Load::Pieces(Knight), 4),
    Feature::Load(Load::Moves, 80),
    Feature::Clock(64),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pair([Feature; 2]);

/// All sixteen pieces can move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FullArmy {
    en_passant_captures: usize,
    castlings: usize,
    promotes: bool,
}

impl Motif for Pair {
    fn all(Game { scope, .. }: Game) -> Vec<Self> {
        use Feature::{Castling, Check, Clock, DoubleCheck, EnPassant, Promotion};
        let is_checked = |feature: &Feature| match feature {
            Castling => !scope.skip_castling,
            EnPassant => !scope.skip_en_passant,
            Promotion => !scope.skip_promotion,
            _ => true,
        };
        let is_possible = |Self(pair): &Self| {
            !matches!(
                pair,
                [EnPassant, DoubleCheck | Clock(_)]
                    | [Check, DoubleCheck]
                    | [Check | DoubleCheck, Feature::Load(Load::Moves, _)]
            )
        };
        pairs_of(RARE.into_iter().filter(is_checked).collect())
            .into_iter()
            .filter(is_possible)
            .collect()
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        pairs_of(RARE.into_iter().filter(|feature| feature.is_in(end)).collect())
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        self.0.into_iter().try_for_each(|feature| add(sketch, feature))
    }
}

impl Motif for FullArmy {
    fn all(Game { scope, .. }: Game) -> Vec<Self> {
        let up_to = |most: usize, is_skipped: bool| 0..=if is_skipped { 0 } else { most };
        let mut all = Vec::new();
        for en_passant_captures in up_to(2, scope.skip_en_passant) {
            for castlings in up_to(2, scope.skip_castling) {
                let promotions = up_to(1, scope.skip_promotion);
                all.extend(promotions.map(|n| Self {
                    en_passant_captures,
                    castlings,
                    promotes: n > 0,
                }));
            }
        }
        all
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        if end.board().by_color(White).len() < 16 {
            return Vec::new();
        }
        let moves = end.legal_moves();
        let count = |is_such: fn(&Move) -> bool| moves.iter().filter(|mv| is_such(mv)).count();
        let army = Self {
            en_passant_captures: count(|mv| mv.is_en_passant()),
            castlings: count(|mv| mv.castling().is_some()),
            promotes: count(|mv| mv.promotion().is_some()) > 0,
        };
        Vec::from_iter((Load::Movers.of(end) == 16 + army.en_passant_captures).then_some(army))
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        sketch.bystanders = sketch.bystanders.min(3);
        let choices = pairs(sketch.setup.chess960);
        let (king, rook) = sketch.choose(&choices);
        let beyond =
            choices.iter().filter(|other| other.0 == king && (other.1 < king) != (rook < king));
        let second = sketch.rng.choice(beyond.map(|other| other.1).collect::<Vec<_>>())?;
        // Both rooks come first, as either may stand where the other's way would be kept clear.
        let rooks = &[rook, second][..self.castlings];
        rooks.iter().try_for_each(|&rook| sketch.put(rook, Rook.of(White)))?;
        rooks.iter().try_for_each(|&rook| set_up(sketch, king, rook, None))?;
        if self.en_passant_captures > 0 {
            add_en_passant(sketch, self.en_passant_captures)?;
        }
        // Each pawn has a file of its own, and an empty square before it.
        let mut ranks = self.promotes.then(|| Bitboard::rank(Rank::Seventh));
        for file in
            Bitboard::rank(Rank::First).into_iter().map(|square| Bitboard::file(square.file()))
        {
            let (board, lower) = (sketch.setup.board, !Bitboard::rank(Rank::Seventh));
            let pawn = (board.pieces(White, Pawn) & file).first().or_else(|| {
                let unblocked = file & !board.occupied().step(Direction::South);
                sketch.place(Pawn.of(White), unblocked & ranks.take().unwrap_or(lower))
            })?;
            sketch.reserve(pawn.offset(0, 1)?)?;
        }
        sketch.place(Bishop.of(White), Bitboard::LIGHT_SQUARES)?;
        sketch.place(Bishop.of(White), !Bitboard::LIGHT_SQUARES)?;
        ARMY.into_iter().try_for_each(|(kind, count)| fill_up(sketch, kind, count))
    }
}

/// A position that has at least `size` of the load, and at most so many moves.
pub(crate) fn laden(
    load: Load,
    size: usize,
    most_moves: usize,
    chess960: bool,
    rng: &mut Rng,
) -> Option<Position> {
    const ATTEMPTS: usize = 300;
    (0..ATTEMPTS).find_map(|_| {
        let mut sketch = Sketch::new(chess960, rng.fork());
        sketch.bystanders = 0;
        match load {
            Load::Moves => thinned_record(&mut sketch, size + 30)?,
            Load::Pieces(kind) => fill_up(&mut sketch, kind, size)?,
            // Of several kinds, so that it is not the number of one that tells.
            Load::Promoted => {
                let kinds = ARMY[1..].iter().cycle().skip(sketch.rng.usize(..4));
                for (index, &(kind, usual)) in kinds.take(size).enumerate() {
                    fill_up(&mut sketch, kind, usual + 1 + index / 4)?;
                }
            }
            Load::Movers => {
                let en_passant_captures = sketch.rng.usize(size.saturating_sub(16).min(2)..=2);
                FullArmy { en_passant_captures, castlings: 0, promotes: false }
                    .draw(&mut sketch)?;
            }
        }
        let position = sketch.finish()?.start;
        (load.of(&position) >= size && position.count_legal_moves() <= most_moves)
            .then_some(position)
    })
}

fn pairs_of(features: Vec<Feature>) -> Vec<Pair> {
    let with_later = |(at, &first): (usize, &Feature)| {
        features[at + 1..].iter().map(move |&second| Pair([first, second]))
    };
    features.iter().enumerate().flat_map(with_later).collect()
}

fn add(sketch: &mut Sketch, feature: Feature) -> Option<()> {
    match feature {
        Feature::Castling => {
            let (king, rook) = sketch.choose(&pairs(sketch.setup.chess960));
            set_up(sketch, king, rook, None)
        }
        Feature::EnPassant => add_en_passant(sketch, 1),
        Feature::Check => match sketch.setup.en_passant.and_then(|square| square.offset(0, -1)) {
            Some(pawn) => sketch.place(King.of(White), attacks::pawn(Black, pawn)).map(drop),
            None => add_checkers(sketch, &[&MEN]),
        },
        Feature::DoubleCheck => add_checkers(sketch, &[&[Knight], &[Bishop, Rook, Queen]]),
        Feature::Pin => {
            let (king, kind) = (king(sketch)?, sketch.choose(&MEN));
            let pinner = sketch.choose(&[Bishop, Rook, Queen]).of(Black);
            let lines = attacks::of(pinner, king, sketch.setup.board.occupied());
            let between = attacks::between(king, sketch.place(pinner, lines)?);
            let pinned = sketch.place(kind.of(White), between)?;
            sketch.reserve(between ^ pinned)
        }
        Feature::Promotion => sketch.place(Pawn.of(White), Rank::Seventh.into()).map(drop),
        Feature::Load(load, size) => {
            sketch.bystanders = sketch.bystanders.min(3);
            if let Load::Pieces(kind) = load {
                fill_up(sketch, kind, size)
            } else {
                fill_up(sketch, Queen, 5)
            }
        }
        Feature::Clock(least) => {
            sketch.setup.halfmove_clock = sketch.rng.u32(least..99);
            sketch.setup.fullmove_number = 60;
            Some(())
        }
        _ => None,
    }
}

fn king(sketch: &mut Sketch) -> Option<Square> {
    let placed = sketch.setup.board.pieces(White, King).first();
    placed.or_else(|| sketch.place(King.of(White), Bitboard::FULL))
}

/// One checker from each choice of kinds.
fn add_checkers(sketch: &mut Sketch, choices: &[&[PieceKind]]) -> Option<()> {
    let king = king(sketch)?;
    choices.iter().try_for_each(|kinds| {
        let checker = sketch.choose(kinds).of(Black);
        sketch.attack(king, checker).map(drop)
    })
}

fn add_en_passant(sketch: &mut Sketch, captures: usize) -> Option<()> {
    let victim = sketch.place(Pawn.of(Black), Rank::Fifth.into())?;
    let skipped = victim.offset(0, 1)?;
    sketch.setup.en_passant = Some(skipped);
    sketch.reserve(Bitboard::from(skipped) | victim.offset(0, 2))?;
    (0..captures)
        .try_for_each(|_| sketch.place(Pawn.of(White), attacks::pawn(Black, skipped)).map(drop))
}

/// Gives White so many of a kind.
fn fill_up(sketch: &mut Sketch, kind: PieceKind, count: usize) -> Option<()> {
    let present = sketch.setup.board.pieces(White, kind).len();
    (present..count).try_for_each(|_| sketch.place(kind.of(White), Bitboard::FULL).map(drop))
}
