//! The names of the weights. Ranks are counted from the owner's side, and from zero.

use plyforge_movegen::Color;

use super::weight::Weight;
use super::weights::WEIGHTS;

const _: () = assert!(WEIGHTS.len() == WEIGHT_COUNT, "each term needs its rows in weights.rs");

/// A run of related weights, such as one for each rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// Its name in the source.
    pub name: &'static str,
    /// The place of its first weight among all the weights.
    pub start: usize,
    /// How many weights it has.
    pub len: usize,
}

/// Lays the terms end to end.
macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident[$len:expr];)*) => {
        terms!(@from 0; $($(#[$doc])* $name[$len];)*);

        /// Every term, in the order of the weights.
        pub const TERMS: &[Term] = &[$($name),*];
    };
    (@from $start:expr; $(#[$doc:meta])* $name:ident[$len:expr]; $($rest:tt)*) => {
        $(#[$doc])*
        pub(crate) const $name: Term = Term { name: stringify!($name), start: $start, len: $len };
        terms!(@from $name.start + $len; $($rest)*);
    };
    (@from $end:expr;) => {
        pub(crate) const WEIGHT_COUNT: usize = $end;
    };
}

terms! {
    /// By kind.
    MATERIAL[6];
    /// By kind, rank, and distance from the nearer side of the board.
    SQUARES[6 * 8 * 4];
    /// Having the move.
    TEMPO[1];

    /// A pawn that no pawn can stop, by rank.
    PASSED[8];
    /// A pawn beside another, by rank.
    PHALANX[8];
    /// A pawn that another defends, by rank.
    SUPPORTED[8];
    /// A pawn with none on the next files: on an open file, then facing a pawn.
    ISOLATED[2];
    /// A pawn left behind its neighbours, whose way a pawn guards: as `ISOLATED`.
    BACKWARD[2];
    /// A pawn behind another.
    DOUBLED[1];
    /// For each step from its own king to the square before a passed pawn, by the pawn's rank.
    PASSED_OWN_KING[8];
    /// The same for the enemy king.
    PASSED_ENEMY_KING[8];
    /// The rank of the nearest own pawn, or 0 for none: beside the king's file, then on it.
    SHELTER[2 * 8];
    /// The rank of the nearest enemy pawn on those files, or 0 for none: free, then blocked.
    STORM[2 * 8];

    /// By the number of useful squares.
    KNIGHT_MOBILITY[9];
    /// As for the knight.
    BISHOP_MOBILITY[14];
    /// As for the knight.
    ROOK_MOBILITY[15];
    /// As for the knight.
    QUEEN_MOBILITY[28];
    /// Two bishops or more.
    BISHOP_PAIR[1];
    /// For each own pawn on the colour of a bishop's square.
    BISHOP_PAWNS[1];
    /// A knight, then a bishop, in the enemy's half with a pawn's support.
    OUTPOST[2];
    /// A knight or a bishop right behind a pawn.
    MINOR_BEHIND_PAWN[1];
    /// A rook on a file with no own pawn: half open, then open.
    ROOK_FILE[2];

    /// A passed pawn with a piece before it, by rank.
    PASSED_BLOCKED[8];
    /// A passed pawn that can step to a square that is not attacked, by rank.
    PASSED_FREE[8];
    /// A passed pawn that the enemy king, with no piece to help it, cannot catch.
    PASSED_UNSTOPPABLE[1];

    /// A pawn attacks a piece.
    THREAT_BY_PAWN[1];
    /// A pawn can step safely to attack a piece.
    THREAT_BY_PUSH[1];
    /// A knight or a bishop attacks what no pawn defends, or a major piece: by the victim's kind.
    THREAT_BY_MINOR[5];
    /// A rook attacks what no pawn defends, or a queen: by the victim's kind.
    THREAT_BY_ROOK[5];
    /// An attack on an undefended pawn, then piece.
    HANGING[2];

    /// For each attack on a square next to the enemy king, by the kind that attacks.
    KING_ZONE_ATTACK[5];
    /// By the number of pieces that attack those squares: without a queen, then with one.
    KING_ATTACKERS[2 * 5];
    /// For each of those squares that is attacked, and that only the king defends.
    KING_ZONE_WEAK[1];
    /// A check from a square that is not defended, by kind.
    SAFE_CHECK[5];
    /// A check from a square that is, by kind.
    UNSAFE_CHECK[5];
}

/// Takes the terms that apply to a position: the evaluator sums them, and a tuner lists them.
pub(crate) trait Tally {
    /// Counts the weight at `index` of `term`, `count` times, in favour of `color`.
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        debug_assert!(index < term.len, "{} has no weight {index}", term.name);
        self.add_for_white(term.start + index, if color == Color::White { count } else { -count });
    }

    fn add_for_white(&mut self, weight: usize, count: i32);
}

impl Tally for Weight {
    #[inline(always)]
    fn add_for_white(&mut self, weight: usize, count: i32) {
        *self += WEIGHTS[weight] * count;
    }
}
