//! The commands of the README and docs/, each page's in order, in a folder with the files that
//! they name.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Result, ensure};

use super::Context;
use super::stand_ins::{faulty, quoted, write_script};
use crate::process::{Run, program};
use crate::product::root;
use crate::trials::git;

/// A command that is still at work after so many seconds is interrupted, and has passed.
const PATIENCE: &str = "1.5";
const STILL_AT_WORK: i32 = 124;

/// Other parts run these with a cluster, or they are tasks themselves. Only their flags are checked.
const TOO_DEMANDING: [&str; 2] = ["--slurm", "cargo xtask"];

const OPENING: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";
const GAMES: &str = "[White \"dev\"]\n[Black \"base\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n";

pub(super) fn run(context: &Context) -> Result<()> {
    let mut pages = vec![root().join("README.md")];
    for entry in fs::read_dir(root().join("docs"))? {
        pages.push(entry?.path());
    }
    let (mut ran, mut parsed, mut faults) = (0, 0, Vec::new());
    for page in pages {
        let folder = tempfile::tempdir()?;
        furnish(context, folder.path())?;
        for mut command in commands(&fs::read_to_string(&page)?) {
            if TOO_DEMANDING.iter().any(|words| command.contains(words)) {
                command = command.replace("cargo xtask", &quoted(&env::current_exe()?)) + " --help";
                parsed += 1;
            } else {
                ran += 1;
            }
            faults.extend(try_out(context, folder.path(), &command).err().map(|it| it.to_string()));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    ensure!(ran > 30, "only {ran} commands were found");
    println!("{ran} documented commands run, and {parsed} more have the right flags");
    Ok(())
}

/// The lines of a page's shell blocks that call the product or a task, without their comments.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", "");
    let blocks = page.split("```").skip(1).step_by(2);
    let blocks = blocks.filter(|block| block.starts_with("sh\n") || block.starts_with("console\n"));
    let lines = blocks.flat_map(str::lines).map(|line| line.trim_start_matches("$ "));
    let ours = lines.filter(|line| line.starts_with("plyforge") || line.starts_with("cargo xtask"));
    ours.map(|line| line.split_once("  # ").map_or(line, |(code, _)| code).to_owned()).collect()
}

fn try_out(context: &Context, folder: &Path, command: &str) -> Result<()> {
    // A later command may need the file that one saves.
    let patience = if command.contains("--save") { "300" } else { PATIENCE };
    let release = context.product.target.join("release");
    let path = format!("{}:{}:/usr/games", release.display(), env::var("PATH")?);
    let mut shell = Command::new(program("timeout", "coreutils")?);
    shell.args(["--foreground", "--signal=INT", patience, "sh", "-c", &format!("exec {command}")]);
    shell
        .current_dir(folder)
        .env("PATH", path)
        .env("PLYFORGE_CACHE", folder.join("cache"))
        .stdin(Stdio::null());
    // 1 is a finding, as when the engine is the faulty one.
    shell.exits_with(&[0, 1, STILL_AT_WORK]).map(drop)
}

fn furnish(context: &Context, folder: &Path) -> Result<()> {
    for name in ["old", "new", "base", "old-engine", "new-engine", "my-engine"] {
        write_script(
            &folder.join(name),
            &format!("exec {} \"$@\"", quoted(&context.product.engine())),
        )?;
    }
    // A repository of two commits, in which `make` builds an engine.
    fs::write(folder.join("Makefile"), "$(EXE):\n\tcp base $@\n")?;
    fs::write(folder.join(".gitignore"), "/*\n")?;
    for words in [
        "init --initial-branch main",
        "add --force Makefile base",
        "commit --message First",
        "tag v1.0",
        "commit --allow-empty --message Second",
    ] {
        git(folder, &Vec::from_iter(words.split(' ')))?;
    }
    // An engine with a margin to tune.
    let margin = "/^uciok/i option name Margin type spin default 50 min 0 max 100";
    let engine = quoted(&context.product.engine());
    write_script(&folder.join("engine"), &format!("{engine} \"$@\" | sed -u '{margin}'"))?;
    let faulty = faulty(context)?;
    write_script(
        &folder.join("mine"),
        &format!("exec {} uci king-shields-itself", quoted(&faulty)),
    )?;
    for inner in ["target/release/examples", "bench-suites/search"] {
        fs::create_dir_all(folder.join(inner))?;
    }
    fs::copy(faulty, folder.join("target/release/examples/faulty"))?;
    fs::copy(root().join("crates/eval/built-in.nnue"), folder.join("new.nnue"))?;
    for (names, text) in [
        (&["book.epd", "timeouts.fen", "UHO_4060_v4.epd"][..], format!("{OPENING}\n")),
        (&["wac.epd"], "kbK5/pp6/1P6/8/8/8/8/R7 w - - bm Ra6;\n".to_owned()),
        (&["perftsuite.epd"], format!("{OPENING} ;D1 20\n")),
        (&["games.pgn", "games.pgn.zst", "openings.pgn"], GAMES.to_owned()),
        (&["partien.pgn"], "1. Sf3 Sf6 *\n".to_owned()),
    ] {
        names.iter().try_for_each(|name| fs::write(folder.join(name), &text))?;
    }
    Ok(())
}
