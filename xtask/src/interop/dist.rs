//! The wheel and the archive, installed where there is no Rust.

use anyhow::{Result, ensure};

use super::tour::Tour;
use super::{Context, install};
use crate::dist::{self, Release};
use crate::process::Run;

pub(super) fn run(context: &Context) -> Result<()> {
    let Release { wheel, archive, name } = dist::build(&context.product.target)?;
    let (scratch, ordinary) = (tempfile::tempdir()?, context.product.cli());

    println!("from the wheel:");
    install::try_out(&dist::pip_install(&scratch.path().join("venv"), &[wheel])?, &ordinary)?;

    println!("from the archive:");
    let unpack = "import shutil, sys; shutil.unpack_archive(*sys.argv[1:])";
    dist::python().args(["-c", unpack]).arg(archive).arg(scratch.path()).run()?;
    let folder = scratch.path().join(name);
    for file in ["completions/_plyforge", "man/man1/plyforge-pgn-check.1", "LICENSE-THIRD-PARTY"] {
        ensure!(folder.join(file).metadata().is_ok_and(|it| it.len() > 100), "it lacks {file}");
    }
    install::try_out(&folder, &ordinary)?;
    let (cli, engine) = (folder.join("plyforge"), folder.join("plyforge-engine"));
    Tour::new(vec![cli.into()], engine.display().to_string())?.take(&context.product)
}
