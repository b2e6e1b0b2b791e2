//! Whether a side can mate, against chasolver's labels. Every mating line is replayed.

use anyhow::{Context as _, Result, ensure};
use plyforge_movegen::{Color, Position};
use serde::Deserialize;

use super::Context;
use crate::labelled::{HARD, LICHESS, Labelled};
use crate::process::Run;

/// The share of the hard file that suits CI.
const SAMPLE_STEP: usize = 16;

#[derive(Debug, Deserialize)]
struct Report {
    positions: Vec<Answer>,
}

#[derive(Debug, Deserialize)]
struct Answer {
    fen: String,
    white: Option<bool>,
    black: Option<bool>,
    white_line: Option<Vec<String>>,
    black_line: Option<Vec<String>>,
}

/// Counts of queries, two to a position.
#[derive(Debug, Default)]
struct Tally {
    asked: usize,
    decided: usize,
    unwinnable: usize,
    proved: usize,
}

pub(super) fn run(context: &Context) -> Result<()> {
    let step = if context.full { 1 } else { SAMPLE_STEP };
    let quick = check(context, LICHESS, 1, "quick")?;
    ensure!(quick.proved == quick.unwinnable, "quick mode must prove every no of {LICHESS}");
    check(context, HARD, 1, "quick")?;
    let full = check(context, LICHESS, step, "full")?;
    ensure!(full.decided == full.asked, "full mode must decide all of {LICHESS}");
    let hard = check(context, HARD, step, "full")?;
    ensure!(100 * hard.decided >= 99 * hard.asked, "full mode must decide 99% of {HARD}");
    Ok(())
}

fn check(context: &Context, name: &str, step: usize, mode: &str) -> Result<Tally> {
    let Labelled { labels, fens } = Labelled::read(&context.dir, name, step)?;
    let mut command = context.product.command(["winnable", "--json"]);
    let report: Report =
        command.args((mode == "quick").then_some("--quick")).arg(fens.path()).json()?;
    ensure!(report.positions.len() == labels.len(), "positions of {name} are missing");

    let mut tally = Tally::default();
    for (answer, [white, black]) in report.positions.into_iter().zip(labels) {
        let fen = &answer.fen;
        for (winner, label, verdict, line) in [
            (Color::White, white, answer.white, answer.white_line),
            (Color::Black, black, answer.black, answer.black_line),
        ] {
            ensure!(verdict != Some(!label), "the verdict for {winner} is wrong in {fen}");
            if verdict == Some(true) {
                let replayed =
                    line.context("there is none").and_then(|line| replay(fen, &line, winner));
                replayed.with_context(|| format!("the mating line for {winner} in {fen}"))?;
            }
            tally.asked += 1;
            tally.decided += usize::from(verdict.is_some());
            tally.unwinnable += usize::from(!label);
            tally.proved += usize::from(verdict == Some(false));
        }
    }
    let Tally { asked, decided, unwinnable, proved } = tally;
    println!(
        "{name}, {mode}: {decided} of {asked} decided, {proved} of {unwinnable} proved unwinnable"
    );
    Ok(tally)
}

fn replay(fen: &str, line: &[String], winner: Color) -> Result<()> {
    let mut position: Position = fen.parse()?;
    for text in line {
        let mv = position.find_uci(text.parse()?).with_context(|| format!("{text} is illegal"))?;
        position.play(mv)?;
    }
    ensure!(position.is_checkmate() && position.side_to_move() != winner, "it is not mate");
    Ok(())
}
