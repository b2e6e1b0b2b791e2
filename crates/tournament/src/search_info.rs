//! What an engine says while it searches.

use std::time::Duration;

use plyforge_movegen::Position;
use plyforge_uci::printable;
use plyforge_uci::protocol::{Info, Score};

use crate::{Detail, MatchConfig};

/// The last word of one search.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchInfo {
    /// Whether the move came from the engine's own book, with no search.
    pub(crate) is_book: bool,
    pub(crate) elapsed: Duration,
    pub(crate) time_left: Duration,
    pub(crate) score: Option<Score>,
    pub(crate) is_exact: bool,
    pub(crate) depth: u32,
    pub(crate) seldepth: u32,
    pub(crate) nodes: u64,
    pub(crate) nps: u64,
    pub(crate) hashfull: u32,
    pub(crate) tbhits: u64,
    pub(crate) reported_time: Duration,
    /// Kept only if the PGN shows it.
    pub(crate) pv: String,
    /// For each of the PGN's patterns, the last line that matched.
    pub(crate) matched_lines: Vec<Option<String>>,
    /// What is wrong with its first bad principal variation, and that line.
    pub(crate) bad_pv: Option<(String, String)>,
}

impl SearchInfo {
    /// Takes a line of the search of `position`, which is also parsed if it is an `info`.
    pub(crate) fn take_line(
        &mut self,
        line: &str,
        info: Option<&Info>,
        position: &Position,
        config: &MatchConfig,
    ) {
        let patterns = &config.pgn_style.line_patterns;
        for (index, _) in patterns.iter().enumerate().filter(|(_, it)| it.0.is_match(line)) {
            self.matched_lines.resize(patterns.len(), None);
            self.matched_lines[index] = Some(line.to_owned());
        }
        let Some(info) = info else { return };
        self.nodes = info.nodes.unwrap_or(self.nodes);
        self.nps = info.nps.unwrap_or(self.nps);
        self.hashfull = info.hashfull.unwrap_or(self.hashfull);
        self.tbhits = info.tbhits.unwrap_or(self.tbhits);
        self.reported_time = info.time.unwrap_or(self.reported_time);
        // As in fastchess, a bound counts only until there is an exact score.
        let is_main_line = info.score.is_some()
            && info.multipv.is_none_or(|rank| rank <= 1)
            && (info.bound.is_none() || !self.is_exact);
        if is_main_line || self.score.is_none() {
            self.depth = info.depth.unwrap_or(self.depth);
            self.seldepth = info.seldepth.unwrap_or(self.seldepth);
        }
        if is_main_line {
            (self.score, self.is_exact) = (info.score, info.bound.is_none());
            if config.pgn_style.details.contains(&Detail::Pv) {
                info.pv.unwrap_or_default().clone_into(&mut self.pv);
            }
        }
        if self.bad_pv.is_none() {
            let problem = pv_problem(info, *position, config.checks_mate_pvs);
            self.bad_pv = problem.map(|problem| (problem, printable(line)));
        }
    }
}

/// The same score, for the other side.
pub(crate) fn negated(score: Score) -> Score {
    match score {
        Score::Centipawns(centipawns) => Score::Centipawns(centipawns.saturating_neg()),
        Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
    }
}

/// Only the moves are checked: a line may run past a draw, which nobody is bound to claim.
fn pv_problem(info: &Info, mut position: Position, checks_mates: bool) -> Option<String> {
    let mut plies = 0;
    for word in info.pv?.split_ascii_whitespace() {
        let Some(mv) = word.parse().ok().and_then(|uci| position.find_uci(uci)) else {
            return Some(format!("Illegal PV move - move {}", printable(word)));
        };
        position.play_unchecked(mv);
        plies += 1;
    }
    let Some(Score::Mate(moves)) = info.score.filter(|_| checks_mates && info.bound.is_none())
    else {
        return None;
    };
    let expected = 2 * i64::from(moves).abs() - i64::from(moves > 0);
    let problem = match plies {
        _ if plies < expected => "Incomplete mating PV",
        _ if plies > expected => "Too long mating PV",
        _ if !position.is_checkmate() => "Mating PV does not end with checkmate",
        _ => return None,
    };
    Some(format!("{problem} -"))
}
