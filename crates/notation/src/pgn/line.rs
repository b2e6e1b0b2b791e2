//! The tree of a game's moves, and commands in its comments such as `[%clk 0:04:55]`.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use plyforge_movegen::{Move, Position};

use super::writer::tidy_comment;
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
    notes: Vec<Note>,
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
        self.nodes.push(Node { mv, notes: Vec::new() });
        self.nodes.last_mut().ok_or(IllegalMove)
    }

    /// Adds a comment after its last move or, while it has none, before its first.
    pub fn add_comment(&mut self, text: &str) {
        self.add(Note::Comment(tidy_comment(text).into()));
    }

    /// Opens an empty variation in place of the move with this index.
    pub fn branch(&mut self, index: usize) -> Option<&mut Self> {
        let (start, _) = self.steps().nth(index)?;
        let notes = &mut self.nodes[index].notes;
        notes.push(Note::Variation(Box::new(Self::new(start))));
        match notes.last_mut()? {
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

/// An engine's opinion, from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eval {
    /// An advantage, in hundredths of a pawn.
    Centipawns(i32),
    /// White mates in so many moves or, if it is negative, Black does.
    Mate(i32),
}

impl Node {
    /// The argument of the command with this name, such as `csl`.
    pub fn command(&self, name: &str) -> Option<&str> {
        self.comments().find_map(|text| Some(text[argument(text, name)?].trim()))
    }

    /// The mover's time left, from `[%clk]`.
    pub fn clock(&self) -> Option<Duration> {
        let add = |seconds: f64, field: &str| Some(seconds * 60.0 + field.parse::<f64>().ok()?);
        let seconds = self.command("clk")?.split(':').try_fold(0.0, add)?;
        (seconds >= 0.0).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
    }

    /// The evaluation after the move, from `[%eval]`.
    pub fn eval(&self) -> Option<Eval> {
        let score = self.command("eval")?.split([',', ' ']).next()?;
        match score.strip_prefix('#') {
            Some(moves) => moves.parse().ok().map(Eval::Mate),
            None => {
                let pawns = score.parse().ok().filter(|pawns: &f64| pawns.is_finite())?;
                Some(Eval::Centipawns((pawns * 100.0).round() as i32))
            }
        }
    }

    /// Sets `[%clk]`, to the millisecond.
    pub fn set_clock(&mut self, left: Duration) -> &mut Self {
        let (minutes, seconds) = (left.as_secs() / 60, left.as_secs() % 60);
        let (hours, minutes, millis) = (minutes / 60, minutes % 60, left.subsec_millis());
        let time = format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}");
        self.set_command("clk", time.trim_end_matches('0').trim_end_matches('.'))
    }

    /// Sets `[%eval]`.
    pub fn set_eval(&mut self, eval: Eval) -> &mut Self {
        self.set_command("eval", &eval.to_string())
    }

    /// Commands share the last comment, since many readers look in only one.
    fn set_command(&mut self, name: &str, value: &str) -> &mut Self {
        for note in &mut self.notes {
            if let Note::Comment(text) = note
                && let Some(range) = argument(text, name)
            {
                text.replace_range(range, value);
                return self;
            }
        }
        let earlier = match self.notes.pop_if(|note| matches!(note, Note::Comment(_))) {
            Some(Note::Comment(text)) => text,
            _ => String::new(),
        };
        self.add_comment(&format!("{earlier} [%{name} {value}]"))
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(score) => write!(f, "{:.2}", f64::from(score) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

/// Where in a comment the argument of the command with this name stands.
fn argument(comment: &str, name: &str) -> Option<Range<usize>> {
    let opening = format!("[%{name} ");
    let start = comment.find(&opening)? + opening.len();
    Some(start..start + comment[start..].find(']')?)
}
