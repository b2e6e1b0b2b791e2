//! Perft beside cozy-chess, shakmaty and Stockfish. Every time is that of a whole process.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::{Context, ratios};
use crate::parts::{self, Part};
use crate::positions::{HEADLINE, POSITION_3, POSITION_4, START, Tree};
use crate::process::Run;
use crate::stockfish;
use crate::timing::{interleave, timed};

pub(super) const GROUPS: &[Part<Context>] = &[
    ("kernels", kernels),
    ("libraries", libraries),
    ("general", general),
    ("hashed", hashed),
    ("threads", threads),
];

pub(super) fn run(context: &Context) -> Result<()> {
    parts::run(GROUPS, &context.rows, context)
}

#[derive(Clone, Copy, Debug)]
enum Contender<'a> {
    Library(&'a str),
    Stockfish,
    /// `plyforge perft`, with these flags.
    Plyforge(&'a str),
}

const COZY: (&str, Contender) = ("cozy-chess", Contender::Library("cozy-chess"));
pub(super) const PLAIN: &str = "--threads 1 --hash 0";

pub(super) const QUEEN_ENDING: Tree =
    Tree { name: "queen ending", fen: "8/6k1/5p2/3q4/8/2Q3P1/5PK1/8 w - - 0 1", depth: 7 };

/// Each back end, and the breakdown, on one thread with no table.
fn kernels(context: &Context) -> Result<()> {
    let backends = context.product.backends()?;
    let flags: Vec<_> = backends.iter().map(|name| format!("{PLAIN} --backend {name}")).collect();
    let stats = format!("{PLAIN} --stats");
    let mut contenders = vec![COZY];
    contenders
        .extend(backends.into_iter().zip(flags.iter().map(|flags| Contender::Plyforge(flags))));
    contenders.push(("--stats", Contender::Plyforge(&stats)));
    race(context, &HEADLINE, &contenders)
}

/// The slower peers, a ply less deep.
fn libraries(context: &Context) -> Result<()> {
    let contenders = [
        COZY,
        ("shakmaty", Contender::Library("shakmaty")),
        ("stockfish", Contender::Stockfish),
        ("plyforge", Contender::Plyforge(PLAIN)),
    ];
    race(context, &HEADLINE.map(|tree| tree.shallower(1)), &contenders)
}

/// Positions unlike those of the headline.
fn general(context: &Context) -> Result<()> {
    let trees = [
        Tree { name: "rook ending", ..POSITION_3 },
        Tree { name: "pawn ending", fen: "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", depth: 12 },
        QUEEN_ENDING,
        Tree { name: "promotions", fen: "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1", depth: 7 },
        Tree { name: "tactics", ..POSITION_4 },
        Tree {
            name: "Chess960",
            fen: "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
            depth: 7,
        },
    ];
    race(context, &trees, &[COZY, ("plyforge", Contender::Plyforge(PLAIN))])
}

/// With a table, against the rate of cozy-chess, which has none and is given a ply less.
fn hashed(context: &Context) -> Result<()> {
    let tree = START.at_depth(8).shallower(context.quick.into());
    let runs =
        [(COZY.1, tree.shallower(1)), (Contender::Plyforge("--threads 1 --hash 1024"), tree)];
    let seconds_a_node = interleave(context.rounds, &runs, |&(contender, tree)| {
        let (nodes, seconds) = timed(|| contender.count(context, tree))?;
        Ok(seconds / nodes as f64)
    })?;
    let [cozy, ours] = [&seconds_a_node[0], &seconds_a_node[1]];
    println!(
        "start, depth {}, 1 GiB table: {:.0} Mnps, {:.1} times the {:.0} Mnps of cozy-chess",
        tree.depth,
        1e-6 / ours.median(),
        ours.speed_over(cozy),
        1e-6 / cozy.median()
    );
    Ok(())
}

fn threads(context: &Context) -> Result<()> {
    for (hash, trees) in [(0, HEADLINE), (1024, HEADLINE.map(|tree| tree.at_depth(tree.depth + 1)))]
    {
        println!("--hash {hash}");
        let [one, two] = [1, 2].map(|threads| format!("--threads {threads} --hash {hash}"));
        let contenders =
            [("one thread", Contender::Plyforge(&one)), ("two", Contender::Plyforge(&two))];
        race(context, &trees, &contenders)?;
    }
    Ok(())
}

fn race(context: &Context, trees: &[Tree], contenders: &[(&str, Contender)]) -> Result<()> {
    ratios::race(context, trees, contenders, |contender, tree| contender.count(context, tree))
}

impl Contender<'_> {
    fn count(self, context: &Context, tree: Tree) -> Result<u64> {
        match self {
            Self::Library(name) => {
                let mut peer = Command::new(context.peer("perft")?);
                Ok(peer.args([name, &tree.depth.to_string(), tree.fen]).json::<Counted>()?.nodes)
            }
            Self::Plyforge(flags) => count_with(&context.product.cli(), flags, tree),
            Self::Stockfish => stockfish::count(tree),
        }
    }
}

/// What `plyforge perft` counts, `cli` being some build's program.
pub(super) fn count_with(cli: &Path, flags: &str, tree: Tree) -> Result<u64> {
    let mut perft = Command::new(cli);
    perft.args(["perft", &tree.depth.to_string(), "--json", "--fen", tree.fen]);
    Ok(perft.args(flags.split(' ')).json::<Counted>()?.nodes)
}

#[derive(Deserialize)]
struct Counted {
    nodes: u64,
}
