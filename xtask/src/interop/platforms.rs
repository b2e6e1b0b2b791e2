//! The Windows build under Wine, and the ARM64 build under QEMU.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Result, ensure};

use super::Context;
use super::stand_ins::{quoted, write_script};
use super::tour::{Tour, kill};
use crate::process::{Run, cargo, program};
use crate::product::root;

/// Wine 8 lacks this library of Rust's, so its one function is forwarded to an older one.
const RANDOM_LIBRARY: &str = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n";

pub(super) fn run(context: &Context) -> Result<()> {
    println!("Windows:");
    let (wine, scratch) = (program("wine", "wine wine64")?, tempfile::tempdir()?);
    let prefix = format!("WINEPREFIX={}", context.product.target.join("wine").display());
    let in_wine = ["env", &prefix, "WINEDEBUG=-all"].map(OsString::from);
    let toured = windows(context, [&in_wine[..], &[wine.into()]].concat(), scratch.path());
    Command::new("env").args([&prefix, "wineserver", "--kill"]).exits_with(&[0, 1])?;
    toured?;
    println!("ARM64 Linux:");
    arm(context, scratch.path())
}

fn windows(context: &Context, mut words: Vec<OsString>, scratch: &Path) -> Result<()> {
    let gcc = program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")?;
    let (built, folder) =
        (build(context, "x86_64-pc-windows-gnu", &gcc)?, scratch.join("Program Files"));
    fs::create_dir(&folder)?;
    for name in ["plyforge.exe", "plyforge-engine.exe"] {
        fs::copy(built.join(name), folder.join(name))?;
    }
    fs::write(folder.join("random.def"), RANDOM_LIBRARY)?;
    let link = ["-shared", "-o", "bcryptprimitives.dll", "random.def"];
    Command::new(gcc).current_dir(&folder).args(link).run()?;

    // With a drive letter, backslashes and a space, and with no `.exe`.
    let spelt = |name: &str| format!("Z:{}", folder.join(name).display()).replace('/', "\\");
    words.push(folder.join("plyforge.exe").into());
    let tour = Tour::new(words, spelt("plyforge-engine"))?;
    tour.take(&context.product)?;

    let refused = tour.command("profile --engine ENGINE").exits_with(&[3])?.stderr;
    ensure!(String::from_utf8_lossy(&refused).contains("Linux"), "`profile` gives no reason");

    // This engine leaves a helper running that would never end.
    let helper = format!("start \"\" /b \"{}\" job run endless", spelt("plyforge.exe"));
    let wrapper = format!("@{helper} >nul 2>nul <nul\r\n@\"{}\"\r\n", spelt("plyforge-engine.exe"));
    fs::write(tour.folder.path().join("wrapper.bat"), wrapper)?;
    tour.command("job new endless perft 14 --units 20 --threads 1 --hash 0").text()?;
    let words = "match wrapper.bat ENGINE -autosaveinterval 0";
    let playing = tour.start_match(words, 1)?;
    ensure!(helper_comes_to(true)?, "the helper has not started");
    kill(playing)?;
    ensure!(helper_comes_to(false)?, "an engine's helper outlives a match that is killed");
    tour.command(&format!("{words} --nodes 2000 -rounds 4")).text()?;
    ensure!(helper_comes_to(false)?, "an engine's helper outlives a match");
    println!("  ok: what an engine starts ends with the match, however that ends");
    Ok(())
}

/// Whether the helper is running, or is gone, within a few seconds.
fn helper_comes_to(is_running: bool) -> Result<bool> {
    for _ in 0..50 {
        let mut find = Command::new(program("pgrep", "procps")?);
        let found = find.args(["--full", r"plyforge\.exe job run endless"]).exits_with(&[0, 1])?;
        if found.status.success() == is_running {
            return Ok(true);
        }
        thread::sleep(Duration::from_millis(100));
    }
    Ok(false)
}

fn arm(context: &Context, scratch: &Path) -> Result<()> {
    let gcc = program("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")?;
    let (qemu, built) =
        (program("qemu-aarch64", "qemu-user")?, build(context, "aarch64-unknown-linux-gnu", &gcc)?);
    // The kernel starts no ARM program, so each is a script that calls QEMU.
    let [cli, engine] = ["plyforge", "plyforge-engine"].map(|name| {
        let [qemu, binary] = [&qemu, &built.join(name)].map(|path| quoted(path));
        let script = scratch.join(name);
        write_script(&script, &format!("exec {qemu} -L /usr/aarch64-linux-gnu {binary} \"$@\""))
            .map(|()| script)
    });
    let tour = Tour::new(vec![cli?.into()], engine?.display().to_string())?;
    ensure!(tour.command("--version").text()?.contains("neon"), "its back end is not NEON");
    tour.take(&context.product)
}

/// The folder of the release build for another system.
fn build(context: &Context, triple: &str, linker: &Path) -> Result<PathBuf> {
    let target = &context.product.target;
    if context.product.may_build {
        Command::new("rustup").args(["--quiet", "target", "add", triple]).run()?;
        let mut build = cargo();
        build.current_dir(root()).args(["build", "--release", "--package", "plyforge", "--quiet"]);
        build.arg("--config").arg(format!("target.{triple}.linker = '{}'", linker.display()));
        build.args(["--target", triple, "--target-dir"]).arg(target).run()?;
    }
    Ok(target.join(triple).join("release"))
}
