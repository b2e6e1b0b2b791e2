//! What the targets have in common.

use std::fmt::Display;
use std::hint::black_box;

use plyforge_notation::FenReader;

/// The value, if there is one. An error's message is made, since that can panic too.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(show).ok()
}

pub fn show(value: impl Display) {
    black_box(value.to_string());
}

/// The input's length chooses the settings, so that a seed is a plain file.
pub fn fen_reader(length: usize) -> FenReader {
    FenReader::new().chess960(length % 2 == 1).strict(length % 3 == 1)
}
