//! Aligned tables and readable numbers.

use std::fmt::{self, Display};
use std::time::Duration;

pub(crate) use console::Alignment::{Left, Right};
use console::{Alignment, measure_text_width, pad_str};

use crate::report::output::bold;

/// Rows under headings, each column as wide as its widest cell. Cells may be coloured.
#[derive(Debug)]
pub(crate) struct Table {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these columns. If every heading is empty, there is no heading line.
    pub(crate) fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Alignment)>) -> Self {
        let (headings, alignments): (Vec<_>, _) = columns.into_iter().unzip();
        let mut table = Self { alignments, rows: Vec::new() };
        if headings.iter().any(|heading| !heading.is_empty()) {
            table.row(headings.into_iter().map(bold));
        }
        table
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    fn width(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| measure_text_width(cell)).max().unwrap_or(0)
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: Vec<_> = (0..self.alignments.len()).map(|column| self.width(column)).collect();
        for row in &self.rows {
            let cells: Vec<_> = (row.iter().zip(&widths).zip(&self.alignments))
                .map(|((cell, &width), &alignment)| pad_str(cell, width, alignment, None))
                .collect();
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// A whole number with its digits in threes: `4,865,609`.
pub(crate) fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let sign = usize::from(text.starts_with(['-', '+']));
    for at in (sign + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A number with a noun whose plural is regular: `1 game`, `1,200 games`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// So many things in so much time, to three figures: `8.12 G/s`.
pub(crate) fn rate(count: impl Into<u128>, time: Duration) -> String {
    let mut rate = count.into() as f64 / time.as_secs_f64().max(1e-9);
    for prefix in ["", "k", "M", "G", "T", "P", "E"] {
        if rate < 999.5 {
            return format!("{} {prefix}/s", three_figures(rate));
        }
        rate /= 1000.0;
    }
    format!("{:.2e} /s", rate * 1e21)
}

/// A ratio as the change that it makes: `+2.05%`.
pub(crate) fn percent_change(ratio: f64) -> String {
    format!("{:+.2}%", 100.0 * (ratio - 1.0))
}

/// A time as people say it: `12.0 ms`, `1.25 s`, `3 min 07 s`, `2 h 05 min`.
pub(crate) fn elapsed(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", three_figures(time.as_secs_f64() * 1000.0)),
        1..60 => format!("{} s", three_figures(time.as_secs_f64())),
        seconds @ 60..3600 => format!("{} min {:02} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {:02} min", seconds / 3600, seconds / 60 % 60),
    }
}

fn three_figures(number: f64) -> String {
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_colour() {
        let mut table = Table::new([("name", Left), ("n", Right)]);
        table.row(["\x1b[31mé\x1b[0m", "100"]);
        assert_eq!(console::strip_ansi_codes(&table.to_string()), "name    n\né     100\n");
    }

    #[test]
    fn numbers_are_readable() {
        assert_eq!(
            [0, 999, 1000, -100, -123_456, 4_865_609].map(grouped),
            ["0", "999", "1,000", "-100", "-123,456", "4,865,609"]
        );
        assert_eq!([counted(1, "game"), counted(1000, "game")], ["1 game", "1,000 games"]);
        assert_eq!(rate(16_240_000_000_u64, Duration::from_secs(2)), "8.12 G/s");
        assert_eq!(rate(999_999_u64, Duration::from_secs(1)), "1.00 M/s");
        assert_eq!(
            [12, 1250, 187_000, 7_500_000].map(|ms| elapsed(Duration::from_millis(ms))),
            ["12.0 ms", "1.25 s", "3 min 07 s", "2 h 05 min"]
        );
    }
}
