use std::fmt;
use std::str::FromStr;

/// A family of instructions that hot code is compiled for. One binary holds them all.
///
/// ```
/// use plyforge_bitboard::Backend;
///
/// assert!(Backend::best().is_available());
/// assert_eq!("portable".parse(), Ok(Backend::Portable));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// 512-bit vectors as Intel's Ice Lake and AMD's Zen 4 have them: AVX-512 F, BW, DQ, VL,
    /// VPOPCNTDQ, VBMI and VBMI2, and GFNI, on top of all that [`Self::Avx2`] needs.
    Avx512,
    /// 256-bit vectors: AVX2, BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// Scalar code for any CPU.
    Portable,
    /// 128-bit vectors, as every 64-bit ARM has them.
    Neon,
}

impl Backend {
    /// Every back end, fastest first.
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The fastest that this CPU runs.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Those that this CPU runs, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|backend| backend.is_available())
    }

    /// Whether this CPU runs it. A build by Rust 1.88 has no AVX-512.
    #[inline]
    pub fn is_available(self) -> bool {
        match self {
            Self::Avx512 => cfg!(knows_avx512) && has_avx2() && has_avx512(),
            Self::Avx2 => has_avx2(),
            Self::Portable => true,
            Self::Neon => {
                cfg!(all(
                    target_arch = "aarch64",
                    target_endian = "little",
                    target_feature = "neon"
                ))
            }
        }
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
            Self::Neon => "neon",
        }
    }
}

/// Asks for `value` to be brought into the cache, on CPUs that we know how to ask.
#[inline]
#[allow(unsafe_code, unused_variables, reason = "only some targets have the instruction")]
pub fn prefetch<T>(value: &T) {
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}

#[cfg(target_arch = "x86_64")]
macro_rules! has_x86_features {
    ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! has_x86_features {
    ($($feature:tt),*) => {
        false
    };
}

#[inline]
fn has_avx2() -> bool {
    has_x86_features!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt")
}

#[inline]
fn has_avx512() -> bool {
    let has_base = has_x86_features!("avx512f", "avx512bw", "avx512dq", "avx512vl");
    has_base && has_x86_features!("avx512vpopcntdq", "avx512vbmi", "avx512vbmi2", "gfni")
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = ParseBackendError;

    fn from_str(text: &str) -> Result<Self, ParseBackendError> {
        let named = |backend: &Self| backend.name().eq_ignore_ascii_case(text);
        Self::ALL.iter().copied().find(named).ok_or(ParseBackendError)
    }
}

/// The text is not a back end's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseBackendError;

impl fmt::Display for ParseBackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the back ends are avx512, avx2, neon and portable")
    }
}

impl std::error::Error for ParseBackendError {}
