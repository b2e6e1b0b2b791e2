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
