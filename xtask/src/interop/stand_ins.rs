//! Programs that stand in for a user's engine.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use crate::process::{Run, cargo};
use crate::product::root;

/// The move generator with planted faults.
pub(super) fn faulty(context: &Context) -> Result<PathBuf> {
    let target = &context.product.target;
    if context.product.may_build {
        let mut build = cargo();
        build.current_dir(root()).args(["build", "--quiet", "--release"]);
        // Naming the CLI too gives the libraries the features that they were already built with.
        build.args(["--package", "plyforge", "--package", "plyforge-verify"]);
        build.args(["--example", "faulty", "--target-dir"]).arg(target).run()?;
    }
    let path = target.join(format!("release/examples/faulty{EXE_SUFFIX}"));
    ensure!(path.is_file(), "{} has not been built", path.display());
    Ok(path)
}

/// A path as one word of a `CMD`.
pub(super) fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}

/// Writes a shell script that can be run.
pub(super) fn write_script(path: &Path, body: &str) -> Result<()> {
    fs::write(path, format!("#!/bin/sh\n{body}\n"))?;
    Command::new("chmod").arg("+x").arg(path).run()
}
