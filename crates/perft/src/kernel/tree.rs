//! Walking the last plies: each batch's moves are stacked, and come back as full batches.

use plyforge_movegen::Color;

use super::batch::Batch;
use super::breakdown::Classes;
use super::calm::CalmMoves;
use super::generate::{MakeAll, generate};
use super::move_stack::{ByOrigin, MoveStack, with_storage};
use super::outlined;
use super::replies::count_replies;
use super::safety::Safety;
use crate::Stats;
use crate::backend::{Kernel, Lanes, MAX_WIDTH};
use crate::packed::Packed;

/// Deep enough to keep the lanes full, and shallow enough to finish in a moment.
pub(crate) const MAX_KERNEL_DEPTH: u32 = 4;

/// The number of leaves at a depth from 2 to [`MAX_KERNEL_DEPTH`].
pub(crate) struct Leaves(pub(crate) Packed, pub(crate) u32);

/// The number of leaves two plies below each position.
pub(crate) struct TwoPlies<'a>(pub(crate) &'a [Packed]);

/// The leaves at a depth from 1 to [`MAX_KERNEL_DEPTH`], classed.
pub(crate) struct Breakdown(pub(crate) Packed, pub(crate) u32);

impl Kernel for Leaves {
    type Output = u64;

    fn run<L: Lanes>(self) -> u64 {
        let Self(position, depth) = self;
        with_storage(|storage| {
            outlined!({
                let (root, mut leaves) = (Batch::<L>::new(&[position]), LeavesByLane::default());
                descend(&root, depth - 2, MoveStack::new(storage), &mut leaves);
                leaves.0.iter().sum()
            })
        })
    }
}

impl Kernel for TwoPlies<'_> {
    type Output = Vec<u128>;

    fn run<L: Lanes>(self) -> Vec<u128> {
        with_storage(|storage| {
            outlined!({
                let mut counts = Vec::with_capacity(self.0.len() + MAX_WIDTH);
                for positions in self.0.chunks(L::WIDTH) {
                    let mut leaves = LeavesByLane::default();
                    leaves.finish(&Batch::<L>::new(positions), MoveStack::new(storage));
                    counts.extend(leaves.0[..L::WIDTH].iter().map(|&count| u128::from(count)));
                }
                counts.truncate(self.0.len());
                counts
            })
        })
    }
}

impl Kernel for Breakdown {
    type Output = Stats;

    fn run<L: Lanes>(self) -> Stats {
        let Self(position, depth) = self;
        with_storage(|storage| {
            outlined!({
                let mut classes = Classes::<L>::new();
                descend(&Batch::new(&[position]), depth - 1, MoveStack::new(storage), &mut classes);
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

/// The leaves two plies below the positions that have been in each lane.
#[derive(Default)]
struct LeavesByLane([u64; MAX_WIDTH]);

impl<L: Lanes> Finish<L> for LeavesByLane {
    fn finish(&mut self, batch: &Batch<L>, mut stack: MoveStack) {
        outlined!({
            let mut calm = CalmMoves::new(batch);
            generate(batch, &mut calm, &mut stack);
            L::load(&self.0).wrapping_add(calm.replies().0).store(&mut self.0);
            self.add_replies_to_stacked(batch, stack);
        });
    }
}

impl LeavesByLane {
    #[inline(always)]
    fn add_replies_to_stacked<L: Lanes>(&mut self, batch: &Batch<L>, mut stack: MoveStack) {
        outlined!({
            let mut replies = ByOrigin::new();
            while let Some(moves) = stack.take() {
                let after = batch.after(&moves);
                replies.add(&moves, count_replies(&after, &Safety::new(&after, Color::Black)));
            }
            replies.add_to(&mut self.0);
        });
    }
}

impl<L: Lanes> Finish<L> for Classes<L> {
    fn finish(&mut self, batch: &Batch<L>, stack: MoveStack) {
        outlined!({ self.add(batch, stack) });
    }
}
