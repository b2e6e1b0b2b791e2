//! Reading fastchess's flags, cutechess-cli's spellings and the short form.
//!
//! Each flag is read once, into a change to a [`MatchConfig`]. The changes are then made to the
//! defaults of the long or the short form, or to a saved match.

/// The change that gives a field a value, which is read here and now.
macro_rules! change {
    ($type:ty: $($field:ident).+ = $value:expr) => {{
        let value = $value;
        Box::new(move |target: &mut $type| {
            target.$($field).+ = Clone::clone(&value);
            Ok(())
        }) as Change<$type>
    }};
}

mod defaults;
mod engines;
mod values;
mod words;

use std::fmt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plyforge_uci::{Launch, Log};
use regex_lite::Regex;

use self::defaults::{clock, complete, finish_short_form, short_form, split_commands};
pub use self::engines::configured_engines;
use self::values::{
    columns, concurrency, core_list, draw_rule, game_file, log_file, resign_rule, sprt,
};
use self::words::{Value, Words, is_flag, unknown_key};
use crate::journal::is_journal;
use crate::{
    Anchor, Detail, DrawRule, EngineConfig, Error, LinePattern, LogFile, LogLevel, MatchConfig,
    Notation, OpeningFormat, OutputFile, Policy,
};

/// A command line of `plyforge match`.
///
/// ```
/// use plyforge_tournament::Flags;
///
/// let config = Flags::parse(&["./base", "./new", "--nodes", "5000"].map(String::from))?.config()?;
/// assert_eq!((config.engines[0].name.as_str(), config.engines[0].nodes), ("new", Some(5000)));
/// # Ok::<(), plyforge_tournament::Error>(())
/// ```
#[derive(Default)]
pub struct Flags {
    /// Whether the result is wanted as JSON.
    pub json: bool,
    pub(crate) saving: Saving,
    /// A log that the caller has opened for the engines.
    pub(crate) exchange: Option<Log>,
    folder: PathBuf,
    has_games: bool,
    /// BASE and NEW.
    rivals: Vec<EngineConfig>,
    listed: Vec<EngineConfig>,
    /// As in fastchess, these win over an engine's own keys, wherever they stand.
    for_each: Vec<Change<EngineConfig>>,
    changes: Vec<Change<MatchConfig>>,
}

/// Where the match is saved, and whence it is resumed. Each run says so for itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saving {
    pub(crate) is_off: bool,
    pub(crate) destination: Option<PathBuf>,
    pub(crate) resumes: bool,
    pub(crate) source: Option<PathBuf>,
    pub(crate) drops_games: bool,
    pub(crate) drops_all: bool,
}

type Change<T> = Box<dyn Fn(&mut T) -> Result<()> + Send + Sync>;

/// Adds the change of one of the match's fields to some [`Flags`].
macro_rules! set {
    ($flags:ident: $($field:ident).+ = $value:expr) => {{
        let change = change!(MatchConfig: $($field).+ = $value);
        $flags.changes.push(change)
    }};
}

const DETAILS: [(&str, Detail); 8] = [
    ("nodes", Detail::Nodes),
    ("seldepth", Detail::SelDepth),
    ("nps", Detail::Nps),
    ("hashfull", Detail::HashFull),
    ("tbhits", Detail::TbHits),
    ("pv", Detail::Pv),
    ("timeleft", Detail::TimeLeft),
    ("latency", Detail::Latency),
];

impl Flags {
    /// Reads a command line. All its bad flags are named at once.
    pub fn parse(words: &[String]) -> Result<Self, Error> {
        Self::default().read(words)
    }

    /// The short form, for engines that are already known.
    pub fn between(base: &Launch, new: &Launch, words: &[String]) -> Result<Self, Error> {
        let mut flags = Self { rivals: vec![base.into(), new.into()], ..Self::default() };
        flags.exchange = base.open_log().cloned();
        set!(flags: timeouts.startup = base.time_allowed());
        let mut flags = flags.read(words)?;
        flags.save_only_if_named();
        Ok(flags)
    }

    /// BASE and NEW as they were typed, if this is the short form.
    pub fn rivals(&self) -> Option<[String; 2]> {
        let rivals: &[EngineConfig; 2] = self.rivals.as_slice().try_into().ok()?;
        Some(rivals.each_ref().map(|rival| rival.program.to_string_lossy().into_owned()))
    }

    /// Puts these engines, under these names, in the places of BASE and NEW.
    pub fn replace_rivals(&mut self, rivals: [(String, Launch); 2]) {
        self.rivals = rivals.map(|(name, launch)| EngineConfig { name, ..(&launch).into() }).into();
    }

    /// For engines that will be gone after this run: the match is saved only if a file was named.
    pub fn save_only_if_named(&mut self) {
        self.saving.is_off |= self.saving.destination.is_none();
    }

    /// The new match that they describe.
    pub fn config(&self) -> Result<MatchConfig, Error> {
        self.new_config(None)
    }

    /// Whether they ask to go on from a saved match.
    pub fn resumes(&self) -> bool {
        !self.saving.drops_all && (self.saving.resumes || self.saving.source.is_some())
    }

    /// Reads a command line that was typed in another folder.
    pub(crate) fn parse_in(folder: &Path, words: &[String]) -> Result<Self, Error> {
        Self { folder: folder.to_owned(), ..Self::default() }.read(words)
    }

    /// The match that they describe in going on from `saved`: that one with their changes or, if
    /// they name engines, their own with what it left to chance.
    pub fn config_after(&self, saved: &MatchConfig) -> Result<MatchConfig, Error> {
        if self.names_engines() {
            return self.new_config(Some(saved));
        }
        let mut config = saved.clone();
        self.apply_to(&mut config).map_err(refusal)?;
        complete(config, Some(saved))
    }

    pub(crate) fn names_engines(&self) -> bool {
        !self.rivals.is_empty() || !self.listed.is_empty()
    }

    fn new_config(&self, saved: Option<&MatchConfig>) -> Result<MatchConfig, Error> {
        let build = || {
            let mut config = match (&self.rivals[..], &self.listed[..]) {
                ([base, new], []) => short_form(base, new)?,
                ([rival, ..], [_, ..]) => bail!(stray(&rival.program.to_string_lossy())),
                (_, listed) => {
                    MatchConfig { engines: listed.to_vec(), concurrency: 1, ..Default::default() }
                }
            };
            config.openings.seed = fastrand::u64(..1_000_000_000);
            if let Some(saved) = saved {
                config.openings.seed = saved.openings.seed;
                config.openings.judge = saved.openings.judge;
            }
            self.apply_to(&mut config)?;
            config.folder.clone_from(&self.folder);
            if self.rivals.is_empty() {
                split_commands(&mut config);
            } else {
                finish_short_form(&mut config);
            }
            Ok(config)
        };
        complete(build().map_err(refusal)?, saved)
    }

    fn apply_to(&self, config: &mut MatchConfig) -> Result<()> {
        for engine in &mut config.engines {
            self.for_each.iter().try_for_each(|change| change(engine))?;
        }
        self.changes.iter().try_for_each(|change| change(config))
    }

    fn read(mut self, words: &[String]) -> Result<Self, Error> {
        let (mut words, mut complaints) = (Words::new(words), Vec::new());
        while let Some(word) = words.next() {
            let taken = match is_flag(word) {
                true => {
                    self.take(word, &mut words).and_then(|()| words.end()).context(word.to_owned())
                }
                false => self.take_rival(word),
            };
            if let Err(error) = taken {
                complaints.push(format!("{error:#}"));
                words.skip_values();
            }
        }
        if complaints.is_empty() { Ok(self) } else { Err(Error::Flags(complaints.join("\n"))) }
    }

    fn take_rival(&mut self, command: &str) -> Result<()> {
        ensure!(self.rivals.len() < 2 && self.listed.is_empty(), stray(command));
        let is_file = self.folder.join(command).is_file();
        let launch = if is_file { Launch::new(command) } else { Launch::parse(command)? };
        self.rivals.push((&launch).into());
        Ok(())
    }

    fn take(&mut self, flag: &str, words: &mut Words<'_>) -> Result<()> {
        match flag {
            "-engine" => {
                let mut engine = EngineConfig::default();
                engines::keys(words, &self.folder)?
                    .iter()
                    .try_for_each(|change| change(&mut engine))?;
                self.listed.push(engine);
            }
            "-each" => self.for_each.extend(engines::keys(words, &self.folder)?),
            "--tc" | "--nodes" | "--depth" | "--dir" => {
                self.take_for_each(&flag[2..], words.value()?)?;
            }
            "--option" => {
                let setting = words.value()?.0.split_once('=');
                let (name, value) = setting.context("write NAME=VALUE, such as Hash=64")?;
                self.take_for_each(&format!("option.{}", name.trim()), Value(value.trim()))?;
            }
            "-quick" => self.take_quick(words)?,
            "-startup-ms" => set!(self: timeouts.startup = words.value()?.timeout()?),
            "-ucinewgame-ms" => set!(self: timeouts.new_game = words.value()?.timeout()?),
            "-ping-ms" => set!(self: timeouts.silence = Some(words.value()?.timeout()?)),

            "-rounds" => set!(self: format.rounds = words.value()?.positive::<u32>()?),
            "-games" => {
                set!(self: format.games = words.value()?.positive::<u32>()?);
                self.has_games = true;
            }
            "-repeat" => {
                let count = words.value_if(|word| word.parse::<u32>().is_ok());
                let count: u32 = count.map_or(Ok(2), Value::positive)?;
                set!(self: format.repeat = Some(count));
                match count {
                    1 if self.has_games => {}
                    1 => set!(self: format.games = 1),
                    _ => self.change(|config| config.format.games = config.format.games.max(2)),
                }
            }
            "-noswap" => set!(self: format.keeps_colors = true),
            "-reverse" => set!(self: format.is_reversed = true),
            "-seeds" => set!(self: format.seeds = Some(words.value()?.positive::<usize>()?)),
            "-tournament" => {
                let kinds = [("roundrobin", false), ("round-robin", false), ("gauntlet", true)];
                set!(self: format.is_gauntlet = words.value()?.choice(&kinds)?);
            }
            "-concurrency" | "--threads" => set!(self: concurrency = concurrency(words.value()?)?),
            "-force-concurrency" => set!(self: forces_concurrency = true),
            "-use-affinity" => set!(self: affinity = Some(core_list(words)?)),
            "-recover" => set!(self: recovers = true),
            "-wait" => set!(self: wait = words.value()?.milliseconds()?),

            "-openings" => words.pairs(|key, value| self.take_openings_key(key, value))?,
            // A book is always read whole.
            "-bookmode" => words.value()?.choice(&[("ram", ()), ("disk", ())])?,
            "-srand" | "--seed" => set!(self: openings.seed = words.value()?.number::<u64>()?),
            "-variant" => {
                let variants = [("standard", false), ("fischerandom", true), ("chess960", true)];
                set!(self: openings.is_chess960 = words.value()?.choice(&variants)?);
            }
            "--chess960" => set!(self: openings.is_chess960 = true),
            "--strict" => set!(self: openings.is_strict = true),

            "-sprt" => set!(self: sprt = Some(sprt(words)?)),
            "-draw" => set!(self: adjudication.draw = Some(draw_rule(words)?)),
            "-resign" => set!(self: adjudication.resign = resign_rule(words)?),
            "-maxmoves" => set!(self: adjudication.max_moves = words.value()?.limit::<u32>()?),
            "-check-mate-pvs" => set!(self: checks_mate_pvs = true),
            "-strict" => set!(self: is_strict = true),
            "-tb" => {
                // cutechess-cli parts them with semicolons on every system.
                let list: String = words.value()?.text()?;
                let folders = Vec::from_iter(list.split(';').flat_map(std::env::split_paths));
                self.change(move |config| {
                    config.tablebases.folders =
                        folders.iter().map(|it| placed(it, config)).collect();
                });
            }
            "-tbpieces" => set!(self: tablebases.max_pieces = words.value()?.limit::<u32>()?),
            "-tbignore50" => set!(self: tablebases.ignores_fifty_moves = true),
            "-tbadjudicate" => {
                let kinds = [
                    ("BOTH", (false, false)),
                    ("WIN_LOSS", (false, true)),
                    ("DRAW", (true, false)),
                ];
                let (leaves_wins, leaves_draws) = words.value()?.choice(&kinds)?;
                set!(self: tablebases.leaves_wins = leaves_wins);
                set!(self: tablebases.leaves_draws = leaves_draws);
            }
            _ => self.take_output(flag, words)?,
        }
        Ok(())
    }

    fn take_output(&mut self, flag: &str, words: &mut Words<'_>) -> Result<()> {
        match flag {
            "--json" => self.json = true,
            "--html" => self.change_path(words.value()?, |config| &mut config.reporting.html)?,
            "--markdown" => {
                self.change_path(words.value()?, |config| &mut config.reporting.markdown)?;
            }
            "--faults" => self.change_path(words.value()?, |config| &mut config.faults)?,
            "-pgnout" => {
                let file = game_file(words, |key, value| self.take_pgn_key(key, value))?;
                self.change(move |config| config.pgn = Some(file.placed_in(config)));
                // cutechess-cli's `fi` asks for finished games only, and no others are written.
                while let Some(Value(word)) = words.value_if(|word| matches!(word, "min" | "fi")) {
                    if word == "min" {
                        set!(self: pgn_style.is_minimal = true);
                    }
                }
            }
            "-epdout" => {
                let file = game_file(words, |key, _| Err(unknown_key(key, "file and append")))?;
                self.change(move |config| config.epd = Some(file.placed_in(config)));
            }
            "-event" => set!(self: pgn_style.event = Some(words.phrase()?)),
            "-site" => set!(self: pgn_style.site = Some(words.phrase()?)),
            "-output" => {
                let formats = [("fastchess", false), ("cutechess", true)];
                set!(self: reporting.is_cutechess = words.only_key("format")?.choice(&formats)?);
            }
            "-report" => set!(self: is_trinomial = !words.only_key("penta")?.switch()?),
            "-ratinginterval" => {
                set!(self: reporting.rating_interval = words.value()?.number::<u64>()?);
            }
            "-scoreinterval" => {
                set!(self: reporting.score_interval = words.value()?.number::<u64>()?);
            }
            "-outcomeinterval" => {
                set!(self: reporting.outcome_interval = words.value()?.number::<u64>()?);
            }
            "-resultformat" => set!(self: reporting.columns = columns(words.value()?)?),
            "--anchor" => {
                let anchor: Anchor = words.value()?.0.parse().map_err(anyhow::Error::msg)?;
                set!(self: reporting.anchor = Some(anchor));
            }
            "-crc32" => set!(self: reporting.shows_crc = words.only_key("pgn")?.switch()?),
            "-show-latency" => set!(self: reporting.shows_latency = true),
            "-debug" => {
                words.value_if(|word| word == "all");
                set!(self: shows_exchange = true);
            }
            "-testEnv" => set!(self: reporting.is_test_env = true),
            "-log" => self.change_log(log_file(words)?),
            "--log" => {
                let file = OutputFile { path: words.value()?.text()?, overwrites: true };
                let level = LogLevel::Games;
                self.change_log(LogFile { file, level, has_exchange: true, is_compressed: false });
            }

            "--resume" => {
                let may_be_engine =
                    self.listed.is_empty() && self.rivals.len() + words.count_values() == 2;
                let is_file = |word: &str| {
                    !may_be_engine || word.ends_with(".json") || is_journal(&self.folder.join(word))
                };
                self.saving.source = words.value_if(is_file).map(Value::text).transpose()?;
                self.saving.resumes = true;
            }
            "-config" => words.pairs(|key, value| self.saving.take_key(key, value))?,
            // Every game is saved at once, which meets any interval.
            "-autosaveinterval" => self.saving.is_off = words.value()?.number::<u64>()? == 0,
            _ => bail!("this flag is not supported; `plyforge match --help` lists those that are"),
        }
        Ok(())
    }

    fn take_for_each(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        self.for_each.push(engines::key(key, value)?);
        Ok(())
    }

    fn take_openings_key(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        use OpeningFormat::{Epd, Generated, Pgn};
        let formats = [("epd", Epd), ("pgn", Pgn), ("generated", Generated)];
        let policies = [
            ("default", Policy::Repeat),
            ("round", Policy::Round),
            ("encounter", Policy::Encounter),
        ];
        let orders = [("sequential", false), ("random", true)];
        match key {
            "file" => self.change_path(value, |config| &mut config.openings.file)?,
            "format" => set!(self: openings.format = Some(value.choice(&formats)?)),
            "order" => set!(self: openings.is_random = value.choice(&orders)?),
            // fastchess's default, which scripts also spell out, is -1.
            "plies" => set!(self: openings.plies = usize::try_from(value.number::<isize>()?).ok()),
            "start" => set!(self: openings.skipped = value.positive::<u64>()? - 1),
            "policy" => set!(self: format.policy = value.choice(&policies)?),
            _ => return Err(unknown_key(key, "file, format, order, plies, start and policy")),
        }
        Ok(())
    }

    fn take_pgn_key(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        let notations = [("san", Notation::San), ("lan", Notation::Long), ("uci", Notation::Uci)];
        match (key, DETAILS.into_iter().find(|(name, _)| *name == key)) {
            ("notation", _) => set!(self: pgn_style.notation = value.choice(&notations)?),
            ("min", _) => set!(self: pgn_style.is_minimal = value.switch()?),
            ("match_line", _) => {
                let pattern = LinePattern(Regex::new(value.0)?);
                self.change(move |config| config.pgn_style.line_patterns.push(pattern.clone()));
            }
            (_, Some((_, detail))) if value.switch()? => {
                self.change(move |config| _ = config.pgn_style.details.insert(detail));
            }
            (_, Some((_, detail))) => {
                self.change(move |config| _ = config.pgn_style.details.remove(&detail));
            }
            (_, None) => {
                let details = DETAILS.map(|(name, _)| name).join(", ");
                let known = format!("file, append, notation, min, {details} and match_line");
                return Err(unknown_key(key, known));
            }
        }
        Ok(())
    }

    /// fastchess's shorthand.
    fn take_quick(&mut self, words: &mut Words<'_>) -> Result<()> {
        words.pairs(|key, value| match key {
            "cmd" => {
                let (program, time_control) = (value.text()?, clock(10_000, 100));
                self.listed.push(EngineConfig { program, time_control, ..Default::default() });
                Ok(())
            }
            "book" => {
                set!(self: openings.is_random = true);
                self.take_openings_key("file", value)
            }
            _ => Err(unknown_key(key, "cmd and book")),
        })?;
        self.change(|config| {
            config.format.rounds = 25_000;
            config.concurrency = plyforge_system::cores().saturating_sub(2).max(1);
            (config.recovers, config.reporting.is_cutechess) = (true, true);
            config.adjudication.draw = Some(DrawRule { move_number: 30, move_count: 8, score: 8 });
        });
        Ok(())
    }

    fn change(&mut self, change: impl Fn(&mut MatchConfig) + Send + Sync + 'static) {
        self.changes.push(Box::new(move |config| {
            change(config);
            Ok(())
        }));
    }

    fn change_path(
        &mut self,
        value: Value<'_>,
        field: fn(&mut MatchConfig) -> &mut Option<PathBuf>,
    ) -> Result<()> {
        let path: PathBuf = value.text()?;
        self.change(move |config| *field(config) = Some(placed(&path, config)));
        Ok(())
    }

    fn change_log(&mut self, log: LogFile) {
        self.change(move |config| {
            config.log = Some(LogFile { file: log.file.placed_in(config), ..log });
        });
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Flags").field(&self.config()).finish()
    }
}

impl Saving {
    fn take_key(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        match key {
            "file" => self.source = Some(value.text()?),
            "outname" => self.destination = Some(value.text()?),
            "stats" => self.drops_games = !value.switch()?,
            "discard" => self.drops_all = value.switch()?,
            _ => return Err(unknown_key(key, "file, outname, stats and discard")),
        }
        Ok(())
    }
}

impl OutputFile {
    fn placed_in(&self, config: &MatchConfig) -> Self {
        Self { path: placed(&self.path, config), ..*self }
    }
}

/// A path that was typed here, for a match that may belong to another folder.
fn placed(path: &Path, config: &MatchConfig) -> PathBuf {
    let is_elsewhere = config.folder != Path::new("") && path != Path::new("-");
    path::absolute(path).ok().filter(|_| is_elsewhere).unwrap_or_else(|| path.to_owned())
}

fn stray(word: &str) -> String {
    format!(
        "`{word}` is neither a flag nor a supported key=value; give the engines either as \
         BASE NEW or with -engine, and quote a value that has spaces"
    )
}

fn refusal(error: anyhow::Error) -> Error {
    Error::Flags(format!("{error:#}"))
}
