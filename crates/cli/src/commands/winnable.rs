//! `plyforge winnable`.

use std::fmt::{self, Write};
use std::io::{BufRead, Read};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{anyhow, ensure};
use plyforge_io::Input;
use plyforge_movegen::{Color, Position};
use plyforge_notation::{Epd, Language, PositionList, san_line};
use plyforge_rules::{Effort, Winnability, can_mate};
use rayon::prelude::*;
use serde::Serialize;

use crate::exit::{Blame, Failure, Outcome, Verdict};
use crate::options::language::LanguageArgs;
use crate::options::position::Reading;
use crate::options::threads::Threads;
use crate::report::output::{self, bold};
use crate::report::progress::Progress;
use crate::report::table::{counted, elapsed, grouped};

const BATCH_BYTES: usize = 1 << 20;
const LONGEST_LINE: u64 = 64 << 10;

/// Say whether each side can still mate, by any series of legal moves
#[derive(Debug, clap::Args)]
#[command(after_help = "\
An answer is yes, no, or ? if it is undetermined. The move counters play no part.

Examples:
  plyforge winnable timeouts.fen --quick
  echo '8/8/8/8/3N4/p7/8/k1K5 b' | plyforge winnable - --lines")]
pub(crate) struct Args {
    /// One FEN or EPD record a line; `-` is standard input
    file: PathBuf,

    /// Look only for quick proofs that a side cannot mate
    #[arg(long)]
    quick: bool,

    /// Print a mating line under each yes, as --json always does
    #[arg(long)]
    lines: bool,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    threads: Threads,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Every position has two answers.
#[derive(Debug, Default, Serialize)]
struct Totals {
    positions: u64,
    winnable: u64,
    unwinnable: u64,
    undetermined: u64,
}

pub(crate) fn run(args: Args) -> Outcome {
    let start = Instant::now();
    let mut input = Input::open(&args.file).bad_input()?;
    let mut list = PositionList::new(input.name(), args.reading.fen_reader());
    let mut totals = Totals::default();
    let read = args.threads.install(|| args.answer_all(&mut input, &mut list, &mut totals))?;
    // Despite a bad line or a broken file, the answers make a whole document.
    if args.json && totals.positions > 0 {
        output::report(format_args!("\n  ],\n  \"totals\": {}\n}}\n", compact(&totals)))?;
    }
    list.warnings().messages().for_each(output::warn);
    let checked = list.finish();
    if let (Err(bad_lines), Err(_)) = (&checked, &read) {
        output::error(bad_lines);
    }
    read?;
    checked.bad_input()?;
    if totals.positions == 0 {
        let name = input.name();
        return Err(anyhow!("{name}: there is no position; write one FEN a line")).bad_input();
    }
    if !args.json {
        output::aside(format_args!("{totals}, in {}", elapsed(start.elapsed())));
    }
    Ok(Verdict::Pass)
}

impl Args {
    /// A batch at a time, so that the order is kept and memory does not grow with the file.
    fn answer_all(
        &self,
        input: &mut Input,
        list: &mut PositionList,
        totals: &mut Totals,
    ) -> Result<(), Failure> {
        let (bar, stored) = (Progress::items(0, "positions"), input.progress());
        let (mut lines_read, fens) = (0, self.reading.fen_reader());
        loop {
            let mut text = String::new();
            let read = read_batch(input, &mut lines_read, &mut text);
            let lines: Vec<_> = text.lines().filter_map(|line| list.next_line(line)).collect();
            let parse = |&(line, text)| (line, Epd::read_position(text, fens));
            let parsed: Vec<_> = lines.par_iter().map(parse).collect();
            let accept = |(line, epd)| Some((line, list.accept(line, epd)?.position));
            let batch: Vec<_> = parsed.into_iter().filter_map(accept).collect();

            // The file is expected to go on as it began.
            let share = stored.total().map_or(1.0, |size| stored.done() as f64 / size as f64);
            bar.set_total(((totals.positions + batch.len() as u64) as f64 / share) as u64);
            let answer = |(line, position): &(usize, Position)| self.answer(*line, position);
            let answers = batch.par_iter().with_max_len(8).map(answer);
            self.print(answers.inspect(|_| bar.advance(1)).collect(), totals)?;
            if read.is_err() || text.is_empty() {
                return read.bad_input();
            }
        }
    }

    /// Whether White and whether Black can mate, and how that is printed.
    fn answer(&self, line: usize, position: &Position) -> ([Option<bool>; 2], String) {
        let effort = if self.quick { Effort::Quick } else { Effort::Full };
        let mates = Color::ALL.map(|color| can_mate(position, color, effort));
        let printed = match self.json {
            true => json(line, position, &mates),
            false => text(position, &mates, self.lines.then_some(self.language.lang)),
        };
        (mates.each_ref().map(Winnability::decided), printed)
    }

    fn print(
        &self,
        answers: Vec<([Option<bool>; 2], String)>,
        totals: &mut Totals,
    ) -> Result<(), Failure> {
        let mut text = String::new();
        for (verdicts, printed) in answers {
            match (self.json, totals.positions) {
                (true, 0) => text += "{\n  \"positions\": [\n    ",
                (true, _) => text += ",\n    ",
                (false, 0) => text += &format!("{}\n", bold("White  Black  Position")),
                (false, _) => {}
            }
            text += &printed;
            totals.add(verdicts);
        }
        output::print(text)
    }
}

/// Adds whole lines to `text`. Those before an error are kept.
fn read_batch(input: &mut Input, lines_read: &mut usize, text: &mut String) -> anyhow::Result<()> {
    let mut line = String::new();
    while text.len() < BATCH_BYTES && input.by_ref().take(LONGEST_LINE).read_line(&mut line)? > 0 {
        *lines_read += 1;
        let (name, limit) = (input.name(), LONGEST_LINE >> 10);
        ensure!(
            line.len() < LONGEST_LINE as usize,
            "{name}:{lines_read}: the line is over {limit} KiB long; write one FEN a line"
        );
        text.push_str(&line);
        line.clear();
    }
    Ok(())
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

fn json(line: usize, position: &Position, [white, black]: &[Winnability; 2]) -> String {
    #[derive(Serialize)]
    struct Record {
        line: usize,
        fen: String,
        white: Option<bool>,
        black: Option<bool>,
        white_line: Option<Vec<String>>,
        black_line: Option<Vec<String>>,
    }
    let moves = |mate: &Winnability| {
        Some(mate.line()?.iter().map(|&mv| position.uci(mv).to_string()).collect())
    };
    compact(&Record {
        line,
        fen: position.to_string(),
        white: white.decided(),
        black: black.decided(),
        white_line: moves(white),
        black_line: moves(black),
    })
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and strings always make JSON")
}
