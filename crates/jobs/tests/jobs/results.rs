//! Which results count.

use std::fs;

use plyforge_jobs::{Damage, Error, Folder, Job};
use tempfile::tempdir;

use crate::{ANY, SQUARES, Squares, create, finish, results, squares, unwatched};

#[test]
fn no_cut_and_no_changed_byte_is_ever_summed() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    finish(&job);
    let file = &results(folder.path())[3];
    let sound = fs::read(file).unwrap();
    for at in 0..sound.len() {
        let mut changed = sound.clone();
        changed[at] ^= 1;
        for bytes in [&sound[..at], &changed] {
            fs::write(file, bytes).unwrap();
            let ledger = job.ledger().unwrap();
            assert_eq!((ledger.done(), ledger.total()), (5, None), "{at}");
            assert_eq!(ledger.rejected()[0].file, *file);
        }
    }
}

#[test]
fn bad_results_are_named_set_aside_and_redone() {
    let (ours, theirs) = (tempdir().unwrap(), tempdir().unwrap());
    let job = squares(ours.path());
    finish(&job);
    finish(&squares(theirs.path()));
    let files = results(ours.path());
    let text = |unit: usize| fs::read_to_string(&files[unit]).unwrap();
    fs::write(&files[0], &text(0)[..90]).unwrap();
    fs::copy(&results(theirs.path())[1], &files[1]).unwrap();
    fs::write(&files[2], text(2).replace("\"answer\":4", "\"answer\":5")).unwrap();
    fs::copy(&files[5], &files[3]).unwrap();

    let mut run = job.run(unwatched()).unwrap();
    assert_eq!(run.pending().collect::<Vec<_>>(), [0, 1, 2, 3]);
    run.here(ANY).unwrap();
    let ledger = run.ledger();
    let damages: Vec<_> = ledger.rejected().iter().map(|rejected| &rejected.damage).collect();
    assert!(matches!(
        damages[..],
        [Damage::Truncated, Damage::Foreign(_), Damage::Edited, Damage::Misfiled(5)]
    ));
    assert_eq!(ledger.total().unwrap(), &SQUARES);
    assert_eq!(ours.path().join("rejected").read_dir().unwrap().count(), 4);
    assert!(job.ledger().unwrap().rejected().is_empty());
}

#[test]
fn a_unit_done_twice_counts_once_unless_the_answers_differ() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    let [mut twin, mut liar] = [(); 2].map(|()| job.task(2..4, unwatched()).unwrap());
    finish(&job);
    twin.here(ANY).unwrap();
    assert_eq!(job.ledger().unwrap().total().unwrap(), &SQUARES);

    job.work().once(|number| number + number);
    liar.here(ANY).unwrap();
    let ledger = job.ledger().unwrap();
    assert_eq!(ledger.total(), None);
    assert!(ledger.conflicts().iter().map(|conflict| conflict.unit).all(|unit| unit == 3));
    assert!(!ledger.conflicts().is_empty());
}

#[test]
fn of_work_that_cannot_be_repeated_the_first_answer_stands() {
    let folder = tempdir().unwrap();
    let job = create::<false>(Folder::new(&folder).unwrap(), u64::MAX).unwrap();
    let mut late = job.task(0..6, unwatched()).unwrap();
    finish(&job);
    job.work().once(|_| 7);
    late.here(ANY).unwrap();
    assert_eq!(late.ledger().total().unwrap(), &SQUARES);
    assert_eq!(job.ledger().unwrap().total().unwrap(), &SQUARES);
}

#[test]
fn an_audit_leaves_a_conflict_where_it_finds_a_wrong_answer() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    job.work().once(|number| if number == 4 { 17 } else { number * number });
    finish(&job);
    let audited = job.ledger().unwrap().audit(99, 1, ANY, &unwatched());
    assert_eq!(audited.unwrap(), 6);
    let ledger = job.ledger().unwrap();
    assert_eq!(ledger.conflicts().iter().map(|conflict| conflict.unit).collect::<Vec<_>>(), [4]);
}

#[test]
fn an_edited_manifest_or_list_of_units_is_refused() {
    for name in ["job.json", "units.jsonl"] {
        let folder = tempdir().unwrap();
        let (job, path) = (squares(folder.path()), folder.path().join(name));
        fs::write(&path, fs::read_to_string(&path).unwrap().replace('5', "6")).unwrap();
        let refused = Job::<Squares>::open(job.folder().clone());
        assert!(
            matches!(refused, Err(Error::Damaged { file, damage: Damage::Edited }) if file == path)
        );
    }
}
