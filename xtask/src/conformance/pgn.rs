//! The public PGN files against their known counts, and every EPD file and book.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use plyforge_notation::{Epd, FenReader};
use serde::Deserialize;

use super::Context;
use crate::process::Run;

/// Games, plies and games with errors.
type Counts = [u64; 3];

/// The right counts where pgn/expected.tsv does not give them. pgn-extract finds as many games in
/// each, but for Crazyhouse, which it cannot read.
const PINNED: [(&str, Counts); 23] = [
    // The table's two readers take a blank line before or after the moves to part two games.
    ("chesslib/err.pgn", [1, 91, 1]),
    ("chesslib/ep.pgn", [1, 164, 0]),
    ("chesslib/z0.pgn", [1, 58, 0]),
    ("pgn-extract/barnes-horton.pgn", [1, 72, 0]),
    ("pgn-extract/test-C.pgn", [1, 72, 0]),
    ("pgn-extract/test-F-text.pgn", [1, 72, 0]),
    ("pgn-extract/test-Ta.pgn", [1, 72, 0]),
    ("pgn-extract/test-checkmate.pgn", [2, 76, 0]),
    ("pgn-extract/test-nochecks.pgn", [2, 76, 0]),
    ("pgn-extract/test-stalemate.pgn", [3, 178, 0]),
    // They need a blank line to part games that a result has ended.
    ("pgn-extract/test-fuzzydepth.pgn", [4, 20, 0]),
    ("pgn-extract/test-nobadresults.pgn", [9, 9, 0]),
    // Comments do not nest (section 5 of the standard), so prose follows the first move.
    ("pgn-extract/nested-comment.pgn", [1, 1, 1]),
    // Games of other variants are named, and not played.
    ("python-chess/antichess-programfox.pgn", [2, 0, 2]),
    ("python-chess/knightvuillaume-jannlee-zh-lichess.pgn", [1, 0, 1]),
    ("python-chess/saturs-jannlee-zh-lichess.pgn", [1, 0, 1]),
    // The readers differ, and python-chess is right.
    ("chesslib/cup.pgn", [900, 78541, 0]),
    ("chesslib/promoting.pgn", [1, 77, 0]),
    ("pgn-extract/odds.pgn", [32, 2433, 0]),
    ("pgn-extract/test-allownullmoves.pgn", [2, 7, 0]),
    ("pgn-extract/test-promotion-in.pgn", [8, 8, 0]),
    ("python-chess/anastasian-lewis.pgn", [1, 84, 0]),
    ("python-chess/uci-moves.pgn", [1, 113, 0]),
];

#[derive(Deserialize)]
struct Report {
    games: u64,
    plies: u64,
    games_with_errors: u64,
}

pub(super) fn run(context: &Context) -> Result<()> {
    games(context)?;
    for path in [files(context, "epd")?, files(context, "books")?].concat() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.contains(".epd") {
            println!("{name}: {} positions load and read back", positions(&path)?);
        } else if name.ends_with(".pgn") {
            let [games, _, errors] = check(context, &path)?;
            let events = fs::read_to_string(&path)?.matches("[Event ").count() as u64;
            ensure!([games, errors] == [events, 0], "{name}: {errors} errors in {games} games");
            println!("{name}: {games} games load");
        }
    }
    Ok(())
}

fn games(context: &Context) -> Result<()> {
    let (folder, scratch) = (context.dir.join("pgn"), tempfile::tempdir()?);
    let table = fs::read_to_string(folder.join("expected.tsv")).context("pgn/expected.tsv")?;
    let (mut agreed, mut pinned) = (0, 0);
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let [name, games, plies, errors, agrees] = cells.try_into().ok().context(row.to_owned())?;
        let pin = PINNED.iter().find(|&&(file, _)| file == name).map(|&(_, counts)| counts);
        ensure!(pin.is_some() || agrees == "yes", "{name} has no count that can be trusted");
        let expected = pin.unwrap_or([games.parse()?, plies.parse()?, errors.parse()?]);
        let found = check(context, &folder.join(name))?;
        ensure!(
            found == expected,
            "{name}: games, plies and errors are {found:?}, not {expected:?}"
        );
        if expected[2] == 0 {
            round_trip(context, &folder.join(name), &scratch.path().join("copy.pgn"), expected)?;
        }
        *if pin.is_some() { &mut pinned } else { &mut agreed } += 1;
    }
    ensure!(agreed > 0, "the table of counts is empty");
    println!("pgn: {agreed} files match the table and {pinned} their pinned counts");
    Ok(())
}

/// What is written has the same counts, and is written again just as it is.
fn round_trip(context: &Context, path: &Path, copy: &Path, counts: Counts) -> Result<()> {
    let convert = |path| context.product.command(["pgn", "convert"]).arg(path).text();
    let written = convert(path)?;
    fs::write(copy, &written)?;
    let is_same = check(context, copy)? == counts && convert(copy)? == written;
    ensure!(is_same, "{} changes when it is written and read again", path.display());
    Ok(())
}

fn check(context: &Context, path: &Path) -> Result<Counts> {
    let mut check = context.product.command(["pgn", "check", "--json"]);
    let report: Report = check.arg(path).json_exiting_with(&[0, 1])?;
    Ok([report.games, report.plies, report.games_with_errors])
}

/// No command just reads EPD, so this calls the library.
fn positions(path: &Path) -> Result<usize> {
    let text = plyforge_io::read_text(path, u64::MAX)?;
    let reader = FenReader::new().chess960(path.to_string_lossy().contains("FRC"));
    let mut count = 0;
    for (line, epd) in Epd::read_all(&text, reader) {
        let place = || format!("{}:{line}", path.display());
        let epd = epd.with_context(place)?;
        ensure!(epd.warnings.is_empty(), "{}: {:?}", place(), epd.warnings);
        if count < 5000 {
            let written = epd.to_string();
            ensure!(Epd::read(&written, reader)?.to_string() == written, "{}: changes", place());
        }
        count += 1;
    }
    let lines = text.lines().filter(|line| line.matches('/').count() >= 7).count();
    ensure!(count == lines && count > 0, "{}: read {count} of {lines} lines", path.display());
    Ok(count)
}

fn files(context: &Context, folder: &str) -> Result<Vec<PathBuf>> {
    let entries = context.dir.join(folder).read_dir().context(folder.to_owned())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
