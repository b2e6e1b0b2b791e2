//! Reading the files that `check` and `convert` are given.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use plyforge_io::Input;
use plyforge_notation::Language;
use plyforge_notation::pgn::{Batch, Batches, Error, Settings};

use super::harvest::{Counts, Harvest};
use super::in_order;
use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::language::LanguageArgs;
use crate::options::position::Reading;
use crate::options::threads::Threads;
use crate::report::output;
use crate::report::progress::Progress;
use crate::report::table::{counted, grouped};

const WARNINGS_SHOWN: usize = 10;

#[derive(Debug, clap::Args)]
pub(super) struct Source {
    /// PGN files, plain or in gzip, zstd or zip; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    threads: Threads,
}

/// What all the files came to.
#[derive(Debug, Default)]
pub(super) struct Total {
    pub(super) counts: Counts,
    /// Why each file that was not read to its end was not.
    pub(super) unread: Vec<String>,
}

impl Source {
    /// Gives each batch and its file's name to `reap`, and passes the harvests to `take` in order. A file that cannot
    /// be read does not cost the others.
    pub(super) fn read(
        &self,
        reap: impl Fn(Batch, &str) -> Harvest + Sync,
        mut take: impl FnMut(Harvest) -> Result<(), Failure> + Send,
    ) -> Result<Total, Failure> {
        let mut total = Total::default();
        for path in &self.files {
            let file = self.read_file(path, &reap, &mut take)?;
            file.remark(self.language.lang);
            total.counts.add(file.counts);
            total.unread.extend(file.failure);
        }
        Ok(total)
    }

    fn read_file(
        &self,
        path: &Path,
        reap: impl Fn(Batch, &str) -> Harvest + Sync,
        mut take: impl FnMut(Harvest) -> Result<(), Failure> + Send,
    ) -> Result<FileState, Failure> {
        let input = match Input::open(path) {
            Ok(input) => input,
            Err(error) => {
                return Ok(FileState { failure: Some(error.to_string()), ..FileState::default() });
            }
        };
        let (name, read) = (input.name().to_owned(), input.progress());
        let bar = read
            .total()
            .map_or_else(|| Progress::spinner("reading"), |_| Progress::share("reading"));
        let mut file = FileState { name: name.clone(), ..FileState::default() };

        let settings = Settings::default().language(self.language.lang);
        let batches = Batches::new(input, settings.fen_reader(self.reading.fen_reader()));
        let work = |batch: Result<Batch, Error>| Ok(reap(batch?, &name));
        in_order::map(self.threads.count(), batches, work, |harvest| {
            let Some(harvest) = file.add(harvest) else { return Ok(()) };
            bar.set_share(read.total().map_or(0.0, |size| read.done() as f64 / size as f64));
            bar.message(format!("{} games  {name}", grouped(file.counts.games)));
            take(harvest)
        })?;
        Ok(file)
    }
}

impl Total {
    /// Whether there is nothing to report but the failure.
    pub(super) fn is_only_failure(&self) -> bool {
        self.counts.games == 0 && !self.unread.is_empty()
    }

    pub(super) fn outcome(&self) -> Outcome {
        if !self.unread.is_empty() {
            return Err(anyhow!(self.unread.join("\n"))).bad_input();
        }
        Ok(if self.counts.games_with_errors == 0 { Verdict::Pass } else { Verdict::Fail })
    }
}

#[derive(Debug, Default)]
struct FileState {
    name: String,
    counts: Counts,
    warnings: usize,
    /// For each of [`Language::ALL`], how many bad games were found to read cleanly in it.
    votes: [u64; Language::ALL.len()],
    failure: Option<String>,
}

impl FileState {
    fn add(&mut self, harvest: Result<Harvest, Error>) -> Option<Harvest> {
        let describe = |error| match error {
            Error::Io(error) => error.to_string(),
            error => format!("{}: {error}", self.name),
        };
        let mut harvest = harvest.map_err(|error| self.failure = Some(describe(error))).ok()?;
        harvest.follow(self.counts.games);
        self.counts.add(harvest.counts);
        let room = WARNINGS_SHOWN.saturating_sub(self.warnings);
        harvest.warnings.iter().take(room).for_each(output::warn);
        self.warnings += harvest.warnings.len();
        harvest.languages.iter().for_each(|&language| self.votes[language as usize] += 1);
        Some(harvest)
    }

    fn remark(&self, tried: Language) {
        let name = &self.name;
        if let more @ 1.. = self.warnings.saturating_sub(WARNINGS_SHOWN) {
            output::warn(format_args!("{name}: {}", counted(more, "more warning")));
        }
        if self.counts.games == 0 && self.failure.is_none() {
            output::warn(format_args!("{name}: there is no game in it"));
        }
        // Of languages with the same letters, the first is the most widely used.
        let most = Language::ALL.iter().zip(self.votes).rev().max_by_key(|&(_, votes)| votes);
        if let Some((language, 1..)) = most {
            output::note(format_args!(
                "{name}: games that fail in {tried} read cleanly in {language}; try --lang {}",
                language.code()
            ));
        }
    }
}
