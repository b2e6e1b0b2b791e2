//! A long file reads alike from the disk and from a pipe, on any number of threads.

use std::convert::Infallible;
use std::io::Cursor;

use plyforge_games::{Scan, Task};
use plyforge_io::Input;
use serde_json::{Value, json};

/// The number of games, and the number and the line of each bad one.
fn check(input: Input, threads: usize) -> (u64, Vec<Value>) {
    let (scan, mut places) =
        (Scan { settings: Default::default(), task: Task::Check, threads }, Vec::new());
    let Ok(totals) = scan.run(input, |part| {
        places.extend(
            part.problems.iter().map(|it| json!(it)).map(|it| json!([it["game"], it["line"]])),
        );
        Ok::<_, Infallible>(())
    });
    assert!(totals.failure.is_none(), "{totals:?}");
    (totals.counts.games, places)
}

#[test]
fn every_bad_game_is_found_on_its_line() {
    let (mut rng, file) = (fastrand::Rng::with_seed(1), tempfile::NamedTempFile::new().unwrap());
    for (tags, line_end) in
        [(&b"[White \"A\"]\n"[..], &b"\n"[..]), (b"[White \"R\xe9ti\"]\n", b"\r\n"), (b"", b"\n")]
    {
        let (mut text, mut line, mut games, mut expected) = (Vec::new(), 1, 0, Vec::new());
        while text.len() < 3 << 20 {
            let (lines, is_bad) =
                (if rng.u8(..40) == 0 { 9000 } else { rng.usize(..30) }, rng.u8(..20) == 0);
            let (comment, reply) =
                ("[%eval 0.1] and so on\n".repeat(lines), if is_bad { "e4" } else { "e5" });
            text.extend([tags, format!("1. e4 {{{comment}}} {reply} *\n\n").as_bytes()].concat());
            (games, line) = (games + 1, line + usize::from(!tags.is_empty()) + lines);
            expected.extend(is_bad.then(|| json!([games, line])));
            line += 2;
        }
        let saved = Vec::from_iter(text.split(|&byte| byte == b'\n')).join(line_end);
        std::fs::write(&file, &saved).unwrap();
        for threads in [1, 4] {
            let piped = Input::from_reader("pipe", Cursor::new(saved.clone()));
            for input in [Input::open(&file), piped] {
                assert_eq!(check(input.unwrap(), threads), (games, expected.clone()));
            }
        }
    }
}
