//! The terms that depend on what the pieces attack.
//!
//! Everything here is inlined, so that it is compiled for each colour and each back end.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, PieceKind, Position, Rank, Square, attacks};

use super::terms::*;
use crate::spans::files_of;

#[inline(always)]
pub(super) fn tally(position: &Position, passed: Bitboard, tally: &mut impl Tally) {
    let (mut white, mut black) =
        (Army::new(position, Color::White), Army::new(position, Color::Black));
    white.deploy(&black, tally);
    black.deploy(&white, tally);
    white.engage(&black, passed, tally);
    black.engage(&white, passed, tally);
}

/// One side, and the squares that it attacks.
struct Army<'a> {
    position: &'a Position,
    board: &'a Board,
    color: Color,
    king: Square,
    attacks_by: [Bitboard; 6],
    attacks: Bitboard,
    attacks_twice: Bitboard,
    king_attackers: usize,
}

impl<'a> Army<'a> {
    /// With the attacks of the pawns and the king only.
    #[inline(always)]
    fn new(position: &'a Position, color: Color) -> Self {
        let (board, king) = (position.board(), position.king(color));
        let by_pawns = attacks::pawns(color, board.pieces(color, Pawn));
        let (by_king, none) = (attacks::king(king), Bitboard::EMPTY);
        Self {
            position,
            board,
            color,
            king,
            attacks_by: [by_pawns, none, none, none, none, by_king],
            attacks: by_pawns | by_king,
            attacks_twice: by_pawns & by_king,
            king_attackers: 0,
        }
    }

    #[inline(always)]
    fn pieces(&self, kind: PieceKind) -> Bitboard {
        self.board.pieces(self.color, kind)
    }

    #[inline(always)]
    fn attacks_by(&self, kind: PieceKind) -> Bitboard {
        self.attacks_by[kind.index()]
    }

    /// The knights, bishops, rooks and queens.
    #[inline(always)]
    fn officers(&self) -> Bitboard {
        self.board.by_color(self.color) & !self.pieces(Pawn) & !self.pieces(King)
    }

    #[inline(always)]
    fn count(&self, term: Term, index: usize, squares: Bitboard, tally: &mut impl Tally) {
        tally.add(self.color, term, index, squares.len() as i32);
    }

    /// Finds what each piece attacks, and tallies how well it stands.
    #[inline(always)]
    fn deploy(&mut self, enemy: &Self, tally: &mut impl Tally) {
        self.mobility(Knight, KNIGHT_MOBILITY, enemy, tally);
        self.mobility(Bishop, BISHOP_MOBILITY, enemy, tally);
        self.mobility(Rook, ROOK_MOBILITY, enemy, tally);
        self.mobility(Queen, QUEEN_MOBILITY, enemy, tally);
        self.posts(enemy, tally);
    }

    #[inline(always)]
    fn mobility(&mut self, kind: PieceKind, term: Term, enemy: &Self, tally: &mut impl Tally) {
        let occupied = self.board.occupied();
        let blocked_pawns = self.pieces(Pawn) & occupied.step(enemy.color.forward());
        let useful = !(blocked_pawns | self.pieces(King) | enemy.attacks_by(Pawn));
        // A piece in a battery bears on the squares beyond its partner.
        let blockers = match kind {
            Bishop => occupied ^ self.pieces(Queen),
            Rook => occupied ^ self.pieces(Queen) ^ self.pieces(Rook),
            _ => occupied,
        };
        for square in self.pieces(kind) {
            let reach = match kind {
                Knight => attacks::knight(square),
                Bishop => attacks::bishop(square, blockers),
                Rook => attacks::rook(square, blockers),
                _ => attacks::bishop(square, blockers) | attacks::rook(square, blockers),
            };
            self.attacks_twice |= self.attacks & reach;
            self.attacks |= reach;
            self.attacks_by[kind.index()] |= reach;
            tally.add(self.color, term, (reach & useful).len(), 1);

            let near_king = reach & enemy.attacks_by(King);
            self.king_attackers += usize::from(near_king.any());
            self.count(KING_ZONE_ATTACK, kind.index(), near_king, tally);
        }
    }

    #[inline(always)]
    fn posts(&self, enemy: &Self, tally: &mut impl Tally) {
        let (pawns, knights, bishops) =
            (self.pieces(Pawn), self.pieces(Knight), self.pieces(Bishop));
        tally.add(self.color, BISHOP_PAIR, 0, bishops.has_several().into());
        for shade in [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES] {
            let in_the_way = (bishops & shade).len() * (pawns & shade).len();
            tally.add(self.color, BISHOP_PAWNS, 0, in_the_way as i32);
        }

        let rank = |rank: Rank| Bitboard::rank(rank.relative_to(self.color));
        let advanced = rank(Rank::Fourth) | rank(Rank::Fifth) | rank(Rank::Sixth);
        let outposts = advanced & self.attacks_by(Pawn) & !enemy.attacks_by(Pawn);
        self.count(OUTPOST, 0, knights & outposts, tally);
        self.count(OUTPOST, 1, bishops & outposts, tally);
        let behind_pawns = self.board.by_kind(Pawn).step(enemy.color.forward());
        self.count(MINOR_BEHIND_PAWN, 0, (knights | bishops) & behind_pawns, tally);

        let (rooks, opposed) = (self.pieces(Rook) & !files_of(pawns), files_of(enemy.pieces(Pawn)));
        self.count(ROOK_FILE, 0, rooks & opposed, tally);
        self.count(ROOK_FILE, 1, rooks & !opposed, tally);
    }

    /// Tallies the terms that need both sides' attacks.
    #[inline(always)]
    fn engage(&self, enemy: &Self, passed: Bitboard, tally: &mut impl Tally) {
        self.threats(enemy, tally);
        self.king_attack(enemy, tally);
        self.passed_pawns(enemy, passed, tally);
    }

    #[inline(always)]
    fn threats(&self, enemy: &Self, tally: &mut impl Tally) {
        let (officers, forward) = (enemy.officers(), self.color.forward());
        self.count(THREAT_BY_PAWN, 0, officers & self.attacks_by(Pawn), tally);
        let safe = !enemy.attacks_by(Pawn) & (self.attacks | !enemy.attacks);
        let pushes = self.pieces(Pawn).step(forward) & !self.board.occupied() & safe;
        self.count(THREAT_BY_PUSH, 0, officers & attacks::pawns(self.color, pushes), tally);

        let loose = self.board.by_color(enemy.color) & !enemy.attacks_by(Pawn);
        let by_minor = self.attacks_by(Knight) | self.attacks_by(Bishop);
        let by_minor = by_minor & (loose | enemy.pieces(Rook) | enemy.pieces(Queen));
        let by_rook = self.attacks_by(Rook) & (loose | enemy.pieces(Queen));
        for victim in [Pawn, Knight, Bishop, Rook, Queen] {
            let victims = self.board.by_kind(victim);
            self.count(THREAT_BY_MINOR, victim.index(), by_minor & victims, tally);
            self.count(THREAT_BY_ROOK, victim.index(), by_rook & victims, tally);
        }

        let undefended = self.attacks & !enemy.attacks;
        self.count(HANGING, 0, undefended & enemy.pieces(Pawn), tally);
        self.count(HANGING, 1, undefended & officers, tally);
    }

    #[inline(always)]
    fn king_attack(&self, enemy: &Self, tally: &mut impl Tally) {
        let has_queen = usize::from(self.pieces(Queen).any());
        tally.add(self.color, KING_ATTACKERS, 5 * has_queen + self.king_attackers.min(4), 1);
        let weak = enemy.attacks_by(King) & self.attacks & !enemy.attacks_twice;
        self.count(KING_ZONE_WEAK, 0, weak, tally);

        let (occupied, open) = (self.board.occupied(), !self.board.by_color(self.color));
        let safe = !enemy.attacks | weak & self.attacks_twice;
        let diagonal = attacks::bishop(enemy.king, occupied);
        let straight = attacks::rook(enemy.king, occupied);
        let mut checks_by = |kind: PieceKind, checking: Bitboard| {
            let checks = checking & self.attacks_by(kind) & open;
            self.count(SAFE_CHECK, kind.index(), checks & safe, tally);
            self.count(UNSAFE_CHECK, kind.index(), checks & !safe, tally);
        };
        checks_by(Knight, attacks::knight(enemy.king));
        checks_by(Bishop, diagonal);
        checks_by(Rook, straight);
        checks_by(Queen, diagonal | straight);
    }

    #[inline(always)]
    fn passed_pawns(&self, enemy: &Self, passed: Bitboard, tally: &mut impl Tally) {
        let occupied = self.board.occupied();
        for pawn in passed & self.board.by_color(self.color) {
            let rank = pawn.rank().relative_to(self.color).index();
            let next = Bitboard::from(pawn).step(self.color.forward());
            self.count(PASSED_BLOCKED, rank, next & occupied, tally);
            self.count(PASSED_FREE, rank, next & !occupied & !enemy.attacks, tally);
            if enemy.officers().is_empty() {
                let goal = Square::new(pawn.file(), enemy.color.back_rank());
                let head_start = usize::from(self.position.side_to_move() == enemy.color);
                let wins_race = (7 - rank).min(5) + head_start < enemy.king.distance(goal).into();
                tally.add(self.color, PASSED_UNSTOPPABLE, 0, wins_race.into());
            }
        }
    }
}
