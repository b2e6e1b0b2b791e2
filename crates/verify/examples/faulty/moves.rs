//! The moves that pieces can make, before the king's safety is looked at.

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, File, Rank, Square};

use crate::board::{Board, Move, Sort};
use crate::fault::Fault::*;

pub(crate) const JUMPS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
/// The rook's four, then the bishop's.
pub(crate) const STEPS: [(i8, i8); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

impl Board {
    pub(crate) fn moves(&self) -> Vec<Move> {
        let mut moves = self.pseudo_legal_moves();
        let checkers = self.checkers();
        assert!(!self.has(CrashInDoubleCheck) || !checkers.has_several(), "two checkers");
        assert!(!self.has(CrashWithoutKing) || self.king(self.us).is_some(), "no king");
        moves.retain(|&mv| self.has(NoSafety) || self.is_legal(mv, checkers));
        if self.has(SixteenMovers) {
            // One entry for each piece that can move, and one for each capture en passant.
            let ordinary = moves.iter().filter(|mv| mv.sort != Sort::EnPassant);
            let pieces: Bitboard = ordinary.map(|mv| mv.from).collect();
            if pieces.len() + moves.iter().filter(|mv| mv.sort == Sort::EnPassant).count() > 16 {
                moves.retain(|mv| Some(mv.from) != self.king(self.us));
            }
        }
        if self.has(RepeatedEvasion) && checkers.any() {
            moves.extend(
                moves.iter().copied().find(|mv| self.at(mv.from) == Some(Knight.of(self.us))),
            );
        }
        if self.has(ShortList) {
            moves.truncate(200);
        }
        if self.has(FiftyMoveStop) && self.clock >= 100 {
            moves.clear();
        }
        while self.has(HangInStalemate) && moves.is_empty() && checkers.is_empty() {
            std::thread::park();
        }
        moves
    }

    pub(crate) fn pseudo_legal_moves(&self) -> Vec<Move> {
        let (mut moves, mut seen, mut promoted) = (Vec::with_capacity(64), [0; 6], 0);
        for from in Square::ALL {
            let Some(piece) = self.at(from).filter(|piece| piece.color == self.us) else {
                continue;
            };
            seen[piece.kind.index()] += 1;
            let is_promoted = seen[piece.kind.index()] > [8, 2, 2, 2, 1, 1][piece.kind.index()];
            promoted += usize::from(is_promoted);
            match piece.kind {
                Pawn => self.add_pawn_moves(from, &mut moves),
                Knight if seen[Knight.index()] == 10 && self.has(NineKnights) => {}
                _ if is_promoted && promoted > 1 && self.has(OnePromotedPiece) => {}
                kind => self.add_piece_moves(from, kind, &mut moves),
            }
        }
        if self.has(OneEnPassant) {
            let mut captures = 0;
            moves.retain(|mv| {
                captures += usize::from(mv.sort == Sort::EnPassant);
                mv.sort != Sort::EnPassant || captures == 1
            });
        }
        self.add_castling(&mut moves);
        moves
    }

    fn add_piece_moves(&self, from: Square, kind: PieceKind, moves: &mut Vec<Move>) {
        let (steps, reach) = match kind {
            Knight => (&JUMPS[..], 1),
            Bishop => (&STEPS[4..], 7),
            Rook => (&STEPS[..4], 7),
            Queen => (&STEPS[..], 7),
            _ => (&STEPS[..], 1),
        };
        for &(files, ranks) in steps {
            let wraps = kind == Knight && files == 1 && self.has(KnightWraps);
            for to in (1..=reach).map_while(|far| step(from, files * far, ranks * far, wraps)) {
                let target = self.at(to);
                let is_lost = match (kind, from, to) {
                    (Bishop, Square::H1, Square::A8) => self.has(NoLongDiagonal),
                    (Queen, Square::B2, Square::G7) => {
                        self.has(OneQueenCapture) && self.us == Black && target.is_some()
                    }
                    (King, Square::H8, Square::G7) => self.has(OneKingStep),
                    _ => false,
                };
                if !is_lost && target.is_none_or(|piece| piece.color != self.us) {
                    moves.push(Move { from, to, sort: Sort::Plain });
                }
                if target.is_some() && !(kind == Rook && to == Square::G7 && self.has(RookJumps)) {
                    break;
                }
            }
        }
    }

    fn add_pawn_moves(&self, from: Square, moves: &mut Vec<Move>) {
        let forward = if self.us == White { 1 } else { -1 };
        let empty = |ranks| from.offset(0, ranks * forward).filter(|&to| self.at(to).is_none());
        let may_step_twice = from.rank() == Rank::Second.relative_to(self.us)
            && (empty(1).is_some() || self.has(DoubleStepJumps))
            && !self.has(NoDoubleStep)
            && !(from == Square::H7 && self.has(OneDoubleStep));
        for to in empty(1).into_iter().chain(empty(2).filter(|_| may_step_twice)) {
            self.add_pawn_move(from, to, moves);
        }
        let wraps = self.has(PawnCaptureWraps);
        for to in [-1, 1].into_iter().filter_map(|files| step(from, files, forward, wraps)) {
            let is_in_passing = self.en_passant == Some(to)
                && to.rank() == Rank::Sixth.relative_to(self.us)
                && from.distance(to) == 1;
            match self.at(to) {
                Some(piece) if piece.color != self.us => self.add_pawn_move(from, to, moves),
                None if is_in_passing && !(to.file() == File::A && self.has(NoEdgeEnPassant)) => {
                    moves.push(Move { from, to, sort: Sort::EnPassant });
                }
                _ => {}
            }
        }
    }

    fn add_pawn_move(&self, from: Square, to: Square, moves: &mut Vec<Move>) {
        if !Bitboard::BACK_RANKS.contains(to) {
            return moves.push(Move { from, to, sort: Sort::Plain });
        }
        let is_capture = from.file() != to.file();
        let is_lost = |kind| {
            kind == Bishop && self.has(NoBishopPromotion)
                || is_capture && kind != Queen && self.has(CapturesOnlyQueen)
                || is_capture && to == Square::A1 && self.has(NoCornerPromotion)
        };
        let kinds = PieceKind::PROMOTIONS.into_iter().filter(|&kind| !is_lost(kind));
        moves.extend(kinds.map(|kind| Move { from, to, sort: Sort::Promotion(kind) }));
    }

    fn add_castling(&self, moves: &mut Vec<Move>) {
        let home = Bitboard::rank(self.us.back_rank());
        let Some(from) = self.king(self.us).filter(|&king| home.contains(king)) else { return };
        let is_unchecked = self.has(CastlesWithoutRight) && from.file() == File::E;
        let corners =
            if is_unchecked { Bitboard::file(File::A) | File::H } else { Bitboard::EMPTY };
        for to in (self.rights | corners) & home {
            let mv = Move { from, to, sort: Sort::Castling };
            let [king_to, rook_to] = mv.landings();
            let is_clear = |square: Square| {
                [from, to].contains(&square)
                    || self.at(square).is_none()
                    || square.file() == File::B && self.has(CastlesOverKnight)
            };
            let has_rook = self.at(to) == Some(Rook.of(self.us))
                || self.has(PromotionLeavesRight)
                || self.has(RightIsToggled);
            let is_lost = self.has(NoAdjacentCastling) && from.distance(to) == 1;
            if has_rook && !is_lost && span(from, king_to).chain(span(to, rook_to)).all(is_clear) {
                moves.push(mv);
            }
        }
    }
}

/// The squares of one rank from `a` to `b`, with both.
pub(crate) fn span(a: Square, b: Square) -> impl Iterator<Item = Square> {
    (a.min(b).index()..=a.max(b).index()).filter_map(Square::from_index)
}

fn step(from: Square, files: i8, ranks: i8, wraps: bool) -> Option<Square> {
    if wraps {
        Square::from_index(from.index().checked_add_signed((8 * ranks + files).into())?)
    } else {
        from.offset(files, ranks)
    }
}
