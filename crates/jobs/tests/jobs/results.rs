//! Which results count.

use std::fs;

use plyforge_jobs::{Error, Flaw, Folder, Job, Unwatched};
use tempfile::tempdir;

use crate::{By, SQUARES, SQUARING, Squares, create, finish, results, squares};

#[test]
fn no_cut_and_no_changed_byte_is_ever_summed() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    finish(&job, &SQUARING);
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
    finish(&job, &SQUARING);
    finish(&squares(theirs.path()), &SQUARING);
    let files = results(ours.path());
    let text = |unit: usize| fs::read_to_string(&files[unit]).unwrap();
    fs::write(&files[0], &text(0)[..90]).unwrap();
    fs::copy(&results(theirs.path())[1], &files[1]).unwrap();
    fs::write(&files[2], text(2).replace("\"answer\":4", "\"answer\":5")).unwrap();
    fs::copy(&files[5], &files[3]).unwrap();

    let mut run = job.run(&Unwatched).unwrap();
    assert_eq!(run.pending().collect::<Vec<_>>(), [0, 1, 2, 3]);
    run.here(&SQUARING).unwrap();
    let ledger = run.ledger();
    let flaws: Vec<_> = ledger.rejected().iter().map(|rejected| &rejected.flaw).collect();
    assert!(matches!(
        flaws[..],
        [Flaw::Truncated, Flaw::Foreign(_), Flaw::Edited, Flaw::Misfiled(5)]
    ));
    assert_eq!(ledger.total().unwrap(), &SQUARES);
    assert_eq!(ours.path().join("rejected").read_dir().unwrap().count(), 4);
    assert!(job.ledger().unwrap().rejected().is_empty());
}

#[test]
fn a_unit_done_twice_counts_once_unless_the_answers_differ() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    let [mut twin, mut liar] = [(); 2].map(|()| job.task(2..4, &Unwatched).unwrap());
    finish(&job, &SQUARING);
    twin.here(&SQUARING).unwrap();
    assert_eq!(job.ledger().unwrap().total().unwrap(), &SQUARES);

    liar.here(&By(|number| number + number)).unwrap();
    let ledger = job.ledger().unwrap();
    assert_eq!(ledger.total(), None);
    assert!(ledger.conflicts().iter().map(|conflict| conflict.unit).all(|unit| unit == 3));
    assert!(!ledger.conflicts().is_empty());
}

#[test]
fn of_work_that_cannot_be_repeated_the_first_answer_stands() {
    let folder = tempdir().unwrap();
    let job = create(Folder::new(&folder).unwrap(), Squares::<false> { enough: u64::MAX });
    let mut late = job.task(0..6, &Unwatched).unwrap();
    finish(&job, &SQUARING);
    late.here(&By(|_| 7)).unwrap();
    assert_eq!(late.ledger().total().unwrap(), &SQUARES);
    assert_eq!(job.ledger().unwrap().total().unwrap(), &SQUARES);
}

#[test]
fn an_audit_leaves_a_conflict_where_it_finds_a_wrong_answer() {
    let folder = tempdir().unwrap();
    let job = squares(folder.path());
    finish(&job, &By(|number| if number == 4 { 17 } else { number * number }));
    let audited = job.ledger().unwrap().audit(99, 1, |_| Ok(Box::new(SQUARING)), &Unwatched);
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
            matches!(refused, Err(Error::Damaged { file, flaw: Flaw::Edited }) if file == path)
        );
    }
}
