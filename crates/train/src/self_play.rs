//! Fills a folder with files of games. Each file depends on its settings alone, so a run can be
//! stopped, resumed or extended, on any number of threads, and give the same bytes.

mod player;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plyforge_search::{Evaluation, Network};
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use self::player::Player;
use crate::data::{self, PlaySettings, Shard};
use crate::{files, progress};

const GAMES_IN_A_FILE: u32 = 250;

/// Play the engine against itself, and keep the games
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Where the games go. Those already there are kept, and not played again
    folder: PathBuf,
    /// How many games the folder should hold, rounded up to whole files of 250
    #[arg(long)]
    games: u32,
    /// No iteration of a search starts after this many nodes
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    nodes: u32,
    /// Decides the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play with this network, not the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play with the classical evaluation
    #[arg(long, conflicts_with = "network")]
    classical: bool,
    /// How many games to play at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let Args { folder, seed, nodes, .. } = args;
    let network = match &args.network {
        Some(path) => Some(files::read(path, Network::MOST_BYTES, Network::from_bytes)?),
        None => (!args.classical).then(Network::built_in),
    };
    let checksum = network.as_ref().map_or(0, Network::checksum);
    let settings = |number| PlaySettings { seed: *seed, number, nodes: *nodes, network: checksum };
    let evaluation = network.map_or(Evaluation::Classical, Evaluation::Network);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;

    let (files, mut missing) = (args.games.div_ceil(GAMES_IN_A_FILE), Vec::new());
    for settings in (0..files).map(settings) {
        let path = data::path_of(folder, settings.number);
        if path.exists() {
            let found = data::read_file(&path)?.settings;
            ensure!(
                found == settings,
                "{} was played with {found}, not {settings}",
                path.display()
            );
        } else {
            missing.push(settings);
        }
    }

    let progress = progress(missing.len() as u64 * u64::from(GAMES_IN_A_FILE), "games");
    let play_file = |&settings: &PlaySettings| {
        let mut player = Player::new(settings, evaluation.clone())?;
        let games = (0..GAMES_IN_A_FILE).map(|_| player.play_game());
        let games = games.inspect(|_| progress.inc(1)).collect();
        files::write(&data::path_of(folder, settings.number), &Shard { settings, games }.to_bytes())
    };
    let threads = ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from));
    threads.build()?.install(|| missing.iter().par_bridge().try_for_each(play_file))?;
    drop(progress);
    println!("{} has {files} files of games, {} of them new", folder.display(), missing.len());
    Ok(())
}
