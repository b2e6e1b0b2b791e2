//! Whole games, where notation meets the Laws.
//!
//! A [`Scan`] checks or converts a PGN file on all cores. A [`CasualGame`] is played by a person,
//! against another or an [`Opponent`], and kept in a [`GameFile`].
//!
//! ```
//! use plyforge_games::{Scan, Task};
//!
//! let scan = Scan { settings: Default::default(), task: Task::CheckResults, threads: 2 };
//! let input = plyforge_io::Input::from_reader("fool.pgn", &b"1. f3 e5 2. g4 Qh4# 1-0"[..]).unwrap();
//! let Ok(totals) = scan.run(input, |part| {
//!     assert!(part.problems[0].to_string().starts_with("fool.pgn:1: game 1: the result is 1-0"));
//!     Ok::<_, std::convert::Infallible>(())
//! });
//! assert_eq!(totals.counts.games_with_errors, 1);
//! ```

mod casual;
mod in_order;
mod main_line;
mod opponent;
mod record;
mod replay;
mod scan;
mod training;

pub use casual::{Action, CasualGame, EngineTurn, Refusal};
pub use main_line::Positions;
pub use opponent::Opponent;
pub use record::GameFile;
pub use replay::{LateMove, replay};
pub use scan::{Counts, Finding, Scan, ScannedPart, Task, Totals};
pub use training::Keep;
