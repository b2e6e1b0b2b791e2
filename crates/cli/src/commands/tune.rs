//! `plyforge tune`.

pub(super) mod job;
mod report;

use std::path::PathBuf;
use std::time::Instant;

use plyforge_tournament::MatchConfig;
use plyforge_tune::{Error, Method, ParameterList, Request, Session, Setup, Tune};

use self::report::Report;
use super::matches;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::interrupt;
use crate::report::files::{self, OutputFile};
use crate::report::output::{self, safe};
use crate::report::progress::Progress;
use crate::report::table::{counted, elapsed, grouped};

/// Tune an engine's options by SPSA, and test whether that gained anything
///
/// It ends with an SPRT of the tuned values against the starting ones, on fresh openings. Games are
/// played as by `plyforge match BASE NEW`: at 2+0.02, from generated openings, on all cores.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    tune: TuneFlags,

    /// Go on from this file, or begin and save there [default: begin, in a new tune.jsonl]
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// What describes a tune. Most are flags of `plyforge match` too, which reads their values.
#[derive(Debug, clap::Args)]
struct TuneFlags {
    /// A parameter file of OpenBench, fishtest or weather-factory, a file of names, or names and
    /// patterns such as 'Lmr*,Razor*'
    parameters: Option<String>,

    /// The engine's command
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    /// The games to tune for; the final test comes on top [default: 20000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Choose the steps and the rate, whatever the file says of them
    #[arg(long, requires = "parameters")]
    own_steps: bool,

    /// The time control, as in 8+0.08 [default: 2+0.02]
    #[arg(long)]
    tc: Option<String>,

    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: Option<String>,

    /// Plies a move
    #[arg(long, value_name = "N")]
    depth: Option<String>,

    /// Set one of the engine's UCI options, or a parameter's starting value; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,

    /// Run the engine in this directory
    #[arg(long)]
    dir: Option<String>,

    /// How many games are played at once [default: the available cores]
    #[arg(long, value_name = "N")]
    threads: Option<String>,

    /// The seed of all random choices, to repeat a run [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<String>,

    /// Write a page with each parameter's path, and the test
    #[arg(long, value_name = "FILE")]
    html: Option<String>,

    /// Write the whole exchange with the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<String>,

    /// Flags of `plyforge match`, such as -openings; -sprt and -rounds are for the final test
    #[arg(last = true, value_name = "MATCH FLAGS")]
    match_flags: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  plyforge tune 'Lmr*' --engine ./engine --games 40000 --html tune.html
  plyforge tune spsa.txt --engine ./engine --tc 8+0.08 -- -openings file=book.epd order=random
  plyforge tune --resume tune.jsonl";

pub(crate) fn run(args: Args) -> Outcome {
    let tune = Tune::new(args.tune.request()?, args.resume.as_deref()).map_err(failure)?;
    files::claim(|claims| tune.claim_files(claims))?;
    let page = claim_page(tune.config())?;
    let is_page_printed = files::one_is_printed([("--html", &page)], args.json)?;
    interrupt::watch()?;
    let mut session = tune.start(interrupt::requested).map_err(failure)?;
    matches::tell(session.notices());
    introduce(session.setup());
    let resume =
        format!("plyforge tune --resume {}", output::quote(&session.journal().to_string_lossy()));
    match session.tuning().games() {
        0 => output::aside(format_args!("After any interruption: {resume}")),
        games => output::note(format_args!("resuming after {}", counted(games, "game"))),
    }
    let played = play(&mut session);

    let report = Report(session.result());
    let printed = match (args.json, is_page_printed) {
        (true, _) => output::json(&report),
        (_, false) => output::report(&report),
        (_, true) => Ok(()),
    };
    if !session.tuning().is_finished() {
        output::note(format_args!("to go on, run: {resume}"));
    }
    if let Some(page) = page {
        page.write(report.html_page().cannot_run()?)?;
    }
    printed.and(match played {
        Err(Error::Match(error)) if error.is_fault() => {
            output::error(error);
            Ok(Verdict::Fail)
        }
        played => played.map(|()| Verdict::Pass).map_err(failure),
    })
}

impl TuneFlags {
    fn request(self) -> Result<Request, Failure> {
        let flags = [
            ("--tc", self.tc),
            ("--nodes", self.nodes),
            ("--depth", self.depth),
            ("--dir", self.dir),
            ("--threads", self.threads),
            ("--seed", self.seed),
            ("--html", self.html),
            ("--log", self.log),
        ];
        let options = self.option.into_iter().map(|option| ("--option", Some(option)));
        let words =
            flags.into_iter().chain(options).filter_map(|(flag, it)| Some([flag.into(), it?]));
        let parameters = self.parameters.as_deref().map(ParameterList::read).transpose();
        Ok(Request {
            engine: self.engine,
            parameters: parameters.map_err(failure)?.map(|list| list.own_steps(self.own_steps)),
            games: self.games,
            match_flags: words.flatten().chain(self.match_flags).collect(),
        })
    }
}

fn claim_page(config: &MatchConfig) -> Result<Option<OutputFile>, Failure> {
    let page = config.reporting.html.as_ref().map(|path| config.path(path));
    files::output("--html", page.as_deref(), files::PAGE)
}

/// What is about to be played, and what it can show.
fn introduce(Setup { plan, conditions, .. }: &Setup) {
    let parameters = counted(plan.parameters.len(), "parameter");
    let (games, method) = (counted(2 * plan.pairs, "game"), plan.method.name());
    let gain = plan.resolution();
    let gain = format!("about {gain:.*} Elo", usize::from(gain < 10.0));
    let gain =
        if plan.method == Method::Plyforge { gain } else { format!("{gain} with --own-steps") };
    output::aside(format_args!(
        "Tuning {parameters} by {method}'s formulas ({}).\n\
         {games} resolve a gain of {gain}; a smaller one is lost in noise.",
        safe(conditions)
    ));
}

/// The exit code that a tune's error deserves.
fn failure(error: Error) -> Failure {
    let blame = if error.is_bad_input() { Failure::BadInput } else { Failure::CannotRun };
    blame(error.into())
}

fn play(session: &mut Session) -> Result<(), Error> {
    let (live, began, mut games) = (Progress::line(), Instant::now(), 0_u32);
    session.play(|tuning, warnings| {
        warnings.iter().for_each(output::warn);
        games += 2;
        let (Some(live), pace) = (&live, began.elapsed() / games) else { return };
        if let Some((config, test)) = tuning.test() {
            return live
                .message(format!("testing  {}", matches::live_line(config, test, Some(pace))));
        }
        let (spsa, plan) = (tuning.spsa(), tuning.spsa().plan());
        let [done, all] = [spsa.pairs(), plan.pairs].map(|pairs| 2 * pairs);
        let eta = elapsed(pace.mul_f64((all - done) as f64));
        let values = plan.parameters.iter().zip(spsa.values()).take(8);
        let values: Vec<_> =
            values.map(|(it, &value)| format!("{} {}", it.name, it.rounded(value))).collect();
        let line = format!(
            "tuning  {}/{} games  ETA {eta}  {}",
            grouped(done),
            grouped(all),
            values.join(", ")
        );
        let width = usize::from(console::Term::stderr().size().1).saturating_sub(3);
        live.message(console::truncate_str(&line, width, "…"));
    })
}
