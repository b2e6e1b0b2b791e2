//! The flags that turn BASE and NEW into two engines.

use anyhow::anyhow;
use plyforge_revision::{Builder, Built};
use plyforge_speed::Pair;
use plyforge_uci::Launch;

use crate::exit::{Blame, Failure};
use crate::options::builds::{self, BuildFlags};
use crate::options::engine::{EngineFlags, parse_option};
use crate::report::{files, output};

#[derive(Debug, clap::Args)]
pub(crate) struct SideFlags {
    #[command(flatten)]
    builds: BuildFlags,

    #[command(flatten)]
    pub(crate) engine_flags: EngineFlags,

    /// Set a UCI option of BASE alone; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    base_option: Vec<(String, String)>,

    /// Set a UCI option of NEW alone; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    new_option: Vec<(String, String)>,
}

/// One side's engine.
#[derive(Debug)]
pub(crate) struct Side {
    pub(crate) launch: Launch,
    pub(crate) commit: Option<String>,
    /// Its files last as long as this does.
    _built: Option<Built>,
}

impl SideFlags {
    /// The engines that go by these names: commands or, with --build, revisions.
    pub(crate) fn resolve(&self, names: Pair<&str>) -> Result<Pair<Side>, Failure> {
        let sides = match self.builds.builder()? {
            Some(builder) => self.build(&builder, names)?,
            None => names.try_map(|command| self.existing(command))?,
        };
        let own = Pair { base: ("base", &self.base_option), new: ("new", &self.new_option) };
        sides.zip(own).try_map(|(side, (label, options))| {
            let launch = side.launch.label(label);
            let launch = options.iter().fold(launch, |it, (name, value)| it.option(name, value));
            files::claim(|claims| launch.files().iter().try_for_each(|file| claims.engine(file)))?;
            Ok(Side { launch, ..side })
        })
    }

    fn build(&self, builder: &Builder, names: Pair<&str>) -> Result<Pair<Side>, Failure> {
        // A slip in the engines' flags or in either name is found before the builds.
        let _ = self.engine_flags.apply(Launch::new(&builder.binary))?;
        let revisions = names.try_map(|name| builder.repository.revision(name));
        let revisions = revisions.map_err(builds::failure)?;
        if revisions.base == revisions.new {
            output::warn("BASE and NEW are the same revision");
        }
        names.zip(revisions).try_map(|(name, revision)| {
            let built = builds::build(builder, name, &revision)?;
            let launch = self.engine_flags.apply(builds::launch(&built))?;
            Ok(Side { launch, commit: revision.hash().map(str::to_owned), _built: Some(built) })
        })
    }

    fn existing(&self, command: &str) -> Result<Side, Failure> {
        let launch = self.engine_flags.launch(command)?;
        if launch.locate().is_err_and(|error| !error.is_bad_input()) {
            let advice = "check the path or, if it is a git revision, add --build and --binary";
            let program = launch.program().display();
            return Err(anyhow!("there is no program `{program}`; {advice}")).cannot_run();
        }
        Ok(Side { launch, commit: None, _built: None })
    }
}
