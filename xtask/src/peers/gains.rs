//! This build beside another build of Plyforge. Every time is that of a whole process.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use fastrand::Rng;
use plyforge_movegen::Position;
use plyforge_notation::pgn::Reader;
use serde_json::Value;

use super::perft::{PLAIN, QUEEN_ENDING, count_with};
use super::{Context, ratios};
use crate::parts::{self, Part};
use crate::positions::{HEADLINE, START, Tree};
use crate::process::Run;
use crate::timing::{geometric_mean, interleave, timed};

pub(super) const GROUPS: &[Part<Context>] = &[
    ("headline", headline),
    ("games", games),
    ("queens", queens),
    ("table", table),
    ("comments", comments),
];

pub(super) fn run(context: &Context) -> Result<()> {
    if context.against.is_none() {
        println!("NOT RUN: it needs --against");
        return Ok(());
    }
    parts::run(GROUPS, &context.rows, context)
}

fn headline(context: &Context) -> Result<()> {
    context.product.backends()?.into_iter().try_for_each(|backend| {
        println!("{backend}");
        race(context, &HEADLINE, &format!("{PLAIN} --backend {backend}"))
    })
}

fn queens(context: &Context) -> Result<()> {
    let trees = [
        QUEEN_ENDING,
        Tree { name: "many pawns", fen: "6k1/pp3pp1/4q2p/8/3Q4/6P1/PP3PKP/8 w - - 0 1", depth: 7 },
        Tree { name: "one pawn", fen: "8/1k6/8/5PK1/8/4Q3/8/3q4 w - - 0 1", depth: 7 },
    ];
    race(context, &trees, PLAIN)
}

fn table(context: &Context) -> Result<()> {
    race(context, &[START.at_depth(9)], "--threads 1 --hash 1024")
}

fn race(context: &Context, trees: &[Tree], flags: &str) -> Result<()> {
    ratios::race(context, trees, &builds(context)?, |cli, tree| count_with(cli, flags, tree))
}

fn builds(context: &Context) -> Result<[(&'static str, PathBuf); 2]> {
    let other = context.against.clone().context("there is no other build")?;
    Ok([("other", other), ("this", context.product.cli())])
}

/// Positions of all phases, each to the least depth at which counting outweighs starting up.
fn games(context: &Context) -> Result<()> {
    let (wanted, leaves) = (if context.quick { 10 } else { 50 }, 30_000_000);
    let mut trees = Vec::new();
    for position in played(context.data()?, wanted)? {
        let mut tree = Tree { name: "game", fen: position.to_string().leak(), depth: 4 };
        while (1..leaves).contains(&count_with(&context.product.cli(), PLAIN, tree)?) {
            tree.depth += 1;
        }
        trees.push(tree);
    }
    for backend in context.product.backends()? {
        let (flags, mut gains) = (format!("{PLAIN} --backend {backend}"), Vec::new());
        for &tree in &trees {
            let count = |cli: &PathBuf, tree| count_with(cli, &flags, tree);
            let (_, times) = ratios::measure(context, tree, &builds(context)?, count)?;
            gains.push(times[1].speed_over(&times[0]));
        }
        let least = gains.iter().zip(&trees).min_by(|a, b| a.0.total_cmp(b.0));
        let (least, Tree { fen, depth, .. }) = least.context("there are no positions")?;
        let mean = geometric_mean(&gains);
        println!("{backend:<9}geometric mean {mean:.2}x, least {least:.2}x: depth {depth}, {fen}");
    }
    Ok(())
}

/// A position from each of `wanted` games of masters and of amateurs, always the same ones.
fn played(data: &Path, wanted: usize) -> Result<Vec<Position>> {
    let (mut rng, mut positions) = (Rng::with_seed(1), Vec::new());
    for source in ["chesslib/linares_2002", "pgn-extract/petrosian", "lichess/lichess_db_1000k"] {
        let path = data.join(format!("pgn/{source}.pgn"));
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        for game in Reader::new(BufReader::new(file)).take(wanted) {
            let line: Vec<_> = game?.main_line().steps().map(|(position, _)| position).collect();
            positions.extend(rng.choice(line));
        }
    }
    ensure!(positions.len() >= wanted, "the files have only {} games", positions.len());
    rng.shuffle(&mut positions);
    positions.truncate(wanted);
    Ok(positions)
}

/// PGN with long comments, as engine matches write it.
fn comments(context: &Context) -> Result<()> {
    let source = context.data()?.join("pgn/tcec/TCEC_Season_20_-_Frc3_League_A.pgn");
    let games = fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
    let file = tempfile::NamedTempFile::with_suffix_in(".pgn", &context.product.target)?;
    // A gigabyte takes long enough that starting a process and a thread is not what is timed.
    fs::write(&file, games.repeat(if context.quick { 40 } else { 1000 }))?;
    file.as_file().sync_all()?;

    let ([(_, other), (_, this)], mut agreed) = (builds(context)?, None);
    let runs = [(&other, "1"), (&this, "1"), (&this, "2")];
    let times = interleave(context.rounds, &runs, |(cli, threads)| {
        let mut check = Command::new(cli);
        check.args(["pgn", "check", "--json", "--threads", threads]).arg(file.path());
        let (report, seconds) = timed(|| check.json::<Value>())?;
        let plies = report["plies"].as_u64().context("no count of plies")?;
        ensure!(plies == *agreed.get_or_insert(plies), "the builds count different plies");
        Ok(seconds)
    })?;
    let (gain, threads) = (times[1].speed_over(&times[0]), times[2].speed_over(&times[1]));
    println!("one thread: {gain:.2}x the other build; two threads: {threads:.2}x one");
    Ok(())
}
