//! Checks from every side, every way to answer one, and every way to bar the king a square.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Direction, Move, Position, Rank, Square, attacks};
use plyforge_uci::perft::Query;

use super::sketch::{Game, MEN, Motif, Sketch, direction};

/// The pairs that one move can make give check.
const DOUBLES: [[PieceKind; 2]; 8] = [
    [Pawn, Rook],
    [Pawn, Queen],
    [Knight, Bishop],
    [Knight, Rook],
    [Knight, Queen],
    [Bishop, Rook],
    [Bishop, Queen],
    [Rook, Queen],
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Check {
    /// By this piece, so many files and ranks from the king.
    From(PieceKind, i8, i8),
    Captured {
        checker: PieceKind,
        by: PieceKind,
    },
    Blocked {
        checker: PieceKind,
        by: PieceKind,
    },
    BlockedByDoubleStep(PieceKind),
    /// With a capture of one checker at hand, which must not count.
    Double([PieceKind; 2]),
    /// One piece alone bars the king's step, to an empty square or to a capture.
    Barred {
        step: Direction,
        by: PieceKind,
        captures: bool,
    },
    Checkmate,
    Stalemate,
}

impl Motif for Check {
    fn all(_: Game) -> Vec<Self> {
        let mut checks = vec![Self::Checkmate, Self::Stalemate];
        checks.extend(DOUBLES.map(Self::Double));
        for checker in MEN {
            for king in [Square::A1, Square::H1, Square::A8, Square::H8] {
                let origins = attacks::of(checker.of(White), king, Bitboard::EMPTY);
                for check in origins.into_iter().map(|square| Self::from(checker, king, square)) {
                    checks.extend((!checks.contains(&check)).then_some(check));
                }
            }
            let takers = PieceKind::ALL.into_iter().filter(|&by| (checker, by) != (Knight, King));
            checks.extend(takers.map(|by| Self::Captured { checker, by }));
        }
        for checker in [Bishop, Rook, Queen] {
            checks.extend(MEN.map(|by| Self::Blocked { checker, by }));
            checks.push(Self::BlockedByDoubleStep(checker));
        }
        for (step, by) in
            Direction::ALL.into_iter().flat_map(|step| PieceKind::ALL.map(|by| (step, by)))
        {
            checks.extend([false, true].map(|captures| Self::Barred { step, by, captures }));
        }
        checks
    }

    fn find(_: &Query, end: &Position) -> Vec<Self> {
        let (board, king, moves) = (end.board(), end.king(White), end.legal_moves());
        let barred = |square| {
            let attacker = board.attackers(square, Black, board.occupied() ^ king).single()?;
            let (step, captures) = (direction(king, square)?, board.occupied().contains(square));
            Some(Self::Barred { step, by: board.kind_at(attacker)?, captures })
        };
        let steps = attacks::king(king) & !board.by_color(White);
        let mut found: Vec<_> = steps.into_iter().filter_map(barred).collect();
        let checkers: Vec<_> =
            board.iter().filter(|&(square, _)| end.checkers().contains(square)).collect();
        match checkers[..] {
            [(square, checker)] => {
                found.push(Self::from(checker.kind, king, square));
                found.extend(moves.iter().map(|&mv| Self::answer(checker.kind, square, mv)));
            }
            [(_, one), (_, other)] => {
                found.push(Self::Double([one.kind.min(other.kind), one.kind.max(other.kind)]));
            }
            _ => {}
        }
        if moves.is_empty() {
            found.push(if end.is_check() { Self::Checkmate } else { Self::Stalemate });
        }
        found
    }

    fn draw(self, sketch: &mut Sketch) -> Option<()> {
        let king = sketch.place(King.of(White), self.king_squares())?;
        match self {
            Self::From(kind, files, ranks) => {
                let checker = king.offset(files, ranks)?;
                sketch.put(checker, kind.of(Black))?;
                sketch.reserve(attacks::between(king, checker))
            }
            Self::Captured { checker, by } => {
                let checker = sketch.attack(king, checker.of(Black))?;
                (by == King || sketch.attack(checker, by.of(White)).is_some()).then_some(())
            }
            Self::Blocked { checker, by: Pawn } => block_with_pawn(sketch, king, checker, 1),
            Self::BlockedByDoubleStep(checker) => block_with_pawn(sketch, king, checker, 2),
            Self::Blocked { checker, by } => {
                let gap = attacks::between(king, sketch.attack(king, checker.of(Black))?);
                let square = sketch.rng.choice(gap)?;
                sketch.attack(square, by.of(White)).map(drop)
            }
            Self::Double(kinds) => kinds.into_iter().try_for_each(|kind| {
                let (checker, taker) = (sketch.attack(king, kind.of(Black))?, sketch.choose(&MEN));
                sketch.attack(checker, taker.of(White)).map(drop)
            }),
            Self::Barred { step, by, captures } => {
                let square = Bitboard::from(king).step(step).first()?;
                if captures { sketch.put_any(square, Black) } else { sketch.reserve(square) }?;
                sketch.attack(square, by.of(Black)).map(drop)
            }
            Self::Checkmate | Self::Stalemate => hem_in(sketch, king, self == Self::Checkmate),
        }
    }
}

impl Check {
    fn from(kind: PieceKind, king: Square, checker: Square) -> Self {
        let files = checker.file().index() as i8 - king.file().index() as i8;
        Self::From(kind, files, checker.rank().index() as i8 - king.rank().index() as i8)
    }

    fn answer(checker: PieceKind, square: Square, mv: Move) -> Self {
        match mv.kind() {
            by if mv.to() == square || mv.is_en_passant() => Self::Captured { checker, by },
            Pawn if mv.from().distance(mv.to()) == 2 => Self::BlockedByDoubleStep(checker),
            by => Self::Blocked { checker, by },
        }
    }

    fn king_squares(self) -> Bitboard {
        match self {
            Self::From(_, files, ranks) => {
                Square::ALL.into_iter().filter(|king| king.offset(files, ranks).is_some()).collect()
            }
            Self::Checkmate | Self::Stalemate => Bitboard::BACK_RANKS,
            _ => Bitboard::FULL,
        }
    }
}

fn block_with_pawn(sketch: &mut Sketch, king: Square, checker: PieceKind, steps: i8) -> Option<()> {
    let gap = attacks::between(king, sketch.attack(king, checker.of(Black))?);
    let square = sketch.rng.choice(if steps == 2 { gap & Rank::Fourth } else { gap })?;
    let pawn = square.offset(0, -steps)?;
    sketch.put(pawn, Pawn.of(White))?;
    sketch.reserve(attacks::between(pawn, square))
}

fn hem_in(sketch: &mut Sketch, king: Square, with_check: bool) -> Option<()> {
    sketch.bystanders = 0;
    for square in attacks::king(king) | with_check.then_some(king) {
        let board = sketch.setup.board;
        if board.attackers(square, Black, board.occupied()).is_empty() {
            let kind = sketch.choose(&MEN[1..]);
            sketch.attack(square, kind.of(Black))?;
        }
    }
    Some(())
}
