use plyforge_notation::{Epd, FenReader, PositionList, is_title};

const MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

/// The lines that hold a position, and the warnings or else the errors.
fn read(text: &str) -> (Vec<usize>, String) {
    let (mut list, mut lines) = (PositionList::new("list", FenReader::new()), Vec::new());
    list.read_positions(&text.replace("MATE", MATE), |line, _| {
        lines.push(line);
        Ok::<_, String>(())
    });
    let remarks = list.finish().map(|warnings| warnings.messages().collect());
    (lines, remarks.unwrap_or_else(|errors| errors.to_string()))
}

#[test]
fn comments_and_empty_rows_are_passed_over() {
    let text = "# a\n// b\n% c\n; d\n\n,,,\n```text\nMATE\n  # MATE\n```";
    assert_eq!(read(text), (vec![8], String::new()));
}

#[test]
fn operations_comments_and_columns_may_follow_a_position() {
    for rest in ["bm Ra8#", "bm Nf3;", "# mate", "// mate", ",1-0", "| 35 | 1.0", "[0.5]", "1-0"] {
        assert_eq!(read(&format!("MATE {rest}")), (vec![1], String::new()), "{rest}");
    }
    for slip in ["stray", "moves a1a8", "0 1 5"] {
        assert!(read(&format!("MATE {slip}")).1.starts_with("list:1: "), "{slip}");
    }
    let epd = Epd::read_position(&format!("{MATE} bm Nf3; hmvc 7;"), FenReader::new());
    assert_eq!(epd.unwrap().position.halfmove_clock(), 7);
}

#[test]
fn a_title_stands_only_above_the_first_position() {
    assert_eq!(read("Mates\nMATE"), (vec![2], "list:1: this line is taken for a title".into()));
    assert!(read("MATE\nMates").1.starts_with("list:2: the line holds no FEN"));
}

#[test]
fn what_could_be_a_case_is_no_title() {
    for title in [
        "Win at Chess, 300 positions",
        "Counted in March, 2024",
        "Counted on 8/8/2024",
        "== Part 1 ==",
        "From https://example.org/perft/results",
        "fen,result",
    ] {
        assert!(is_title(title), "{title}");
    }
    for case in [
        "kiwipete,48,2040",
        "kiwipete,2039",
        "kiwipete;\"48\"",
        "kiwipete 48 2039",
        "kiwipete: 97862",
        "start ;D1 twenty",
        "start D1 20",
        "first bm e4",
        "first; id \"one\";",
        "rnbqkbnr\\pppppppp\\8\\8\\8\\8\\PPPPPPPP\\RNBQKBNR",
        "rnbqkbnr pppppppp 8 8 8 8 PPPPPPPP RNBQKBNR",
        "4k/K2 w - -",
    ] {
        assert!(!is_title(case), "{case}");
    }
}

#[test]
fn every_bad_line_is_named() {
    let (lines, errors) = read(&format!("MATE\n{}MATE\n;D1 20", "8/8 w\n".repeat(60)));
    assert_eq!(lines, [1, 62]);
    assert!(errors.starts_with("list has 61 bad lines\nlist:2: board field"), "{errors}");
    assert!(errors.contains("\nlist:51: ") && errors.ends_with("more on lines 52-61, 63"));
}
