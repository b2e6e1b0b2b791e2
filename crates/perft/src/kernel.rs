//! Counts the last plies of a tree with one position in each lane of a register.
//!
//! White always makes the move and Black always replies: before going a ply deeper, the boards are
//! turned round. docs/perft-design.md explains why each shortcut is exact.

mod batch;
mod breakdown;
mod calm;
mod generate;
mod move_stack;
mod replies;
mod safety;
mod sets;
mod tree;

pub(crate) use tree::{Breakdown, Leaves, MAX_KERNEL_DEPTH};

/// Runs `body` for each direction, written out so that every shift is by a constant.
///
/// With `in batch, color`, it skips the directions in which no lane has a slider of that colour.
macro_rules! each_direction {
    (|$way:ident| $body:expr) => {
        each_direction!(@ $way $body; North East South West NorthEast SouthEast SouthWest NorthWest)
    };
    (in $batch:expr, $color:expr, |$way:ident| $body:expr) => {{
        if ($batch.straight & $batch.side($color)).any() {
            each_direction!(@ $way $body; North South East West);
        }
        if ($batch.diagonal & $batch.side($color)).any() {
            each_direction!(@ $way $body; NorthEast SouthWest SouthEast NorthWest);
        }
    }};
    (@ $way:ident $body:expr; $($name:ident)*) => {{$({
        let $way = plyforge_movegen::Direction::$name;
        $body;
    })*}};
}

use each_direction;
