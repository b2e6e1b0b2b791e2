//! The inside of the evaluators, for a trainer.
//!
//! The score of [`Classical`](crate::Classical) is linear in its weights, as a [`Trace`] shows.
//!
//! ```
//! use plyforge_eval::tuning::{Trace, weights};
//! use plyforge_movegen::Position;
//!
//! // At the start everything cancels but the move.
//! let trace = Trace::new(&Position::START).ok_or("a fixed rule scores it")?;
//! let [(tempo, 1)] = trace.counts[..] else { panic!("one term") };
//! assert!(weights()[usize::from(tempo)][0] > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use plyforge_movegen::{Backend, Position};

use crate::backend::Cpu;
pub use crate::classical::terms::{TERMS, Term};
use crate::classical::terms::{Tally, WEIGHT_COUNT};
use crate::classical::weight::{Taper, Weight};
use crate::classical::weights::WEIGHTS;
use crate::classical::{tally_all, taper};
pub use crate::network::quantise::{Layers, MOST_OUTPUT_WEIGHT, dequantise};
pub use crate::network::shape::{
    BUCKETS, CENTIPAWNS, HIDDEN, INPUTS, PIECE_INPUTS, View, bucket, input,
};
pub use crate::network::threats::Threats;

/// Runs `work` with the widest vectors of this CPU. Only what is inlined into it gains them.
#[inline(always)]
pub fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    Cpu::new(Backend::Avx512).run(work)
}

/// The weights in use, each for the middlegame and for the endgame.
pub fn weights() -> Vec<[i32; 2]> {
    WEIGHTS.iter().map(|weight| [weight.middlegame(), weight.endgame()]).collect()
}

/// How White's score in one position depends on the weights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The place of each weight that matters, and how many times it counts for White.
    pub counts: Box<[(u16, i16)]>,
    /// What the middlegame sum and the endgame sum are multiplied by.
    pub shares: [f32; 2],
}

impl Trace {
    /// The trace of a position, unless it is an ending that a fixed rule helps to score.
    pub fn new(position: &Position) -> Option<Self> {
        let mut all = Counts { counts: [0; WEIGHT_COUNT], sum: Weight::ZERO };
        tally_all(position, &mut all)?;
        let Taper { middlegame, endgame } = taper(position.board(), all.sum);
        Some(Self {
            counts: (0..).zip(all.counts).filter(|&(_, count)| count != 0).collect(),
            shares: [middlegame, endgame].map(|share| share as f32 / Taper::WHOLE as f32),
        })
    }
}

struct Counts {
    counts: [i16; WEIGHT_COUNT],
    sum: Weight,
}

impl Tally for Counts {
    fn add_for_white(&mut self, weight: usize, count: i32) {
        self.counts[weight] += count as i16;
        self.sum.add_for_white(weight, count);
    }
}
