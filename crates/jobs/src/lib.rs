//! Long jobs as folders of independent units, run here or on Slurm.
//!
//! A [`Job`] is some [`Work`] cut into units. A [`Worker`] answers one unit at a time, and each
//! answer becomes a sealed file. A [`Ledger`] reads those files, and sums the ones that it can
//! trust. Nothing else is stored, so a run may be killed at any moment and started again.
//!
//! ```
//! use plyforge_jobs::perft::{Count, Perft};
//! use plyforge_jobs::{Folder, Job, Unwatched};
//! use plyforge_movegen::Position;
//! use plyforge_perft::Settings;
//!
//! # let scratch = tempfile::tempdir()?;
//! let work = Perft::new(&Position::START, 4);
//! let units = work.split(Some(2), 8)?;
//! let job = Job::create(Folder::new(scratch.path())?, work, &units, Vec::new())?;
//!
//! let mut run = job.run(&Unwatched)?;
//! run.here(&Count::new(job.work(), &Settings::default())?)?;
//! assert_eq!(run.ledger().total().map(|sums| sums.nodes), Some(197_281));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod error;
mod folder;
mod job;
mod ledger;
mod local;
pub mod perft;
mod recipe;
mod record;
mod run;
mod seal;
mod slurm;
pub mod suite;
mod watch;
mod work;

pub use error::Error;
pub use folder::Folder;
pub use job::{Job, MAX_UNITS};
pub use ledger::{Conflict, Ledger, Rejected};
pub use recipe::Recipe;
pub use record::Maker;
pub use run::Run;
pub use seal::Flaw;
pub use slurm::Slurm;
pub use watch::{Event, Unwatched, Watch};
pub use work::{Finished, Stop, Work, Worker};
