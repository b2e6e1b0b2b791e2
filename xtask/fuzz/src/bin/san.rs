//! A FEN, and moves on the next line. A move that is read is legal, and its SAN reads back.
#![no_main]

use fuzz::accepted;
use plyforge_movegen::Position;
use plyforge_notation::{Language, San, read_move, read_moves};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (fen, moves) = text.split_once('\n').unwrap_or(("", text));
    let mut position = fen.parse().unwrap_or(Position::START);
    let language = Language::ALL[fen.len() % Language::ALL.len()];
    accepted(read_move(&position, moves, language));
    for mv in accepted(read_moves(&position, moves, language)).unwrap_or_default() {
        assert!(position.is_legal(mv));
        let san = San::new(&position, mv).language(language);
        for written in [san.to_string(), san.long().to_string()] {
            assert_eq!(read_move(&position, &written, language), Ok(mv), "{written}");
        }
        position = position.after(mv);
    }
});
