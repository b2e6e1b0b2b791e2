//! The results of `solve`, as JSON and as text.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use plyforge_analysis::solve::{Attempt, Problem};
use plyforge_movegen::Move;
use plyforge_notation::San;
use plyforge_uci::protocol::Score;
use serde::Serialize;

use super::Entry;
use crate::commands::analyse::{JsonScore, score_text};
use crate::report::output::{bad, good, safe};
use crate::report::table::{counted, elapsed, grouped};

#[derive(Serialize)]
pub(super) struct Summary {
    engine: String,
    pub(super) solved: usize,
    total: usize,
    skipped: usize,
    seconds: f64,
    positions: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct Row {
    file: String,
    line: usize,
    id: Option<String>,
    fen: String,
    expected: String,
    solved: bool,
    best_move: Option<String>,
    san: Option<String>,
    #[serde(flatten)]
    json_score: Option<JsonScore>,
    #[serde(skip)]
    score: Option<Score>,
    keys: Vec<String>,
    no_mate_within: u32,
    depth: Option<u32>,
    nodes: u64,
    seconds_to_solve: Option<f64>,
}

impl Summary {
    pub(super) fn new(engine: String, skipped: usize) -> Self {
        Self { engine, solved: 0, total: 0, skipped, seconds: 0.0, positions: Vec::new() }
    }

    pub(super) fn add(&mut self, entry: &Entry, attempt: &Attempt) -> &Row {
        let (analysis, root) = (&attempt.analysis, &entry.problem.position);
        let (line, uci) = (analysis.lines.first(), |mv| root.uci(mv).to_string());
        self.solved += usize::from(attempt.solved_after.is_some());
        self.total += 1;
        self.seconds += analysis.elapsed.as_secs_f64();
        self.positions.push_mut(Row {
            file: entry.file.clone(),
            line: entry.line,
            id: entry.id.clone(),
            fen: root.to_string(),
            expected: expected(&entry.problem),
            solved: attempt.solved_after.is_some(),
            best_move: analysis.best_move.map(uci),
            san: analysis.best_move.map(|mv| San::new(root, mv).to_string()),
            json_score: line.map(|line| line.score.into()),
            score: line.map(|line| line.score),
            keys: analysis.keys().into_iter().map(uci).collect(),
            no_mate_within: analysis.no_mate_within,
            depth: line.map(|line| line.depth),
            nodes: analysis.nodes,
            seconds_to_solve: attempt.solved_after.map(|time| time.as_secs_f64()),
        })
    }
}

/// The demands, as EPD writes them.
fn expected(problem: &Problem) -> String {
    let operation = |opcode: &str, moves: &[Move]| {
        let moves: Vec<_> =
            moves.iter().map(|&mv| San::new(&problem.position, mv).to_string()).collect();
        (!moves.is_empty()).then(|| format!("{opcode} {}", moves.join(" ")))
    };
    let mate = problem.mate.map(|moves| format!("bm #{moves}"));
    let all = [operation("bm", &problem.best), operation("am", &problem.avoid), mate];
    let demands: Vec<_> = all.into_iter().flatten().collect();
    if demands.is_empty() { "a mate".into() } else { demands.join("; ") }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = Path::new(&self.file).file_name().unwrap_or_default().display();
        let name = self.id.clone().unwrap_or_else(|| format!("{file}:{}", self.line));
        let verdict = if self.solved { good("solved") } else { bad("FAILED") };
        let (san, score) = (self.san.as_deref(), self.score.map(score_text));
        write!(
            f,
            "{verdict}  {:<18}  {:<7} {:>7}  ",
            safe(&name),
            san.unwrap_or("-"),
            score.unwrap_or_default()
        )?;
        match self.seconds_to_solve {
            Some(seconds) => write!(f, "in {}", elapsed(Duration::from_secs_f64(seconds)))?,
            None => write!(f, "expected {}", self.expected)?,
        }
        match (self.keys.len(), self.no_mate_within) {
            (keys @ 2.., _) => write!(f, ", {keys} keys"),
            (_, cleared @ 1..) if self.score.is_none() => write!(f, ", no mate in {cleared}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (solved, total) = (grouped(self.solved), counted(self.total, "position"));
        let time = elapsed(Duration::from_secs_f64(self.seconds));
        write!(f, "\n{} solved {solved} of {total} in {time}", safe(&self.engine))?;
        if self.skipped > 0 {
            write!(f, "; {} skipped", counted(self.skipped, "longer mate"))?;
        }
        writeln!(f, ".")
    }
}
