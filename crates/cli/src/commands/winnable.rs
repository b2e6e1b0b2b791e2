//! `plyforge winnable`.

mod answers;
mod source;

use std::path::PathBuf;
use std::time::Instant;

use plyforge_rules::Effort;
use rayon::prelude::*;

use self::answers::{Answer, Format, Printer};
use self::source::Source;
use crate::exit::{Failure, Outcome, Verdict};
use crate::options::language::LanguageArgs;
use crate::options::position::Reading;
use crate::options::threads::Threads;
use crate::report::output;
use crate::report::progress::Progress;
use crate::report::table::elapsed;

/// Say whether each side can still mate, by any series of legal moves
#[derive(Debug, clap::Args)]
#[command(after_help = "\
An answer is yes, no, or ? if it is undetermined. The move counters play no part.

Examples:
  plyforge winnable timeouts.fen --quick
  echo '8/8/8/8/3N4/p7/8/k1K5 b' | plyforge winnable - --lines")]
pub(crate) struct Args {
    /// One FEN or EPD record a line; `-` is standard input
    file: PathBuf,

    /// Look only for quick proofs that a side cannot mate
    #[arg(long)]
    quick: bool,

    /// Print a mating line under each yes, as --json always does
    #[arg(long)]
    lines: bool,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    threads: Threads,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let start = Instant::now();
    let mut source = Source::open(&args.file, args.reading.fen_reader())?;
    let format = match (args.json, args.lines) {
        (true, _) => Format::Json,
        (false, lines) => Format::Text { lines: lines.then_some(args.language.lang) },
    };
    let effort = if args.quick { Effort::Quick } else { Effort::Full };
    let mut printer = Printer::new(format);
    args.threads.install(|| work(&mut source, effort, &mut printer))??;
    // Despite a bad line or a broken file, the answers make a whole document.
    let totals = printer.finish()?;
    source.finish()?;
    if !args.json {
        output::aside(format_args!("{totals}, in {}", elapsed(start.elapsed())));
    }
    Ok(Verdict::Pass)
}

/// A batch at a time, so that the order is kept and memory does not grow with the file.
fn work(source: &mut Source, effort: Effort, printer: &mut Printer) -> Result<(), Failure> {
    let progress = Progress::items(0, "positions");
    let format = printer.format();
    while let Some(batch) = source.next_batch() {
        progress.set_total(source.expected_positions());
        let solve = |entry| {
            let answer = Answer::new(entry, effort, format);
            progress.advance(1);
            answer
        };
        let answers: Vec<_> = batch.par_iter().with_max_len(8).map(solve).collect();
        printer.print(&answers)?;
    }
    Ok(())
}
