//! Classes of position: making one of each, and measuring which a generator has been asked about.
//!
//! Each family of classes is a [`Motif`], written for White to move; Black's are its mirror image.

mod castling;
mod check;
mod combination;
mod en_passant;
mod ending;
mod extremes;
mod pin;
mod promotion;
mod rights;
mod route;
mod sketch;

use std::collections::HashMap;

use fastrand::Rng;
use plyforge_movegen::{Color, Position};
use plyforge_uci::perft::Query;

pub(crate) use self::combination::laden;
pub(crate) use self::ending::ending;
pub(crate) use self::sketch::Game;
use self::sketch::{Motif, Sketch};

/// A class that resists is left for a later pass of the tour.
const PASSES: usize = 4;

/// How much of one family of classes a run has reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The family, such as `pins`.
    pub name: &'static str,
    /// The classes in which a position was checked.
    pub reached: usize,
    /// All its classes.
    pub total: usize,
}

/// Seeded positions without end, each of some class, with each family as likely as any other.
///
/// ```
/// use plyforge_verify::Sampler;
///
/// let in_check = Sampler::new(7, false).take(100).filter(|query| query.end().is_check());
/// assert!(in_check.count() > 5);
/// ```
#[derive(Debug)]
pub struct Sampler {
    atlas: Atlas,
    rng: Rng,
}

/// Every class that there is.
#[derive(Debug)]
pub(crate) struct Atlas {
    families: Vec<Family>,
    game: Game,
}

#[derive(Debug)]
struct Family {
    name: &'static str,
    chess960: bool,
    classes: Box<dyn Classes>,
}

/// A motif's classes, by number.
trait Classes: std::fmt::Debug + Send + Sync {
    fn companions(&self) -> usize;
    fn len(&self) -> usize;
    fn find(&self, query: &Query, end: &Position) -> Vec<usize>;
    fn draw(&self, class: usize, sketch: &mut Sketch) -> Option<()>;
}

struct Numbered<M> {
    motifs: Vec<M>,
    numbers: HashMap<M, usize>,
}

/// Which classes have been reached.
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    /// By family, class and colour.
    is_reached: Vec<Vec<[bool; 2]>>,
    reached: usize,
}

/// One query after another, until every class has had one. It takes the families in turn, so that
/// the small ones are done first and a slow generator sees something of each.
#[derive(Debug)]
pub(crate) struct Tour {
    aimed_at: Coverage,
    /// For each family, the classes still to be made.
    waiting: Vec<Vec<(usize, Color)>>,
    turn: usize,
}

impl Sampler {
    /// Positions of standard chess, or of Chess960.
    pub fn new(seed: u64, chess960: bool) -> Self {
        Self { atlas: Atlas::new(Game::whole(chess960)), rng: Rng::with_seed(seed) }
    }
}

impl Iterator for Sampler {
    type Item = Query;

    fn next(&mut self) -> Option<Query> {
        Some(self.atlas.sample(&mut self.rng))
    }
}

impl Atlas {
    pub(crate) fn new(game: Game) -> Self {
        let mut families = vec![
            Family::new::<route::Route<false>>("quiet moves", game),
            Family::new::<route::Route<true>>("captures", game),
            Family::new::<pin::Pin>("pins", game),
            Family::new::<check::Check>("checks", game),
            Family::new::<en_passant::EnPassant>("en passant", game),
            Family::new::<promotion::Promotion>("promotions", game),
            Family::new::<castling::Castle>("castling", game),
            Family::new::<rights::Right>("castling rights", game),
            Family::new::<extremes::Crowd>("crowded boards", game),
            Family::new::<extremes::Counter>("move counters", game),
            Family::new::<combination::FullArmy>("full armies", game),
            Family::new::<combination::Pair>("pairs", game),
        ];
        if game.also_chess960 {
            let game = Game { chess960: true, ..game };
            families.push(Family::new::<castling::Castle>("chess960 castling", game));
            families.push(Family::new::<rights::Right>("chess960 rights", game));
        }
        families.retain(|family| family.classes.len() > 0);
        Self { families, game }
    }

    /// A query of some class of the main variant, with each family as likely as any other.
    pub(crate) fn sample(&self, rng: &mut Rng) -> Query {
        loop {
            let family = &self.families[rng.usize(..self.main_families())];
            if let Some(query) = self.realise(family, &[rng.usize(..family.classes.len())], rng) {
                return if rng.bool() { query } else { query.swap_sides() };
            }
        }
    }

    /// How many families, from the first, are of the main variant.
    fn main_families(&self) -> usize {
        self.families.partition_point(|family| family.chess960 == self.game.chess960)
    }

    /// A query of the first of `wanted`, and of as many of the others as fit.
    fn realise(&self, family: &Family, wanted: &[usize], rng: &mut Rng) -> Option<Query> {
        const ATTEMPTS: usize = 300;
        let classes = &family.classes;
        (0..ATTEMPTS).find_map(|attempt| {
            let mut sketch = Sketch::new(family.chess960, rng.fork());
            classes.draw(wanted[0], &mut sketch)?;
            for &companion in wanted[1..].iter().take(wanted.len() / (attempt + 1)) {
                let mut fuller = sketch.clone();
                if classes.draw(companion, &mut fuller).is_some() {
                    sketch = fuller;
                }
            }
            // Such a line is played within a count, which bystanders would make huge.
            if sketch.has_line() && !self.game.takes_moves {
                sketch.bystanders = 0;
            }
            sketch.finish().filter(|query| classes.find(query, &query.end()).contains(&wanted[0]))
        })
    }
}

impl Family {
    fn new<M: Motif>(name: &'static str, game: Game) -> Self {
        let motifs = M::all(game);
        let numbered = Numbered { numbers: motifs.iter().copied().zip(0..).collect(), motifs };
        Self { name, chess960: game.chess960, classes: Box::new(numbered) }
    }
}

impl<M: Motif> Classes for Numbered<M> {
    fn companions(&self) -> usize {
        M::COMPANIONS
    }

    fn len(&self) -> usize {
        self.motifs.len()
    }

    fn find(&self, query: &Query, end: &Position) -> Vec<usize> {
        M::find(query, end).iter().filter_map(|motif| self.numbers.get(motif).copied()).collect()
    }

    fn draw(&self, class: usize, sketch: &mut Sketch) -> Option<()> {
        self.motifs[class].draw(sketch)
    }
}

impl<M> std::fmt::Debug for Numbered<M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} classes", self.motifs.len())
    }
}

impl Coverage {
    pub(crate) fn new(atlas: &Atlas) -> Self {
        let families = atlas.families.iter();
        Self {
            is_reached: families.map(|family| vec![[false; 2]; family.classes.len()]).collect(),
            reached: 0,
        }
    }

    pub(crate) fn record(&mut self, atlas: &Atlas, query: &Query) {
        let color = query.end().side_to_move();
        let query = if color == Color::White { query } else { &query.swap_sides() };
        let end = query.end();
        let families = atlas.families.iter().zip(&mut self.is_reached);
        for (family, is_reached) in
            families.filter(|(family, _)| family.chess960 == end.is_chess960())
        {
            for class in family.classes.find(query, &end) {
                self.reached +=
                    usize::from(!std::mem::replace(&mut is_reached[class][color.index()], true));
            }
        }
    }

    /// The share of all classes that have been reached.
    pub(crate) fn share(&self) -> f64 {
        self.reached as f64
            / self.is_reached.iter().map(|classes| 2 * classes.len()).sum::<usize>() as f64
    }

    pub(crate) fn reach(&self, atlas: &Atlas) -> Vec<Reach> {
        let families = atlas.families.iter().zip(&self.is_reached);
        families
            .map(|(family, classes)| Reach {
                name: family.name,
                reached: classes.as_flattened().iter().filter(|&&is_reached| is_reached).count(),
                total: 2 * classes.len(),
            })
            .collect()
    }
}

impl Tour {
    pub(crate) fn new(atlas: &Atlas, rng: &mut Rng) -> Self {
        let shuffled = |count| {
            let mut classes: Vec<_> =
                (0..count).flat_map(|class| Color::ALL.map(|color| (class, color))).collect();
            rng.shuffle(&mut classes);
            classes.repeat(PASSES)
        };
        let waiting =
            atlas.families.iter().map(|family| family.classes.len()).map(shuffled).collect();
        Self { aimed_at: Coverage::new(atlas), waiting, turn: 0 }
    }

    pub(crate) fn next(&mut self, atlas: &Atlas, rng: &mut Rng) -> Option<Query> {
        while self.waiting.iter().any(|classes| !classes.is_empty()) {
            // The other variant comes last, so that a fault of both is shown in the main one.
            let main = &self.waiting[..atlas.main_families()];
            let is_main_done = main.iter().all(Vec::is_empty);
            self.turn =
                (self.turn + 1) % if is_main_done { self.waiting.len() } else { main.len() };
            let Some((classes, color)) = self.take(atlas.families[self.turn].classes.companions())
            else {
                continue;
            };
            if let Some(query) = atlas.realise(&atlas.families[self.turn], &classes, rng) {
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
        let (waiting, reached) =
            (&mut self.waiting[self.turn], &self.aimed_at.is_reached[self.turn]);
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
    use crate::plausible::{has_consistent_counters, is_plausible};

    #[test]
    fn a_tour_reaches_every_class_with_plausible_positions() {
        let standard = Game::whole(false);
        for (seed, game) in (1..).zip([
            Game { also_chess960: true, ..standard },
            Game::whole(true),
            Game { takes_moves: false, also_chess960: true, ..standard },
            Game { takes_moves: false, max_depth: 1, ..standard },
        ]) {
            let atlas = Atlas::new(game);
            let mut rng = Rng::with_seed(seed);
            let (mut tour, mut coverage) = (Tour::new(&atlas, &mut rng), Coverage::new(&atlas));
            while let Some(query) = tour.next(&atlas, &mut rng) {
                assert!(
                    is_plausible(&query.start) && has_consistent_counters(&query.start),
                    "{query:?}"
                );
                assert!(query.start.is_chess960() == game.chess960 || game.also_chess960);
                assert!(game.makes_moves() || query.moves.is_empty());
                coverage.record(&atlas, &query);
            }
            let mut short = coverage.reach(&atlas);
            short.retain(|family| family.reached < family.total);
            assert_eq!(short, [], "seed {seed}");
        }
    }
}
