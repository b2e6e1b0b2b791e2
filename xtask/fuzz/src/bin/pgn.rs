//! A game that is read prints as one that reads back with the same moves.
#![no_main]

use fuzz::{accepted, show};
use plyforge_notation::pgn::{Batches, Reader, Settings, Writer};
use plyforge_rules::{Termination, TimeControl};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = Reader::new(bytes);
    while let Some(game) = reader.next() {
        reader.warnings().iter().for_each(|warning| show(&warning.kind));
        let Some(game) = accepted(game) else { continue };
        for (_, value) in game.tags() {
            show(TimeControl::from_tag(value));
            Termination::from_description(value);
        }
        for node in game.main_line().nodes() {
            node.clock();
            node.eval().into_iter().for_each(show);
        }
        let written = game.to_string();
        let again = Reader::new(written.as_bytes()).next().expect("a game was written");
        let again = again.unwrap_or_else(|why| panic!("{written}: {why}"));
        assert_eq!(again.moves(), game.moves(), "{written}");
    }
    for mut batch in Batches::new(bytes, Settings::default()).map_while(accepted) {
        while batch.visit(&mut Writer::default()).is_some() {}
    }
});
