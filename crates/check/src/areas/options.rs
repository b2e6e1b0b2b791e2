//! The handshake, and the options that it declares.

use std::time::Instant;

use plyforge_uci::protocol::{OptionKind, Reply};
use plyforge_uci::{ErrorKind, Process, printable};

use super::{Check, pass};
use crate::examiner::{Examiner, Result, Stop, skip};
use crate::script::{Search, Step};
use crate::{Finding, Severity, positions, syntax};

pub(super) const HANDSHAKE: &[Check] = &[
    Check::new("handshake", handshake, "`uci` is answered by `id name`, `id author` and `uciok`.")
        .needs(&[]),
    Check::new(
        "option-syntax",
        option_syntax,
        "Each option is declared once, with one of the five types and a default that it allows.",
    )
    .needs(&[]),
];

pub(super) const BOUNDS: &[Check] = &[Check::new(
    "option-bounds",
    option_bounds,
    "An engine goes on working with any value that it declares for an option.",
)
.percent(7)];

/// The switches that are turned. Any other might write a file, or ask a server for a move.
const KNOWN_SWITCHES: [&str; 4] = ["Ponder", "UCI_AnalyseMode", "UCI_ShowWDL", "UCI_LimitStrength"];
/// The most that is asked of an option whose name holds one of these words.
const CAPS: [(&[&str], i64); 2] =
    [(&["thread", "core", "cpu"], 8), (&["hash", "cache", "memory", "size", "mb"], 256)];

fn handshake(examiner: &mut Examiner) -> Result<String> {
    let lines = greeting(examiner, &["uci"])?;
    let has =
        |is_it: fn(Reply<'_>) -> bool| lines.iter().filter_map(|it| Reply::parse(it)).any(is_it);
    let missing = [
        ("id name", has(|reply| matches!(reply, Reply::Name(name) if !name.is_empty()))),
        ("id author", has(|reply| matches!(reply, Reply::Author(name) if !name.is_empty()))),
    ];
    if let Some((line, _)) = missing.iter().find(|(_, is_there)| !is_there) {
        return Err(found(
            Severity::Fail,
            format!("It sends no `{line}` before `uciok`."),
            &["uci"],
        ));
    }
    if let Some((line, why)) = lines.iter().find_map(|it| Some((it, syntax::reply_defect(it)?))) {
        return Err(found(
            Severity::Fail,
            format!("It prints `{}`: {why}.", printable(line)),
            &["uci"],
        ));
    }
    greeting(examiner, &["xyzzy", "", "uci"])?;
    pass()
}

fn option_syntax(examiner: &mut Examiner) -> Result<String> {
    match syntax::option_defect(&greeting(examiner, &["uci"])?) {
        Some((line, why)) => Err(found(
            Severity::Fail,
            format!("It declares `{}`: {why}.", printable(line)),
            &["uci"],
        )),
        None => Ok(format!("options: {}", examiner.options.len())),
    }
}

/// All that a new process prints up to `uciok`.
fn greeting(examiner: &Examiner, commands: &[&str]) -> Result<Vec<String>> {
    let listen = || {
        let mut process = Process::spawn(&examiner.launch)?;
        process.send(commands.join("\n"))?;
        let deadline = Instant::now() + examiner.launch.time_allowed();
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.ends_with("uciok")) {
            lines.push(process.read_line(deadline)?.to_owned());
        }
        Ok(lines)
    };
    // It has shaken hands before, so this is only a warning.
    listen().map_err(|error: plyforge_uci::Error| match error.kind() {
        ErrorKind::Exited(_) | ErrorKind::Timeout | ErrorKind::Flood(_) => {
            found(Severity::Warn, format!("Before its `uciok`, it {}.", error.kind()), commands)
        }
        _ => Stop::Error(error),
    })
}

fn found(severity: Severity, explanation: String, commands: &[&str]) -> Stop {
    let commands = commands.iter().map(|&line| line.to_owned()).collect();
    Stop::Found(vec![Finding::new(severity, explanation, commands)])
}

fn option_bounds(examiner: &mut Examiner) -> Result<String> {
    let go = match examiner.quick_depth()? {
        Some(depth) => format!("go depth {}", depth.min(3)),
        None => examiner.quick_go()?,
    };
    let mut options = examiner.options.clone();
    options.retain(|option| option.name != "UCI_Chess960");
    if options.is_empty() {
        return skip("it declares no options");
    }
    // An engine that is being tuned has hundreds, of which a run takes a sample.
    examiner.turn.rng.shuffle(&mut options);
    options.sort_by_key(|option| !["Hash", "Threads", "MultiPV"].contains(&&*option.name));
    let mut tried = 0;
    for option in &options {
        if !examiner.wants_more(tried, 30) {
            break;
        }
        let (name, usual) = (&option.name, examiner.setting(&option.name));
        for step in extremes(name, &option.kind) {
            let search = Search::new(&positions::opening(tried), &go);
            examiner.examine([step, Step::Ready, search.into()])?;
        }
        if let Some(usual) = usual {
            examiner.examine([Step::set(name, usual), Step::Ready])?;
        }
        tried += 1;
    }
    Ok(format!("{tried} of {} options", options.len()))
}

fn extremes(name: &str, kind: &OptionKind) -> Vec<Step> {
    match *kind {
        OptionKind::Spin { default, min, max }
            if min > i64::MIN && min <= max && max < i64::MAX =>
        {
            let lower = name.to_lowercase();
            let cap = CAPS.iter().find(|(words, _)| words.iter().any(|word| lower.contains(word)));
            let max = cap.map_or(max, |&(_, cap)| cap.max(default).clamp(min, max));
            vec![Step::set(name, min), Step::set(name, max)]
        }
        OptionKind::Check { default } if KNOWN_SWITCHES.contains(&name) => {
            vec![Step::set(name, !default)]
        }
        OptionKind::Button if name.eq_ignore_ascii_case("Clear Hash") => {
            vec![Step::send(format!("setoption name {name}"))]
        }
        _ => Vec::new(),
    }
}
