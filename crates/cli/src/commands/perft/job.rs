//! A count as a job.

use plyforge_jobs::perft::{Count, Perft, Sums, Unit, suggested_units};
use plyforge_jobs::{Error, Worker};
use plyforge_perft::{Settings, estimate_leaves};

use super::summary::Summary;
use crate::commands::job::{Draft, Kind, Status, failure, flags_of};
use crate::exit::{Failure, Outcome, Verdict};
use crate::options::counting::{self, Counting};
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
    pub(crate) fn draft(self, units: Option<usize>) -> Result<Draft<Perft>, Failure> {
        let super::Args { depth, divide, stats, unique, memory, counting, json, .. } = self.plain;
        let root = self.plain.position.resolve()?.end;
        let mut work = Perft::new(&root, depth);
        let memory = memory.unwrap_or(super::UNIQUE_MIB);
        (work.divide, work.stats, work.unique_mib) = (divide, stats, unique.then_some(memory));

        let units = units.unwrap_or_else(|| suggested_units(estimate_leaves(&root, depth)));
        let units = work.split(self.ply, units).map_err(failure)?;
        let positions = counted(units.iter().map(Unit::positions).sum::<usize>(), "position");
        let contents = format!("{positions} at ply {}", depth - units[0].depth());
        Ok(Draft { work, units, contents, flags: flags_of(counting), json })
    }
}

impl Kind for Perft {
    fn worker(&self, counting: Counting, share: f64) -> Result<Box<dyn Worker<Self> + '_>, Error> {
        let leaves = estimate_leaves(&self.root()?, self.depth) as f64 * share;
        Ok(Box::new(Count::new(self, &counting.settings(leaves as u128))?))
    }

    fn conclude(&self, total: &Sums, status: &Status<'_, Self>) -> Outcome {
        let (root, ledger) = (self.root().map_err(failure)?, status.ledger);
        let mut summary = Summary::new(&root, self.depth, &Settings::default());
        (summary.nodes, summary.unique) = (total.nodes, total.unique);
        summary.stats = self.stats.then(|| total.stats());
        summary.divide = self.divide(total).map_err(failure)?;
        (summary.seconds, summary.backend) = (ledger.time().as_secs_f64(), status.backends());
        summary.hash_mib = ledger.makers().iter().map(|maker| maker.hash_mib).max().unwrap_or(0);
        status.print(&summary, &summary)?;
        Ok(Verdict::Pass)
    }
}
