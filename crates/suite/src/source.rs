//! What the readers of all formats share: positions, counts, and the account of bad lines.

use std::fmt::Display;
use std::path::Path;

use plyforge_movegen::Contradiction::CastlingNeedsChess960;
use plyforge_notation::{BadLines, Epd, FenReader, ParsedFen, PositionList, ReadFenError};
use plyforge_perft::MAX_DEPTH;

use crate::{Case, Suite};

/// A file that is being read into a suite.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) suite: Suite,
    fens: FenReader,
    allow_uncounted: bool,
    account: PositionList,
}

/// A line, and what is wrong there.
#[derive(Debug)]
pub(crate) struct BadLine {
    line: usize,
    message: String,
}

/// What a format says of a FEN's castling field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Castling {
    /// Nothing: the user's flags decide.
    Unstated,
    Chess960,
    /// It is Chess960 if only that explains the rights.
    XFen,
}

impl Source {
    pub(crate) fn new(file: &str, fens: FenReader, allow_uncounted: bool) -> Self {
        let name = Path::new(file).file_name().map_or(file.into(), |name| name.to_string_lossy());
        let suite = Suite { file: file.to_owned(), ..Suite::new(name, Vec::new()) };
        Self { suite, fens, allow_uncounted, account: PositionList::new(file, fens) }
    }

    pub(crate) fn needs_counts(&self) -> bool {
        !self.allow_uncounted
    }

    /// A case for a FEN that stands alone.
    pub(crate) fn case(
        &mut self,
        line: usize,
        fen: &str,
        castling: Castling,
    ) -> Result<Case, BadLine> {
        let as_chess960 = || self.fens.chess960(true).read(fen);
        let parsed = match castling {
            Castling::Unstated => self.fens.read(fen),
            Castling::Chess960 => as_chess960(),
            Castling::XFen => match self.fens.read(fen) {
                parsed if needs_chess960(&parsed) => as_chess960(),
                parsed => parsed,
            },
        };
        Ok(self.accept(line, &parsed.map_err(|error| BadLine::new(line, error))?))
    }

    /// A case for the FEN that starts a line, and the rest of the line.
    pub(crate) fn leading_case<'t>(
        &mut self,
        line: usize,
        text: &'t str,
    ) -> Result<(Case, &'t str), BadLine> {
        let (mut parsed, rest) = self.fens.read_prefix(text).map_err(|error| match error {
            ReadFenError::NoBoard => BadLine::no_fen(line, first_word(text).0),
            error => BadLine::new(line, error),
        })?;
        if self.allow_uncounted {
            let epd = Epd::read_position(text, self.fens);
            parsed.position = epd.map_err(|error| BadLine::new(line, error))?.position;
        }
        Ok((self.accept(line, &parsed), rest))
    }

    /// Adds a case to the suite, or notes why there is none.
    pub(crate) fn add(&mut self, case: Result<Case, BadLine>) {
        match case {
            Ok(case) if case.counts.is_empty() && self.needs_counts() => {
                self.refuse(BadLine::new(case.line, "the position has no count to check"));
            }
            Ok(case) => self.suite.cases.push(case),
            Err(bad) => self.refuse(bad),
        }
    }

    pub(crate) fn refuse(&mut self, bad: BadLine) {
        self.account.refuse(bad.line, bad.message);
    }

    pub(crate) fn warn(&mut self, line: usize, what: impl Display) {
        self.account.warn(line, what);
    }

    pub(crate) fn take_for_title(&mut self, line: usize) {
        self.account.take_for_title(line);
    }

    /// Such a file may share a folder with suites, and is no reason to refuse them.
    pub(crate) fn pass_over_benchmark(&mut self) {
        self.suite.is_benchmark = true;
        self.warn(1, "this file belongs to `plyforge bench`, and has no perft count to check");
    }

    pub(crate) fn finish(self) -> Result<Suite, BadLines> {
        Ok(Suite { warnings: self.account.finish()?, ..self.suite })
    }

    fn accept(&mut self, line: usize, parsed: &ParsedFen) -> Case {
        parsed.warnings.iter().for_each(|warning| self.warn(line, warning));
        Case { line, ..Case::new(parsed.position) }
    }
}

impl BadLine {
    pub(crate) fn new(line: usize, message: impl Display) -> Self {
        Self { line, message: message.to_string() }
    }

    pub(crate) fn no_fen(line: usize, start: &str) -> Self {
        let advice = "write a case as `FEN ;D1 20` or `FEN,20`, and start a comment with #";
        Self::new(line, format_args!("{} does not start a FEN; {advice}", quoted(start)))
    }
}

fn needs_chess960(parsed: &Result<ParsedFen, ReadFenError>) -> bool {
    let says_so = |contradiction| matches!(contradiction, CastlingNeedsChess960(_));
    match parsed {
        Ok(parsed) => parsed.warnings.iter().any(|warning| says_so(warning.contradiction)),
        Err(ReadFenError::Contradiction(contradiction)) => says_so(*contradiction),
        Err(_) => false,
    }
}

/// Gives `case` the count whose depth and nodes are spelt so.
pub(crate) fn add_count(
    case: &mut Case,
    line: usize,
    plies: &str,
    nodes: &str,
) -> Result<(), BadLine> {
    let depth = depth(plies).map_err(|message| BadLine::new(line, message))?;
    let at_depth = |message| BadLine::new(line, format_args!("depth {depth}: {message}"));
    let nodes = count(nodes).map_err(at_depth)?;
    match case.set_count(depth, nodes, line) {
        Some(earlier) if earlier.nodes != nodes => {
            Err(at_depth(format!("it has two counts, {} and {nodes}", earlier.nodes)))
        }
        _ => Ok(()),
    }
}

pub(crate) fn depth(text: &str) -> Result<u32, String> {
    let text = text.trim();
    match count(text).map(u32::try_from) {
        Ok(Ok(depth @ ..=MAX_DEPTH)) => Ok(depth),
        Ok(_) => Err(format!("depth {text} is above the limit of {MAX_DEPTH}")),
        Err(_) if text.is_empty() => Err("the depth is missing".into()),
        Err(_) => Err(format!("{} is not a depth, which is a whole number", quoted(text))),
    }
}

/// A whole number, whose digits may be grouped as in any country.
pub(crate) fn count(text: &str) -> Result<u128, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("the count is missing".into());
    }
    // Data frames write whole numbers with an empty fraction.
    let fractions = [".0", ".00", ",0", ",00"];
    let whole = fractions.iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
    let groups: Vec<_> = whole.split(is_group_mark).collect();
    let is_grouped_well = match groups[..] {
        [first, ref middle @ .., last] => {
            first.len() <= 3
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    let is_digits = |text: &&str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    if is_grouped_well && groups.iter().all(is_digits) {
        groups.concat().parse().map_err(|_| format!("{} does not fit in 128 bits", quoted(text)))
    } else if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
        Err(format!("{} may have been rounded; write every digit of the count", quoted(text)))
    } else {
        Err(format!("{} is not a count, which is a whole number", quoted(text)))
    }
}

fn is_group_mark(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | '.' | '_' | '\'' | '’')
}

/// A spreadsheet's `#N/A` or `#REF!` is no comment: taken for one, it would hide the counts after it.
pub(crate) fn without_comment(text: &str) -> &str {
    let is_error_cell = |at: usize| {
        text.as_bytes()[at + 1..].iter().take(2).all(|it| matches!(it, b'A'..=b'Z' | b'/'))
    };
    let hash = text.match_indices('#').map(|(at, _)| at).find(|&at| !is_error_cell(at));
    &text[..hash.into_iter().chain(text.find("//")).min().unwrap_or(text.len())]
}

pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// A token in quotes, cut short if it is long.
pub(crate) fn quoted(token: &str) -> String {
    match token.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &token[..end]),
        None => format!("{token:?}"),
    }
}

/// Finds the line on which a slice of a text stands. Parsers that lend out slices of their input
/// thus give line numbers, though they have no word for them.
#[derive(Debug)]
pub(crate) struct LineIndex<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    /// The line, from 1, if `slice` is a part of the text.
    pub(crate) fn line_of(&self, slice: &str) -> Option<usize> {
        let offset = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset <= self.text.len()).then(|| self.line_ends.partition_point(|&end| end < offset) + 1)
    }
}
