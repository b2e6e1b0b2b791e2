//! Long jobs as folders of units, run here or on Slurm.
//!
//! A [`Job`] is some [`Work`] cut into units. A [`Run`] answers one unit at a time, and each
//! answer becomes a sealed file. A [`Ledger`] reads those files, and sums the ones that it can
//! trust. Nothing else is stored, so a run may be killed at any moment and started again.
//!
//! ```
//! use std::sync::Arc;
//!
//! use plyforge_jobs::perft::Perft;
//! use plyforge_jobs::{Folder, Job, Resources};
//! use plyforge_movegen::Position;
//!
//! # let scratch = tempfile::tempdir()?;
//! let split = Perft::new(&Position::START, 4).split(Some(2), Some(8))?;
//! let job = Job::create(Folder::new(scratch.path())?, split, Resources::default())?;
//!
//! let mut run = job.run(Arc::new(()))?;
//! run.here(job.defaults())?;
//! assert_eq!(run.ledger().total().map(|sums| sums.nodes), Some(197_281));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod folder;
mod job;
mod ledger;
pub mod matches;
pub mod perft;
mod record;
mod run;
mod seal;
mod slurm;
pub mod suite;
pub mod tune;
mod version_1;
mod watch;
mod work;

pub use error::{Error, MAX_UNITS};
pub use folder::Folder;
pub use job::Job;
pub use ledger::{Conflict, Ledger};
pub use run::Run;
pub use seal::{Damage, Rejected};
pub use slurm::Slurm;
pub use watch::{Event, Watch};
pub use work::{Finished, Maker, Resources, Split, Stop, Work, Worker};
