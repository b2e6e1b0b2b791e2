//! The 16 bytes that end a table: a hash of the hashes of its pieces.
//!
//! Both hashes are of the `CityHash` family, in version 1.0.3. No crate has the member that is
//! built on CRC-32C, so that is here.

use std::num::Wrapping;

type Word = Wrapping<u64>;

const PIECE_BYTES: usize = 16 << 20;
/// The hash takes its input in rounds of six steps, and five words a step.
const STEP_BYTES: usize = 40;
const ROUND_BYTES: usize = 6 * STEP_BYTES;
const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);

/// The checksum of all that comes before it.
pub(crate) fn checksum(contents: &[u8]) -> [u8; 16] {
    let words = contents.chunks(PIECE_BYTES).flat_map(city_crc_256);
    city_crc_128(&words.flat_map(|word| word.0.to_le_bytes()).collect::<Vec<_>>()).to_le_bytes()
}

fn city_crc_128(input: &[u8]) -> u128 {
    if input.len() > 900 {
        let [_, _, first, second] = city_crc_256(input);
        u128::from(second.0) << 64 | u128::from(first.0)
    } else {
        cityhash_rs::cityhash_103_128(input).rotate_left(64)
    }
}

fn city_crc_256(input: &[u8]) -> [Word; 4] {
    if input.len() >= ROUND_BYTES {
        return seeded(input, 0);
    }
    let mut padded = [0; ROUND_BYTES];
    padded[..input.len()].copy_from_slice(input);
    seeded(&padded, !(input.len() as u32))
}

fn seeded(input: &[u8], seed: u32) -> [Word; 4] {
    let (length, seed) = (Wrapping(input.len() as u64), Wrapping(u64::from(seed)));
    let at = |index: usize| word(&input[8 * index..]);
    let early = [mix(at(12) + K0, length), at(15) * K0 + length];
    let mut state = State {
        lanes: [at(7) + K0, at(12) + K0, early[0], early[1], at(23) + seed],
        carry: early[0] + early[1],
        crcs: [seed.0 as u32, 0, 0, 0, 0],
    };
    let (steps, rest) = input.as_chunks::<STEP_BYTES>();
    let steps_in_rounds = steps.len() / 6 * 6;
    for (index, step) in steps.iter().enumerate() {
        state.step(step, index < steps_in_rounds && index % 2 == 0);
    }
    if let Some(last) = input.last_chunk().filter(|_| !rest.is_empty()) {
        state.step(last, false);
    }
    state.finish(early)
}

struct State {
    lanes: [Word; 5],
    carry: Word,
    crcs: [u32; 5],
}

impl State {
    /// Each lane takes on its neighbour and a word of input. A light step does not multiply.
    #[inline(always)]
    fn step(&mut self, input: &[u8; STEP_BYTES], is_light: bool) {
        let (factor, twist) = if is_light { (Wrapping(1), 1) } else { (K0, 0) };
        let [first, b, c, d, e] = self.lanes;
        let neighbours = [(b, 41), (c, 27), (d, 41), (e, 33), (self.carry, 25)];
        for (lane, (neighbour, bits)) in neighbours.into_iter().enumerate() {
            let rotated = Wrapping(neighbour.0.rotate_right(bits ^ twist));
            self.lanes[lane] = rotated * factor + word(&input[8 * lane..]);
            self.crcs[lane] = crc32c(self.crcs[lane], self.lanes[lane].0);
        }
        self.carry = first;
    }

    fn finish(self, early: [Word; 2]) -> [Word; 4] {
        let [a, b, c, d, e] = self.lanes;
        let crcs = self.crcs.map(|crc| Wrapping(u64::from(crc)));
        let [low, high] = [crcs[2] + (crcs[1] << 32), crcs[4] + (crcs[3] << 32)];
        let (a, b) = (mix(a, high), b + low);
        let (c, d) = (mix(c, crcs[0]) + crcs[3], mix(d, e + early[0]));
        let x = mix(a, d) + high + e;
        let y = mix(high + e, crcs[3] + mix(low, self.carry)) + c;
        let first = x + mix(b, c) + a + y + low;

        let scramble = |value: Word| fold(value * K0) * K0;
        let to_second = scramble(a + y) + b;
        let to_third = scramble(to_second) + c;
        let second = first + early[1] + to_second;
        [first, second, second + to_third, second + to_third + scramble(to_third + x)]
    }
}

#[inline(always)]
fn word(bytes: &[u8]) -> Word {
    Wrapping(u64::from_le_bytes(*bytes.first_chunk().expect("a word is left")))
}

fn fold(value: Word) -> Word {
    value ^ value >> 47
}

/// Two words as one.
fn mix(first: Word, second: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    fold((second ^ fold((first ^ second) * FACTOR)) * FACTOR) * FACTOR
}

/// Takes eight bytes at once, each through a table of its own.
#[inline(always)]
fn crc32c(crc: u32, input: u64) -> u32 {
    let bytes = (input ^ u64::from(crc)).to_be_bytes();
    bytes.into_iter().zip(&CRC_TABLES).fold(0, |crc, (byte, table)| crc ^ table[usize::from(byte)])
}

/// The remainder of each byte when so many zero bytes follow it.
static CRC_TABLES: [[u32; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut byte = 0;
    while byte < 256 {
        let (mut crc, mut bit) = (byte as u32, 0);
        while bit < 64 {
            crc = (crc >> 1) ^ ((crc & 1) * 0x82f6_3b78);
            tables[bit / 8][byte] = crc;
            bit += 1;
        }
        byte += 1;
    }
    tables
};

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those that the generator's own code gives. The three lengths are those of
    /// the hashes of files of 80, 448 and 464 MiB.
    #[test]
    fn large_files_have_the_generators_checksum() {
        let input: Vec<_> = (0..PIECE_BYTES + 4096).map(|at| (at % 251) as u8).collect();
        assert_eq!(city_crc_128(&input[..160]), 0x65c8_c4d1_f6e0_4bfe_8e3a_649b_36e8_8f03);
        assert_eq!(city_crc_128(&input[..896]), 0x6d76_310e_2c4a_1d12_2110_cbf4_f82b_6cda);
        assert_eq!(city_crc_128(&input[..928]), 0xe038_8258_9c70_3acd_2e5a_ad18_0816_eba8);
        assert_eq!(
            u128::from_le_bytes(checksum(&input)),
            0x052d_bd60_1d53_b05c_9a22_e4ff_cf8d_20ab
        );
    }
}
