//! An analysis for scripts.

use plyforge_analysis::Analysis;
use plyforge_movegen::Move;
use plyforge_notation::{Language, san_line};
use plyforge_uci::protocol::Score;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Document {
    engine: String,
    fen: String,
    best_move: Option<String>,
    lines: Vec<Line>,
    nodes: u64,
    seconds: f64,
    mate_proved: bool,
    no_mate_within: u32,
    keys: Vec<String>,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    score: JsonScore,
    lower_bound: bool,
    depth: u32,
    pv: Vec<String>,
    san: String,
}

/// When flattened, the field `cp` or the field `mate`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::commands) enum JsonScore {
    Cp(i32),
    Mate(i32),
}

impl From<Score> for JsonScore {
    fn from(score: Score) -> Self {
        match score {
            Score::Centipawns(centipawns) => Self::Cp(centipawns),
            Score::Mate(moves) => Self::Mate(moves),
        }
    }
}

impl Document {
    pub(super) fn new(engine: &str, analysis: &Analysis, language: Language) -> Self {
        let root = &analysis.position;
        let uci = |mv: &Move| root.uci(*mv).to_string();
        let lines = analysis.lines.iter().map(|line| Line {
            score: line.score.into(),
            lower_bound: line.is_lower_bound,
            depth: line.depth,
            pv: line.moves.iter().map(uci).collect(),
            san: san_line(root, &line.moves, language),
        });
        Self {
            engine: engine.to_owned(),
            fen: root.to_string(),
            best_move: analysis.best_move.as_ref().map(uci),
            lines: lines.collect(),
            nodes: analysis.nodes,
            seconds: analysis.elapsed.as_secs_f64(),
            mate_proved: analysis.is_mate_proved,
            no_mate_within: analysis.no_mate_within,
            keys: analysis.keys().iter().map(uci).collect(),
        }
    }
}
