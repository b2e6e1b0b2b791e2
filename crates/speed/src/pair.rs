//! The two sides of a comparison.

use std::{panic, thread};

use serde::Serialize;

use crate::Error;

/// Something of each of the two engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pair<T> {
    /// Of the engine before the change.
    pub base: T,
    /// Of the engine after it.
    pub new: T,
}

impl<T> Pair<T> {
    /// Borrows both.
    pub fn as_ref(&self) -> Pair<&T> {
        Pair { base: &self.base, new: &self.new }
    }

    /// Applies `change` to the base and then to the new.
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Pair<U> {
        Pair { base: change(self.base), new: change(self.new) }
    }

    /// As [`Self::map`], up to the first error.
    pub fn try_map<U, E>(self, mut change: impl FnMut(T) -> Result<U, E>) -> Result<Pair<U>, E> {
        Ok(Pair { base: change(self.base)?, new: change(self.new)? })
    }

    /// Joins each to its like in `other`.
    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { base: (self.base, other.base), new: (self.new, other.new) }
    }

    pub(crate) fn as_mut(&mut self) -> Pair<&mut T> {
        Pair { base: &mut self.base, new: &mut self.new }
    }

    /// Has each engine act, the new one first if `nth` is even. Only its faults are the change's.
    pub(crate) fn in_turn<U>(
        self,
        nth: usize,
        mut act: impl FnMut(T) -> Result<U, Error>,
    ) -> Result<Pair<U>, Error> {
        if nth.is_multiple_of(2) {
            Ok(Pair { new: act(self.new)?, base: act(self.base).map_err(Error::in_base)? })
        } else {
            Ok(Pair { base: act(self.base).map_err(Error::in_base)?, new: act(self.new)? })
        }
    }

    /// As [`Self::map`], with each side on a thread of its own.
    pub(crate) fn at_once<U: Send>(self, work: impl Fn(T) -> U + Sync) -> Pair<U>
    where
        T: Send,
    {
        thread::scope(|scope| {
            let base = scope.spawn(|| work(self.base));
            let new = work(self.new);
            Pair { base: base.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), new }
        })
    }
}

impl<T> IntoIterator for Pair<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.base, self.new].into_iter()
    }
}
