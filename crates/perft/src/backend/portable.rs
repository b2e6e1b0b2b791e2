//! One lane: plain integers, for any CPU.

use super::{Kernel, Lanes, plainly};

pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        return kernel.run::<Scalar<true>>();
    }
    kernel.run::<Scalar<false>>()
}

/// Baseline x86-64 cannot even count bits, so there the same code is compiled a second time, with
/// `BIT_INSTRUCTIONS`.
#[derive(Clone, Copy)]
struct Scalar<const BIT_INSTRUCTIONS: bool>(u64);

#[cfg(target_arch = "x86_64")]
#[inline(never)]
#[target_feature(enable = "popcnt,bmi1,bmi2")]
fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Defines methods that must melt into their callers.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

impl<const BIT_INSTRUCTIONS: bool> Lanes for Scalar<BIT_INSTRUCTIONS> {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if BIT_INSTRUCTIONS {
            // SAFETY: `run` names this type only after finding the instructions.
            #[expect(unsafe_code)]
            return unsafe { with_bit_instructions(work) };
        }
        plainly(work)
    }

    inlined! {
        fn splat(value: u64) -> Self { Self(value) }
        fn load(values: &[u64]) -> Self { Self(values[0]) }
        fn store(self, values: &mut [u64]) { values[0] = self.0 }

        fn and(self, other: Self) -> Self { Self(self.0 & other.0) }
        fn or(self, other: Self) -> Self { Self(self.0 | other.0) }
        fn xor(self, other: Self) -> Self { Self(self.0 ^ other.0) }
        fn wrapping_add(self, other: Self) -> Self { Self(self.0.wrapping_add(other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(self.0.wrapping_sub(other.0)) }
        fn small_mul(self, other: Self) -> Self { Self(self.0.wrapping_mul(other.0)) }
        fn shift_left(self, bits: u32) -> Self { Self(self.0 << bits) }
        fn shift_right(self, bits: u32) -> Self { Self(self.0 >> bits) }
        fn count_ones(self) -> Self { Self(self.0.count_ones().into()) }
        fn swap_bytes(self) -> Self { Self(self.0.swap_bytes()) }
        fn repeat_byte(self, byte: u8) -> Self {
            Self((self.0 >> (8 * byte) & 0xff) * u64::from_le_bytes([1; 8]))
        }
        fn zero_mask(self) -> Self { Self(u64::from(self.0 == 0).wrapping_neg()) }

        fn any(self) -> bool { self.0 != 0 }
        fn lane_names() -> Self { Self(0) }
        fn permute(self, _names: Self) -> Self { self }
        fn compress(self, registers: [Self; 3]) -> ([Self; 3], usize) { (registers, self.any().into()) }
    }
}
