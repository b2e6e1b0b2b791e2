//! Flags that several commands share, so that they agree.

pub(crate) mod builds;
pub(crate) mod counting;
pub(crate) mod diagram;
pub(crate) mod dialect;
pub(crate) mod duration;
pub(crate) mod engine;
pub(crate) mod language;
pub(crate) mod limits;
pub(crate) mod position;
pub(crate) mod seed;
pub(crate) mod sides;
pub(crate) mod tablebase;
pub(crate) mod threads;
pub(crate) mod workload;
