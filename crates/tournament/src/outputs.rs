//! Getting each game into the PGN and the EPD file exactly once.
//!
//! Where a game will lie is saved before it is written. After any interruption, the bytes that are
//! found there are compared with the game's own, and what is missing is added. Nothing is ever cut,
//! so a file that has been swapped for another comes to no harm.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plyforge_system::read_at;
use serde::{Deserialize, Serialize};

use crate::{Error, GameRecord, MatchConfig};

/// A match's PGN file and its EPD file, each of which may be absent.
#[derive(Debug)]
pub struct Outputs([Option<Output>; 2]);

/// A file is opened afresh for each game, or one that is deleted in mid-match would swallow the
/// rest. Only a pipe or a device stays open.
#[derive(Debug)]
struct Output {
    path: PathBuf,
    stream: Option<File>,
}

/// A game's text in one of the files, and the place of its first byte.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Placed {
    at: Option<u64>,
    text: String,
}

/// A game in the PGN file and in the EPD file.
pub(crate) type Placement = [Option<Placed>; 2];

/// How far [`deliver`] has come: all before one game is written, and that one goes here.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Receipt {
    version: u32,
    games_before: usize,
    at: [Option<u64>; 2],
    is_complete: bool,
}

impl Outputs {
    /// Opens them, and changes neither.
    pub fn open(config: &MatchConfig) -> Result<Self, Error> {
        let open = |path: PathBuf| {
            let file = File::options().create(true).append(true).open(&path);
            let stream = file.and_then(|file| Ok((!file.metadata()?.is_file()).then_some(file)));
            Ok::<_, Error>(Output { stream: stream.map_err(Error::writing(&path))?, path })
        };
        let [pgn, epd] = config.game_files().map(|path| path.map(open).transpose());
        Ok(Self([pgn?, epd?]))
    }

    /// Empties the files that a new match is to overwrite.
    pub fn begin(&self, config: &MatchConfig) -> Result<(), Error> {
        for (output, file) in self.0.iter().zip([&config.pgn, &config.epd]) {
            if let (Some(Output { path, stream: None }), Some(file)) = (output, file)
                && file.overwrites
            {
                File::create(path).map_err(Error::writing(path))?;
            }
        }
        Ok(())
    }

    /// Adds a game at the end of each, for a caller that keeps no places.
    pub fn append(&self, game: &GameRecord) -> Result<(), Error> {
        let mut game = Placed::texts_of(game);
        self.place(&mut game)?;
        self.write(&game, true)
    }

    /// Keeps a game's place in each file that holds it there, or a beginning of it, and gives it
    /// the end of the others.
    pub(crate) fn place(&self, game: &mut Placement) -> Result<(), Error> {
        for (output, slot) in self.0.iter().zip(game) {
            match (output, slot.as_mut()) {
                (Some(output), Some(placed)) if placed.bytes_in(&output.path).is_none() => {
                    placed.at = Some(output.end().map_err(Error::writing(&output.path))?);
                }
                (None, _) => *slot = None,
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds to each file what it lacks of a game. It is one write, so that matches that share a
    /// file do not interleave their games.
    pub(crate) fn write(&self, game: &Placement, is_new: bool) -> Result<(), Error> {
        for (output, placed) in self.0.iter().zip(game) {
            if let (Some(output), Some(placed)) = (output, placed) {
                let held = if is_new { 0 } else { placed.bytes_in(&output.path).unwrap_or(0) };
                let written = output
                    .file()
                    .and_then(|mut file| file.write_all(&placed.text.as_bytes()[held..]));
                written.map_err(Error::writing(&output.path))?;
            }
        }
        Ok(())
    }

    /// Waits for the disk.
    pub(crate) fn sync(&self) -> Result<(), Error> {
        let mut files = self.0.iter().flatten().filter(|output| output.stream.is_none());
        files.try_for_each(|output| {
            output.file().and_then(|file| file.sync_data()).map_err(Error::writing(&output.path))
        })
    }
}

impl Output {
    fn file(&self) -> io::Result<File> {
        match &self.stream {
            Some(stream) => stream.try_clone(),
            None => File::options().create(true).read(true).append(true).open(&self.path),
        }
    }

    /// Its length, once any last line that was left open is ended.
    fn end(&self) -> io::Result<u64> {
        let mut file = self.file()?;
        let length = if self.stream.is_some() { 0 } else { file.metadata()?.len() };
        if length == 0 || read_at(&file, length - 1, 1)? == b"\n" {
            return Ok(length);
        }
        file.write_all(b"\n").map(|()| length + 1)
    }
}

impl Placed {
    /// A game's texts, with no places yet.
    pub(crate) fn texts_of(game: &GameRecord) -> Placement {
        [&game.pgn, &game.epd].map(|text| Some(Self { at: None, text: text.clone()? }))
    }

    /// How much of the text the file holds in its place: all, or as much as comes before the
    /// file's end. `None` if something else is there.
    pub(crate) fn bytes_in(&self, path: &Path) -> Option<usize> {
        let at = self.at?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() >= at)?;
        let found = read_at(&File::open(path).ok()?, at, self.text.len() as u64).ok()?;
        self.text.as_bytes().starts_with(&found).then_some(found.len())
    }
}

/// Appends these games to the match's PGN and EPD files. However often it is interrupted and
/// called again with the same games and `receipt`, a file of the caller's, each is written once.
pub fn deliver<E: From<Error>>(
    config: &MatchConfig,
    receipt: &Path,
    games: impl IntoIterator<Item = Result<GameRecord, E>>,
) -> Result<(), E> {
    let stored = std::fs::read(receipt).ok().and_then(|text| serde_json::from_slice(&text).ok());
    let is_new = stored.is_none();
    let mut progress: Receipt = stored.unwrap_or(Receipt { version: 1, ..Receipt::default() });
    if progress.is_complete || config.game_files() == [None, None] {
        return Ok(());
    }
    let save = |progress: &Receipt| {
        let write = |file: &mut dyn Write| Ok(serde_json::to_writer(file, progress)?);
        plyforge_io::replace(receipt, write).map_err(Error::writing(receipt))
    };
    let outputs = Outputs::open(config)?;
    if is_new {
        outputs.begin(config)?;
    }
    for (index, game) in games.into_iter().enumerate().skip(progress.games_before) {
        let mut game = Placed::texts_of(&game?);
        for (placed, at) in game.iter_mut().zip(progress.at) {
            placed.iter_mut().for_each(|placed| placed.at = at);
        }
        outputs.place(&mut game)?;
        let at = game.each_ref().map(|placed| placed.as_ref()?.at);
        if at != progress.at {
            outputs.sync()?;
            (progress.games_before, progress.at) = (index, at);
            save(&progress)?;
        }
        outputs.write(&game, false)?;
        progress.at = game.map(|placed| placed.and_then(|it| Some(it.at? + it.text.len() as u64)));
    }
    outputs.sync()?;
    Ok(save(&Receipt { is_complete: true, ..progress })?)
}
