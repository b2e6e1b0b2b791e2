//! An engine's own `bench` command, and the count that a commit message states, as OpenBench reads
//! them.

use std::sync::LazyLock;
use std::time::Instant;

use plyforge_revision::Repository;
use plyforge_uci::{ErrorKind, Launch, Process};
use regex_lite::Regex;
use serde::Serialize;

use crate::bench::Bench;
use crate::runner::Runner;
use crate::{Error, Pair};

/// How many commits are searched for a `Bench:` line.
const LOOK_BACK: usize = 1000;

/// What two engines' own benches say. They reach depths that a comparison has no time for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum OwnBench {
    /// The base has none.
    Absent,
    /// Both count these nodes.
    Same { nodes: u64 },
    /// The base repeats its count, and the new engine has another or none.
    Changed { base: u64, new: Option<u64> },
    /// The base's does not repeat its count.
    Unsteady,
    /// The base's did not end within the time-out.
    Unfinished,
}

/// The node count that a commit message states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StatedBench {
    /// The commit's hash.
    pub commit: String,
    /// The count.
    pub nodes: u64,
}

impl Runner {
    /// Runs `ENGINE bench`, or else sends `bench` as a command. An engine with options is sent the
    /// command first, since only that can follow them.
    pub fn native_bench(&self) -> Result<Bench, Error> {
        let options = self.launch.options().iter();
        let options: String =
            options.map(|(name, value)| format!("setoption name {name} value {value}\n")).collect();
        let with_argument = self.launch.clone().args(["bench"]);
        let mut ways = [(&with_argument, "quit".into()), (&self.launch, "bench\nquit".into())];
        if !options.is_empty() {
            ways[1].1 = format!("uci\n{options}bench\nquit");
            ways.reverse();
        }
        let [first, second] = ways.map(|(launch, input)| move || self.run_bench(launch, input));
        first().or_else(|error| match error.engine_fault() {
            None | Some(ErrorKind::Exited(_)) => second().map_err(|_| error),
            Some(_) => Err(error),
        })
    }

    fn run_bench(&self, launch: &Launch, input: String) -> Result<Bench, Error> {
        let (start, mut totals) = (Instant::now(), Totals::default());
        let mut process = Process::spawn(launch)?;
        process.send(input)?;
        process.read_to_end(start + self.timeout, usize::MAX, |line| totals.read(line))?;
        // Stockfish and its heirs print the totals on standard error.
        process.evidence().stderr.iter().for_each(|line| totals.read(line));

        let engine = self.launch.to_string();
        match (totals.nodes, totals.nps) {
            (None | Some(0), _) => Err(Error::NoBench(engine, process.evidence())),
            (Some(nodes), Some(nps @ 1..)) => {
                Ok(Bench { nps, ..Bench::new(engine, nodes, nodes as f64 / nps as f64) })
            }
            (Some(nodes), _) => Ok(Bench::new(engine, nodes, start.elapsed().as_secs_f64())),
        }
    }
}

impl OwnBench {
    /// Runs both at once, since only their nodes matter.
    pub(crate) fn compare(runners: &Pair<Runner>) -> Result<Self, Error> {
        let nodes = |runner: &Runner| runner.native_bench().map(|bench| bench.nodes);
        let Pair { base, new } = runners.as_ref().at_once(nodes);
        let base = match base {
            Ok(base) => base,
            Err(error) => match error.engine_fault() {
                Some(ErrorKind::Timeout) => return Ok(Self::Unfinished),
                None | Some(ErrorKind::Exited(_) | ErrorKind::Flood(_)) => return Ok(Self::Absent),
                Some(_) => return Err(error),
            },
        };
        let new = match new {
            Err(Error::NoBench(..)) => None,
            new => Some(new?),
        };
        Ok(if new == Some(base) {
            Self::Same { nodes: base }
        } else if nodes(&runners.base)? == base {
            Self::Changed { base, new }
        } else {
            Self::Unsteady
        })
    }
}

impl StatedBench {
    /// That of the commit `name`. One that changes no search often states none, and then its
    /// nearest ancestor's holds.
    pub fn find(repository: &Repository, name: &str) -> Result<Self, Error> {
        let stated = repository.ancestry(name, LOOK_BACK)?.into_iter().find_map(|commit| {
            Some(Self { nodes: stated_nodes(&commit.message)?, commit: commit.hash })
        });
        stated.ok_or_else(|| Error::NoBenchLine {
            name: name.to_owned(),
            advice: repository.advice_if_shallow(),
        })
    }
}

fn stated_nodes(message: &str) -> Option<u64> {
    // A count's unit is used up with it, so that the 7 of `Bench: 5 nodes 7 nps` is no count.
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:bench|nodes)[ \t:=]+(\d[\d,]*)(?: +nodes)?")
            .expect("the pattern is well formed")
    });
    LINE.captures_iter(message).last()?[1].replace(',', "").parse().ok()
}

/// The last figures that a bench has printed.
#[derive(Debug, Default, PartialEq, Eq)]
struct Totals {
    nodes: Option<u64>,
    nps: Option<u64>,
}

/// A figure with its name before it or after it. A match uses its figure up, so each of
/// `5 nodes 7 nps` and `nodes 5 nps 7` is read as it was meant.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"nodes\W+(?:per\W+)?sec(?:ond)?|nodes/s|nps|nodes(?:\W+searched)?";
    let figure = r"\d+(?:,\d{3})*";
    Regex::new(&format!(r"(?i)\b(?:({name})\W+({figure})|({figure})[^\w,;|]+({name}))\b"))
        .expect("the pattern is well formed")
});

impl Totals {
    fn read(&mut self, line: &str) {
        let is_protocol = ["info ", "option ", "id "].iter().any(|word| line.starts_with(word));
        if is_protocol && !line.starts_with("info string") {
            return;
        }
        for found in FIGURE.captures_iter(line) {
            let either = |one, other| found.get(one).or(found.get(other)).map(|it| it.as_str());
            let (Some(name), Some(figure)) = (either(1, 4), either(2, 3)) else { continue };
            let name = name.to_ascii_lowercase();
            let is_nodes = name == "nodes" || name.ends_with("searched");
            let total = if is_nodes { &mut self.nodes } else { &mut self.nps };
            *total = figure.replace(',', "").parse().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_are_read_as_engines_print_them() {
        for text in [
            "4712710 nodes 1323423 nps",
            "[# 1] 55 nodes 66 nps\nOVERALL:   4712710 nodes   1323423 nps",
            "Total time (ms) : 3561\nNodes searched  : 4712710\nNodes/second    : 1323423",
            "Total time....: 3561\nNodes searched....: 4712710\nNodes/second......: 1323423",
            "time: 3561, nodes: 4712710, nps: 1323423",
            "[4712710] nodes (1323423) nps",
            "Time  : 3561ms\nNodes : 4712710\nNPS   : 1323423",
            "info string nodes 4,712,710 nps 1,323,423\ninfo depth 5 nodes 9 nps 9",
        ] {
            let mut totals = Totals::default();
            text.lines().for_each(|line| totals.read(line));
            assert_eq!(totals, Totals { nodes: Some(4_712_710), nps: Some(1_323_423) }, "{text}");
        }
    }

    #[test]
    fn a_message_states_its_last_count_whatever_follows_it() {
        for message in [
            "Prune more\n\nBench: 4712710 nodes",
            "Prune more\n\nbench 4,712,710 (was 12)\r\n",
            "Bench: 12\n\nMend it. BENCH=4712710, by the new compiler",
            "Nodes: 4712710",
            "Bench: 4712710 nodes 1323423 nps",
        ] {
            assert_eq!(stated_nodes(message), Some(4_712_710), "{message}");
        }
        assert_eq!(stated_nodes("Mend the bench, and count nodes"), None);
    }
}
