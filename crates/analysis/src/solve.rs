//! Test suites: positions with known answers, put to any UCI engine.

use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_notation::Epd;

use crate::{Analysis, Analyst, Error, Limits};

/// A position, and all that a right answer must satisfy.
///
/// ```
/// use plyforge_analysis::solve::Problem;
/// use plyforge_notation::{Epd, FenReader};
///
/// let epd = Epd::read("6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; dm 1;", FenReader::new())?;
/// let problem = Problem::new(&epd);
/// assert_eq!((problem.best.len(), problem.mate), (1, Some(1)));
/// # Ok::<(), plyforge_notation::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The position.
    pub position: Position,
    /// The answer is one of these, if there are any.
    pub best: Vec<Move>,
    /// The answer is none of these.
    pub avoid: Vec<Move>,
    /// The side to move mates in so many moves or, if it is negative, is mated.
    pub mate: Option<i32>,
}

/// How an engine fared on a [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// What it said.
    pub analysis: Analysis,
    /// If its answer is right: how long it took to find the answer for good.
    pub solved_after: Option<Duration>,
}

impl Problem {
    /// The problem that `bm`, `am`, `dm` and `bm #N` set.
    pub fn new(epd: &Epd) -> Self {
        let (best, avoid) = (epd.best_moves().to_vec(), epd.avoid_moves().to_vec());
        Self { position: epd.position, best, avoid, mate: epd.mate_in() }
    }

    /// Whether some answer would be wrong. Under a limit of mate, any answer but a mate is.
    pub fn has_answer(&self, limits: &Limits) -> bool {
        !self.best.is_empty()
            || !self.avoid.is_empty()
            || self.mate.is_some()
            || limits.mate.is_some()
    }

    /// Whether its mate is longer than the limit of mate.
    pub fn is_beyond(&self, limits: &Limits) -> bool {
        self.mate.zip(limits.mate).is_some_and(|(stated, most)| stated.unsigned_abs() > most)
    }

    /// Puts it to an engine. A search for a mate ends as soon as the mate is seen.
    pub fn attempt(&self, analyst: &mut Analyst, limits: &Limits) -> Result<Attempt, Error> {
        let mut right_since = None;
        let analysis = analyst.analyse(&self.position, &[], limits, |analysis, _| {
            let is_right = self.accepts(analysis.lines[0].moves[0], analysis, limits);
            right_since = right_since.or(Some(analysis.elapsed)).filter(|_| is_right);
            if is_right && self.mate.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let mut answers = analysis.best_move.into_iter().chain(analysis.keys());
        let is_solved = answers.any(|mv| self.accepts(mv, &analysis, limits));
        let solved_after = is_solved.then(|| right_since.unwrap_or(analysis.elapsed));
        Ok(Attempt { analysis, solved_after })
    }

    fn accepts(&self, mv: Move, analysis: &Analysis, limits: &Limits) -> bool {
        let is_right_mate = match (self.mate, limits.mate, analysis.mate()) {
            (None, None, _) => true,
            (_, _, None) => false,
            // A proof of a shorter mate shows that the problem is unsound.
            (Some(stated), _, Some(found)) if analysis.is_mate_proved => found == stated,
            (Some(stated), _, Some(found)) => {
                (found > 0) == (stated > 0) && found.unsigned_abs() <= stated.unsigned_abs()
            }
            (None, Some(most), Some(found)) => found > 0 && found.unsigned_abs() <= most,
        };
        is_right_mate
            && (self.best.is_empty() || self.best.contains(&mv))
            && !self.avoid.contains(&mv)
    }
}
