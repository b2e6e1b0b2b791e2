//! Opening books, in EPD or PGN.

use std::io::{self, BufRead};

use plyforge_movegen::Contradiction;
use plyforge_notation::pgn::{self, ProblemKind};
use plyforge_notation::{Epd, EpdError, FenReader, FenWarning};

use super::{Opening, Openings};

/// The openings of a file, every one of them checked.
#[derive(Clone, Debug)]
pub struct Book {
    openings: Vec<Opening>,
    repairs: Vec<(u64, FenWarning)>,
}

/// Why a file is not a book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// This line is not a position.
    #[error("line {0}: {1}")]
    Epd(u64, EpdError),
    /// A game is bad.
    #[error(transparent)]
    Pgn(#[from] pgn::Error),
    /// The opening on this line leaves no move to play.
    #[error("line {0}: the opening ends in checkmate or stalemate, so there is no game to play")]
    GameOver(u64),
    /// The opening on this line would lose its castling rights.
    #[error("line {0}: these castling rights belong to Chess960; pass -variant fischerandom")]
    NeedsChess960(u64),
    /// There is no opening.
    #[error("the book holds no opening")]
    Empty,
    /// There is no memory for the openings.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// So many repairs are enough to show what is amiss.
const MAX_REPAIRS: usize = 5;

impl Book {
    const EMPTY: Self = Self { openings: Vec::new(), repairs: Vec::new() };

    /// Reads a position from each line of EPD or FEN.
    pub fn read_epd(input: &str, reader: FenReader) -> Result<Self, BookError> {
        let mut book = Self::EMPTY;
        for (line, text) in (1..).zip(input.lines()) {
            for (_, epd) in Epd::read_all(text, reader) {
                // Only the position matters, so a bad operation does no harm.
                let read = epd.map(|epd| (epd.position, epd.warnings)).or_else(|error| {
                    let fen = reader.read_prefix(text.trim());
                    fen.map(|(fen, _)| (fen.position, fen.warnings)).map_err(|_| error)
                });
                let (start, repairs) = read.map_err(|error| BookError::Epd(line, error))?;
                book.add(line, Opening { start, moves: Box::default() }, repairs)?;
            }
        }
        book.unless_empty()
    }

    /// Reads up to `plies` moves from the main line of each game.
    pub fn read_pgn(
        input: impl BufRead,
        reader: FenReader,
        plies: usize,
    ) -> Result<Self, BookError> {
        let settings = pgn::Settings::default().fen_reader(reader);
        let (mut book, mut games) = (Self::EMPTY, pgn::Reader::with_settings(input, settings));
        while let Some(game) = games.next().transpose()? {
            let moves = game.moves().into_iter().take(plies).collect();
            let repairs = games.warnings().iter().filter_map(|warning| match warning.kind {
                ProblemKind::RepairedFen(repair) => Some(repair),
                _ => None,
            });
            book.add(games.line(), Opening { start: *game.start(), moves }, repairs)?;
        }
        book.unless_empty()
    }

    /// The first few rights that were dropped for contradicting the board, each with its line.
    pub fn repairs(&self) -> &[(u64, FenWarning)] {
        &self.repairs
    }

    /// Puts the openings in the order that `seed` decides.
    pub fn shuffle(&mut self, seed: u64) {
        fastrand::Rng::with_seed(seed).shuffle(&mut self.openings);
    }

    /// The openings for so many rounds, after passing over the first `skipped`. If one is
    /// Chess960, they all become so.
    pub fn into_openings(mut self, skipped: u64, rounds: u32) -> Openings {
        let skipped = skipped % self.openings.len() as u64;
        self.openings.rotate_left(skipped as usize);
        Openings::list(self.openings, rounds)
    }

    fn add(
        &mut self,
        line: u64,
        opening: Opening,
        repairs: impl IntoIterator<Item = FenWarning>,
    ) -> Result<(), BookError> {
        for repair in repairs {
            if matches!(repair.contradiction, Contradiction::CastlingNeedsChess960(_)) {
                return Err(BookError::NeedsChess960(line));
            }
            if self.repairs.len() < MAX_REPAIRS {
                self.repairs.push((line, repair));
            }
        }
        if !opening.end().has_legal_move() {
            return Err(BookError::GameOver(line));
        }
        self.openings.try_reserve(1).map_err(io::Error::from)?;
        self.openings.push(opening);
        Ok(())
    }

    fn unless_empty(self) -> Result<Self, BookError> {
        if self.openings.is_empty() { Err(BookError::Empty) } else { Ok(self) }
    }
}
