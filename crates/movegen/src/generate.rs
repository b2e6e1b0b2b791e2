//! Generating the legal moves.

use crate::Direction::{NorthEast, NorthWest, SouthEast, SouthWest};
use crate::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::moves::Tag;
use crate::{Bitboard, Color, MoveList, MoveSet, PieceKind, Position, Rank, Square};
use crate::{attacks, backend};

/// Which of the legal moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Every one.
    All,
    /// Those that change the material: captures, en passant and all promotions.
    CapturesAndPromotions,
    /// All the others, castling among them.
    Quiet,
}

impl Position {
    /// Every legal move.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        backend::list(self, Selection::All)
    }

    /// The legal captures and promotions.
    #[inline]
    pub fn captures_and_promotions(&self) -> MoveList {
        backend::list(self, Selection::CapturesAndPromotions)
    }

    /// The legal moves that neither capture nor promote.
    #[inline]
    pub fn quiet_moves(&self) -> MoveList {
        backend::list(self, Selection::Quiet)
    }

    /// The number of legal moves, without listing them.
    pub fn count_legal_moves(&self) -> usize {
        let mut count = 0;
        self.generate(Selection::All, |set| count += set.len());
        count
    }

    /// Whether the side to move is neither mated nor stalemated.
    pub fn has_legal_move(&self) -> bool {
        let mut targets = Bitboard::EMPTY;
        self.generate(Selection::All, |set| targets |= set.targets());
        targets.any()
    }

    /// Passes the selected legal moves to `visit`, a set at a time. A set may be empty.
    ///
    /// The order is the same on every machine, but is not promised to stay between releases.
    #[inline(always)]
    pub fn generate(&self, selection: Selection, visit: impl FnMut(MoveSet)) {
        match self.side_to_move {
            Color::White => Generator::<_, true>::new(self, selection, visit).run(),
            Color::Black => Generator::<_, false>::new(self, selection, visit).run(),
        }
    }
}

struct Generator<'a, Visit, const WHITE: bool> {
    position: &'a Position,
    selection: Selection,
    visit: Visit,
    king: Square,
    pinned: Bitboard,
}

impl<'a, Visit: FnMut(MoveSet), const WHITE: bool> Generator<'a, Visit, WHITE> {
    const US: Color = if WHITE { Color::White } else { Color::Black };
    const LAST_RANK: Bitboard = Bitboard::rank(Rank::Eighth.relative_to(Self::US));

    #[inline(always)]
    fn new(position: &'a Position, selection: Selection, visit: Visit) -> Self {
        let (king, pinned) = (position.king(Self::US), position.pinned(Self::US));
        Self { position, selection, visit, king, pinned }
    }

    #[inline(always)]
    fn run(mut self) {
        let board = &self.position.board;
        let occupied = board.occupied();
        let selected = match self.selection {
            Selection::All => !board.by_color(Self::US),
            Selection::CapturesAndPromotions => board.by_color(!Self::US),
            Selection::Quiet => !occupied,
        };

        let checkers = self.position.checkers;
        if !checkers.has_several() {
            let answers_check = match checkers.first() {
                Some(checker) => attacks::between(self.king, checker) | checker,
                None => Bitboard::FULL,
            };
            self.pawns(answers_check);
            let allowed = selected & answers_check;
            self.pieces(Knight, allowed, attacks::knight);
            self.pieces(Bishop, allowed, |from| attacks::bishop(from, occupied));
            self.pieces(Rook, allowed, |from| attacks::rook(from, occupied));
            self.pieces(Queen, allowed, |from| attacks::queen(from, occupied));
        }
        self.king_steps(selected);
        if self.selection != Selection::Quiet {
            self.en_passant();
        }
        if self.selection != Selection::CapturesAndPromotions {
            self.castling();
        }
    }

    #[inline(always)]
    fn pieces(&mut self, kind: PieceKind, allowed: Bitboard, reach: impl Fn(Square) -> Bitboard) {
        for from in self.position.board.pieces(Self::US, kind) {
            let mut targets = reach(from) & allowed;
            if self.pinned.contains(from) {
                targets &= attacks::line(self.king, from);
            }
            (self.visit)(MoveSet::from_square(Tag::ordinary(kind), from, targets));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, allowed: Bitboard) {
        let board = &self.position.board;
        let (empty, enemies) = (!board.occupied(), board.by_color(!Self::US));
        let forward = Self::US.forward();
        let [west, east] = if WHITE { [NorthWest, NorthEast] } else { [SouthWest, SouthEast] };

        // A pinned pawn keeps only the steps that run along its pin.
        let pawns = board.pieces(Self::US, Pawn);
        let (mut pushers, mut takes_west, mut takes_east) = (pawns, pawns, pawns);
        for pinned in pawns & self.pinned {
            let (pin, pinned) = (attacks::line(self.king, pinned), Bitboard::from(pinned));
            pushers ^= pinned & !pin.step(forward.opposite());
            takes_west ^= pinned & !pin.step(west.opposite());
            takes_east ^= pinned & !pin.step(east.opposite());
        }
        let single = pushers.step(forward) & empty;
        let double = (single & Rank::Third.relative_to(Self::US)).step(forward) & empty & allowed;
        let pushes = (forward.offset(), single & allowed);
        let captures = [
            (west.offset(), takes_west.step(west) & enemies & allowed),
            (east.offset(), takes_east.step(east) & enemies & allowed),
        ];

        if self.selection != Selection::Quiet {
            if ((pushes.1 | captures[0].1 | captures[1].1) & Self::LAST_RANK).any() {
                self.promotions([pushes, captures[0], captures[1]]);
            }
            self.pawn_steps(captures[0]);
            self.pawn_steps(captures[1]);
        }
        if self.selection != Selection::CapturesAndPromotions {
            self.pawn_steps(pushes);
            self.pawn_steps((2 * forward.offset(), double));
        }
    }

    #[inline(always)]
    fn pawn_steps(&mut self, (offset, targets): (i8, Bitboard)) {
        (self.visit)(MoveSet::by_offset(Tag::ordinary(Pawn), offset, targets & !Self::LAST_RANK));
    }

    #[inline(always)]
    fn promotions(&mut self, steps: [(i8, Bitboard); 3]) {
        for (offset, targets) in steps {
            for kind in PieceKind::PROMOTIONS {
                let tag = Tag::promotion(kind);
                (self.visit)(MoveSet::by_offset(tag, offset, targets & Self::LAST_RANK));
            }
        }
    }

    #[inline(always)]
    fn king_steps(&mut self, selected: Bitboard) {
        let board = &self.position.board;
        let steps = attacks::king(self.king) & selected;
        if steps.any() {
            // The king does not shield the square behind it from a slider that checks it.
            let safe = steps & !board.attacked_by(!Self::US, board.occupied() ^ self.king);
            (self.visit)(MoveSet::from_square(Tag::ordinary(King), self.king, safe));
        }
    }

    #[inline(always)]
    fn en_passant(&mut self) {
        let Some(to) = self.position.en_passant else { return };
        for from in self.position.pawns_attacking(to, Self::US) {
            if self.position.en_passant_is_safe(from, to) {
                (self.visit)(MoveSet::from_square(Tag::EN_PASSANT, from, to.into()));
            }
        }
    }

    #[inline(always)]
    fn castling(&mut self) {
        for rook in self.position.castling_rooks & Self::US.back_rank() {
            if self.position.can_castle(rook) {
                (self.visit)(MoveSet::from_square(Tag::CASTLING, self.king, rook.into()));
            }
        }
    }
}
