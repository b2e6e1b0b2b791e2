//! A guess at a count's size, by which to choose a table, threads and a bar.

use plyforge_movegen::Position;

use crate::{Counter, Settings};

/// Counts ever deeper while that is cheap, and carries the last growth on to `depth`.
pub fn estimate_leaves(root: &Position, depth: u32) -> u128 {
    let settings = Settings { parallel: false, ..Settings::default() };
    let Ok(counter) = Counter::new(&settings) else { return u128::MAX };
    // Growth is taken over two plies, since one side may have far more moves than the other.
    let (mut reached, mut counts) = (0, [1.0; 3]);
    while reached < depth && counts[2] < CHEAP {
        reached += 1;
        let count = counter.count(root, reached).unwrap_or(u128::MAX);
        counts = [counts[1], counts[2], count as f64];
    }
    let growth = (counts[2] / counts[0].max(1.0)).sqrt();
    (counts[2] * growth.powf((depth - reached).into())) as u128
}

const CHEAP: f64 = 5000.0;
