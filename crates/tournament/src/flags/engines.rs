//! The keys of `-engine` and `-each`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plyforge_rules::TimeControl;
use serde::Deserialize;

use super::Change;
use super::words::{Value, Words, unknown_key};
use crate::EngineConfig;

/// An entry of Cute Chess's `engines.json`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Configured {
    name: String,
    command: String,
    protocol: String,
    working_directory: String,
    stderr_file: String,
    restart: String,
    init_strings: Vec<String>,
    ponder: bool,
    whitepov: bool,
    options: Vec<ConfiguredOption>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfiguredOption {
    name: String,
    value: serde_json::Value,
    default: serde_json::Value,
}

/// cutechess-cli's keys that take no value.
const SWITCHES: [&str; 4] = ["ponder", "whitepov", "trust", "debug"];
const KEYS: &str = "cmd, name, conf, dir, args, arg, initstr, stderr, proto, tc, st, nodes, depth, \
                    timemargin, tscale, restart, book, bookdepth, ponder, whitepov and option.NAME";

/// Reads the keys that come next. `folder` holds any `engines.json`.
pub(super) fn keys(words: &mut Words<'_>, folder: &Path) -> Result<Vec<Change<EngineConfig>>> {
    let mut changes = Vec::new();
    loop {
        words.pairs(|name, value| {
            match name {
                "conf" => changes.extend(configured(value.0, folder)?),
                _ => changes.push(key(name, value)?),
            }
            Ok(())
        })?;
        let Some(Value(switch)) = words.value_if(|word| SWITCHES.contains(&word)) else {
            return Ok(changes);
        };
        changes.push(key(switch, Value("true"))?);
    }
}

pub(super) fn key(key: &str, value: Value<'_>) -> Result<Change<EngineConfig>> {
    let restarts = [("on", true), ("off", false), ("auto", false)];
    let text = value.0.to_owned();
    Ok(match key {
        "cmd" => change!(EngineConfig: program = value.text::<PathBuf>()?),
        "name" => change!(EngineConfig: name = value.text::<String>()?),
        "dir" => change!(EngineConfig: dir = Some(value.text::<PathBuf>()?)),
        "args" => {
            change!(EngineConfig: arguments = plyforge_system::split_words(&text).context("a quote is not closed")?)
        }
        "arg" => edit(move |engine| engine.arguments.push(text.clone())),
        "initstr" => edit(move |engine| {
            engine.greeting.extend(text.replace("\\n", "\n").lines().map(str::to_owned));
        }),
        "debug" if value.switch()? => edit(|engine| engine.greeting.push("debug on".into())),
        "stderr" => change!(EngineConfig: stderr = Some(value.text::<PathBuf>()?)),
        "proto" => value.choice(&[("uci", ())]).map(|()| edit(|_| {}))?,
        // A UCI engine makes no claims that could be trusted.
        "trust" | "debug" => edit(|_| {}),
        "tc" => time_control(TimeControl::from_flag(&text)?),
        "st" => {
            let control = TimeControl::from_flag(&format!("{text}/move")).ok();
            time_control(control.context("write the seconds for each move, as in 0.1")?)
        }
        "nodes" => change!(EngineConfig: nodes = value.limit::<u64>()?),
        "depth" | "plies" => change!(EngineConfig: depth = value.limit::<u32>()?),
        "timemargin" => change!(EngineConfig: time_margin = Some(value.milliseconds()?)),
        "tscale" => {
            let scale: f64 = value.number()?;
            ensure!((0.01..=1000.0).contains(&scale), "the factor must be from 0.01 to 1000");
            change!(EngineConfig: timeout_scale = scale)
        }
        "restart" => change!(EngineConfig: restarts = value.choice(&restarts)?),
        "book" => change!(EngineConfig: book = Some(value.text::<PathBuf>()?)),
        "bookdepth" => change!(EngineConfig: book_depth = Some(value.positive::<u32>()?)),
        "ponder" => change!(EngineConfig: ponders = value.switch()?),
        "whitepov" => change!(EngineConfig: scores_for_white = value.switch()?),
        _ => {
            let name = key.strip_prefix("option.").ok_or_else(|| unknown_key(key, KEYS))?;
            let name: String = Value(name).text()?;
            edit(move |EngineConfig { options, .. }| {
                match options.iter_mut().rfind(|option| option.0.eq_ignore_ascii_case(&name)) {
                    Some((_, value)) => value.clone_from(&text),
                    None => options.push((name.clone(), text.clone())),
                }
            })
        }
    })
}

/// The names of the engines in Cute Chess's `engines.json`, in the current folder.
pub fn configured_engines() -> Result<Vec<String>, crate::Error> {
    let engines = read_configured(Path::new("")).map_err(super::refusal)?;
    Ok(engines.into_iter().map(|engine| engine.name).collect())
}

fn edit(edit: impl Fn(&mut EngineConfig) + Send + Sync + 'static) -> Change<EngineConfig> {
    Box::new(move |engine| {
        edit(engine);
        Ok(())
    })
}

fn time_control(control: TimeControl) -> Change<EngineConfig> {
    Box::new(move |engine| {
        let is_fixed = |control: &TimeControl| control.move_time().is_some();
        let clashes = engine.is_timed() && is_fixed(&engine.time_control) != is_fixed(&control);
        ensure!(!clashes, "an engine has either tc or st, not both");
        engine.time_control = control.clone();
        Ok(())
    })
}

fn configured(name: &str, folder: &Path) -> Result<Vec<Change<EngineConfig>>> {
    let engines = read_configured(folder)?;
    let Some(engine) = engines.iter().find(|engine| engine.name == name) else {
        let names: Vec<_> = engines.iter().map(|engine| engine.name.as_str()).collect();
        bail!("engines.json has no such engine, but only {}", names.join(", "));
    };
    let texts = [
        ("name", &engine.name),
        ("cmd", &engine.command),
        ("proto", &engine.protocol),
        ("dir", &engine.working_directory),
        ("stderr", &engine.stderr_file),
        ("restart", &engine.restart),
    ];
    let texts = texts.into_iter().chain(engine.init_strings.iter().map(|text| ("initstr", text)));
    let mut keys = Vec::from_iter(
        texts
            .filter(|(_, text)| !text.is_empty())
            .map(|(key, text)| (key.to_owned(), text.clone())),
    );
    keys.push(("ponder".into(), engine.ponder.to_string()));
    keys.push(("whitepov".into(), engine.whitepov.to_string()));
    // It lists every option that the engine had, changed or not, and its buttons with no value.
    let is_set = |it: &&ConfiguredOption| !it.value.is_null() && it.value != it.default;
    for ConfiguredOption { name, value, .. } in engine.options.iter().filter(is_set) {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        keys.push((format!("option.{name}"), text));
    }
    keys.iter().map(|(name, text)| key(name, Value(text))).collect()
}

fn read_configured(folder: &Path) -> Result<Vec<Configured>> {
    let text = plyforge_io::read_text(folder.join("engines.json"), 16 << 20)?;
    serde_json::from_str(&text).context("engines.json")
}
