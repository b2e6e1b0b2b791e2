use std::{fmt, thread};

use plyforge_movegen::Backend;

use crate::time::{Team, TimeManager};
use crate::tt::TranspositionTable;
use crate::worker::{ThreadData, Worker};
use crate::{AllocationError, Control, Evaluation, Limits, Request, SearchResult, Statistics};

/// Searches positions, and keeps what it learns from one search to the next.
///
/// With several threads it runs Lazy SMP: each searches the same root in its own way, and they
/// help one another only through the table. The first thread's result is the one reported.
pub struct Searcher {
    tt: TranspositionTable,
    main: ThreadData,
    helpers: Vec<ThreadData>,
    evaluation: Evaluation,
    backend: Backend,
}

impl Searcher {
    /// A searcher with one thread and a table of so many MiB, at least one.
    pub fn new(table_mib: usize) -> Result<Self, AllocationError> {
        let (tt, backend) = (TranspositionTable::new(table_mib)?, Backend::best());
        let evaluation = Evaluation::default();
        let main = ThreadData::new(&evaluation, backend);
        Ok(Self { tt, main, helpers: Vec::new(), evaluation, backend })
    }

    /// Replaces the table with an empty one of this size. On an error, the old one stays.
    pub fn resize_table(&mut self, mib: usize) -> Result<(), AllocationError> {
        self.tt = TranspositionTable::new(mib)?;
        Ok(())
    }

    /// Sets the number of threads: at least one, and at most two for each core. More would search
    /// no faster, and would keep the one that watches the clock from running.
    pub fn set_threads(&mut self, threads: usize) {
        let threads = threads.min(2 * plyforge_system::cores());
        let blank = || ThreadData::new(&self.evaluation, self.backend);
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
        self.tt.clear();
        for memory in self.helpers.iter_mut().chain([&mut self.main]) {
            *memory = ThreadData::new(&self.evaluation, self.backend);
        }
    }

    /// Searches until a limit is met or `control` stops it. `progress` is called after each
    /// iteration. If there is a legal move, the result has one, however early the stop.
    pub fn search(
        &mut self,
        request: &Request,
        control: &Control,
        mut progress: impl FnMut(&SearchResult),
    ) -> SearchResult {
        self.search_together(request, control, &mut progress)
    }

    /// Not generic, so that the search is compiled here, once, and not in each caller.
    fn search_together(
        &mut self,
        request: &Request,
        control: &Control,
        progress: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        if !request.position.has_legal_move() {
            return SearchResult::game_over(&request.position);
        }
        self.tt.start_search();
        let (tt, team) = (&self.tt, &Team::default());
        let time = TimeManager::new(&request.limits, control, team);
        let helping = Limits { nodes: request.limits.nodes, ..Limits::default() };

        let result = thread::scope(|scope| {
            for memory in &mut self.helpers {
                let time = TimeManager::new(&helping, control, team);
                let help = move || Worker::<()>::new(request, tt, memory, time).deepen(&mut |_| {});
                // If the system has no more threads to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            let result = if request.statistics {
                Worker::<Statistics>::new(request, tt, &mut self.main, time).deepen(progress)
            } else {
                Worker::<()>::new(request, tt, &mut self.main, time).deepen(progress)
            };
            team.finish();
            result
        });
        SearchResult { nodes: team.nodes(), ..result }
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("threads", &(self.helpers.len() + 1))
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_never_far_outnumber_the_cores() {
        let (mut searcher, cores) = (Searcher::new(1).unwrap(), thread::available_parallelism());
        searcher.set_threads(usize::MAX);
        assert_eq!(searcher.helpers.len() + 1, 2 * cores.unwrap().get());
    }
}
