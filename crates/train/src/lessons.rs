//! What games have to teach: their quiet positions, each with the score that it should get.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use plyforge_movegen::Position;

use crate::data::{self, Game};

/// One game in so many is held out. Whole games are, as the positions of one are much alike.
const HELD_OUT: usize = 32;
/// Past this, a score says that the game is over and nothing about the position.
const MOST_CENTIPAWNS: u16 = 3000;

#[derive(Debug, clap::Args)]
#[group(id = "lessons")]
pub(crate) struct Args {
    /// Folders of games
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// How much a position's target leans on the next one's, against its own search's score
    #[arg(long, default_value_t = 0.7, value_parser = share, value_name = "SHARE")]
    lookahead: f32,
    /// How much of the target is the game's result
    #[arg(long, default_value_t = 0.1, value_parser = share, value_name = "SHARE")]
    result: f32,
}

/// A position with no check, in which the search chose neither a capture nor a promotion.
pub(crate) struct Lesson {
    pub(crate) position: Position,
    /// The share of the point that White should expect.
    pub(crate) target: f32,
    /// The share that White got.
    pub(crate) result: f32,
}

pub(crate) struct Course<T> {
    pub(crate) taught: Vec<T>,
    pub(crate) held_out: Vec<T>,
    pub(crate) curve: Curve,
}

/// Turns centipawns into an expected share of the point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    pub(crate) width: f32,
}

impl Args {
    /// Reads the games, and keeps what `prepare` makes of each lesson.
    pub(crate) fn load<T>(&self, prepare: impl Fn(Lesson) -> Option<T>) -> Result<Course<T>> {
        let folders = self.folders.iter().map(|folder| data::read_folder(folder));
        let folders = folders.collect::<Result<Vec<_>>>()?;
        let games = || folders.iter().flat_map(|games| games.iter().enumerate());
        let is_held_out = |number: usize| number.is_multiple_of(HELD_OUT);
        let curve = Curve::fitted_to(games().step_by(HELD_OUT).map(|(_, game)| game));

        let (mut taught, mut held_out) = (Vec::new(), Vec::new());
        for (number, game) in games() {
            let examples = if is_held_out(number) { &mut held_out } else { &mut taught };
            examples.extend(self.lessons(game, curve).filter_map(&prepare));
        }
        ensure!(!taught.is_empty() && !held_out.is_empty(), "the games are too few; play more");
        let (games, width) = (games().count(), curve.width);
        println!("{games} games, {} positions, curve width {width}", taught.len() + held_out.len());
        Ok(Course { taught, held_out, curve })
    }

    fn lessons(&self, game: &Game, curve: Curve) -> impl Iterator<Item = Lesson> {
        let result = game.outcome.share();
        let turns = game.positions().zip(&game.turns).zip(self.targets(game, curve));
        turns.filter_map(move |((position, turn), target)| {
            let is_noisy = position.is_capture(turn.mv) || turn.mv.promotion().is_some();
            let is_decided = turn.centipawns.unsigned_abs() > MOST_CENTIPAWNS;
            let is_quiet = !position.is_check() && !is_noisy && !is_decided;
            is_quiet.then_some(Lesson { position, target, result })
        })
    }

    /// TD(λ). The searches that followed saw further than a position's own, and cost nothing more.
    fn targets(&self, game: &Game, curve: Curve) -> Vec<f32> {
        let blend = |from: f32, to: f32, share: f32| from + share * (to - from);
        let result = game.outcome.share();
        let (mut targets, mut later) = (vec![0.0; game.turns.len()], result);
        for (target, turn) in targets.iter_mut().zip(&game.turns).rev() {
            later = blend(curve.at(turn.centipawns.into()), later, self.lookahead);
            *target = blend(later, result, self.result);
        }
        targets
    }
}

impl Curve {
    /// The curve by which the search's scores best predict the results. Fitting to that one keeps
    /// the scale of the scores, which the search's margins rely on.
    fn fitted_to<'a>(games: impl Iterator<Item = &'a Game> + Clone) -> Self {
        let error = |curve: Self| -> f64 {
            let misses = games.clone().flat_map(|game| {
                game.turns
                    .iter()
                    .map(|turn| curve.at(turn.centipawns.into()) - game.outcome.share())
            });
            misses.map(|miss| f64::from(miss).powi(2)).sum()
        };
        let curves = (16..80).map(|width| Self { width: 5.0 * width as f32 });
        let scored = curves.map(|curve| (error(curve), curve));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are curves").1
    }

    #[inline(always)]
    pub(crate) fn at(self, centipawns: f32) -> f32 {
        1.0 / (1.0 + (-centipawns / self.width).exp())
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1")
}
