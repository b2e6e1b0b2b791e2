//! `movegen LIBRARY (list | make) DEPTH FEN`: walks a tree as a search would, and prints its size.
//!
//! `list` writes out the moves of the last ply, and `make` makes every one of them as well. Each
//! library is used in its own fastest way.

use std::error::Error;
use std::hint::black_box;

use arrayvec::ArrayVec;
use shakmaty::Position as _;
use shakmaty::fen::Fen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [library, job, depth, fen] = &arguments[..] else {
        return Err("usage: movegen LIBRARY (list | make) DEPTH FEN".into());
    };
    let depth = depth.parse()?;
    let nodes = match library.as_str() {
        "plyforge" => walk::<plyforge_movegen::Position>(&fen.parse()?, job, depth),
        "cozy-chess" => {
            walk::<cozy_chess::Board>(&fen.parse().map_err(|error| format!("{error}"))?, job, depth)
        }
        "shakmaty" => {
            let root = fen.parse::<Fen>()?.into_position(shakmaty::CastlingMode::Standard)?;
            walk::<shakmaty::Chess>(&root, job, depth)
        }
        _ => return Err(format!("{library} is not a library").into()),
    };
    println!("{nodes}");
    Ok(())
}

trait Library: Sized {
    /// Writes the legal moves to memory, and counts them.
    fn list(&self) -> usize;
    fn for_each_child(&self, visit: impl FnMut(&Self));
}

fn walk<L: Library>(root: &L, job: &str, depth: u32) -> usize {
    match job {
        "list" => sum_over(root, depth - 1, &L::list),
        _ => sum_over(root, depth - 1, &|parent: &L| {
            let mut children = 0;
            parent.for_each_child(|child| {
                black_box(child);
                children += 1;
            });
            children
        }),
    }
}

fn sum_over<L: Library>(position: &L, depth: u32, count: &impl Fn(&L) -> usize) -> usize {
    if depth == 0 {
        return count(position);
    }
    let mut sum = 0;
    position.for_each_child(|child| sum += sum_over(child, depth - 1, count));
    sum
}

impl Library for plyforge_movegen::Position {
    fn list(&self) -> usize {
        black_box(&self.legal_moves()).len()
    }

    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        for &mv in &self.legal_moves() {
            visit(&self.after(mv));
        }
    }
}

impl Library for cozy_chess::Board {
    fn list(&self) -> usize {
        let mut list = ArrayVec::<_, 256>::new();
        self.generate_moves(|moves| {
            moves.into_iter().for_each(|mv| list.push(mv));
            false
        });
        black_box(&list).len()
    }

    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        self.generate_moves(|moves| {
            for mv in moves {
                let mut child = self.clone();
                child.play_unchecked(mv);
                visit(&child);
            }
            false
        });
    }
}

impl Library for shakmaty::Chess {
    fn list(&self) -> usize {
        black_box(&self.legal_moves()).len()
    }

    fn for_each_child(&self, mut visit: impl FnMut(&Self)) {
        for &mv in &self.legal_moves() {
            let mut child = self.clone();
            child.play_unchecked(mv);
            visit(&child);
        }
    }
}
