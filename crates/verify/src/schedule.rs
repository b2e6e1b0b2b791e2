//! What to ask next: several sources of queries, each with its share of the time.
//!
//! Each source is seeded by itself, so a seed fixes what it asks; only how far it gets depends on
//! the generator's speed.

mod games;
mod listed;
mod tree;

use std::time::Duration;

use fastrand::Rng;
use plyforge_movegen::Position;
use plyforge_perft::Counter;

use self::listed::Listed;
pub(crate) use self::tree::Tree;
use crate::Query;
use crate::coverage::{Atlas, Game, Tour, ending};
use crate::error::Result;
use crate::plausible::LAST_HALFMOVE;

/// The shares of the first tour; a later one has as many as any other source.
const FIRST_TOUR: u32 = 12;
/// Any generator can afford a count of this size.
const SMALL_COUNT: u128 = 1_500;
/// Where generated counts begin, their size and their shares. A bad unmake shows in small ones. A
/// bad hash needs a transposition and a few more plies, which only an ending affords.
const COUNTS: [(Start, u128, u32); 4] = [
    (games::opening, SMALL_COUNT, 3),
    (games::opening, 40_000, 2),
    (|_, game, rng| ending(game, rng), 400_000, 3),
    (games::opening, 2_000_000, 1),
];
const DEEPEST_GENERATED: u32 = 6;

type Start = fn(&Atlas, Game, &mut Rng) -> Position;

pub(crate) struct Schedule<'a> {
    atlas: &'a Atlas,
    game: Game,
    max_depth: u32,
    lanes: Vec<Lane>,
    current: usize,
}

struct Lane {
    source: Source,
    rng: Rng,
    shares: u32,
    /// The time that it has had, for each share.
    spent: Duration,
}

enum Source {
    /// The suites' positions, ever deeper.
    Listed(Listed),
    /// Every class of position, at depth 1.
    Tour(Tour),
    /// Positions that are reached by moves.
    Games,
    /// Counts of about so many nodes.
    Counts(Start, u128),
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(
        atlas: &'a Atlas,
        game: Game,
        listed: Vec<Position>,
        max_depth: u32,
        seed: u64,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        let max_depth = if game.makes_moves { max_depth } else { 1 };
        let tour = Source::Tour(Tour::new(atlas, &mut rng));
        let mut sources =
            vec![(Source::Listed(Listed::new(listed)), 3), (tour, FIRST_TOUR), (Source::Games, 3)];
        let counts = COUNTS.into_iter().filter(|_| max_depth > 1);
        sources.extend(counts.map(|(start, nodes, shares)| (Source::Counts(start, nodes), shares)));
        let lane =
            |(source, shares)| Lane { source, rng: rng.fork(), shares, spent: Duration::ZERO };
        Self { atlas, game, max_depth, lanes: sources.into_iter().map(lane).collect(), current: 0 }
    }

    /// How many of the suites' positions have not been asked about.
    pub(crate) fn unasked(&self) -> usize {
        match &self.lanes[0].source {
            Source::Listed(listed) => listed.unasked(),
            _ => 0,
        }
    }

    /// The next query of at most about `affordable` nodes, from the source that is most behind.
    /// Every position of the suites comes before any other.
    pub(crate) fn next(&mut self, counter: &Counter, affordable: u128) -> Result<Query> {
        let mut order: Vec<_> = (0..self.lanes.len()).collect();
        if self.unasked() == 0 {
            order.sort_by_key(|&lane| self.lanes[lane].spent);
        }
        for lane in order.into_iter().cycle() {
            self.current = lane;
            if let Some(query) = self.draw(counter, affordable)? {
                return Ok(self.fit(query));
            }
        }
        unreachable!("games never run out")
    }

    /// Books the time that the last query took, with all that came of it.
    pub(crate) fn charge(&mut self, time: Duration) {
        let lane = &mut self.lanes[self.current];
        lane.spent += time / lane.shares;
    }

    fn draw(&mut self, counter: &Counter, affordable: u128) -> Result<Option<Query>> {
        let Lane { source, rng, shares, .. } = &mut self.lanes[self.current];
        Ok(match source {
            Source::Listed(listed) => listed.next(counter, self.max_depth, affordable)?,
            Source::Tour(tour) => tour.next(self.atlas, rng).or_else(|| {
                (*tour, *shares) = (Tour::new(self.atlas, rng), 3);
                None
            }),
            Source::Games => Some(games::play(self.atlas, self.game, rng)),
            &mut Source::Counts(start, nodes) if nodes <= affordable.max(SMALL_COUNT) => {
                let start = start(self.atlas, self.game, rng);
                let depth =
                    depth_for(counter, &start, nodes, self.max_depth.min(DEEPEST_GENERATED))?;
                Some(Query::new(start, depth))
            }
            Source::Counts(..) => None,
        })
    }

    /// Cuts a query down to what the generator can be blamed for.
    fn fit(&self, mut query: Query) -> Query {
        if !self.game.makes_moves || !self.game.scope.admits(&query.at_depth(1)) {
            query = query.set_up();
        }
        let plies_left = LAST_HALFMOVE.saturating_sub(query.end().halfmove_clock());
        query.depth = query.depth.min(self.max_depth).min(plies_left.max(1));
        while !self.game.scope.admits(&query) {
            query.depth -= 1;
        }
        query
    }
}

/// A guess at the count one ply below the last of `counts`, which begin at depth 0.
fn next_count(counts: &[u128]) -> u128 {
    match *counts {
        [.., before, last, now] if before > 0 => now.saturating_mul(last) / before,
        [.., now] => now.saturating_mul(30),
        [] => 1,
    }
}

/// The greatest depth, from 2, at which the count is about `nodes` or less.
fn depth_for(counter: &Counter, position: &Position, nodes: u128, max_depth: u32) -> Result<u32> {
    let mut counts = vec![1, counter.count(position, 1)?];
    for depth in 2..max_depth {
        counts.push(counter.count(position, depth)?);
        if next_count(&counts) > nodes {
            return Ok(depth);
        }
    }
    Ok(max_depth)
}
