//! An engine at work on positions.

use std::ffi::OsStr;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};
use std::{env, path};

use plyforge_uci::protocol::OptionKind;
use plyforge_uci::{Engine, Error, ErrorKind, Launch, Limits, Patience, Root};

use crate::{Analysis, Line};

/// With this option on, an engine's `go mate` is a proof. It then sends a line for every key, and
/// says in an `info string` what it has proved.
const PROVE_MATE: &str = "Prove Mate";
const SYZYGY_PATH: &str = "SyzygyPath";
/// An engine that runs this far over its time is told to stop.
const OVERRUN: Duration = Duration::from_secs(1);
/// Goes with a node limit, since an engine that knows no such limit may think that it has no time.
const AMPLE_TIME: Duration = Duration::from_secs(24 * 3600);

/// An engine that is ready to analyse.
#[derive(Debug)]
pub struct Analyst {
    engine: Engine,
}

impl Analyst {
    /// Starts the engine.
    pub fn start(launch: &Launch) -> Result<Self, Error> {
        Ok(Self { engine: Engine::start(launch)? })
    }

    /// The name that the engine gave, or else its command.
    pub fn name(&self) -> String {
        self.engine.name().map_or_else(|| self.engine.launch().to_string(), str::to_owned)
    }

    /// Whether these limits get a proof of mate from it, and not only a search.
    pub fn proves(&self, limits: &Limits) -> bool {
        let is_switch = |kind: &OptionKind| matches!(kind, OptionKind::Check { .. });
        limits.mate.is_some()
            && self.engine.option(PROVE_MATE).is_some_and(|it| is_switch(&it.kind))
    }

    /// The limits, with this time if nothing else is sure to end the search.
    pub fn bounded(&self, limits: Limits, time: Duration) -> Limits {
        let ends = limits.depth.is_some() || limits.nodes.is_some() || self.proves(&limits);
        Limits { move_time: limits.move_time.or((!ends).then_some(time)), ..limits }
    }

    /// Asks for a line for each of so many best moves.
    pub fn set_lines(&mut self, lines: u32) -> Result<(), Error> {
        self.engine.set_option("MultiPV", &lines.to_string())
    }

    /// Gives it the folders of Syzygy tables, which are parted as in `PATH`. Says whether it has
    /// the option for them.
    pub fn use_tablebase(&mut self, folders: &OsStr) -> Result<bool, Error> {
        if self.engine.option(SYZYGY_PATH).is_none() {
            return Ok(false);
        }
        // The engine may run in another folder.
        let whole = env::split_paths(folders).filter_map(|folder| path::absolute(folder).ok());
        let whole = env::join_paths(whole).unwrap_or_else(|_| folders.to_owned());
        self.engine.set_option(SYZYGY_PATH, &whole.to_string_lossy()).map(|()| true)
    }

    /// Analyses `root`, with nothing kept from earlier positions. `progress` gets each new line as
    /// it comes, and may end the search. Engines ignore some limits, so all are enforced here too.
    ///
    /// If the launch's wait is interrupted, the analysis so far is returned, and says so.
    pub fn analyse(
        &mut self,
        root: &Root,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis, &Line) -> ControlFlow<()>,
    ) -> Result<Analysis, Error> {
        let mut analysis = Analysis::new(*root.position());
        if !root.position().has_legal_move() {
            return Ok(analysis);
        }
        let is_proof = self.proves(limits);
        if is_proof {
            self.engine.set_option(PROVE_MATE, "true")?;
        }
        self.engine.new_game_from(root.position())?;

        let told = Limits {
            move_time: limits.move_time.or(limits.nodes.and(Some(AMPLE_TIME))),
            ..*limits
        };
        let allowed = limits.move_time.unwrap_or(Duration::MAX).saturating_add(OVERRUN);
        let began = Instant::now();
        let answer = self.engine.search(root, &told, Patience::StopAfter(allowed), |_, info| {
            let Some(info) = info else { return Continue(()) };
            analysis.elapsed = began.elapsed();
            let line = analysis.take_in(info);
            let is_enough = line.is_some_and(|line| progress(&analysis, &line).is_break());
            let must_stop = !is_proof && (is_enough || limits.are_passed_by(info));
            if must_stop { Break(()) } else { Continue(()) }
        });
        analysis.elapsed = began.elapsed();
        match answer {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted) => {
                analysis.is_interrupted = true;
            }
            answer => analysis.best_move = Some(answer?.best_move),
        }
        analysis.conclude(is_proof);
        Ok(analysis)
    }
}
