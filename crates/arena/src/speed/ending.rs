//! Waiting for a program to end.

use std::time::Instant;

use plyforge_uci::{Error, ErrorKind, Process};

/// Closes the program's input, shows `on_line` all that it prints, and returns how that ended.
pub(super) fn read_to_end(
    process: &mut Process,
    deadline: Instant,
    mut on_line: impl FnMut(&str),
) -> Error {
    process.close_input();
    loop {
        match process.read_line(deadline) {
            Ok(line) => on_line(line),
            Err(end) => return end,
        }
    }
}

/// Whether the program exited, and with code 0.
pub(super) fn is_success(end: &Error) -> bool {
    matches!(end.kind(), ErrorKind::Exited(Some(status)) if status.success())
}
