//! Four lanes.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

use plyforge_movegen::Direction;

use super::{Kernel, Lanes, align_stack, in_both_lanes, intrinsics, survivors};

/// # Safety
/// The CPU must have the instructions of [`Backend::Avx2`](crate::Backend::Avx2).
pub(super) unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    align_stack();
    work()
}

/// AVX2 permutes 32-bit halves, so a lane's name is the numbers of its two halves.
const LANE_NAMES: [u64; 4] = [1 << 32, 3 << 32 | 2, 5 << 32 | 4, 7 << 32 | 6];

static SURVIVORS: [[u64; 4]; 16] = survivors(LANE_NAMES);

static ONES_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

impl Lanes for Avx2 {
    const WIDTH: usize = 4;

    intrinsics! {
        fn outlined<R>(work: impl FnOnce() -> R) -> R { with_features(work) }

        fn splat(value: u64) -> Self { Self(_mm256_set1_epi64x(value as i64)) }
        fn load(values: &[u64]) -> Self { Self(_mm256_loadu_si256(values[..4].as_ptr().cast())) }
        fn store(self, values: &mut [u64]) {
            _mm256_storeu_si256(values[..4].as_mut_ptr().cast(), self.0);
        }

        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn small_mul(self, other: Self) -> Self { Self(_mm256_mul_epi32(self.0, other.0)) }
        fn shift_left(self, bits: u32) -> Self {
            Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0))
        }
        fn count_ones(self) -> Self {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(ONES_IN_NIBBLE.as_ptr().cast()));
            let nibble = Self(_mm256_set1_epi8(0xf));
            let low = _mm256_shuffle_epi8(table, self.and(nibble).0);
            let high = _mm256_shuffle_epi8(table, self.shift_right(4).and(nibble).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }
        fn zero_mask(self) -> Self { Self(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())) }

        fn any(self) -> bool { _mm256_testz_si256(self.0, self.0) == 0 }
        fn permute(self, names: Self) -> Self { Self(_mm256_permutevar8x32_epi32(self.0, names.0)) }
        fn compress(self, registers: [Self; 3]) -> ([Self; 3], usize) {
            let empty = _mm256_movemask_pd(_mm256_castsi256_pd(self.zero_mask().0)) as usize;
            let (names, [a, b, c]) = (Self::load(&SURVIVORS[empty]), registers);
            ([a.permute(names), b.permute(names), c.permute(names)], 4 - empty.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.pick_bytes([7, 6, 5, 4, 3, 2, 1, 0])
    }

    #[inline(always)]
    fn repeat_byte(self, byte: u8) -> Self {
        self.pick_bytes([byte; 8])
    }

    #[inline(always)]
    fn lane_names() -> Self {
        Self::load(&LANE_NAMES)
    }

    #[inline(always)]
    fn fast_rays(sliders: Self, occupied: Self, direction: Direction) -> Option<Self> {
        if direction == Direction::East { Some(sliders.rays_east(occupied)) } else { None }
    }
}

impl Avx2 {
    intrinsics! {
        fn pick_bytes(self, pattern: [u8; 8]) -> Self {
            let (low, high) = in_both_lanes(pattern);
            Self(_mm256_shuffle_epi8(self.0, _mm256_set_epi64x(high, low, high, low)))
        }

        fn rays_east(self, occupied: Self) -> Self {
            Self(_mm256_sub_epi8(occupied.0, _mm256_add_epi8(self.0, self.0))).xor(occupied)
        }
    }
}
