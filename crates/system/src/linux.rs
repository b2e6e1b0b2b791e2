//! What only Linux has. Without it, things are slower or noisier, and no less right.

mod cpu_clock;
mod memory;
mod one_core;
mod processes;

pub use self::cpu_clock::{
    CpuClock, core_is_shared, cpu_features, cpu_name, is_illegal_instruction,
};
pub(crate) use self::memory::ask_for_huge_pages;
pub use self::memory::shuffle_code;
pub use self::one_core::OneCore;
pub use self::processes::{files_in_use, resident_memory};
