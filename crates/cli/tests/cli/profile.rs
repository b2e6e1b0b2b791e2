#![cfg(unix)]

use crate::speed::{SUITE, assert_steady, mock, plyforge_with_tool};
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

/// Runs the engine, notes a time that lies within one of its searches, and reports samples of that
/// time: 30 in `search` and, but for an engine that is told `slow=1`, 10 in `evaluate`.
const PERF: &str = r#"PATH=/usr/bin:/bin; command=$1
while [ $# != 0 ]; do
  case $1 in --output=*) data=${1#*=} ;; --input) data=$2 ;; *srcline) lines=1 ;; --) shift; break ;; esac
  shift
done
if [ "$command" = record ]; then
  case "$*" in *slow=1*) echo 90 ;; *) echo 10 ;; esac > "$data.count"
  exec "$@" "stamp=$data"
fi
samples() {
  for _ in $(seq "$1"); do
    if [ -n "$lines" ]; then printf ' %s: 1\n  %s.c:7\n' "$time" "$2"
    else printf ' %s: \n\t1 %s.isra.0 (/e)\n\t2 think (/e)\n\n' "$time" "$2"; fi
  done
}
time=$(cat "$data"); samples 30 search; samples "$(cat "$data.count")" evaluate"#;

#[cfg(target_os = "linux")]
#[test]
fn one_engine_is_shown_by_function_and_by_line() {
    let ran = profile(Some(PERF), &["--engine", &mock(""), "--time", "200ms"]).exits(0);
    assert_steady("profile", &ran.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn the_function_that_has_grown_comes_first() {
    let (base, new) = (mock(""), mock("slow=1"));
    // Each round has time for one search, of 1,000 nodes.
    let both = [&base, &new, "--time", "1ns"];
    let found = profile(Some(PERF), &[&both[..], &["--json"]].concat()).exits(0).json();
    let grown = &found["functions"][0];
    let change = grown["change"].as_f64().unwrap() / grown["base"].as_f64().unwrap();
    assert!(grown["name"] == "evaluate" && (change - 8.0).abs() < 1e-9, "{found}");
    assert_steady("differential", &profile(Some(PERF), &both).exits(0).stdout);
    profile(Some(PERF), &[&both[..], &["--svg", "-"]].concat()).exits(0).prints("evaluate (720");

    let slower = ["compare", &base, &mock("slow=1 pause=0.1"), "--suite", SUITE, "--time", "1ms"];
    plyforge_with_tool("perf", Some(PERF), &slower).exits(1).prints("evaluate +");
}
