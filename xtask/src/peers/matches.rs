//! What the match runner costs beside fastchess, from Linux's accounts of each process.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context as _, Result, ensure};

use super::Context;
use crate::process::{Run, program};
use crate::timing::interleave;

/// What one match cost.
#[derive(Debug)]
struct Cost {
    own_seconds: f64,
    engine_seconds: f64,
    /// The peak of resident memory in KiB, after each tenth of the games but the last.
    memory: Vec<u64>,
}

/// The unit of times in `/proc`.
const TICKS_A_SECOND: f64 = 100.0;

pub(super) fn run(context: &Context) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this part reads /proc, so it needs Linux");
    let folder = tempfile::tempdir()?;
    let (stockfish, own) = (program("stockfish", "stockfish")?, context.product.engine());
    let ours = || context.product.command(["match"]);
    let book =
        "-rounds 200 -games 1 -maxmoves 1 -openings format=generated -srand 1 -epdout book.epd";
    self_play(ours(), &own, book, folder.path()).text()?;

    let named = env::var_os("PLYFORGE_FASTCHESS").map(PathBuf::from);
    let fastchess = named.or_else(|| program("fastchess", "").ok());
    let mut runners = vec![("plyforge", None)];
    runners.extend(fastchess.map(|path| ("fastchess", Some(path))));
    let rounds = if context.quick { 40 } else { 150 };
    let flags = format!("-rounds {rounds} -openings file=book.epd format=epd");
    let times = interleave(context.rounds, &runners, |(name, path)| {
        let runner = path.as_ref().map_or_else(ours, Command::new);
        let cost = watch(self_play(runner, &stockfish, &flags, folder.path()), 2 * rounds)?;
        let micros = 1e6 * cost.own_seconds / plies(&folder.path().join("games.pgn"))?;
        let share = 100.0 * cost.own_seconds / (cost.own_seconds + cost.engine_seconds);
        println!("{name:9}  {micros:5.1} µs a ply, {share:4.1}% of all CPU time");
        Ok(micros)
    })?;
    match &times[..] {
        [ours, theirs] => println!("a ply costs {:.2} of fastchess's", theirs.speed_over(ours)),
        _ => println!("no fastchess to compare with: put one on PATH, or in PLYFORGE_FASTCHESS"),
    }

    let rounds = if context.quick { 5_000 } else { 50_000 };
    let flags =
        format!("-rounds {rounds} -openings file=book.epd -maxmoves 2 -sprt elo0=0 elo1=0.01");
    let memory = watch(self_play(ours(), &own, &flags, folder.path()), 2 * rounds)?.memory;
    println!("peak memory in KiB after each tenth of {} games: {memory:?}", 2 * rounds);
    Ok(())
}

/// `engine` against itself at one node a move, so that the runner's share is at its largest.
fn self_play(mut runner: Command, engine: &Path, flags: &str, folder: &Path) -> Command {
    let common = "-engine name=a -engine name=b -pgnout file=games.pgn append=false -each nodes=1";
    runner.args(common.split(' ')).arg("option.Hash=1").arg(format!("cmd={}", engine.display()));
    runner.args(flags.split(' ')).current_dir(folder);
    runner
}

fn watch(mut runner: Command, games: u64) -> Result<Cost> {
    let child = runner.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = child.with_context(|| format!("cannot start {runner:?}"))?;
    let process = PathBuf::from(format!("/proc/{}", child.id()));
    let (mut finished, mut memory) = (0, Vec::new());
    for line in BufReader::new(child.stdout.take().context("it has no output")?).lines() {
        if line?.starts_with("Finished game") {
            finished += 1;
            let is_due = finished % (games / 10) == 0 && finished < games;
            memory.extend(is_due.then(|| peak_memory(&process)).flatten());
        }
    }
    let [user, system, engines_user, engines_system] = final_seconds(&process)?;
    ensure!(child.wait()?.success() && finished == games, "{runner:?} played {finished} games");
    Ok(Cost { own_seconds: user + system, engine_seconds: engines_user + engines_system, memory })
}

/// A process that has ended keeps its own times apart from its children's until it is waited for.
fn final_seconds(process: &Path) -> Result<[f64; 4]> {
    loop {
        let stat = fs::read_to_string(process.join("stat"))?;
        let fields = Vec::from_iter(stat.rsplit(") ").next().unwrap_or_default().split(' '));
        if let ["Z", _, _, _, _, _, _, _, _, _, _, a, b, c, d, ..] = fields[..] {
            return Ok(
                [a.parse()?, b.parse()?, c.parse()?, d.parse()?].map(|t: f64| t / TICKS_A_SECOND)
            );
        }
        thread::sleep(Duration::from_millis(5));
    }
}

fn peak_memory(process: &Path) -> Option<u64> {
    let status = fs::read_to_string(process.join("status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

fn plies(pgn: &Path) -> Result<f64> {
    let text = fs::read_to_string(pgn)?;
    let counts =
        text.lines().filter_map(|line| line.strip_prefix("[PlyCount \"")?.strip_suffix("\"]"));
    Ok(counts.map(str::parse::<f64>).sum::<Result<_, _>>()?)
}
