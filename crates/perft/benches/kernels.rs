//! The speed of each back end's kernels, on one thread and with no table.

use criterion::{BenchmarkId, Criterion, Throughput};
use plyforge_movegen::Position;
use plyforge_perft::{Backend, Counter, Settings};

const POSITIONS: [(&str, &str, u32); 3] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5),
    ("kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4),
    ("endgame", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5),
];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, fen, depth) in POSITIONS {
        let position: Position = fen.parse().unwrap();
        let mut group = criterion.benchmark_group(name);
        for backend in Backend::available() {
            let mut settings = Settings::default();
            (settings.backend, settings.parallel) = (backend, false);
            let counter = Counter::new(&settings).unwrap();
            group.throughput(Throughput::Elements(counter.count(&position, depth).unwrap() as u64));
            group.bench_function(BenchmarkId::new("count", backend), |bencher| {
                bencher.iter(|| counter.count(&position, depth));
            });
            group.bench_function(BenchmarkId::new("stats", backend), |bencher| {
                bencher.iter(|| counter.stats(&position, depth));
            });
        }
    }
    criterion.final_summary();
}
