//! `plyforge match`.

mod commentary;
mod html;
pub(super) mod job;
mod report;
mod request;
mod session;
mod state;
mod text;

use anyhow::anyhow;

pub(crate) use self::report::{Figures, Report};
pub(crate) use self::request::Request;
use self::request::Shown;
use self::session::Session;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::report::files::{self, OutputFile};
use crate::report::output;

/// Play engines against each other, with fastchess's flags
#[derive(Debug, clap::Args)]
#[command(override_usage = USAGE, after_help = HELP)]
pub(crate) struct Args {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

const USAGE: &str = "\
plyforge match BASE NEW [FLAGS]
       plyforge match -engine cmd=A -engine cmd=B -each tc=10+0.1 [FLAGS]
       plyforge match --resume [FILE]";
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
    let (request, resumed) = state::resolve(&args.words)?;
    let page = OutputFile::optional(request.display.html.as_deref())?;
    let page_is_printed = files::one_is_printed([("--html", &page)], request.display.json)?;
    let shown = if page_is_printed { Shown::Nothing } else { request.shown() };
    let (report, outcome) = Session::run(&request, resumed, shown)?;

    // The page comes last, so that a failure to write it cannot lose the result.
    let printed = if request.display.json { output::json(&report) } else { Ok(()) };
    if let Some(page) = page {
        page.write(report.html_page().cannot_run()?)?;
    }
    printed.and(outcome)
}

/// Plays a match for another command, with nothing on standard output.
pub(crate) fn play_quietly(request: &Request) -> Result<Report, Failure> {
    match Session::run(request, None, Shown::Nothing)? {
        (report, Ok(Verdict::Pass)) => Ok(report),
        (_, Ok(Verdict::Fail)) => Err(anyhow!("the match stopped before its end")).cannot_run(),
        (_, Err(failure)) => Err(failure),
    }
}
