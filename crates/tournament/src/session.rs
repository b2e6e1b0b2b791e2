//! One run of a match: from its flags or its journal, through its games, to its result.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use plyforge_io::{ClaimError, Claims};
use plyforge_stats::Counts;
use plyforge_uci::Log;

use crate::flags::Saving;
use crate::journal::{self, Destination, Header, Journal, Lock, SavedMatch};
use crate::{
    BadLine, Ending, Error, Event, Fault, Flags, GameRecord, LogLevel, MatchConfig, MatchResult,
    Notice, Openings, ResumeError, Runner, Standings,
};

/// A match that is ready to start: a new one, or one that goes on from its journal.
#[derive(Debug)]
pub struct Match {
    config: MatchConfig,
    destination: Destination,
    /// The journal that it goes on from, and that file's path.
    saved: Option<(SavedMatch, PathBuf)>,
    /// A log that the caller has opened for the engines.
    exchange: Option<Log>,
    notices: Vec<Notice>,
}

/// A match whose engines have started, and whose files are open.
#[derive(Debug)]
pub struct Session {
    runner: Runner,
    standings: Standings,
    journal: Journal,
    log: MatchLog,
    notices: Vec<Notice>,
    /// The digests of this run's games, and how many came again.
    digests: HashSet<u64>,
    repeats: usize,
}

/// The match's own lines in its log, if it has one.
#[derive(Clone, Debug, Default)]
pub struct MatchLog(Option<(Log, LogLevel)>);

/// An engine that fails in every game would otherwise fill the disk.
const MAX_REPLAYS: usize = 100;

impl Match {
    /// The match that a command line asks for. Any journal that it resumes is read and locked.
    pub fn new(flags: &Flags) -> Result<Self, Error> {
        let (Saving { is_off, destination, resumes, source, .. }, mut notices) =
            (&flags.saving, Vec::new());
        let exchange = flags.exchange.clone();
        let found = if flags.resumes() { find(flags)? } else { None };
        let Some((lock, saved)) = found else {
            if flags.resumes() {
                let note = "there is no saved match to resume, so a new one begins";
                notices.push(Notice::Note(note.into()));
            }
            let destination = match destination.as_ref().or(source.as_ref().filter(|_| *resumes)) {
                _ if *is_off => Destination::Nowhere,
                Some(path) => Destination::Named(path.clone()),
                None => Destination::Default,
            };
            return Ok(Self {
                config: flags.config()?,
                destination,
                saved: None,
                exchange,
                notices,
            });
        };
        let (config, path) = (flags.config_after(&saved.header.config)?, lock.path.clone());
        let is_same = |other: &Path| same_file::is_same_file(other, &path).unwrap_or(false);
        let destination = match destination {
            _ if *is_off => Destination::Nowhere,
            Some(other) if !is_same(other) => Destination::Named(other.clone()),
            _ if flags.saving.drops_games => Destination::Named(path.clone()),
            _ => Destination::InPlace(lock),
        };
        let saved = (!flags.saving.drops_games).then_some((saved, path));
        Ok(Self { config, destination, saved, exchange, notices })
    }

    /// Its settings.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// Claims the files that it reads, runs and writes, but for its page.
    pub fn claim_files(&self, claims: &mut Claims) -> Result<(), ClaimError> {
        self.config.claim_files(claims)?;
        match (&self.destination, &self.saved) {
            (Destination::InPlace(_), _) | (_, None) => {}
            (_, Some((_, source))) => claims.input(source)?,
        }
        self.destination.claim_name(claims)
    }

    /// Does all that can fail before the first game. No file of games is touched until the book
    /// has been read and every engine has started. Once `should_stop` is true, any wait ends.
    pub fn start(
        self,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Session, Error> {
        let Self { config, destination, saved, exchange, mut notices } = self;
        let openings = Openings::load(&config)?;
        if let Some((saved, path)) = &saved {
            let agrees = compare(&saved.header, &config, Some(&openings));
            agrees.map_err(|why| Error::Resume(path.clone(), why))?;
        }
        notices.extend(advice(&config, &openings));
        let log = MatchLog::open(&config, saved.is_none())?;
        let stderr = || Log::to(io::stderr(), "standard error");
        let exchange = config.shows_exchange.then(stderr).or(exchange);
        let own_log = log.for_exchange(&config);

        let is_new = saved.is_none();
        let mut saved = saved.map(|(saved, _)| saved).unwrap_or_default();
        let (earlier, fingerprint) = (&saved.header.identities, openings.fingerprint.clone());
        if !is_new && earlier.is_empty() {
            let warning = "the saved match has no identity of its engines, so a change to them \
                           before now cannot be noticed";
            notices.push(Notice::Warning(warning.into()));
        }
        let runner =
            Runner::start(config, openings, earlier, own_log.or(exchange.as_ref()), should_stop)?;
        notices.extend(runner.missing_options().iter().map(|(index, option)| {
            let name = &runner.config().engines[*index].name;
            Notice::Warning(format!("engine {name} has no option `{option}`, and plays without it"))
        }));
        let (config, identities) = (runner.config().clone(), runner.identities().to_vec());
        saved.header = Header { config, openings: fingerprint, identities, ..saved.header };
        let journal = Journal::open(&mut saved, is_new, destination, &mut notices)?;
        let mut standings = Standings::new(runner.config());
        saved.games().for_each(|game| standings.record(game));
        if let games @ 1.. = standings.games_played() {
            let plural = if games == 1 { "" } else { "s" };
            notices.push(Notice::Note(format!("resuming after {games} game{plural}")));
        }
        Ok(Session {
            runner,
            standings,
            journal,
            log,
            notices,
            digests: HashSet::new(),
            repeats: 0,
        })
    }
}

impl Session {
    /// Its settings.
    pub fn config(&self) -> &MatchConfig {
        self.runner.config()
    }

    /// What came up while it started.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The options that engines do without, each with its engine's index.
    pub fn missing_options(&self) -> &[(usize, String)] {
        self.runner.missing_options()
    }

    /// Its log, for the caller to add what it prints.
    pub fn log(&self) -> &MatchLog {
        &self.log
    }

    /// The games so far.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// What they show.
    pub fn result(&self) -> MatchResult {
        MatchResult::new(self.config(), &self.standings, self.runner.conditions())
    }

    /// Reasons not to trust the result: one game in twenty is a repeat, or one in a hundred is
    /// decided by the clock.
    pub fn doubts(&self) -> Vec<String> {
        let (repeats, games) = (self.repeats, self.repeats + self.digests.len());
        let of_repeats = (repeats > 0 && repeats * 20 >= games).then(|| {
            format!(
                "{repeats} of {games} games repeat an earlier one move for move, so the errors are \
                 larger than they look; use more openings"
            )
        });
        let games = self.standings.games_played();
        let falls = self.standings.endings().remove(&Ending::Timeout);
        let of_clocks = falls.filter(|falls| falls * 100 >= games).map(|falls| {
            format!(
                "a flag fell in {falls} of {games} games, so the result may measure the machine's \
                 load; lower -concurrency, or raise timemargin"
            )
        });
        of_repeats.into_iter().chain(of_clocks).collect()
    }

    /// Where it can be resumed from, unless it is finished or is not saved.
    pub fn resumable_from(&self) -> Option<&Path> {
        self.journal.path().filter(|_| !self.standings.is_finished())
    }

    /// Plays the games that are left. Each is on disk before `listener` hears of it; if that
    /// breaks, the games in play are given up. The engines have quit when this returns.
    pub fn play(
        &mut self,
        mut listener: impl FnMut(Event<'_>, &Standings) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let Self { runner, standings, journal, log, digests, repeats, .. } = self;
        let (config, mut replays, mut missing_tables) = (runner.config(), 0, BTreeSet::new());
        if config.is_strict && !runner.missing_options().is_empty() {
            return Err(Error::Strict);
        }
        let [pgn, _] = config.game_files();
        let pgn = pgn.filter(|_| config.reporting.shows_crc);
        let mut crc = pgn.map(|path| crc_of(&path).map_err(Error::writing(&path))).transpose()?;
        let played = runner.play(standings.unplayed(), |event| {
            let Event::Finished(_, game) = event else {
                return Ok(listener(event, standings));
            };
            journal.append(game)?;
            standings.record(game.summary);
            *repeats += usize::from(!digests.insert(game.digest));
            if let (Some(crc), Some(text)) = (&mut crc, &game.pgn) {
                crc.update(text.as_bytes());
                let _ = listener(Event::Checksum(crc.clone().finalize()), standings);
            }
            let mut warnings = warnings(config, game, &mut replays);
            let table = game.missing_table.clone().filter(|it| missing_tables.insert(it.clone()));
            warnings
                .extend(table.map(|table| format!("-tb: {table}, so such games are played on")));
            for warning in &warnings {
                log.write(LogLevel::Warnings, warning);
                let _ = listener(Event::Warning(warning), standings);
            }
            let flow = listener(event, standings);
            if config.is_strict && !warnings.is_empty() {
                return Err(Error::Strict);
            }
            Ok(if standings.is_finished() { ControlFlow::Break(()) } else { flow })
        });
        if let Err(error) = &played {
            log.write(LogLevel::Errors, &error.to_string());
        }
        if standings.is_finished() { journal.finish().and(played) } else { played }
    }
}

impl MatchLog {
    /// Adds lines, if the log is kept at this level.
    pub fn write(&self, level: LogLevel, lines: &str) {
        if let Some((log, _)) = self.0.as_ref().filter(|(_, kept)| *kept >= level) {
            // The result matters more than the log of it.
            let _ = log.remark("match", lines);
        }
    }

    /// The log itself, if it is to hold every line to and from the engines.
    pub fn for_exchange(&self, config: &MatchConfig) -> Option<&Log> {
        let has_exchange = config.log.as_ref().is_some_and(|file| file.has_exchange);
        self.0.as_ref().filter(|_| has_exchange).map(|(log, _)| log)
    }

    /// Opens the log that the match asks for. Only a new match may empty it.
    pub fn open(config: &MatchConfig, is_new: bool) -> Result<Self, Error> {
        let Some(settings) = &config.log else { return Ok(Self(None)) };
        let (path, overwrites) = (config.path(&settings.file.path), settings.file.overwrites);
        let log = if settings.is_compressed {
            let mut name = path.clone().into_os_string();
            name.push(jiff::Zoned::now().strftime("-%Y%m%d_%H%M%S.gz").to_string());
            let file = journal::add_numbered(name.as_ref(), &[]).and_then(File::create);
            file.map(|file| Log::to(GzEncoder::new(file, Compression::fast()), name))
        } else if overwrites && is_new {
            Log::create(&path)
        } else {
            Log::append(&path)
        };
        Ok(Self(Some((log.map_err(Error::writing(&path))?, settings.level))))
    }
}

/// The journal to resume, or none if a new match is to begin. A script can then run one command
/// line until the match is over.
fn find(flags: &Flags) -> Result<Option<(Lock, SavedMatch)>, Error> {
    let may_begin = flags.saving.resumes && flags.names_engines();
    if let Some(path) = flags.saving.source.as_ref().or(flags.saving.destination.as_ref()) {
        return if may_begin && !path.exists() { Ok(None) } else { Lock::read(path).map(Some) };
    }
    let (mut found, mut running) = (Vec::new(), None);
    for path in journal::saved_here() {
        match Lock::read(&path) {
            Err(error @ Error::Resume(_, ResumeError::Running)) => running = Some(error),
            read => found.push(read?),
        }
    }
    let is_described = |(_, saved): &(Lock, SavedMatch)| {
        let config = flags.config_after(&saved.header.config);
        config.is_ok_and(|config| compare(&saved.header, &config, None).is_ok())
    };
    if found.iter().any(is_described) {
        found.retain(is_described);
    }
    if found.iter().any(|(lock, _)| !lock.is_finished()) {
        found.retain(|(lock, _)| !lock.is_finished());
    } else if let Some(error) = running.filter(|_| !may_begin) {
        return Err(error);
    } else {
        found.truncate(1);
    }
    let describe = |(lock, saved): &(Lock, SavedMatch)| {
        let names: Vec<_> = saved.header.config.engines.iter().map(|it| it.name.as_str()).collect();
        format!(
            "\n  {}: {}, after game {}",
            lock.path.display(),
            names.join(" vs "),
            saved.games().len()
        )
    };
    match found.len() {
        0 if !may_begin => Err(Error::WhichMatch(
            "there is no saved match in this folder; name one with --resume FILE".into(),
        )),
        0 | 1 => Ok(found.pop()),
        _ => Err(Error::WhichMatch(format!(
            "several matches here are unfinished; name one with --resume FILE:{}",
            found.iter().map(describe).collect::<String>()
        ))),
    }
}

/// Refuses to add up games that were played under different conditions.
fn compare(
    saved: &Header,
    config: &MatchConfig,
    openings: Option<&Openings>,
) -> Result<(), ResumeError> {
    let settings = saved.config.aspects().into_iter().zip(config.aspects());
    let openings =
        openings.map(|now| ("openings", saved.openings.clone(), now.fingerprint.clone()));
    let mut aspects =
        settings.map(|((aspect, saved), (_, now))| (aspect, saved, now)).chain(openings);
    let changed = aspects.find(|(_, saved, now)| saved != now);
    changed.map_or(Ok(()), |(aspect, saved, now)| Err(ResumeError::Changed { aspect, saved, now }))
}

/// Of what a file holds before the next game, by when any open last line will have been ended.
fn crc_of(path: &Path) -> io::Result<crc32fast::Hasher> {
    let mut crc = crc32fast::Hasher::new();
    if path.is_file() {
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            crc.update(&line?);
            crc.update(b"\n");
        }
    }
    Ok(crc)
}

/// What is worth saying of a match before it is played.
pub fn advice(config: &MatchConfig, openings: &Openings) -> Vec<Notice> {
    let mut notices: Vec<_> = openings.warnings().iter().cloned().map(Notice::Warning).collect();
    let has_own_book = config.engines.iter().any(|engine| engine.book.is_some());
    if config.openings.uses_seed() || has_own_book {
        let seed = config.openings.seed;
        notices.push(Notice::Note(format!("the openings come from -srand {seed}")));
    }
    if config.openings.name().is_none() && !has_own_book && config.schedule().openings() > 1 {
        let warning = "every game begins from the start position, so games may repeat; \
                       pass -openings file=BOOK or -openings format=generated";
        notices.push(Notice::Warning(warning.into()));
    }
    if let Some(test) = config.sprt {
        // Only a model that is not normalised needs these, which are usual for fast games.
        let like = if config.counts_pairs() {
            Counts::Pairs([3, 22, 50, 22, 3])
        } else {
            Counts::Games([25, 50, 25])
        };
        let [low, high] = test.elos();
        let [usual, most] =
            [high, low.midpoint(high)].map(|elo| two_figures(test.expected_games(elo, &like)));
        notices.push(Notice::Note(format!(
            "the test is likely to need {usual} games if the gain is {low} or {high}, {most} if it \
             is half way, and fewer if it is far outside"
        )));
    }
    let pinned = config.pinned_cores();
    if config.affinity.is_some() && pinned.is_none() {
        let why = if cfg!(target_os = "linux") {
            "no such core can be chosen here"
        } else {
            "it needs Linux, and is ignored"
        };
        notices.push(Notice::Warning(format!("-use-affinity: {why}")));
    }
    let (games, cores) =
        (config.concurrency, pinned.map_or_else(plyforge_system::cores, |cores| cores.len()));
    if games > cores && !config.forces_concurrency && config.engines.iter().any(|it| it.is_timed())
    {
        let plural = if cores == 1 { "" } else { "s" };
        notices.push(Notice::Warning(format!(
            "{games} games at once on {cores} core{plural}: flags may fall for no fault"
        )));
    }
    notices
}

fn two_figures(number: f64) -> f64 {
    let unit = 10_f64.powf((number.log10().floor() - 1.0).max(0.0));
    (number / unit).round() * unit
}

/// What the engines did wrong in a game. The commands that led to a fault are saved, until
/// `replays` has counted too many.
pub fn warnings(config: &MatchConfig, record: &GameRecord, replays: &mut usize) -> Vec<String> {
    let game = record.summary.game;
    let of_line = |BadLine { player, problem, line, fen }: &BadLine| {
        let name = &config.engines[*player].name;
        format!("{problem} from {name} in game {game}\n  {line}\n  position fen {fen}")
    };
    let of_fault = |Fault { player, description, replay, .. }: &Fault| {
        let engine = &config.engines[*player];
        let warning = format!("game {game}, engine {}: {description}", engine.name);
        *replays += 1;
        if *replays > MAX_REPLAYS {
            return warning;
        }
        let folder = config.path(config.faults.as_deref().unwrap_or("plyforge-faults".as_ref()));
        let path = folder.join(format!("game-{game}.uci"));
        let saved = fs::create_dir_all(folder)
            .and_then(|()| journal::add_numbered(&path, replay.as_bytes()));
        match saved.as_ref().map(|path| path.to_string_lossy()) {
            Ok(path) => {
                let (path, launch) = (plyforge_system::quote_word(&path), config.launch(engine));
                if cfg!(windows) {
                    format!("{warning}\n  to replay it: type {path} con | {launch}")
                } else {
                    format!("{warning}\n  to replay it: (cat {path}; cat) | {launch}")
                }
            }
            Err(error) => format!("{warning}\n  cannot write {}: {error}", path.display()),
        }
    };
    record.bad_lines.iter().map(of_line).chain(record.fault.as_ref().map(of_fault)).collect()
}
