use std::borrow::Cow;
use std::fmt::Write;

use plyforge_movegen::{Move, Position};

/// The position to search, with the moves that led to it. They tell an engine what would repeat.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_uci::Root;
///
/// let mut root = Root::new(Position::START);
/// root.play(root.position().find_uci("e2e4".parse()?).unwrap());
/// assert_eq!(root.command(), "position startpos moves e2e4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// Grows by a move at a time, since a game sends all of it for every search.
    command: String,
}

impl Root {
    /// A position with no past.
    pub fn new(start: Position) -> Self {
        let command = if start == Position::START && !start.is_chess960() {
            "position startpos".to_owned()
        } else {
            format!("position fen {}", start.fen().file_letters(start.is_chess960()))
        };
        Self { start, moves: Vec::new(), position: start, command }
    }

    /// The position after these legal moves from `start`.
    pub fn after(start: Position, moves: &[Move]) -> Self {
        let mut root = Self::new(start);
        moves.iter().for_each(|&mv| root.play(mv));
        root
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        let lead = if self.moves.is_empty() { " moves " } else { " " };
        write!(self.command, "{lead}{}", self.position.uci(mv)).expect("a string takes any text");
        self.moves.push(mv);
        self.position = self.position.after(mv);
    }

    /// The position before the moves.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves from the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after all the moves.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The `position` command that sets it up.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// As an engine with `UCI_Chess960` on must be told it: the king castles by taking its rook.
    pub(crate) fn in_chess960(&self) -> Cow<'_, Self> {
        if self.start.is_chess960() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self::after(self.start.into_chess960(), &self.moves))
    }
}
