//! The ways in which results reach people and scripts.

pub(crate) mod files;
pub(crate) mod html;
pub(crate) mod job;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod speed;
pub(crate) mod table;

use std::fmt::{self, Display, Formatter};

/// Text that is written only when it is shown, and so is never all in memory.
pub(crate) fn display_with(write: impl Fn(&mut Formatter<'_>) -> fmt::Result) -> impl Display {
    struct Lazy<F>(F);

    impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Lazy<F> {
        fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
            self.0(f)
        }
    }

    Lazy(write)
}
