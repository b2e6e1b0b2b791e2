//! `plyforge match`, played by the `puppet` example.

mod dialects;
mod faults;
mod flags;
#[cfg(unix)]
mod identity;
mod resume;
#[cfg(unix)]
mod revisions;
mod rules;
#[cfg(unix)]
mod signals;
mod version_1;

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{ENGINE, Ran, example, plyforge_in};

/// An empty folder to play in.
pub(crate) struct Venue(TempDir);

/// Two puppets under a node limit, the first much the stronger.
const RIVALS: &str = "-engine cmd=PUPPET name=dev arg=style=greedy -engine cmd=PUPPET name=base \
                      -each nodes=1";

impl Venue {
    pub(crate) fn new() -> Self {
        let venue = Self(tempfile::tempdir().unwrap());
        let pushes = ["a", "b", "c", "d", "e", "f", "g", "h"];
        let lines = pushes.iter().flat_map(|w| pushes.map(|b| format!("1. {w}4 {b}6 *\n\n")));
        venue.write("book.pgn", lines.collect::<String>());
        venue
    }

    /// Runs `plyforge match` with these words, in which `PUPPET` stands for that engine.
    pub(crate) fn play(&self, words: &str) -> Ran {
        plyforge_in(&self.0, Self::arguments(words))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn arguments(words: &str) -> Vec<String> {
        let words = shlex::split(&format!("match {words}")).unwrap().into_iter();
        words.map(|word| word.replace("PUPPET", &example("puppet"))).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The values of a tag, game by game.
    fn tags(&self, file: &str, name: &str) -> Vec<String> {
        let (text, start) = (self.read(file), format!("[{name} \""));
        let values = text.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix("\"]"));
        values.map(str::to_owned).collect()
    }
}

fn untimed(stdout: &str) -> &str {
    stdout.split_once("Total Time: ").unwrap().0
}

#[test]
fn the_lines_are_those_that_scripts_parse() {
    let venue = Venue::new();
    // White mates with either engine, so each pair is a win and a loss.
    let ran = venue.play(
        "-engine name=dev nodes=2000 -engine name=base nodes=1000 \
         -each cmd=PUPPET arg=moves=e2e4,f7f6,d2d4,g7g5,d1h5 -rounds 1 -sprt elo0=0 elo1=5",
    );
    insta::assert_snapshot!(untimed(&ran.exits(0).stdout));
}

#[test]
fn each_rendering_of_a_result_stays_as_it_is() {
    let venue = Venue::new();
    let words = format!(
        "{RIVALS} -maxmoves 30 -openings file=book.pgn -rounds 3 -ratinginterval 4 \
         -sprt elo0=0 elo1=10"
    );
    let ran = venue.play(&format!("{words} -output format=cutechess")).exits(0);
    insta::assert_snapshot!("cutechess", untimed(&ran.stdout));
    let ran = venue.play(&format!("{words} --json --html page.html")).exits(0);
    let long_fraction = regex_lite::Regex::new(r"(\.\d{6})\d+").unwrap();
    insta::assert_snapshot!("json", long_fraction.replace_all(&ran.stdout, "$1"));

    // A test with no verdict is neither green nor passed.
    let page = venue.read("page.html");
    assert!(page.contains("<h2 class=\"\">No verdict after 6 games") && !page.contains("Passed"));
}

#[test]
fn a_game_is_written_with_fastchesss_tags_and_comments() {
    let venue = Venue::new();
    let words = "-each cmd=PUPPET depth=1 arg=moves=f2f3,e7e5,g2g4,d8h4 -rounds 1 -games 1 \
                 -engine name=a -engine name=b -pgnout file=g.pgn nodes=true pv=true";
    venue.play(words).exits(0);
    let times = regex_lite::Regex::new(r#"(Date|Duration|Time) ".*"|\d\.\d{3}s"#).unwrap();
    insta::assert_snapshot!(times.replace_all(&venue.read("g.pgn"), "$1 …"));
}

#[test]
fn the_terminal_the_page_and_the_json_have_one_set_of_ratings() {
    let venue = Venue::new();
    let words = "-engine name=a -engine name=b arg=style=greedy -engine name=c \
                 -engine name=d arg=fault=illegal arg=at=40 -each cmd=PUPPET nodes=1 -maxmoves 30 \
                 -tournament gauntlet -openings file=book.pgn -rounds 8 --html page.html";
    let stdout = venue.play(words).exits(0).stdout;
    let table = &stdout[stdout.rfind("Rank  Name").unwrap()..stdout.rfind("\nThere").unwrap()];
    insta::assert_snapshot!(untimed(&stdout[stdout.rfind("Rank  Name").unwrap()..]));
    let cells =
        |row: &str| Vec::from_iter(row.split_whitespace().skip(1).take(3).map(String::from));
    let shown = Vec::from_iter(table.lines().skip(1).map(cells));
    let row = regex_lite::Regex::new(
        r#"<tr><td>([a-d])</td><td class="number">(.*?)</td><td class="number">(.*?)<"#,
    );
    let (row, page) = (row.unwrap(), venue.read("page.html"));
    assert_eq!(shown, Vec::from_iter(row.captures_iter(&page).map(|row| row.extract::<3>().1)));

    let report = venue.play("--resume --json").exits(0).json();
    let rating = |name: &str| {
        let mut players = report["players"].as_array().unwrap().iter();
        players.find(|player| player["name"] == name).unwrap()["rating"].as_f64().unwrap()
    };
    assert!(shown.iter().all(|row| format!("{:.2}", rating(&row[0])) == row[1]));
    assert!(shown.is_sorted_by_key(|row| -row[1].parse::<f64>().unwrap()));
}

#[test]
fn an_odd_number_of_games_repeats_its_openings_when_asked() {
    let venue = Venue::new();
    let fens = ["R3", "Q3", "1R2"].map(|rank| format!("4k3/8/8/8/8/8/8/{rank}K3 w - - 0 1"));
    venue.write("book.epd", fens.join("\n"));
    let rest = "-maxmoves 1 -openings file=book.epd -pgnout file=g.pgn";
    venue.play(&format!("{RIVALS} -games 5 -repeat {rest}")).exits(0).prints("Games: 5,");
    assert_eq!(venue.tags("g.pgn", "FEN"), [0, 0, 1, 1, 2].map(|index| fens[index].clone()));
    assert_eq!(venue.tags("g.pgn", "White"), ["dev", "base", "dev", "base", "dev"]);
}

#[test]
fn a_seed_gives_the_same_generated_openings_in_every_release() {
    let venue = Venue::new();
    let words = "-games 1 -rounds 4 -srand 1 -maxmoves 1 -pgnout file=g.pgn";
    for variant in ["standard", "fischerandom"] {
        venue
            .play(&format!("{RIVALS} {words} -openings format=generated -variant {variant}"))
            .exits(0);
    }
    let pgn = venue.read("g.pgn").replace('\n', " ").replace(" {book}", "");
    let lines = pgn.split("  1. ").skip(1).map(|moves| moves.split(" 5. ").next().unwrap());
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn openbenchs_command_line_works() {
    let venue = Venue::new();
    venue.write("book.epd", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1\n4k3/8/8/8/8/8/8/Q3K3 b - - 0 9\n");
    let engine =
        "dir=. cmd=PUPPET proto=uci tc=600+1 timemargin=250 option.Threads=1 option.Hash=8";
    let ran = venue.play(&format!(
        "-recover -variant standard -testEnv -concurrency 2 -rounds 1 -games 2 \
         -resign movecount=3 score=400 -draw movenumber=4 movecount=2 score=70 \
         -engine {engine} arg=pv=a1a1 name=É-dev -engine {engine} name=E-base \
         -openings file=book.epd format=epd order=sequential start=2 -srand 7 \
         -pgnout file=g.pgn seldepth=true nodes=true match_line='^info string pgncomment .*'"
    ));
    let ran = ran.exits(0).prints("Finished game 1 (?-dev vs E-base): 1/2-1/2 {Draw by ");
    assert!(ran.stdout.is_ascii() && !ran.stdout.contains("\n\n"), "{}", ran.stdout);
    ran.prints("Warning; Illegal PV move - move a1a1 from ?-dev :: ");
    assert_eq!(venue.tags("g.pgn", "FEN"), ["4k3/8/8/8/8/8/8/Q3K3 b - - 0 9"; 2]);
    let comment = regex_lite::Regex::new(
        r#"9\.\.\. K\w+\s\{\+0\.68/7 \d+\.\d{3}s, n=2001, sd=6, line="info string pgncomment \{ply 0[^}]"\}"#,
    );
    assert!(comment.unwrap().is_match(&venue.read("g.pgn")), "{}", venue.read("g.pgn"));
    assert!(venue.play("--version").exits(0).stdout.starts_with("fastchess 1.8.2 "));
}

#[test]
fn the_short_form_tests_new_against_base_and_draws_a_page() {
    let venue = Venue::new();
    let words = "PUPPET 'PUPPET style=greedy' --nodes 1 --seed 3 -sprt elo0=0 elo1=200 \
                 -pgnout file=g.pgn append=false --html page.html --json";
    let report = venue.play(words).exits(0).complains("-srand 3").json();
    assert_eq!((&report["sprt"], &report["players"][0]["name"]), (&json!("H1"), &json!("new")));
    let page = venue.read("page.html");
    for part in ["new is stronger than base", "<polyline", "1½ points", "checkmate"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(!page.contains("<script") && !page.contains("://"));

    let pgn = venue.read("g.pgn").replace('\n', " ");
    let openings = pgn.split("  1. ").skip(1).map(|moves| moves.split(" 5. ").next());
    let openings: std::collections::BTreeSet<_> = openings.collect();
    assert!(2 * openings.len() as u64 >= report["games"].as_u64().unwrap(), "{openings:?}");
    assert_eq!(venue.play(&format!("{words} -concurrency 5")).exits(0).json(), report);
}

#[test]
fn a_lopsided_test_stops_and_a_lost_one_exits_0() {
    let words = "-engine name=weak -engine name=strong arg=style=greedy -each cmd=PUPPET nodes=1 \
                 -openings file=book.pgn -sprt elo0=0 elo1=100";
    let ran = Venue::new().play(words).exits(0);
    assert!(!ran.stdout.to_lowercase().contains("nan"));
    ran.prints("SPRT ([0.00, 100.00]) completed - H0 was accepted\nFinished match\n");
}

#[test]
fn every_pairing_of_a_gauntlet_gets_the_same_openings() {
    let venue = Venue::new();
    let fens = ["4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1"];
    venue.write("book.epd", fens.join("\n"));
    let words = "-engine name=a -engine name=b -engine name=c -each cmd=PUPPET depth=1 -maxmoves 1 \
                 -openings file=book.epd -pgnout file=g.pgn append=false";
    venue.play(&format!("{words} -tournament gauntlet")).exits(0).prints("Rank  Name");
    assert_eq!(venue.tags("g.pgn", "White").concat(), "abacabac");
    assert_eq!(venue.tags("g.pgn", "Black").concat(), "bacabaca");
    assert_eq!(venue.tags("g.pgn", "FEN"), fens.map(|fen| [fen; 4]).concat());

    venue.play(&format!("{words} -tournament round-robin -games 1 -reverse")).exits(0);
    assert_eq!(venue.tags("g.pgn", "White").concat(), "bccaab");
}

#[test]
fn our_own_engine_plays_chess960_with_no_book() {
    let venue = Venue::new();
    let words = format!(
        "'{ENGINE}' '{ENGINE}' --chess960 --depth 2 -rounds 1 -maxmoves 20 -pgnout g.pgn --json"
    );
    let ran = venue.play(&words).exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(ran.json()["penta"], json!([0, 0, 1, 0, 0]));
    assert_eq!(venue.tags("g.pgn", "Variant"), ["Chess960"; 2]);
}

#[test]
fn games_that_repeat_or_are_decided_by_the_clock_cast_doubt() {
    let ran = Venue::new().play(&format!("{RIVALS} -maxmoves 2 -rounds 3"));
    ran.exits(0).complains("4 of 6 games repeat an earlier one");
    let ran = Venue::new().play(&format!("{RIVALS} arg=fault=ponder tc=0.01 -rounds 1 -games 1"));
    ran.exits(0).complains("a flag fell in 1 of 1 games");
}
