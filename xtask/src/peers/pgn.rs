//! Validating PGN beside pgn-reader with shakmaty, on one thread and on two; and peak memory.
//!
//! Each program is timed from start to exit, on a file in the page cache.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::Context;
use crate::process::{Run, program};
use crate::timing::{interleave, timed};

const LICHESS: &[&str] = &["lichess/lichess_db_1000k"];
const BARE: &[&str] = &["chesslib/Morphy_UTF8", "pgn-extract/fischer", "pgn-extract/petrosian"];
const ANNOTATED: &[&str] = &["chesslib/cup", "chesslib/redqueen", "chesslib/linares_2002"];
const ENGINES: &[&str] = &["tcec/TCEC_Season_20_-_Frc3_League_A"];

/// Each workload is some public files, joined and repeated.
const WORKLOADS: [(&str, &[&[&str]]); 4] = [
    ("mixed", &[LICHESS, BARE, ANNOTATED, ENGINES]),
    ("Lichess", &[LICHESS]),
    ("bare moves", &[BARE]),
    ("long comments", &[ENGINES]),
];

pub(super) fn run(context: &Context) -> Result<()> {
    let data = context.data()?;
    let scratch = tempfile::tempdir_in(&context.product.target)?;
    let file = scratch.path().join("games.pgn");
    println!(
        "{:14}{:>17}{:>12}{:>8}{:>12}{:>8}",
        "MB/s", "pgn-reader", "1 thread", "ratio", "2 threads", "gain"
    );
    for (name, sources) in WORKLOADS {
        let megabytes =
            write(data, &sources.concat(), if context.quick { 40 } else { 250 }, &file)?;
        race(context, name, &file, megabytes)?;
    }
    let megabytes = write(data, LICHESS, if context.quick { 100 } else { 1000 }, &file)?;
    let mut measured = Command::new(program("time", "time")?);
    measured.args(["--format", "%M"]).arg(ours(context, "2").get_program());
    let printed = measured.args(["pgn", "check"]).arg(file).exits_with(&[0])?.stderr;
    let kibibytes: f64 = String::from_utf8_lossy(&printed).trim().parse()?;
    println!("peak memory on {megabytes:.0} MB: {:.1} MiB", kibibytes / 1024.0);
    Ok(())
}

fn race(context: &Context, name: &str, file: &Path, megabytes: f64) -> Result<()> {
    let peer = context.peer("pgn")?;
    let mut plies = None;
    let times = interleave(context.rounds, &[None, Some("1"), Some("2")], |threads| {
        let mut command = threads.map_or_else(|| Command::new(&peer), |count| ours(context, count));
        let (report, seconds) = timed(|| command.arg(file).json::<Value>())?;
        // The peer gives up on a few games, at promotions such as `cxd8Q`.
        let found = report["plies"].as_f64().context("no count of plies")?;
        let first = *plies.get_or_insert(found);
        ensure!((found / first - 1.0).abs() < 0.01, "{command:?} counts {found}, not {first}");
        Ok(seconds)
    })?;
    let [peer, one, two] = [0, 1, 2].map(|index| megabytes / times[index].median());
    let (ratio, gain) = (times[1].speed_over(&times[0]), times[2].speed_over(&times[1]));
    println!("{name:14}{peer:>17.0}{one:>12.0}{ratio:>8.2}{two:>12.0}{gain:>8.2}");
    Ok(())
}

fn ours(context: &Context, threads: &str) -> Command {
    context.product.command(["pgn", "check", "--json", "--threads", threads])
}

/// Writes at least so many megabytes, and returns how many.
fn write(data: &Path, sources: &[&str], megabytes: usize, path: &Path) -> Result<f64> {
    let mut once = Vec::new();
    for source in sources {
        let source = data.join(format!("pgn/{source}.pgn"));
        let bytes =
            fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
        once.extend(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end());
        once.extend(b"\n\n");
    }
    let (mut file, copies) = (File::create(path)?, (megabytes * 1_000_000).div_ceil(once.len()));
    (0..copies).try_for_each(|_| file.write_all(&once))?;
    // Otherwise the system writes it out during the first measurements.
    file.sync_all()?;
    Ok((copies * once.len()) as f64 / 1e6)
}
