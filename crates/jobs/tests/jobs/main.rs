//! Jobs on one machine. The CLI's tests and `cargo xtask interop` cover Slurm.

mod counts;
mod results;
mod runs;

use std::path::{Path, PathBuf};

use plyforge_jobs::{Error, Finished, Folder, Job, Maker, Stop, Unwatched, Work, Worker};
use serde::{Deserialize, Serialize};

/// Lists the squares of its units' numbers, and is decided by the first that is above `enough`.
#[derive(Debug, Serialize, Deserialize)]
struct Squares<const IS_REPEATABLE: bool = true> {
    enough: u64,
}

impl<const IS_REPEATABLE: bool> Work for Squares<IS_REPEATABLE> {
    const KIND: &'static str = "squares";
    const IS_REPEATABLE: bool = IS_REPEATABLE;
    type Unit = u64;
    type Answer = u64;
    type Total = Vec<u64>;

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

struct By<F>(F);

impl<W: Work<Unit = u64, Answer = u64>, F: Fn(u64) -> u64 + Sync> Worker<W> for By<F> {
    fn maker(&self) -> Maker {
        Maker::new("a closure", 0)
    }

    fn work(&self, &unit: &u64, _: Stop<'_>) -> Result<Finished<u64>, Error> {
        Ok(self.0(unit).into())
    }
}

const SQUARING: By<fn(u64) -> u64> = By(|number| number * number);
const SQUARES: [u64; 6] = [0, 1, 4, 9, 16, 25];

fn squares(path: &Path) -> Job<Squares> {
    create(Folder::new(path).unwrap(), Squares { enough: u64::MAX })
}

fn create<W: Work<Unit = u64>>(folder: Folder, work: W) -> Job<W> {
    Job::create(folder, work, &[0, 1, 2, 3, 4, 5], Vec::new()).unwrap()
}

fn finish<W: Work>(job: &Job<W>, worker: &dyn Worker<W>) {
    job.run(&Unwatched).unwrap().here(worker).unwrap();
}

/// The files of a small job's results, in the order of their units.
fn results(job: &Path) -> Vec<PathBuf> {
    let shelf = job.join("results/000").read_dir().unwrap();
    let mut files: Vec<_> = shelf.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
