//! One query after another, until every class has had one.

use fastrand::Rng;
use plyforge_movegen::Color;

use super::{Atlas, Coverage};
use crate::Query;

/// A class that resists is left for a later pass.
const PASSES: usize = 4;

/// Takes the families in turn, so that the small ones are done first and a slow generator sees
/// something of each.
#[derive(Debug)]
pub(crate) struct Tour {
    aimed_at: Coverage,
    /// For each family, the classes still to be made.
    waiting: Vec<Vec<(usize, Color)>>,
    turn: usize,
}

impl Tour {
    pub(crate) fn new(atlas: &Atlas, rng: &mut Rng) -> Self {
        let shuffled = |count| {
            let mut classes: Vec<_> =
                (0..count).flat_map(|class| Color::ALL.map(|color| (class, color))).collect();
            rng.shuffle(&mut classes);
            classes.repeat(PASSES)
        };
        let waiting = atlas.families.iter().map(|family| family.len()).map(shuffled).collect();
        Self { aimed_at: Coverage::new(atlas), waiting, turn: 0 }
    }

    pub(crate) fn next(&mut self, atlas: &Atlas, rng: &mut Rng) -> Option<Query> {
        while self.waiting.iter().any(|classes| !classes.is_empty()) {
            self.turn = (self.turn + 1) % self.waiting.len();
            let Some((classes, color)) = self.take(atlas.families[self.turn].companions()) else {
                continue;
            };
            if let Some(query) = atlas.realise(&*atlas.families[self.turn], &classes, rng) {
                let query = if color == Color::White { query } else { query.swap_sides() };
                self.aimed_at.record(atlas, &query);
                return Some(query);
            }
        }
        None
    }

    /// The next class that no query has had, with some more for the same board: its neighbours,
    /// which tend to share its pieces, and those next in line.
    fn take(&mut self, companions: usize) -> Option<(Vec<usize>, Color)> {
        let (waiting, reached) = (&mut self.waiting[self.turn], &self.aimed_at.0[self.turn]);
        let is_new = |&(class, color): &(usize, Color)| !reached[class][color.index()];
        let (first, color) = std::iter::from_fn(|| waiting.pop()).find(is_new)?;
        let near = first.saturating_sub(companions)..reached.len().min(first + companions);
        let next = waiting.iter().rev().take(20 * companions).map(|&(class, _)| class);
        let others = near.chain(next).filter(|&class| class != first && is_new(&(class, color)));
        Some(([first].into_iter().chain(others.take(companions)).collect(), color))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coverage::Game;
    use crate::plausible::{has_consistent_counters, is_plausible};

    #[test]
    fn a_tour_reaches_every_class_with_plausible_positions() {
        for (seed, chess960, makes_moves) in [(1, false, true), (2, true, true), (3, false, false)]
        {
            let atlas = Atlas::new(Game { chess960, makes_moves, ..Game::default() });
            let mut rng = Rng::with_seed(seed);
            let (mut tour, mut coverage) = (Tour::new(&atlas, &mut rng), Coverage::new(&atlas));
            while let Some(query) = tour.next(&atlas, &mut rng) {
                assert!(
                    is_plausible(&query.start) && has_consistent_counters(&query.start),
                    "{query:?}"
                );
                assert_eq!(query.start.is_chess960(), chess960);
                assert!(makes_moves || query.moves.is_empty());
                coverage.record(&atlas, &query);
            }
            let mut short = coverage.reach(&atlas);
            short.retain(|family| family.reached < family.total);
            assert_eq!(short, [], "seed {seed}");
        }
    }
}
