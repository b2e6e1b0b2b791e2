use std::ops::{Add, Sub};

/// How many plies are still to be searched. At zero and below, only captures are.
///
/// ```
/// use plyforge_search::Depth;
///
/// assert_eq!((Depth::new(8) - 3).plies(), 5);
/// assert_eq!(Depth::new(u32::MAX), Depth::MAX);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub(crate) i32);

impl Depth {
    /// The deepest search.
    pub const MAX: Self = Self(200);
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1);

    /// So many plies, or [`Self::MAX`] if that is less.
    pub fn new(plies: u32) -> Self {
        Self(plies.min(Self::MAX.plies()) as i32)
    }

    /// The number of plies.
    pub const fn plies(self) -> u32 {
        if self.0 < 0 { 0 } else { self.0 as u32 }
    }
}

impl Add<i32> for Depth {
    type Output = Self;

    #[inline]
    fn add(self, plies: i32) -> Self {
        Self(self.0 + plies)
    }
}

impl Sub<i32> for Depth {
    type Output = Self;

    #[inline]
    fn sub(self, plies: i32) -> Self {
        Self(self.0 - plies)
    }
}

/// No line is followed further from the root than this, however much it is extended.
pub(crate) const MAX_PLY: usize = 240;
