//! What a match has where no flag says.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use plyforge_rules::{Period, TimeControl};
use plyforge_stats::{Model, Sprt};
use plyforge_uci::Launch;

use crate::config::KIND_MARGIN;
use crate::{DrawRule, EngineConfig, Error, MatchConfig, ResignRule};

/// As good as no end, for a match that its SPRT will stop.
const SPRT_ROUNDS: u32 = 500_000;

pub(super) fn short_form(base: &EngineConfig, new: &EngineConfig) -> Result<MatchConfig> {
    let have_one_name = program_name(base) == program_name(new);
    let engine = |(engine, role): (&EngineConfig, &str)| EngineConfig {
        name: if have_one_name && engine.name.is_empty() {
            role.into()
        } else {
            engine.name.clone()
        },
        default_options: vec![("Threads".into(), "1".into()), ("OwnBook".into(), "false".into())],
        time_margin: Some(KIND_MARGIN),
        ..engine.clone()
    };
    let mut config = MatchConfig {
        engines: [(new, "new"), (base, "base")].map(engine).into(),
        sprt: Some(Sprt::new(Model::Normalized, [0.0, 10.0], 0.05, 0.05)?),
        recovers: true,
        ..MatchConfig::default()
    };
    config.adjudication.draw = Some(DrawRule { move_number: 40, move_count: 8, score: 10 });
    config.adjudication.resign = Some(ResignRule { move_count: 3, score: 600, is_two_sided: true });
    config.reporting.is_brief = true;
    Ok(config)
}

/// The defaults that depend on the other flags.
pub(super) fn finish_short_form(config: &mut MatchConfig) {
    for engine in config.engines.iter_mut().filter(|engine| engine.limits().is_empty()) {
        engine.time_control = clock(2000, 20);
    }
    if config.concurrency == 0 {
        config.concurrency = (plyforge_system::cores() / config.cores_per_game()).max(1);
    }
    config.openings.generate_unless_given();
}

/// cutechess-cli lets `cmd` carry arguments.
pub(super) fn split_commands(config: &mut MatchConfig) {
    for index in 0..config.engines.len() {
        let launch = config.launch(&config.engines[index]);
        if launch.locate().is_err()
            && !launch.directory().unwrap_or("".as_ref()).join(launch.program()).exists()
            && let Ok(split) = Launch::parse(&launch.program().to_string_lossy())
        {
            let (split, engine) = (EngineConfig::from(&split), &mut config.engines[index]);
            engine.program = split.program;
            engine.arguments.splice(..0, split.arguments);
        }
    }
}

/// Fills in what no flag gave, and checks the whole.
pub(super) fn complete(
    mut config: MatchConfig,
    saved: Option<&MatchConfig>,
) -> Result<MatchConfig, Error> {
    for index in 0..config.engines.len() {
        let (earlier, [engine, ..]) = config.engines.split_at_mut(index) else { continue };
        if engine.program == Path::new("") {
            return Err(Error::Flags(format!("engine {}: it has no cmd=PATH", index + 1)));
        }
        let stem = if engine.name.is_empty() { program_name(engine) } else { engine.name.clone() };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
        engine.name = names.find(|name| earlier.iter().all(|it| it.name != *name)).unwrap_or(stem);
    }
    if config.format.rounds == 0 {
        config.format.rounds = match config.sprt {
            // As in cutechess-cli, where `-games 100` is a match of 100 games.
            _ if config.format.games > 2 => 1,
            Some(_) => SPRT_ROUNDS,
            None => 2,
        };
    }
    if config.openings.is_chess960 {
        config.openings.generate_unless_given();
    }
    // A file that was named after the time keeps its name when the match is resumed.
    let dated = jiff::Zoned::now().strftime("plyforge_%Y%m%d_%H%M%S").to_string();
    let earlier = saved.map_or([&None; 2], |saved| [&saved.pgn, &saved.epd]);
    let files = [(&mut config.pgn, "pgn"), (&mut config.epd, "epd")].into_iter().zip(earlier);
    for ((file, extension), earlier) in files {
        if let Some(file) = file.as_mut().filter(|file| file.path == Path::new("")) {
            let earlier = earlier.as_ref().map(|earlier| earlier.path.clone());
            file.path = earlier.unwrap_or_else(|| format!("{dated}.{extension}").into());
        }
    }
    config.check().map(|()| config)
}

pub(super) fn clock(milliseconds: u64, increment: u64) -> TimeControl {
    let [time, increment] = [milliseconds, increment].map(Duration::from_millis);
    Period::new(time).increment(increment).into()
}

fn program_name(EngineConfig { program, .. }: &EngineConfig) -> String {
    // `engine-1.2` has no extension, whatever a path library may think.
    let extension = program.extension().map(|end| end.as_encoded_bytes());
    let has_extension = extension.is_some_and(|end| end.iter().all(u8::is_ascii_alphabetic));
    let name = if has_extension { program.file_stem() } else { program.file_name() };
    name.map_or_else(|| "engine".to_owned(), |name| name.to_string_lossy().into_owned())
}
