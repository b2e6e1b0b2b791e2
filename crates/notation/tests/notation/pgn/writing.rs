//! The tree, and export format.

use std::time::Duration;

use fastrand::Rng;
use plyforge_movegen::Position;
use plyforge_notation::pgn::{Eval, Game, GameResult, Line, MAX_NESTING, Reader, Settings, Writer};
use plyforge_notation::{Language, read_moves};

use super::games;
use crate::random;

#[test]
fn the_deepest_tree_is_written_and_read_back() {
    let text = format!("e4 {}{}", "(d4 ".repeat(MAX_NESTING), ")".repeat(MAX_NESTING));
    let game = &games(&text)[0];
    assert!(game.to_string().lines().all(|line| line.len() < 80));
    assert_eq!(games(&game.to_string())[0].main_line(), game.main_line());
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
