//! Input past each limit of docs/limits.md, with 1 GiB of memory and a second of processor time.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use crate::process::{Run, program};

const KINGS: &str = "k7/8/8/8/8/8/8/7K w - -";

/// A shell command, its exit code, and words of its refusal. `$p` is the CLI, and `$e` the engine.
const CASES: &[(&str, i32, &str)] = &[
    ("$p perft 65", 2, "64"),
    ("$p perft 1 --threads 1025", 2, "1024"),
    ("$p perft 9 --unique --hash 0 --memory 16", 2, "16 MiB"),
    ("$p perft 9 --unique --memory 4096", 2, "4096 MiB"),
    ("$p perft 64 --unique", 2, "raise --memory"),
    ("$p suite huge.epd", 2, "256 MiB"),
    ("$p suite huge.epd.gz", 2, "256 MiB"),
    ("(printf 'PK\\003\\004'; yes) | $p solve -", 2, "64 MiB"),
    ("$p suite huge.yaml", 2, "16 MiB"),
    ("$p suite nested.yaml", 2, "limit of 64"),
    ("$p suite aliases.yaml", 2, "aliases"),
    ("$p solve huge.epd.gz", 2, "64 MiB"),
    ("$p pgn check nested.pgn", 1, "256"),
    ("$p pgn check tags.pgn", 1, "256"),
    ("$p pgn check huge.epd.gz", 2, "8 MiB"),
    ("(echo '1. e4 {'; yes) | $p pgn check -", 2, "8 MiB"),
    ("yes | tr -d '\\n' | $p winnable -", 2, "64 KiB"),
    ("$p analyse --engine 'cat /dev/zero'", 3, "1 MiB"),
    ("$p analyse --engine yes", 3, "100000 lines"),
    ("$p analyse --depth 201", 2, "200"),
    ("$p analyse --mate 101", 2, "100"),
    ("head -c 2000000 /dev/zero | $e", 0, "1 MiB"),
    ("echo setoption name Threads value 513 | $e", 0, "512"),
    ("echo setoption name EvalFile value huge.epd | $e", 0, "1 MiB"),
    ("$p match $e $e -openings file=huge.epd", 2, "256 MiB"),
    ("$p match $e $e -openings file=huge.epd.gz", 2, "256 MiB"),
    ("$p match -config file=huge.epd", 2, "256 MiB"),
    ("$p match $e $e -concurrency 4097", 2, "4096"),
    ("$p match $(yes -- \"-engine cmd=$e\" | head -n 501) --nodes 1", 2, "500"),
    ("$p elo --wld 1,2,3 --elo0 0 --elo1 231", 2, "230"),
    ("$p bench --baseline huge.epd.gz", 2, "64 MiB"),
    ("$p bench --depth 251", 2, "250"),
    ("$p job new many match $e $e -rounds 1000001 --batch 1", 2, "1000000"),
    ("$p job new deep perft 13 --ply 6", 2, "2000000"),
    ("$p job status huge-job", 2, "1 GiB"),
    ("$p job run huge-job --retries 1001", 2, "1000"),
];

pub(super) fn run(context: &Context) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_files(folder.path())?;
    let mut faults = Vec::new();
    for &(command, code, words) in CASES {
        let mut capped = Command::new(program("prlimit", "util-linux")?);
        capped.args(["--as=1073741824", "--cpu=1", "sh", "-c", command]).current_dir(&folder);
        capped.env("p", context.product.cli()).env("e", context.product.engine());
        // The cap is on addresses, of which the allocator reserves 64 MiB for each core.
        let ran = capped.env("MALLOC_ARENA_MAX", "2").output()?;
        let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        if ran.status.code() != Some(code) || !printed.contains(words) {
            faults.push(format!("{command}: {}: {printed:.300}", ran.status));
        }
    }
    ensure!(faults.is_empty(), "these were not refused in time:\n{}", faults.join("\n"));
    println!("{} inputs past a limit are each refused by name", CASES.len());
    Ok(())
}

fn write_files(folder: &Path) -> Result<()> {
    let write = |name: &str, text: &str| fs::write(folder.join(name), text);
    let (yaml, case) = ("version: 1\ncases:\n", format!("fen: {KINGS}, counts: {{1: 3}}"));
    write("huge.yaml", &(yaml.to_owned() + &format!("- {{{case}}}\n").repeat(400_000)))?;
    write("nested.yaml", &(yaml.to_owned() + &"[".repeat(1 << 20)))?;
    let first = format!("{yaml}- &a {{{case}, note: {}}}\n", "x".repeat(1 << 20));
    write("aliases.yaml", &(first + &"- *a\n".repeat(10_000)))?;
    write("nested.pgn", &("1. e4 ".to_owned() + &"(1. d4 ".repeat(100_000)))?;
    write("tags.pgn", &(0..100_000).map(|tag| format!("[T{tag} \"\"]\n")).collect::<String>())?;

    // The large files cost little: a gzip file may be many joined, and the others are mostly holes.
    write("huge.epd", &format!("{KINGS} ;D1 3\n").repeat(100_000))?;
    let packed = Command::new("gzip").arg("-c").arg(folder.join("huge.epd")).exits_with(&[0])?;
    fs::write(folder.join("huge.epd.gz"), packed.stdout.repeat(700))?;
    fs::create_dir(folder.join("huge-job"))?;
    for name in ["huge.epd", "huge-job/job.json"] {
        File::options().create(true).append(true).open(folder.join(name))?.set_len(2 << 30)?;
    }
    Ok(())
}
