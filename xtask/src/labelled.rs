//! The files of unwinnable/: positions, and whether each side can mate in them.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub(crate) const LICHESS: &str = "chasolver-lichess.txt";
pub(crate) const HARD: &str = "chasolver-positions.txt";

/// A file's labels, for White and for Black, and its positions alone in a file of their own.
#[derive(Debug)]
pub(crate) struct Labelled {
    pub(crate) labels: Vec<[bool; 2]>,
    pub(crate) fens: NamedTempFile,
}

impl Labelled {
    /// Takes one in every `step` of the lines, which read `W- FEN`.
    pub(crate) fn read(data: &Path, name: &str, step: usize) -> Result<Self> {
        let path = data.join("unwinnable").join(name);
        let text =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let (labels, fens): (Vec<_>, Vec<_>) =
            (lines.filter_map(|line| line.split_once(' ')).step_by(step))
                .map(|(label, fen)| (['W', 'B'].map(|side| label.contains(side)), fen))
                .unzip();
        ensure!(!labels.is_empty(), "{} holds no position", path.display());
        let mut file = NamedTempFile::new()?;
        writeln!(file, "{}", fens.join("\n"))?;
        Ok(Self { labels, fens: file })
    }
}
