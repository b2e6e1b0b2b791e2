//! Making a script smaller for as long as it shows its fault.

use plyforge_movegen::{Bitboard, PieceKind, Position};
use plyforge_uci::Root;

use crate::positions::{edited, is_in_play, replay, spelt};
use crate::script::{Search, Step};

/// Leaves out runs of items, from long ones down to single ones.
pub(crate) fn fewer<T: Clone>(mut items: Vec<T>, mut shows: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut run = items.len();
    while run > 0 {
        let mut start = 0;
        while start < items.len() {
            let rest = [&items[..start], &items[items.len().min(start + run)..]].concat();
            if shows(&rest) {
                items = rest;
            } else {
                start += run;
            }
        }
        run = if run == 1 { 0 } else { run.div_ceil(2) };
    }
    items
}

/// Leaves out steps and moves and, if the position itself is of no account, pieces.
pub(crate) fn simpler(steps: Vec<Step>, mut shows: impl FnMut(&[Step]) -> bool) -> Vec<Step> {
    let mut steps = fewer(steps, &mut shows);
    for at in (0..steps.len()).rev() {
        let Step::Search(search) = steps[at].clone() else { continue };
        let mut search = *search;
        // Whatever shows the fault is kept at once.
        let mut keeps = |search: Search| {
            let mut trial = steps.clone();
            trial[at] = search.into();
            shows(&trial).then(|| steps = trial).is_some()
        };
        search.during = fewer(search.during.clone(), |during| keeps(search.clone().during(during)));
        let mut keeps = |root: &Root| keeps(Search { root: root.clone(), ..search.clone() });
        if *search.root.position() == Position::START || !keeps(&Root::new(Position::START)) {
            let root = fewer_moves(search.root.clone(), &mut keeps);
            fewer_pieces(root, &mut keeps);
        }
    }
    steps
}

/// Takes the first moves into the FEN.
fn fewer_moves(mut root: Root, keeps: &mut impl FnMut(&Root) -> bool) -> Root {
    let mut run = root.moves().len();
    while run > 0 {
        let (first, rest) = root.moves().split_at(run);
        let shorter = Root::after(*Root::after(*root.start(), first).position(), rest);
        if keeps(&shorter) {
            root = shorter;
        } else {
            run /= 2;
        }
        run = run.min(root.moves().len());
    }
    root
}

fn fewer_pieces(root: Root, keeps: &mut impl FnMut(&Root) -> bool) {
    let board = root.start().board();
    let pieces = board.occupied() ^ board.by_kind(PieceKind::King);
    fewer(pieces.into_iter().collect(), |kept| {
        let gone = pieces ^ kept.iter().copied().collect::<Bitboard>();
        let start = edited(root.start(), |setup| {
            for square in gone {
                setup.board.remove(square);
            }
            setup.castling_rooks &= !gone;
        });
        let smaller = start.and_then(|start| replay(start, spelt(&root)));
        smaller.is_some_and(|root| is_in_play(root.position()) && keeps(&root))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_needed_stays() {
        let needs_both = |items: &[u32]| items.contains(&3) && items.contains(&77);
        assert_eq!(fewer((0..100).collect(), needs_both), [3, 77]);
    }
}
