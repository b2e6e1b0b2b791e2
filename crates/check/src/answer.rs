//! What an engine says in one search, and whether its moves and its mates are true.

use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_notation::San;
use plyforge_uci::printable;
use plyforge_uci::protocol::{Info, Score};

use crate::fault::{Fault, Symptom};
use crate::laws;

#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    /// It is legal. There is none if the game is over, or if the search would not stop.
    pub(crate) best: Option<Move>,
    pub(crate) has_ponder_move: bool,
    /// Whether the search ended before we lost patience with it.
    pub(crate) is_finished: bool,
    /// The last line of each rank, from the first.
    pub(crate) lines: Vec<Option<Line>>,
    /// The greatest depth and node count that it gave.
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    /// By the wall clock.
    pub(crate) elapsed: Duration,
    /// The time in which it was running, which a busy machine does not lengthen.
    pub(crate) work: Duration,
    /// By how much it was late, at the least.
    pub(crate) overrun: Duration,
    /// Whether it was late, but perhaps through the machine's fault.
    pub(crate) is_held_up: bool,
    pub(crate) key: Option<String>,
    /// Its resident bytes afterwards, if the answer is judged.
    pub(crate) memory: Option<u64>,
}

/// A score, with as much of its PV as is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) score: Score,
    pub(crate) is_exact: bool,
    pub(crate) depth: u32,
    pub(crate) pv: Vec<Move>,
}

/// No position has more moves.
const MAX_RANK: usize = 256;

impl Answer {
    pub(crate) fn main_line(&self) -> Option<&Line> {
        self.lines.first()?.as_ref()
    }

    pub(crate) fn score(&self) -> Option<Score> {
        self.main_line().map(|line| line.score)
    }

    /// Takes in an `info` line, and says if its PV is illegal.
    pub(crate) fn hear(&mut self, root: &Position, info: &Info<'_>) -> Option<Fault> {
        self.depth = self.depth.max(info.depth.unwrap_or(0));
        self.nodes = self.nodes.max(info.nodes.unwrap_or(0));
        let (pv, fault) = read_pv(root, info.pv.unwrap_or_default());
        if let Some(score) = info.score {
            let rank = (info.multipv.unwrap_or(1) as usize).clamp(1, MAX_RANK);
            self.lines.resize(self.lines.len().max(rank), None);
            let (is_exact, depth) = (info.bound.is_none(), info.depth.unwrap_or(self.depth));
            self.lines[rank - 1] = Some(Line { score, is_exact, depth, pv });
        }
        fault.filter(|_| root.has_legal_move())
    }

    /// Says if the search ended on a mate that is none.
    pub(crate) fn false_mate(&self, root: &Position) -> Option<Fault> {
        let line = self.main_line().filter(|line| line.is_exact)?;
        let Score::Mate(claimed) = line.score else { return None };
        let fault = |why: &str| {
            Fault::new(Symptom::FalseMate, format!("It says `score mate {claimed}`, but {why}."))
        };
        if laws::refutes_mate(root, claimed) {
            // Pruning can hide a defence further down, but not the answer to a check.
            let fault = fault("there is no such mate");
            return Some(if claimed == 1 { fault } else { fault.warning() });
        }
        let plies = laws::plies_to_mate(claimed);
        match line.mates_after(root) {
            Some(length) if length != plies => {
                Some(fault(&format!("its PV mates after {length} plies, not {plies}")).warning())
            }
            None if line.pv.len() >= plies => Some(fault("its PV does not mate").warning()),
            _ => None,
        }
    }
}

impl Line {
    /// The length of the PV, if it ends in mate.
    pub(crate) fn mates_after(&self, root: &Position) -> Option<usize> {
        let end = self.pv.iter().fold(*root, |position, &mv| position.after(mv));
        end.is_checkmate().then_some(self.pv.len())
    }
}

/// The legal move that `text` spells just as the protocol does, or why there is none.
pub(crate) fn read_move(position: &Position, text: &str) -> Result<Move, String> {
    let shown = printable(text);
    match text.parse().ok().and_then(|uci| position.find_uci(uci)) {
        Some(mv) if position.uci(mv).to_string() == text => Ok(mv),
        Some(mv) => Err(format!("`{shown}` must be written `{}`", position.uci(mv))),
        None => Err(format!("`{shown}` is not a legal move in {position}")),
    }
}

/// A move as players write it, and as the engine did.
pub(crate) fn name(position: &Position, mv: Move) -> String {
    format!("{} ({})", San::new(position, mv), position.uci(mv))
}

fn read_pv(root: &Position, text: &str) -> (Vec<Move>, Option<Fault>) {
    // A field of the engine's own may follow the moves.
    let is_move = |word: &&str| word.bytes().any(|byte| byte.is_ascii_digit());
    let (mut position, mut pv) = (*root, Vec::new());
    for word in text.split_ascii_whitespace().take_while(is_move) {
        match read_move(&position, word) {
            Ok(mv) => {
                position = position.after(mv);
                pv.push(mv);
            }
            Err(why) => {
                let explanation = format!("At ply {} of its PV, {why}.", pv.len() + 1);
                return (pv, Some(Fault::new(Symptom::IllegalPv, explanation)));
            }
        }
    }
    (pv, None)
}
