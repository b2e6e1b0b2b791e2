//! Running the same code with the bit instructions that baseline x86-64 lacks.

use plyforge_movegen::Backend;

/// A back end that this CPU is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(Backend);

impl Cpu {
    /// `backend` if this CPU has its instructions, and otherwise the portable one.
    pub(crate) fn new(backend: Backend) -> Self {
        Self(if backend.is_available() { backend } else { Backend::Portable })
    }

    /// Only what is inlined into `work` gains the instructions.
    #[inline(always)]
    #[allow(unsafe_code, reason = "only some targets have a back end that needs it")]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            // SAFETY: `new` has checked the CPU, and both back ends have the instructions.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 | Backend::Avx512 => unsafe { with_bit_instructions(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
fn with_bit_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}
