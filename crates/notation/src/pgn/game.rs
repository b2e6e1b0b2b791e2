use std::collections::BTreeMap;
use std::fmt;

use plyforge_movegen::{Move, Position};

use super::{GameResult, IllegalMove, Line, Node, Note, Visitor, Writer};

/// A game: its tags, its tree of moves and its result. As text, it is in export format, and ends
/// with the blank line that parts it from the next.
///
/// ```
/// use std::time::Duration;
///
/// use plyforge_movegen::Position;
/// use plyforge_notation::pgn::{Game, GameResult};
/// use plyforge_notation::{Language, read_move};
///
/// let mut game = Game::new(Position::START);
/// game.set_tag("White", "Réti");
/// let mv = read_move(game.end(), "Nf3", Language::English)?;
/// game.push(mv)?.add_comment("His own").set_clock(Duration::from_secs(295));
/// game.set_result(GameResult::WhiteWins);
/// assert!(game.to_string().ends_with("\n\n1. Nf3 {His own [%clk 0:04:55]} 1-0\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    tags: BTreeMap<String, String>,
    main_line: Line,
    marker: GameResult,
}

impl Game {
    /// A game with no tags and no moves. The tags that set up `start` are added when it is written.
    pub fn new(start: Position) -> Self {
        Self { main_line: Line::new(start), ..Self::default() }
    }

    /// The value of a tag.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str)
    }

    /// Every tag, in the order of their names.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds a tag, in place of any with that name. The value may be any text.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        self.tags.insert(name.to_owned(), value.to_string());
    }

    /// The `Result` tag or, if that leaves the matter open, the marker after the moves.
    pub fn result(&self) -> GameResult {
        let tag = self.tag("Result").and_then(|tag| GameResult::from_text(tag.trim()));
        GameResult::of(tag, self.marker)
    }

    /// Sets both the tag and the marker.
    pub fn set_result(&mut self, result: GameResult) {
        self.set_tag("Result", result);
        self.marker = result;
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.main_line.start()
    }

    /// The position at the end of the main line.
    pub fn end(&self) -> &Position {
        self.main_line.end()
    }

    /// The moves of the main line, up to any null move.
    pub fn moves(&self) -> Vec<Move> {
        self.main_line.nodes().iter().map_while(Node::mv).collect()
    }

    /// The main line, from which the variations hang.
    pub fn main_line(&self) -> &Line {
        &self.main_line
    }

    /// The main line, to be added to.
    pub fn main_line_mut(&mut self) -> &mut Line {
        &mut self.main_line
    }

    /// Plays a move at the end of the main line.
    pub fn push(&mut self, mv: Move) -> Result<&mut Node, IllegalMove> {
        self.main_line.push(mv)
    }

    /// Shows the game to `visitor`, as a reader would.
    pub fn show(&self, visitor: &mut impl Visitor) {
        visitor.begin();
        self.tags().for_each(|(name, value)| visitor.tag(name, value));
        visitor.start(self.start());
        self.main_line.show(visitor);
        visitor.finish(self.marker);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::default();
        self.show(&mut writer);
        f.write_str(writer.text())
    }
}

/// Builds the tree of one game.
#[derive(Default)]
pub(super) struct Builder {
    pub(super) game: Game,
    /// The open variations, the innermost last.
    variations: Vec<Line>,
}

impl Builder {
    fn line(&mut self) -> &mut Line {
        self.variations.last_mut().unwrap_or(&mut self.game.main_line)
    }
}

impl Visitor for Builder {
    fn tag(&mut self, name: &str, value: &str) {
        self.game.set_tag(name, value);
    }

    fn start(&mut self, position: &Position) {
        self.game.main_line = Line::new(*position);
    }

    fn play(&mut self, _: &Position, mv: Option<Move>) {
        self.line().push(mv).expect("the reader shows only legal moves");
    }

    fn nag(&mut self, nag: u8) {
        self.line().add(Note::Nag(nag));
    }

    fn comment(&mut self, text: &str) {
        self.line().add_comment(text);
    }

    fn enter_variation(&mut self, position: &Position) {
        self.variations.push(Line::new(*position));
    }

    fn leave_variation(&mut self) {
        if let Some(line) = self.variations.pop() {
            self.line().add(Note::Variation(Box::new(line)));
        }
    }

    fn finish(&mut self, marker: GameResult) {
        self.game.marker = marker;
    }
}
