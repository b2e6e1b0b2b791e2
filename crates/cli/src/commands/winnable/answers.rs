//! The answers, printed as they come.

use std::fmt::{self, Write};

use plyforge_movegen::{Color, Move, Position};
use plyforge_notation::{Language, san_line};
use plyforge_rules::{Effort, Winnability, can_mate};
use serde::{Serialize, Serializer};

use super::source::Entry;
use crate::exit::Failure;
use crate::report::output::{self, bold};
use crate::report::table::{counted, grouped};

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    /// With mating lines in this language, or with none.
    Text {
        lines: Option<Language>,
    },
    Json,
}

/// Whether White and whether Black can mate in one position, ready to be printed.
pub(super) struct Answer {
    verdicts: [Option<bool>; 2],
    text: String,
}

pub(super) struct Printer {
    format: Format,
    totals: Totals,
}

/// Every position has two answers.
#[derive(Debug, Default, Serialize)]
pub(super) struct Totals {
    positions: u64,
    winnable: u64,
    unwinnable: u64,
    undetermined: u64,
}

impl Answer {
    pub(super) fn new(entry: &Entry, effort: Effort, format: Format) -> Self {
        let mates = Color::ALL.map(|color| can_mate(&entry.position, color, effort));
        let text = match format {
            Format::Text { lines } => text(&entry.position, &mates, lines),
            Format::Json => json(entry, &mates),
        };
        Self { verdicts: mates.each_ref().map(Winnability::decided), text }
    }
}

impl Printer {
    pub(super) fn new(format: Format) -> Self {
        Self { format, totals: Totals::default() }
    }

    pub(super) fn format(&self) -> Format {
        self.format
    }

    pub(super) fn print(&mut self, answers: &[Answer]) -> Result<(), Failure> {
        let mut text = String::new();
        for answer in answers {
            match (self.format, self.totals.positions) {
                (Format::Json, 0) => text += "{\n  \"positions\": [\n    ",
                (Format::Json, _) => text += ",\n    ",
                (Format::Text { .. }, 0) => {
                    text += &format!("{}\n", bold("White  Black  Position"));
                }
                (Format::Text { .. }, _) => {}
            }
            text += &answer.text;
            self.totals.add(answer.verdicts);
        }
        output::print(text)
    }

    pub(super) fn finish(self) -> Result<Totals, Failure> {
        if matches!(self.format, Format::Json) && self.totals.positions > 0 {
            output::report(format_args!("\n  ],\n  \"totals\": {}\n}}\n", compact(&self.totals)))?;
        }
        Ok(self.totals)
    }
}

impl Totals {
    fn add(&mut self, verdicts: [Option<bool>; 2]) {
        self.positions += 1;
        for verdict in verdicts {
            *match verdict {
                Some(true) => &mut self.winnable,
                Some(false) => &mut self.unwinnable,
                None => &mut self.undetermined,
            } += 1;
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [yes, no, open] = [self.winnable, self.unwinnable, self.undetermined].map(grouped);
        write!(
            f,
            "{}: {yes} yes, {no} no, {open} undetermined",
            counted(self.positions, "position")
        )
    }
}

fn text(position: &Position, mates: &[Winnability; 2], lines: Option<Language>) -> String {
    let [white, black] = mates.each_ref().map(|mate| match mate.decided() {
        Some(true) => "yes    ",
        Some(false) => "no     ",
        None => "?      ",
    });
    let mut text = String::with_capacity(128);
    let _ = writeln!(text, "{white}{black}{position}");
    for (color, mate) in Color::ALL.into_iter().zip(mates) {
        if let Some((line @ [_, ..], language)) = mate.line().zip(lines) {
            let _ = writeln!(text, "  {color} mates: {}", san_line(position, line, language));
        }
    }
    text
}

fn json(entry: &Entry, [white, black]: &[Winnability; 2]) -> String {
    #[derive(Serialize)]
    struct Record<'a> {
        line: usize,
        fen: String,
        white: Option<bool>,
        black: Option<bool>,
        white_line: Option<UciLine<'a>>,
        black_line: Option<UciLine<'a>>,
    }
    let position = &entry.position;
    compact(&Record {
        line: entry.line,
        fen: position.to_string(),
        white: white.decided(),
        black: black.decided(),
        white_line: white.line().map(|moves| UciLine { position, moves }),
        black_line: black.line().map(|moves| UciLine { position, moves }),
    })
}

struct UciLine<'a> {
    position: &'a Position,
    moves: &'a [Move],
}

impl Serialize for UciLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.moves.iter().map(|&mv| self.position.uci(mv).to_string()))
    }
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and strings always make JSON")
}
