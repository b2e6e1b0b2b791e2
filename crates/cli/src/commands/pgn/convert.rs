//! `plyforge pgn convert`.

use std::fmt::Write;

use anyhow::anyhow;
use plyforge_movegen::Position;
use plyforge_notation::pgn::{Batch, Writer};
use plyforge_notation::{Epd, Language};

use super::harvest::Harvest;
use super::main_line::MainLine;
use super::source::Source;
use crate::exit::{Blame, Failure, Outcome};
use crate::report::output;
use crate::report::table::{counted, grouped};

/// Write games in another form; a bad game is named and left out
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  plyforge pgn convert untidy.pgn --to pgn > tidy.pgn
  plyforge pgn convert games.pgn --to pgn --to-lang irish
  plyforge pgn convert games.pgn.gz --to uci --with-start
  plyforge pgn convert openings.pgn --to epd --positions last > book.epd")]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,

    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "pgn", ignore_case = true)]
    to: Format,

    /// For pgn: the language of the piece letters to write [default: english]
    #[arg(long, value_name = "LANGUAGE")]
    to_lang: Option<Language>,

    /// For pgn: write long algebraic notation, such as Ng1-f3
    #[arg(long)]
    long: bool,

    /// For uci: write each game as a whole `position` command
    #[arg(long)]
    with_start: bool,

    /// For fen and epd: which positions of the main line [default: last for fen, all for epd]
    #[arg(long, value_name = "WHICH")]
    positions: Option<Positions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Export format, with every tag, comment and variation
    Pgn,
    /// The main line's moves, a line a game
    Uci,
    /// The last position, a line a game
    Fen,
    /// Every position of the main line
    Epd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Positions {
    Last,
    All,
}

pub(super) fn run(args: &Args) -> Outcome {
    args.refuse_idle_flags()?;
    let mut omits_start = false;
    let total = args.source.read(
        |batch, file| args.convert(batch, file),
        |harvest| {
            omits_start |= harvest.omits_start;
            harvest.problems.iter().for_each(output::error);
            output::print(harvest.output)
        },
    )?;
    if omits_start {
        output::note("some games have a start position of their own; --with-start writes it");
    }
    if let bad @ 1.. = total.counts.games_with_errors {
        let games = counted(total.counts.games, "game");
        output::warn(format_args!("left out {} of {games}", grouped(bad)));
    }
    total.outcome()
}

impl Args {
    fn refuse_idle_flags(&self) -> Result<(), Failure> {
        let (flag, formats) = match self.to {
            Format::Uci | Format::Fen | Format::Epd if self.long => ("--long", "pgn"),
            Format::Pgn | Format::Fen | Format::Epd if self.with_start => ("--with-start", "uci"),
            Format::Pgn | Format::Uci if self.positions.is_some() => ("--positions", "fen or epd"),
            Format::Pgn => return Ok(()),
            _ if self.to_lang.is_some_and(|to| to != Language::English) => ("--to-lang", "pgn"),
            _ => return Ok(()),
        };
        Err(anyhow!("{flag} needs --to {formats}")).bad_input()
    }

    fn convert(&self, batch: Batch, file: &str) -> Harvest {
        let positions = match (self.to, self.positions) {
            (Format::Pgn, _) => {
                let writer = Writer::default().language(self.to_lang.unwrap_or_default());
                return Harvest::of(batch, file, writer.long(self.long), |writer, _, harvest| {
                    harvest.output += writer.text();
                });
            }
            (Format::Uci, _) => {
                return Harvest::of(batch, file, MainLine::default(), |line, _, harvest| {
                    self.write_moves(line, harvest);
                });
            }
            (_, Some(positions)) => positions,
            (Format::Fen, None) => Positions::Last,
            (Format::Epd, None) => Positions::All,
        };
        Harvest::of(batch, file, MainLine::default(), |line, record, harvest| {
            if positions == Positions::All {
                line.positions_played_in().for_each(|position| self.write(position, harvest));
            }
            self.write(record.end, harvest);
        })
    }

    fn write(&self, position: Position, harvest: &mut Harvest) {
        let _ = match self.to {
            Format::Epd => writeln!(harvest.output, "{}", Epd::new(position)),
            _ => writeln!(harvest.output, "{position}"),
        };
    }

    fn write_moves(&self, MainLine { start, moves, .. }: &MainLine, harvest: &mut Harvest) {
        let (text, is_usual) = (&mut harvest.output, *start == Position::START);
        let mut gap = "";
        if self.with_start {
            let place = if is_usual { "startpos".to_owned() } else { format!("fen {start}") };
            text.extend(["position ", &place]);
            gap = " moves ";
        }
        for mv in moves {
            let _ = match *mv {
                Some(mv) => write!(text, "{gap}{}", start.uci(mv)),
                None => write!(text, "{gap}0000"),
            };
            gap = " ";
        }
        text.push('\n');
        harvest.omits_start |= !is_usual && !self.with_start;
    }
}
