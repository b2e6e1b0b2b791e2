//! Classes of position: making one of each, and measuring which a generator has been asked about.
//!
//! Each family of classes is a [`Motif`], written for White to move; Black's are its mirror image.

mod castling;
mod check;
mod en_passant;
mod ending;
mod extremes;
mod pin;
mod promotion;
mod rights;
mod route;
mod sketch;
mod tour;

use std::collections::HashMap;
use std::hash::Hash;

use fastrand::Rng;
use plyforge_movegen::{Color, Position};

pub(crate) use self::ending::ending;
use self::sketch::Sketch;
pub(crate) use self::tour::Tour;
use crate::{Query, Scope};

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

/// What decides which classes there are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Game {
    pub(crate) chess960: bool,
    pub(crate) makes_moves: bool,
    pub(crate) scope: Scope,
}

/// A class of position with White to move.
trait Motif: Copy + Eq + Hash + 'static {
    const NAME: &'static str;
    /// How many more of its family may share a board with it.
    const COMPANIONS: usize = 0;

    fn all(game: Game) -> Vec<Self>;

    /// The classes of a query, whose moves lead to `end`.
    fn find(query: &Query, end: &Position) -> Vec<Self>;

    /// Places what the class needs. The result is checked, so this need only often succeed.
    fn draw(self, sketch: &mut Sketch) -> Option<()>;
}

/// A motif's classes, by number.
trait Family {
    fn name(&self) -> &'static str;
    fn companions(&self) -> usize;
    fn len(&self) -> usize;
    fn find(&self, query: &Query, end: &Position) -> Vec<usize>;
    fn draw(&self, class: usize, sketch: &mut Sketch) -> Option<()>;
}

struct Classes<M> {
    motifs: Vec<M>,
    numbers: HashMap<M, usize>,
}

/// Every class that there is.
pub(crate) struct Atlas {
    families: Vec<Box<dyn Family>>,
    chess960: bool,
}

/// Which classes have been reached, by family, class and colour.
#[derive(Clone, Debug)]
pub(crate) struct Coverage(Vec<Vec<[bool; 2]>>);

impl Atlas {
    pub(crate) fn new(game: Game) -> Self {
        let families = [
            family::<route::Route<false>>(game),
            family::<route::Route<true>>(game),
            family::<pin::Pin>(game),
            family::<check::Check>(game),
            family::<en_passant::EnPassant>(game),
            family::<promotion::Promotion>(game),
            family::<castling::Castle>(game),
            family::<rights::Right>(game),
            family::<extremes::Crowd>(game),
            family::<extremes::Counter>(game),
        ];
        let families = families.into_iter().filter(|family| family.len() > 0).collect();
        Self { families, chess960: game.chess960 }
    }

    /// A query of some class, with each family as likely as any other.
    pub(crate) fn sample(&self, rng: &mut Rng) -> Query {
        loop {
            let family = &self.families[rng.usize(..self.families.len())];
            if let Some(query) = self.realise(&**family, &[rng.usize(..family.len())], rng) {
                return if rng.bool() { query } else { query.swap_sides() };
            }
        }
    }

    /// A query of the first of `classes`, and of as many of the others as fit.
    fn realise(&self, family: &dyn Family, classes: &[usize], rng: &mut Rng) -> Option<Query> {
        const ATTEMPTS: usize = 300;
        (0..ATTEMPTS).find_map(|attempt| {
            let mut sketch = Sketch::new(self.chess960, rng.fork());
            family.draw(classes[0], &mut sketch)?;
            for &companion in classes[1..].iter().take(classes.len() / (attempt + 1)) {
                let mut fuller = sketch.clone();
                if family.draw(companion, &mut fuller).is_some() {
                    sketch = fuller;
                }
            }
            sketch.finish().filter(|query| family.find(query, &query.end()).contains(&classes[0]))
        })
    }
}

impl Coverage {
    pub(crate) fn new(atlas: &Atlas) -> Self {
        Self(atlas.families.iter().map(|family| vec![[false; 2]; family.len()]).collect())
    }

    pub(crate) fn record(&mut self, atlas: &Atlas, query: &Query) {
        let color = query.end().side_to_move();
        let query = if color == Color::White { query } else { &query.swap_sides() };
        let end = query.end();
        for (family, reached) in atlas.families.iter().zip(&mut self.0) {
            family
                .find(query, &end)
                .into_iter()
                .for_each(|class| reached[class][color.index()] = true);
        }
    }

    pub(crate) fn reach(&self, atlas: &Atlas) -> Vec<Reach> {
        let families = atlas.families.iter().zip(&self.0);
        families
            .map(|(family, classes)| Reach {
                name: family.name(),
                reached: classes.as_flattened().iter().filter(|&&is_reached| is_reached).count(),
                total: 2 * classes.len(),
            })
            .collect()
    }
}

fn family<M: Motif>(game: Game) -> Box<dyn Family> {
    let motifs = M::all(game);
    Box::new(Classes { numbers: motifs.iter().copied().zip(0..).collect(), motifs })
}

impl<M: Motif> Family for Classes<M> {
    fn name(&self) -> &'static str {
        M::NAME
    }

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
