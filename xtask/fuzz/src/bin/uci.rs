//! A message in either direction prints as one line, which is a message again unless it had to
//! lose control characters.
#![no_main]

use fuzz::accepted;
use plyforge_uci::printable;
use plyforge_uci::protocol::{Command, Reply};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(!printable(text).contains('\u{1b}'));
    let is_blanked = text.contains(char::is_control);
    if let Some(command) = accepted(Command::parse(text)).flatten() {
        let line = command.to_string();
        assert!(!line.contains(['\n', '\r']), "{line:?}");
        assert!(is_blanked || matches!(Command::parse(&line), Ok(Some(_))), "{line:?}");
    }
    if let Some(reply) = Reply::parse(text) {
        let line = reply.to_string();
        assert!(!line.contains(['\n', '\r']), "{line:?}");
        assert!(is_blanked || Reply::parse(&line).is_some(), "{line:?}");
    }
});
