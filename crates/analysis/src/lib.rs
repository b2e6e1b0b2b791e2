//! Asks any UCI engine what it thinks of a position.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use plyforge_analysis::{Analyst, Limits};
//! use plyforge_movegen::Position;
//! use plyforge_uci::Launch;
//!
//! let mut limits = Limits::default();
//! limits.depth = Some(12);
//! let mut analyst = Analyst::start(&Launch::new("stockfish"))?;
//! let analysis = analyst.analyse(&Position::START, &[], &limits, |_, _| ControlFlow::Continue(()))?;
//! println!("{}", analysis.lines[0].score);
//! # Ok::<(), plyforge_analysis::Error>(())
//! ```

mod findings;
mod limits;
pub mod solve;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plyforge_movegen::{Move, Position};
use plyforge_uci::protocol::{Command, OptionKind, Reply};
use plyforge_uci::{Engine, ErrorKind, Launch, printable};

pub use self::findings::{Analysis, Line};
pub use self::limits::Limits;

/// With this option on, an engine's `go mate` is a proof. It then sends a line for every key, and
/// says in an `info string` what it has proved.
const PROVE_MATE: &str = "Prove Mate";
/// An engine that runs this far over its time is told to stop.
const OVERRUN: Duration = Duration::from_secs(1);
/// One that then takes this long has hung.
const TIME_TO_STOP: Duration = Duration::from_secs(10);
/// Stands for no deadline.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Why there is no analysis.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine failed, or lacks an option that is needed.
    #[error(transparent)]
    Engine(#[from] plyforge_uci::Error),
    /// The engine's `bestmove` cannot be played.
    #[error("the engine's best move, `{answer}`, is not a legal move in {fen}")]
    #[expect(missing_docs, reason = "the message explains them")]
    IllegalMove { answer: String, fen: String },
}

/// An engine that is ready to analyse.
#[derive(Debug)]
pub struct Analyst {
    engine: Engine,
    chess960: bool,
}

impl Analyst {
    /// Starts the engine.
    pub fn start(launch: &Launch) -> Result<Self, Error> {
        let is_on = |(name, value): &(String, String)| {
            name.eq_ignore_ascii_case("UCI_Chess960") && value.eq_ignore_ascii_case("true")
        };
        Ok(Self { engine: Engine::start(launch)?, chess960: launch.options().iter().any(is_on) })
    }

    /// The name that the engine gave, or else its command.
    pub fn name(&self) -> String {
        self.engine.name().map_or_else(|| self.engine.launch().to_string(), str::to_owned)
    }

    /// Whether a limit of [mate](Limits::mate) gets a proof from it, and not only a search.
    pub fn proves_mates(&self) -> bool {
        let option = self.engine.option(PROVE_MATE);
        option.is_some_and(|option| matches!(option.kind, OptionKind::Check { .. }))
    }

    /// Asks for a line for each of so many best moves.
    pub fn set_lines(&mut self, lines: u32) -> Result<(), Error> {
        Ok(self.engine.set_option("MultiPV", &lines.to_string())?)
    }

    /// Analyses the position after the legal `moves` from `start`, with nothing kept from earlier
    /// positions. `progress` gets each new line as it comes, and may end the search.
    ///
    /// If the launch's wait is interrupted, the analysis so far is returned, and says so.
    pub fn analyse(
        &mut self,
        start: &Position,
        moves: &[Move],
        limits: &Limits,
        progress: impl FnMut(&Analysis, &Line) -> ControlFlow<()>,
    ) -> Result<Analysis, Error> {
        let root = moves.iter().fold(*start, |position, &mv| position.after(mv));
        let mut analysis = Analysis::new(root);
        // Some engines crash when there is no move to find.
        if !root.has_legal_move() {
            return Ok(analysis);
        }
        if start.is_chess960() && !self.chess960 {
            self.engine.set_option("UCI_Chess960", "true")?;
            self.chess960 = true;
        }
        let is_proof = limits.mate.is_some() && self.proves_mates();
        if is_proof {
            self.engine.set_option(PROVE_MATE, "true")?;
        }
        self.engine.new_game()?;
        self.engine
            .queue(Command::position(start, moves.iter().map(|mv| mv.to_uci(self.chess960))));
        self.engine.send(limits.to_go())?;

        match self.listen(&mut analysis, limits, is_proof, progress) {
            Err(Error::Engine(error)) if matches!(error.kind(), ErrorKind::Interrupted) => {
                analysis.is_interrupted = true;
            }
            heard => heard?,
        }
        analysis.conclude(is_proof);
        Ok(analysis)
    }

    /// Asks the engine to quit. Dropping it kills it.
    pub fn quit(self) {
        self.engine.quit();
    }

    /// Reads up to `bestmove`. Engines ignore some limits, so all are enforced here too.
    fn listen(
        &mut self,
        analysis: &mut Analysis,
        limits: &Limits,
        is_proof: bool,
        mut progress: impl FnMut(&Analysis, &Line) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let started = Instant::now();
        let mut deadline = started + limits.time.unwrap_or(CENTURY).min(CENTURY) + OVERRUN;
        let mut is_stopping = false;
        loop {
            let heard = self.engine.read_line(deadline).map(Reply::parse);
            analysis.elapsed = started.elapsed();
            let has_enough = match heard {
                Ok(Some(Reply::BestMove(reply))) => {
                    let answer = reply.best.unwrap_or("0000");
                    analysis.best_move = Some(legal_move(&analysis.position, answer)?);
                    return Ok(());
                }
                Ok(Some(Reply::Info(info))) => {
                    let line = analysis.take_in(&info);
                    let is_enough = line.is_some_and(|line| progress(analysis, &line).is_break());
                    !is_proof && (is_enough || limits.are_passed_by(&info))
                }
                Ok(_) => false,
                Err(error) if matches!(error.kind(), ErrorKind::Timeout) && !is_stopping => true,
                Err(error) => return Err(error.into()),
            };
            if has_enough && !is_stopping {
                self.engine.send(Command::Stop)?;
                (is_stopping, deadline) = (true, Instant::now() + TIME_TO_STOP);
            }
        }
    }
}

fn legal_move(position: &Position, text: &str) -> Result<Move, Error> {
    let mv = text.parse().ok().and_then(|uci| position.find_uci(uci));
    mv.ok_or_else(|| Error::IllegalMove { answer: printable(text), fen: position.to_string() })
}
