//! `plyforge job new`.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use plyforge_jobs::{Folder, Job, MAX_UNITS};

use super::{Draft, Kind, failure, status};
use crate::commands::{matches, perft, suite};
use crate::exit::{Outcome, Verdict};
use crate::report::output::{self, quote};
use crate::report::progress::Progress;
use crate::report::table::counted;

/// Cut a count, a suite or a match into units, and write them to a folder
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge job new deep perft 11 --ply 4
  plyforge job new checks suite perftsuite.epd --units 64
  plyforge job new test match ./base ./new -pgnout file=games.pgn")]
pub(super) struct Args {
    /// The job's folder; on a cluster, one that the nodes share
    dir: PathBuf,

    /// How many units to make, at most [default: by the size of the work]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_UNITS as u64))]
    units: Option<usize>,

    #[command(subcommand)]
    work: Work,
}

#[derive(Debug, clap::Subcommand)]
enum Work {
    Perft(perft::job::Args),
    Suite(Box<suite::job::Args>),
    Match(matches::job::Args),
}

pub(super) fn run(args: Args) -> Outcome {
    let folder = super::folder(&args.dir)?;
    folder.check_vacant().map_err(failure)?;
    let spinner = Progress::spinner("cutting the work into units");
    match args.work {
        Work::Perft(work) => write(work.draft(args.units)?, folder, &args.dir, spinner),
        Work::Suite(work) => write(work.draft(args.units)?, folder, &args.dir, spinner),
        Work::Match(work) => write(work.draft(args.units)?, folder, &args.dir, spinner),
    }
}

fn write<K: Kind>(draft: Draft<K>, folder: Folder, typed: &Path, spinner: Progress) -> Outcome {
    let Draft { work, units, contents, flags, json } = draft;
    let job = Job::create(folder, work, &units, flags).map_err(failure)?;
    drop(spinner);
    if json {
        return status::print_as_json(&job);
    }
    let units = counted(job.units(), "unit");
    output::report(format_args!("{} job {:.12}: {contents}, in {units}\n", K::KIND, job.id()))?;
    output::aside(format_args!("next: plyforge job run {}", quote(&typed.to_string_lossy())));
    Ok(Verdict::Pass)
}
