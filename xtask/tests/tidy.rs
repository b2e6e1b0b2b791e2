//! Holds the workspace to what its docs say of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The packages under `[dependencies]` in a crate's manifest.
fn dependencies(folder: &Path) -> BTreeSet<String> {
    let manifest = read(folder.join("Cargo.toml"));
    let tables = manifest.split("\n[").filter(|table| {
        table.starts_with("dependencies]")
            || table.lines().next().unwrap().ends_with(".dependencies]")
    });
    let names = tables.flat_map(|table| table.lines().skip(1)).filter(|line| !line.is_empty());
    names.map(|line| line.split(['.', ' ']).next().unwrap().to_owned()).collect()
}

#[test]
fn crates_use_what_the_architecture_page_says() {
    let page = read("docs/architecture.md");
    for folder in entries("crates").into_iter().filter(|folder| !folder.ends_with("cli")) {
        let start = format!("| `{}` |", folder.file_name().unwrap().display());
        let row = page.lines().find(|line| line.starts_with(&start));
        let uses = row.unwrap_or_else(|| panic!("no row starts with {start}")).split('|').nth(3);
        let stated = uses.unwrap().split(',').map(str::trim).filter(|&name| name != "nothing");
        let actual = dependencies(&folder);
        let ours = actual.iter().filter_map(|name| name.strip_prefix("plyforge-"));
        assert_eq!(BTreeSet::from_iter(ours), BTreeSet::from_iter(stated), "{start}");
    }
}

#[test]
fn the_chess_libraries_stay_light() {
    for name in ["bitboard", "movegen", "notation", "rules"] {
        let used = dependencies(&root().join("crates").join(name));
        assert!(["clap", "rayon", "serde"].iter().all(|&heavy| !used.contains(heavy)), "{name}");
    }
}

#[test]
fn the_readme_lists_every_page_and_no_link_is_broken() {
    let readme = read("README.md");
    for page in entries("docs") {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(readme.contains(&link), "the README lacks {link}");
    }
    for page in entries("docs").into_iter().chain([root().join("README.md")]) {
        let text = read(&page);
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let exists = link.contains("://") || page.with_file_name(link).exists();
            assert!(exists, "{} links to {link}", page.display());
        }
    }
}

fn rust_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for path in entries(folder) {
        if path.is_dir() {
            rust_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
}

#[test]
fn no_file_of_tests_is_empty() {
    let mut files = Vec::new();
    let folders = entries("crates").into_iter().map(|folder| folder.join("tests"));
    folders.filter(|folder| folder.is_dir()).for_each(|folder| rust_files(&folder, &mut files));
    assert!(!files.is_empty());
    for file in files {
        let is_code = |line: &str| !line.is_empty() && !line.starts_with("//");
        assert!(read(&file).lines().any(is_code), "{} holds no code", file.display());
    }
}
