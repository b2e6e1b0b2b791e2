//! `plyforge suite`.

use std::fs;

use tempfile::TempDir;

use crate::support::{ENGINE, Ran, plyforge, plyforge_in, plyforge_reading};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// Two cases with one name, of which the second has a wrong count.
const TWINS: &str = "FEN ;id \"a <b>\" ;D1 20 ;D2 400\nFEN ;id \"a <b>\" ;D2 401 ;D3 8902\n";
/// Black has 20 replies to 1. e4, and White 600 to those.
const REPLAY: &str = "\
version: 2
cases:
- fen: FEN
  moves: g1f3 g8f6 f3g1 f6g8 e2e4
  before: [{fen: FEN, moves: d2d4, depth: 1}]
  counts: {2: 600}
";

/// A folder with these files, in which `FEN` stands for the start position.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("FEN", START)).unwrap();
    }
    folder
}

fn suite(folder: &TempDir, arguments: &[&str]) -> Ran {
    plyforge_in(folder, [&["suite"], arguments].concat())
}

fn engine() -> String {
    shlex::try_quote(ENGINE).unwrap().into_owned()
}

#[test]
fn a_wrong_count_is_reported_in_every_form() {
    let folder = folder(&[("mine.epd", TWINS)]);
    let run = |flags: &[&str]| {
        let always = ["mine.epd", "--max-depth", "2", "--backend", "portable"];
        suite(&folder, &[&always, flags].concat()).exits(1).stdout
    };
    let times = vec![
        (r" in .* at .* \(", " in TIME at RATE ("),
        (r#"(time="|"seconds": )[0-9.e-]+"#, "${1}0"),
    ];
    insta::with_settings!({filters => times}, {
        insta::assert_snapshot!("text", run(&[]));
        insta::assert_snapshot!("json", run(&["--json"]));
        insta::assert_snapshot!("junit", run(&["--junit", "-"]));
    });
}

#[test]
fn the_built_in_suites_run_by_default_and_from_their_folder() {
    let quick = ["suite", "--json", "--max-nodes", "1000"];
    let built_in = plyforge(quick).exits(0).json();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench-suites");
    let ran = plyforge(quick.into_iter().chain([path])).exits(0);
    assert_eq!(ran.complains("belongs to `plyforge bench`").json()["passed"], built_in["passed"]);
    plyforge(["suite", &format!("{path}/search")]).exits(2).complains("no case");
}

#[test]
fn every_bad_line_of_every_file_is_named() {
    let folder = folder(&[
        ("a.csv", "kiwipete,48,2040\nFEN,20\nFEN,4865609\nFEN,20,400,8,902\n"),
        ("b.epd", "FEN ;D1 20\nFEN ;D1 twenty\n"),
        ("c.epd", "# Nothing yet\n"),
    ]);
    let ran = suite(&folder, &["a.csv", "b.epd", "c.epd"]).exits(2);
    insta::assert_snapshot!("bad_lines", ran.stderr);
}

#[test]
fn a_row_named_with_a_comment_mark_is_checked() {
    let table = "name,fen,d1,nodes/s\n\"two\nlines\",FEN,20,5e6\n#1,FEN,21,5e6\n";
    suite(&folder(&[("a.csv", table)]), &["a.csv"]).exits(1).prints("a.csv:4: #1, depth 1");
}

#[test]
fn a_wrong_count_in_a_subfolder_is_found() {
    let folder = folder(&[
        ("a.epd", "FEN ;D1 20"),
        ("README.md", "Suites"),
        (".git/config", "[core]"),
        ("more/deeper/a.epd", "FEN ;D1 21"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("more/up")).unwrap();
    let run = suite(&folder, &[".", "--json"]).exits(1).json();
    assert_eq!([&run["passed"], &run["failed"]], [1, 1]);
    suite(&folder, &[".", "--junit", "-"]).exits(1).prints(r#"classname="a.epd (2)""#);
}

#[test]
fn the_format_may_be_given() {
    let yaml = format!("{{version: 1, cases: [{{fen: {START}, counts: {{1: 20}}}}]}}");
    plyforge_reading(yaml.clone(), ["suite", "-"]).exits(2);
    plyforge_reading(yaml, ["suite", "-", "--format", "yaml"]).exits(0).prints("1 passed");
}

#[test]
fn a_junit_report_replaces_only_another() {
    let folder = folder(&[("a.epd", "FEN ;D1 20"), ("b.epd", "FEN ;D2 400")]);
    suite(&folder, &["--junit", "a.epd", "b.epd"]).exits(2).complains("a.epd");
    suite(&folder, &["a.epd", "--junit", "a.epd"]).exits(2).complains("a.epd");
    assert_eq!(fs::read_to_string(folder.path().join("a.epd")).unwrap(), format!("{START} ;D1 20"));
    for _ in 0..2 {
        suite(&folder, &["a.epd", "--junit", "report.xml"]).exits(0);
    }
}

#[test]
fn a_run_that_would_check_nothing_is_refused() {
    let folder = folder(&[("a.epd", "FEN ;D2 400")]);
    suite(&folder, &["a.epd", "--max-depth", "1"]).exits(2).complains("nothing is checked");
    suite(&folder, &["a.epd", "--tag", "castling"]).exits(2).complains("no suite or tag");
    suite(&folder, &["a.epd", "--timeout", "1s"]).exits(2).complains("--engine");
}

#[test]
fn an_engine_is_asked_the_earlier_counts_and_sent_the_moves() {
    let folder = folder(&[("right.yaml", REPLAY), ("wrong.yaml", &REPLAY.replace("600", "601"))]);
    suite(&folder, &["right.yaml", "--engine", &engine(), "--log", "log"]).exits(0);
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    let (_, later) = log.rsplit_once(&format!("{START} moves d2d4")).unwrap();
    assert!(later.contains(&format!("{START} moves g1f3 g8f6 f3g1 f6g8 e2e4")), "{log}");
    suite(&folder, &["wrong.yaml"]).exits(1).prints("--moves g1f3 g8f6 f3g1 f6g8 e2e4");
}

/// An engine that follows our own, but lists Ke3 in place of Kd2, which keeps the total right.
#[cfg(unix)]
const MISLISTING: &str = r#""$1" | while IFS= read -r line; do
    case $line in e1d2:\ *) echo "e1e3: ${line#* }" ;; *) echo "$line" ;; esac
done"#;

#[cfg(unix)]
#[test]
fn a_missing_and_an_extra_move_do_not_cancel() {
    let folder = folder(&[("a.epd", "4k3/8/8/8/8/8/8/4K2R w K - ;D1 15"), ("e.sh", MISLISTING)]);
    let ran = suite(&folder, &["a.epd", "--engine", &format!("sh e.sh {}", engine())]);
    ran.exits(1).prints("the total is right, but e1d2 has 0 nodes, not 1");
}

/// An engine that follows our own, but drops the moves of a long game.
#[cfg(unix)]
const FORGETFUL: &str = r#"while IFS= read -r line; do
    echo "${line%% moves g1f3 g8f6 f3g1 f6g8 e2e4}"
    [ "$line" != quit ] || break
done | "$1""#;

#[cfg(unix)]
#[test]
fn a_fault_that_needs_the_moves_fails_a_run_and_a_job() {
    let folder = folder(&[("a.yaml", REPLAY), ("e.sh", FORGETFUL)]);
    let flags = ["a.yaml", "--engine", &format!("sh e.sh {}", engine())];
    suite(&folder, &flags).exits(1).prints("400 (-200)");
    plyforge_in(&folder, [&["job", "new", "job", "suite"][..], &flags].concat()).exits(0);
    plyforge_in(&folder, ["job", "run", "job"]).exits(1).prints("400 (-200)");
}
