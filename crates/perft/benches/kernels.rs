//! The speed of each back end's kernels, and of the ways to reach them, on one thread.

use std::ops::ControlFlow;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use plyforge_movegen::Position;
use plyforge_perft::{Backend, Counter, Settings};

const POSITIONS: [(&str, &str); 4] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"),
    ("middlegame", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -"),
    ("rook ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"),
    ("queen ending", "8/6k1/5p2/3q4/8/2Q3P1/5PK1/8 w - -"),
];

type Work = fn(&Counter, &Position, u32) -> u128;

const COUNT: Work = |counter, position, depth| counter.count(position, depth).unwrap();
const BY_TABLE: Work = |counter, position, depth| {
    counter.watched(&|_| ControlFlow::Continue(())).overlapping().count(position, depth).unwrap()
};
const STATS: Work = |counter, position, depth| counter.stats(position, depth).unwrap().nodes;

/// A name, the work, its depth, and the table's MiB. A tree of four plies goes to a kernel whole.
const CASES: [(&str, Work, u32, usize); 5] = [
    ("leaves", COUNT, 4, 0),
    ("breakdown", STATS, 4, 0),
    ("bundles", COUNT, 5, 0),
    ("frontier", COUNT, 5, 64),
    ("table", BY_TABLE, 5, 4),
];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, fen) in POSITIONS {
        let position: Position = fen.parse().unwrap();
        let mut group = criterion.benchmark_group(name);
        for (case, work, depth, hash_mib) in CASES {
            let leaves = COUNT(&counter(Backend::best(), 0), &position, depth);
            group.throughput(Throughput::Elements(leaves as u64));
            for backend in Backend::available() {
                group.bench_function(BenchmarkId::new(case, backend), |bencher| {
                    bencher.iter_batched_ref(
                        || counter(backend, hash_mib),
                        |counter| assert_eq!(work(counter, &position, depth), leaves),
                        BatchSize::PerIteration,
                    );
                });
            }
        }
    }
    criterion.final_summary();
}

fn counter(backend: Backend, hash_mib: usize) -> Counter {
    let mut settings = Settings::default();
    (settings.backend, settings.hash_mib, settings.parallel) = (backend, hash_mib, false);
    Counter::new(&settings).unwrap()
}
