//! `-engine`, `-each`, and the two engines of the short form.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use plyforge_rules::{Period, TimeControl};
use plyforge_tournament::{Limits, Player};
use plyforge_uci::Launch;

use super::milliseconds;
use super::words::{Value, Words, unknown_key};
use crate::options::engine::parse_option;

#[derive(Clone, Debug)]
pub(super) struct Engines {
    /// BASE and NEW.
    rivals: Vec<Launch>,
    listed: Vec<Entry>,
    /// As in fastchess, these win over an engine's own, wherever they stand.
    for_each: Vec<(String, String)>,
    pub(super) startup: Option<Duration>,
}

/// One engine's keys.
#[derive(Clone, Debug, Default)]
struct Entry {
    launch: Option<Launch>,
    name: Option<String>,
    dir: Option<PathBuf>,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
    limits: Limits,
    margin: Option<Duration>,
    restarts: bool,
}

/// An engine that is told how long to think must overrun by the time its answer takes to arrive,
/// and the short form should not stumble on a busy machine.
const KIND_MARGIN: Duration = Duration::from_millis(250);
const KEYS: &str =
    "cmd, name, dir, args, arg, proto, tc, st, nodes, depth, timemargin, restart and option.NAME";

impl Engines {
    pub(super) fn new(rivals: Vec<Launch>) -> Self {
        Self { rivals, listed: Vec::new(), for_each: Vec::new(), startup: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rivals.is_empty() && self.listed.is_empty()
    }

    pub(super) fn are_rivals(&self) -> bool {
        !self.rivals.is_empty()
    }

    /// Whether so many more words would make up BASE and NEW.
    pub(super) fn lack_rivals(&self, count: usize) -> bool {
        self.listed.is_empty() && self.rivals.len() + count == 2
    }

    pub(super) fn add_rival(&mut self, command: &str) -> Result<()> {
        ensure!(self.rivals.len() < 2 && self.listed.is_empty(), stray(command));
        self.rivals.push(Launch::parse(command)?);
        Ok(())
    }

    pub(super) fn add(&mut self, words: &mut Words<'_>) -> Result<()> {
        let mut entry = Entry::default();
        words.pairs(|key, value| entry.set(key, value))?;
        self.listed.push(entry);
        Ok(())
    }

    pub(super) fn set_for_each(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        Entry::default().set(key, value)?;
        self.for_each.push((key.to_owned(), value.0.to_owned()));
        Ok(())
    }

    pub(super) fn set_option_for_each(&mut self, setting: Value<'_>) -> Result<()> {
        let (name, value) = parse_option(setting.0).map_err(|why| anyhow!(why))?;
        self.set_for_each(&format!("option.{name}"), Value(&value))
    }

    pub(super) fn players(&self) -> Result<Vec<Player>> {
        let mut players: Vec<Player> = Vec::new();
        for (number, mut entry) in (1..).zip(self.entries()?) {
            self.for_each.iter().try_for_each(|(key, value)| entry.set(key, Value(value)))?;
            let player = entry.into_player(self.are_rivals(), self.startup);
            let mut player = player.with_context(|| format!("engine {number}"))?;
            let stem = player.name.clone();
            for copy in 2.. {
                if players.iter().all(|other| other.name != player.name) {
                    break;
                }
                player.name = format!("{stem}_{copy}");
            }
            players.push(player);
        }
        Ok(players)
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        match (&self.rivals[..], self.listed.len()) {
            ([], 2..) => Ok(self.listed.clone()),
            ([base, new], 0) => {
                let have_one_name = default_name(base) == default_name(new);
                let entry = |(launch, role): (&Launch, &str)| Entry {
                    launch: Some(launch.clone()),
                    name: have_one_name.then(|| role.to_owned()),
                    ..Entry::default()
                };
                Ok([(new, "new"), (base, "base")].map(entry).into())
            }
            ([word, ..], 1..) => bail!(stray(&word.to_string())),
            _ => bail!(
                "a match needs two engines: `plyforge match BASE NEW`, or `-engine cmd=PATH` \
                 for each; see --help"
            ),
        }
    }
}

impl Entry {
    fn set(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        let limits = &mut self.limits;
        match key {
            "cmd" => self.launch = Some(Launch::new(value.text::<PathBuf>()?)),
            "name" => self.name = Some(value.text()?),
            "dir" => self.dir = Some(value.text()?),
            "arg" => self.arguments.push(value.0.to_owned()),
            "args" => self.arguments = shlex::split(value.0).context("a quote is not closed")?,
            "proto" => value.choice(&[("uci", ())])?,
            "tc" | "st" => {
                let is_fixed = key == "st";
                let clashes = limits.is_timed() && limits.time.move_time().is_some() != is_fixed;
                ensure!(!clashes, "an engine has either tc or st, not both");
                limits.time = if is_fixed { move_time(value.0)? } else { time_control(value.0)? };
            }
            "nodes" => limits.nodes = Some(value.number()?).filter(|&nodes| nodes > 0),
            "depth" | "plies" => limits.depth = Some(value.number()?).filter(|&depth| depth > 0),
            "timemargin" => self.margin = Some(milliseconds(value.number()?)),
            "restart" => {
                self.restarts = value.choice(&[("on", true), ("off", false), ("auto", false)])?;
            }
            _ => match key.strip_prefix("option.") {
                Some(name) => self.options.push((Value(name).text()?, value.0.to_owned())),
                None => return Err(unknown_key(key, KEYS)),
            },
        }
        Ok(())
    }

    fn into_player(mut self, is_short: bool, startup: Option<Duration>) -> Result<Player> {
        let mut launch = self.launch.context("it has no cmd=PATH")?;
        if let Some(dir) = &self.dir {
            launch = launch.dir(dir);
        }
        // cutechess lets `cmd` carry arguments.
        if !is_short && launch.executable().is_none() {
            let split = Launch::parse(&launch.program().to_string_lossy()).unwrap_or(launch);
            launch = self.dir.iter().fold(split, Launch::dir);
        }
        launch = startup.into_iter().fold(launch.args(self.arguments), Launch::timeout);
        if is_short && !self.limits.is_bounded() {
            self.limits.time = time_control("2+0.02")?;
        }
        ensure!(self.limits.is_bounded(), "it has no limit; give tc=, st=, nodes= or depth=");
        let is_kind = is_short || self.limits.time.move_time().is_some();
        self.limits.margin = self.margin.or(is_kind.then_some(KIND_MARGIN)).unwrap_or_default();

        let mut player = Player::new(self.name.unwrap_or_else(|| default_name(&launch)), launch);
        (player.options, player.limits, player.restarts) =
            (self.options, self.limits, self.restarts);
        if is_short {
            let defaults = [("Threads", "1"), ("OwnBook", "false")];
            player.default_options =
                defaults.map(|(name, value)| (name.into(), value.into())).into();
        }
        Ok(player)
    }
}

/// The most threads that any player is told to use.
pub(super) fn threads_each(players: &[Player]) -> usize {
    let options = players.iter().flat_map(|p| p.launch.options().iter().chain(&p.options));
    let threads = options.filter(|(name, _)| name.eq_ignore_ascii_case("Threads"));
    threads.filter_map(|(_, value)| value.parse().ok()).fold(1, usize::max)
}

fn default_name(launch: &Launch) -> String {
    let program = launch.program();
    // `engine-1.2` has no extension, whatever a path library may think.
    let has_extension = |path: &Path| {
        path.extension()
            .is_some_and(|end| end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic))
    };
    let name = if has_extension(program) { program.file_stem() } else { program.file_name() };
    name.map_or_else(|| "engine".to_owned(), |name| name.to_string_lossy().into_owned())
}

fn stray(word: &str) -> String {
    format!(
        "`{word}` is neither a flag nor a supported key=value; give the engines either as \
         BASE NEW or with -engine, and quote a value that has spaces"
    )
}

/// `[moves/][minutes:]seconds[+increment]`. In PGN's syntax, the colon would divide periods.
fn time_control(text: &str) -> Result<TimeControl> {
    let is_endless = |text| matches!(text, "inf" | "infinite");
    let read = || {
        let (moves, rest) = text.split_once('/').unwrap_or(("inf", text));
        let moves = if is_endless(moves) { 0 } else { moves.parse().ok()? };
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
        Some((moves, seconds(minutes)? * 60 + seconds(time)?, seconds(increment)?))
    };
    match read() {
        _ if is_endless(text) => Ok(TimeControl::UNLIMITED),
        Some((_, Duration::ZERO, Duration::ZERO)) => Ok(TimeControl::UNLIMITED),
        Some((moves, time, increment)) => {
            Ok(Period::new(time).moves(moves).increment(increment).into())
        }
        None => bail!("write seconds as in 10+0.1, 40/60 or 2:30+1"),
    }
}

fn move_time(text: &str) -> Result<TimeControl> {
    let time = seconds(text).filter(|time| time.as_millis() > 0);
    time.map(TimeControl::per_move).context("write the seconds for each move, as in 0.1")
}

fn seconds(text: &str) -> Option<Duration> {
    const A_YEAR: f64 = 365.0 * 86_400.0;
    let seconds: f64 = text.strip_suffix('s').unwrap_or(text).parse().ok()?;
    (0.0..=A_YEAR).contains(&seconds).then(|| Duration::from_micros((seconds * 1e6).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_as_cutechess_writes_them() {
        for (text, pgn) in
            [("10+0.1", "10+0.1"), ("40/2:30+1", "40/150+1"), ("inf/8s", "8"), ("inf", "-")]
        {
            assert_eq!(time_control(text).unwrap().to_string(), pgn);
        }
        for text in ["", "ten", "10+", "-1", "1e99", "nan", "1/2/3", "hg10"] {
            assert!(time_control(text).is_err(), "{text}");
        }
    }
}
