//! Matches and tournaments between UCI engines.
//!
//! A [`Plan`] says who plays whom, from which openings and under what rules. Its games are
//! numbered from one, and each depends only on its number, so any of them can be played anywhere
//! and in any order. [`Standings`] add up their results, and a [`Journal`] keeps them on disk.
//!
//! ```no_run
//! use std::sync::Arc;
//! use plyforge_tournament::{Plan, Player, Standings};
//! use plyforge_uci::Launch;
//!
//! let players = ["new", "base"].map(|name| {
//!     let mut player = Player::new(name, Launch::new(name));
//!     player.limits.nodes = Some(10_000);
//!     player
//! });
//! let plan = Plan::new(players.into(), 50);
//! let mut standings = Standings::new(&plan);
//! let mut runner = plan.start(&Arc::default())?;
//! for record in runner.play_batch(0..plan.schedule.encounters())?.games {
//!     standings.record(record.summary);
//! }
//! println!("{:?}", standings.score(0).pairs);
//! # Ok::<(), plyforge_tournament::Error>(())
//! ```

mod adjudication;
mod crosstable;
mod ending;
mod game;
mod journal;
mod openings;
mod plan;
mod player;
mod record;
mod runner;
mod schedule;
mod score;
mod seat;
mod standings;
mod thought;
mod transcript;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use crosstable::{Crosstable, GameTags};
pub use ending::Ending;
pub use journal::{Header, Journal, JournalError, Occupant, OutputFile, Saved};
pub use openings::{Book, BookError, Opening, Openings};
pub use plan::{Plan, Timeouts};
pub use player::{Limits, Player};
pub use record::{BadPv, Batch, Fault, Record, Summary};
pub use runner::{Error, Event, Runner};
pub use schedule::{Fixture, Schedule};
pub use score::Score;
pub use seat::Introduction;
pub use standings::Standings;
pub use transcript::{Detail, Notation, PgnStyle};
