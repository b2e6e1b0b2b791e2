//! Speed over a range of commits, each measured against another now, on this machine.

mod store;
mod survey;

use std::time::Duration;

use plyforge_revision::{Builder, Built, Commit, Event, Revision};
use plyforge_stats::Ratio;
use plyforge_uci::ErrorKind;

use self::store::Trial;
pub use self::store::{Store, StoreError};
pub use self::survey::{CommitSpeed, History, Span, Survey};
use crate::calibration::Calibration;
use crate::perft::Work;
use crate::rounds::Rounds;
use crate::runner::{Runner, Task};
use crate::{Error, Pair};

/// The builds that are held at once: enough for a bisection to need none twice.
const BUILDS_HELD: usize = 10;

/// What a history needs of the program that runs it.
pub trait Host {
    /// Why it may have to stop.
    type Error: From<Error>;

    /// How to run the engine that was built.
    fn runner(&mut self, built: &Built) -> Result<Runner, Self::Error>;

    /// Keeps what has been measured so far.
    fn save(&mut self, store: &Store) -> Result<(), Self::Error>;

    /// Hears how a build goes.
    fn building(&mut self, commit: &Commit, event: Event<'_>);

    /// Hears the result so far, after each round.
    fn measuring(&mut self, commits: Pair<&Commit>, speed: Ratio);
}

/// Builds and measures the commits that a survey asks about.
struct Lab<'a, H> {
    builder: &'a Builder,
    tasks: &'a [Task],
    margin: f64,
    host: H,
    /// Each with its commit's hash, the last that was asked for first.
    builds: Vec<(String, Built)>,
}

/// Finds the steps in speed among `commits`, oldest first. What `store` has is not measured again.
pub fn history<H: Host>(
    builder: &Builder,
    commits: &[Commit],
    tasks: &[Task],
    survey: Survey,
    store: Store,
    host: H,
) -> Result<History, H::Error> {
    let (margin, builds) = (survey.min_step, Vec::new());
    survey.run(commits, store, Lab { builder, tasks, margin, host, builds })
}

impl<H: Host> Lab<'_, H> {
    fn build(&mut self, commit: &Commit) -> Result<(), plyforge_revision::Error> {
        let built = match self.builds.iter().position(|(hash, _)| *hash == commit.hash) {
            Some(held) => self.builds.remove(held).1,
            None => {
                let revision = Revision::Commit(commit.hash.clone());
                self.builder.build(&revision, |event| self.host.building(commit, event))?
            }
        };
        self.builds.insert(0, (commit.hash.clone(), built));
        self.builds.truncate(BUILDS_HELD);
        Ok(())
    }

    fn runner(&mut self, commit: &Commit) -> Result<Runner, H::Error> {
        self.build(commit).map_err(Error::from)?;
        self.host.runner(&self.builds[0].1)
    }
}

impl<H: Host> survey::Probe for Lab<'_, H> {
    type Error = H::Error;

    fn trial(&mut self, commit: &Commit) -> Result<Trial, H::Error> {
        match self.build(commit) {
            Err(error) if error.is_broken_build() => return Ok(Trial::Unbuilt(error.to_string())),
            built => built.map_err(Error::from)?,
        }
        match self.runner(commit)?.bench(self.tasks, || {}) {
            Ok(bench) => Ok(Trial::Signature(bench.nodes)),
            Err(error) if is_the_commits_fault(&error) => Ok(Trial::Faulty(error.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    fn speed(&mut self, commits: Pair<&Commit>, time: Duration) -> Result<Ratio, H::Error> {
        let runners = commits.try_map(|commit| self.runner(commit))?;
        let calibration = Calibration::measure(&runners, self.tasks, &Work::Search, time)?;
        let mut rounds = Rounds::new(&runners, calibration.turns(), &Work::Search);
        rounds.play(time, |rounds| {
            self.host.measuring(commits, rounds.speed());
            rounds.speed().is_sized(self.margin)
        })?;
        Ok(rounds.speed())
    }

    fn save(&mut self, store: &Store) -> Result<(), H::Error> {
        self.host.save(store)
    }
}

/// A time-out is not: it may be the machine's, or the depth's.
fn is_the_commits_fault(error: &Error) -> bool {
    matches!(error, Error::IllegalMove(_) | Error::NoNodes(..))
        || matches!(
            error.engine_fault(),
            Some(ErrorKind::Exited(_) | ErrorKind::Flood(_) | ErrorKind::BadOption(_))
        )
}
