//! Whether a move leaves the king safe.

use plyforge_movegen::Color::White;
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, File, Square};

use crate::board::{Board, Move, Sort};
use crate::fault::Fault::*;
use crate::moves::{JUMPS, STEPS, span};

impl Board {
    pub(crate) fn checkers(&self) -> Bitboard {
        self.king(self.us).map_or(Bitboard::EMPTY, |king| self.attackers(king))
    }

    pub(crate) fn is_legal(&self, mv: Move, checkers: Bitboard) -> bool {
        let mut after = *self;
        after.shift(mv);
        let threats = after.checkers();
        match self.at(mv.from).map(|piece| piece.kind) {
            _ if mv.sort == Sort::Castling => self.may_castle(mv, &after),
            _ if mv.sort == Sort::EnPassant => self.may_take_in_passing(mv, checkers, threats),
            Some(King) => self.may_step(mv, threats),
            kind => self.may_move(mv, kind, checkers, threats),
        }
    }

    fn may_move(
        &self,
        mv: Move,
        kind: Option<PieceKind>,
        checkers: Bitboard,
        threats: Bitboard,
    ) -> bool {
        let (is_pawn, takes_checker) = (kind == Some(Pawn), checkers.contains(mv.to));
        let is_remote = |square: Square| {
            self.king(self.us).is_some_and(|king| {
                king.index() ^ square.index() == 63 && king.distance(square) == 7
            })
        };
        let is_overlooked = (self.has(PinnedKnightMoves) || self.has(CrashWithoutKing))
            && kind == Some(Knight)
            && checkers.is_empty()
            || self.has(LongPinUnseen) && checkers.is_empty() && threats.into_iter().all(is_remote)
            || self.has(CaptureInDoubleCheck) && takes_checker && checkers.has_several();
        let is_lost = self.has(PinnedPawnFrozen)
            && is_pawn
            && self.at(mv.to).is_some()
            && self.is_pinned(mv.from)
            || self.has(NoDoubleStepBlock)
                && is_pawn
                && mv.from.distance(mv.to) == 2
                && checkers.any()
            || self.has(NoPromotionEvasion) && takes_checker && mv.sort != Sort::Plain;
        (threats.is_empty() || is_overlooked) && !is_lost
    }

    fn may_step(&self, mv: Move, threats: Bitboard) -> bool {
        if self.has(KingShieldsItself) {
            return self.attackers(mv.to).is_empty();
        }
        threats.into_iter().all(|square| {
            self.has(KingsTouch) && self.is_enemy(square, King)
                || self.has(PawnsDoNotDefend)
                    && self.is_enemy(square, Pawn)
                    && self.at(mv.to).is_some()
        })
    }

    fn may_take_in_passing(&self, mv: Move, checkers: Bitboard, threats: Bitboard) -> bool {
        let is_overlooked = self.has(AnyEnPassantInCheck) && threats == checkers
            || self.has(RankPinUnseen) && checkers.is_empty() && !self.is_pinned(mv.from);
        let is_lost = self.has(NoEnPassantInCheck) && checkers.any()
            || self.has(NoPinnedEnPassant) && self.is_pinned(mv.from);
        (threats.is_empty() || is_overlooked) && !is_lost
    }

    fn may_castle(&self, mv: Move, after: &Self) -> bool {
        let [king_to, _] = mv.landings();
        let is_safe = |square| {
            let attackers =
                if square == king_to { after.attackers(square) } else { self.attackers(square) };
            attackers.into_iter().all(|attacker| match square {
                _ if self.has(CastlesPastKing) && self.is_enemy(attacker, King) => true,
                _ if square == king_to => {
                    self.has(CastlesIntoPawn) && self.is_enemy(attacker, Pawn)
                }
                _ if square == mv.from => self.has(CastlesOutOfCheck),
                _ => self.has(CastlesThroughCheck),
            })
        };
        let beside_rook = Square::new(File::B, mv.to.rank());
        let is_lost =
            self.has(RookPathMustBeSafe) && mv.to < mv.from && self.attackers(beside_rook).any();
        let starts_safe = mv.from != king_to || self.checkers().is_empty();
        starts_safe && span(mv.from, king_to).all(is_safe) && !is_lost
    }

    fn is_pinned(&self, square: Square) -> bool {
        let mut without = *self;
        without.set(square, None);
        without.checkers() != self.checkers()
    }

    fn is_enemy(&self, square: Square, kind: PieceKind) -> bool {
        self.at(square) == Some(kind.of(!self.us))
    }

    fn attackers(&self, target: Square) -> Bitboard {
        let forward = if self.us == White { 1 } else { -1 };
        let mut attackers = Bitboard::EMPTY;
        for (files, ranks) in JUMPS {
            attackers |=
                target.offset(files, ranks).filter(|&square| self.is_enemy(square, Knight));
        }
        for (files, ranks) in STEPS {
            let (mut next, mut is_near) = (target.offset(files, ranks), true);
            while let Some(square) = next.filter(|&square| self.at(square).is_none()) {
                (next, is_near) = (square.offset(files, ranks), false);
            }
            let is_straight = files == 0 || ranks == 0;
            attackers |= next.filter(|&square| {
                self.at(square).filter(|piece| piece.color != self.us).is_some_and(|piece| {
                    match piece.kind {
                        Pawn => is_near && !is_straight && ranks == forward,
                        Knight => false,
                        Bishop => !is_straight,
                        Rook => is_straight,
                        Queen => true,
                        King => is_near,
                    }
                })
            });
        }
        attackers
    }
}
