//! Any FEN is refused, or gives a position that prints back and can be played and scored.
#![no_main]

use fuzz::{accepted, fen_reader, show};
use plyforge_eval::{Classical, Evaluator, Network, Neural};
use plyforge_movegen::Position;
use plyforge_notation::{TextDiagram, looks_like_fen};

libfuzzer_sys::fuzz_target!(|text: &str| {
    looks_like_fen(text);
    accepted(text.parse::<Position>());
    accepted(fen_reader(text.len()).read_prefix(text));
    let Some(parsed) = accepted(fen_reader(text.len()).read(text)) else { return };
    let position = parsed.position;
    parsed.warnings.iter().for_each(show);
    show(TextDiagram::new(&position));
    assert_eq!(Position::from_fen(&position.to_string(), position.is_chess960()), Ok(position));

    let mut neural = Neural::new(Network::built_in());
    neural.reset(&position);
    for mv in position.legal_moves() {
        assert!(position.is_legal(mv));
        let next = position.after(mv);
        assert_eq!(next.has_legal_move(), !next.legal_moves().is_empty());
        neural.push(&position, mv);
        neural.evaluate(&next);
        neural.pop();
    }
    let mut classical = Classical::new();
    classical.reset(&position);
    classical.evaluate(&position);
});
