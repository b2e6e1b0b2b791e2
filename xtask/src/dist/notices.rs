//! The licences of the crates in the programs, most of which must go with any copy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use crate::process::{Run, cargo};
use crate::product::root;

pub(super) const FILE: &str = "LICENSE-THIRD-PARTY";

#[derive(Debug, Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Debug, Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

/// Each crate with its licence and its source, and then each text once.
pub(super) fn of_dependencies(host: &str) -> Result<String> {
    let ask = |words: &str| cargo().current_dir(root()).args(words.split(' ')).arg(host).text();
    let tree = ask("tree --locked --package plyforge --edges normal --prefix none --target")?;
    let linked = BTreeSet::from_iter(tree.lines());
    let metadata = ask("metadata --locked --format-version 1 --filter-platform")?;

    let (mut notices, mut texts) = (String::new(), BTreeMap::<_, Vec<_>>::new());
    for package in serde_json::from_str::<Metadata>(&metadata)?.packages {
        // The lines of our own crates and of macros say more, and so match none.
        let name = format!("{} v{}", package.name, package.version);
        if !linked.contains(name.as_str()) {
            continue;
        }
        let [license, source] =
            [package.license, package.repository].map(Option::unwrap_or_default);
        notices += &format!("{name}: {license}, {source}\n");
        let folder = package.manifest_path.with_file_name("");
        // zstd-sys holds the C library.
        for file in [folder.join("zstd"), folder].iter().flat_map(fs::read_dir).flatten() {
            let (file, starts) = (file?, ["LICENSE", "LICENCE", "COPYRIGHT", "NOTICE"]);
            let file_name = file.file_name().to_string_lossy().to_uppercase();
            if starts.iter().any(|start| file_name.starts_with(start)) && file.path().is_file() {
                texts.entry(fs::read_to_string(file.path())?).or_default().push(name.clone());
            }
        }
    }
    for (text, names) in texts {
        notices += &format!("\n======== {}\n\n{text}", names.join(", "));
    }
    Ok(notices)
}
