//! `genfens`: the random openings from which OpenBench has training games played.

use std::collections::HashSet;
use std::convert::Infallible;
use std::error::Error;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use plyforge_movegen::{Contradiction, Position};
use plyforge_notation::{FenReader, PositionList};
use plyforge_search::{Control, Request, Searcher};

use crate::output::Output;

const NODES: u64 = 2000;
const MOST_CENTIPAWNS: i32 = 300;
/// A book from which so many tries in a row give nothing new has been used up.
const MOST_TRIES: usize = 2000;
const LARGEST_BOOK: u64 = 1 << 30;

/// The arguments of `genfens N seed S book FILE`. Words after those are for other engines.
pub(crate) struct Genfens {
    count: usize,
    seed: u64,
    book: Option<PathBuf>,
}

impl Genfens {
    /// Reads a line, if it is the `genfens` command.
    pub(crate) fn parse(line: &str) -> Option<Result<Self, &'static str>> {
        let words: Vec<_> = line.split_whitespace().collect();
        let read = || {
            let [_, count, "seed", seed, "book", book, ..] = words[..] else { return None };
            let book = (!book.eq_ignore_ascii_case("none")).then(|| book.into());
            Some(Self { count: count.parse().ok()?, seed: seed.parse().ok()?, book })
        };
        (*words.first()? == "genfens")
            .then(|| read().ok_or("write genfens N seed S book FILE, or book None"))
    }

    /// The openings differ from one another and, on one thread, follow from the arguments alone.
    pub(crate) fn run(
        &self,
        searcher: &mut Searcher,
        control: &Control,
        output: &Output,
    ) -> Result<(), String> {
        let (starts, plies) = match &self.book {
            Some(path) => (read_book(path).map_err(|error| error.to_string())?, 2..4),
            None => (vec![Position::START], 8..10),
        };
        let (mut rng, mut seen) = (Rng::with_seed(self.seed), HashSet::new());
        searcher.clear();
        let mut attempt = || {
            let start = *rng.choice(&starts).filter(|_| !control.is_stopped())?;
            let opening = wander(start, rng.usize(plies.clone()), &mut rng)?;
            (seen.insert(opening.key()) && is_balanced(opening, searcher, control))
                .then_some(opening)
        };
        for _ in 0..self.count {
            let opening = (0..MOST_TRIES).find_map(|_| attempt());
            if control.is_stopped() || output.is_closed() {
                break;
            }
            let opening = opening.ok_or("the book gives no more balanced openings")?;
            output.remark(format_args!("genfens {opening}"));
        }
        Ok(())
    }
}

/// The position after so many random plies, if the game is still on.
fn wander(start: Position, plies: usize, rng: &mut Rng) -> Option<Position> {
    let play =
        |position: Position, _| Some(position.after(*rng.choice(&position.legal_moves()[..])?));
    (0..plies).try_fold(start, play).filter(Position::has_legal_move)
}

fn is_balanced(position: Position, searcher: &mut Searcher, control: &Control) -> bool {
    let mut request = Request::new(position);
    request.limits.nodes = Some(NODES);
    searcher.search(&request, control, |_| {}).lines[0].score.centipawns().abs() <= MOST_CENTIPAWNS
}

/// OpenBench does not say that a book is of Chess960, so its castling rights have to.
fn read_book(path: &Path) -> Result<Vec<Position>, Box<dyn Error>> {
    let text = plyforge_io::read_text(path, LARGEST_BOOK)?;
    let read = |chess960| {
        let fens = FenReader::new().chess960(chess960);
        let mut list = PositionList::new(&plyforge_io::display_name(path), fens);
        let (mut positions, mut needs_chess960) = (Vec::new(), false);
        list.read_positions(&text, |_, epd| {
            let mut repairs = epd.warnings.iter().map(|warning| warning.contradiction);
            needs_chess960 |=
                repairs.any(|it| matches!(it, Contradiction::CastlingNeedsChess960(_)));
            positions.push(epd.position);
            Ok::<_, Infallible>(())
        });
        // An `info string` is one line.
        list.finish()
            .map(|_| (positions, needs_chess960))
            .map_err(|bad| bad.to_string().replace('\n', "; "))
    };
    let (positions, needs_chess960) = read(false)?;
    Ok(if needs_chess960 { read(true)?.0 } else { positions })
}
