//! Eight lanes.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

use plyforge_movegen::Direction;

use super::{Kernel, Lanes, align_stack, in_both_lanes, intrinsics};

/// # Safety
/// The CPU must have the instructions of [`Backend::Avx512`](crate::Backend::Avx512).
pub(super) unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq")]
#[target_feature(enable = "avx512vbmi,avx512vbmi2,gfni,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    align_stack();
    work()
}

impl Lanes for Avx512 {
    const WIDTH: usize = 8;

    intrinsics! {
        fn outlined<R>(work: impl FnOnce() -> R) -> R { with_features(work) }

        fn splat(value: u64) -> Self { Self(_mm512_set1_epi64(value as i64)) }
        fn load(values: &[u64]) -> Self { Self(_mm512_loadu_si512(values[..8].as_ptr().cast())) }
        fn store(self, values: &mut [u64]) {
            _mm512_storeu_si512(values[..8].as_mut_ptr().cast(), self.0);
        }

        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn small_mul(self, other: Self) -> Self { Self(_mm512_mul_epi32(self.0, other.0)) }
        fn shift_left(self, bits: u32) -> Self {
            Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0))
        }
        fn count_ones(self) -> Self { Self(_mm512_popcnt_epi64(self.0)) }
        fn zero_mask(self) -> Self { Self(_mm512_movm_epi64(_mm512_testn_epi64_mask(self.0, self.0))) }

        fn any(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) != 0 }
        fn lane_names() -> Self { Self(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)) }
        fn permute(self, names: Self) -> Self { Self(_mm512_permutexvar_epi64(names.0, self.0)) }
        fn compress(self, registers: [Self; 3]) -> ([Self; 3], usize) {
            let kept = _mm512_test_epi64_mask(self.0, self.0);
            let [a, b, c] = registers;
            let compressed = [
                Self(_mm512_mask_compress_epi64(a.0, kept, a.0)),
                Self(_mm512_mask_compress_epi64(b.0, kept, b.0)),
                Self(_mm512_mask_compress_epi64(c.0, kept, c.0)),
            ];
            (compressed, kept.count_ones() as usize)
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

    /// Subtraction slides towards the high bits of a byte, so turn the board until that is the way.
    #[inline(always)]
    fn fast_rays(sliders: Self, occupied: Self, direction: Direction) -> Option<Self> {
        Some(match direction {
            Direction::East => sliders.rays_east(occupied),
            Direction::West => sliders.flip_files().rays_east(occupied.flip_files()).flip_files(),
            _ => return None,
        })
    }
}

impl Avx512 {
    intrinsics! {
        fn pick_bytes(self, pattern: [u8; 8]) -> Self {
            let (low, high) = in_both_lanes(pattern);
            Self(_mm512_shuffle_epi8(self.0, _mm512_set4_epi64(high, low, high, low)))
        }

        fn rays_east(self, occupied: Self) -> Self {
            Self(_mm512_sub_epi8(occupied.0, _mm512_add_epi8(self.0, self.0))).xor(occupied)
        }

        fn flip_files(self) -> Self {
            Self(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, Self::splat(0x8040_2010_0804_0201).0))
        }
    }
}
