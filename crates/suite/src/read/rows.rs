//! Rows of a table: `FEN,20,400`, or any columns under a header.

use super::number::is_digits;
use super::{Rules, Source, without_comment};
use crate::error::quoted;
use crate::{Case, Error};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Reads the counts from depth 1 on. An empty cell is a depth whose count is not known.
pub(super) fn read_counts(
    source: &Source<'_>,
    mut case: Case,
    text: &str,
    separator: char,
) -> Result<Case, Error> {
    let (line, text) = (case.line, without_comment(text).trim_end());
    // In `20, 400, 8,902` the commas without a space group digits.
    let is_spaced = separator == ',' && text.starts_with(' ') && !text.contains('"');
    let cells: Vec<_> = if is_spaced && text.contains(", ") {
        text.split(", ").map(|cell| cell.trim_matches([' ', ','])).collect()
    } else {
        cells(text, separator).collect()
    };
    if separator == ',' && looks_cut_at_groups(&cells) {
        let message = "commas seem both to separate counts and to group their digits; \
            drop the grouping, or write the counts as `;D3 8,902`";
        return Err(source.error(line, message));
    }
    for (depth, nodes) in (1..).zip(cells).filter(|(_, nodes)| !nodes.is_empty()) {
        source.add_count(&mut case, line, &format!("{depth}"), nodes)?;
    }
    Ok(case)
}

/// Whether the first thing in `text` is a number, and no `D1` follows.
pub(super) fn holds_only_numbers(text: &str) -> bool {
    let text = without_comment(text);
    let first = text.chars().find(|letter| letter.is_alphanumeric());
    first.is_some_and(|first| first.is_ascii_digit()) && !text.contains(['d', 'D'])
}

/// Whether counts follow a first cell with a slash. With no slash, a number is more likely a year.
pub(super) fn looks_like_row(line: &str) -> bool {
    line.split_once(SEPARATORS)
        .is_some_and(|(first, counts)| first.contains('/') && holds_only_numbers(counts))
}

/// A row that names the columns, such as `fen,d1,d2` or `name,fen,depth,nodes`.
#[derive(Debug)]
pub(super) struct Header {
    separator: char,
    columns: Vec<Column>,
}

#[derive(Debug, PartialEq, Eq)]
enum Column {
    Fen,
    Name,
    Depth,
    Nodes,
    NodesAt(String),
    Other,
}

impl Header {
    /// `None` if the line is not a header.
    pub(super) fn read(text: &str) -> Option<Result<Self, String>> {
        let separator = SEPARATORS.into_iter().find(|&mark| text.contains(mark))?;
        if text.contains('/') {
            return None;
        }
        let columns: Vec<_> = cells(text, separator).map(Column::named).collect();
        let has = |column| columns.contains(&column);
        let has_counts = has(Column::Depth) && has(Column::Nodes)
            || columns.iter().any(|column| matches!(column, Column::NodesAt(_)));
        has(Column::Fen).then(|| match has_counts {
            true => Ok(Self { separator, columns }),
            false => Err("the header needs columns `d1`, `d2`…, or `depth` and `nodes`".into()),
        })
    }

    pub(super) fn read_row(
        &self,
        source: &mut Source<'_>,
        line: usize,
        text: &str,
    ) -> Result<Case, Error> {
        let cells: Vec<_> = cells(text, self.separator).collect();
        if let Some(extra) = cells.iter().skip(self.columns.len()).find(|cell| !cell.is_empty()) {
            let message = "is beyond the header's last column; put grouped digits in quotes";
            return Err(source.error(line, format!("{} {message}", quoted(extra))));
        }
        let row = || self.columns.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty());
        let cell = |wanted| row().find(|(column, _)| **column == wanted).map(|(_, &cell)| cell);
        let mut case = source.case(line, cell(Column::Fen).unwrap_or(""), Rules::Unstated)?;
        case.name = cell(Column::Name).map(str::to_owned);
        for (column, nodes) in row() {
            let depth = match column {
                Column::NodesAt(depth) => depth,
                Column::Nodes => cell(Column::Depth).unwrap_or(""),
                _ => continue,
            };
            source.add_count(&mut case, line, depth, nodes)?;
        }
        Ok(case)
    }
}

impl Column {
    fn named(heading: &str) -> Self {
        let heading = heading.to_ascii_lowercase();
        let word = heading.trim_end_matches(|mark: char| !mark.is_alphabetic());
        let number = heading[word.len()..].trim_matches(|mark: char| !mark.is_ascii_digit());
        match (word, number) {
            ("fen" | "epd", "") => Self::Fen,
            ("name" | "id", "") => Self::Name,
            ("depth" | "ply", "") => Self::Depth,
            ("nodes" | "count" | "perft" | "expected", "") => Self::Nodes,
            ("" | "d" | "depth" | "ply" | "nodes" | "perft", depth) if is_digits(depth) => {
                Self::NodesAt(depth.to_owned())
            }
            _ => Self::Other,
        }
    }
}

/// Splits at each separator that is not between double quotes.
pub(super) fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    // An unclosed quote must not swallow the rest of the line.
    let mut quotes_left = text.matches('"').count() & !1;
    text.split(move |mark| {
        quotes_left = quotes_left.saturating_sub(usize::from(mark == '"'));
        mark == separator && quotes_left.is_multiple_of(2)
    })
}

fn cells(text: &str, separator: char) -> impl Iterator<Item = &str> {
    split_unquoted(text, separator).map(|cell| cell.trim().trim_matches('"').trim())
}

/// Whether these are the pieces of `20,400,8,902`: all short, with a leading zero or with a fall
/// from three digits that is followed by three more.
fn looks_cut_at_groups(cells: &[&str]) -> bool {
    let lengths: Vec<_> = cells.iter().map(|cell| cell.len()).collect();
    lengths.iter().all(|&length| length <= 3)
        && (cells.iter().any(|cell| cell.len() == 3 && cell.starts_with('0'))
            || lengths.windows(3).skip(1).any(|three| matches!(three, [3, 1 | 2, 3])))
}
