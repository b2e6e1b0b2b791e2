use plyforge_movegen::{Fen, Position};

use crate::Tally;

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
        let (counts, tags, search_depth) = (Vec::new(), Vec::new(), None);
        Self { position, name: None, counts, search_depth, tags, source: None, note: None, line: 0 }
    }

    /// The same case, with this count in place of any other at its depth.
    #[must_use]
    pub fn with_count(mut self, depth: u32, nodes: u128) -> Self {
        self.set_count(depth, nodes, 0);
        self
    }

    /// A FEN that loses nothing: Chess960 shows in its castling letters, and an en passant square
    /// stays even if the capture is illegal, since that may be the point of the case.
    pub fn fen(&self) -> Fen<'_> {
        self.position.fen().file_letters(self.position.is_chess960()).every_double_step(true)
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
