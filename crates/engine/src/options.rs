//! The engine's UCI options.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use plyforge_search::{Network, TUNABLES, Tunable};
use plyforge_tablebase::Tablebase;
use plyforge_uci::protocol::{OptionKind, OptionSpec};

pub(crate) const DEFAULT_HASH_MIB: usize = 16;
pub(crate) const DEFAULT_OVERHEAD_MS: u64 = 20;
const EVAL_FILE: &str = "EvalFile";
const SYZYGY_PATH: &str = "SyzygyPath";
/// The checksum of a larger table would take more time than a move may have.
const LARGEST_CHECKED_TABLE: u64 = 16 << 20;
const BUILT_IN: &str = "<built-in>";

/// An option with a value that it takes.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Hash(usize),
    ClearHash,
    Threads(usize),
    MultiPv(usize),
    /// It only tells the engine that it may be asked to ponder.
    Ponder,
    MoveOverhead(u64),
    Chess960(bool),
    ProveMate(bool),
    Statistics(bool),
    UseNetwork(bool),
    /// The path of a network, unless it is the built-in one.
    EvalFile(Option<PathBuf>),
    /// The folders of the tablebases, if there are any.
    SyzygyPath(Option<String>),
    Margin(&'static Tunable, i32),
}

/// An option's name, its kind, and the setting for a value. `true` is 1.
type Declaration = (&'static str, OptionKind, fn(i64) -> Setting);

fn declarations() -> [Declaration; 10] {
    let spin = |default, min, max| OptionKind::Spin { default, min, max };
    let check = || OptionKind::Check { default: false };
    [
        ("Hash", spin(DEFAULT_HASH_MIB as i64, 1, 1 << 25), |mib| Setting::Hash(mib as usize)),
        ("Clear Hash", OptionKind::Button, |_| Setting::ClearHash),
        ("Threads", spin(1, 1, 512), |count| Setting::Threads(count as usize)),
        ("MultiPV", spin(1, 1, 256), |count| Setting::MultiPv(count as usize)),
        ("Ponder", check(), |_| Setting::Ponder),
        ("Move Overhead", spin(DEFAULT_OVERHEAD_MS as i64, 0, 5000), |ms| {
            Setting::MoveOverhead(ms as u64)
        }),
        ("UCI_Chess960", check(), |on| Setting::Chess960(on == 1)),
        ("Prove Mate", check(), |on| Setting::ProveMate(on == 1)),
        ("Statistics", check(), |on| Setting::Statistics(on == 1)),
        ("Use NNUE", OptionKind::Check { default: true }, |on| Setting::UseNetwork(on == 1)),
    ]
}

pub(crate) fn specs() -> impl Iterator<Item = OptionSpec> {
    let paths = [(EVAL_FILE, BUILT_IN), (SYZYGY_PATH, "<empty>")].map(|(name, default)| {
        OptionSpec::new(name, OptionKind::String { default: default.into() })
    });
    let margins = TUNABLES.iter().map(|margin| OptionSpec::new(margin.name, spin_of(margin)));
    let own = declarations().into_iter().map(|(name, kind, _)| OptionSpec::new(name, kind));
    own.chain(paths).chain(margins)
}

fn spin_of(Tunable { default, range, .. }: &Tunable) -> OptionKind {
    let [default, min, max] = [default, range.start(), range.end()].map(|&value| value.into());
    OptionKind::Spin { default, min, max }
}

/// Reads the parts of `setoption`, in any case of letters.
pub(crate) fn parse(name: &str, value: &str) -> Result<Setting, String> {
    let path =
        Some(value.trim_matches('"')).filter(|path| !["", "<empty>", BUILT_IN].contains(path));
    if name.eq_ignore_ascii_case(EVAL_FILE) {
        return Ok(Setting::EvalFile(path.map(PathBuf::from)));
    }
    if name.eq_ignore_ascii_case(SYZYGY_PATH) {
        return Ok(Setting::SyzygyPath(path.map(str::to_owned)));
    }
    if let Some(margin) = TUNABLES.iter().find(|margin| margin.name.eq_ignore_ascii_case(name)) {
        return Ok(Setting::Margin(margin, number(margin.name, &spin_of(margin), value)? as i32));
    }
    let declared = declarations().into_iter().find(|(each, ..)| each.eq_ignore_ascii_case(name));
    let (name, kind, setting) = declared.ok_or_else(|| format!("there is no option {name:?}"))?;
    number(name, &kind, value).map(setting)
}

fn number(name: &str, kind: &OptionKind, value: &str) -> Result<i64, String> {
    let number = match *kind {
        OptionKind::Spin { min, max, .. } => (value.parse().ok())
            .filter(|number| (min..=max).contains(number))
            .ok_or_else(|| format!("a whole number from {min} to {max}")),
        OptionKind::Check { .. } => (value.to_ascii_lowercase().parse::<bool>())
            .map(i64::from)
            .map_err(|_| "true or false".to_owned()),
        _ => Ok(0),
    };
    number.map_err(|wanted| format!("{name} takes {wanted}, not {value:?}"))
}

/// Reads the network that `EvalFile` names.
pub(crate) fn load_network(path: PathBuf) -> Result<Network, String> {
    let read = || -> Result<Network, Box<dyn Error>> {
        Ok(Network::from_bytes(&plyforge_io::read(&path, Network::MOST_BYTES)?)?)
    };
    read()
        .map_err(|why| format!("cannot use {}: {why}; the network stays as it was", path.display()))
}

/// Finds the tables that `SyzygyPath` names.
pub(crate) fn open_tablebase(folders: String) -> Result<Arc<Tablebase>, String> {
    let tablebase = Tablebase::open(folders).map_err(|why| format!("{why}; no tables are used"))?;
    Ok(Arc::new(tablebase.checking_up_to(LARGEST_CHECKED_TABLE)))
}
