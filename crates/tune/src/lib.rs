//! Tuning a UCI engine's options by SPSA, and testing the result.
//!
//! A [`ParameterList`] and an engine's options give a [`Plan`], which [`Spsa`] follows. A [`Setup`]
//! adds the terms of the games. Its pairs are numbered from zero, the tuning's first and then the
//! final test's, and a [`Tuning`] says what each is to play once enough earlier ones are known. A
//! [`Tune`] does all of that here and now, and keeps a journal from which it can be resumed.
//!
//! ```no_run
//! use plyforge_tune::{ParameterList, Request, Tune};
//!
//! let request = Request {
//!     engine: Some("./engine".into()),
//!     parameters: Some(ParameterList::read("Lmr*")?),
//!     games: Some(10_000),
//!     match_flags: vec!["--nodes".into(), "5000".into()],
//! };
//! let mut session = Tune::new(request, None)?.start(|| false)?;
//! session.play(|_tuning, _warnings| {})?;
//! println!("{:?}", session.result().outcome);
//! # Ok::<(), plyforge_tune::Error>(())
//! ```

mod error;
mod journal;
mod parameters;
mod session;
mod setup;
mod spsa;
mod tuning;

pub use error::Error;
pub use parameters::ParameterList;
pub use session::{Session, Tune};
pub use setup::{DEFAULT_GAMES, MAX_GAMES, Request, Setup, default_test};
pub use spsa::{Constants, Method, Parameter, Plan, Spsa};
pub use tuning::{Outcome, Pairing, TuneResult, TunedParameter, Tuning};
