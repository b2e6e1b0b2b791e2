//! What the readers of all formats share.

mod blocks;
mod epd;
mod format;
mod json;
pub(crate) mod number;
mod rows;

use std::fmt::Display;
use std::path::Path;

use plyforge_movegen::Contradiction::CastlingNeedsChess960;
use plyforge_notation::{FenReader, ParsedFen, ReadFenError};

use self::format::Format;
use crate::{Case, Error, Remark, Suite, yaml};

pub(crate) fn suite(source: &mut Source<'_>, text: &str) -> Result<Suite, Error> {
    let mut text = without_pasted_marks(text);
    let (format, start) = format::recognise(&text);
    let titles = content_lines(&text).take_while(|&(line, _)| line < start);
    titles.for_each(|(line, _)| source.take_for_title(line));
    let above: usize = text.split_inclusive('\n').take(start - 1).map(str::len).sum();
    text.replace_range(..above, &"\n".repeat(start - 1));

    let cases = match format {
        Format::Yaml => return yaml::read(source, &text),
        Format::Json => json::read(source, &text)?,
        Format::Blocks => blocks::read(source, &text)?,
        Format::OneCaseALine => one_case_a_line(source, &text)?,
    };
    Ok(Suite::new(source.file_name(), cases))
}

/// The file being read: it turns text into cases and counts, and faults into remarks.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    file: &'a str,
    fens: FenReader,
    warnings: Vec<Remark>,
}

/// What a format says of a FEN's castling field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rules {
    /// Nothing: the user's flags decide.
    Unstated,
    Chess960,
    /// It is Chess960 if only that explains the rights.
    XFen,
}

impl<'a> Source<'a> {
    pub(crate) fn new(file: &'a str, fens: FenReader) -> Self {
        Self { file, fens, warnings: Vec::new() }
    }

    pub(crate) fn file_name(&self) -> String {
        let name = Path::new(self.file).file_name();
        name.map_or(self.file.into(), |name| name.to_string_lossy().into_owned())
    }

    pub(crate) fn into_warnings(self) -> Vec<Remark> {
        self.warnings
    }

    pub(crate) fn error(&self, line: usize, message: impl Display) -> Error {
        Error::Invalid(self.remark(line, message))
    }

    /// A case for a FEN that stands alone.
    pub(crate) fn case(&mut self, line: usize, fen: &str, rules: Rules) -> Result<Case, Error> {
        let as_chess960 = || self.fens.chess960(true).read(fen);
        let parsed = match rules {
            Rules::Unstated => self.fens.read(fen),
            Rules::Chess960 => as_chess960(),
            Rules::XFen => match self.fens.read(fen) {
                parsed if needs_chess960(&parsed) => as_chess960(),
                parsed => parsed,
            },
        };
        let parsed = parsed.map_err(|error| self.error(line, error))?;
        Ok(self.accept(line, &parsed))
    }

    /// A case for the FEN that starts a line, and the rest of the line.
    fn leading_case<'t>(&mut self, line: usize, text: &'t str) -> Result<(Case, &'t str), Error> {
        let (parsed, rest) =
            self.fens.read_prefix(text).map_err(|error| self.error(line, error))?;
        Ok((self.accept(line, &parsed), rest))
    }

    /// Gives `case` the count whose depth and nodes are spelt so.
    pub(crate) fn add_count(
        &self,
        case: &mut Case,
        line: usize,
        depth: &str,
        nodes: &str,
    ) -> Result<(), Error> {
        let depth = number::depth(depth).map_err(|message| self.error(line, message))?;
        let at_depth = |message| self.error(line, format_args!("depth {depth}: {message}"));
        let nodes = number::count(nodes).map_err(at_depth)?;
        match case.set_count(depth, nodes, line) {
            Some(earlier) if earlier.nodes != nodes => {
                Err(at_depth(format!("it has two counts, {} and {nodes}", earlier.nodes)))
            }
            _ => Ok(()),
        }
    }

    fn accept(&mut self, line: usize, parsed: &ParsedFen) -> Case {
        for warning in &parsed.warnings {
            self.warnings.push(self.remark(line, warning));
        }
        Case { line, ..Case::new(parsed.position) }
    }

    fn take_for_title(&mut self, line: usize) {
        self.warnings.push(self.remark(line, "this line is taken for a title"));
    }

    fn remark(&self, line: usize, message: impl Display) -> Remark {
        Remark { file: self.file.to_owned(), line, message: message.to_string() }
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

/// Takes out what chats, web pages and spreadsheets add: code fences, no-break spaces and a `sep=`
/// line. Every line keeps its number.
fn without_pasted_marks(text: &str) -> String {
    let is_mark = |line: &str| line.starts_with("```") || line.starts_with("sep=");
    let lines = text.split_inclusive('\n').map(|line| if is_mark(line) { "\n" } else { line });
    lines.collect::<String>().replace('\u{a0}', " ")
}

/// Each line that is neither blank nor a comment, trimmed, with its number.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // A spreadsheet saves an empty row as its separators.
    let is_blank = |line: &str| line.trim_matches([',', ';', '"', ' ', '\t']).is_empty();
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(move |&(_, line)| !is_blank(line) && !is_comment(line))
}

fn is_comment(line: &str) -> bool {
    // One that starts `;D1` is counts astray from their position, which must not go unnoticed.
    line.starts_with(['#', '%'])
        || line.starts_with("//")
        || line.strip_prefix(';').is_some_and(|rest| !epd::starts_with_depth(rest))
}

fn without_comment(text: &str) -> &str {
    let hash = text.match_indices('#').map(|(at, _)| at).find(|&at| !is_error_cell(text, at));
    let end = [hash, text.find("//")].into_iter().flatten().min();
    &text[..end.unwrap_or(text.len())]
}

/// A spreadsheet's `#N/A` or `#REF!`. Taken for a comment, it would hide the counts after it.
fn is_error_cell(text: &str, hash: usize) -> bool {
    let mut letters = text[hash + 1..].chars();
    text[..hash].ends_with([',', ';', '\t', '"'])
        && letters.next().is_some_and(|first| first.is_uppercase())
        && letters.next().is_some_and(|second| second.is_uppercase() || second == '/')
}

fn one_case_a_line(source: &mut Source<'_>, text: &str) -> Result<Vec<Case>, Error> {
    let mut cases = Vec::new();
    let mut header = None;
    let has_positions = content_lines(text).any(|(_, line)| may_hold_position(line));
    for (line, text) in content_lines(text) {
        if let Some(found) = rows::Header::read(text) {
            header = Some(found.map_err(|message| source.error(line, message))?);
        } else if cases.is_empty() && header.is_none() && is_title(text) && has_positions {
            source.take_for_title(line);
        } else {
            let case = match &header {
                Some(header) => header.read_row(source, line, text),
                None => read_line(source, line, text),
            };
            cases.push(case.map_err(|error| match may_hold_position(text) {
                true => error,
                false => source.error(line, lacks_position(text, header.is_some())),
            })?);
        }
    }
    Ok(cases)
}

fn may_hold_position(line: &str) -> bool {
    line.to_ascii_lowercase().contains("startpos")
        || FenReader::new().read_prefix(line) != Err(ReadFenError::NoBoard)
}

fn lacks_position(text: &str, is_under_header: bool) -> String {
    if is_under_header {
        return "the row holds no FEN; start a total or a comment with #".to_owned();
    }
    let word = crate::error::quoted(text.split_whitespace().next().unwrap_or(text));
    let advice = "write a case as `FEN ;D1 20 ;D2 400`, and start a comment with #";
    format!("{word} does not start a FEN; {advice}")
}

/// A line with counts is no title: its position is damaged or missing.
fn is_title(line: &str) -> bool {
    let has_counts =
        rows::looks_like_row(line) || line.split([' ', ';']).any(epd::starts_with_depth);
    !has_counts && !may_hold_position(line)
}

fn read_line(source: &mut Source<'_>, line: usize, text: &str) -> Result<Case, Error> {
    // Between tabs, two counts could pass for the move counters that a FEN may leave out.
    if let Some((fen, counts)) = text.split_once('\t')
        && fen.split_whitespace().count() >= 4
        && !fen.contains([';', ','])
        && rows::holds_only_numbers(counts)
        && !counts.contains(';')
    {
        let case = source.case(line, fen, Rules::Unstated)?;
        return rows::read_counts(source, case, counts, '\t');
    }
    let (case, rest) = source.leading_case(line, text)?;
    match rest.trim_start().split_at_checked(1) {
        Some((separator @ ("," | ";" | "|"), counts)) if rows::holds_only_numbers(counts) => {
            rows::read_counts(source, case, counts, separator.as_bytes()[0].into())
        }
        _ => epd::read_operations(source, case, rest),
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
