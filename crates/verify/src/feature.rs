//! What is rare about a position: the things that a fault may need, and that classes combine.

use std::fmt;

use plyforge_movegen::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Castling, Color, Position, Rank, attacks};
use plyforge_uci::perft::Query;

/// What a side starts with, beside its king.
pub(crate) const ARMY: [(PieceKind, usize); 5] =
    [(Pawn, 8), (Knight, 2), (Bishop, 2), (Rook, 2), (Queen, 1)];
/// A tree is looked through to this depth; below that, nearly everything turns up somewhere.
const DEEPEST_LOOK: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    CastlingRight,
    /// A right of the side to move, with nothing in the way.
    Castling,
    EnPassantSquare,
    /// A pawn that could take en passant, were its king safe.
    EnPassant,
    /// A pawn of the side to move on its seventh rank.
    Promotion,
    Check,
    DoubleCheck,
    Pin,
    NoMoves,
    /// At least so much of a load.
    Load(Load, usize),
    /// A halfmove clock of at least so much.
    Clock(u32),
    /// A move number of at least so much.
    MoveNumber(u32),
}

/// What a generator keeps in a list of a fixed size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Load {
    Moves,
    /// An entry for each piece that can move, and one for each capture en passant.
    Movers,
    /// The pieces of one kind that the side to move has.
    Pieces(PieceKind),
    /// Either side's pieces beyond those of the start position.
    Promoted,
}

impl Feature {
    pub(crate) fn is_in(self, position: &Position) -> bool {
        let (us, board) = (position.side_to_move(), position.board());
        let pawns = board.pieces(us, Pawn);
        let has_room = |rook| {
            (Castling::new(position.king(us), rook).must_be_empty() & board.occupied()).is_empty()
        };
        match self {
            Self::CastlingRight => position.castling_rooks().any(),
            Self::Castling => {
                (position.castling_rooks() & us.back_rank()).into_iter().any(has_room)
            }
            Self::EnPassantSquare => position.skipped_square().is_some(),
            Self::EnPassant => (attacks::pawns(us, pawns) & position.skipped_square()).any(),
            Self::Promotion => (pawns & Rank::Seventh.relative_to(us)).any(),
            Self::Check => position.is_check(),
            Self::DoubleCheck => position.checkers().has_several(),
            Self::Pin => position.pinned(us).any(),
            Self::NoMoves => !position.has_legal_move(),
            Self::Load(load, least) => load.of(position) >= least,
            Self::Clock(least) => position.halfmove_clock() >= least,
            Self::MoveNumber(least) => position.fullmove_number() >= least,
        }
    }

    /// Whether a generator comes upon it in answering `query`.
    pub(crate) fn is_met_by(self, query: &Query) -> bool {
        positions_met(query).iter().any(|position| self.is_in(position))
    }
}

impl Load {
    pub(crate) fn of(self, position: &Position) -> usize {
        match self {
            Self::Moves => position.count_legal_moves(),
            Self::Movers => {
                let moves = position.legal_moves();
                let ordinary = moves.iter().filter(|mv| !mv.is_en_passant());
                let pieces: Bitboard = ordinary.map(|mv| mv.from()).collect();
                pieces.len() + moves.iter().filter(|mv| mv.is_en_passant()).count()
            }
            Self::Pieces(kind) => position.board().pieces(position.side_to_move(), kind).len(),
            Self::Promoted => {
                let of_side = |color| {
                    let count = |kind| position.board().pieces(color, kind).len();
                    ARMY.into_iter().map(|(kind, usual)| count(kind).saturating_sub(usual)).sum()
                };
                usize::max(of_side(Color::White), of_side(Color::Black))
            }
        }
    }
}

/// The positions in which a generator makes moves or lists them, as far as they are looked at.
pub(crate) fn positions_met(query: &Query) -> Vec<Position> {
    let mut positions: Vec<_> = query.plies().map(|(position, _)| position).collect();
    let mut level = vec![query.end()];
    for _ in 1..query.depth.min(DEEPEST_LOOK + 1) {
        let children = |&position: &Position| {
            position.legal_moves().into_iter().map(move |mv| position.after(mv))
        };
        let next = level.iter().flat_map(children).collect();
        positions.append(&mut level);
        level = next;
    }
    positions.append(&mut level);
    positions
}

/// What follows "when".
impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Self::CastlingRight | Self::Castling => "there is a castling right".to_owned(),
            Self::EnPassantSquare => "there is an en passant square".to_owned(),
            Self::EnPassant => "a pawn can take en passant".to_owned(),
            Self::Promotion => "a pawn can promote".to_owned(),
            Self::Check => "the king is in check".to_owned(),
            Self::DoubleCheck => "the king is in double check".to_owned(),
            Self::Pin => "a piece is pinned".to_owned(),
            Self::NoMoves => "there is no legal move".to_owned(),
            Self::Load(Load::Moves, moves) => format!("there are as many as {moves} legal moves"),
            Self::Load(Load::Movers, movers) => format!(
                "the pieces that can move and the captures en passant come to as many as {movers}"
            ),
            Self::Load(Load::Pieces(kind), count) => {
                format!("a side has as many as {count} {kind}s")
            }
            Self::Load(Load::Promoted, 1) => "a side has a promoted piece".to_owned(),
            Self::Load(Load::Promoted, count) => format!("a side has {count} promoted pieces"),
            Self::Clock(clock) => format!("the halfmove clock is as high as {clock}"),
            Self::MoveNumber(number) => format!("the move number is as high as {number}"),
        })
    }
}
