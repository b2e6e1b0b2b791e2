//! Counts the last plies of a tree with one position in each lane of a register.
//!
//! White always makes the move and Black always replies: before going a ply deeper, the boards are
//! turned round. docs/perft-design.md explains why each shortcut is exact.

mod batch;
mod breakdown;
mod calm;
mod children;
mod generate;
mod move_stack;
mod replies;
mod safety;
mod sets;
mod sliders;
mod threats;
mod tree;

pub(crate) use children::Children;
pub(crate) use tree::{Breakdown, Leaves, MAX_KERNEL_DEPTH, TwoPlies};

/// Runs `body` for each direction, written out so that every shift is by a constant.
///
/// With `in lines`, it skips the directions that are not among those [`Lines`](batch::Lines).
macro_rules! each_direction {
    (|$way:ident| $body:expr) => {
        each_direction!(@ $way $body; North East South West NorthEast SouthEast SouthWest NorthWest)
    };
    (in $lines:expr, |$way:ident| $body:expr) => {{
        let lines = $lines;
        if lines.straight {
            each_direction!(@ $way $body; North South East West);
        }
        if lines.diagonal {
            each_direction!(@ $way $body; NorthEast SouthWest SouthEast NorthWest);
        }
    }};
    (@ $way:ident $body:expr; $($name:ident)*) => {{$({
        let $way = plyforge_movegen::Direction::$name;
        $body;
    })*}};
}

/// Compiles a block as a function of its own, with the instructions of the back end `L`.
macro_rules! outlined {
    ($work:block) => {
        L::outlined(
            #[inline(always)]
            move || $work,
        )
    };
}

use {each_direction, outlined};
