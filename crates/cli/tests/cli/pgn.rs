use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{PLYFORGE, Ran, plyforge, plyforge_in, plyforge_reading};

const THREE_GAMES: &str = "\
[Event \"A\"]

1. e4 e5 (1... c5 2. Nf3) 2. Nf3 1-0

[Event \"B\"]

1. d4 d5
2. Nd2 Nf6 3. Nf3 e6 *

[Event \"C\"]
[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 9\"]

9. 0-0 -- 0-1
";

fn pgn(text: &str, arguments: &str) -> Ran {
    plyforge_reading(text, ["pgn"].into_iter().chain(arguments.split(' ')).chain(["-"]))
}

#[test]
fn a_bad_game_is_named_and_the_rest_are_read() {
    let report = pgn(THREE_GAMES, "check --json").exits(1).json();
    assert_eq!([&report["games"], &report["plies"], &report["games_with_errors"]], [3, 9, 1]);
    let message = "move 3: 'Nf3' is ambiguous: 2 moves fit it (candidates: Ndf3, Ngf3)";
    let problem = json!({
        "file": "standard input", "line": 8, "game": 2, "kind": "move", "token": "Nf3",
        "message": message,
    });
    assert_eq!(report["problems"], json!([problem]));
    pgn(THREE_GAMES, "check")
        .exits(1)
        .prints(&format!("standard input:8: game 2: {message}\n"))
        .prints("3 games, 9 plies: 1 game with errors");
    pgn("e4 *", "check").exits(0).prints("1 game, 1 ply: no errors");
}

#[test]
fn each_format_is_written_and_what_is_left_out_is_said() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -";
    let end = "4k3/8/8/8/8/8/8/5RK1 w - -";
    for (flags, text) in [
        ("uci", "e2e4 e7e5 g1f3\ne1g1 0000\n".to_owned()),
        ("fen", format!("{fen} 1 2\n{end} 2 10\n")),
        ("epd --positions last", format!("{fen} hmvc 1; fmvn 2;\n{end} hmvc 2; fmvn 10;\n")),
    ] {
        let ran = pgn(THREE_GAMES, &format!("convert --to {flags}")).exits(1);
        assert_eq!(ran.complains(":8: game 2: ").complains("left out 1 of 3 games").stdout, text);
    }
    assert_eq!(pgn(THREE_GAMES, "convert --to epd").stdout.lines().count(), 4 + 3);
    pgn(THREE_GAMES, "convert --to uci --with-start")
        .prints("position startpos moves e2e4 e7e5 g1f3\n")
        .prints("position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 9 moves e1g1 0000\n");
    pgn(THREE_GAMES, "convert --to pgn --to-lang de --long")
        .prints("\n\n1. e2-e4 e7-e5 (1... c7-c5 2. Sg1-f3) 2. Sg1-f3 1-0\n\n");
    pgn(THREE_GAMES, "convert --to fen --to-lang de").exits(2).complains("needs --to pgn");
}

#[test]
fn a_cut_off_or_swallowed_game_is_reported_and_not_completed() {
    let cut_off = "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3";
    pgn(cut_off, "check").exits(1).prints(":3: game 1: the game is cut off");
    assert_eq!(pgn(cut_off, "convert").exits(1).stdout, "");
    let unclosed = "1. e4 {open e5 *\n\n1. d4 d5 *\n\n1. c4 {shut} c5 *\n";
    let ran = pgn(unclosed, "convert --to uci").exits(1).complains(":1: game 1: '{' opens");
    assert_eq!(ran.stdout, "d2d4 d7d5\nc2c4 c7c5\n");
}

#[test]
fn a_game_with_slips_is_read_whole() {
    let text = "[pgn]\n[Event \"A\"]\n[Annotator \"Name, I]\n[Annotator \"Name, II\"]\n\
                [PlyCount \"2”]\n\n1. e4 {best}} e5 1-0\n[/pgn]\n";
    let ran = pgn(text, "convert").exits(0).complains(":4: game 1: the tag Annotator comes twice");
    insta::assert_snapshot!("slips", ran.stdout);
}

#[test]
fn windows_1251_is_decoded() {
    let text = b"[White \"\xd2\xe0\xeb\xfc, \xcc\xe8\xf5\xe0\xe8\xeb\"]\n\n\
                 1. e4 {\xeb\xf3\xf7\xf8\xe8\xe9 \xf5\xee\xe4} *\n";
    let ran = plyforge_reading(text.to_vec(), ["pgn", "convert", "-"]).exits(0);
    ran.prints("[White \"Таль, Михаил\"]").prints("{лучший ход}");
}

#[test]
fn another_language_is_suggested() {
    let german = "1. e4 e5 2. Sf3 Sc6 3. Lb5 *";
    pgn(german, "check").exits(1).complains("read cleanly in German; try --lang de");
    pgn(german, "convert --lang de --to-lang ga").exits(0).prints("2. Df3 Dc6 3. Eb5 *");
    assert_eq!(pgn("1. e4 e5 2. Nf3 Nc6 3. Bb6 *", "check").exits(1).stderr, "");
}

#[test]
fn threads_change_nothing() {
    let games = (0..5000).map(|round| THREE_GAMES.replace("\"A\"", &format!("\"{round}\"")));
    let text: String = games.collect();
    let run = |threads| pgn(&text, &format!("convert --threads {threads}")).exits(1);
    let (one, three) = (run(1), run(3).complains("standard input:64995: game 14999: "));
    assert!(one.stdout == three.stdout && one.stderr == three.stderr);
    assert_eq!(one.stdout.matches("[Event ").count(), 10_000);
}

#[test]
fn results_are_held_against_the_laws() {
    let knight = "[FEN \"4k1n1/8/8/8/8/8/8/3QK3 w - - 0 1\"]";
    let text = format!(
        "1. f3 e5 2. g4 Qh4# 1/2-1/2\n\
         {knight} [Termination \"Time forfeit\"] 0-1\n\
         {knight} [Termination \"adjudication\"] 0-1\n\
         {} e4 *\n\
         1. f3 e5 2. g4 (2. e4) Qh4# 0-1\n",
        "Nf3 Nf6 Ng1 Ng8 ".repeat(4)
    );
    pgn(&text, "check").exits(0);
    pgn(&text, "check --results")
        .exits(1)
        .prints(":1: game 1: the result is 1/2-1/2, but the game ended 0-1 by checkmate")
        .prints(":2: game 2: the result is 0-1 on time, but Black cannot mate")
        .prints(":4: game 4: play goes on for 1 ply")
        .prints("3 games with errors");
}

#[test]
fn an_unreadable_file_is_bad_input_and_costs_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = "\u{feff}[White \"Réti\"]\r1. Nf3 *".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(folder.path().join("wide.pgn"), utf16.collect::<Vec<_>>()).unwrap();
    fs::write(folder.path().join("binary"), [1, 2, 3, 4].repeat(100)).unwrap();
    plyforge_in(&folder, ["pgn", "convert", "binary", "missing", "wide.pgn"])
        .exits(2)
        .complains("binary: this is not text")
        .complains("missing: ")
        .prints("[White \"Réti\"]");
    plyforge(["pgn", "check", "-"]).exits(0).complains("there is no game in it");
}

#[test]
fn training_data_is_for_white_and_leaves_out_what_cannot_teach() {
    let moves = "1. e4 {book} f5 {-0.90/9 0.1s} 2. Qh5+ {+0.50/9} g6 {-0.20/9} \
                 3. exf5 {+M9/9} gxh5 {+8.00/9} 0-1";
    let text = format!("{moves}\n[Termination \"time forfeit\"] {moves}\n");
    let ran =
        pgn(&text, "convert --to text").exits(0).complains("1 of 2 games gave no training data");
    assert_eq!(
        ran.stdout,
        "\
rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1 | 90 | 0.0
rnbqkbnr/ppppp1pp/8/5p2/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2 | 50 | 0.0
"
    );
    for (kinds, count) in [("checks", 3), ("captures", 3), ("checks,captures,mates", 5)] {
        let kept = pgn(moves, &format!("convert --to text --keep {kinds}")).exits(0);
        assert_eq!(kept.stdout.lines().count(), count, "{kinds}");
    }
    pgn("1. e4 e5 1-0", "convert --to viriformat").exits(2).complains("takes scores");
    pgn(moves, "convert --to viriformat --keep mates").exits(2).complains("needs --to text");
}

#[test]
fn the_output_is_never_added_to_the_input() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "1. e4 *\n").unwrap();
    let mut convert = Command::new(PLYFORGE);
    convert.args(["pgn", "convert"]).arg(file.path());
    convert.stdout(fs::File::options().append(true).open(&file).unwrap());
    assert_eq!(convert.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(&file).unwrap(), "1. e4 *\n");
}
