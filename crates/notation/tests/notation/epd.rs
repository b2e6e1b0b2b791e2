use plyforge_notation::{Epd, FenReader, Operands};

use crate::random;

const FEN: &str = "4k3/8/8/8/8/8/7P/R3K3 w - -";

fn read(operations: &str) -> Result<Epd, String> {
    Epd::read(&format!("{FEN} {operations}"), FenReader::new()).map_err(|error| error.to_string())
}

#[test]
fn untidy_lines_are_written_back_tidy() {
    for (untidy, tidy) in [
        ("; bm Ra8 + ; id BK.01", r#"bm Ra8+; id "BK.01";"#),
        ("BM h4, a1a7;;id “two words”", r#"bm Ra7 h4; id "two words";"#),
        ("3 20 am Kd1!; # a note", "am Kd1; hmvc 3; fmvn 20;"),
        ("fmvn 9; pv 1. Ra7 Kd8 2. h4; noop;", "pv Ra7 Kd8 h4; noop; hmvc 0; fmvn 9;"),
        (r#"c0 "say \"hi\""; c1 "C:\";"#, r#"c0 "say \"hi\""; c1 "C:\\";"#),
        (r#"tcri a@b "A B"; ce -30;"#, r#"tcri a@b "A B"; ce -30;"#),
        ("bm #1; 00:00;", "bm #1;"),
        ("bm #2; 03:18@ C0/R0; PV: a1a8 e8e7; id x", r#"bm #2; id "x";"#),
        (r#"bm Ra8+; - id "x";"#, r#"bm Ra8+; id "x";"#),
        (r#"bm Ra8+ id "x";"#, r#"bm Ra8+; id "x";"#),
        (
            r#"id "x" bm h4 am h3 c1 "I am sure" ce 5"#,
            r#"id "x"; bm h4; am h3; c1 "I am sure"; ce 5;"#,
        ),
        ("c0 I am #1; bm h4 // best", r#"c0 "I am #1"; bm h4;"#),
        ("bm Ra8+", "bm Ra8+;"),
        (r#"tcgs 5 "id" "7""#, r#"tcgs 5 "id" 7;"#),
    ] {
        assert_eq!(read(untidy).unwrap().to_string(), format!("{FEN} {tidy}"));
    }
}

#[test]
fn a_pawn_move_is_not_taken_for_an_opcode() {
    let epd = Epd::read("startpos bm e4 c4 d4 c3 c0 \"open\"", FenReader::new()).unwrap();
    assert_eq!((epd.best_moves().len(), epd.text("c0")), (4, Some("open")));
    assert_eq!(Epd::read("startpos pv 1 e4 d5 2 c4", FenReader::new()).unwrap().pv().len(), 3);
}

#[test]
fn mates_are_read_in_both_spellings() {
    for (text, moves) in [("dm 3;", 3), ("bm #3;", 3), ("bm #-2; bm h4;", -2)] {
        assert_eq!(read(text).unwrap().mate_in(), Some(moves));
    }
    assert_eq!(read("bm #-2; bm h4;").unwrap().best_moves().len(), 1);
}

#[test]
fn an_error_names_the_operation() {
    for (text, start) in [
        ("bm Nf3;", "operation bm: 'Nf3' is illegal"),
        ("bm h4 best;", "operation bm: 'best' is not a move"),
        ("bm;", "operation bm: it needs a move"),
        ("pv Ra7 Ra6;", "operation pv: 'Ra6' is illegal"),
        ("id \"open;", "operation id: a string has no closing quote"),
        ("dm soon;", "operation dm: 'soon' is not a whole number"),
        ("; 12; bm h4;", "'12' is not an opcode"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.starts_with(start), "{text}: {message}");
    }
}

#[test]
fn a_file_gives_its_lines_by_number() {
    let text = format!("# a suite\n\n{FEN}\nrubbish\n");
    let lines = Epd::read_all(&text, FenReader::new()).map(|(line, epd)| (line, epd.is_ok()));
    assert_eq!(lines.collect::<Vec<_>>(), [(3, true), (4, false)]);
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = fastrand::Rng::with_seed(3);
    for position in random::positions(3, 10) {
        let mut epd = Epd::new(position);
        if let Some(mv) = random::legal_move(&mut rng, &position) {
            let reply = random::legal_move(&mut rng, &position.after(mv));
            epd.set("bm", Operands::Moves(vec![mv]));
            epd.set("pv", Operands::Line([mv].into_iter().chain(reply).collect()));
        }
        let text = random::text(&mut rng, &["a", " ", ";", "\"", "\\", "“", "#", "é"], 8);
        epd.set("c0", Operands::Text(text));
        assert_eq!(Epd::read(&epd.to_string(), FenReader::new()), Ok(epd));
    }
}

#[test]
fn a_title_is_refused_as_one() {
    let refusal = |line| Epd::read(line, FenReader::new()).unwrap_err().to_string();
    for title in [
        "My test positions",
        "Collected on 17/8/2024",
        "26/08/17 K/Q endings, part 1/2",
        "From https://example.org/chess/tests/blob/main/hard.epd",
    ] {
        assert!(refusal(title).contains("start a title or a comment with #"), "{title}");
    }
    for damaged in ["4k3/8 w - -", "8/8/8 w", "4k3 / 8 / 4K3 w", "k7/t7/b7/l7/s7/d7/T7/K8 w - -"] {
        assert!(refusal(damaged).starts_with("board field"), "{damaged}");
    }
}
