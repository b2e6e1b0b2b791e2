//! Asking Debian's Stockfish for a count.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::positions::Tree;
use crate::process::program;

const TOTAL: &str = "Nodes searched: ";

/// Its line for each move, and last its line for the total.
pub(crate) fn divide(tree: Tree) -> Result<Vec<String>> {
    let mut command = Command::new(program("stockfish", "stockfish")?);
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let script = format!("position fen {}\ngo perft {}\nquit\n", tree.fen, tree.depth);
    engine.stdin.take().context("no pipe to Stockfish")?.write_all(script.as_bytes())?;
    let printed = engine.wait_with_output()?.stdout;
    let is_count =
        |line: &&str| line.split_once(": ").is_some_and(|(_, n)| n.parse::<u64>().is_ok());
    let lines: Vec<_> =
        String::from_utf8_lossy(&printed).lines().filter(is_count).map(str::to_owned).collect();
    ensure!(lines.last().is_some_and(|line| line.starts_with(TOTAL)), "Stockfish gave no total");
    Ok(lines)
}

pub(crate) fn count(tree: Tree) -> Result<u64> {
    Ok(divide(tree)?.pop().unwrap_or_default().trim_start_matches(TOTAL).parse()?)
}
