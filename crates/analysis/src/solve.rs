//! Test suites: positions with known answers, put to any UCI engine.

use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_notation::{PositionList, San};
use plyforge_uci::{Error, Limits, Root};

use crate::{Analysis, Analyst};

/// A position, and all that a right answer must satisfy.
///
/// ```
/// use plyforge_analysis::solve::Problem;
/// use plyforge_notation::{FenReader, PositionList};
///
/// let mut list = PositionList::new("mates.epd", FenReader::new());
/// let text = "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8; dm 1;";
/// let problems = Problem::read_all(&mut list, text, &Default::default());
/// assert_eq!(problems[0].demands(), "bm Ra8#; bm #1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Its line in its file, from one.
    pub line: usize,
    /// Its name, if it has one.
    pub id: Option<String>,
    /// The position.
    pub position: Position,
    /// The answer is one of these, if there are any.
    best: Vec<Move>,
    /// The answer is none of these.
    avoid: Vec<Move>,
    /// The side to move mates in so many moves or, if it is negative, is mated.
    mate: Option<i32>,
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
    /// The problems that `bm`, `am`, `dm` and `bm #N` set in `text`. `list` is told of bad lines,
    /// among them any to which no answer would be wrong under `limits`.
    pub fn read_all(list: &mut PositionList, text: &str, limits: &Limits) -> Vec<Self> {
        let mut problems = Vec::new();
        list.read_epd(text, |line, epd| {
            let (best, avoid) = (epd.best_moves().to_vec(), epd.avoid_moves().to_vec());
            let (id, mate) = (epd.id().map(str::to_owned), epd.mate_in());
            if best.is_empty() && avoid.is_empty() && mate.is_none() && limits.mate.is_none() {
                return Err("there is no answer to check; add bm, am or dm, as in: bm Nf3;");
            }
            problems.push(Self { line, id, position: epd.position, best, avoid, mate });
            Ok(())
        });
        problems
    }

    /// What it asks for, as EPD writes that.
    pub fn demands(&self) -> String {
        let operation = |opcode: &str, moves: &[Move]| {
            let moves: Vec<_> =
                moves.iter().map(|&mv| San::new(&self.position, mv).to_string()).collect();
            (!moves.is_empty()).then(|| format!("{opcode} {}", moves.join(" ")))
        };
        let mate = self.mate.map(|moves| format!("bm #{moves}"));
        let all = [operation("bm", &self.best), operation("am", &self.avoid), mate];
        let demands: Vec<_> = all.into_iter().flatten().collect();
        if demands.is_empty() { "a mate".into() } else { demands.join("; ") }
    }

    /// Whether its mate is longer than the limit of mate.
    pub fn is_beyond(&self, limits: &Limits) -> bool {
        self.mate.zip(limits.mate).is_some_and(|(stated, most)| stated.unsigned_abs() > most)
    }

    /// Puts it to an engine. A search for a mate ends as soon as the mate is seen.
    pub fn attempt(&self, analyst: &mut Analyst, limits: &Limits) -> Result<Attempt, Error> {
        let mut right_since = None;
        let analysis = analyst.analyse(&Root::new(self.position), limits, |analysis, _| {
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
