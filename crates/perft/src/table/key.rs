//! Hashing a position to 128 bits.

use crate::MAX_DEPTH;
use crate::packed::{Packed, scramble};

/// 128 bits that stand for one number about one position. An entry keeps 96 of them, and the others
/// choose its bucket.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(super) check: u64,
    pub(super) place: u64,
    /// The depth of the tree, which the hash includes.
    pub(crate) depth: u32,
}

impl Key {
    #[inline(always)]
    pub(crate) fn new(position: Packed, depth: u32) -> Self {
        let words = position.up_to_symmetry().planes();
        Self { check: CHECK.hash(words, depth), place: PLACE.hash(words, depth), depth }
    }

    /// An unrelated key, for one more number about the same position.
    pub(crate) fn next(self) -> Self {
        Self { check: scramble(self.check), place: scramble(self.place), ..self }
    }

    /// The key under which the higher digits of a large number are kept.
    pub(super) fn for_higher_digits(self) -> Self {
        Self { check: !self.check, place: !self.place, ..self }.next()
    }

    pub(super) fn tag(self) -> u32 {
        self.place as u32
    }
}

/// Pair-multiply-shift hashing, which is strongly universal: over the choice of these numbers, any
/// two inputs have independent and uniform hashes, however alike they are.
struct Hasher {
    addends: [u128; 4],
    by_depth: [u128; MAX_DEPTH as usize + 1],
}

static CHECK: Hasher = Hasher { addends: random(1), by_depth: random(2) };
static PLACE: Hasher = Hasher { addends: random(3), by_depth: random(4) };

impl Hasher {
    #[inline(always)]
    fn hash(&self, words: [u64; 4], depth: u32) -> u64 {
        let term = |index: usize| self.addends[index].wrapping_add(words[index].into());
        let products = term(0).wrapping_mul(term(1)).wrapping_add(term(2).wrapping_mul(term(3)));
        (products.wrapping_add(self.by_depth[depth as usize]) >> 64) as u64
    }
}

const fn random<const N: usize>(seed: u64) -> [u128; N] {
    let (mut numbers, mut state, mut index) = ([0; N], seed, 0);
    while index < N {
        let high = scramble(state);
        state = scramble(high);
        numbers[index] = (high as u128) << 64 | state as u128;
        index += 1;
    }
    numbers
}
