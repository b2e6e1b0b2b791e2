use std::time::Duration;

use fastrand::Rng;
use plyforge_movegen::{Bitboard, Position, attacks};
use plyforge_notation::pgn::{
    Batches, Error, Eval, Game, GameResult, Line, MAX_GAME_BYTES, MAX_NESTING, Reader, Settings,
    Writer,
};
use plyforge_notation::{Language, read_move, read_moves};

use crate::random;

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
        ("e4 () ({aside}) ; a } b", "1. e4 {aside} {a ｝ b} *"),
        ("{a} [A \"1\"] {b} [B \"2\"] e4 * {c}\n{d}", "{a} {b} 1. e4 {c} {d} *"),
        ("[Result \"0-1\"]\r\n\r\n\r\ne4\r\n\r\ne5\r\n", "1. e4 e5 0-1"),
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
        ("e4 (d4\n(c4) *", "line 2: game 2: '(' opens a variation that is never closed"),
        ("e4 ) *", "line 2: game 2: ')' closes no variation"),
        ("(e4) *", "line 2: game 2: '(' opens a variation, but follows no move"),
        ("e4 $256 *", "line 2: game 2: '$256' is not an annotation glyph"),
        ("e4 f5 Qh5 -- *", "line 2: game 2: a null move cannot answer a check"),
        ("[A \"1\"]\n[B 2]\n[C \"3\"] *", "line 3: game 2: '[B 2]' is not a tag"),
        ("[FEN \"8/8 w\"] *", "line 2: game 2: the FEN tag: board field"),
        ("[Variant \"Atomic\"] e4 *", "line 2: game 2: this is a game of the variant Atomic"),
        ("4k3/8/8/8/8/8/8/4K3 w - -", "line 2: game 2: a FEN stands where a move should"),
        (&deep, "line 2: game 2: '(' nests variations deeper than the limit of 256"),
        (&many_tags, "line 2: game 2: the game has more tags than the limit of 256"),
    ] {
        let found = read(&format!("c4 *\n{bad}\n[T0 \"\"]\nd4 {{ok}} *"));
        assert!(found[1].starts_with(message), "{found:?}");
        assert_eq!([&found[..1], &found[2..]], [["1. c4 *"], ["1. d4 {ok} *"]]);
    }
}

#[test]
fn what_is_odd_is_a_warning() {
    for (text, warning) in [
        ("[Result \"1-0\"] e4 0-1", "the Result tag says 1-0, but the moves end with 0-1"),
        ("1. e4 {open e5 2. Nf3 {x} Nc6 3. d4", "move number 3 stands where 2 is due"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 w K -\"] 7. Kd1 Kd8 8. Ke1", "so it is dropped"),
    ] {
        let mut reader = Reader::new(text.as_bytes());
        reader.next().unwrap().unwrap();
        let [found] = reader.warnings() else { panic!("{:?}", reader.warnings()) };
        assert!(found.kind.to_string().contains(warning), "{found:?}");
    }
}

#[test]
fn the_deepest_tree_is_written_and_read_back() {
    let text = format!("e4 {}{}", "(d4 ".repeat(MAX_NESTING), ")".repeat(MAX_NESTING));
    let game = &games(&text)[0];
    assert!(game.to_string().lines().all(|line| line.len() < 80));
    assert_eq!(games(&game.to_string())[0].main_line(), game.main_line());
}

#[test]
fn an_endless_game_or_comment_is_refused_by_line() {
    let endless = |start: &str| {
        let text = format!("e4 *\n\n{start}{}", "e5 and so on\n".repeat(MAX_GAME_BYTES / 12));
        let mut reader = Reader::new(text.as_bytes());
        let error = reader.find_map(Result::err).unwrap();
        assert!(reader.game_number() == 1 && reader.next().is_none());
        error
    };
    assert!(matches!(endless("d4\n{"), Error::CommentTooLong(4)));
    assert!(matches!(endless("d4\n"), Error::GameTooLong(3)));
}

#[test]
fn batches_read_as_the_games_do_one_by_one() {
    let samples = [
        "[A \"é\"]\n\n1. e4 e5 1-0\n\n",
        "[A \"1\"]\n1. e4 {quoted: 1. d4 *\n[A \"2\"]\n1. c4 *\n} e5 *\n",
        "[A \"1\"]\n1. e4 ; resigns? 1-0\n[B \"2\"]\n1. d4 *\n",
        "[A \"1\"]\n1. e4 {open *\n\n[A \"2\"]\n1. d4 {shut} *\n",
        "[A \"1\"]\n[B \"broken *\n[C \"3\"]\n1. d4 *\n",
        "[A \"tags only\"]\n[B \"♞\"]\n\n",
        "1. d4 d5 2. c4\n",
    ];
    let summaries = |text: &str| {
        let (mut found, mut batches) = (Vec::new(), 0);
        // A small buffer splits characters between reads.
        let stream = std::io::BufReader::with_capacity(1001, text.as_bytes());
        for batch in Batches::new(stream, Settings::default()) {
            let mut batch = batch.unwrap();
            batches += 1;
            while let Some(game) = batch.visit(&mut ()) {
                found.push((
                    game.line(),
                    game.plies,
                    game.error.is_some(),
                    game.text().trim().len(),
                ));
            }
        }
        (found, batches)
    };
    for sample in samples {
        let (count, lines) = (600_000 / sample.len(), sample.matches('\n').count());
        let (once, _) = summaries(sample);
        let moved = |by| once.iter().map(move |&(line, a, b, c)| (line + by as u64, a, b, c));
        let expected: Vec<_> = (0..count).flat_map(|copy| moved(copy * lines)).collect();
        let (found, batches) = summaries(&sample.repeat(count));
        assert!(batches > 1 && found == expected, "{sample}");
    }
}

#[test]
fn export_format_has_the_roster_the_set_up_and_short_lines() {
    let fen = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    let text = format!("[Variant \"fischerandom\"][White \"A\"][FEN \"{fen}\"][ECO \"x\"] 1-0");
    let expected = format!(
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"A\"]\n\
         [Black \"?\"]\n[Result \"1-0\"]\n[ECO \"x\"]\n[FEN \"{fen}\"]\n[SetUp \"1\"]\n\
         [Variant \"fischerandom\"]\n\n1-0\n\n"
    );
    assert_eq!(games(&text)[0].to_string(), expected);

    let mut game = Game::new(Position::START);
    game.set_tag("Odd name]", "two\nlines");
    game.main_line_mut().add_comment(&"% [Event \"x\"] } ".repeat(40));
    let text = game.to_string();
    let (_, moves) = text.split_once("[Odd_name_ \"two lines\"]\n\n").unwrap();
    assert!(moves.lines().all(|line| line.chars().count() < 80 && !line.starts_with(['%', '['])));
}

#[test]
fn clocks_and_evaluations_are_read_and_set() {
    let mut game = games("e4 {[%eval -0.31,20] [%clk\n1:02:03.5]} e5 {[%eval #-3]}").remove(0);
    let [first, second] = game.main_line().nodes() else { panic!() };
    assert_eq!(first.clock(), Some(Duration::from_millis(3_723_500)));
    assert_eq!([first.eval(), second.eval()], [Eval::Centipawns(-31), Eval::Mate(-3)].map(Some));
    let second = game.main_line_mut().node_mut(1).unwrap();
    second.set_clock(Duration::from_secs(60)).set_eval(Eval::Centipawns(-5));
    assert!(game.to_string().contains("{[%eval -0.05] [%clk 0:01:00]}"), "{game}");

    let knight = read_moves(&Position::START, "Nf3", Language::English).unwrap()[0];
    assert!(game.main_line_mut().branch(1).unwrap().push(knight).is_err());
}

#[test]
fn engine_style_keeps_comments_whole() {
    let comment = "White loses on time, ".repeat(5) + "alas";
    let mut writer = Writer::default().uci(true).engine_style(true);
    games(&format!("e4 {{book}} e5 Nf3 {{{comment}}} *"))[0].show(&mut writer);
    let expected = format!("\n\n1. e2e4 {{book}} e7e5 2. g1f3\n{{{comment}}}\n*\n\n");
    assert!(writer.text().ends_with(&expected), "{}", writer.text());
}

/// The reader has a short way to most moves, which must agree with the long one.
#[test]
fn a_game_takes_just_the_moves_that_a_position_does() {
    let mut rng = Rng::with_seed(6);
    for position in random::positions(6, 12) {
        let (fen, mut text, mut expected) = (position.to_string(), String::new(), Vec::new());
        let ours = position.board().by_color(position.side_to_move());
        for (from, piece) in position.board().iter().filter(|&(from, _)| ours.contains(from)) {
            let to = rng.choice(attacks::queen(from, Bitboard::EMPTY) | attacks::knight(from));
            let (file, rank) = (from.file().to_string(), from.rank().to_string());
            let origin = rng.choice(["", "", "x", &file, &rank]).unwrap();
            let word = format!("{}{origin}{}", Language::English.letter(piece.kind), to.unwrap());
            text += &format!("[FEN \"{fen}\"] {word} {{padding}} *\n");
            let next = read_move(&position, &word, Language::English).map(|mv| position.after(mv));
            expected.push(next.ok().map(|next| (next, next.checkers())));
        }
        let (mut reader, mut found) = (Reader::new(text.as_bytes()), Vec::new());
        while let Some(game) = reader.visit(&mut ()).unwrap() {
            found.push(game.error.is_none().then_some((game.end, game.end.checkers())));
        }
        assert_eq!(found, expected, "{text}");
    }
}

fn grow(rng: &mut Rng, line: &mut Line, depth: usize) {
    let pieces =
        ["word", " ", "\n", "{", "}", "(", ";", "%", "[A \"b\"]", "é", "1-0", "[%clk 0:01]"];
    if rng.u8(..4) == 0 {
        line.add_comment(&random::text(rng, &pieces, 30));
    }
    for index in 0..rng.usize(1..40 >> depth) {
        let passes = rng.u8(..30) == 0 && !line.end().is_check();
        let mv = random::legal_move(rng, line.end()).filter(|_| !passes);
        let Ok(_) = line.push(mv) else { return };
        while rng.u8(..4) == 0 {
            match rng.u8(..3) {
                0 => _ = line.node_mut(index).unwrap().add_nag(rng.u8(..)),
                1 if depth < 3 => grow(rng, line.branch(index).unwrap(), depth + 1),
                _ => line.add_comment(&random::text(rng, &pieces, 30)),
            }
        }
    }
}

#[test]
fn every_tree_reads_back_in_every_language() {
    let mut rng = Rng::with_seed(4);
    for &language in Language::ALL.iter().cycle().take(12 * Language::ALL.len()) {
        let mut game = Game::new(random::start(&mut rng));
        game.set_tag("White", random::text(&mut rng, &["a", " ", "\"", "\\", "]", "”", "{"], 8));
        game.set_result(rng.choice([GameResult::Draw, GameResult::Unknown]).unwrap());
        grow(&mut rng, game.main_line_mut(), 0);

        let mut writer = Writer::default().language(language).long(rng.bool());
        game.show(&mut writer);
        let (text, settings) = (writer.text(), Settings::default().language(language));
        let mut reader = Reader::with_settings(text.as_bytes(), settings);
        let back = reader.next().unwrap().unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(back.main_line(), game.main_line(), "{text}");
        assert!(game.tags().all(|(name, value)| back.tag(name) == Some(value)), "{text}");
        assert_eq!((back.to_string(), reader.warnings()), (game.to_string(), &[][..]));
        assert!(reader.next().is_none());
    }
}

#[test]
fn any_text_gives_games_that_read_back_or_errors() {
    let pieces: Vec<_> =
        "e4|e5|Nf3|--| | |\n|1.|0|…|{|}|(|)|[|]|[A \"b\"]|\"|;|%|$1|*|1-0|½|♘|!|\u{a0}"
            .split('|')
            .collect();
    let mut rng = Rng::with_seed(5);
    for _ in 0..20_000 {
        let text = random::text(&mut rng, &pieces, 10);
        for game in Reader::new(text.as_bytes()).flatten() {
            assert_eq!(games(&game.to_string())[0].to_string(), game.to_string(), "{text:?}");
        }
    }
}
