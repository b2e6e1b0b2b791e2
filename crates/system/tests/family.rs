//! What Unix and Windows must do alike.

use std::fs::{self, File};
use std::io::ErrorKind::WouldBlock;

use plyforge_system::{Flock, flock, quote_word, split_words};

#[test]
fn a_lock_keeps_out_other_locks_and_no_reader() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    fs::write(&path, "games").unwrap();
    let [first, second] = [&path; 2].map(|path| File::open(path).unwrap());
    let tried = |action| flock(&second, action).map_err(|error| error.kind());

    flock(&first, Flock::TryExclusive).unwrap();
    assert_eq!([Flock::TryExclusive, Flock::TryShared].map(tried), [Err(WouldBlock); 2]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "games");

    flock(&first, Flock::Unlock).and_then(|()| flock(&first, Flock::Shared)).unwrap();
    assert_eq!([Flock::TryExclusive, Flock::TryShared].map(tried), [Err(WouldBlock), Ok(())]);

    drop(first);
    assert_eq!([Flock::Unlock, Flock::TryExclusive].map(tried), [Ok(()); 2]);
}

#[test]
fn a_quoted_word_splits_back_into_itself() {
    for word in ["plain", "two words", "it's \"$HOME\"; `x`", "", r"C:\My Engines\", r"\\host\a"] {
        assert_eq!(split_words(&quote_word(word)), Some(vec![word.to_owned()]));
    }
}

#[cfg(windows)]
#[test]
fn a_backslash_escapes_nothing() {
    let words = split_words(r#"C:\a\b.exe "C:\My Nets\" 'D:\x y'"#).unwrap();
    assert_eq!(words, [r"C:\a\b.exe", r"C:\My Nets\", r"D:\x y"]);
}
