//! The engine's side of the conversation.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use plyforge_movegen::{Move, Position};
use plyforge_search::{Line, SearchResult};
use plyforge_uci::protocol::{BestMove, Bound, Info, Reply, Score};

/// Writes whole lines, from any thread.
pub(crate) struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    is_closed: AtomicBool,
}

impl Output {
    pub(crate) fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), is_closed: AtomicBool::new(false) }
    }

    pub(crate) fn line(&self, line: impl Display) {
        let text = format!("{line}\n");
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if writer.write_all(text.as_bytes()).and_then(|()| writer.flush()).is_err() {
            self.is_closed.store(true, Relaxed);
        }
    }

    /// Whether nobody is reading any more.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// An `info string`.
    pub(crate) fn remark(&self, text: impl Display) {
        self.line(Info::string(&text.to_string()));
    }

    /// An `info` for each line of the result.
    pub(crate) fn report(&self, root: &Position, result: &SearchResult) {
        for (line, rank) in result.lines.iter().zip(1..) {
            let moves: Vec<_> = line.moves.iter().map(|&mv| root.uci(mv).to_string()).collect();
            let moves = moves.join(" ");
            let mut info = Info::default();
            (info.depth, info.score) = (Some(line.depth.plies()), Some(score(line)));
            if !moves.is_empty() {
                info.seldepth = Some(line.seldepth as u32);
                info.multipv = Some(rank);
                info.bound = line.is_lower_bound.then_some(Bound::Lower);
                info.nodes = Some(result.nodes);
                info.nps = Some(nodes_a_second(result.nodes, result.elapsed));
                info.hashfull = Some(result.hashfull);
                info.tbhits = Some(result.tb_hits).filter(|&hits| hits > 0);
                info.time = Some(result.elapsed);
                info.pv = Some(&moves);
            }
            self.line(info);
        }
    }

    pub(crate) fn best_move(&self, root: &Position, result: &SearchResult) {
        let text = |mv: Move| root.uci(mv).to_string();
        let (best, ponder) = (result.best_move().map(text), result.ponder_move().map(text));
        self.line(Reply::BestMove(BestMove { best: best.as_deref(), ponder: ponder.as_deref() }));
    }
}

fn score(line: &Line) -> Score {
    line.score.moves_to_mate().map_or(Score::Centipawns(line.score.centipawns()), Score::Mate)
}

pub(crate) fn nodes_a_second(nodes: u64, elapsed: Duration) -> u64 {
    (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}
