//! Suites, their cases, and the cases' counts.

use std::path::PathBuf;

use plyforge_movegen::{Fen, Move, Position};
use plyforge_notation::Remarks;
use plyforge_uci::perft::Query;

use crate::{Loader, Tally};

/// The cases of one file.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_suite::{Case, Loader, Suite};
///
/// let yaml = Suite::new("mine", vec![Case::new(Position::START).with_count(1, 20)]).to_yaml();
/// assert_eq!(Loader::default().parse("mine.yaml", &yaml)?.name, "mine");
/// # Ok::<(), plyforge_suite::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suite {
    /// The name that it gives itself, or else its file's.
    pub name: String,
    /// Its file, as messages name it.
    pub file: String,
    /// Where that file is, unless the suite is built in or was made in memory.
    pub path: Option<PathBuf>,
    /// What it is for.
    pub description: Option<String>,
    /// Where its counts come from.
    pub source: Option<String>,
    /// Its cases, in the order of the file.
    pub cases: Vec<Case>,
    /// What had to be repaired or passed over in reading it.
    pub warnings: Remarks,
    pub(crate) is_benchmark: bool,
}

impl Suite {
    /// A suite that is not from a file.
    pub fn new(name: impl Into<String>, cases: Vec<Case>) -> Self {
        let name = name.into();
        let (file, warnings) = (name.clone(), Remarks::default());
        let (path, description, source) = (None, None, None);
        Self { name, file, path, description, source, cases, warnings, is_benchmark: false }
    }

    /// The suites that ship with Plyforge.
    pub fn built_in() -> Vec<Self> {
        let parse = |&(file, text)| Loader::default().parse(file, text);
        BUILT_IN.iter().map(parse).collect::<Result<_, _>>().expect("a test reads every one")
    }

    /// The positions, with their depths, on which a search is timed by default.
    pub fn for_search() -> Self {
        let (file, text) = FOR_SEARCH[0];
        Loader::default().allow_uncounted(true).parse(file, text).expect("a test reads it")
    }
}

macro_rules! embed {
    ($($file:literal),* $(,)?) => {
        &[$(($file, include_str!(concat!("../", env!("SUITES_IN"), "/", $file)))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = embed![
    "bench-suites/classic.yaml",
    "bench-suites/edge-cases.yaml",
    "bench-suites/chess960.yaml",
    "bench-suites/deep.yaml",
];

const FOR_SEARCH: &[(&str, &str)] = embed!["bench-suites/search/positions.yaml"];

/// A position and its known counts.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_suite::Case;
///
/// let case = Case::new(Position::START).with_count(2, 400).with_count(1, 20);
/// assert_eq!(case.counts[0].nodes, 20);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The root of the tree.
    pub position: Position,
    /// The position that an engine sets up, which is the root unless there are `moves`.
    pub start: Position,
    /// The moves that an engine then makes, to reach the root.
    pub moves: Vec<Move>,
    /// What a new process of the engine is asked first, for a fault that needs an earlier count.
    pub before: Vec<Query>,
    /// What reports call it.
    pub name: Option<String>,
    /// The known counts, shallowest first.
    pub counts: Vec<Count>,
    /// The depth to which a benchmark searches it, if the case or its suite gives one.
    pub search_depth: Option<u32>,
    /// Words by which it can be selected.
    pub tags: Vec<String>,
    /// Where its counts come from, if not from the suite's source.
    pub source: Option<String>,
    /// Anything else that a reader should know.
    pub note: Option<String>,
    /// The line of its FEN, from 1; 0 if it was not read from a file.
    pub line: usize,
}

/// The known count at one depth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of plies.
    pub depth: u32,
    /// The number of leaves.
    pub nodes: u128,
    /// The number of leaves of each kind, where that is known.
    pub breakdown: Vec<(Tally, u128)>,
    /// The line that states it, from 1; 0 if it was not read from a file.
    pub line: usize,
}

impl Case {
    /// A case with no counts yet.
    pub fn new(position: Position) -> Self {
        Self::after(position, Vec::new())
    }

    /// A case with no counts yet, whose root is reached from `start` by these legal moves.
    pub fn after(start: Position, moves: Vec<Move>) -> Self {
        Self {
            position: moves.iter().fold(start, |position, &mv| position.after(mv)),
            start,
            moves,
            before: Vec::new(),
            name: None,
            counts: Vec::new(),
            search_depth: None,
            tags: Vec::new(),
            source: None,
            note: None,
            line: 0,
        }
    }

    /// The same case, with this count in place of any other at its depth.
    #[must_use]
    pub fn with_count(mut self, depth: u32, nodes: u128) -> Self {
        self.set_count(depth, nodes, 0);
        self
    }

    /// The root's FEN.
    pub fn fen(&self) -> Fen<'_> {
        whole_fen(&self.position)
    }

    /// The FEN from which the moves are made.
    pub fn start_fen(&self) -> Fen<'_> {
        whole_fen(&self.start)
    }

    /// The moves in UCI form, with spaces between.
    pub fn uci_moves(&self) -> String {
        uci_line(&self.start, &self.moves)
    }

    /// Whether an engine is told more than the root's FEN.
    pub fn is_replay(&self) -> bool {
        !self.moves.is_empty() || !self.before.is_empty()
    }

    /// Returns the count that was replaced.
    pub(crate) fn set_count(&mut self, depth: u32, nodes: u128, line: usize) -> Option<Count> {
        let count = Count { depth, nodes, breakdown: Vec::new(), line };
        match self.counts.binary_search_by_key(&depth, |count| count.depth) {
            Ok(at) => Some(std::mem::replace(&mut self.counts[at], count)),
            Err(at) => {
                // Most cases have one or two, and a suite may have a million cases.
                self.counts.reserve_exact(1);
                self.counts.insert(at, count);
                None
            }
        }
    }
}

/// A FEN that loses nothing: Chess960 shows in its castling letters, and an en passant square stays
/// even if the capture is illegal, since that may be the point of the case.
pub(crate) fn whole_fen(position: &Position) -> Fen<'_> {
    position.fen().file_letters(position.is_chess960()).every_double_step(true)
}

pub(crate) fn uci_line(start: &Position, moves: &[Move]) -> String {
    moves.iter().map(|&mv| start.uci(mv).to_string()).collect::<Vec<_>>().join(" ")
}
