//! Numbers of the search that are constants, unless the feature `tune` makes them variables.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

/// One of [`TUNABLES`](crate::TUNABLES). Its value is that of every search in the process.
#[derive(Debug)]
pub struct Tunable {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// Its value in the ordinary build.
    pub default: i32,
    /// The values at which the search is sound.
    pub range: RangeInclusive<i32>,
    pub(crate) value: AtomicI32,
}

impl Tunable {
    /// Gives it the value of its range that is nearest to this one.
    pub fn set(&self, value: i32) {
        self.value.store(value.clamp(*self.range.start(), *self.range.end()), Relaxed);
    }
}

/// Makes a function of each `name = default, range;`, and lists them all in `TUNABLES`.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $range:expr;)*) => {
        use std::sync::atomic::{AtomicI32, Ordering};

        use $crate::Tunable;

        #[expect(non_camel_case_types)]
        enum Place { $($name),* }

        static ALL: [Tunable; [$(Place::$name),*].len()] = [$(Tunable {
            name: stringify!($name),
            default: $default,
            range: $range,
            value: AtomicI32::new($default),
        }),*];

        /// The margins of the search that can be set: none, without the feature `tune`.
        pub static TUNABLES: &[Tunable] = if cfg!(feature = "tune") { &ALL } else { &[] };

        $($(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name() -> i32 {
            if cfg!(feature = "tune") {
                ALL[Place::$name as usize].value.load(Ordering::Relaxed)
            } else {
                $default
            }
        })*
    };
}

pub(crate) use tunables;
