#![cfg(unix)]

use crate::speed::{SUITE, plyforge_with_tool};
use crate::support::Ran;

/// Profiles our engine with this script in place of perf. `cargo xtask interop` uses the real one.
fn profile(perf: Option<&str>, more: &[&str]) -> Ran {
    plyforge_with_tool("perf", perf, &[&["profile", "--suite", SUITE], more].concat())
}

#[test]
fn a_missing_perf_names_its_package() {
    profile(None, &[]).exits(3).complains("apt-get install linux-perf");
}

#[test]
fn a_forbidden_perf_says_what_allows_it() {
    let perf = "echo 'No permission to enable cpu-clock:u event.' >&2; exit 255";
    profile(Some(perf), &[]).exits(3).complains("kernel.perf_event_paranoid");
}

#[test]
fn a_perf_that_fails_otherwise_shows_its_words() {
    let perf = "echo 'WARNING: perf not found for kernel 6.8' >&2; exit 2";
    profile(Some(perf), &[]).exits(3).complains("perf not found for kernel 6.8");
}

#[test]
fn standard_output_holds_one_document() {
    profile(None, &["--json", "--svg", "-"]).exits(2).complains("both need standard output");
}
