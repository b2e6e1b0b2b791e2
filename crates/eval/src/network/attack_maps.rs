//! The squares that each side attacks, by the kind of piece.
//!
//! Sliders are followed by Kogge-Stone fills, four sets at a time. Unlike a loop over the pieces,
//! that takes no branch and reads no table.

use plyforge_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Board, Color, File, PieceKind, attacks};

/// What one side attacks. A piece in a battery bears on the squares beyond its queen, and a queen
/// on those beyond her partner.
#[derive(Clone, Copy)]
pub(super) struct AttackMap {
    by_kind: [Bitboard; 6],
    pub(super) all: Bitboard,
    pub(super) twice: Bitboard,
}

/// White's bishops or rooks, White's queens, and the same two of Black's.
type Lanes = [u64; 4];

#[derive(Clone, Copy, Default)]
struct Rays {
    all: Lanes,
    twice: Lanes,
}

const ANYWHERE: u64 = u64::MAX;
const OFF_A: u64 = !Bitboard::file(File::A).0;
const OFF_H: u64 = !Bitboard::file(File::H).0;

impl AttackMap {
    /// White's and Black's.
    #[inline(always)]
    pub(super) fn both(board: &Board) -> [Self; 2] {
        let (mut diagonal, mut straight) = (Rays::default(), Rays::default());
        let (sliders, open) = lanes(board, Bishop);
        diagonal.add::<9, OFF_A>(sliders, open);
        diagonal.add::<7, OFF_H>(sliders, open);
        diagonal.add::<-7, OFF_A>(sliders, open);
        diagonal.add::<-9, OFF_H>(sliders, open);
        let (sliders, open) = lanes(board, Rook);
        straight.add::<8, ANYWHERE>(sliders, open);
        straight.add::<-8, ANYWHERE>(sliders, open);
        straight.add::<1, OFF_A>(sliders, open);
        straight.add::<-1, OFF_H>(sliders, open);
        // Having to store them, the compiler fills a vector with the lanes.
        let (diagonal, straight) = std::hint::black_box((diagonal, straight));
        [
            Self::new(board, Color::White, &diagonal, &straight),
            Self::new(board, Color::Black, &diagonal, &straight),
        ]
    }

    #[inline(always)]
    fn new(board: &Board, side: Color, diagonal: &Rays, straight: &Rays) -> Self {
        let (pieces, queens) = (2 * side.index(), 2 * side.index() + 1);
        let by_kind = [
            attacks::pawns(side, board.pieces(side, Pawn)),
            attacks::knights(board.pieces(side, Knight)),
            Bitboard(diagonal.all[pieces]),
            Bitboard(straight.all[pieces]),
            Bitboard(diagonal.all[queens] | straight.all[queens]),
            attacks::kings(board.pieces(side, King)),
        ];
        let (mut all, mut twice) = (Bitboard::EMPTY, Bitboard(straight.twice[pieces]));
        for squares in by_kind {
            twice |= all & squares;
            all |= squares;
        }
        Self { by_kind, all, twice }
    }

    #[inline(always)]
    pub(super) fn by(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }
}

/// The sliders that move as `kind` does, and the squares through which each set sees.
#[inline(always)]
fn lanes(board: &Board, kind: PieceKind) -> (Lanes, Lanes) {
    let of = |side, kind| board.pieces(side, kind).0;
    let (white, white_queens) = (of(Color::White, kind), of(Color::White, Queen));
    let (black, black_queens) = (of(Color::Black, kind), of(Color::Black, Queen));
    let empty = !board.occupied().0;
    let open = [empty | white_queens, empty | white, empty | black_queens, empty | black];
    ([white, white_queens, black, black_queens], open)
}

impl Rays {
    /// Adds the rays that go so many squares a step, and whose steps may end on `LANDING`.
    #[inline(always)]
    fn add<const STEP: i32, const LANDING: u64>(&mut self, sliders: Lanes, open: Lanes) {
        let shift = |bits: u64, by: i32| if by > 0 { bits << by } else { bits >> -by };
        for lane in 0..4 {
            let (mut reached, mut open) = (sliders[lane], open[lane] & LANDING);
            for steps in [1, 2, 4] {
                reached |= open & shift(reached, steps * STEP);
                open &= shift(open, steps * STEP);
            }
            let attacked = shift(reached, STEP) & LANDING;
            self.twice[lane] |= self.all[lane] & attacked;
            self.all[lane] |= attacked;
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_movegen::Position;

    use super::*;

    #[test]
    fn the_fills_agree_with_a_lookup_for_each_piece() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut position = Position::START;
        for _ in 0..3000 {
            let mv = rng.choice(position.legal_moves()).filter(|_| position.fullmove_number() < 80);
            position = mv.map_or(Position::START, |mv| position.after(mv));
            let (board, mut expected) = (position.board(), [[Bitboard::EMPTY; 6]; 2]);
            for (square, piece) in board.iter() {
                let past = |kind| board.occupied() & !board.pieces(piece.color, kind);
                expected[piece.color.index()][piece.kind.index()] |= match piece.kind {
                    Queen => {
                        attacks::bishop(square, past(Bishop)) | attacks::rook(square, past(Rook))
                    }
                    _ => attacks::of(piece, square, past(Queen)),
                };
            }
            assert_eq!(AttackMap::both(board).map(|map| map.by_kind), expected, "{position}");
        }
    }
}
