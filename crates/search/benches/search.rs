//! The speed of the search, in nodes a second, and of a proof of mate.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use plyforge_search::{Control, Request, Searcher, prove_mate};

const NODES: u64 = 50_000;
const POSITIONS: [(&str, &str); 3] = [
    ("opening", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
    ("middlegame", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"),
    ("endgame", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    search(&mut criterion);
    let middlegame = request(POSITIONS[1].1);
    criterion.bench_function("prove that there is no mate in 3", |bencher| {
        bencher.iter(|| prove_mate(&middlegame, 3, &Control::new(), |_| {}));
    });
    criterion.final_summary();
}

fn search(criterion: &mut Criterion) {
    let mut searcher = Searcher::new(16).expect("there is memory");
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES));
    for (name, fen) in POSITIONS {
        let mut request = request(fen);
        request.limits.nodes = Some(NODES);
        // Each search starts afresh, and the clearing is not timed.
        let mut time_one = || {
            searcher.clear();
            searcher.search(&request, &Control::new(), |_| {}).elapsed
        };
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| time_one()).sum::<Duration>());
        });
    }
}

fn request(fen: &str) -> Request {
    Request::new(fen.parse().expect("the FEN is right"))
}
