//! Rows of a table: `FEN,20,400`, or any columns under a header.

use csv::{ReaderBuilder, StringRecord};
use plyforge_notation::{FenReader, is_comment, is_title, looks_like_fen};

use crate::source::{BadLine, Castling, Source, add_count, count, quoted, without_comment};
use crate::{Case, lines};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// No position has this many legal moves; the most known is 271.
const MOST_MOVES: u128 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Fen,
    Name,
    Depth,
    Nodes,
    NodesAt(u128),
    Other,
}

/// The separator of a table that starts with this line, if it is a header or a row of counts.
pub(crate) fn separator(line: &str) -> Option<char> {
    let is_separator = |&mark: &char| {
        line.contains(mark) && is_header(&line.split(mark).map(cell).collect::<Vec<_>>())
    };
    SEPARATORS.into_iter().find(is_separator).or_else(|| {
        let at = line.find(SEPARATORS).filter(|_| !is_comment(line) && !is_title(line))?;
        let has_operation = FenReader::new()
            .read_prefix(&line[..at])
            .is_ok_and(|(_, rest)| !rest.trim().is_empty());
        let counts = without_comment(&line[at..]);
        let is_number = counts.chars().find(|it| it.is_alphanumeric())?.is_ascii_digit();
        counts.chars().next().filter(|_| is_number && !has_operation && !lines::has_depth(counts))
    })
}

pub(crate) fn read(source: &mut Source, text: &str) {
    let first = text.trim_start_matches('\n').lines().next().unwrap_or_default();
    let mark = separator(first).or(first.chars().find(|it| SEPARATORS.contains(it))).unwrap_or(',');
    // People put a space before a quoted cell, which the standard does not allow.
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut builder = ReaderBuilder::new();
    builder.delimiter(mark as u8).has_headers(false).flexible(true);
    let (mut table, mut row) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    let (mut header, mut line, mut start) = (None, 1, 0);
    while table.read_record(&mut row).expect("text in memory, in rows of any length, is CSV") {
        let end = table.position().byte() as usize;
        let row_text = text[start..end].trim_start_matches(['\r', '\n']);
        line += text[start..end - row_text.len()].matches('\n').count();
        if let Err(bad) = read_row(source, &mut header, line, row_text, &row) {
            source.refuse(bad);
        }
        (line, start) = (line + row_text.matches('\n').count(), end);
    }
}

fn read_row(
    source: &mut Source,
    header: &mut Option<Vec<Column>>,
    line: usize,
    text: &str,
    row: &StringRecord,
) -> Result<(), BadLine> {
    let cells: Vec<_> = row.iter().map(cell).collect();
    let holds_rows =
        |cell: &&str| cell.lines().skip(1).flat_map(|it| it.split(SEPARATORS)).any(is_fen);
    if cells.iter().any(holds_rows) {
        return Err(BadLine::new(line, "a quote is not closed, and takes in the rows below"));
    }
    if is_header(&cells) {
        let columns = header.insert(cells.iter().map(|cell| Column::named(cell)).collect());
        return check_header(source, line, columns, &cells);
    }
    // A mark at the start may belong to a name, such as `#1`, and `;` may follow an empty cell.
    let fen_column = header.iter().flatten().position(|&column| column == Column::Fen);
    let is_case = |at| at > 0 && cells.len() > at && !is_title(&cells[1..].join(","));
    if cells.iter().all(|it| it.is_empty()) || is_comment(text) && !fen_column.is_some_and(is_case)
    {
        return Ok(());
    }
    let case = match header {
        Some(columns) => read_columns(source, line, columns, &cells),
        None => read_unheaded(source, line, text, row),
    };
    source.add(case);
    Ok(())
}

fn cell(text: &str) -> &str {
    text.trim().trim_matches('"').trim()
}

fn is_fen(text: &str) -> bool {
    looks_like_fen(text) || cell(text).eq_ignore_ascii_case("startpos")
}

/// A column of row numbers may be headed `#`; any other line that starts so is a comment.
fn is_header(cells: &[&str]) -> bool {
    cells.iter().any(|cell| cell.eq_ignore_ascii_case("fen") || cell.eq_ignore_ascii_case("epd"))
        && (matches!(cells[0], "" | "#") || !is_comment(cells[0]))
        && !cells.iter().any(|cell| is_fen(cell))
}

fn check_header(
    source: &mut Source,
    line: usize,
    columns: &[Column],
    headings: &[&str],
) -> Result<(), BadLine> {
    for (&column, heading) in columns.iter().zip(headings) {
        if column == Column::Other && heading.contains(|mark: char| mark.is_ascii_digit()) {
            let advice = "is not checked; head a column of counts as `d1`";
            source.warn(line, format_args!("the column {} {advice}", quoted(heading)));
        }
    }
    let has_counts = columns.contains(&Column::Depth) && columns.contains(&Column::Nodes)
        || columns.iter().any(|column| matches!(column, Column::NodesAt(_)));
    if source.needs_counts() && !has_counts {
        return Err(BadLine::new(line, "the header needs `d1`, `d2`…, or `depth` and `nodes`"));
    }
    Ok(())
}

fn read_columns(
    source: &mut Source,
    line: usize,
    columns: &[Column],
    cells: &[&str],
) -> Result<Case, BadLine> {
    if let Some(extra) = cells.iter().skip(columns.len()).find(|cell| !cell.is_empty()) {
        let message = "is beyond the header's last column; put grouped digits in quotes";
        return Err(BadLine::new(line, format!("{} {message}", quoted(extra))));
    }
    let row = || columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
    let cell = |wanted| row().find(|&(&column, _)| column == wanted).map(|(_, &cell)| cell);
    let Some(fen) = cell(Column::Fen).filter(|fen| !is_title(fen)) else {
        return Err(BadLine::new(line, "the row holds no FEN; start a total or a comment with #"));
    };
    let mut case = source.case(line, fen, Castling::Unstated)?;
    case.name =
        cell(Column::Name).map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "));
    for (column, nodes) in row() {
        match column {
            Column::NodesAt(depth) => add_count(&mut case, line, &depth.to_string(), nodes)?,
            Column::Nodes => add_count(&mut case, line, cell(Column::Depth).unwrap_or(""), nodes)?,
            _ => {}
        }
    }
    Ok(case)
}

/// Reads a FEN, and its counts from depth 1 on. An empty cell is a count that is not known.
fn read_unheaded(
    source: &mut Source,
    line: usize,
    text: &str,
    row: &StringRecord,
) -> Result<Case, BadLine> {
    if is_title(&row[0]) {
        return Err(BadLine::no_fen(line, cell(&row[0])));
    }
    let mut case = source.case(line, &row[0], Castling::Unstated)?;
    if !source.needs_counts() {
        return Ok(case);
    }
    let counts = row.iter().skip(1).collect::<Vec<_>>().join("\t");
    let counts = without_comment(&counts);
    // In `20, 400, 8,902` the commas without a space group digits.
    let is_spaced = counts.starts_with(' ') && counts.contains("\t ") && !text.contains('"');
    let counts: Vec<_> = counts.split(if is_spaced { "\t " } else { "\t" }).map(cell).collect();
    if let Some(doubt) = doubt(&counts) {
        return Err(BadLine::new(line, doubt));
    }
    for (depth, nodes) in (1..).zip(counts).filter(|(_, nodes)| !nodes.is_empty()) {
        add_count(&mut case, line, &format!("{depth}"), nodes)?;
    }
    Ok(case)
}

/// Why these cannot be the counts from depth 1 on, even wrong ones.
fn doubt(cells: &[&str]) -> Option<&'static str> {
    // The pieces of `20,400,8,902` are all short, with a leading zero or a sudden fall.
    let lengths: Vec<_> = cells.iter().map(|cell| cell.len()).collect();
    let is_cut_at_groups = lengths.iter().all(|&length| length <= 3)
        && (cells.iter().any(|cell| cell.len() == 3 && cell.starts_with('0'))
            || lengths.windows(3).any(|three| matches!(three, [3, 1 | 2, 3] | [2, 1, 3])));
    let figures: Vec<_> = cells.iter().map(|cell| count(cell).ok()).collect();
    match figures[..] {
        _ if is_cut_at_groups => Some(
            "commas seem both to separate counts and to group their digits; drop the grouping, or \
             put each count in quotes",
        ),
        [Some(first), ..] if first > MOST_MOVES => Some(
            "the depth is missing, as a row's counts start at depth 1; write `FEN ;D5 4865609`, or \
             name the columns in a header, such as `fen,d5`",
        ),
        [Some(depth @ 1..=15), Some(nodes)] if nodes > depth * MOST_MOVES => {
            Some("this seems to be a depth and its count; put the header `fen,depth,nodes` above")
        }
        _ => None,
    }
}

impl Column {
    fn named(heading: &str) -> Self {
        let heading = heading.to_ascii_lowercase();
        let parts = |is_part: fn(&char) -> bool| -> Vec<_> {
            heading.split(|mark| !is_part(&mark)).filter(|part| !part.is_empty()).collect()
        };
        let is_about_counts = |word: &&str| {
            matches!(*word, "d" | "depth" | "ply" | "at" | "nodes" | "count" | "perft" | "expected")
        };
        let words = parts(|mark| mark.is_alphabetic());
        match (&words[..], &parts(char::is_ascii_digit)[..]) {
            (["fen" | "epd"], []) => Self::Fen,
            (["name" | "id"], []) => Self::Name,
            (["depth" | "ply"], []) => Self::Depth,
            (["nodes" | "count" | "perft" | "expected"] | ["expected", "nodes"], []) => Self::Nodes,
            (_, [depth]) if words.iter().all(is_about_counts) => {
                count(depth).map_or(Self::Other, Self::NodesAt)
            }
            _ => Self::Other,
        }
    }
}
