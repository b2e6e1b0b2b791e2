use plyforge_movegen::Position;
use plyforge_suite::{Format, Loader, Suite, Tally};

use crate::{START, read, warnings};

const FORMATS: [&str; 21] = [
    "FEN D1=20 D2: 400,D3 8902 // published",
    "FEN id \"start\" D1 20 ;c0 \"no; D2 1\" D2 400 D3 8902",
    "FEN, 20, 400, 8,902 # published, twice",
    "FEN;20;400;8902;",
    "name,fen,d1,d2,d3\n#1,FEN,20,400,8902\n# a comment, with commas, in it",
    "#,fen,perft(1),Depth 2,D3 nodes\n1,FEN,20,400,8902",
    "name;fen;depth;nodes\n;FEN;1;20\n%2;FEN;2;400\nname;fen;depth;nodes\n// 3;FEN;3;8902",
    "name,fen,d1,d2,d3,\"my\nnote\"\n\"start\nposition\",FEN,20,400, \"8,902\",\"a \"\"b\"\",\n# c\"",
    "fen,depth,nodes,nodes/s\nFEN,1,20,1e6\nFEN,2,400,\nFEN,3,8902,17",
    "FEN ;D1 20 ;D2 400 ;D3 8902",
    "FEN; d1  20; d2\t400; d3 8,902;",
    "FEN ;id \"start; at last\" ;D3 8 902 ;D1 20 ;D2 400 # published",
    "FEN,20,400,8902",
    "FEN\t20\t400\t8.902",
    "\"FEN\",\"20\",\"400\",\"8,902\"",
    "name;fen;d1;d2;d3\nstart;FEN;20;400;8902\n;;;;",
    "fen,depth,nodes\nFEN,1,20\nFEN,2,400\nFEN,3,8902",
    "id start\nepd FEN\nperft 1 20\nperft 2 400\nperft 3 8902",
    "[{\"fen\": \"FEN\", \"nodes\": [20, 400, 8902]}]",
    "[{\"fen\": \"FEN\", \"depth\": 1, \"nodes\": 20},\n{\"fen\": \"FEN\", \"depth\": 2, \"nodes\": 400},\n\
     {\"fen\": \"FEN\", \"depth\": 3, \"nodes\": \"8,902\"}]",
    "version: 1\ncases:\n  - fen: FEN\n    counts: {1: 20, 2: 400, 3: 8_902}",
];

fn counts(suite: &Suite) -> Vec<(u32, u128)> {
    assert!(suite.cases.iter().all(|case| case.position == Position::START));
    suite
        .cases
        .iter()
        .flat_map(|case| &case.counts)
        .map(|count| (count.depth, count.nodes))
        .collect()
}

#[test]
fn every_format_gives_the_same_counts_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    for format in FORMATS {
        let text = format!("# My suite\n\n{}\n\n", format.replace("FEN", START));
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let saved: [Vec<u8>; 5] = [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into(),
            text.replace('\n', "\r").into(),
            text.into(),
        ];
        for bytes in saved {
            let file = folder.path().join("suite");
            std::fs::write(&file, bytes).unwrap();
            let suites =
                Loader::default().load(&[file]).unwrap_or_else(|e| panic!("{e}: {format}"));
            assert_eq!(counts(&suites[0]), [(1, 20), (2, 400), (3, 8902)], "{format}");
        }
    }
}

#[test]
fn pasted_marks_and_titles_change_nothing() {
    let expected = [(1, 20), (2, 400), (3, 8902)];
    for format in FORMATS {
        let pasted = format!("```text\n{}\n```", format.replace(' ', "\u{a0}"));
        assert_eq!(counts(&read(&pasted)), expected, "{format}");
    }
    for format in FORMATS {
        for title in [
            "My counts",
            "My counts\n---",
            "[My counts]",
            "== 2024 ==",
            "- my counts -",
            "Counted on 8/8/2024",
            "Counted in March, 2024",
            "From example.org/perft/results",
        ] {
            let titled = read(&format!("{title}\n\n{format}"));
            assert_eq!(counts(&titled), expected, "{title} {format}");
            assert_eq!(
                warnings(&titled).lines().next(),
                Some("mine:1: this line is taken for a title")
            );
            assert!(titled.cases[0].line > 2, "{title} {format}");
        }
    }
    for format in &FORMATS[..20] {
        assert_eq!(counts(&read(&format!("Perft: hard cases\n{format}"))), expected, "{format}");
    }
    let titled = read("sep=,\nMy counts of 2024,,\nFEN,20,400,8902");
    assert_eq!(counts(&titled), expected);
    assert_eq!(warnings(&titled), "mine:2: this line is taken for a title");
}

#[test]
fn counts_keep_every_digit_past_64_bits() {
    for format in ["FEN ;D14 N", "[{\"fen\": \"FEN\", \"depth\": 14, \"nodes\": N}]"] {
        let suite = read(&format.replace(" N", " 61885021521585529237"));
        assert_eq!(counts(&suite), [(14, 61_885_021_521_585_529_237)]);
    }
}

#[test]
fn blocks_imply_x_fen_and_other_formats_warn() {
    let fen = "1k6/8/8/8/8/8/8/1KR5 w K -";
    let (block, epd) = (read(&format!("epd {fen}\nperft 1 1")), read(&format!("{fen} ;D1 1")));
    assert!(block.cases[0].position.is_chess960() && block.warnings.is_empty());
    assert!(warnings(&epd).contains("--chess960"), "{:?}", epd.warnings);
}

#[test]
fn version_1_opens() {
    let suite = Loader::default().parse("sample.yaml", include_str!("version-1.yaml")).unwrap();
    let [start, shuffled] = &suite.cases[..] else { panic!("{suite:?}") };
    assert_eq!((&suite.name[..], start.line, &start.tags[0][..]), ("sample", 7, "opening"));
    assert_eq!(start.counts[1].breakdown, [(Tally::Captures, 34), (Tally::Checks, 12)]);
    assert!(shuffled.position.is_chess960());
}

#[test]
fn an_extension_or_the_caller_tells_the_format() {
    let parse = |file, format, text: &str| {
        Loader::default().format(format).parse(file, &text.replace("FEN", START))
    };
    let flow = "{version: 1, cases: [{fen: FEN, counts: {1: 20}}]}";
    assert!(parse("a", None, flow).is_err() && parse("a.YML.gz", None, flow).is_ok());
    assert!(parse("a.csv", Some(Format::Yaml), flow).is_ok());
    assert!(parse("a.epd", Some(Format::Epd), "FEN,20").is_err());
    for (file, text) in [
        ("a.epd", "name: my suite\nFEN ;D1 20"),
        ("a.epd", "FEN,20"),
        ("a.perft", "FEN ;D1 20"),
        ("saved.epd", "version: 1\ncases:\n- fen: FEN\n  counts: {1: 20}"),
        ("a.json", r#"{"version": 1, "cases": [{"fen": "FEN", "counts": {"1": 20}}]}"#),
    ] {
        assert_eq!(counts(&parse(file, None, text).unwrap()), [(1, 20)], "{file}");
    }
}

#[test]
fn rows_keep_their_lines_and_a_column_that_is_not_checked_is_named() {
    let suite = read("name,fen,d1,lvl2\n\n\"a\nb\",FEN,20,400\n\n\nc,FEN,20,400");
    let cases: Vec<_> = suite.cases.iter().map(|case| (case.line, case.name.as_deref())).collect();
    assert_eq!(cases, [(3, Some("a b")), (7, Some("c"))]);
    assert!(warnings(&suite).starts_with("mine:1: the column \"lvl2\" is not checked"));
}

#[test]
fn any_list_of_positions_will_do_where_no_count_is_needed() {
    let loader = Loader::default().allow_uncounted(true);
    for text in ["FEN", "Mates\n; one\nFEN bm #9; 00:00;", "FEN,1-0", "fen,result\nFEN,1-0"] {
        assert_eq!(counts(&loader.parse("list", &text.replace("FEN", START)).unwrap()), []);
    }
    assert!(loader.parse("list", &format!("{START} moves e2e4")).is_err());
}
