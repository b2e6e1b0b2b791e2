//! The reader's inner loops, with the best instructions that the CPU has.

#![allow(unsafe_code, reason = "only some targets have a back end that needs it")]

use memchr::memchr2;

/// Is handed to work that is compiled for one back end.
#[derive(Clone, Copy)]
pub(super) struct Cpu {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

/// Only what is inlined into `work` gains the instructions.
#[inline(always)]
pub(super) fn run<R>(work: impl FnOnce(Cpu) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if plyforge_movegen::Backend::Avx2.is_available() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<R>(work: impl FnOnce(Cpu) -> R) -> R {
            work(Cpu { has_avx2: true })
        }
        // SAFETY: the CPU has the instructions.
        return unsafe { with_avx2(work) };
    }
    work(Cpu {
        #[cfg(target_arch = "x86_64")]
        has_avx2: false,
    })
}

impl Cpu {
    /// The offset of the first brace of either kind.
    #[inline(always)]
    pub(super) fn find_brace(self, text: &[u8]) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2
            // SAFETY: `run` has checked the CPU.
            && let Some(at) = unsafe { first_past_z(text) }
        {
            return match text[at] {
                b'{' | b'}' => Some(at),
                _ => Some(at + memchr2(b'{', b'}', &text[at..])?),
            };
        }
        memchr2(b'{', b'}', text)
    }
}

/// The first ASCII character above `z`, unless it is near the end. Only the braces, `|`, `~` and
/// DEL are, so one comparison does for two.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1")]
#[inline]
fn first_past_z(text: &[u8]) -> Option<usize> {
    use std::arch::x86_64::*;

    let past_z = |half: &[u8]| {
        // SAFETY: the slice is a register long.
        let bytes = unsafe { _mm256_loadu_si256(half[..32].as_ptr().cast()) };
        let past = _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(b'z'.cast_signed()));
        u64::from(_mm256_movemask_epi8(past).cast_unsigned())
    };
    for (index, row) in text.as_chunks::<64>().0.iter().enumerate() {
        let found = past_z(&row[..32]) | past_z(&row[32..]) << 32;
        if found != 0 {
            return Some(64 * index + found.trailing_zeros() as usize);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brace_is_found_in_any_place_after_any_text() {
        for filler in ["a", "z", "|", "~", "é"] {
            for (before, after) in (0..150).flat_map(|before| [(before, 0), (before, 70)]) {
                for brace in ["{", "}", ""] {
                    let text = filler.repeat(before) + brace + &filler.repeat(after);
                    let found = run(|cpu| cpu.find_brace(text.as_bytes()));
                    assert_eq!(found, text.find(['{', '}']));
                }
            }
        }
    }
}
