//! Jobs on one machine. The CLI's tests and `cargo xtask interop` cover Slurm.

mod counts;
mod results;
mod runs;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use plyforge_jobs::{
    Error, Finished, Folder, Job, Maker, Resources, Split, Stop, Watch, Work, Worker,
};
use serde::{Deserialize, Serialize};

/// Lists the squares of its units' numbers, and is decided by the first that is above `enough`.
#[derive(Serialize, Deserialize)]
struct Squares<const IS_REPEATABLE: bool = true> {
    enough: u64,
    /// What is done in the place of squaring.
    #[serde(skip)]
    instead: Mutex<Option<Instead>>,
}

type Instead = Box<dyn Fn(u64) -> Finished<u64> + Send + Sync>;

impl<const IS_REPEATABLE: bool> Work for Squares<IS_REPEATABLE> {
    const KIND: &'static str = "squares";
    const IS_REPEATABLE: bool = IS_REPEATABLE;
    type Unit = u64;
    type Answer = u64;
    type Total = Vec<u64>;

    fn worker(&self, _: Resources, _: f64, _: Stop) -> Result<Worker<'_, Self>, Error> {
        let instead = self.instead.lock().unwrap().take();
        let work = instead.unwrap_or(Box::new(|number| (number * number).into()));
        Ok(Worker::new(Maker::new("a closure", 0), move |&unit| Ok(work(unit))))
    }

    fn start(&self) -> Result<Vec<u64>, Error> {
        Ok(Vec::new())
    }

    fn add(&self, total: &mut Vec<u64>, &answer: &u64) -> Result<(), Error> {
        total.push(answer);
        Ok(())
    }

    fn is_decided(&self, total: &Vec<u64>) -> bool {
        total.last().is_some_and(|&square| square > self.enough)
    }
}

impl<const IS_REPEATABLE: bool> Squares<IS_REPEATABLE> {
    /// Has the next worker answer in this way.
    fn once(&self, work: impl Fn(u64) -> u64 + Send + Sync + 'static) {
        *self.instead.lock().unwrap() = Some(Box::new(move |number| work(number).into()));
    }
}

const SQUARES: [u64; 6] = [0, 1, 4, 9, 16, 25];
const ANY: Resources = Resources { threads: None, hash_mib: None, backend: None };

fn squares(path: &Path) -> Job<Squares> {
    create(Folder::new(path).unwrap(), u64::MAX).unwrap()
}

fn create<const IS_REPEATABLE: bool>(
    folder: Folder,
    enough: u64,
) -> Result<Job<Squares<IS_REPEATABLE>>, Error> {
    let work = Squares { enough, instead: Mutex::default() };
    Job::create(folder, Split { work, units: (0..6).collect() }, ANY)
}

fn unwatched() -> Arc<dyn Watch> {
    Arc::new(())
}

fn finish<W: Work>(job: &Job<W>) {
    job.run(unwatched()).unwrap().here(ANY).unwrap();
}

/// The files of a small job's results, in the order of their units.
fn results(job: &Path) -> Vec<PathBuf> {
    let shelf = job.join("results/000").read_dir().unwrap();
    let mut files: Vec<_> = shelf.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
