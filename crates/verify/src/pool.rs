use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plyforge_movegen::Position;
use plyforge_suite::{Answer, Subject, Suite, Watcher};
use plyforge_uci::ErrorKind;

use crate::{Error, Generator, Query};

/// A generator as the subject of a suite run, with a process for each thread that asks.
#[derive(Debug)]
pub struct Pool {
    pattern: Generator,
    idle: Mutex<Vec<Generator>>,
    /// The known counts, by which the wait for each is sized.
    sizes: HashMap<(Position, u32), u128>,
}

impl Pool {
    /// A pool that is ready for the counts of `suites`.
    pub fn new(generator: Generator, suites: &[Suite]) -> Self {
        let cases = suites.iter().flat_map(|suite| &suite.cases);
        let sizes = cases.flat_map(|case| {
            case.counts.iter().map(|count| ((case.position, count.depth), count.nodes))
        });
        Self {
            pattern: generator.twin(),
            sizes: sizes.collect(),
            idle: Mutex::new(vec![generator]),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Generator>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subject for Pool {
    type Error = Error;

    fn nodes(&self, root: &Position, depth: u32, _: Watcher<'_>) -> Result<Answer, Error> {
        // To many engines a depth of 0 means a search, or no end.
        if depth == 0 {
            return Ok(Answer::Nodes(1));
        }
        let mut generator = self.idle().pop().unwrap_or_else(|| self.pattern.twin());
        let nodes = self.sizes.get(&(*root, depth)).copied().unwrap_or_default();
        let answer = generator.count(&Query::new(*root, depth), nodes);
        self.idle().push(generator);
        match answer {
            Ok(Ok(count)) => Ok(Answer::Nodes(count.total)),
            Ok(Err(failure)) => {
                Ok(Answer::Fault(format!("the engine {}{}", failure.what, failure.evidence)))
            }
            Err(Error::Program(error)) if matches!(error.kind(), ErrorKind::Interrupted) => {
                Ok(Answer::Stopped)
            }
            Err(error) => Err(error),
        }
    }
}
