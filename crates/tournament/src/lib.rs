//! Matches and tournaments between UCI engines.
//!
//! [`Flags`] give a [`MatchConfig`], which says who plays whom, from which openings and under what
//! rules. Its games are numbered from one, and each depends only on its number, so a [`Runner`] can
//! play any of them anywhere and in any order. [`Standings`] add them up to a [`MatchResult`]. A
//! [`Match`] does all of that here and now, and keeps a journal from which it can be resumed.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use plyforge_tournament::{Flags, Match};
//!
//! let flags = Flags::parse(&["./base", "./new", "--nodes", "10000"].map(String::from))?;
//! let mut session = Match::new(&flags)?.start(|| false)?;
//! session.play(|_event, _standings| ControlFlow::Continue(()))?;
//! println!("{:?}", session.result().verdict());
//! # Ok::<(), plyforge_tournament::Error>(())
//! ```

mod adjudication;
mod config;
mod ending;
mod error;
mod flags;
mod game;
mod journal;
mod openings;
mod outputs;
mod pgn;
mod player;
mod ratings;
mod recorded;
mod result;
mod runner;
mod schedule;
mod score;
mod search_info;
mod session;
mod standings;

pub use adjudication::{Adjudication, DrawRule, ResignRule, TablebaseRule};
pub use config::{
    Column, EngineConfig, LogFile, LogLevel, MatchConfig, OutputFile, Reporting, Timeouts,
};
pub use ending::Ending;
pub use error::{Error, Notice, ResumeError};
pub use flags::{Flags, configured_engines};
pub use game::{BadLine, Fault, GameRecord, GameSummary};
pub use openings::{BookConfig, BookMaker, Judge, OpeningFormat, Openings, OpeningsConfig};
pub use outputs::{Outputs, deliver};
pub use pgn::{Detail, LinePattern, Notation, PgnStyle};
pub use ratings::{Anchor, HeadToHead, RatingList, Standing};
pub use recorded::{PlayerResults, RecordedError, RecordedGames};
pub use result::{Figures, MatchResult};
pub use runner::{Event, Runner};
pub use schedule::{Fixture, Format, Policy, Schedule};
pub use score::Score;
pub use session::{Match, MatchLog, Session, advice, warnings};
pub use standings::Standings;
