//! Reading a file that may hold anything: what lies outside it is `None`.

/// The `N` bytes at `at`.
#[inline]
pub(crate) fn array_at<const N: usize>(file: &[u8], at: usize) -> Option<[u8; N]> {
    file.get(at..)?.first_chunk().copied()
}

#[inline]
pub(crate) fn u16_at(file: &[u8], at: usize) -> Option<usize> {
    array_at(file, at).map(|bytes| u16::from_le_bytes(bytes).into())
}

/// Goes through a file's parts in their order.
pub(crate) struct Cursor<'a> {
    pub(crate) file: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Self {
        Self { file, at: 0 }
    }

    /// Passes over so many bytes, and says where they start.
    pub(crate) fn skip(&mut self, length: usize) -> Option<usize> {
        let end = self.at.checked_add(length).filter(|&end| end <= self.file.len())?;
        Some(std::mem::replace(&mut self.at, end))
    }

    pub(crate) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        Some(&self.file[self.skip(length)?..self.at])
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        array_at(self.file, self.skip(N)?)
    }

    pub(crate) fn u16(&mut self) -> Option<usize> {
        u16_at(self.file, self.skip(2)?)
    }

    pub(crate) fn align(&mut self, to: usize) {
        self.at = self.at.next_multiple_of(to);
    }
}
