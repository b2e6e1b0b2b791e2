//! A game's tags, and the position that they set up.

use plyforge_movegen::Position;

use super::error::Fault;
use super::lexer::{Lexer, Token};
use super::tag::Tag;
use super::{GameResult, MAX_TAGS, ProblemKind, Visitor};
use crate::FenReader;
use crate::text::excerpt;

/// What comes before the moves. Tags that matter to the reader keep their offsets.
#[derive(Default)]
pub(super) struct Header<'a> {
    /// Where the game's first token starts.
    pub(super) offset: Option<usize>,
    pub(super) result: Option<GameResult>,
    /// Those before, among and after the tags.
    pub(super) comments: Vec<&'a str>,
    fen: Option<(usize, &'a str)>,
    variant: Option<(usize, &'a str)>,
    fault: Option<Box<Fault>>,
    warning: Option<Box<Fault>>,
}

/// The tags of which a game cannot have two values.
const DECISIVE: [&str; 5] = ["White", "Black", "Result", "FEN", "Variant"];

impl<'a> Header<'a> {
    /// Reads up to the moves, or up to the tags of another game.
    pub(super) fn read(lexer: &mut Lexer<'a>, visitor: &mut impl Visitor) -> Self {
        let (mut header, mut names) = (Self::default(), Names::default());
        loop {
            let before = *lexer;
            let token = lexer.tidy_tag().map_or_else(|| lexer.next(), Token::Tag);
            header.offset.get_or_insert(lexer.start);
            match token {
                Token::Tag(tag) if !names.contains(tag.name) => {
                    lexer.has_tags = true;
                    if names.insert(tag.name) {
                        visitor.tag(header.note(lexer.start, tag), &tag.value());
                    } else {
                        header.fail(lexer, ProblemKind::TooManyTags);
                    }
                }
                Token::Tag(tag) if header.is_own(lexer, tag, &names) && names.insert(tag.name) => {
                    header.note_repeat(lexer, tag);
                    visitor.tag(header.note(lexer.start, tag), &tag.value());
                }
                Token::BadTag => header.fail(lexer, ProblemKind::Tag(excerpt(lexer.token()))),
                Token::Comment(text) => header.comments.push(text),
                _ => {
                    *lexer = before;
                    return header;
                }
            }
        }
    }

    /// The position from which the game starts.
    pub(super) fn start(
        &mut self,
        mut fen_reader: FenReader,
        mut warn: impl FnMut(Box<Fault>),
    ) -> Result<Position, Box<Fault>> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        self.warning.take().into_iter().for_each(&mut warn);
        if let Some((offset, name)) = self.variant {
            let other = || Fault::new(offset, name, ProblemKind::Variant(excerpt(name)));
            if is_chess960(name).ok_or_else(other)? {
                fen_reader = fen_reader.chess960(true);
            }
        }
        let Some((offset, fen)) = self.fen else { return Ok(fen_reader.start()) };
        let parsed = fen_reader.read(fen);
        let parsed = parsed.map_err(|error| Fault::new(offset, fen, ProblemKind::Fen(error)))?;
        for warning in parsed.warnings {
            warn(Fault::new(offset, fen, ProblemKind::RepairedFen(warning)));
        }
        Ok(parsed.position)
    }

    /// Keeps a tag that matters, whatever its case, and returns the standard form of its name.
    #[inline(always)]
    fn note(&mut self, offset: usize, Tag { name, written, .. }: Tag<'a>) -> &'a str {
        if name.eq_ignore_ascii_case("Result") {
            self.result = GameResult::from_text(written.trim());
            "Result"
        } else if name.eq_ignore_ascii_case("FEN") {
            self.fen = (!matches!(written.trim(), "" | "?")).then_some((offset, written));
            "FEN"
        } else if name.eq_ignore_ascii_case("Variant") {
            self.variant = Some((offset, written));
            "Variant"
        } else {
            name
        }
    }

    /// Whether a tag whose name has come before is still this game's. Games may be tags alone, and
    /// any two of three signs show another.
    #[cold]
    fn is_own(&self, lexer: &Lexer<'a>, tag: Tag<'a>, names: &Names<'a>) -> bool {
        let earlier = &lexer.text[self.offset.unwrap_or(lexer.start)..lexer.start];
        let is_first_name = names.names[0] == tag.name;
        let follows_blank_line = earlier.lines().any(|line| line.trim().is_empty());
        let next_repeats =
            matches!({ *lexer }.next(), Token::Tag(next) if names.contains(next.name));
        u8::from(is_first_name) + u8::from(follows_blank_line) + u8::from(next_repeats) < 2
    }

    /// The earlier value of a repeated tag is not lost: its text becomes a comment.
    #[cold]
    fn note_repeat(&mut self, lexer: &Lexer<'a>, tag: Tag<'a>) {
        let mut earlier =
            Lexer::new(&lexer.text[..lexer.start], self.offset.unwrap_or(lexer.start));
        let mut replaced = None;
        loop {
            match earlier.next() {
                Token::Tag(old) if old.name == tag.name => {
                    replaced = (old.value() != tag.value()).then(|| earlier.token());
                }
                Token::End => break,
                _ => {}
            }
        }
        let (Some(replaced), name) = (replaced, excerpt(tag.name)) else { return };
        if DECISIVE.iter().any(|decisive| decisive.eq_ignore_ascii_case(tag.name)) {
            return self.fail(lexer, ProblemKind::ConflictingTag(name));
        }
        self.comments.push(replaced);
        let kind = ProblemKind::RepeatedTag(name);
        self.warning.get_or_insert_with(|| Fault::new(lexer.start, lexer.token(), kind));
    }

    fn fail(&mut self, lexer: &Lexer<'_>, kind: ProblemKind) {
        self.fault.get_or_insert_with(|| Fault::new(lexer.start, lexer.token(), kind));
    }
}

/// Whether a `Variant` tag means Chess960 or chess, if it means either.
pub(super) fn is_chess960(variant: &str) -> Option<bool> {
    let name = variant.to_ascii_lowercase().replace([' ', '-', '_', '/', '?'], "");
    match name.replace("chess", "").as_str() {
        "" | "standard" | "normal" | "classical" | "orthodox" | "fromposition" | "odds" => {
            Some(false)
        }
        "960"
        | "fischerandom"
        | "fischerrandom"
        | "frc"
        | "wildfr"
        | "freestyle"
        | "dfrc"
        | "double960"
        | "doublefischerrandom" => Some(true),
        _ => None,
    }
}

/// The names of a game's tags, behind a filter that spares most searches.
struct Names<'a> {
    names: Vec<&'a str>,
    filter: u128,
}

impl Default for Names<'_> {
    fn default() -> Self {
        Self { names: Vec::with_capacity(32), filter: 0 }
    }
}

impl<'a> Names<'a> {
    #[inline]
    fn contains(&self, name: &str) -> bool {
        self.filter & Self::bit(name) != 0 && self.names.contains(&name)
    }

    /// Says whether there was room.
    #[inline]
    fn insert(&mut self, name: &'a str) -> bool {
        let has_room = self.names.len() < MAX_TAGS;
        if has_room {
            self.names.push(name);
            self.filter |= Self::bit(name);
        }
        has_room
    }

    #[inline]
    fn bit(name: &str) -> u128 {
        let byte = |at: usize| usize::from(name.as_bytes()[at]);
        1 << ((byte(0) + 3 * byte(name.len() / 2) + 17 * name.len()) % 128)
    }
}
