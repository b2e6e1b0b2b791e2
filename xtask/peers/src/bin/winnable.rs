//! `winnable (quick | full) FILE`: chasolver's answer for each side of each FEN, a line each.

use std::error::Error;
use std::io::{BufWriter, Write};

use chasolver::{Winnability, is_unwinnable_fast, winnability};
use chess::{ALL_COLORS, Board, Color};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (answer, file): (fn(&Board, Color) -> &'static str, _) = match &arguments[..] {
        [mode, file] if mode == "quick" => (quick, file),
        [mode, file] if mode == "full" => (full, file),
        _ => return Err("usage: winnable (quick | full) FILE".into()),
    };
    let mut out = BufWriter::new(std::io::stdout().lock());
    for fen in std::fs::read_to_string(file)?.lines() {
        let board: Board = fen.parse().map_err(|error| format!("{fen}: {error}"))?;
        let [white, black] = ALL_COLORS.map(|color| answer(&board, color));
        writeln!(out, "{white} {black} {fen}")?;
    }
    Ok(out.flush()?)
}

fn quick(board: &Board, winner: Color) -> &'static str {
    if is_unwinnable_fast(board, winner) { "no" } else { "?" }
}

fn full(board: &Board, winner: Color) -> &'static str {
    match winnability(board, winner) {
        Some(Winnability::Winnable { .. }) => "yes",
        Some(Winnability::Unwinnable) => "no",
        None => "?",
    }
}
