//! A count as a job.

use plyforge_jobs::perft::{Perft, Sums, Unit};
use plyforge_perft::Settings;

use super::count::PerftCount;
use crate::exit::{Failure, Outcome, Verdict};
use crate::options::counting;
use crate::report::job::{JobStatus, NewJob};
use crate::report::table::counted;

#[derive(Debug, clap::Args)]
#[group(id = "job")]
#[command(
    about = "A count, cut into the distinct positions at one ply",
    after_help = "\
Example:
  plyforge job new deep perft 11 --ply 4 --units 10000"
)]
pub(crate) struct Args {
    /// Cut the tree at this ply [default: the first with several positions for each unit]
    #[arg(long, value_name = "PLY", value_parser = counting::depth())]
    ply: Option<u32>,

    #[command(flatten)]
    plain: super::Args,
}

impl Args {
    pub(crate) fn split(self, units: Option<usize>) -> Result<NewJob<Perft>, Failure> {
        let super::Args { depth, divide, stats, unique, memory, counting, json, .. } = self.plain;
        let root = self.plain.position.resolve()?.end;
        let mut work = Perft::new(&root, depth);
        let memory = memory.unwrap_or(super::UNIQUE_MIB);
        (work.divide, work.stats, work.unique_mib) = (divide, stats, unique.then_some(memory));

        let split = work.split(self.ply, units)?;
        let positions = counted(split.units.iter().map(Unit::positions).sum::<usize>(), "position");
        let contents = format!("{positions} at ply {}", depth - split.units[0].depth());
        Ok(NewJob { split, contents, defaults: counting.resources(), json })
    }
}

pub(crate) fn conclude(total: &Sums, status: &JobStatus<'_, Perft>) -> Outcome {
    let (work, ledger) = (status.ledger.job().work(), status.ledger);
    let mut count = PerftCount::new(&work.root()?, work.depth, &Settings::default());
    (count.nodes, count.unique) = (total.nodes, total.unique);
    count.stats = work.stats.then(|| total.stats());
    count.divide = work.divide(total)?;
    (count.seconds, count.backend) = (ledger.time().as_secs_f64(), status.backends());
    count.hash_mib = ledger.makers().iter().map(|maker| maker.hash_mib).max().unwrap_or(0);
    status.print(&count, &count)?;
    Ok(Verdict::Pass)
}
