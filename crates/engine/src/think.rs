//! One `go`, from its arguments to the result that `bestmove` comes from.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use plyforge_movegen::{Color, Move, Position};
use plyforge_search::{Clock, Control, Depth, Limits, Request, SearchResult, Searcher, prove_mate};
use plyforge_tablebase::Tablebase;
use plyforge_uci::protocol::Go;

use crate::output::Output;

/// The options that bear on a search.
#[derive(Clone, Copy)]
pub(crate) struct Preferences {
    pub(crate) lines: usize,
    pub(crate) overhead: Duration,
    pub(crate) prove_mate: bool,
    pub(crate) statistics: bool,
}

pub(crate) struct Thinking<'a> {
    pub(crate) go: &'a Go,
    pub(crate) control: &'a Control,
    pub(crate) preferences: Preferences,
    pub(crate) tablebase: Option<&'a Arc<Tablebase>>,
    pub(crate) output: &'a Output,
}

/// How far past its length a mate is looked for, before the slower proof takes over.
const PLIES_BEYOND_MATE: u32 = 10;
/// Enough for a sensible `bestmove` when a proof has found no mate.
const NODES_FOR_ANY_MOVE: u64 = 10_000;

impl Thinking<'_> {
    pub(crate) fn search(&self, searcher: &mut Searcher, mut request: Request) -> SearchResult {
        request.limits = self.limits(request.position().side_to_move());
        request.moves = self.search_moves(request.position());
        request.lines = self.preferences.lines;
        request.statistics = self.preferences.statistics;

        let mut mate_alone = Limits::default();
        (mate_alone.mate, mate_alone.overhead) = (self.go.mate, request.limits.overhead);
        match self.go.mate {
            Some(moves) if self.preferences.prove_mate => {
                self.prove(&request, moves).unwrap_or_else(|| {
                    request.limits.nodes = Some(NODES_FOR_ANY_MOVE);
                    searcher.search(&request, self.control, |_| {})
                })
            }
            // With no other limit, the search would never end where there is no mate.
            Some(moves) if request.limits == mate_alone => {
                let plies = moves.saturating_mul(2).saturating_add(PLIES_BEYOND_MATE);
                request.limits.depth = Some(Depth::new(plies));
                let result = self.deepen(searcher, &request);
                let found = result.lines[0].score.moves_to_mate();
                let is_found = found.is_some_and(|found| found.unsigned_abs() <= moves);
                if is_found { result } else { self.prove(&request, moves).unwrap_or(result) }
            }
            Some(_) => self.deepen(searcher, &request),
            None => self.deepen_with_tables(searcher, request),
        }
    }

    /// Few people have every table, so one that is missing is named only if the root needs it.
    fn deepen_with_tables(&self, searcher: &mut Searcher, mut request: Request) -> SearchResult {
        let at_root = self.tablebase.and_then(|tables| request.use_tablebase(tables).err());
        let result = self.deepen(searcher, &request);
        let failures = self.tablebase.into_iter().flat_map(|tables| tables.failures());
        for error in at_root.iter().chain(failures.filter(|&error| Some(error) != at_root.as_ref()))
        {
            let severity = if error.is_gap() { "warning" } else { "error" };
            self.output.remark(format_args!("{severity}: {error}"));
        }
        result
    }

    /// The protocol forbids `bestmove` while pondering or in an infinite search, even a finished
    /// one. The listener wakes this thread with each signal.
    pub(crate) fn wait_for_leave(&self) {
        while !self.control.is_stopped() && (self.go.infinite || self.control.is_pondering()) {
            thread::park();
        }
    }

    fn deepen(&self, searcher: &mut Searcher, request: &Request) -> SearchResult {
        let mut nodes_shown = None;
        let result = searcher.search(request, self.control, |result| {
            self.output.report(request.position(), result);
            nodes_shown = Some(result.nodes);
            if self.output.is_closed() {
                self.control.stop();
            }
        });
        if nodes_shown != Some(result.nodes) {
            self.output.report(request.position(), &result);
        }
        if let Some(statistics) = result.statistics {
            let counts = statistics.named_counts().map(|(name, count)| format!(" {name} {count}"));
            self.output.remark(format_args!("statistics{}", counts.collect::<String>()));
        }
        result
    }

    /// Reports a proof as it goes, and returns it if it is of a mate.
    fn prove(&self, request: &Request, moves: u32) -> Option<SearchResult> {
        let cleared = |moves| self.output.remark(format_args!("proved no mate in {moves}"));
        let proof = prove_mate(request, moves, self.control, cleared)?;
        let distance = proof.lines.first()?.score.moves_to_mate()?;
        self.output.report(request.position(), &proof);
        self.output.remark(format_args!("proved mate in {distance}"));
        Some(proof)
    }

    fn limits(&self, mover: Color) -> Limits {
        let go = self.go;
        let mut limits = Limits::default();
        limits.depth = go.depth.map(Depth::new);
        (limits.nodes, limits.mate, limits.overhead) =
            (go.nodes, go.mate, self.preferences.overhead);
        if !go.infinite {
            limits.time = go.move_time;
            // Given only the opponent's clock, it is safer to go by that than to think for ever.
            let remaining = go.time[mover.index()].or(go.time[(!mover).index()]);
            limits.clock = remaining.map(|remaining| Clock {
                remaining,
                increment: go.increment[mover.index()].unwrap_or_default(),
                moves_to_go: go.moves_to_go,
            });
        }
        limits
    }

    fn search_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        for &text in &self.go.search_moves {
            match position.find_uci(text) {
                Some(mv) => moves.push(mv),
                None => self.output.remark(format_args!("error: searchmoves: {text} is illegal")),
            }
        }
        moves
    }
}
