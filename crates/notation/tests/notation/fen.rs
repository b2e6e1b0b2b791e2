use plyforge_movegen::Position;
use plyforge_notation::{
    FenReader, chess960_number, chess960_start, double_chess960_start, looks_like_fen,
};

const BOARD: &str = "r3k2r/8/8/3pP3/8/8/8/R3K2R";

fn read(text: &str) -> Result<String, String> {
    let parsed = FenReader::new().read(&text.replace('@', BOARD)).map_err(|e| e.to_string())?;
    assert_eq!(parsed.warnings, [], "{text}");
    Ok(parsed.position.to_string().replace(BOARD, "@"))
}

#[test]
fn typing_and_pasting_change_nothing() {
    for text in [
        "  @   w\tKQkq d6 0 1 ",
        "\"@ w KQkq d6 0 1\"",
        "“@ w KQkq d6”",
        "position fen @ w KQkq d6 0 1",
        "FEN: @/ W qkQK d6 - -",
        "@_w_KQkq_d6_0_1",
        "@\u{a0}white\u{a0}KQkq d6 0 0;",
    ] {
        assert_eq!(read(text).as_deref(), Ok("@ w KQkq d6 0 1"), "{text}");
    }
    assert_eq!(read("startpos"), Ok(Position::START.to_string()));
}

#[test]
fn any_field_after_the_side_may_be_left_out() {
    for (text, full) in [
        ("@ b", "@ b - - 0 1"),
        ("@ b – — 3", "@ b - - 3 1"),
        ("@ b Kq 3 9", "@ b Kq - 3 9"),
        ("@ b 3 9", "@ b - - 3 9"),
        ("@ w d6", "@ w - d6 0 1"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(full), "{text}");
    }
}

#[test]
fn an_error_names_the_field() {
    for (text, start) in [
        ("", "board field"),
        ("8/8 w", "board field"),
        ("@", "side to move field"),
        ("@ x KQkq -", "side to move field"),
        ("@ w KQxq - 0 1", "castling field"),
        ("@ w KQkq e9 0 1", "en passant field"),
        ("@ w KQkq - x 1", "halfmove clock field"),
        ("@ w KQkq - -1 1", "halfmove clock field"),
        ("@ w KQkq - 0 99999999999", "move number field"),
        ("@ w KQkq - 0 1 moves e2e4", "text follows"),
        ("startpos e4", "text follows"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.starts_with(start), "{text}: {message}");
    }
}

#[test]
fn a_fen_splits_off_the_front_of_a_line() {
    for fields in ["w", "w KQkq", "w KQkq -", "w KQkq d6 0 1"] {
        for rest in [";D1 20", " ; D1 20", ",20,400", " bm e6; id \"a\";", "\tD1 20 D2 400", ""] {
            let line = format!("{BOARD} {fields}{rest}");
            let (parsed, found) = FenReader::new().read_prefix(&line).unwrap();
            assert_eq!(Ok(parsed.position), format!("{BOARD} {fields}").parse(), "{line}");
            assert_eq!(found, rest);
            assert!(looks_like_fen(&line));
        }
    }
    let quoted = format!("\"{BOARD} w - -\",20");
    assert_eq!(FenReader::new().read_prefix(&quoted).unwrap().1, ",20");
    assert!(!looks_like_fen("https://example.org/some/long/path/to/a/file"));
}

#[test]
fn rooks_off_their_squares_need_chess960() {
    let text = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -";
    let warnings = FenReader::new().read(text).unwrap().warnings;
    assert!(warnings[0].to_string().contains("--chess960"));
    let parsed = FenReader::new().chess960(true).strict(true).read(text).unwrap();
    assert_eq!(Some(parsed.position), chess960_start(0));
}

#[test]
fn chess960_positions_have_their_published_numbers() {
    for (number, array) in [(1, "BQNBNRKR"), (96, "BBQNRNKR"), (518, "RNBQKBNR"), (959, "RKRNNQBB")]
    {
        assert!(chess960_start(number).unwrap().board().to_string().ends_with(array), "{number}");
    }
    for number in 0..960 {
        assert_eq!(chess960_number(&chess960_start(number).unwrap()), Some(number));
    }
    assert_eq!(chess960_start(960), None);
    let double = double_chess960_start(0, 959).unwrap();
    assert_eq!(double.to_string(), "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFca - 0 1");
    assert_eq!(chess960_number(&double), None);
}
