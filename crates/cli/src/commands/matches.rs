//! `plyforge match`.

mod commentary;
mod html;
pub(super) mod job;
pub(super) mod ratings;
mod revisions;
mod text;

use std::ops::{ControlFlow, Deref};
use std::sync::atomic::Ordering;

use plyforge_tournament::{Error, Flags, Match, MatchResult, Notice, Openings, configured_engines};
use plyforge_uci::Launch;
use serde::Serialize;

use self::commentary::{Commentary, Shown};
use self::revisions::Revisions;
pub(crate) use self::text::{TOO_FEW, live_line};
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::report::{files, output};

/// Play engines against each other, with fastchess's flags
#[derive(Debug, clap::Args)]
#[command(override_usage = USAGE, after_help = HELP)]
pub(crate) struct Args {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

/// A match's result, to be shown as fastchess's block of figures, as JSON or as a page.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub(crate) struct Report(pub(crate) MatchResult);

/// A match between two engines that another command has chosen.
#[derive(Debug)]
pub(crate) struct Request(Flags);

const USAGE: &str = "\
plyforge match BASE NEW [FLAGS]
       plyforge match BASE NEW --build CMD --binary PATH [FLAGS]
       plyforge match -engine cmd=A -engine cmd=B -each tc=10+0.1 [FLAGS]
       plyforge match --resume [FILE]
       plyforge match --compliance ENGINE [ARGS]    (runs `plyforge check`)";
const HELP: &str = include_str!("matches/help.txt");

/// OpenBench takes the first number for the version of fastchess, and needs 1.8.1 or later.
const VERSION: &str = concat!("fastchess 1.8.2 interface, plyforge ", env!("CARGO_PKG_VERSION"));

pub(crate) fn run(args: Args) -> Outcome {
    let asks_for = |spellings: &[&str]| args.words.iter().any(|word| spellings.contains(&&**word));
    if asks_for(&["-help", "--help", "-h"]) {
        return output::report(format_args!("Usage: {USAGE}\n\n{HELP}")).map(|()| Verdict::Pass);
    }
    if asks_for(&["-version", "--version", "-v", "--v"]) {
        return output::line(VERSION).map(|()| Verdict::Pass);
    }
    if let [flag, engine @ ..] = &args.words[..]
        && matches!(flag.as_str(), "--compliance" | "-compliance")
    {
        return check_compliance(engine);
    }
    if asks_for(&["-engines"]) {
        let names = configured_engines().map_err(failure)?;
        return names
            .iter()
            .try_for_each(|name| output::line(output::safe(name)))
            .map(|()| Verdict::Pass);
    }
    let mut words = args.words;
    let builder = revisions::take_builder(&mut words)?;
    let mut flags = Flags::parse(&words).map_err(failure)?;
    let revisions = builder.map(|builder| Revisions::build(&builder, &mut flags)).transpose()?;
    let chosen = Match::new(&flags).map_err(failure)?;
    let config = chosen.config();
    files::claim(|claims| chosen.claim_files(claims))?;
    let page = config.reporting.html.as_ref().map(|path| config.path(path));
    let page = files::output("--html", page.as_deref(), files::PAGE)?;
    let markdown = config.reporting.markdown.as_ref().map(|path| config.path(path));
    let markdown = files::output("--markdown", markdown.as_deref(), text::MARKDOWN)?;
    let reports = [("--html", &page), ("--markdown", &markdown)];
    let is_silent = files::one_is_printed(reports, flags.json)? || flags.json;
    let shown = if is_silent { Shown::Nothing } else { Shown::for_terminal(&config.reporting) };
    let (report, outcome) = play(chosen, shown)?;

    // The files come last, so that a failure to write one cannot lose the result.
    let block = report.commit_block(revisions.as_ref().and_then(|revisions| revisions.bench));
    let printed = match revisions {
        _ if flags.json => output::json(&report),
        Some(_) if !is_silent && report.games > 0 => output::report(&block),
        _ => Ok(()),
    };
    if let Some(file) = markdown {
        file.write(report.markdown(&block))?;
    }
    if let Some(page) = page {
        page.write(report.html_page().cannot_run()?)?;
    }
    printed.and(outcome)
}

/// fastchess's name for `plyforge check`, with the program and its arguments as separate words.
fn check_compliance(engine: &[String]) -> Outcome {
    let Some((program, arguments)) = engine.split_first() else {
        return Err(anyhow::anyhow!("--compliance: it needs an engine")).bad_input();
    };
    interrupt::watch()?;
    let launch = Launch::new(program).args(arguments).stop_when(interrupt::requested);
    super::check::with_defaults(&launch)
}

/// Plays a match for another command, with nothing on standard output.
pub(crate) fn play_quietly(request: &Request) -> Result<Report, Failure> {
    match play(Match::new(&request.0).map_err(failure)?, Shown::Nothing)? {
        (report, Ok(Verdict::Pass)) => Ok(report),
        (_, Ok(_)) => Err(anyhow::anyhow!("the match stopped before its end")).cannot_run(),
        (_, Err(failure)) => Err(failure),
    }
}

/// Once play has begun there is a report, however the match ends.
fn play(chosen: Match, shown: Shown) -> Result<(Report, Outcome), Failure> {
    let stop = interrupt::watch()?;
    let mut session = chosen.start(move || stop.load(Ordering::Relaxed)).map_err(failure)?;
    tell(session.notices());
    let (mut commentary, mut printed) = (Commentary::new(&session, shown)?, Ok(()));
    let played = session.play(|event, standings| match commentary.hear(event, standings) {
        Ok(()) => ControlFlow::Continue(()),
        Err(failure) => {
            printed = Err(failure);
            ControlFlow::Break(())
        }
    });
    let report = Report(session.result());
    commentary.conclude(&report)?;
    session.doubts().iter().for_each(output::warn);
    let outcome = printed.and_then(|()| match played {
        Ok(()) => Ok(Verdict::Pass),
        Err(error) if error.is_fault() => {
            output::error(error);
            Ok(Verdict::Fail)
        }
        Err(error) => Err(failure(error)),
    });
    if let Some(path) = session.resumable_from() {
        let path = output::quote(&path.to_string_lossy());
        output::note(format_args!("to go on, run: plyforge match --resume {path}"));
    }
    Ok((report, outcome))
}

/// The exit code that a match's error deserves.
pub(crate) fn failure(error: Error) -> Failure {
    let blame = if error.is_bad_input() { Failure::BadInput } else { Failure::CannotRun };
    blame(error.into())
}

pub(crate) fn tell(notices: &[Notice]) {
    for notice in notices {
        match notice {
            Notice::Note(text) => output::note(text),
            Notice::Warning(text) => output::warn(text),
        }
    }
}

impl Request {
    /// The short form, with these flags of `plyforge match`.
    pub(crate) fn between(base: Launch, new: Launch, flags: &[String]) -> Result<Self, Failure> {
        Flags::between(&base, &new, flags).map(Self).map_err(failure)
    }

    /// Finds a slip in the flags or the book, and claims the match's files. Call it once.
    pub(crate) fn plan(&self) -> Result<(), Failure> {
        let chosen = Match::new(&self.0).map_err(failure)?;
        files::claim(|claims| chosen.claim_files(claims))?;
        Openings::load(chosen.config()).map(drop).map_err(failure)
    }
}

impl Deref for Report {
    type Target = MatchResult;

    fn deref(&self) -> &MatchResult {
        &self.0
    }
}
