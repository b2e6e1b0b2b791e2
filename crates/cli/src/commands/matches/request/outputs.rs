//! The flags that say where results go.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use plyforge_tournament::{Detail, Notation, OutputFile, PgnStyle};
use regex_lite::Regex;

use super::Request;
use super::words::{Value, Words, unknown_key};

/// How results are shown.
#[derive(Clone, Debug)]
pub(crate) struct Display {
    pub(crate) json: bool,
    pub(crate) html: Option<PathBuf>,
    pub(crate) is_cutechess: bool,
    /// In trials and in games; zero is never.
    pub(crate) rating_interval: u64,
    pub(crate) score_interval: u64,
    /// Whether a testing framework reads the output, and needs it plain.
    pub(crate) is_test_env: bool,
    pub(crate) stops_at_warning: bool,
    pub(crate) faults: PathBuf,
}

/// Where the match is saved, and whence it is resumed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saving {
    pub(crate) is_off: bool,
    pub(crate) path: Option<PathBuf>,
    pub(crate) resumes: bool,
    pub(crate) source: Option<PathBuf>,
    pub(crate) drops_games: bool,
    pub(crate) drops_all: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct LogFile {
    pub(crate) path: PathBuf,
    pub(crate) appends: bool,
    pub(crate) level: LogLevel,
    pub(crate) has_exchange: bool,
}

/// Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LogLevel {
    Errors,
    Warnings,
    Games,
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

impl Default for Display {
    fn default() -> Self {
        Self {
            json: false,
            html: None,
            is_cutechess: false,
            rating_interval: 10,
            score_interval: 1,
            is_test_env: false,
            stops_at_warning: false,
            faults: "plyforge-faults".into(),
        }
    }
}

impl Request {
    pub(super) fn take_output_flag(&mut self, flag: &str, words: &mut Words<'_>) -> Result<()> {
        let (display, saving) = (&mut self.display, &mut self.saving);
        let style = self.plan.pgn.get_or_insert_default();
        match flag {
            "--json" => display.json = true,
            "--html" => display.html = Some(words.value()?.text()?),
            "--faults" => display.faults = words.value()?.text()?,
            "-pgnout" => self.outputs[0] = Some(pgn_file(words, style)?),
            "-epdout" => {
                let no_other = |key: &str, _: Value<'_>| Err(unknown_key(key, "file and append"));
                self.outputs[1] = Some(output_file(words, "epd", no_other)?);
            }
            "-event" => style.event = Some(words.phrase()?),
            "-site" => style.site = Some(words.phrase()?),
            "-output" => {
                let formats = [("fastchess", false), ("cutechess", true)];
                display.is_cutechess = only_key(words, "format")?.choice(&formats)?;
            }
            "-report" => self.plan.pentanomial = only_key(words, "penta")?.switch()?,
            "-ratinginterval" => display.rating_interval = words.value()?.number()?,
            "-scoreinterval" => display.score_interval = words.value()?.number()?,
            "-testEnv" => display.is_test_env = true,
            "-strict" => display.stops_at_warning = true,
            "-log" => self.log = Some(log_file(words)?),
            "--log" => {
                let (path, level) = (words.value()?.text()?, LogLevel::Games);
                self.log = Some(LogFile { path, appends: false, level, has_exchange: true });
            }
            "--resume" => {
                saving.resumes = true;
                let may_be_engine = self.engines.lack_rivals(words.count_before_flag());
                let is_file =
                    |word: &str| !may_be_engine || word.ends_with(".json") || is_saved_match(word);
                saving.source = words.value_if(is_file).map(Value::text).transpose()?;
            }
            "-config" => words.pairs(|key, value| saving.set(key, value))?,
            // Every game is saved at once, which meets any interval.
            "-autosaveinterval" => saving.is_off = words.value()?.number::<u64>()? == 0,
            _ => bail!("this flag is not supported; `plyforge match --help` lists those that are"),
        }
        Ok(())
    }
}

impl Saving {
    fn set(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        match key {
            "file" => self.source = Some(value.text()?),
            "outname" => self.path = Some(value.text()?),
            "stats" => self.drops_games = !value.switch()?,
            "discard" => self.drops_all = value.switch()?,
            _ => return Err(unknown_key(key, "file, outname, stats and discard")),
        }
        Ok(())
    }
}

fn is_saved_match(word: &str) -> bool {
    use plyforge_tournament::Occupant;
    !matches!(Occupant::of(word.as_ref()), Occupant::Nothing | Occupant::Other)
}

fn only_key<'a>(words: &mut Words<'a>, wanted: &str) -> Result<Value<'a>> {
    let mut found = None;
    words.pairs(|key, value| {
        found = Some(value);
        if key == wanted { Ok(()) } else { Err(unknown_key(key, format_args!("only {wanted}"))) }
    })?;
    found.with_context(|| format!("it needs {wanted}="))
}

/// `file=FILE append=…` and other keys, or cutechess's bare `FILE`.
fn output_file(
    words: &mut Words<'_>,
    extension: &str,
    mut other_key: impl FnMut(&str, Value<'_>) -> Result<()>,
) -> Result<OutputFile> {
    let dated = jiff::Zoned::now().strftime("plyforge_%Y%m%d_%H%M%S").to_string();
    let bare = words.value_if(|word| !word.contains('=')).map(Value::text).transpose()?;
    let path = bare.unwrap_or_else(|| format!("{dated}.{extension}").into());
    let mut file = OutputFile { path, appends: true };
    words.pairs(|key, value| {
        match key {
            "file" => file.path = value.text()?,
            "append" => file.appends = value.switch()?,
            _ => other_key(key, value)?,
        }
        Ok(())
    })?;
    ensure!(file.path.as_os_str() != "-", "standard output holds the results; name a file");
    Ok(file)
}

fn pgn_file(words: &mut Words<'_>, style: &mut PgnStyle) -> Result<OutputFile> {
    let notations = [("san", Notation::San), ("lan", Notation::Long), ("uci", Notation::Uci)];
    let file = output_file(words, "pgn", |key, value| {
        match (key, DETAILS.iter().find(|(name, _)| *name == key)) {
            ("notation", _) => style.notation = value.choice(&notations)?,
            ("min", _) => style.is_minimal = value.switch()?,
            ("match_line", _) => style.line_patterns.push(Regex::new(value.0)?),
            (_, Some((_, detail))) if value.switch()? => _ = style.details.insert(*detail),
            (_, Some((_, detail))) => _ = style.details.remove(detail),
            (_, None) => {
                let details = DETAILS.map(|(name, _)| name).join(", ");
                let known = format!("file, append, notation, min, {details} and match_line");
                return Err(unknown_key(key, known));
            }
        }
        Ok(())
    })?;
    // cutechess's `fi` asks for finished games only, and no others are ever written.
    while let Some(Value(word)) = words.value_if(|word| matches!(word, "min" | "fi")) {
        style.is_minimal |= word == "min";
    }
    Ok(file)
}

fn log_file(words: &mut Words<'_>) -> Result<LogFile> {
    use LogLevel::{Errors, Games, Warnings};
    let levels =
        [("trace", Games), ("info", Games), ("warn", Warnings), ("err", Errors), ("fatal", Errors)];
    let (mut path, mut appends, mut level, mut has_exchange) = (None, true, Warnings, false);
    words.pairs(|key, value| {
        match key {
            "file" => path = Some(value.text()?),
            "append" => appends = value.switch()?,
            "level" => level = value.choice(&levels)?,
            "engine" => has_exchange = value.switch()?,
            // `false` only allows a delay, and there never is one.
            "realtime" => _ = value.switch()?,
            "compress" => value.choice(&[("false", ())])?,
            _ => return Err(unknown_key(key, "file, level, engine, append and realtime")),
        }
        Ok(())
    })?;
    Ok(LogFile { path: path.context("it needs file=")?, appends, level, has_exchange })
}
