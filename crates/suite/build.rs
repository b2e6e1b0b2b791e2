//! Finds the built-in suites. A package holds them through a link, which git on Windows checks out
//! as a plain file.

use std::path::Path;

fn main() {
    let top = if Path::new("bench-suites").is_dir() { "." } else { "../.." };
    println!("cargo::rerun-if-changed=build.rs\ncargo::rustc-env=SUITES_IN={top}");
}
