//! Compiling the same code for each family of instructions. As it is the same code, and all in
//! integers, the scores cannot differ.

use plyforge_movegen::Backend;

/// A back end whose instructions, as far as they are used here, this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(Backend);

#[allow(unsafe_code, reason = "only some targets have a back end that needs it")]
impl Cpu {
    /// `wanted`, or the next narrower back end that this CPU runs.
    pub(crate) fn new(wanted: Backend) -> Self {
        Self(match wanted {
            Backend::Avx512 | Backend::Avx2 if !Backend::Avx2.is_available() => Backend::Portable,
            #[cfg(avx512)]
            Backend::Avx512 if is_x86_feature_detected!("avx512bw") => Backend::Avx512,
            Backend::Avx512 | Backend::Avx2 => Backend::Avx2,
            _ => Backend::Portable,
        })
    }

    /// Only what is inlined into `work` gains the instructions.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: `new` has checked the CPU.
            #[cfg(avx512)]
            Backend::Avx512 => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { with_avx2(work) },
            _ => work(),
        }
    }

    /// The same for work that gains from the bit instructions alone.
    #[inline(always)]
    pub(crate) fn run_scalar<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: `new` has checked the CPU, and both back ends have the instructions.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 | Backend::Avx512 => unsafe { with_bit_instructions(work) },
            _ => work(),
        }
    }
}

#[cfg(avx512)]
#[target_feature(enable = "avx512bw,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}
