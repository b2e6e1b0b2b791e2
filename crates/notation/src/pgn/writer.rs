//! Export format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use plyforge_movegen::{Color, Move, Position};

use super::header::is_chess960;
use super::lexer::ends_like_movetext;
use super::tag::is_name_letter;
use super::{GameResult, Visitor};
use crate::text::push_quoted;
use crate::{Language, San};

/// The tags that every game has, in their order, less `Result`; and what stands for "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// Writes the game that it is shown in export format, straight from a reader or from a tree.
///
/// ```
/// use plyforge_notation::Language;
/// use plyforge_notation::pgn::{Reader, Writer};
///
/// let mut writer = Writer::default().language(Language::Irish);
/// Reader::new(&b"e4 e5 Nf3! Nc6 Bb5"[..]).visit(&mut writer)?;
/// assert!(writer.text().ends_with("1. e4 e5 2. Df3 $1 Dc6 3. Eb5 *\n\n"));
/// # Ok::<(), plyforge_notation::pgn::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Writer {
    language: Language,
    is_long: bool,
    is_uci: bool,
    tags: BTreeMap<String, String>,
    movetext: Layout,
    /// Whether the last thing written is a move, after which Black's needs no number.
    follows_move: bool,
    text: String,
}

impl Writer {
    /// With this language's piece letters.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// Whether to write long algebraic notation: `Ng1-f3`.
    pub fn long(self, is_long: bool) -> Self {
        Self { is_long, ..self }
    }

    /// Whether to write moves as UCI does: `g1f3`.
    pub fn uci(self, is_uci: bool) -> Self {
        Self { is_uci, ..self }
    }

    /// Whether to write as match runners do, for the scripts that read them: no line breaks inside
    /// a comment, and Black's move has no number after one.
    pub fn engine_style(mut self, engine_style: bool) -> Self {
        self.movetext.keeps_comments_whole = engine_style;
        self
    }

    /// The last game, with the blank line that follows it. It is empty if that game was bad.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.insert(name.to_owned(), value.to_owned());
    }

    /// Keeps the game's own `FEN` tag if it is an exact spelling of `start`, in any style.
    fn set_up(&mut self, start: &Position) {
        if start.is_chess960() && !self.tags.contains_key("Variant") {
            self.set_tag("Variant", "Chess960");
        }
        let says_chess960 = self.tags.get("Variant").and_then(|name| is_chess960(name));
        let needs_letters = start.is_chess960() && says_chess960 != Some(true);
        let styles = [true, needs_letters].into_iter().flat_map(|letters| {
            [true, false].map(|steps| start.fen().file_letters(letters).every_double_step(steps))
        });
        match self.tags.get("FEN") {
            None if *start == Position::START && !start.is_chess960() => return,
            Some(own) if { styles }.any(|fen| fen.to_string() == *own) => {}
            _ => self.set_tag("FEN", &start.to_string()),
        }
        self.set_tag("SetUp", "1");
    }
}

impl Visitor for Writer {
    fn begin(&mut self) {
        self.tags.clear();
        self.movetext.clear();
        self.text.clear();
        self.follows_move = false;
    }

    fn tag(&mut self, name: &str, value: &str) {
        let name = name.replace(|letter| !is_name_letter(letter), "_");
        self.tags.insert(if name.is_empty() { "_".to_owned() } else { name }, value.to_owned());
    }

    fn start(&mut self, position: &Position) {
        self.set_up(position);
    }

    fn play(&mut self, position: &Position, mv: Option<Move>) {
        let (word, number) = (self.movetext.word(), position.fullmove_number());
        let _ = match position.side_to_move() {
            Color::White => write!(word, "{number}. "),
            Color::Black if self.follows_move => Ok(()),
            Color::Black => write!(word, "{number}... "),
        };
        let san = |mv| San::new(position, mv).language(self.language);
        let _ = match mv {
            Some(mv) if self.is_uci => write!(word, "{}", position.uci(mv)),
            Some(mv) if self.is_long => write!(word, "{}", san(mv).long()),
            Some(mv) => write!(word, "{}", san(mv)),
            None => word.write_str("--"),
        };
        self.follows_move = true;
    }

    fn nag(&mut self, nag: u8) {
        let _ = write!(self.movetext.word(), "${nag}");
    }

    fn comment(&mut self, text: &str) {
        self.movetext.comment(text);
        self.follows_move &= self.movetext.keeps_comments_whole;
    }

    fn enter_variation(&mut self, _: &Position) {
        self.movetext.open_variation();
        self.follows_move = false;
    }

    fn leave_variation(&mut self) {
        self.movetext.close_variation();
        self.follows_move = false;
    }

    fn finish(&mut self, marker: GameResult) {
        for (name, unknown) in ROSTER.into_iter().chain([("Result", marker.as_str())]) {
            push_tag(&mut self.text, name, self.tags.remove(name).as_deref().unwrap_or(unknown));
        }
        self.tags.iter().for_each(|(name, value)| push_tag(&mut self.text, name, value));
        self.movetext.word().push_str(marker.as_str());
        self.movetext.end_line();
        self.text.extend(["\n", &self.movetext.text, "\n"]);
    }
}

fn push_tag(text: &mut String, name: &str, value: &str) {
    text.extend(["[", name, " "]);
    push_quoted(text, value);
    text.push_str("]\n");
}

/// The standard's limit for a line of export format.
const WIDTH: usize = 79;

/// A comment this short stays on one line, where a script can find it.
const SHORT_COMMENT: usize = 48;

/// Fills lines with the words of a game.
#[derive(Clone, Debug, Default)]
struct Layout {
    text: String,
    keeps_comments_whole: bool,
    column: usize,
    /// The last word, which is not placed until it is known to be whole.
    word: String,
    /// Whether the next word joins it, as one does after `(`.
    is_open: bool,
}

impl Layout {
    fn clear(&mut self) {
        self.text.clear();
        self.word.clear();
        (self.column, self.is_open) = (0, false);
    }

    /// Starts a word, for the caller to write. No line breaks inside it.
    fn word(&mut self) -> &mut String {
        if !std::mem::take(&mut self.is_open) {
            self.place_word();
        }
        &mut self.word
    }

    fn open_variation(&mut self) {
        self.word().push('(');
        self.is_open = true;
    }

    fn close_variation(&mut self) {
        if self.word.len() >= WIDTH - 1 {
            self.place_word();
        }
        self.word.push(')');
        self.is_open = false;
    }

    fn comment(&mut self, text: &str) {
        let text = tidy_comment(text);
        self.word().push('{');
        // A tidy comment's line ends come in pairs.
        for (index, paragraph) in text.split('\n').step_by(2).enumerate() {
            if index > 0 {
                self.end_line();
                self.text.push('\n');
            }
            self.paragraph(paragraph);
        }
        self.word.push('}');
    }

    fn end_line(&mut self) {
        self.place_word();
        self.text.push('\n');
        self.column = 0;
    }

    fn paragraph(&mut self, text: &str) {
        if text.len() <= SHORT_COMMENT || self.keeps_comments_whole {
            return self.word.push_str(text);
        }
        let mut previous = None;
        for word in text.split(' ') {
            match previous.replace(word) {
                Some(command) if command.starts_with("[%") && !command.ends_with(']') => {
                    self.word.push(' ');
                }
                Some(_) => self.place_word(),
                None => {}
            }
            self.word.push_str(word);
        }
    }

    fn place_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let width = self.word.chars().count();
        if self.column > 0 && self.column + 1 + width > WIDTH {
            self.text.push('\n');
            self.column = 0;
        }
        // In the first column, `%` would hide the line and `[` would look like a tag.
        if self.column > 0 || self.word.starts_with(['%', '[']) {
            self.text.push(' ');
            self.column += 1;
        }
        self.text.push_str(&self.word);
        self.column += width;
        self.word.clear();
    }
}

/// A comment without the spaces and line breaks that only lay it out. PGN cannot escape a closing
/// brace, so that becomes its full-width twin, as does an opening one that would look like a slip.
pub(super) fn tidy_comment(text: &str) -> Cow<'_, str> {
    let text = text.trim_ascii();
    let is_plain = |all, byte| all & matches!(byte, b' '..=b'z' | b'|' | b'~');
    if text.bytes().fold(true, is_plain) && !text.contains("  ") {
        return text.into();
    }
    let mut tidy = String::with_capacity(text.len());
    // The line ends in the gap since the last word, if there is a gap.
    let mut gap = None;
    for letter in text.chars() {
        if letter == ' ' || letter.is_control() {
            *gap.get_or_insert(0) += usize::from(letter == '\n');
            continue;
        }
        match gap.take().filter(|_| !tidy.is_empty()) {
            Some(2..) => tidy.push_str("\n\n"),
            Some(_) => tidy.push(' '),
            None => {}
        }
        tidy.push(match letter {
            '}' => '｝',
            '{' if ends_like_movetext(&tidy) => '｛',
            _ => letter,
        });
    }
    tidy.into()
}
