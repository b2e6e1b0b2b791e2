//! What to ask next: several sources of queries, each with its share of the time.
//!
//! Each source is seeded by itself, so a seed fixes what it asks; only how far it gets depends on
//! the generator's speed.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use fastrand::Rng;
use plyforge_movegen::Position;
use plyforge_perft::{Counter, MAX_DEPTH};
use plyforge_uci::perft::Query;

use crate::coverage::{Atlas, Game, Tour, ending};
use crate::error::Result;
use crate::fault::Fault;
use crate::feature::Feature;
use crate::games;
use crate::plausible::LAST_HALFMOVE;

/// The lanes of the suites and of the tour.
const LISTED: usize = 0;
const TOUR: usize = 1;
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
/// A blocked position stays cheap at any depth, but an engine's stack of moves does not.
const DEEPEST_LISTED: u32 = 12;
/// After so many repeats of a finding, half the questions that would show it again are passed over.
const REPEATS_TO_HALVE: u32 = 3;
/// If so many in a row are passed over, there is no other ground.
const MOST_PASSED_OVER: usize = 30;

type Start = fn(&Atlas, Game, &mut Rng) -> Position;

pub(crate) struct Schedule<'a> {
    atlas: &'a Atlas,
    game: Game,
    lanes: Vec<Lane>,
    current: usize,
    /// What the findings need, with how often each has shown again.
    known_ground: HashMap<Feature, Repeats>,
    rng: Rng,
}

#[derive(Clone, Copy, Default)]
struct Repeats {
    /// Those outside the first tour, whose every question is new ground.
    needless: u32,
    /// Crashes and hangs, which cost a new process wherever they happen.
    failures: u32,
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
    /// Every class of position, the first time at depth 1.
    Tour(Tour),
    /// Positions that are reached by moves.
    Games,
    /// Counts of about so many nodes.
    Counts(Start, u128),
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(atlas: &'a Atlas, game: Game, listed: Vec<Position>, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let tour = Source::Tour(Tour::new(atlas, &mut rng));
        let mut sources =
            vec![(Source::Listed(Listed::new(listed)), 3), (tour, FIRST_TOUR), (Source::Games, 3)];
        let counts = COUNTS.into_iter().filter(|_| game.max_depth > 1);
        sources.extend(counts.map(|(start, nodes, shares)| (Source::Counts(start, nodes), shares)));
        let lane =
            |(source, shares)| Lane { source, rng: rng.fork(), shares, spent: Duration::ZERO };
        let lanes = sources.into_iter().map(lane).collect();
        Self { atlas, game, lanes, current: 0, known_ground: HashMap::new(), rng }
    }

    /// How many of the suites' positions have not been asked about.
    pub(crate) fn unasked(&self) -> usize {
        match &self.lanes[LISTED].source {
            Source::Listed(listed) => listed.unasked(),
            _ => 0,
        }
    }

    pub(crate) fn is_on_first_tour(&self) -> bool {
        self.lanes[TOUR].shares == FIRST_TOUR
    }

    /// The next query of at most about `affordable` nodes, from the source that is most behind, and
    /// the query whose classes it reaches. Every position of the suites comes before any other, and
    /// in overtime there is only the tour.
    pub(crate) fn next(
        &mut self,
        counter: &Counter,
        affordable: u128,
        is_overtime: bool,
    ) -> Result<(Query, Query)> {
        let mut order: Vec<_> = (0..self.lanes.len()).collect();
        let is_listed = self.unasked() > 0;
        if !is_listed {
            order.sort_by_key(|&lane| (is_overtime && lane != TOUR, self.lanes[lane].spent));
        }
        for lane in order.into_iter().cycle() {
            self.current = lane;
            for passed_over in 0.. {
                let Some(query) = self.draw(counter, affordable)? else { break };
                if is_listed || passed_over == MOST_PASSED_OVER || !self.is_known_ground(&query) {
                    return Ok(self.fit(query));
                }
            }
        }
        unreachable!("games never run out")
    }

    /// Notes that the last query showed a finding that needs this feature.
    pub(crate) fn steer_from(&mut self, feature: Feature, is_failure: bool) {
        let is_new_ground = self.is_new_ground();
        let repeats = self.known_ground.entry(feature).or_default();
        repeats.needless += u32::from(!is_new_ground);
        repeats.failures += u32::from(is_failure);
    }

    fn is_new_ground(&self) -> bool {
        self.current == TOUR && self.is_on_first_tour()
    }

    /// The more often a finding repeats, the likelier that a query is passed over. It is never
    /// certain, since another fault may need the same feature.
    fn is_known_ground(&mut self, query: &Query) -> bool {
        let is_new_ground = self.is_new_ground();
        self.known_ground.iter().any(|(feature, &Repeats { needless, failures })| {
            let repeats = if is_new_ground { failures } else { needless.max(failures) };
            self.rng.u32(..repeats + REPEATS_TO_HALVE) < repeats && feature.is_met_by(query)
        })
    }

    /// Books the time that the last query took, with all that came of it.
    pub(crate) fn charge(&mut self, time: Duration) {
        let lane = &mut self.lanes[self.current];
        lane.spent += time / lane.shares;
    }

    fn draw(&mut self, counter: &Counter, affordable: u128) -> Result<Option<Query>> {
        let Lane { source, rng, shares, .. } = &mut self.lanes[self.current];
        Ok(match source {
            Source::Listed(listed) => listed.next(counter, self.game.max_depth, affordable)?,
            Source::Tour(tour) => match tour.next(self.atlas, rng) {
                Some(query) if *shares == FIRST_TOUR || !query.moves.is_empty() => Some(query),
                Some(query) => Some(query.at_depth(rng.u32(1..=2))),
                None => {
                    (*tour, *shares) = (Tour::new(self.atlas, rng), 3);
                    None
                }
            },
            Source::Games => Some(games::play(self.atlas, self.game, rng)),
            &mut Source::Counts(start, nodes) if nodes <= affordable.max(SMALL_COUNT) => {
                let start = start(self.atlas, self.game, rng);
                let depth =
                    depth_for(counter, &start, nodes, self.game.max_depth.min(DEEPEST_GENERATED))?;
                Some(Query::new(start, depth))
            }
            Source::Counts(..) => None,
        })
    }

    /// Cuts a query down to what the generator can be blamed for. One that takes no moves makes
    /// those of a class within a count that is deep enough.
    fn fit(&self, mut query: Query) -> (Query, Query) {
        if self.current == TOUR && !self.game.takes_moves && !query.moves.is_empty() {
            return (Query::new(query.start, query.moves.len() as u32 + 1), query);
        }
        if !self.game.takes_moves || !self.game.scope.admits(&query.at_depth(1)) {
            query = query.set_up();
        }
        let plies_left = LAST_HALFMOVE.saturating_sub(query.end().halfmove_clock());
        query.depth = query.depth.min(self.game.max_depth).min(plies_left.max(1));
        while !self.game.scope.admits(&query) {
            query.depth -= 1;
        }
        (query.clone(), query)
    }
}

/// The positions of suites: all at depth 1, then always the smallest count that is left.
#[derive(Debug)]
struct Listed {
    /// Each position, with its counts so far from depth 0.
    cases: Vec<(Position, Vec<u128>)>,
    asked: usize,
    /// The likely size of each case's next count.
    queue: BinaryHeap<Reverse<(u128, usize)>>,
}

impl Listed {
    fn new(positions: Vec<Position>) -> Self {
        let cases = positions.into_iter().map(|position| (position, vec![1])).collect();
        Self { cases, asked: 0, queue: BinaryHeap::new() }
    }

    fn unasked(&self) -> usize {
        self.cases.len() - self.asked
    }

    fn next(
        &mut self,
        counter: &Counter,
        max_depth: u32,
        affordable: u128,
    ) -> Result<Option<Query>> {
        let index = match self.queue.peek() {
            _ if self.unasked() > 0 => self.asked,
            Some(&Reverse((nodes, index))) if nodes <= affordable => index,
            _ => return Ok(None),
        };
        if index == self.asked {
            self.asked += 1;
        } else {
            self.queue.pop();
        }
        let (position, counts) = &mut self.cases[index];
        let depth = counts.len() as u32;
        counts.push(counter.count(position, depth)?);
        if depth < max_depth.min(DEEPEST_LISTED) && counts.last() != Some(&0) {
            self.queue.push(Reverse((next_count(counts), index)));
        }
        Ok(Some(Query::new(*position, depth)))
    }
}

/// One position, ever deeper, and then whatever else its wrong counts lead to.
#[derive(Debug)]
pub(crate) struct Tree {
    root: Query,
    game: Game,
    /// The root's counts so far, from depth 0.
    counts: Vec<u128>,
    /// The parts of the present depth that are still to be asked for.
    parts: Vec<Query>,
}

impl Tree {
    pub(crate) fn new(root: Query, game: Game) -> Self {
        Self { root, game, counts: vec![1], parts: Vec::new() }
    }

    /// The greatest depth that has been checked in full.
    pub(crate) fn depth_done(&self) -> u32 {
        self.counts.len() as u32 - 1 - u32::from(!self.parts.is_empty())
    }

    /// A new depth is begun only if it has at most about `affordable` nodes.
    pub(crate) fn next(&mut self, counter: &Counter, affordable: u128) -> Result<Option<Query>> {
        if self.parts.is_empty() {
            let depth = self.counts.len() as u32;
            if depth > self.root.depth.min(MAX_DEPTH) || next_count(&self.counts) > affordable {
                return Ok(None);
            }
            // Only the size matters, and a guess at that spares counting the deepest tree twice.
            let nodes = if depth < 5 {
                counter.count(&self.root.end(), depth)?
            } else {
                next_count(&self.counts)
            };
            self.counts.push(nodes);
            self.parts.push(self.root.at_depth(depth));
        }
        while let Some(mut query) = self.parts.pop() {
            if !self.game.takes_moves || !self.game.scope.admits(&query.at_depth(1)) {
                query = query.set_up();
            }
            if query.depth == 1 || self.game.max_depth > 1 && self.game.scope.admits(&query) {
                return Ok(Some(query));
            }
            let children = query.end().legal_moves().into_iter().map(|mv| query.child(mv));
            self.parts.extend(children);
            if self.parts.is_empty() {
                return Ok(Some(query.at_depth(1)));
            }
        }
        Ok(None)
    }

    /// Other faults may lie below the other wrong moves.
    pub(crate) fn look_below(&mut self, fault: &Fault) {
        if fault.actual.is_ok() {
            self.parts.extend(
                fault.suspects().into_iter().rev().map(|mv| fault.query.child(mv).set_up()),
            );
        }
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
