//! Walking the last plies: each batch's moves are stacked, and come back as full batches.

use plyforge_movegen::{Color, Position};

use super::batch::Batch;
use super::breakdown::Classes;
use super::calm::CalmMoves;
use super::generate::{MakeAll, generate};
use super::move_stack::{MoveStack, with_storage};
use super::replies::count_replies;
use super::safety::Safety;
use super::sets::Counts;
use crate::Stats;
use crate::backend::{Kernel, Lanes};

/// Deep enough to keep the lanes full, and shallow enough to finish in a moment.
pub(crate) const MAX_KERNEL_DEPTH: u32 = 4;

/// The number of leaves at a depth from 2 to [`MAX_KERNEL_DEPTH`].
pub(crate) struct Leaves<'a>(pub(crate) &'a Position, pub(crate) u32);

/// The leaves at a depth from 1 to [`MAX_KERNEL_DEPTH`], classed.
pub(crate) struct Breakdown<'a>(pub(crate) &'a Position, pub(crate) u32);

/// Compiles a block as a function of its own, with the instructions of the back end `L`.
macro_rules! outlined {
    ($work:block) => {
        L::outlined(
            #[inline(always)]
            move || $work,
        )
    };
}

impl Kernel for Leaves<'_> {
    type Output = u64;

    fn run<L: Lanes>(self) -> u64 {
        let Self(position, depth) = self;
        with_storage(|storage| {
            outlined!({
                let mut leaves = TwoPlies(Counts::<L>::zero());
                descend(&Batch::new(position), depth - 2, MoveStack::new(storage), &mut leaves);
                leaves.0.total()
            })
        })
    }
}

impl Kernel for Breakdown<'_> {
    type Output = Stats;

    fn run<L: Lanes>(self) -> Stats {
        let Self(position, depth) = self;
        with_storage(|storage| {
            outlined!({
                let mut classes = Classes::<L>::new();
                descend(&Batch::new(position), depth - 1, MoveStack::new(storage), &mut classes);
                classes.total()
            })
        })
    }
}

/// Adds up the end of the tree below the batches that it is given, which have White to move.
trait Finish<L> {
    fn finish(&mut self, batch: &Batch<L>, stack: MoveStack);
}

/// Passes to `end` every position `plies` below those of `batch`.
fn descend<L: Lanes>(batch: &Batch<L>, plies: u32, mut stack: MoveStack, end: &mut dyn Finish<L>) {
    if plies == 0 {
        return end.finish(batch, stack);
    }
    outlined!({
        generate(batch, &mut MakeAll, &mut stack);
        while let Some(moves) = stack.take() {
            descend(&batch.after(&moves).turned(), plies - 1, stack.above(), end);
        }
    });
}

struct TwoPlies<L>(Counts<L>);

impl<L: Lanes> Finish<L> for TwoPlies<L> {
    fn finish(&mut self, batch: &Batch<L>, mut stack: MoveStack) {
        outlined!({
            let mut calm = CalmMoves::new(batch);
            generate(batch, &mut calm, &mut stack);
            self.0 += calm.replies() + replies_to_stacked(batch, stack);
        });
    }
}

#[inline(always)]
fn replies_to_stacked<L: Lanes>(batch: &Batch<L>, mut stack: MoveStack) -> Counts<L> {
    outlined!({
        let mut count = Counts::zero();
        while let Some(moves) = stack.take() {
            let after = batch.after(&moves);
            count += count_replies(&after, &Safety::new(&after, Color::Black));
        }
        count
    })
}

impl<L: Lanes> Finish<L> for Classes<L> {
    fn finish(&mut self, batch: &Batch<L>, stack: MoveStack) {
        outlined!({ self.add(batch, stack) });
    }
}
