//! `plyforge match BASE NEW --build CMD --binary PATH`.

use std::time::Duration;

use anyhow::anyhow;
use clap::{Args, FromArgMatches};
use plyforge_revision::{Builder, Built};
use plyforge_speed::Runner;
use plyforge_tournament::{Flags, Openings};

use super::failure;
use crate::exit::{Blame, Failure};
use crate::interrupt;
use crate::options::builds::{self, BuildFlags};
use crate::report::output;

/// Two revisions' engines. Their files last as long as this does.
pub(super) struct Revisions {
    _built: [Built; 2],
    /// The node count of NEW's own bench, if it has one.
    pub(super) bench: Option<u64>,
}

/// OpenBench's limit.
const TIME_TO_BENCH: Duration = Duration::from_secs(60);

/// Takes the flags of the build, which are those of `compare`, out of the match's.
pub(super) fn take_builder(words: &mut Vec<String>) -> Result<Option<Builder>, Failure> {
    let command =
        BuildFlags::augment_args(clap::Command::new("plyforge match").no_binary_name(true));
    let is_ours = |word: &String| {
        let name = word.strip_prefix("--").and_then(|rest| rest.split('=').next());
        name.is_some() && command.get_arguments().any(|flag| flag.get_long() == name)
    };
    let mut taken = Vec::new();
    while let Some(at) = words.iter().position(is_ours) {
        let end = words.len().min(at + if words[at].contains('=') { 1 } else { 2 });
        taken.extend(words.drain(at..end));
    }
    let found = command.try_get_matches_from(taken);
    let flags = found.and_then(|found| BuildFlags::from_arg_matches(&found));
    flags.unwrap_or_else(|error| error.exit()).builder()
}

impl Revisions {
    /// Builds the revisions that stand for BASE and NEW, and puts their engines in their places.
    pub(super) fn build(builder: &Builder, flags: &mut Flags) -> Result<Self, Failure> {
        let names = flags.rivals().ok_or_else(|| anyhow!("--build needs two revisions: BASE NEW"));
        let names = names.bad_input()?;
        // A slip in the flags, the book or either name is found before the builds.
        Openings::load(&flags.config().map_err(failure)?).map_err(failure)?;
        let [base, new] = names.each_ref().map(|name| builder.repository.revision(name));
        let revisions = [base.map_err(builds::failure)?, new.map_err(builds::failure)?];
        if revisions[0] == revisions[1] {
            output::warn("BASE and NEW are the same revision");
        }
        let build = |side: usize| builds::build(builder, &names[side], &revisions[side]);
        let built = [build(0)?, build(1)?];

        // Scripts part the lines of a match at spaces and colons.
        let [base, new] = [0, 1].map(|side| match revisions[side].hash() {
            Some(_) => (names[side].replace([' ', ':'], "_"), builds::launch(&built[side])),
            None => ("working-tree".to_owned(), builds::launch(&built[side])),
        });
        let bench = Runner::new(new.1.clone().stop_when(interrupt::requested), TIME_TO_BENCH);
        let bench = bench.native_bench().map(|bench| bench.nodes);
        let note = |_: &_| output::note(format_args!("`{}` gives no bench to quote", names[1]));
        flags.replace_rivals([base, new]);
        if builder.cache.is_none() || revisions.iter().any(|revision| revision.hash().is_none()) {
            output::note("only the builds of commits are cached, so this match cannot be resumed");
            flags.save_only_if_named();
        }
        Ok(Self { bench: bench.inspect_err(note).ok(), _built: built })
    }
}
