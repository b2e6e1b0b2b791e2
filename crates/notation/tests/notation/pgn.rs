mod streaming;
mod writing;

use plyforge_notation::pgn::{Game, Reader};

pub(crate) fn games(text: &str) -> Vec<Game> {
    Reader::new(text.as_bytes()).collect::<Result<_, _>>().unwrap()
}

/// Each game's moves as they are written back, or its error.
fn read(text: &str) -> Vec<String> {
    let moves =
        |game: Game| game.to_string().split_once("\n\n").unwrap().1.trim_end().replace('\n', " ");
    let games = Reader::new(text.as_bytes());
    games.map(|game| game.map_or_else(|error| error.to_string(), moves)).collect()
}

#[test]
fn moves_are_read_as_people_write_them() {
    for (untidy, tidy) in [
        ("1.e4 1...e5 2 Nf3 2…Nc6 ½-½", "1. e4 e5 2. Nf3 Nc6 1/2-1/2"),
        ("e2e4, d7-d5, ed5\u{a0}♛d5 1–0", "1. e4 d5 2. exd5 Qxd5 1-0"),
        ("e4 a6 e5 d5 exd6 e.p. (=) *", "1. e4 a6 2. e5 d5 3. exd6 {(=)} *"),
        (
            "e4!? e5$2$18 Qh5?!-+ N Ke7 ± Qxe5#!!",
            "1. e4 $5 e5 $2 $18 2. Qh5 $6 $19 $146 Ke7 $16 3. Qxe5# $3 *",
        ),
        ("[FEN \"4k2r/P7/8/8/8/8/8/K7 b k -\"] 0-0 a8(R) Z0 0-1", "1... O-O 2. a8=R -- 0-1"),
        (
            "e4(d4(c4)d5 1-0)e5;to the end\n%unseen\n*",
            "1. e4 (1. d4 (1. c4) 1... d5 {1-0}) 1... e5 {to the end} *",
        ),
        ("$5 e4 ($142 {or} d4!) *", "1. e4 $5 ({or} 1. d4 $142 $1) *"),
        ("e4 () ({aside}) ; a } b", "1. e4 {aside} {a ｝ b} *"),
        ("{a} [A \"1\"] {b} [B \"2\"] e4 * {c}\n{d}", "{a} {b} 1. e4 {c} {d} *"),
        ("[Result \"0-1\"]\r\n\r\n\r\ne4\r\n\r\ne5\r\n0-1\r\n", "1. e4 e5 0-1"),
        ("e4 {a}} e5 {b} } Nf3 } * {c}}", "1. e4 {a} 1... e5 {b} 2. Nf3 {c} *"),
        ("e4 {a {b}} e5 ; or e6 {c", "1. e4 {a {b} 1... e5 {or e6 ｛c} *"),
        ("[pgn]\n[A \"1\"]\ne4 *\n[/pgn]\n", "1. e4 *"),
        ("[quote=\"x\"][PGN height=300][A \"1\"] e4 *[/PGN][/quote]", "1. e4 *"),
        ("```pgn\ne4 *\n```", "1. e4 *"),
    ] {
        assert_eq!(read(untidy), [tidy]);
    }
}

#[test]
fn games_part_where_a_person_would_part_them() {
    for (text, moves) in [
        ("e4 * d4 1-0\nc4", &["1. e4 *", "1. d4 1-0", "1. c4 *"][..]),
        ("1. e4 e5\n1. d4\n1. ... d5", &["1. e4 e5 *", "1. d4 d5 *"]),
        ("[A \"1\"]\ne4\n[B \"2\"]\nd4", &["1. e4 *", "1. d4 *"]),
        ("[A \"1\"]\n\n[B \"2\"]\n[A \"3\"]\nd4", &["*", "1. d4 *"]),
        ("[A \"1\"][B \"2\"][A \"3\"][B \"4\"] d4", &["*", "1. d4 *"]),
        ("[A \"1\"][A \"1\"][B \"2\"][C \"3\"][B \"2\"][C \"3\"] d4", &["1. d4 *"]),
        ("[E \"\"]\n\n[A \"1\"]\n\n[A \"2\"]\n\nd4", &["{[A \"1\"]} 1. d4 *"]),
        ("e4 {see\n1. d4 *\n1. c4 *} *", &["1. e4 {see 1. d4 * 1. c4 *} *"]),
        ("e4 * {mine}\n{next}\n[A \"1\"] *", &["1. e4 {mine} *", "{next} *"]),
        ("e4 {see\n[A \"1\"]\nd4 *} *", &["1. e4 {see [A \"1\"] d4 *} *"]),
        (" \n{nothing}\n", &[]),
    ] {
        assert_eq!(read(text), moves, "{text}");
    }
}

#[test]
fn tags_are_read_however_they_are_quoted() {
    for (tag, value) in [
        (r#"[A "say \"hi\"] \\"]"#, r#"say "hi"] \"#),
        (r#"[A "C:\games\"]"#, r"C:\games\"),
        (r#"[A "the "Immortal" game"] [B "x"]"#, r#"the "Immortal" game"#),
        ("[ A\t\"{;\" ]", "{;"),
        (r#"[A "Name, I]"#, "Name, I"),
        (r#"[A "57”]"#, "57"),
        (r#"[A ”57”]"#, "57"),
        (r#"[A Name"]"#, "Name"),
        (r#"[A "Name""#, "Name"),
        (r#"[E "x"][A "first"][A "last"]"#, "last"),
        ("[A\n“typeset”\n]", "typeset"),
    ] {
        let game = &games(&format!("{tag}\ne4 *"))[0];
        assert_eq!((game.tag("A"), game.moves().len()), (Some(value), 1), "{tag}");
        assert_eq!(games(&game.to_string())[0].tag("A"), Some(value));
    }
}

#[test]
fn a_bad_game_is_located_and_costs_no_other() {
    let deep = format!("e4 {}", "(d4 ".repeat(100_000));
    let many_tags: String = (0..300).map(|number| format!("[T{number} \"\"]")).collect();
    for (bad, message) in [
        ("e4\ne4 e5 *", "line 3: game 2: move 1 by Black: 'e4' is illegal"),
        ("e4\n{open e5 *", "line 3: game 2: '{' opens a comment that is never closed"),
        ("e4 {a {b} rest} *", "line 2: game 2: a '}' ahead closes no comment"),
        ("e4 {a {b} e5} *", "line 2: game 2: a '}' ahead closes no comment"),
        ("1. e4 {open e5 2. Nf3 {x} e5 *", "line 2: game 2: '{' opens a comment that is never"),
        ("[Result \"1-0\"]\n1. e4 e5\n2. Nf3\n", "line 4: game 2: the game is cut off"),
        ("[E \"\"][White \"a\"][White \"b\"] *", "line 2: game 2: the tag White comes twice"),
        ("e4 (d4\n(c4) *", "line 2: game 2: '(' opens a variation that is never closed"),
        ("e4 ) *", "line 2: game 2: ')' closes no variation"),
        ("(e4) *", "line 2: game 2: '(' opens a variation, but follows no move"),
        ("e4 $256 *", "line 2: game 2: '$256' is not an annotation glyph"),
        ("e4 f5 Qh5 -- *", "line 2: game 2: a null move cannot answer a check"),
        ("[A \"1\"]\n[B 2]\n[C \"3\"] *", "line 3: game 2: '[B 2]' is not a tag"),
        ("[FEN \"8/8 w\"] *", "line 2: game 2: the FEN tag: board field"),
        ("[Variant \"Atomic\"] e4 *", "line 2: game 2: this is a game of the variant Atomic"),
        ("4k3/8/8/8/8/8/8/4K3 w - -", "line 2: game 2: a FEN stands where a move should"),
        ("My best games", "line 2: game 2: the line holds no tag or move; put a title"),
        ("== 2024 Candidates ==", "line 2: game 2: the line holds no tag or move"),
        ("*** Openings ***", "line 2: game 2: the line holds no tag or move"),
        ("*********", "line 2: game 2: the line holds no tag or move"),
        ("2024 Candidates", "line 2: game 2: the line holds no tag or move"),
        ("1. Sf3 *", "line 2: game 2: move 1: 'Sf3'"),
        (&deep, "line 2: game 2: '(' nests variations deeper than the limit of 256"),
        (&many_tags, "line 2: game 2: the game has more tags than the limit of 256"),
    ] {
        let found = read(&format!("c4 *\n{bad}\n[T0 \"\"]\nd4 {{ok}} *"));
        assert!(found[1].starts_with(message), "{found:?}");
        assert_eq!([&found[..1], &found[2..]], [["1. c4 *"], ["1. d4 {ok} *"]]);
    }
}

#[test]
fn an_unclosed_comment_swallows_no_game_that_lacks_tags() {
    for text in [
        "1. e4 {open e5 1-0\n\n1. d4 d5 *\n\n1. c4 {shut} c5 *",
        "1. e4 {open e5\n1. d4 d5\n1. c4 {shut} c5",
        "{open e4 e5 *\nd4 d5 *\nc4 {shut} c5 *",
    ] {
        let found = read(text);
        assert!(found[0].starts_with("line 1: game 1: '{' opens a comment"), "{found:?}");
        assert_eq!(found[1..], ["1. d4 d5 *", "1. c4 {shut} 1... c5 *"]);
    }
    assert_eq!(read("1. e4 {open *\n1. d4 *")[1], "1. d4 *");
}

#[test]
fn a_file_that_is_cut_anywhere_has_a_bad_last_game() {
    let game = "[Event \"A\"]\n[Result \"1-0\"]\n\n1. e4 {best} e5 (1... c5) 2. Nf3 $1 1-0";
    for length in 1..game.len() {
        let found = read(&format!("{game}\n\n{}", &game[..length]));
        assert!(found.len() == 2 && found[1].starts_with("line "), "{length}: {found:?}");
    }
}

#[test]
fn a_game_that_shows_itself_whole_needs_no_marker() {
    assert_eq!(read("[Result \"0-1\"] f3 e5 g4 Qh4"), ["1. f3 e5 2. g4 Qh4# 0-1"]);
    assert_eq!(read("[Result \"0-1\"][PlyCount \"2\"] f3 e5"), ["1. f3 e5 0-1"]);
    assert_eq!(read("[Result \"0-1\"]\n\n[Result \"1-0\"]"), ["0-1", "1-0"]);
}

#[test]
fn what_is_odd_is_a_warning() {
    for (text, warning) in [
        ("[Result \"1-0\"] e4 0-1", "the Result tag says 1-0, but the moves end with 0-1"),
        ("1. e4 Nc6 3. d4", "move number 3 stands where 2 is due"),
        ("[Result \"*\"] 1. e4", "is the game cut off?"),
        ("[Annotator \"a\"][Annotator \"b\"] 1. e4 *", "the tag Annotator comes twice"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 w K -\"] 7. Kd1 Kd8 8. Ke1", "so it is dropped"),
    ] {
        let mut reader = Reader::new(text.as_bytes());
        reader.next().unwrap().unwrap();
        let [found] = reader.warnings() else { panic!("{:?}", reader.warnings()) };
        assert!(found.kind.to_string().contains(warning), "{found:?}");
    }
}
