//! Eight bytes of text in one register, searched without a branch for each.

/// The first byte is the lowest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window(u64);

const ONES: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = ONES << 7;

impl Window {
    /// The bytes from `at` on, unless fewer than eight are left.
    #[inline(always)]
    pub(crate) fn at(text: &[u8], at: usize) -> Option<Self> {
        Some(Self(u64::from_le_bytes(*text.get(at..)?.first_chunk()?)))
    }

    /// The byte with this index, which wraps at eight.
    #[inline(always)]
    pub(crate) fn byte(self, index: usize) -> u8 {
        (self.0 >> (index % 8 * 8)) as u8
    }

    /// Its first `length` bytes, which must be fewer than eight, and zeros after them.
    #[inline(always)]
    pub(crate) fn truncate(self, length: usize) -> Self {
        Self(self.0 & ((1 << (length % 8 * 8)) - 1))
    }

    /// How many bytes come before the first space or control character.
    #[inline(always)]
    pub(crate) fn word_length(self) -> usize {
        first_marked(below(self.0, b' ' + 1))
    }

    #[inline(always)]
    fn length_before<const N: usize>(self, ends: [u8; N]) -> usize {
        let marks = ends.map(|end| below(self.0 ^ (ONES * u64::from(end)), 1));
        first_marked(marks.into_iter().fold(0, |all, marks| all | marks))
    }
}

/// The first of `ends` in the next 32 bytes from `from`. So near, this beats a call to `memchr`.
#[inline(always)]
pub(crate) fn find_near<const N: usize>(text: &[u8], from: usize, ends: [u8; N]) -> Option<usize> {
    for at in (from..from + 32).step_by(8) {
        if let length @ ..8 = Window::at(text, at)?.length_before(ends) {
            return Some(at + length);
        }
    }
    None
}

/// Marks the first byte that is less than `limit`. A borrow may mark later ones wrongly.
#[inline(always)]
fn below(bytes: u64, limit: u8) -> u64 {
    bytes.wrapping_sub(ONES * u64::from(limit)) & !bytes & HIGH_BITS
}

#[inline(always)]
fn first_marked(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}
