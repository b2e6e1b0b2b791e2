use plyforge_movegen::Position;
use plyforge_notation::{Language, chess960_start, read_moves};
use plyforge_suite::{Case, Loader, Merged, Suite};
use plyforge_uci::perft::Query;

use crate::{START, read};

fn after(start: Position, moves: &str) -> Case {
    Case::after(start, read_moves(&start, moves, Language::English).unwrap())
}

fn merged(file: &str, cases: Vec<Case>) -> Result<Merged, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.yaml");
    std::fs::write(&path, file.replace("FEN", START)).unwrap();
    Suite::new("new", cases).merged_into(&path).map_err(|error| error.to_string())
}

#[test]
fn what_is_written_reads_back() {
    let mut suites = Suite::built_in();
    suites[0].cases[0].name = Some("\"quoted\": [odd] # text\nand a line".into());
    for suite in suites {
        let again = Loader::default().parse("again", &suite.to_yaml()).unwrap();
        assert_eq!(again.to_yaml(), suite.to_yaml());
        for (case, original) in again.cases.iter().zip(&suite.cases) {
            assert_eq!((case.position, &case.name), (original.position, &original.name));
        }
    }
}

#[test]
fn brackets_in_a_name_are_not_nesting() {
    let mut suite = read("FEN ;D1 20");
    for start in ["", "plain", "plain ", "\t", "a: '"] {
        suite.cases[0].name = Some(start.to_owned() + &"[{".repeat(50));
        assert_eq!(read(&suite.to_yaml()).cases[0].name, suite.cases[0].name);
    }
}

#[test]
fn only_a_suite_with_moves_needs_version_2() {
    assert!(read("FEN ;D1 20").to_yaml().starts_with("version: 1\n"));
    let mut long = after(Position::START, &"Nf3 Nf6 Ng1 Ng8 ".repeat(500)).with_count(1, 20);
    let Case { start, moves, .. } = after(chess960_start(518).unwrap(), "e4 e5 Nf3 a6 Be2 a5 O-O");
    long.before.push(Query { start, moves, depth: 2 });
    let yaml = Suite::new("long", vec![long.clone()]).to_yaml();
    assert!(yaml.starts_with("version: 2\n"));
    let again = read(&yaml).cases.remove(0);
    assert_eq!(
        (again.position, again.moves, again.before),
        (long.position, long.moves, long.before)
    );
}

#[test]
fn added_cases_leave_the_text_of_the_others() {
    let file = "# Mine\nversion: 1 # 1st\ncases:\n  # Start\n  - fen: FEN\n    counts: {1: 20}\nname: mine\n";
    let cases = vec![
        Case::new(Position::START).with_count(1, 20),
        after(Position::START, "e4").with_count(1, 20),
    ];
    let Merged { yaml, added, .. } = merged(file, cases.clone()).unwrap();
    let more = "  - fen: FEN\n    moves: e2e4\n    counts:\n      1: 20\nname";
    let expected = file.replace("version: 1", "version: 2").replace("\nname", &format!("\n{more}"));
    assert_eq!((added, &yaml), (1, &expected.replace("FEN", START)));
    let again = merged(&yaml, cases).unwrap();
    assert_eq!((again.added, again.yaml), (0, yaml));
}

#[test]
fn cases_are_added_to_any_yaml_suite_and_to_nothing_else() {
    let add = |file| merged(file, vec![Case::new(Position::START).with_count(2, 400)]);
    for (file, cases) in [
        ("", 1),
        ("# Mine\n", 1),
        ("# Mine\nversion: 1\ncases: []", 1),
        ("# Mine\n{version: 1, cases: [{fen: FEN, counts: {1: 20}}]}", 2),
        (include_str!("version-1.yaml"), 3),
    ] {
        let yaml = add(file).unwrap().yaml;
        assert_eq!(
            (read(&yaml).cases.len(), yaml.contains("# Mine")),
            (cases, file.contains("# Mine"))
        );
    }
    for file in ["FEN ;D1 20", "My notes", "version: 9\ncases: []"] {
        assert!(add(file).unwrap_err().contains("saved.yaml:1: "), "{file}");
    }
}
