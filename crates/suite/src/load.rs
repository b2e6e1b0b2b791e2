//! Finding suites' files, and telling their formats.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use plyforge_io::{display_name, is_paperwork, read_text};
use plyforge_notation::{FenReader, is_comment, is_title};

use crate::source::{Source, first_word};
use crate::{Error, Suite, json, lines, rows, yaml};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads suites. An error names every bad line of every file.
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
    format: Option<Format>,
    allow_uncounted: bool,
}

/// The ways of writing a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Our own.
    Yaml,
    /// `FEN ;D1 20 ;D2 400`.
    Epd,
    /// Rows of `FEN,20,400`, or of any columns under a header.
    Csv,
    /// shakmaty's blocks of `id NAME`, `epd FEN` and `perft 1 20` lines.
    Perft,
    /// Objects with `fen`, `depth` and `nodes`.
    Json,
}

impl Loader {
    /// A loader that reads positions with `fens`.
    pub const fn new(fens: FenReader) -> Self {
        Self { fens, format: None, allow_uncounted: false }
    }

    /// The format of every file. By default, each one's extension or first data line tells it.
    pub const fn format(self, format: Option<Format>) -> Self {
        Self { format, ..self }
    }

    /// Whether only the positions are wanted, so that one with no count is a case.
    pub const fn allow_uncounted(self, allow_uncounted: bool) -> Self {
        Self { allow_uncounted, ..self }
    }

    /// Reads files. `-` is standard input, and a folder stands for the files in it and below it,
    /// but for hidden ones, Markdown, READMEs and licences.
    pub fn load(self, paths: &[impl AsRef<Path>]) -> Result<Vec<Suite>, Error> {
        let (mut suites, mut errors) = (Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let (mut files, known) = (Vec::new(), (suites.len(), errors.len()));
            errors.extend(find_files(path, &mut files, &mut HashSet::new()).err());
            for file in files {
                match self.load_file(file) {
                    Ok(suite) => suites.push(suite),
                    Err(error) => errors.push(error),
                }
            }
            if errors.len() == known.1 && suites[known.0..].iter().all(|it| it.cases.is_empty()) {
                errors.push(Error::NoCase(display_name(path)));
            }
        }
        match errors.len() {
            0 => Ok(suites),
            1 => Err(errors.remove(0)),
            _ => Err(Error::Several(errors)),
        }
    }

    /// Reads the text of one file, which messages will call `file`.
    ///
    /// A benchmark's file has no counts, and gives a suite with a warning and no case.
    pub fn parse(self, file: &str, text: &str) -> Result<Suite, Error> {
        let mut source = Source::new(file, self.fens, self.allow_uncounted);
        let (format, start) = self.find_start(&mut source, file, text);
        // Chats and web pages add code fences and no-break spaces. Every line keeps its number.
        let is_body = |number, line: &str| number >= start && !line.starts_with("```");
        let lines = (1..).zip(text.split_inclusive('\n'));
        let body = lines.map(|(number, line)| if is_body(number, line) { line } else { "\n" });
        let body = body.collect::<String>().replace('\u{a0}', " ");
        match format {
            Format::Yaml => yaml::read(&mut source, &body),
            Format::Epd => lines::read_epd(&mut source, &body),
            Format::Csv => rows::read(&mut source, &body),
            Format::Perft => lines::read_blocks(&mut source, &body),
            Format::Json if json::is_our_own(&body) => yaml::read(&mut source, &body),
            Format::Json => json::read(&mut source, &body),
        }
        let suite = source.finish()?;
        let is_empty = suite.cases.is_empty() && !suite.is_benchmark;
        if is_empty { Err(Error::NoCase(file.to_owned())) } else { Ok(suite) }
    }

    fn load_file(self, path: PathBuf) -> Result<Suite, Error> {
        let suite = self.parse(&display_name(&path), &read_text(&path, MAX_FILE_BYTES)?)?;
        Ok(Suite { path: Some(path), ..suite })
    }

    /// The format, and the number of the first data line. Above it are comments and titles.
    fn find_start(self, source: &mut Source, file: &str, text: &str) -> (Format, usize) {
        let named = self.format.or_else(|| Format::of_file(file));
        if named == Some(Format::Yaml) {
            return (Format::Yaml, 1);
        }
        for (number, line) in (1..).zip(text.lines()) {
            let shown = Format::of_line(line.trim(), named);
            if shown.is_some() || !is_comment(line) && !is_title(line) {
                return (self.format.or(shown).or(named).unwrap_or(Format::Epd), number);
            } else if !is_comment(line) {
                source.take_for_title(number);
            }
        }
        (Format::Epd, usize::MAX)
    }
}

impl Format {
    /// The format that has this name or extension.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "epd" | "fen" => Self::Epd,
            "csv" | "tsv" => Self::Csv,
            "perft" => Self::Perft,
            "json" | "jsonl" => Self::Json,
            _ => return None,
        })
    }

    fn of_file(file: &str) -> Option<Self> {
        let file =
            [".gz", ".zst", ".zip"].iter().fold(file, |file, end| file.trim_end_matches(end));
        Self::named(Path::new(file).extension()?.to_str()?)
    }

    /// The format that starts so. People give the formats of lines each other's extensions, and a
    /// suite that we saved may have any; but only a file of no known extension may be anything.
    fn of_line(line: &str, named: Option<Self>) -> Option<Self> {
        let may_be = |format| named.is_none_or(|named| named == format);
        let keyword = first_word(line).0;
        if keyword == "version:" || may_be(Self::Yaml) && yaml::starts_so(line) {
            Some(Self::Yaml)
        } else if may_be(Self::Json) && json::starts_so(line) {
            Some(Self::Json)
        } else if rows::separator(line).is_some() {
            Some(Self::Csv)
        } else if ["id", "epd"].iter().any(|start| start.eq_ignore_ascii_case(keyword)) {
            Some(Self::Perft)
        } else {
            (!is_comment(line) && lines::has_depth(line)).then_some(Self::Epd)
        }
    }
}

/// Adds the files at `path`, in the order of their names. Links may lead to a folder twice.
fn find_files(
    path: &Path,
    files: &mut Vec<PathBuf>,
    folders: &mut HashSet<PathBuf>,
) -> Result<(), Error> {
    if path.as_os_str() == "-" || !path.is_dir() {
        files.push(path.to_owned());
    } else if folders.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
        let list = || path.read_dir()?.collect::<io::Result<Vec<_>>>();
        let mut entries =
            list().map_err(|cause| Error::Folder { folder: display_name(path), cause })?;
        entries.retain(|entry| !is_paperwork(&entry.file_name().to_string_lossy()));
        entries.sort_by_key(|entry| entry.file_name());
        entries.iter().try_for_each(|entry| find_files(&entry.path(), files, folders))?;
    }
    Ok(())
}
