//! The speed of attack look-ups, of generating moves and of making them.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use plyforge_movegen::{Position, Square, attacks};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    // Many positions, so that the branch predictor cannot learn one by heart.
    let positions: Vec<_> =
        children(&KIWIPETE.parse().unwrap()).flat_map(|p| children(&p)).collect();
    let mut each = |name: &str, work: &dyn Fn(&Position)| {
        let mut group = criterion.benchmark_group("position");
        group.throughput(Throughput::Elements(positions.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| positions.iter().for_each(work)));
    };
    each("a queen's attacks from every square", &|position| {
        for square in Square::ALL {
            black_box(attacks::queen(square, position.board().occupied()));
        }
    });
    each("count moves", &|position| _ = black_box(position.count_legal_moves()));
    each("list moves", &|position| _ = black_box(&position.legal_moves()));
    each("list captures", &|position| _ = black_box(&position.captures_and_promotions()));
    each("make every move", &|position| {
        for &mv in &position.legal_moves() {
            black_box(&position.after(mv));
        }
    });
    criterion.final_summary();
}

fn children(&parent: &Position) -> impl Iterator<Item = Position> + use<> {
    parent.legal_moves().into_iter().map(move |mv| parent.after(mv))
}
