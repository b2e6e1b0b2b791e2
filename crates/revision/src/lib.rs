//! Revisions of a git repository, built where they disturb nothing.
//!
//! ```no_run
//! use plyforge_revision::{Builder, Repository};
//!
//! let repository = Repository::around(".".as_ref())?;
//! let revision = repository.revision("main")?;
//! let built = Builder::new(repository, vec!["make".into()], "program").build(&revision, |_| {})?;
//! println!("{}", built.binary.display());
//! # Ok::<(), plyforge_revision::Error>(())
//! ```

mod build;
mod cache;
mod error;
mod git;
mod repository;
mod worktree;

pub use build::{Builder, Built, Event};
pub use cache::Cache;
pub use error::Error;
pub use repository::{Commit, Repository, Revision};
