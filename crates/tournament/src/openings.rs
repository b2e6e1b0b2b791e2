//! Where games start: the start position, a book, or generated lines.

mod engine_010;
mod generate;
mod maker;
mod polyglot;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use plyforge_io::{display_name, read_text};
use plyforge_movegen::{Contradiction, Move, Position};
use plyforge_notation::pgn::{self, ProblemKind};
use plyforge_notation::{Epd, FenReader, FenWarning, PositionList, looks_like_fen};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::generate::Generator;
pub use self::generate::Judge;
pub use self::maker::{BookConfig, BookMaker};
use self::polyglot::Polyglot;
use crate::{Error, MatchConfig};

/// Which openings a match has. The default is the start position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OpeningsConfig {
    /// The book.
    pub file: Option<PathBuf>,
    /// Its format, unless that is to be told from the file.
    pub format: Option<OpeningFormat>,
    /// Whether it is shuffled.
    pub is_random: bool,
    /// The most plies to take from each of its games, or the plies to generate.
    pub plies: Option<usize>,
    /// The openings to pass over at first.
    pub skipped: u64,
    /// What decides the shuffle, or the generated lines.
    pub seed: u64,
    /// What tells whether a generated line is level.
    pub judge: Judge,
    /// Whether the games are Chess960.
    pub is_chess960: bool,
    /// Whether a FEN that needs a repair is refused.
    pub is_strict: bool,
}

/// Where openings come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OpeningFormat {
    /// A position a line.
    Epd,
    /// The main line of each game.
    Pgn,
    /// No file: random, natural and level lines.
    Generated,
}

/// A position, and legal moves that are played from it before the engines take over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opening {
    pub(crate) start: Position,
    pub(crate) moves: Box<[Move]>,
}

/// A match's openings, every one of them checked.
#[derive(Debug)]
pub struct Openings {
    source: Source,
    /// Each engine's own book.
    own_books: Vec<Option<Polyglot>>,
    pub(crate) is_chess960: bool,
    /// Differs if the openings or their order do.
    pub fingerprint: String,
    warnings: Vec<String>,
}

#[derive(Debug)]
enum Source {
    /// Never empty. It begins again when it runs out.
    List(Vec<Opening>),
    Generated(Generator),
}

const GENERATED_PLIES: usize = 8;
const MAX_GENERATED_PLIES: usize = 40;
const MAX_BOOK_BYTES: u64 = 256 << 20;

impl OpeningsConfig {
    /// What reports call them, unless every game begins from the start position.
    pub fn name(&self) -> Option<String> {
        let file = self.file.as_deref().and_then(Path::file_name);
        let generated = self.is_generated().then(|| "generated openings".to_owned());
        file.map(|name| name.to_string_lossy().into_owned()).or(generated)
    }

    /// Whether the seed makes a difference.
    pub fn uses_seed(&self) -> bool {
        self.is_generated() || self.is_random
    }

    pub(crate) fn generate_unless_given(&mut self) {
        if self.file.is_none() {
            self.format.get_or_insert(OpeningFormat::Generated);
        }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let wants_book = self.format.is_some() || self.is_random || self.skipped > 0;
        let why = match (self.is_generated(), &self.file) {
            (false, None) if wants_book => "it needs file=BOOK",
            (true, Some(_)) => "format=generated takes no file",
            (true, None) if self.skipped > 0 => "start= needs a file; use another -srand",
            (true, None) if self.plies > Some(MAX_GENERATED_PLIES) => {
                &format!("a generated one has at most {MAX_GENERATED_PLIES} plies")
            }
            _ => return Ok(()),
        };
        Err(format!("-openings: {why}"))
    }

    fn is_generated(&self) -> bool {
        self.format == Some(OpeningFormat::Generated)
    }
}

impl Opening {
    fn at(start: Position) -> Self {
        Self { start, moves: Box::default() }
    }

    /// The position after the moves.
    fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }
}

impl Openings {
    /// Reads the match's book and its engines' own, if there are any.
    pub fn load(config: &MatchConfig) -> Result<Self, Error> {
        let mut openings = Self::load_shared(config)?;
        for engine in &config.engines {
            let book = engine.book.as_ref().map(|file| Polyglot::read(&config.path(file)));
            let book = book.transpose()?;
            if let Some(Polyglot { fingerprint, .. }) = &book {
                openings.fingerprint += &format!("; {fingerprint}, seed {}", config.openings.seed);
            }
            openings.own_books.push(book);
        }
        Ok(openings)
    }

    /// A move from an engine's own book, which depends on nothing but these and the seed. The
    /// games of a pair thus follow one line, if both engines have one book.
    pub(crate) fn book_move(
        &self,
        config: &MatchConfig,
        (engine, opening): (usize, u64),
        position: &Position,
    ) -> Option<Move> {
        let (book, last) = (self.own_books[engine].as_ref()?, config.engines[engine].book_depth);
        let seed = fastrand::Rng::with_seed(config.openings.seed).u64(..) ^ opening;
        book.choose(position, seed)
            .filter(|_| last.is_none_or(|it| position.fullmove_number() <= it))
    }

    fn load_shared(config: &MatchConfig) -> Result<Self, Error> {
        let settings @ &OpeningsConfig { seed, judge, is_chess960, .. } = &config.openings;
        if settings.is_generated() {
            let plies = settings.plies.unwrap_or(GENERATED_PLIES);
            let variant = if is_chess960 { "Chess960" } else { "standard" };
            return Ok(Self {
                source: Source::Generated(Generator { seed, plies, is_chess960, judge }),
                own_books: Vec::new(),
                is_chess960,
                fingerprint: format!("{plies} {variant} plies from seed {seed}"),
                warnings: Vec::new(),
            });
        }
        let (mut openings, warnings) = match &settings.file {
            Some(file) => read_book(&config.path(file), settings)?,
            None => (vec![Opening::at(Position::START)], Vec::new()),
        };
        if settings.is_random {
            fastrand::Rng::with_seed(seed).shuffle(&mut openings);
        }
        let skipped = settings.skipped % openings.len() as u64;
        openings.rotate_left(skipped as usize);

        // If one is Chess960, they all become so.
        let is_chess960 = openings.iter().any(|opening| opening.start.is_chess960());
        let mut digest = Sha256::new_with_prefix([u8::from(is_chess960)]);
        openings.iter().for_each(|opening| digest.update(opening.end().key().to_le_bytes()));
        let fingerprint = format!("{} with digest {:.16x}", openings.len(), digest.finalize());
        openings.truncate(config.schedule().openings().max(1) as usize);
        openings.shrink_to_fit();
        for opening in openings.iter_mut().filter(|_| is_chess960) {
            opening.start = opening.start.into_chess960();
        }
        Ok(Self {
            source: Source::List(openings),
            own_books: Vec::new(),
            is_chess960,
            fingerprint,
            warnings,
        })
    }

    /// The first few things that were amiss in the book, each with its line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How many the schedule can have before they repeat. Generated ones have no end.
    pub fn count(&self) -> Option<u64> {
        if let Source::List(list) = &self.source { Some(list.len() as u64) } else { None }
    }

    /// The opening with this index, from zero.
    pub(crate) fn get(&self, index: u64) -> Cow<'_, Opening> {
        match &self.source {
            Source::List(list) => Cow::Borrowed(&list[(index % list.len() as u64) as usize]),
            Source::Generated(generator) => Cow::Owned(generator.opening(index)),
        }
    }
}

/// The openings, and warnings. Every bad line is named in the one error.
fn read_book(path: &Path, config: &OpeningsConfig) -> Result<(Vec<Opening>, Vec<String>), Error> {
    // Read whole, so that one past the limit is refused before the slow work of checking it.
    let (name, text) = (display_name(path), read_text(path, MAX_BOOK_BYTES)?);
    let fens = FenReader::new().chess960(config.is_chess960).strict(config.is_strict);
    let (mut list, mut openings) = (PositionList::new(&name, fens), Vec::new());
    let mut over = Vec::new();
    let mut add = |line: usize, opening: Opening, repairs: &[FenWarning]| {
        let needs_chess960 =
            |it: &FenWarning| matches!(it.contradiction, Contradiction::CastlingNeedsChess960(_));
        if repairs.iter().any(needs_chess960) {
            return Err("these castling rights belong to Chess960; pass -variant fischerandom");
        }
        if !opening.end().has_legal_move() {
            over.push(line);
            return Ok(());
        }
        openings.try_reserve(1).map_err(|_| "there is no memory for so many openings")?;
        openings.push(opening);
        Ok(())
    };
    if config.format.unwrap_or_else(|| format_of(path, &text)) == OpeningFormat::Pgn {
        let settings = pgn::Settings::default().fen_reader(fens);
        let mut games = pgn::Reader::with_settings(text.as_bytes(), settings);
        while let Some(game) = games.next() {
            let mut repairs = Vec::new();
            for warning in games.warnings() {
                list.warn(warning.line as usize, &warning.kind);
                if let ProblemKind::RepairedFen(repair) = warning.kind {
                    repairs.push(repair);
                }
            }
            match game {
                Ok(game) => {
                    let moves = game.moves().into_iter().take(config.plies.unwrap_or(usize::MAX));
                    let added = add(
                        games.line() as usize,
                        Opening { start: *game.start(), moves: moves.collect() },
                        &repairs,
                    );
                    added.unwrap_or_else(|why| list.refuse(games.line() as usize, why));
                }
                Err(pgn::Error::Game { problem, .. }) => {
                    list.refuse(problem.line as usize, &problem.kind);
                }
                Err(error) => return Err(Error::Book(format!("{name}: {error}"))),
            }
        }
    } else {
        list.read_positions(&text, |line, epd| add(line, Opening::at(epd.position), &epd.warnings));
    }
    for line in over {
        list.warn(line, "left out, since it ends in checkmate or stalemate");
    }
    let warnings = list.finish().map_err(|lines| Error::Book(lines.to_string()))?;
    if openings.is_empty() {
        return Err(Error::Book(format!("{name}: the book holds no opening with a move to play")));
    }
    Ok((openings, warnings.messages().collect()))
}

/// By the name, which may end in `.epd.zip`, or else by the first lines that are no comments.
fn format_of(path: &Path, text: &str) -> OpeningFormat {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_position = |line: &str| !line.starts_with('[') && looks_like_fen(line);
    let has_positions = || Epd::lines(text).take(100).any(|(_, line)| is_position(line));
    let is_epd = name.contains(".epd") || !name.contains(".pgn") && has_positions();
    if is_epd { OpeningFormat::Epd } else { OpeningFormat::Pgn }
}
