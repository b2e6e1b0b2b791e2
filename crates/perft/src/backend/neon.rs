//! Four lanes, in two registers: one alone would leave the CPU waiting on each step of a fill.

#![expect(unsafe_code)]

use std::arch::aarch64::*;

use plyforge_movegen::Direction;

use super::{Kernel, Lanes, in_both_lanes, intrinsics, plainly, survivors};

/// # Safety
/// The CPU must have the instructions of [`Backend::Neon`](crate::Backend::Neon).
pub(super) unsafe fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

#[derive(Clone, Copy)]
struct Neon(uint64x2_t, uint64x2_t);

const LANE_NAMES: [u64; 4] = [0, 1, 2, 3];

static SURVIVORS: [[u64; 4]; 16] = survivors(LANE_NAMES);

/// Does the same to both registers of each operand, as `lanes` or as `bytes`.
macro_rules! in_each {
    (lanes $($name:ident = $operand:expr),+ => $body:expr) => {
        Neon({ $(let $name = $operand.0;)+ $body }, { $(let $name = $operand.1;)+ $body })
    };
    (bytes $($name:ident = $operand:expr),+ => $body:expr) => {
        in_each!(lanes $($name = $operand),+ => {
            $(let $name = vreinterpretq_u8_u64($name);)+
            vreinterpretq_u64_u8($body)
        })
    };
}

impl Lanes for Neon {
    const WIDTH: usize = 4;

    intrinsics! {
        fn splat(value: u64) -> Self { Self(vdupq_n_u64(value), vdupq_n_u64(value)) }
        fn load(values: &[u64]) -> Self {
            Self(vld1q_u64(values[..2].as_ptr()), vld1q_u64(values[2..4].as_ptr()))
        }
        fn store(self, values: &mut [u64]) {
            vst1q_u64(values[..2].as_mut_ptr(), self.0);
            vst1q_u64(values[2..4].as_mut_ptr(), self.1);
        }

        fn and(self, other: Self) -> Self { in_each!(lanes a = self, b = other => vandq_u64(a, b)) }
        fn or(self, other: Self) -> Self { in_each!(lanes a = self, b = other => vorrq_u64(a, b)) }
        fn xor(self, other: Self) -> Self { in_each!(lanes a = self, b = other => veorq_u64(a, b)) }
        fn wrapping_add(self, other: Self) -> Self {
            in_each!(lanes a = self, b = other => vaddq_u64(a, b))
        }
        fn wrapping_sub(self, other: Self) -> Self {
            in_each!(lanes a = self, b = other => vsubq_u64(a, b))
        }
        fn small_mul(self, other: Self) -> Self {
            in_each!(lanes a = self, b = other => {
                let (a, b) = (vreinterpret_s32_u32(vmovn_u64(a)), vreinterpret_s32_u32(vmovn_u64(b)));
                vreinterpretq_u64_s64(vmull_s32(a, b))
            })
        }
        fn shift_left(self, bits: u32) -> Self {
            in_each!(lanes a = self => vshlq_u64(a, vdupq_n_s64(bits.into())))
        }
        fn shift_right(self, bits: u32) -> Self {
            in_each!(lanes a = self => vshlq_u64(a, vdupq_n_s64(-i64::from(bits))))
        }
        fn count_ones(self) -> Self {
            in_each!(lanes a = self => {
                vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(a)))))
            })
        }
        fn swap_bytes(self) -> Self { in_each!(bytes a = self => vrev64q_u8(a)) }
        fn repeat_byte(self, byte: u8) -> Self {
            let (low, high) = in_both_lanes([byte; 8]);
            let picks = vreinterpretq_u8_s64(vld1q_s64([low, high].as_ptr()));
            in_each!(bytes a = self => vqtbl1q_u8(a, picks))
        }
        fn zero_mask(self) -> Self { in_each!(lanes a = self => vceqzq_u64(a)) }

        fn any(self) -> bool { vmaxvq_u32(vreinterpretq_u32_u64(vorrq_u64(self.0, self.1))) != 0 }
        fn permute(self, names: Self) -> Self {
            let table = uint8x16x2_t(vreinterpretq_u8_u64(self.0), vreinterpretq_u8_u64(self.1));
            let first_bytes = names.and(Self::splat(3)).shift_left(3).repeat_byte(0);
            let picks = first_bytes.or(Self::splat(u64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7])));
            in_each!(bytes picks = picks => vqtbl2q_u8(table, picks))
        }
        fn compress(self, registers: [Self; 3]) -> ([Self; 3], usize) {
            let bits = self.zero_mask().and(Self::load(&[1, 2, 4, 8]));
            let empty = vaddvq_u64(vorrq_u64(bits.0, bits.1)) as usize % 16;
            let (names, [a, b, c]) = (Self::load(&SURVIVORS[empty]), registers);
            ([a.permute(names), b.permute(names), c.permute(names)], 4 - empty.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        plainly(work)
    }

    #[inline(always)]
    fn lane_names() -> Self {
        Self::load(&LANE_NAMES)
    }

    #[inline(always)]
    fn fast_rays(sliders: Self, occupied: Self, direction: Direction) -> Option<Self> {
        Some(match direction {
            Direction::East => sliders.rays_east(occupied),
            Direction::West => sliders.flip_files().rays_east(occupied.flip_files()).flip_files(),
            _ => return None,
        })
    }
}

impl Neon {
    intrinsics! {
        fn rays_east(self, occupied: Self) -> Self {
            in_each!(bytes a = self, all = occupied => veorq_u8(vsubq_u8(all, vaddq_u8(a, a)), all))
        }

        fn flip_files(self) -> Self { in_each!(bytes a = self => vrbitq_u8(a)) }
    }
}
