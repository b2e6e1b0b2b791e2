//! `plyforge job new`.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use plyforge_jobs::{Folder, Job, MAX_UNITS, Work};

use crate::commands::{matches, perft, suite, tune};
use crate::exit::{Outcome, Verdict};
use crate::report::job::{Forms, JobStatus, NewJob};
use crate::report::output::{self, quote};
use crate::report::progress::Progress;
use crate::report::table::counted;

/// Cut a count, a suite, a match or a tune into units, and write them to a folder
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job new deep perft 11 --ply 4
  plyforge job new checks suite perftsuite.epd --units 64
  plyforge job new test match ./base ./new -pgnout file=games.pgn")]
pub(super) struct Args {
    /// The job's folder; on a cluster, one that the nodes share
    pub(super) dir: PathBuf,

    /// How many units to make, at most [default: by the size of the work]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_UNITS as u64))]
    units: Option<usize>,

    #[command(subcommand)]
    work: Plain,
}

#[derive(Debug, clap::Subcommand)]
enum Plain {
    Perft(perft::job::Args),
    Suite(Box<suite::job::Args>),
    Match(matches::job::Args),
    Tune(Box<tune::job::Args>),
}

pub(super) fn run(folder: Folder, args: Args) -> Outcome {
    folder.check_vacant()?;
    let spinner = Progress::spinner("cutting the work into units");
    match args.work {
        Plain::Perft(work) => write(work.split(args.units)?, folder, &args.dir, spinner),
        Plain::Suite(work) => write(work.split(args.units)?, folder, &args.dir, spinner),
        Plain::Match(work) => write(work.split(args.units)?, folder, &args.dir, spinner),
        Plain::Tune(work) => write(work.split(args.units)?, folder, &args.dir, spinner),
    }
}

fn write<W: Work>(new: NewJob<W>, folder: Folder, typed: &Path, spinner: Progress) -> Outcome {
    let NewJob { split, contents, defaults, json } = new;
    let job = Job::create(folder, split, defaults)?;
    drop(spinner);
    if json {
        let forms = Forms { json, ..Forms::default() };
        JobStatus { ledger: &job.ledger()?, forms: &forms }.print(&(), "")?;
        return Ok(Verdict::Pass);
    }
    let units = counted(job.units(), "unit");
    output::report(format_args!("{} job {:.12}: {contents}, in {units}\n", W::KIND, job.id()))?;
    output::aside(format_args!("next: plyforge job run {}", quote(&typed.to_string_lossy())));
    Ok(Verdict::Pass)
}
