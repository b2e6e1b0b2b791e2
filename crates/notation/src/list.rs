//! Lists of positions, with a FEN or an EPD record on each line.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::fen::{holds_board, is_castling, is_number};
use crate::{Epd, EpdError, FenReader, is_comment, is_standard_opcode, starts_with_depth};

/// Reads a list of positions, and keeps account of every line.
///
/// A line is a position, a [comment](is_comment), a [title](is_title) above the first position, or
/// an error. Reading goes on after an error, so that one run names them all.
///
/// ```
/// use plyforge_notation::{FenReader, PositionList};
///
/// let text = "Mates\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#\n// more\n8/8 w - -\nstartpos";
/// let (mut list, mut lines) = (PositionList::new("mates.epd", FenReader::new()), Vec::new());
/// list.read_epd(text, |line, epd| {
///     lines.push(line);
///     if epd.best_moves().is_empty() { Err("it has no answer") } else { Ok(()) }
/// });
/// assert_eq!(lines, [2, 5]);
/// let errors = list.finish().unwrap_err().to_string();
/// assert!(errors.contains("mates.epd:4: board field") && errors.contains(":5: it has no answer"));
/// ```
#[derive(Clone, Debug)]
pub struct PositionList {
    fens: FenReader,
    lines_read: usize,
    has_data: bool,
    warnings: Remarks,
    errors: Remarks,
}

/// What there is to say of a file's lines: the first few in full, and the others by number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    file: String,
    most_in_full: usize,
    in_full: Vec<(usize, String)>,
    others: Vec<RangeInclusive<usize>>,
}

/// The lines of a file that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct BadLines(Remarks);

const WARNINGS_IN_FULL: usize = 10;
const ERRORS_IN_FULL: usize = 50;

impl PositionList {
    /// A list that messages will call `file`.
    pub fn new(file: &str, fens: FenReader) -> Self {
        let remarks =
            |most_in_full| Remarks { file: file.to_owned(), most_in_full, ..Remarks::default() };
        let (warnings, errors) = (remarks(WARNINGS_IN_FULL), remarks(ERRORS_IN_FULL));
        Self { fens, lines_read: 0, has_data: false, warnings, errors }
    }

    /// Gives `take` each line's number and its record. A record that it refuses is a bad line.
    ///
    /// A long file may be read in pieces of whole lines, a call for each.
    pub fn read_epd<E: Display>(
        &mut self,
        text: &str,
        take: impl FnMut(usize, Epd) -> Result<(), E>,
    ) {
        self.read(text, Epd::read, take);
    }

    /// As [`Self::read_epd`], where [only the positions](Epd::read_position) matter.
    pub fn read_positions<E: Display>(
        &mut self,
        text: &str,
        take: impl FnMut(usize, Epd) -> Result<(), E>,
    ) {
        self.read(text, Epd::read_position, take);
    }

    /// Takes the file's next line, and gives it back with its number unless it is a comment or a
    /// title. With [`Self::accept`], this lets the lines be parsed on several threads.
    pub fn next_line<'t>(&mut self, line: &'t str) -> Option<(usize, &'t str)> {
        self.lines_read += 1;
        if is_comment(line) {
            return None;
        }
        if !self.has_data && is_title(line) {
            self.take_for_title(self.lines_read);
            return None;
        }
        self.has_data = true;
        Some((self.lines_read, line.trim()))
    }

    /// Notes a line's error or its repairs, and gives its record if it has one.
    pub fn accept(&mut self, line: usize, parsed: Result<Epd, EpdError>) -> Option<Epd> {
        let epd = parsed.map_err(|error| self.refuse(line, error)).ok()?;
        epd.warnings.iter().for_each(|warning| self.warn(line, warning));
        Some(epd)
    }

    /// Notes that a line is bad.
    pub fn refuse(&mut self, line: usize, why: impl Display) {
        self.errors.add(line, why);
    }

    /// Notes something of a line that was read all the same.
    pub fn warn(&mut self, line: usize, what: impl Display) {
        self.warnings.add(line, what);
    }

    /// Notes that a line was passed over as a title.
    pub fn take_for_title(&mut self, line: usize) {
        self.warn(line, "this line is taken for a title");
    }

    /// The titles and repairs so far.
    pub fn warnings(&self) -> &Remarks {
        &self.warnings
    }

    /// The titles and repairs, unless a line was bad.
    pub fn finish(self) -> Result<Remarks, BadLines> {
        if self.errors.is_empty() { Ok(self.warnings) } else { Err(BadLines(self.errors)) }
    }

    fn read<E: Display>(
        &mut self,
        text: &str,
        parse: fn(&str, FenReader) -> Result<Epd, EpdError>,
        mut take: impl FnMut(usize, Epd) -> Result<(), E>,
    ) {
        for line in text.lines() {
            if let Some((number, line)) = self.next_line(line)
                && let Some(epd) = self.accept(number, parse(line, self.fens))
                && let Err(why) = take(number, epd)
            {
                self.refuse(number, why);
            }
        }
    }
}

impl Remarks {
    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.in_full.is_empty()
    }

    /// Each remark as `file:line: message`, and then one that numbers the other lines.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        let file = &self.file;
        let in_full = self.in_full.iter().map(move |(line, text)| format!("{file}:{line}: {text}"));
        let spell = |lines: &RangeInclusive<usize>| match (lines.start(), lines.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        // A stream of millions of lines may have something amiss on every other one.
        let mut others: Vec<_> = self.others.iter().take(1000).map(spell).collect();
        others.extend(self.others.get(others.len()).map(|_| "…".to_owned()));
        let last = format!("{file}: more on lines {}", others.join(", "));
        in_full.chain((!others.is_empty()).then_some(last))
    }

    fn add(&mut self, line: usize, message: impl Display) {
        match self.others.last_mut() {
            _ if self.in_full.len() < self.most_in_full => {
                self.in_full.push((line, message.to_string()));
            }
            Some(last) if (*last.start()..=last.end() + 1).contains(&line) => {
                *last = *last.start()..=line.max(*last.end());
            }
            _ => self.others.push(line..=line),
        }
    }
}

impl Display for BadLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(remarks) = self;
        let others = remarks.others.iter().map(|lines| lines.end() + 1 - lines.start());
        if let count @ 2.. = remarks.in_full.len() + others.sum::<usize>() {
            writeln!(f, "{} has {count} bad lines", remarks.file)?;
        }
        f.write_str(&remarks.messages().collect::<Vec<_>>().join("\n"))
    }
}

/// Whether a line cannot be a position or a case, however badly mistyped: it has no part of a FEN,
/// no operation and no count.
///
/// ```
/// use plyforge_notation::is_title;
///
/// assert!(is_title("Hard endings, 2024") && !is_title("kiwipete,48,2039"));
/// ```
pub fn is_title(line: &str) -> bool {
    let ends_word = |mark: char| mark.is_whitespace() || ",;|\"".contains(mark);
    let words: Vec<_> = line.split(ends_word).filter(|word| !word.is_empty()).collect();
    !has_part_of_fen(line, &words) && !has_operation(line, &words) && !has_counts(line, &words)
}

fn has_part_of_fen(line: &str, words: &[&str]) -> bool {
    let is_mostly_board = |word: &&str| {
        let count = |wanted: &str| word.chars().filter(|&letter| wanted.contains(letter)).count();
        let (pieces, gaps) = (count("pnbrqkPNBRQK"), count("12345678"));
        let letters = word.chars().filter(|letter| letter.is_alphanumeric()).count();
        pieces >= 2 && pieces + gaps >= 8 && 5 * (pieces + gaps) >= 4 * letters
    };
    let is_side_and_rights = |pair: &[&str]| matches!(pair[0], "w" | "b") && is_castling(pair[1]);
    holds_board(line)
        || words.iter().any(|word| word.eq_ignore_ascii_case("startpos") || is_mostly_board(word))
        || words.windows(2).any(is_side_and_rights)
}

fn has_operation(line: &str, words: &[&str]) -> bool {
    words.contains(&"bm") || line.contains(';') && words.iter().any(|word| is_standard_opcode(word))
}

fn has_counts(line: &str, words: &[&str]) -> bool {
    let is_year = |text: &str| text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let is_count = |cell: &str| {
        let digits = cell.trim().trim_matches('"').replace(['.', '_', '\'', ' '], "");
        is_number(&digits) && !cell.strip_prefix(' ').is_some_and(is_year)
    };
    let is_pair_of_figures =
        |pair: &[&str]| is_number(pair[1]) && (starts_with_depth(pair[0]) || is_number(pair[0]));
    line.split([',', ';', '|', '\t']).skip(1).any(is_count)
        || line.split(';').skip(1).any(starts_with_depth)
        || words.windows(2).any(is_pair_of_figures)
        || words.iter().any(|word| word.len() > 4 && is_number(word))
}
