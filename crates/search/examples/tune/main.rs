//! Tunes the evaluation's weights on the engine's own games.
//!
//! ```text
//! tune play GAMES SEED > games.txt
//! tune fit games.txt... > weights.rs
//! ```
//!
//! `play` prints a [`Sample`] a line. `fit` prints a new `crates/eval/src/classical/weights.rs`.

mod fit;
mod self_play;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::{env, fmt, fs};

use plyforge_eval::tuning::TERMS;
use plyforge_movegen::Position;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A calm position, with the search's score and the game's result, both for White.
struct Sample {
    position: Position,
    centipawns: i32,
    /// 1, 0.5 or 0.
    result: f32,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match arguments {
        ["play", games, seed] => {
            let mut player = self_play::Player::new(seed.parse()?)?;
            for _ in 0..games.parse::<u32>()? {
                player.play_game().iter().try_for_each(|sample| writeln!(out, "{sample}"))?;
                out.flush()?;
            }
        }
        ["fit", files @ ..] if !files.is_empty() => {
            let samples = files.iter().map(|file| read(file)).collect::<Result<Vec<_>>>()?;
            write_weights(&mut out, &fit::fit(samples.iter().flatten())?)?;
        }
        _ => return Err("write `tune play GAMES SEED` or `tune fit FILE...`".into()),
    }
    Ok(out.flush()?)
}

fn read(file: &str) -> Result<Vec<Sample>> {
    let text = fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
    let bad_line = |number| format!("{file}:{number}: expected FEN | CENTIPAWNS | RESULT").into();
    text.lines().zip(1..).map(|(line, n)| Sample::parse(line).ok_or_else(|| bad_line(n))).collect()
}

impl Sample {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split('|').map(str::trim);
        Some(Self {
            position: fields.next()?.parse().ok()?,
            centipawns: fields.next()?.parse().ok()?,
            result: fields.next()?.parse().ok()?,
        })
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.position, self.centipawns, self.result)
    }
}

const WEIGHTS_HEADER: &str = "\
//! Written by the search crate's `tune` example. `terms.rs` says what each weight is for.

use super::terms::WEIGHT_COUNT;
use super::weight::Weight;

const fn w(middlegame: i32, endgame: i32) -> Weight {
    Weight::new(middlegame, endgame)
}

#[rustfmt::skip]
pub(crate) static WEIGHTS: [Weight; WEIGHT_COUNT] = [";

fn write_weights(out: &mut impl Write, weights: &[[f32; 2]]) -> io::Result<()> {
    writeln!(out, "{WEIGHTS_HEADER}")?;
    for term in TERMS {
        writeln!(out, "    // {}", term.name)?;
        let row_length = if term.len % 8 == 0 { 4 } else { 6 };
        for row in weights[term.start..][..term.len].chunks(row_length) {
            let row = row.iter().map(|pair| pair.map(|weight| weight.round() as i32));
            let row: Vec<_> = row.map(|[early, late]| format!("w({early:4}, {late:4}),")).collect();
            writeln!(out, "    {}", row.join(" "))?;
        }
    }
    writeln!(out, "];")
}
