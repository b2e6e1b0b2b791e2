//! Installing from a git address and from the packages, and using the libraries from outside.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use crate::process::{Run, cargo};
use crate::product::{Product, root};
use crate::timing::{interleave, timed};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const OUTSIDE_PROGRAM: &str = r#"
fn main() {
    let start = plyforge_movegen::Position::START;
    let moves = plyforge_notation::read_moves(&start, "f3 e5 g4 Qh4", Default::default()).unwrap();
    let mut game = plyforge_rules::Game::new(start);
    moves.into_iter().for_each(|mv| assert!(game.play(mv).is_ok()));
    assert!(game.position().is_checkmate() && game.outcome().is_some());
}
"#;

pub(super) fn run(context: &Context) -> Result<()> {
    // Outside the workspace, whose manifest and settings Cargo would otherwise find.
    let scratch = tempfile::tempdir()?;
    let (scratch, target) = (scratch.path(), &context.product.target);
    // The installs share our target folder for its third-party crates, and so take our binaries.
    let ordinary = scratch.join("ordinary");
    fs::copy(context.product.cli(), &ordinary)?;
    let install = |name: &str, source: &[&str]| {
        let mut install = cargo();
        install.current_dir(scratch).args(["install", "--quiet", "--locked", "--root", name]);
        install.args(source).arg("--target-dir").arg(target).text()?;
        try_out(&scratch.join(name).join("bin"), &ordinary)
    };

    println!("from git:");
    let address = format!("file://{}", commit_working_tree(target)?.display());
    install("from-git", &["--git", &address, "plyforge"])?;

    println!("from the packages:");
    unpack_packages(target, scratch)?;
    let package = format!("plyforge-{VERSION}");
    // The package's lock file expects our crates in the registry. This changes nothing else in it.
    cargo().current_dir(scratch.join(&package)).args(["tree", "--quiet"]).text()?;
    install("from-packages", &["--path", &package])?;
    use_libraries(target, &scratch.join("outside"))?;
    Product::of_working_tree(true).map(drop)
}

/// A repository of its own, so that what is not yet committed is tested too.
fn commit_working_tree(target: &Path) -> Result<PathBuf> {
    let repository = target.join("install.git");
    Command::new("git").args(["init", "--quiet", "--bare"]).arg(&repository).run()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(root()).arg("--git-dir").arg(&repository).arg("--work-tree=.");
        git.args(["-c", "user.name=xtask", "-c", "user.email=xtask@localhost"])
            .args(arguments)
            .run()
    };
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message=Install"])?;
    Ok(repository)
}

/// Unpacks each package into `folder`, where it then stands in for the registry's.
fn unpack_packages(target: &Path, folder: &Path) -> Result<()> {
    let mut package = cargo();
    package.current_dir(root()).args(["package", "--workspace", "--no-verify", "--allow-dirty"]);
    package.args(["--locked", "--quiet", "--target-dir"]).arg(target).text()?;
    let mut patches = "[patch.crates-io]\n".to_owned();
    for entry in fs::read_dir(target.join("package"))? {
        let (file, ending) = (entry?.path(), format!("-{VERSION}.crate"));
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(&ending));
        let Some(name) = name else { continue };
        Command::new("tar").current_dir(folder).args(["-xzmf"]).arg(&file).run()?;
        if name.starts_with("plyforge-") {
            writeln!(patches, "{name}.path = '{name}-{VERSION}'")?;
        }
    }
    // With our profile, the third-party crates need no second build.
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    patches += &manifest[manifest.find("[profile.release]").unwrap_or(manifest.len())..];
    fs::create_dir(folder.join(".cargo"))?;
    Ok(fs::write(folder.join(".cargo/config.toml"), patches)?)
}

/// Uses the programs in `bin` from an empty folder, with nothing else on the path.
pub(super) fn try_out(bin: &Path, ordinary: &Path) -> Result<()> {
    let (installed, empty) = (bin.join("plyforge"), tempfile::tempdir()?);
    let run = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command.current_dir(&empty).env("PATH", bin).args(arguments.split(' ')).text()
    };
    for arguments in [
        "suite --max-depth 5",
        "verify --engine plyforge-engine --time 1s",
        "match plyforge-engine plyforge-engine --nodes 100 -rounds 4",
    ] {
        run(&installed, arguments)?;
    }
    let version = run(&installed, "--version")?;
    ensure!(version == run(ordinary, "--version")?, "it has another back end: {version}");
    for work in ["perft 7 --hash 0 --threads 1", "bench --depth 9"] {
        let time = |program: &&Path| Ok(timed(|| run(program, work))?.1);
        let times = interleave(11, &[installed.as_path(), ordinary], time)?;
        println!(
            "  {work}: {:.2} times the ordinary build's speed",
            times[0].speed_over(&times[1])
        );
    }
    Ok(())
}

fn use_libraries(target: &Path, folder: &Path) -> Result<()> {
    let mut manifest = "[package]\nname = 'outside'\nedition = '2024'\n[dependencies]\n".to_owned();
    for name in ["movegen", "notation", "rules"] {
        writeln!(manifest, "plyforge-{name} = '{VERSION}'")?;
    }
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/main.rs"), OUTSIDE_PROGRAM)?;
    cargo().current_dir(folder).args(["run", "--quiet", "--target-dir"]).arg(target).text()?;
    let tree = cargo().current_dir(folder).args(["tree", "--quiet"]).text()?;
    let heavy = ["clap", "rayon", "serde"].into_iter().find(|name| tree.contains(name));
    ensure!(heavy.is_none(), "the libraries bring in {heavy:?}:\n{tree}");
    println!("a crate that uses movegen, notation and rules runs, with no clap, rayon or serde");
    Ok(())
}
