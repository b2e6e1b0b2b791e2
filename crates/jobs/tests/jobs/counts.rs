//! Counts against the Chess Programming Wiki's tables and OEIS A083276.

use std::path::Path;

use plyforge_jobs::perft::{Perft, Sums, Unit};
use plyforge_jobs::{Damage, Error, Folder, Job};
use plyforge_movegen::Position;
use tempfile::tempdir;

use crate::{ANY, finish};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn count(work: &Perft, ply: Option<u32>) -> Sums {
    let (folder, split) = (tempdir().unwrap(), work.clone().split(ply, Some(7)).unwrap());
    let job = Job::create(Folder::new(&folder).unwrap(), split, ANY).unwrap();
    finish(&job);
    job.ledger().unwrap().total().unwrap().clone()
}

#[test]
fn the_units_hold_each_distinct_position_once() {
    for (ply, distinct) in (0..).zip([1, 20, 400, 5362, 72_078]) {
        let units = Perft::new(&Position::START, 9).split(Some(ply), Some(30)).unwrap().units;
        assert_eq!(units.iter().map(Unit::positions).sum::<usize>(), distinct);
        assert_eq!(units.len(), distinct.min(30));
    }
}

#[test]
fn every_ply_gives_the_published_figures() {
    let mut work = Perft::new(&KIWIPETE.parse().unwrap(), 4);
    work.stats = true;
    for ply in [None, Some(0), Some(1), Some(2)] {
        let stats = count(&work, ply).stats();
        assert_eq!((stats.nodes, stats.captures, stats.en_passant), (4_085_603, 757_163, 1929));
        assert_eq!((stats.castles, stats.promotions, stats.checkmates), (128_013, 15_172, 43));
    }
}

#[test]
fn a_transposition_counts_for_each_first_move_that_reaches_it() {
    let mut work = Perft::new(&Position::START, 5);
    work.divide = true;
    for ply in [0, 1, 3] {
        let moves = work.divide(&count(&work, Some(ply))).unwrap().unwrap();
        assert_eq!((moves["e2e4"], moves["g1f3"], moves["a2a3"]), (405_385, 233_491, 181_046));
        assert_eq!((moves.len(), moves.values().sum()), (20, 4_865_609));
    }
}

#[test]
fn a_tree_that_ends_above_the_cut_has_no_leaves() {
    let mated = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3";
    assert_eq!(count(&Perft::new(&mated.parse().unwrap(), 6), None).nodes, 0);
    assert_eq!(count(&Perft::new(&mated.parse().unwrap(), 0), None).nodes, 1);
}

#[test]
fn a_job_of_version_1_still_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1");
    let job = Job::<Perft>::open(Folder::new(folder).unwrap()).unwrap();
    assert_eq!(job.ledger().unwrap().total().unwrap().nodes, 8902);
}

#[test]
fn a_newer_job_is_refused_by_its_version() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("job.json"), r#"{"version": 3, "shape": "new"}"#).unwrap();
    let refused = Job::<Perft>::open(Folder::new(&folder).unwrap());
    assert!(matches!(refused, Err(Error::Damaged { damage: Damage::Version(3), .. })));
}
