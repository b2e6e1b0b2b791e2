//! `plyforge pgn check`.

use std::time::Instant;

use plyforge_notation::pgn::{self, Record};
use plyforge_rules::{GameResult, audit};
use serde::Serialize;

use super::harvest::{Counts, Finding, Harvest};
use super::main_line::MainLine;
use super::source::Source;
use crate::exit::Outcome;
use crate::report::output::{self, bad, dim, good, safe};
use crate::report::table::{counted, elapsed, grouped};

/// JSON is held until the end, so its lists are cut to keep memory bounded.
const MAX_LISTED: usize = 20_000;

/// Check that every move of every game is legal, variations included
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn check games.pgn
  plyforge pgn check lichess.pgn.zst --results --json
  plyforge pgn check partien.pgn --lang de")]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,

    /// Also report results that contradict the Laws, and play past the end of a game
    #[arg(long)]
    results: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Default, Serialize)]
struct Report {
    #[serde(flatten)]
    counts: Counts,
    seconds: f64,
    problems: Vec<Finding>,
    warnings: Vec<Finding>,
    /// How many problems and warnings did not fit in the lists.
    omitted: usize,
    unread: Vec<String>,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (began, mut report) = (Instant::now(), Report::default());
    let reap = |batch, file: &str| {
        if args.results {
            Harvest::of(batch, file, MainLine::default(), check_result)
        } else {
            Harvest::of(batch, file, (), |_, _, _| {})
        }
    };
    let total = args.source.read(reap, |harvest| {
        if args.json {
            report.list(harvest);
        } else if !harvest.problems.is_empty() {
            let line = |problem: &Finding| format!("{}\n", safe(&problem.to_string()));
            output::print(harvest.problems.iter().map(line).collect::<String>())?;
        }
        Ok(())
    })?;
    let (counts, time) = (total.counts, began.elapsed());

    if total.is_only_failure() {
        return total.outcome();
    }
    if args.json {
        let unread = total.unread.clone();
        output::json(&Report { counts, seconds: time.as_secs_f64(), unread, ..report })?;
    } else {
        let verdict = match counts.games_with_errors {
            0 if total.unread.is_empty() => good("no errors".to_owned()),
            0 => bad("not all was read".to_owned()),
            games => bad(format!("{} with errors", counted(games, "game"))),
        };
        let (games, plies) = (counted(counts.games, "game"), grouped(counts.plies));
        let noun = if counts.plies == 1 { "ply" } else { "plies" };
        let time = dim(format!("({})", elapsed(time)));
        output::report(format_args!("{games}, {plies} {noun}: {verdict} {time}\n"))?;
    }
    total.outcome()
}

impl Report {
    fn list(&mut self, harvest: Harvest) {
        let lists = [&mut self.problems, &mut self.warnings];
        for (list, found) in lists.into_iter().zip([harvest.problems, harvest.warnings]) {
            list.extend(found);
            self.omitted += list.len().saturating_sub(MAX_LISTED);
            list.truncate(MAX_LISTED);
        }
    }
}

fn check_result(line: &MainLine, record: &Record<'_>, harvest: &mut Harvest) {
    // A line with a null move is analysis, of which the Laws say nothing.
    let Some(moves) = line.moves.iter().copied().collect::<Option<Vec<_>>>() else { return };
    let recorded = match record.result {
        pgn::GameResult::WhiteWins => Some(GameResult::WhiteWins),
        pgn::GameResult::BlackWins => Some(GameResult::BlackWins),
        pgn::GameResult::Draw => Some(GameResult::Draw),
        pgn::GameResult::Unknown => None,
    };
    for discrepancy in audit(&line.start, &moves, recorded, line.termination) {
        harvest.add_wrong_result(record, discrepancy);
    }
}
