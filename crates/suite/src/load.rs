use std::io;
use std::path::{Path, PathBuf};

use plyforge_io::{display_name, read_text};
use plyforge_notation::FenReader;

use crate::read::{self, Source};
use crate::{Error, Suite};

/// Reads suites, and tells their format from their content.
///
/// The formats are our own YAML, EPD with `;D1 20`, rows of `FEN,d1,d2`, shakmaty's `.perft`, and
/// JSON lists of `fen`, `depth` and `nodes`.
///
/// ```
/// use plyforge_notation::FenReader;
/// use plyforge_suite::Loader;
///
/// let loader = Loader::new(FenReader::new().strict(true));
/// let suite = loader.parse("kings.csv", "k7/8/8/8/8/8/8/7K w - -,3,9")?;
/// assert_eq!(suite.cases[0].counts[1].nodes, 9);
/// # Ok::<(), plyforge_suite::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Loader {
    fens: FenReader,
    allow_uncounted: bool,
}

impl Loader {
    /// A loader that reads positions with `fens`.
    pub const fn new(fens: FenReader) -> Self {
        Self { fens, allow_uncounted: false }
    }

    /// Whether a position with no count is a case, and not an error.
    pub const fn allow_uncounted(self, allow_uncounted: bool) -> Self {
        Self { allow_uncounted, ..self }
    }

    /// Reads files. `-` is standard input, and a folder stands for the files directly in it, but
    /// for hidden ones, Markdown, READMEs and licences.
    pub fn load(self, paths: &[impl AsRef<Path>]) -> Result<Vec<Suite>, Error> {
        let mut suites = Vec::new();
        for path in paths {
            for file in files_at(path.as_ref())? {
                suites.push(self.parse(&display_name(&file), &read_text(&file, MAX_FILE_BYTES)?)?);
            }
        }
        Ok(suites)
    }

    /// Reads the text of one file, which messages will call `file`.
    pub fn parse(self, file: &str, text: &str) -> Result<Suite, Error> {
        let mut source = Source::new(file, self.fens);
        let mut suite = read::suite(&mut source, text)?;
        if suite.cases.is_empty() {
            return Err(Error::NoCase(file.to_owned()));
        }
        let uncounted = suite.cases.iter().find(|case| case.counts.is_empty());
        if let Some(case) = uncounted.filter(|_| !self.allow_uncounted) {
            return Err(source.error(case.line, "the position has no count to check"));
        }
        suite.file = file.to_owned();
        suite.warnings = source.into_warnings();
        Ok(suite)
    }
}

const MAX_FILE_BYTES: u64 = 256 << 20;

fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path.as_os_str() == "-" || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let list = || path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = list().map_err(|cause| Error::Folder { folder: display_name(path), cause })?;
    files.retain(|file| !file.is_dir() && !is_aside(file));
    files.sort();
    if files.is_empty() { Err(Error::NoCase(display_name(path))) } else { Ok(files) }
}

fn is_aside(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".md")
        || [".", "readme", "licen", "copying"].iter().any(|start| name.starts_with(start))
}
