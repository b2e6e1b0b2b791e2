//! Keeping one game up to date in a file of others.

use std::path::{Path, PathBuf};
use std::{fs, io};

use plyforge_io::FileKind;
use plyforge_notation::pgn::Reader;

/// A PGN file that a game is added to. Its other games stay, even those that are added meanwhile.
#[derive(Debug)]
pub struct GameFile {
    path: PathBuf,
    /// The text that the file was last given, which the next replaces.
    saved: Option<String>,
}

impl GameFile {
    /// The files that a game may be added to.
    pub const KIND: FileKind = FileKind::new("plain PGN", starts_with_game);

    /// Touches nothing yet.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), saved: None }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it can be saved more than once, as a pipe or a device cannot.
    pub fn is_rewritable(&self) -> bool {
        self.path.is_file() || !self.path.exists()
    }

    /// Replaces the file atomically, with `game` in place of what was last saved.
    pub fn save(&mut self, game: &str) -> io::Result<()> {
        let mut contents = if self.path.is_file() { fs::read(&self.path)? } else { Vec::new() };
        let old = self.saved.as_deref().map(str::as_bytes);
        let at = old.and_then(|old| contents.windows(old.len()).rposition(|part| part == old));
        if let Some((at, old)) = at.zip(old) {
            contents.splice(at..at + old.len(), game.bytes());
        } else {
            while !contents.is_empty() && !contents.ends_with(b"\n\n") {
                contents.push(b'\n');
            }
            contents.extend(game.bytes());
        }
        plyforge_io::replace(&self.path, |file| file.write_all(&contents))?;
        self.saved = Some(game.to_owned());
        Ok(())
    }
}

/// The game may be a bad one if its tags are those of PGN.
fn starts_with_game(text: &str) -> bool {
    let mut reader = Reader::new(text.as_bytes());
    let Ok(Some(record)) = reader.visit(&mut ()) else { return false };
    let has_tag = |name| record.text().contains(&format!("[{name} \""));
    record.plies > 0 && record.error.is_none() || ["Event", "White", "FEN"].into_iter().any(has_tag)
}
