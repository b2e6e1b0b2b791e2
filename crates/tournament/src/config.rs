//! All that decides how a match is played and reported. A journal or a job stores it as it is.
//!
//! Every struct here takes its default for a field that a stored one lacks, so a new setting
//! needs no migration as long as its default is to do as before.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plyforge_io::{ClaimError, Claims, FileKind};
use plyforge_notation::{Epd, looks_like_fen};
use plyforge_rules::TimeControl;
use plyforge_stats::{MAX_PLAYERS, Model, Sprt};
use plyforge_system::OneCore;
use plyforge_uci::{Launch, Log};
use serde::{Deserialize, Serialize};

use crate::{
    Adjudication, Anchor, Error, Format, OpeningsConfig, PgnStyle, Schedule, TablebaseRule,
};

/// A match or a tournament.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MatchConfig {
    /// Where its relative paths begin, and its engines run. Empty is the current folder.
    pub folder: PathBuf,
    /// Two or more. Results are told from the side of the first.
    pub engines: Vec<EngineConfig>,
    /// Who meets whom, and how often.
    pub format: Format,
    /// Where games start.
    pub openings: OpeningsConfig,
    /// When a game ends on the engines' word.
    pub adjudication: Adjudication,
    /// When a game ends on the tablebases' word.
    pub tablebases: TablebaseRule,
    /// The test that ends a match of two engines.
    pub sprt: Option<Sprt>,
    /// Whether single games are the trials of the statistics, even if they come in pairs.
    pub is_trinomial: bool,
    /// How many games are played at once.
    pub concurrency: usize,
    /// The cores among which games are shared out, if they are pinned. None given is all.
    pub affinity: Option<Vec<usize>>,
    /// Whether more games than cores are meant, and need no warning.
    pub forces_concurrency: bool,
    /// Whether play goes on, with a new process, after an engine crashes, hangs or floods.
    pub recovers: bool,
    /// Whether the first warning about a game ends the match.
    pub is_strict: bool,
    /// Whether a principal variation with a mate score must end in that mate.
    pub checks_mate_pvs: bool,
    /// The pause after each game.
    pub wait: Duration,
    /// How long an engine may take when no clock runs.
    pub timeouts: Timeouts,
    /// The file of the games.
    pub pgn: Option<OutputFile>,
    /// How they are written there.
    pub pgn_style: PgnStyle,
    /// The file of their last positions.
    pub epd: Option<OutputFile>,
    /// The file of warnings, and perhaps of the whole exchange.
    pub log: Option<LogFile>,
    /// Whether the whole exchange with the engines goes to standard error.
    pub shows_exchange: bool,
    /// The folder of the commands that led to each fault, if not `plyforge-faults`.
    pub faults: Option<PathBuf>,
    /// How results are shown.
    pub reporting: Reporting,
}

/// An engine, with the name and the limits under which it plays.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EngineConfig {
    /// Its name in reports and in PGN.
    pub name: String,
    /// What to run.
    pub program: PathBuf,
    /// The program's arguments.
    pub arguments: Vec<String>,
    /// Where it runs, if not in the match's folder.
    pub dir: Option<PathBuf>,
    /// Lines that it is sent before `uci`.
    pub greeting: Vec<String>,
    /// The file to which its standard error is added.
    pub stderr: Option<PathBuf>,
    /// Options that it is given. A button is pressed unless its value is `false`.
    pub options: Vec<(String, String)>,
    /// Options that are set first, and only if it has them.
    pub default_options: Vec<(String, String)>,
    /// Its clock.
    #[serde(with = "as_text")]
    pub time_control: TimeControl,
    /// The overrun that is forgiven on each move, if not the usual.
    pub time_margin: Option<Duration>,
    /// Nodes a move.
    pub nodes: Option<u64>,
    /// Plies a move.
    pub depth: Option<u32>,
    /// Whether it is started afresh for each game.
    pub restarts: bool,
    /// Whether it thinks on its opponent's time, if it can.
    pub ponders: bool,
    /// Whether its scores are for White, and not for the side to move.
    pub scores_for_white: bool,
    /// A Polyglot book, from which it moves without thinking.
    pub book: Option<PathBuf>,
    /// The last move number at which it does.
    pub book_depth: Option<u32>,
    /// How many times the match's [`Timeouts`] it gets.
    pub timeout_scale: f64,
}

/// How long an engine may take when no clock runs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Timeouts {
    /// To shake hands.
    pub startup: Duration,
    /// To take its options, and to get ready for a game.
    pub new_game: Duration,
    /// To show progress in a search that has only a node or depth limit, if not the usual.
    pub silence: Option<Duration>,
}

/// A file that grows as the match goes on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OutputFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whether a new match empties it first.
    pub overwrites: bool,
}

/// What is logged, and where.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LogFile {
    /// The file.
    pub file: OutputFile,
    /// What it holds of the match's own lines.
    pub level: LogLevel,
    /// Whether it holds every line to and from the engines.
    pub has_exchange: bool,
    /// Whether each run writes a file of its own, named after the time, with gzip.
    pub is_compressed: bool,
}

/// Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    /// What ended the match.
    Errors,
    /// The engines' faults.
    #[default]
    Warnings,
    /// All that is printed.
    Games,
}

/// How results are shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reporting {
    /// A page with the result.
    pub html: Option<PathBuf>,
    /// The result in Markdown.
    pub markdown: Option<PathBuf>,
    /// Whether the lines are cutechess-cli's, and not fastchess's.
    pub is_cutechess: bool,
    /// The trials between one block of figures and the next; zero is never.
    pub rating_interval: u64,
    /// The games between one of cutechess-cli's score lines and the next; zero is never.
    pub score_interval: u64,
    /// The games between one count of each engine's outcomes and the next; zero is never.
    pub outcome_interval: u64,
    /// The columns of a tournament's table, if not fastchess's.
    pub columns: Vec<Column>,
    /// The engine from which ratings are counted, unless they average zero.
    pub anchor: Option<Anchor>,
    /// Whether the PGN file's CRC-32 follows each game.
    pub shows_crc: bool,
    /// Whether the time that answers took to arrive follows each game.
    pub shows_latency: bool,
    /// Whether a testing framework reads the lines, and needs them plain.
    pub is_test_env: bool,
    /// Whether a terminal gets only the live line and the result.
    pub is_brief: bool,
}

/// A column of a tournament's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is named after its heading")]
pub enum Column {
    Rank,
    Name,
    Elo,
    Error,
    NElo,
    NEloError,
    Games,
    Wins,
    Losses,
    Draws,
    Points,
    Score,
    DrawRatio,
    Pairs,
}

/// An engine that is told how long to think must overrun by the time its answer takes to arrive.
pub(crate) const KIND_MARGIN: Duration = Duration::from_millis(250);

const PGN: FileKind = FileKind::new("PGN", |head| {
    let has_tag = ["[Event ", "[White ", "[Result "].iter().any(|tag| head.contains(tag));
    has_tag || head.starts_with("1.") || "[Event ".starts_with(head)
});
const EPD: FileKind =
    FileKind::new("EPD", |head| Epd::lines(head).take(2).any(|(_, line)| looks_like_fen(line)));
/// An engine may print anything, and it is only ever added.
const ANY_TEXT: FileKind = FileKind::new("text", |head| !head.contains('\0'));
const LOG: FileKind = FileKind::new("a log of engines", Log::recognises);

impl MatchConfig {
    /// Its games, in order.
    pub fn schedule(&self) -> Schedule {
        Schedule::new(self.format, self.engines.len())
    }

    /// Whether results are counted in pairs.
    pub fn counts_pairs(&self) -> bool {
        let is_bayesian = self.sprt.is_some_and(|test| test.model() == Model::Bayesian);
        !(self.is_trinomial || self.reporting.is_cutechess || is_bayesian)
            && self.format.is_paired()
    }

    /// Where one of its paths leads.
    pub fn path(&self, path: &Path) -> PathBuf {
        if path == Path::new("-") { path.to_owned() } else { self.folder.join(path) }
    }

    /// How to start one of its engines. The options are set afterwards.
    pub fn launch(&self, engine: &EngineConfig) -> Launch {
        let launch = Launch::new(&engine.program).args(&engine.arguments);
        let dir = engine.dir.as_ref().map_or(self.folder.clone(), |dir| self.folder.join(dir));
        let launch = if dir == Path::new("") { launch } else { launch.dir(dir) };
        launch
            .label(&engine.name)
            .greeting(&engine.greeting)
            .timeout(engine.scaled(self.timeouts.startup))
    }

    /// Its PGN file and its EPD file.
    pub fn game_files(&self) -> [Option<PathBuf>; 2] {
        [&self.pgn, &self.epd].map(|file| Some(self.path(&file.as_ref()?.path)))
    }

    /// Its books, and its engines' programs and the files that they are given.
    pub fn input_files(&self) -> Vec<PathBuf> {
        self.engines.iter().flat_map(|engine| self.files_of(engine)).chain(self.books()).collect()
    }

    /// Claims the files that it reads, runs and writes, but for its page and its journal.
    pub fn claim_files(&self, claims: &mut Claims) -> Result<(), ClaimError> {
        self.books().try_for_each(|file| claims.input(&file))?;
        let mut engine_files = self.engines.iter().flat_map(|engine| self.files_of(engine));
        engine_files.try_for_each(|file| claims.engine(&file))?;
        let stderr = BTreeSet::from_iter(self.engines.iter().flat_map(|engine| &engine.stderr));
        stderr.iter().try_for_each(|file| claims.output("stderr=", &self.path(file), ANY_TEXT))?;
        let log = self.log.as_ref().filter(|log| !log.is_compressed).map(|log| &log.file);
        let outputs = [
            ("-pgnout", self.pgn.as_ref(), PGN),
            ("-epdout", self.epd.as_ref(), EPD),
            ("-log", log, LOG),
        ];
        outputs.into_iter().try_for_each(|(flag, file, kind)| {
            file.map_or(Ok(()), |file| claims.output(flag, &self.path(&file.path), kind))
        })
    }

    /// Its limits and its book, as in `8+0.08, book.epd`.
    pub fn conditions(&self) -> String {
        self.conditions_with(&[])
    }

    /// The same with each engine's threads and hash, in fastchess's words.
    pub(crate) fn conditions_with(&self, threads_and_hash: &[[Option<String>; 2]]) -> String {
        let one_or_each = |mut values: Vec<String>| {
            values.dedup();
            Some(values.join(" - ")).filter(|text| !text.is_empty())
        };
        let [threads, hash] = [(0, "t"), (1, "MB")].map(|(index, unit)| {
            let values = threads_and_hash.iter().map(|values| values[index].as_ref());
            one_or_each(
                values.map(|it| it.map_or("NULL".into(), |n| format!("{n}{unit}"))).collect(),
            )
        });
        let limits = one_or_each(self.engines.iter().map(EngineConfig::limits).collect());
        let parts = [limits, threads, hash, self.openings.name()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The cores among which games are shared out, if that is asked for and can be done.
    pub(crate) fn pinned_cores(&self) -> Option<Vec<usize>> {
        let (wanted, mut cores) = (self.affinity.as_ref()?, OneCore::allowed());
        cores.retain(|core| wanted.is_empty() || wanted.contains(core));
        (!cores.is_empty()).then_some(cores)
    }

    /// Only one engine thinks at a time, unless one ponders.
    pub(crate) fn cores_per_game(&self) -> usize {
        let threads = self.engines.iter().map(EngineConfig::threads).fold(1, usize::max);
        threads.saturating_mul(if self.engines.iter().any(|engine| engine.ponders) { 2 } else { 1 })
    }

    fn books(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.engines.iter().flat_map(|engine| &engine.book);
        own.chain(&self.openings.file).map(|file| self.path(file))
    }

    pub(crate) fn files_of(&self, engine: &EngineConfig) -> Vec<PathBuf> {
        let with_option =
            |launch: Launch, (name, value): &(String, String)| launch.option(name, value);
        engine.options.iter().fold(self.launch(engine), with_option).files()
    }

    /// Refuses settings that make no match together. It opens no file.
    pub fn check(&self) -> Result<(), Error> {
        let engines = self.engines.len();
        let is_unbounded = |engine: &EngineConfig| engine.limits().is_empty();
        let why = if engines < 2 {
            "a match needs two engines: `plyforge match BASE NEW`, or `-engine cmd=PATH` for \
             each; see --help"
                .to_owned()
        } else if engines > MAX_PLAYERS {
            format!("a tournament has at most {MAX_PLAYERS} engines")
        } else if engines > 2 && self.sprt.is_some() {
            format!("-sprt compares two engines, and there are {engines}")
        } else if let Some(at) = self.engines.iter().position(is_unbounded) {
            format!("engine {}: it has no limit; give tc=, st=, nodes= or depth=", at + 1)
        } else if let Some(Anchor { name, .. }) = &self.reporting.anchor
            && self.engines.iter().all(|engine| engine.name != *name)
        {
            format!("--anchor: no engine is called {name}")
        } else {
            return self.format.check(engines).and(self.openings.check()).map_err(Error::Flags);
        };
        Err(Error::Flags(why))
    }

    /// The settings that shape each game, by name. Games add up only if these agree, as must the
    /// openings and the engines' files.
    pub fn aspects(&self) -> [(&'static str, String); 7] {
        let each = |describe: &dyn Fn(&EngineConfig) -> String| {
            self.engines.iter().map(describe).collect::<Vec<_>>().join("; ")
        };
        let options = |engine: &EngineConfig| {
            let options = engine.options.iter().map(|(name, value)| format!("{name}={value}"));
            options.collect::<Vec<_>>().join(", ")
        };
        [
            ("engines", each(&|engine| format!("{} is {}", engine.name, self.launch(engine)))),
            ("options", each(&options)),
            ("limits", each(&EngineConfig::limits)),
            (
                "ways of playing",
                each(&|engine| {
                    let EngineConfig { greeting, ponders, scores_for_white, book_depth, .. } =
                        engine;
                    format!(
                        "{greeting:?}, ponder {ponders}, whitepov {scores_for_white}, book {book_depth:?}"
                    )
                }),
            ),
            ("pairings", self.schedule().to_string()),
            ("tablebase rules", serde_json::json!(self.tablebases).to_string()),
            ("adjudication rules", serde_json::json!(self.adjudication).to_string()),
        ]
    }
}

impl EngineConfig {
    /// Whether it plays with a clock.
    pub fn is_timed(&self) -> bool {
        self.time_control.speed().is_some()
    }

    /// What ends its searches, as in `10+0.1` or `9 plies or 2000 nodes`.
    pub fn limits(&self) -> String {
        let time = self.is_timed().then(|| self.time_control.to_string());
        let depth = self.depth.map(|depth| format!("{depth} plies"));
        let nodes = self.nodes.map(|nodes| format!("{nodes} nodes"));
        [time, depth, nodes].into_iter().flatten().collect::<Vec<_>>().join(" or ")
    }

    /// The value that it is given for an option, in any case of letters.
    pub fn option(&self, name: &str) -> Option<&str> {
        let option = self.options.iter().rfind(|option| option.0.eq_ignore_ascii_case(name));
        option.map(|(_, value)| value.as_str())
    }

    /// The time that it gets where others get `timeout`.
    pub(crate) fn scaled(&self, timeout: Duration) -> Duration {
        Duration::try_from_secs_f64(timeout.as_secs_f64() * self.timeout_scale).unwrap_or(timeout)
    }

    /// The threads that it is told to use.
    pub(crate) fn threads(&self) -> usize {
        self.option("Threads").and_then(|threads| threads.parse().ok()).unwrap_or(1).max(1)
    }

    pub(crate) fn margin(&self) -> Duration {
        let usual = self.time_control.move_time().map(|_| KIND_MARGIN);
        self.time_margin.or(usual).unwrap_or_default()
    }
}

impl Default for EngineConfig {
    fn default() -> Self {
        Self {
            name: String::new(),
            program: PathBuf::new(),
            arguments: Vec::new(),
            dir: None,
            greeting: Vec::new(),
            stderr: None,
            options: Vec::new(),
            default_options: Vec::new(),
            time_control: TimeControl::UNLIMITED,
            time_margin: None,
            nodes: None,
            depth: None,
            restarts: false,
            ponders: false,
            scores_for_white: false,
            book: None,
            book_depth: None,
            timeout_scale: 1.0,
        }
    }
}

impl From<&Launch> for EngineConfig {
    fn from(launch: &Launch) -> Self {
        Self {
            program: launch.program().to_owned(),
            arguments: launch.arguments().iter().map(|arg| arg.to_string_lossy().into()).collect(),
            dir: launch.directory().map(Path::to_owned),
            options: launch.options().to_vec(),
            ..Self::default()
        }
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { startup: Duration::from_secs(10), new_game: Duration::from_secs(30), silence: None }
    }
}

impl Default for Reporting {
    fn default() -> Self {
        Self {
            html: None,
            markdown: None,
            is_cutechess: false,
            rating_interval: 10,
            score_interval: 1,
            outcome_interval: 0,
            columns: Vec::new(),
            anchor: None,
            shows_crc: false,
            shows_latency: false,
            is_test_env: false,
            is_brief: false,
        }
    }
}

/// Stores a value as the text that it prints and parses.
pub(crate) mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub(crate) fn deserialize<'de, T, D>(from: D) -> Result<T, D::Error>
    where
        T: FromStr<Err: Display>,
        D: Deserializer<'de>,
    {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
