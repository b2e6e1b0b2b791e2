//! The files of a release for this system: a Python wheel and an archive.

mod notices;

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process::Run;
use crate::product::root;

/// Zig links against glibc 2.17, whatever this system has.
const TOOLS: [&str; 2] = ["maturin==1.17.3", "ziglang==0.15.2; sys_platform == 'linux'"];

const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "plyforge.bash"),
    ("elvish", "plyforge.elv"),
    ("fish", "plyforge.fish"),
    ("powershell", "_plyforge.ps1"),
    ("zsh", "_plyforge"),
];

const PAPERS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"];

#[derive(Debug)]
pub(crate) struct Release {
    pub(crate) wheel: PathBuf,
    pub(crate) archive: PathBuf,
    /// The one folder in the archive.
    pub(crate) name: String,
}

/// Fills `dist` in Cargo's `target` folder.
pub(crate) fn build(target: &Path) -> Result<Release> {
    let host = Command::new("rustc").args(["--print", "host-tuple"]).text()?.trim().to_owned();
    let (out, stage) = (target.join("dist"), tempfile::tempdir()?);
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    let name = format!("plyforge-{}-{host}", env!("CARGO_PKG_VERSION"));
    let (folder, notices) = (stage.path().join(&name), notices::of_dependencies(&host)?);
    let wheel = wheel(target, &host, &notices, &out)?;

    fill(&folder, &target.join(&host).join("release"))?;
    fs::write(folder.join(notices::FILE), notices)?;
    let (module, ending) = if cfg!(windows) { ("zipfile", "zip") } else { ("tarfile", "tar.gz") };
    let archive = out.join(format!("{name}.{ending}"));
    python().current_dir(&stage).args(["-m", module, "-c"]).arg(&archive).arg(&name).run()?;

    for file in [&wheel, &archive] {
        let name = file.file_name().unwrap_or_default().display();
        let line = format!("{}  {name}\n", plyforge_uci::sha256(file)?);
        fs::write(file.with_file_name(format!("{name}.sha256")), line)?;
        println!("{}", file.display());
    }
    Ok(Release { wheel, archive, name })
}

pub(crate) fn python() -> Command {
    Command::new(if cfg!(windows) { "python" } else { "python3" })
}

/// Installs packages in the virtual environment `folder`, and gives the folder of its programs.
pub(crate) fn pip_install(folder: &Path, packages: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
    python().args(["-m", "venv"]).arg(folder).run().context("this needs Python 3, with venv")?;
    let programs = folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let mut pip = Command::new(programs.join("pip"));
    pip.args(["install", "--quiet", "--disable-pip-version-check"]).args(packages).run()?;
    Ok(programs)
}

fn wheel(target: &Path, host: &str, notices: &str, out: &Path) -> Result<PathBuf> {
    let tools = pip_install(&target.join("dist-tools"), &TOOLS)?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([tools.clone()].into_iter().chain(env::split_paths(&path)))?;
    let mut maturin = Command::new(tools.join("maturin"));
    maturin.current_dir(root()).env("PATH", path).args(["build", "--release", "--locked"]);
    maturin.args(["--target", host, "--target-dir"]).arg(target).arg("--out").arg(out);
    if host.contains("linux") {
        maturin.args(["--zig", "--compatibility", "manylinux2014"]);
    }
    // A wheel takes its licences from beside pyproject.toml.
    fs::write(root().join(notices::FILE), notices)?;
    let built = maturin.run();
    fs::remove_file(root().join(notices::FILE))?;
    built?;
    Ok(fs::read_dir(out)?.next().context("maturin has made no wheel")??.path())
}

/// Lays out the archive's folder, with the programs that are in `built`.
fn fill(folder: &Path, built: &Path) -> Result<()> {
    for inner in ["completions", "docs", "man/man1"] {
        fs::create_dir_all(folder.join(inner))?;
    }
    for program in ["plyforge", "plyforge-engine"].map(|name| format!("{name}{EXE_SUFFIX}")) {
        fs::copy(built.join(&program), folder.join(&program))?;
    }
    for paper in PAPERS {
        fs::copy(root().join(paper), folder.join(paper))?;
    }
    for page in fs::read_dir(root().join("docs"))? {
        let page = page?;
        fs::copy(page.path(), folder.join("docs").join(page.file_name()))?;
    }
    let cli = built.join("plyforge");
    for (shell, file) in COMPLETIONS {
        let script = Command::new(&cli).args(["completions", shell]).text()?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    write_man_pages(&cli, &[], &folder.join("man/man1"))
}

/// The page of `command`, and those of the commands that its help lists.
fn write_man_pages(cli: &Path, command: &[&str], folder: &Path) -> Result<()> {
    let name = [&["plyforge"], command].concat().join("-") + ".1";
    fs::write(folder.join(name), Command::new(cli).arg("man").args(command).text()?)?;
    let help = Command::new(cli).args(command).arg("--help").text()?;
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = list.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut names = names.filter(|name| !["", "help"].contains(name));
    names.try_for_each(|name| write_man_pages(cli, &[command, &[name]].concat(), folder))
}
