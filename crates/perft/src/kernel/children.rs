//! Making every move of many positions.

use super::batch::Batch;
use super::generate::{MakeAll, generate};
use super::move_stack::{MoveStack, with_storage};
use super::outlined;
use super::sets::Sets;
use crate::backend::{Kernel, Lanes, MAX_WIDTH};
use crate::packed::Reached;

/// Adds to the list the position after each legal move, reached by as many paths as its parent.
pub(crate) struct Children<'a>(pub(crate) &'a [Reached], pub(crate) &'a mut Vec<Reached>);

impl Kernel for Children<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self(parents, children) = self;
        with_storage(|storage| {
            outlined!({
                for parents in parents.chunks(L::WIDTH) {
                    add_children::<L>(parents, MoveStack::new(storage), children);
                }
            });
        });
    }
}

#[inline(always)]
fn add_children<L: Lanes>(parents: &[Reached], mut stack: MoveStack, children: &mut Vec<Reached>) {
    let (mut positions, mut paths) = ([parents[0].position; MAX_WIDTH], [0; MAX_WIDTH]);
    for (lane, parent) in parents.iter().enumerate() {
        (positions[lane], paths[lane]) = (parent.position, parent.paths);
    }
    let (batch, paths) = (Batch::<L>::new(&positions[..parents.len()]), Sets(L::load(&paths)));
    generate(&batch, &mut MakeAll, &mut stack);
    // The last register is padded.
    let end = children.len() + stack.len();
    while let Some(moves) = stack.take() {
        let (positions, mut inherited) = (batch.after(&moves).turned().packed(), [0; MAX_WIDTH]);
        moves.origin_of(paths).0.store(&mut inherited);
        let child = |lane| Reached { position: positions[lane], paths: inherited[lane] };
        children.extend((0..L::WIDTH).map(child));
    }
    children.truncate(end);
}
