//! Finds the best chess move within limits, and proves mates.
//!
//! ```
//! use plyforge_movegen::Position;
//! use plyforge_search::{Control, Depth, Request, Searcher};
//!
//! let position: Position = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1".parse()?;
//! let mut request = Request::new(position);
//! request.limits.depth = Some(Depth::new(4));
//!
//! let result = Searcher::new(1)?.search(&request, &Control::new(), |_progress| {});
//! assert_eq!(result.best_move(), position.find_uci("a1a8".parse()?));
//! assert_eq!(result.lines[0].score.moves_to_mate(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To read the search, start at `worker/deepening.rs`, which searches deeper and deeper, and go on
//! to `worker/alpha_beta.rs`, which lists the steps taken at each node. Every margin and formula is
//! in `params.rs`.
//!
//! On one thread, a depth or node limit gives the same result on every run and every CPU.

mod depth;
mod evaluation;
mod history;
mod mate;
mod params;
mod path;
mod picker;
mod request;
mod score;
mod searcher;
mod see;
mod statistics;
mod syzygy;
mod time;
mod tt;
mod tunable;
mod worker;

pub use depth::Depth;
pub use evaluation::Evaluation;
pub use mate::{MAX_MATE_MOVES, prove_mate};
pub use params::TUNABLES;
pub use plyforge_eval::{Network, NetworkError};
pub use request::{Clock, Control, Limits, Line, Request, SearchResult};
pub use score::Score;
pub use searcher::Searcher;
pub use statistics::Statistics;
pub use tt::AllocationError;
pub use tunable::Tunable;
