//! Portable Game Notation: a streaming reader, a game tree and a writer.
//!
//! A [`Reader`] is an iterator of [`Game`]s, and a game's text is its export format. To read
//! without building trees, give the reader a [`Visitor`]; to read on several threads, hand out
//! [`Batches`].
//!
//! ```
//! use plyforge_notation::pgn::Reader;
//!
//! let text = "[White \"Fool\"] 1.f3 e5 2.g4?? (2.e4) Qh4 0-1  1.e5 *";
//! let mut games = Reader::new(text.as_bytes());
//!
//! let game = games.next().unwrap()?;
//! assert_eq!((game.tag("White"), game.moves().len()), (Some("Fool"), 4));
//! assert!(game.to_string().ends_with("1. f3 e5 2. g4 $4 (2. e4) 2... Qh4# 0-1\n\n"));
//!
//! let error = games.next().unwrap().unwrap_err();
//! assert!(error.to_string().starts_with("line 1: game 2: move 1: 'e5' is illegal"));
//! # Ok::<(), plyforge_notation::pgn::Error>(())
//! ```

mod backend;
mod batch;
mod cutter;
mod error;
mod game;
mod header;
mod lexer;
mod line;
mod movetext;
mod reader;
mod result;
mod tag;
mod visitor;
mod words;
mod writer;

pub use batch::{Batch, Record, Settings};
pub use cutter::Cutter;
pub use error::{Error, IllegalMove, Problem, ProblemKind};
pub use game::Game;
pub use line::{Eval, Line, Node, Note};
pub use reader::{Batches, Reader};
pub use result::GameResult;
pub use visitor::Visitor;
pub use writer::Writer;

/// How deeply variations may nest.
pub const MAX_NESTING: usize = 256;

/// How many tags a game may have.
pub const MAX_TAGS: usize = 256;

/// How long the text of one game may be, in bytes.
pub const MAX_GAME_BYTES: usize = 8 << 20;
