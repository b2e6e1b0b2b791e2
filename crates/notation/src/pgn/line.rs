//! The tree of a game's moves.

use plyforge_movegen::{Move, Position};

use super::layout::tidy_comment;
use super::{IllegalMove, Visitor};

/// A main line or a variation: legal moves, each with what is said about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    start: Position,
    end: Position,
    preface: Vec<Note>,
    nodes: Vec<Node>,
}

/// One move of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    mv: Option<Move>,
    pub(super) notes: Vec<Note>,
}

/// What may follow a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A numeric annotation glyph: 1 is `!`.
    Nag(u8),
    /// A comment. One space parts its words, and one blank line its paragraphs.
    Comment(String),
    /// A line that could have been played in place of the move.
    Variation(Box<Line>),
}

impl Line {
    /// The position before its first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after its last move.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The comments before its first move.
    pub fn preface(&self) -> &[Note] {
        &self.preface
    }

    /// Its moves.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The move with this index, to be annotated.
    pub fn node_mut(&mut self, index: usize) -> Option<&mut Node> {
        self.nodes.get_mut(index)
    }

    /// Each move, with the position in which it is played.
    pub fn steps(&self) -> impl Iterator<Item = (Position, &Node)> {
        self.nodes.iter().scan(self.start, |position, node| {
            let before = *position;
            *position = after(position, node.mv)?;
            Some((before, node))
        })
    }

    /// Plays a move at its end; `None` is a null move.
    pub fn push(&mut self, mv: impl Into<Option<Move>>) -> Result<&mut Node, IllegalMove> {
        let mv = mv.into();
        self.end = after(&self.end, mv).ok_or(IllegalMove)?;
        Ok(self.nodes.push_mut(Node { mv, notes: Vec::new() }))
    }

    /// Adds a comment after its last move or, while it has none, before its first.
    pub fn add_comment(&mut self, text: &str) {
        self.add(Note::Comment(tidy_comment(text).into()));
    }

    /// Opens an empty variation in place of the move with this index.
    pub fn branch(&mut self, index: usize) -> Option<&mut Self> {
        let (start, _) = self.steps().nth(index)?;
        match self.nodes[index].notes.push_mut(Note::Variation(Box::new(Self::new(start)))) {
            Note::Variation(line) => Some(line),
            _ => None,
        }
    }

    pub(super) fn new(start: Position) -> Self {
        Self { start, end: start, ..Self::default() }
    }

    pub(super) fn add(&mut self, note: Note) {
        self.nodes.last_mut().map_or(&mut self.preface, |node| &mut node.notes).push(note);
    }

    pub(super) fn show(&self, visitor: &mut impl Visitor) {
        self.preface.iter().for_each(|note| note.show(visitor));
        for (position, node) in self.steps() {
            visitor.play(&position, node.mv);
            node.notes.iter().for_each(|note| note.show(visitor));
        }
    }
}

impl Node {
    /// The move, or `None` for a null move.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    /// All that follows the move, in the order written.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Its numeric annotation glyphs.
    pub fn nags(&self) -> impl Iterator<Item = u8> {
        self.notes.iter().filter_map(|note| match note {
            Note::Nag(nag) => Some(*nag),
            _ => None,
        })
    }

    /// Its comments.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| match note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The lines that could have been played in its place.
    pub fn variations(&self) -> impl Iterator<Item = &Line> {
        self.notes.iter().filter_map(|note| match note {
            Note::Variation(line) => Some(&**line),
            _ => None,
        })
    }

    /// Adds a numeric annotation glyph.
    pub fn add_nag(&mut self, nag: u8) -> &mut Self {
        self.notes.push(Note::Nag(nag));
        self
    }

    /// Adds a comment, which may hold any text.
    pub fn add_comment(&mut self, text: &str) -> &mut Self {
        self.notes.push(Note::Comment(tidy_comment(text).into()));
        self
    }
}

impl Note {
    fn show(&self, visitor: &mut impl Visitor) {
        match self {
            Self::Nag(nag) => visitor.nag(*nag),
            Self::Comment(text) => visitor.comment(text),
            Self::Variation(line) if line.nodes.is_empty() => line.show(visitor),
            Self::Variation(line) => {
                visitor.enter_variation(&line.start);
                line.show(visitor);
                visitor.leave_variation();
            }
        }
    }
}

fn after(position: &Position, mv: Option<Move>) -> Option<Position> {
    match mv {
        Some(mv) => position.is_legal(mv).then(|| position.after(mv)),
        None => position.after_pass(),
    }
}
