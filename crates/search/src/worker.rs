//! One thread's search. Its methods are spread over the modules below, a subject each.

mod alpha_beta;
mod deepening;
mod extensions;
mod learning;
mod node;
mod pruning;
mod quiescence;
mod reductions;
mod root;

use plyforge_eval::Evaluator;
use plyforge_movegen::{Backend, Move, Position};

use self::root::Root;
use crate::depth::MAX_PLY;
use crate::evaluation::Chosen;
use crate::history::{Context, Corrections, History};
use crate::path::Path;
use crate::picker::{Candidate, CheckSquares, QuietOrder};
use crate::statistics::Recorder;
use crate::time::{Stopped, TimeManager};
use crate::tt::{TranspositionTable, TtEntry};
use crate::{Depth, Evaluation, Request, Score, params};

/// What a thread keeps from one search to the next.
pub(crate) struct ThreadData {
    evaluator: Chosen,
    history: History,
    corrections: Corrections,
}

impl ThreadData {
    pub(crate) fn new(evaluation: &Evaluation, backend: Backend) -> Self {
        let evaluator = Chosen::new(evaluation, backend);
        Self { evaluator, history: History::new(), corrections: Corrections::new() }
    }
}

pub(crate) struct Worker<'a, R> {
    request: &'a Request,
    tt: &'a TranspositionTable,
    memory: &'a mut ThreadData,
    time: TimeManager<'a>,
    recorder: R,
    root: Root,
    path: Path,
    candidates: Vec<Candidate>,
    /// The PV from each ply of the path, last move first.
    pv: Vec<Vec<Move>>,
    iteration: Depth,
    seldepth: usize,
    tb_hits: u64,
    /// No null move is made before this ply.
    null_moves_from: usize,
}

impl<'a, R: Recorder> Worker<'a, R> {
    pub(crate) fn new(
        request: &'a Request,
        tt: &'a TranspositionTable,
        memory: &'a mut ThreadData,
        time: TimeManager<'a>,
    ) -> Self {
        memory.evaluator.reset(&request.position);
        Self {
            request,
            tt,
            memory,
            time,
            recorder: R::default(),
            root: Root::new(request.root_moves()),
            path: Path::new(&request.earlier_keys, &request.position),
            candidates: Vec::with_capacity(1024),
            pv: vec![Vec::new(); MAX_PLY + 1],
            iteration: Depth::ZERO,
            seldepth: 0,
            tb_hits: request.root_score.map_or(0, |_| 1),
            null_moves_from: 0,
        }
    }

    /// Follows a move from `position` to `next`. This is what counts as a node.
    #[inline(always)]
    fn make(&mut self, position: &Position, mv: Move, next: &Position) -> Result<(), Stopped> {
        self.time.count_node()?;
        self.recorder.record(|counts| counts.nodes += 1);
        self.memory.evaluator.push(position, mv);
        self.path.push(Some(mv), next);
        Ok(())
    }

    #[inline(always)]
    fn unmake(&mut self) {
        self.memory.evaluator.pop();
        self.path.pop();
    }

    /// Asks early for the TT entry after a move that is likely to be searched.
    #[inline(always)]
    fn prefetch_after(&self, position: &Position, mv: Option<Move>) {
        if let Some(mv) = mv {
            self.tt.prefetch(position.likely_key_after(mv));
        }
    }

    /// The TT entry. Its move is unchecked.
    #[inline(always)]
    fn probe(&mut self, position: &Position) -> Option<TtEntry> {
        let entry = self.tt.get(position.key(), self.path.ply());
        self.recorder.record(|counts| {
            counts.table_probes += 1;
            counts.table_hits += u64::from(entry.is_some());
        });
        entry
    }

    /// The evaluator's score, from the table if it is there. In check there is none to speak of.
    #[inline(always)]
    fn raw_evaluation(&mut self, position: &Position, entry: Option<TtEntry>) -> Score {
        match entry {
            _ if position.is_check() => Score::DRAW,
            Some(entry) => entry.evaluation,
            None => Score::evaluation(self.memory.evaluator.evaluate(position)),
        }
    }

    /// The evaluation with what the path and the search so far say about it.
    #[inline(always)]
    fn corrected(&self, position: &Position, raw: Score) -> Score {
        let correction = self.memory.corrections.get(position, self.path.recent());
        params::fade(raw, position.halfmove_clock()) + correction
    }

    #[inline(always)]
    fn quiet_order(&self, position: &Position) -> QuietOrder {
        let (board, mover) = (position.board(), position.side_to_move());
        let threats = board.attacked_by(!mover, board.occupied());
        QuietOrder {
            context: Context { mover, threats, recent: self.path.recent() },
            checks: CheckSquares::new(position),
            killer: self.path.back(0).killer,
        }
    }

    /// Makes `mv`, and the best line after it, the best line from here.
    fn update_pv(&mut self, mv: Move) {
        let ply = self.path.ply();
        self.pv.swap(ply, ply + 1);
        self.pv[ply].push(mv);
        self.pv[ply + 1].clear();
    }
}
