//! A line of EPD that is read prints as one that reads back the same.
#![no_main]

use fuzz::{accepted, fen_reader};
use plyforge_notation::{Epd, PositionList};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let reader = fen_reader(text.len());
    let mut list = PositionList::new("list", reader);
    list.read_epd(text, |_, epd| {
        let written = epd.to_string();
        let again = Epd::read(&written, reader).unwrap_or_else(|why| panic!("{written}: {why}"));
        assert_eq!(again.to_string(), written);
        assert!(epd.best_moves().iter().all(|mv| again.best_moves().contains(mv)), "{written}");
        assert_eq!((again.position, again.mate_in()), (epd.position, epd.mate_in()));
        Ok::<_, String>(())
    });
    accepted(list.finish());
});
