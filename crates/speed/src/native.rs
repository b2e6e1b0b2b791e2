//! An engine's own `bench` command.

use std::sync::LazyLock;
use std::time::Instant;

use plyforge_uci::{ErrorKind, Launch, Process};
use regex_lite::Regex;

use crate::{Bench, Error, Runner};

impl Runner {
    /// Runs `ENGINE bench`, as OpenBench does. An engine that takes no such argument is sent
    /// `bench` as a command.
    pub fn native_bench(&self) -> Result<Bench, Error> {
        self.run_bench(&self.launch.clone().args(["bench"]), None).or_else(|first| match &first {
            Error::Engine(error) if !matches!(error.kind(), ErrorKind::Exited(_)) => Err(first),
            _ => self.run_bench(&self.launch, Some("bench")).map_err(|_| first),
        })
    }

    fn run_bench(&self, launch: &Launch, command: Option<&str>) -> Result<Bench, Error> {
        let (start, mut totals) = (Instant::now(), Totals::default());
        let mut process = Process::spawn(launch)?;
        if let Some(command) = command {
            process.send(format_args!("{command}\nquit"))?;
        }
        process.read_to_end(start + self.timeout, usize::MAX, |line| totals.read(line))?;
        // Stockfish and its heirs print the totals on standard error.
        process.evidence().stderr.iter().for_each(|line| totals.read(line));

        let engine = self.launch.to_string();
        match (totals.nodes, totals.nps) {
            (Some(nodes), Some(nps @ 1..)) => {
                Ok(Bench { nps, ..Bench::new(engine, nodes, nodes as f64 / nps as f64) })
            }
            (Some(nodes), _) => Ok(Bench::new(engine, nodes, start.elapsed().as_secs_f64())),
            (None, _) => Err(Error::NoBench(engine, process.evidence())),
        }
    }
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
    Regex::new(&format!(r"(?i)\b(?:({name})[\s:=]+({figure})|({figure})\s+({name}))\b"))
        .expect("the pattern is well formed")
});

impl Totals {
    fn read(&mut self, line: &str) {
        if line.starts_with("info") && !line.starts_with("info string") {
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
            "Time  : 3561ms\nNodes : 4712710\nNPS   : 1323423",
            "info string nodes 4,712,710 nps 1,323,423\ninfo depth 5 nodes 9 nps 9",
        ] {
            let mut totals = Totals::default();
            text.lines().for_each(|line| totals.read(line));
            assert_eq!(totals, Totals { nodes: Some(4_712_710), nps: Some(1_323_423) }, "{text}");
        }
    }
}
