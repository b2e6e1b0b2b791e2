//! What a node costs the evaluator, on each back end.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use plyforge_eval::{Classical, Evaluator, Network, Neural};
use plyforge_movegen::{Backend, Position};

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    time(&mut criterion, "classical", Classical::with_backend);
    time(&mut criterion, "neural", |backend| Neural::with_backend(Network::built_in(), backend));
    criterion.final_summary();
}

fn time<E: Evaluator>(criterion: &mut Criterion, name: &str, make: impl Fn(Backend) -> E) {
    let root: Position = MIDDLEGAME.parse().expect("the FEN is right");
    let children: Vec<_> = root.legal_moves().iter().map(|&mv| (mv, root.after(mv))).collect();

    let mut group = criterion.benchmark_group(format!("{name}: push, evaluate and pop"));
    group.throughput(Throughput::Elements(children.len() as u64));
    for backend in Backend::available() {
        let mut evaluator = make(backend);
        evaluator.reset(&root);
        evaluator.evaluate(&root);
        group.bench_function(backend.name(), |bencher| {
            bencher.iter(|| {
                for (mv, child) in black_box(&children) {
                    evaluator.push(&root, *mv);
                    black_box(evaluator.evaluate(child));
                    evaluator.pop();
                }
            });
        });
    }
    group.finish();
}
