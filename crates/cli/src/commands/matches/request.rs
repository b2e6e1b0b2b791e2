//! A match as a command line describes it.

mod engines;
mod flags;
mod length;
mod openings;
mod outputs;
mod words;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use plyforge_stats::{MAX_PLAYERS, Model, Sprt};
use plyforge_tournament::{DrawRule, OutputFile, Plan, ResignRule};
use plyforge_uci::Launch;

use self::engines::Engines;
use self::length::Length;
use self::openings::OpeningFlags;
pub(super) use self::outputs::{Display, LogFile, LogLevel, Saving};
use crate::exit::{Blame, Failure};
use crate::options::seed::Seed;
use crate::options::threads::cores;

/// A match that is known to make sense, though none of its files has been opened.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(super) words: Vec<String>,
    /// All but the openings, which may need a file.
    plan: Plan,
    engines: Engines,
    length: Length,
    openings: OpeningFlags,
    /// `BASE NEW`, with its own defaults.
    is_short: bool,
    pub(super) given_seed: Option<u64>,
    pub(super) fallback_seed: u64,
    outputs: [Option<OutputFile>; 2],
    pub(super) display: Display,
    pub(super) saving: Saving,
    pub(super) log: Option<LogFile>,
    pub(super) forces_concurrency: bool,
}

/// What goes to standard output while a match is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shown {
    Nothing,
    /// The result alone, for someone who watches the live line.
    Result,
    /// The lines that scripts parse.
    Everything,
}

impl Request {
    /// Reads a command line. It opens no file and starts nothing.
    pub(crate) fn parse(words: &[String]) -> Result<Self, Failure> {
        Self::read(words, Vec::new()).and_then(Self::complete).bad_input()
    }

    /// The short form, for engines that are already known.
    pub(crate) fn between(base: Launch, new: Launch, flags: &[String]) -> Result<Self, Failure> {
        let mut request =
            Self::read(flags, vec![base, new]).and_then(Self::complete).bad_input()?;
        request.saving.is_off |= request.saving.path.is_none();
        Ok(request)
    }

    /// The seed that was given, or else a new one.
    pub(crate) fn seed(&self) -> u64 {
        self.given_seed.unwrap_or(self.fallback_seed)
    }

    /// The PGN file and the EPD file.
    pub(crate) fn outputs(&self) -> &[Option<OutputFile>; 2] {
        &self.outputs
    }

    /// The engines' programs, and the book.
    pub(crate) fn input_files(&self) -> Vec<PathBuf> {
        let programs = self.plan.players.iter().filter_map(|player| player.launch.executable());
        programs.chain(self.openings.file.clone()).collect()
    }

    /// The plan without its openings: enough to add games up, but not to play them.
    pub(super) fn outline(&self) -> &Plan {
        &self.plan
    }

    /// Reads the book.
    pub(crate) fn plan(&self) -> Result<Plan, Failure> {
        let mut plan = self.plan.clone();
        plan.openings = self.openings.load(self.seed(), plan.schedule.rounds).bad_input()?;
        Ok(plan)
    }

    /// What reports call the openings, unless there are none.
    pub(super) fn book_name(&self) -> Option<String> {
        self.openings.name()
    }

    pub(super) fn uses_seed(&self) -> bool {
        self.openings.uses_seed()
    }

    pub(super) fn shown(&self) -> Shown {
        let is_watched = std::io::stdout().is_terminal() && std::io::stderr().is_terminal();
        match self.display.json {
            true => Shown::Nothing,
            false if self.is_short && is_watched => Shown::Result,
            false => Shown::Everything,
        }
    }

    /// A file that was named after the time keeps its name when the match is resumed.
    pub(super) fn keep_dated_names(&mut self, earlier: &[Option<PathBuf>; 2]) {
        for (output, earlier) in self.outputs.iter_mut().zip(earlier) {
            if let (Some(output), Some(earlier)) = (output, earlier)
                && !self.words.iter().any(|word| word.ends_with(&*output.path.to_string_lossy()))
            {
                output.path.clone_from(earlier);
            }
        }
    }

    pub(super) fn names_engines(&self) -> bool {
        !self.engines.is_empty()
    }

    /// Takes each flag, and leaves aside whether they make a match.
    pub(super) fn read(words: &[String], rivals: Vec<Launch>) -> Result<Self> {
        let mut request = Self {
            words: words.to_vec(),
            plan: Plan::new(Vec::new(), 0),
            engines: Engines::new(rivals),
            length: Length::default(),
            openings: OpeningFlags::default(),
            is_short: false,
            given_seed: None,
            fallback_seed: Seed::fresh(),
            outputs: [None, None],
            display: Display::default(),
            saving: Saving::default(),
            log: None,
            forces_concurrency: false,
        };
        request.plan.concurrency = 0;
        request.take_flags(words::Words::new(words))?;
        Ok(request)
    }

    /// Fills in the defaults, and checks the flags against each other.
    pub(super) fn complete(mut self) -> Result<Self> {
        self.is_short = self.engines.are_rivals();
        self.plan.players = self.engines.players()?;
        let players = self.plan.players.len();
        ensure!(players <= MAX_PLAYERS, "a tournament has at most {MAX_PLAYERS} engines");
        ensure!(
            self.plan.sprt.is_none() || players == 2,
            "-sprt compares two engines, and there are {players}"
        );
        if self.is_short {
            self.take_short_defaults()?;
        }
        self.plan.concurrency = self.plan.concurrency.max(1);
        self.plan.schedule = self.length.schedule(players, self.plan.sprt.is_some())?;
        self.plan.pentanomial &= !self.display.is_cutechess;
        self.plan.pgn = self.plan.pgn.take().filter(|_| self.outputs[0].is_some());
        self.plan.epd = self.outputs[1].is_some();
        self.openings.check()?;
        self.check_paths()?;
        Ok(self)
    }

    fn take_short_defaults(&mut self) -> Result<()> {
        let plan = &mut self.plan;
        plan.sprt.get_or_insert(Sprt::new(Model::Normalized, [0.0, 10.0], 0.05, 0.05)?);
        let rules = &mut plan.adjudication;
        rules.draw.get_or_insert(DrawRule::new(40, 8, 10));
        rules.resign.get_or_insert(ResignRule::new(3, 600, true));
        plan.recover = true;
        if plan.concurrency == 0 {
            plan.concurrency = (cores() / engines::threads_each(&plan.players)).max(1);
        }
        self.openings.generate_unless_given();
        Ok(())
    }

    /// One file cannot serve two ends: a slip would write over the book or the games.
    fn check_paths(&self) -> Result<()> {
        let paths = [
            ("-openings", self.openings.file.as_ref()),
            ("-pgnout", self.outputs[0].as_ref().map(|output| &output.path)),
            ("-epdout", self.outputs[1].as_ref().map(|output| &output.path)),
            ("-log", self.log.as_ref().map(|log| &log.path)),
            ("-config", self.saving.path.as_ref()),
            ("--html", self.display.html.as_ref()),
        ];
        let mut seen: Vec<(&str, PathBuf)> = Vec::new();
        for (flag, path) in paths.into_iter().filter_map(|(flag, path)| Some((flag, path?))) {
            let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let is_file = path.as_os_str() != "-" && (whole.is_file() || !whole.exists());
            if let Some((other, _)) = seen.iter().find(|other| is_file && other.1 == whole) {
                bail!("{other} and {flag} both name {}; give each its own", path.display());
            }
            seen.push((flag, whole));
        }
        Ok(())
    }
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
