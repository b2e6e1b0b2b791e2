use std::{fmt, thread};

use plyforge_movegen::Backend;

use crate::table::Table;
use crate::watch::{Team, Watch};
use crate::worker::{Memory, Worker};
use crate::{AllocationError, Control, Evaluation, Limits, Report, Request, Statistics};

/// Searches positions, and keeps what it learns from one search to the next.
///
/// With several threads it runs Lazy SMP: each searches the same root in its own way, and they
/// help one another only through the table. The first thread's result is the one reported.
pub struct Searcher {
    table: Table,
    main: Memory,
    helpers: Vec<Memory>,
    evaluation: Evaluation,
    backend: Backend,
}

impl Searcher {
    /// A searcher with one thread and a table of so many MiB, at least one.
    pub fn new(table_mib: usize) -> Result<Self, AllocationError> {
        let (table, backend) = (Table::new(table_mib)?, Backend::best());
        let evaluation = Evaluation::default();
        let main = Memory::new(&evaluation, backend);
        Ok(Self { table, main, helpers: Vec::new(), evaluation, backend })
    }

    /// Replaces the table with an empty one of this size. On an error, the old one stays.
    pub fn resize_table(&mut self, mib: usize) -> Result<(), AllocationError> {
        self.table = Table::new(mib)?;
        Ok(())
    }

    /// Sets the number of threads, at least one.
    pub fn set_threads(&mut self, threads: usize) {
        let blank = || Memory::new(&self.evaluation, self.backend);
        self.helpers.resize_with(threads.saturating_sub(1), blank);
    }

    /// Scores positions by `evaluation` from now on, and [clears](Self::clear) itself.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.evaluation = evaluation;
        self.clear();
    }

    /// Uses the instructions of `backend`, if this CPU has them, and [clears](Self::clear) itself.
    pub fn set_backend(&mut self, backend: Backend) {
        self.backend = backend;
        self.clear();
    }

    /// Forgets everything, so that it searches as a new one would.
    pub fn clear(&mut self) {
        self.table.clear();
        for memory in self.helpers.iter_mut().chain([&mut self.main]) {
            *memory = Memory::new(&self.evaluation, self.backend);
        }
    }

    /// Searches until a limit is met or `control` stops it. `progress` is called after each
    /// iteration. If there is a legal move, the report has one, however early the stop.
    pub fn search(
        &mut self,
        request: &Request,
        control: &Control,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        self.search_together(request, control, &mut progress)
    }

    /// Not generic, so that the search is compiled here, once, and not in each caller.
    fn search_together(
        &mut self,
        request: &Request,
        control: &Control,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        if !request.position.has_legal_move() {
            return Report::game_over(&request.position);
        }
        self.table.start_search();
        let (table, team) = (&self.table, &Team::default());
        let watch = Watch::new(&request.limits, control, team);
        let helping = Limits { nodes: request.limits.nodes, ..Limits::default() };

        let report = thread::scope(|scope| {
            for memory in &mut self.helpers {
                let watch = Watch::new(&helping, control, team);
                let help =
                    move || Worker::<()>::new(request, table, memory, watch).deepen(&mut |_| {});
                // If the system has no more threads to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            let report = if request.statistics {
                Worker::<Statistics>::new(request, table, &mut self.main, watch).deepen(progress)
            } else {
                Worker::<()>::new(request, table, &mut self.main, watch).deepen(progress)
            };
            team.finish();
            report
        });
        Report { nodes: team.nodes(), ..report }
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("threads", &(self.helpers.len() + 1))
            .finish_non_exhaustive()
    }
}
