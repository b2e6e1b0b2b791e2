//! The engine's state, and the commands that change it.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use plyforge_movegen::{Position, UciMove};
use plyforge_notation::FenReader;
use plyforge_search::{Control, Depth, Evaluation, Network, Request, SearchResult, Searcher};
use plyforge_tablebase::Tablebase;
use plyforge_uci::protocol::{Command, Go, Reply};

use crate::genfens::Genfens;
use crate::options::{self, DEFAULT_HASH_MIB, DEFAULT_OVERHEAD_MS, Setting};
use crate::output::Output;
use crate::think::{Preferences, Thinking};
use crate::{bench, perft};

pub(crate) const NAME: &str = concat!("Plyforge ", env!("CARGO_PKG_VERSION"));

/// What the listener hands over.
pub(crate) enum Job {
    Command(Command),
    Go(Go, Arc<Control>),
    Bench(Depth, Arc<Control>),
    Genfens(Genfens, Arc<Control>),
    /// A `position` command could not be read, for this reason.
    BadPosition(String),
    Remark(String),
}

pub(crate) struct Session<'a> {
    output: &'a Output,
    searcher: Searcher,
    /// The last `position`, unless that was refused.
    game: Option<Request>,
    preferences: Preferences,
    threads: usize,
    chess960: bool,
    network: Network,
    uses_network: bool,
    tablebase: Option<Arc<Tablebase>>,
}

impl<'a> Session<'a> {
    pub(crate) fn run(output: &'a Output, jobs: Receiver<Job>) {
        let searcher = match Searcher::new(DEFAULT_HASH_MIB).or_else(|_| Searcher::new(1)) {
            Ok(searcher) => searcher,
            Err(error) => return output.remark(format_args!("error: {error}")),
        };
        let overhead = Duration::from_millis(DEFAULT_OVERHEAD_MS);
        let preferences = Preferences { lines: 1, overhead, prove_mate: false, statistics: false };
        let game = Some(Request::new(Position::START));
        let mut session = Self {
            output,
            searcher,
            game,
            preferences,
            threads: 1,
            chess960: false,
            network: Network::built_in(),
            uses_network: true,
            tablebase: None,
        };
        for job in jobs {
            if let Err(error) = session.work(job) {
                output.remark(format_args!("error: {error}"));
            }
        }
    }

    fn work(&mut self, job: Job) -> Result<(), String> {
        match job {
            Job::Command(command) => self.obey(command),
            Job::Go(go, control) => self.go(&go, control),
            Job::Bench(depth, control) => bench::run(depth, &control, self.output),
            Job::Genfens(genfens, control) => {
                genfens.run(&mut self.searcher, &control, self.output)
            }
            Job::BadPosition(error) => {
                self.game = None;
                Err(error)
            }
            Job::Remark(error) => Err(error),
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Uci => {
                self.output.line(Reply::Name(NAME));
                self.output.line(Reply::Author("the Plyforge project"));
                options::specs().for_each(|option| self.output.line(option));
                self.output.line(Reply::UciOk);
            }
            Command::IsReady => self.output.line(Reply::ReadyOk),
            Command::NewGame => self.searcher.clear(),
            Command::SetOption { name, value } => {
                self.set(options::parse(&name, value.as_deref().unwrap_or_default())?)?;
            }
            Command::Position { fen, moves } => {
                self.game = None;
                self.game = Some(self.read_game(fen.as_deref(), &moves)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, setting: Setting) -> Result<(), String> {
        match setting {
            Setting::Hash(mib) => {
                let resized = self.searcher.resize_table(mib);
                resized.map_err(|error| format!("{error}; Hash stays as it was"))?;
            }
            Setting::ClearHash => self.searcher.clear(),
            Setting::Threads(count) => {
                self.threads = count;
                self.searcher.set_threads(count);
            }
            Setting::MultiPv(count) => self.preferences.lines = count,
            Setting::Margin(margin, value) => margin.set(value),
            Setting::Ponder => {}
            Setting::MoveOverhead(ms) => self.preferences.overhead = Duration::from_millis(ms),
            Setting::Chess960(on) => self.chess960 = on,
            Setting::ProveMate(on) => self.preferences.prove_mate = on,
            Setting::Statistics(on) => self.preferences.statistics = on,
            Setting::UseNetwork(on) => {
                self.uses_network = on;
                self.choose_evaluation();
            }
            Setting::SyzygyPath(folders) => {
                self.searcher.clear();
                self.tablebase = None;
                self.tablebase = folders.map(options::open_tablebase).transpose()?;
            }
            Setting::EvalFile(path) => {
                self.network =
                    path.map_or_else(|| Ok(Network::built_in()), options::load_network)?;
                self.choose_evaluation();
            }
        }
        Ok(())
    }

    fn choose_evaluation(&mut self) {
        self.searcher.set_evaluation(if self.uses_network {
            Evaluation::Network(self.network.clone())
        } else {
            Evaluation::Classical
        });
    }

    fn read_game(&self, fen: Option<&str>, moves: &[UciMove]) -> Result<Request, String> {
        let read = FenReader::new().chess960(self.chess960).read(fen.unwrap_or("startpos"));
        let start = read.map_err(|error| format!("bad FEN: {error}"))?;
        for warning in &start.warnings {
            self.output.remark(format_args!("warning: {warning}"));
        }
        let mut game = Request::new(start.position);
        for (&text, number) in moves.iter().zip(1..) {
            let position = game.position();
            let illegal = || format!("move {number}, {text}, is illegal in {position}");
            game.play(position.find_uci(text).ok_or_else(illegal)?);
        }
        Ok(game)
    }

    fn go(&mut self, go: &Go, control: Arc<Control>) -> Result<(), String> {
        const NO_POSITION: &str = "the last position was refused, so there is nothing to search";
        let Self { output, preferences, .. } = *self;
        if let Some(depth) = go.perft {
            let position = self.game.as_ref().ok_or(NO_POSITION)?.position();
            return perft::run(position, depth, self.threads, &control, output);
        }
        let tablebase = self.tablebase.as_ref();
        let thinking = Thinking { go, control: &control, preferences, tablebase, output };
        let (root, result) = match &self.game {
            Some(game) => (*game.position(), thinking.search(&mut self.searcher, game.clone())),
            None => {
                output.remark(format_args!("error: {NO_POSITION}"));
                (Position::START, SearchResult::default())
            }
        };
        thinking.wait_for_leave();
        // Whoever has read `bestmove` must find the engine idle.
        drop(control);
        output.best_move(&root, &result);
        Ok(())
    }
}
