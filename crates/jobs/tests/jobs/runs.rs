//! Runs that are stopped, doubled, decided early or refused by the disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use plyforge_jobs::{Error, Event, Finished, Folder, Job, Watch};
use tempfile::tempdir;

use crate::{ANY, SQUARES, Squares, create, finish, results, squares, unwatched};

fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work)
}

/// Squares, and puts a file in the place of the results during unit 2. That stops even root.
fn block(job: &Job<Squares>) {
    let (work, job) = (job.work(), job.folder().path().to_owned());
    work.once(move |number| {
        if number == 2 {
            fs::rename(job.join("results"), job.join("away")).unwrap();
            fs::write(job.join("results"), "").unwrap();
        }
        number * number
    });
}

fn unblock(job: &Path) {
    fs::remove_file(job.join("results")).unwrap();
    fs::rename(job.join("away"), job.join("results")).unwrap();
}

#[test]
fn a_stopped_run_is_taken_up_where_it_ended() {
    struct StopAfterTwo(AtomicUsize);

    impl Watch for StopAfterTwo {
        fn event(&self, event: Event<'_>) {
            self.0.fetch_add(matches!(event, Event::Finished { .. }).into(), Relaxed);
        }

        fn should_stop(&self) -> bool {
            self.0.load(Relaxed) == 2
        }
    }

    let folder = tempdir().unwrap();
    let (job, watch) = (squares(folder.path()), StopAfterTwo(0.into()));
    let stopped = on_one_thread(|| job.run(Arc::new(watch))?.here(ANY));
    assert!(matches!(stopped, Err(Error::Stopped)));
    assert_eq!(job.run(unwatched()).unwrap().pending().collect::<Vec<_>>(), [2, 3, 4, 5]);
}

#[test]
fn a_verdict_waits_for_the_units_before_it_and_ends_the_run() {
    let folder = tempdir().unwrap();
    let job: Job<Squares> = create(Folder::new(&folder).unwrap(), 3).unwrap();
    job.task(5..6, unwatched()).unwrap().here(ANY).unwrap();
    assert!(!job.ledger().unwrap().is_complete());
    on_one_thread(|| finish(&job));
    assert_eq!(job.ledger().unwrap().total().unwrap(), &[0, 1, 4]);
    assert_eq!(results(folder.path()).len(), 4);
}

#[test]
fn a_job_has_one_run_at_a_time_and_is_never_overwritten() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    let first = job.run(unwatched()).unwrap();
    assert!(matches!(job.run(unwatched()), Err(Error::Busy(_))));
    drop(first);
    finish(&job);

    let again = create::<true>(job.folder().clone(), 0);
    assert!(matches!(again, Err(Error::Exists(_))));
}

#[test]
fn a_unit_that_the_folder_refuses_is_kept_in_the_spare_one() {
    let (folder, spare) = (tempdir().unwrap(), tempdir().unwrap());
    let place = Folder::new(&folder).unwrap().with_spare(Some(spare.path().into()));
    let job: Job<Squares> = create(place, u64::MAX).unwrap();
    block(&job);
    let refused = on_one_thread(|| job.run(unwatched())?.here(ANY));
    assert!(matches!(refused, Err(Error::Spared { .. })));

    unblock(folder.path());
    assert_eq!(job.run(unwatched()).unwrap().pending().collect::<Vec<_>>(), [3, 4, 5]);
    assert_eq!(spare.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_unit_with_nowhere_to_go_is_held_until_there_is_room() {
    struct MakeRoom(PathBuf);

    impl Watch for MakeRoom {
        fn event(&self, event: Event<'_>) {
            if let Event::Stalled(_) = event {
                unblock(&self.0);
            }
        }
    }

    let folder = tempdir().unwrap();
    let (job, watch) = (squares(folder.path()), MakeRoom(folder.path().into()));
    block(&job);
    on_one_thread(|| job.run(Arc::new(watch))?.here(ANY)).unwrap();
    assert_eq!(job.ledger().unwrap().total().unwrap(), &SQUARES);
}

#[test]
fn a_fault_that_comes_with_a_stop_is_not_stored() {
    /// An engine that dies of the signal that then stops the run.
    struct Preempted(AtomicBool);

    impl Watch for Preempted {
        fn should_stop(&self) -> bool {
            self.0.load(Relaxed)
        }
    }

    let folder = tempdir().unwrap();
    let (job, signal) = (squares(folder.path()), Arc::new(Preempted(false.into())));
    let engine = Arc::clone(&signal);
    *job.work().instead.lock().unwrap() = Some(Box::new(move |_| {
        engine.0.store(true, Relaxed);
        let mut finished = Finished::from(0);
        finished.has_fault = true;
        finished
    }));
    assert!(matches!(job.run(signal).unwrap().here(ANY), Err(Error::Stopped)));
    assert_eq!(job.ledger().unwrap().done(), 0);
}
