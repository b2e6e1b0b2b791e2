//! One thread's search. Its methods are spread over the modules below, a subject each.

mod deepening;
mod extensions;
mod learning;
mod moves;
mod node;
mod pruning;
mod quiescence;
mod reductions;
mod root;

use plyforge_eval::Evaluator;
use plyforge_movegen::{Backend, Move, Position};

use self::root::Root;
use crate::checks::CheckSquares;
use crate::correction::Corrections;
use crate::depth::MAX_PLY;
use crate::evaluation::Chosen;
use crate::history::{Context, History};
use crate::path::Path;
use crate::picker::{Candidate, QuietOrder};
use crate::statistics::Recorder;
use crate::table::{Entry, Table};
use crate::watch::{Stopped, Watch};
use crate::{Depth, Evaluation, Request, Score, params};

/// What a thread keeps from one search to the next.
pub(crate) struct Memory {
    evaluator: Chosen,
    history: History,
    corrections: Corrections,
}

impl Memory {
    pub(crate) fn new(evaluation: &Evaluation, backend: Backend) -> Self {
        let evaluator = Chosen::new(evaluation, backend);
        Self { evaluator, history: History::new(), corrections: Corrections::new() }
    }
}

pub(crate) struct Worker<'a, R> {
    request: &'a Request,
    table: &'a Table,
    memory: &'a mut Memory,
    watch: Watch<'a>,
    recorder: R,
    root: Root,
    path: Path,
    candidates: Vec<Candidate>,
    /// The best line from each ply of the path, last move first.
    variations: Vec<Vec<Move>>,
    iteration: Depth,
    furthest_ply: usize,
    /// No null move is made before this ply.
    null_moves_from: usize,
}

impl<'a, R: Recorder> Worker<'a, R> {
    pub(crate) fn new(
        request: &'a Request,
        table: &'a Table,
        memory: &'a mut Memory,
        watch: Watch<'a>,
    ) -> Self {
        memory.evaluator.reset(&request.position);
        Self {
            request,
            table,
            memory,
            watch,
            recorder: R::default(),
            root: Root::new(request.root_moves()),
            path: Path::new(&request.earlier_keys, &request.position),
            candidates: Vec::with_capacity(1024),
            variations: vec![Vec::new(); MAX_PLY + 1],
            iteration: Depth::ZERO,
            furthest_ply: 0,
            null_moves_from: 0,
        }
    }

    /// Follows a move from `position` to `next`. This is what counts as a node.
    #[inline(always)]
    fn make(&mut self, position: &Position, mv: Move, next: &Position) -> Result<(), Stopped> {
        self.watch.count_node()?;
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

    /// Asks early for the table's entry after a move that is likely to be searched.
    #[inline(always)]
    fn prefetch_after(&self, position: &Position, mv: Option<Move>) {
        if let Some(mv) = mv {
            self.table.prefetch(position.likely_key_after(mv));
        }
    }

    /// The table's entry. Its move is unchecked.
    #[inline(always)]
    fn probe(&mut self, position: &Position) -> Option<Entry> {
        let entry = self.table.get(position.key(), self.path.ply());
        self.recorder.record(|counts| {
            counts.table_probes += 1;
            counts.table_hits += u64::from(entry.is_some());
        });
        entry
    }

    /// The evaluator's score, from the table if it is there. In check there is none to speak of.
    #[inline(always)]
    fn raw_evaluation(&mut self, position: &Position, entry: Option<Entry>) -> Score {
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
    fn extend_variation(&mut self, mv: Move) {
        let ply = self.path.ply();
        self.variations.swap(ply, ply + 1);
        self.variations[ply].push(mv);
        self.variations[ply + 1].clear();
    }
}
