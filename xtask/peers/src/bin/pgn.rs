//! `pgn FILE`: pgn-reader and shakmaty validate a file's games, and print the games, the main
//! lines' plies and the games with errors.
//!
//! Variations are skipped, which spares them work that Plyforge does.

use std::error::Error;
use std::fs::File;
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

#[derive(Default)]
struct Validator {
    plies: u64,
}

impl Visitor for Validator {
    type Tags = Option<Chess>;
    type Movetext = Chess;
    /// Whether the game is sound.
    type Output = bool;

    fn begin_tags(&mut self) -> ControlFlow<bool, Option<Chess>> {
        Continue(None)
    }

    fn tag(
        &mut self,
        start: &mut Option<Chess>,
        name: &[u8],
        value: RawTag<'_>,
    ) -> ControlFlow<bool> {
        if name == b"FEN" {
            let fen = Fen::from_ascii(value.as_bytes()).ok();
            *start = fen.and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
            if start.is_none() {
                return Break(false);
            }
        }
        Continue(())
    }

    fn begin_movetext(&mut self, start: Option<Chess>) -> ControlFlow<bool, Chess> {
        Continue(start.unwrap_or_default())
    }

    fn san(&mut self, position: &mut Chess, san: SanPlus) -> ControlFlow<bool> {
        let Ok(mv) = san.san.to_move(position) else { return Break(false) };
        position.play_unchecked(mv);
        self.plies += 1;
        Continue(())
    }

    fn end_game(&mut self, _: Chess) -> bool {
        true
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: pgn FILE")?;
    let (mut reader, mut validator) = (Reader::new(File::open(path)?), Validator::default());
    let (mut games, mut errors) = (0_u64, 0_u64);
    while let Some(is_sound) = reader.read_game(&mut validator)? {
        games += 1;
        errors += u64::from(!is_sound);
    }
    let plies = validator.plies;
    println!(r#"{{"games": {games}, "plies": {plies}, "games_with_errors": {errors}}}"#);
    Ok(())
}
