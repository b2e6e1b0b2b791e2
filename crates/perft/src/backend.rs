//! The few operations that each family of CPUs supplies to the kernels.
//!
//! A back end's type is private to its module, whose `run` is called only on a CPU that has its
//! instructions. That is what makes the intrinsics behind these safe methods sound.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(avx512)]
#[clippy::msrv = "1.89"]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use plyforge_movegen::Direction;

use crate::{Backend, Error};

/// The most lanes that any back end has.
pub(crate) const MAX_WIDTH: usize = 8;

/// A register of 64-bit lanes. Every method works on each lane alone, unless it says otherwise.
pub(crate) trait Lanes: Copy {
    const WIDTH: usize;

    /// Calls `work` in a function of its own that is compiled for this back end. Whatever `work`
    /// calls must be `#[inline(always)]`, or it is compiled for the baseline CPU and crawls.
    fn outlined<R>(work: impl FnOnce() -> R) -> R;

    fn splat(value: u64) -> Self;
    /// The first `WIDTH` values.
    fn load(values: &[u64]) -> Self;
    /// Overwrites the first `WIDTH` values.
    fn store(self, values: &mut [u64]);

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    /// The product of the low halves, taken as signed.
    fn small_mul(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    fn count_ones(self) -> Self;
    fn swap_bytes(self) -> Self;
    /// Eight copies of one byte.
    fn repeat_byte(self, byte: u8) -> Self;
    /// All ones where the lane is zero, and zero elsewhere.
    fn zero_mask(self) -> Self;

    /// Whether any lane is not zero.
    fn any(self) -> bool;
    /// The value that [`Self::permute`] takes to mean this lane. It fits in [`LANE_NAME_BITS`].
    fn lane_names() -> Self;
    /// For each lane, the value of the lane that `names` names. Other bits of `names` are ignored.
    fn permute(self, names: Self) -> Self;
    /// Moves to the front of each register the lanes in which `self` is not zero, and counts them.
    fn compress(self, registers: [Self; 3]) -> ([Self; 3], usize);

    /// The attacks of `sliders`, which are among `occupied`, where a trick beats the general fill.
    #[inline(always)]
    fn fast_rays(_sliders: Self, _occupied: Self, _direction: Direction) -> Option<Self> {
        None
    }
}

/// The low three bits of each half of a lane.
pub(crate) const LANE_NAME_BITS: u64 = 7 << 32 | 7;

/// Work that is generic over the back end.
pub(crate) trait Kernel {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}

/// A back end that this CPU is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(Backend);

impl Cpu {
    pub(crate) fn new(backend: Backend) -> Result<Self, Error> {
        backend.is_available().then_some(Self(backend)).ok_or(Error::BackendUnavailable(backend))
    }

    pub(crate) fn backend(self) -> Backend {
        self.0
    }

    #[allow(unsafe_code, reason = "only some targets have a back end that needs it")]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: `new` has checked that this CPU has the instructions.
            #[cfg(avx512)]
            Backend::Avx512 => unsafe { avx512::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { avx2::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => unsafe { neon::run(kernel) },
            _ => portable::run(kernel),
        }
    }
}

/// Makes the caller align its stack frame. The compiler does not do so for the registers that it
/// spills, and most of them would then straddle two cache lines.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn align_stack() {
    #[repr(align(64))]
    struct CacheLine(#[expect(dead_code)] u8);

    std::hint::black_box(&mut CacheLine(0));
}

/// [`Lanes::outlined`], for a back end that needs only the target's own instructions.
#[inline(never)]
fn plainly<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Defines methods of [`Lanes`] whose bodies are intrinsics of the back end at hand.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$generic:ident>)? ($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<$generic>)? ($($arguments)*) $(-> $result)? {
            // SAFETY: the type is used only below `run`, whose caller has checked the CPU. Memory
            // is reached only through slices that have been cut to a register's length.
            unsafe { $body }
        }
    )*};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;

/// For each set of empty lanes out of four, the names of the others.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const fn survivors(names: [u64; 4]) -> [[u64; 4]; 16] {
    let mut table = [[0; 4]; 16];
    let mut empty = 0;
    while empty < 16 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 4 {
            table[empty][kept] = names[lane];
            kept += !empty >> lane & 1;
            lane += 1;
        }
        empty += 1;
    }
    table
}

/// For a byte shuffle: the two lanes of each 128 bits both pick their own bytes by `pattern`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const fn in_both_lanes(pattern: [u8; 8]) -> (i64, i64) {
    let low = i64::from_le_bytes(pattern);
    (low, low + i64::from_le_bytes([8; 8]))
}
