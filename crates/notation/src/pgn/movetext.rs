//! Playing through a game's moves and variations.

use plyforge_movegen::{Move, Position};

use super::error::Fault;
use super::lexer::{Lexer, Token, is_in_comment};
use super::skim::Run;
use super::{MAX_NESTING, ProblemKind, Visitor, words};
use crate::Language;
use crate::san::Pattern;
use crate::text::excerpt;

pub(super) struct Movetext<'v, V> {
    visitor: &'v mut V,
    language: Language,
    line: Place,
    /// The lines that the open variations branched from, with the offset of each `(`.
    outer: Vec<(usize, Place)>,
    /// How far the text's move numbers run ahead of the positions', as a set-up game's may.
    numbering: Option<u32>,
    /// Glyphs before a line's first move. Other programs want them after it, so they wait.
    early_nags: Vec<u8>,
    /// The first jump in the move numbers.
    pub(super) warning: Option<Box<Fault>>,
}

/// How far a line has come.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) position: Position,
    pub(super) plies: u64,
    /// The position before the last move, in which a variation starts.
    previous: Position,
}

impl Place {
    fn new(position: Position) -> Self {
        Self { position, plies: 0, previous: position }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move, visitor: &mut impl Visitor) {
        visitor.play(&self.position, Some(mv));
        self.previous = self.position;
        self.position.play_unchecked(mv);
        self.plies += 1;
    }
}

impl<'v, V: Visitor> Movetext<'v, V> {
    pub(super) fn new(start: Position, language: Language, visitor: &'v mut V) -> Self {
        let (line, outer, early_nags) = (Place::new(start), Vec::new(), Vec::new());
        Self { visitor, language, line, outer, early_nags, numbering: None, warning: None }
    }

    /// How far the main line has come.
    pub(super) fn main_line(&self) -> &Place {
        self.outer.first().map_or(&self.line, |(_, line)| line)
    }

    /// Reads up to the token that ends the game, or past the first that is wrong.
    pub(super) fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Box<Fault>> {
        let mut run = Run::default();
        loop {
            if self.takes_short_ways() {
                let (plies, numbering) = (self.line.plies, self.numbering.unwrap_or(0));
                let at = run.skim(lexer.text, lexer.at, &mut self.line, numbering, self.visitor);
                lexer.pass_to(at, self.line.plies - plies);
            }
            match lexer.next() {
                Token::Word(word) => match self.standard_move(word) {
                    Some(mv) => self.line.play(mv, self.visitor),
                    None => self.other_word(word).map_err(|kind| bad_word(lexer, kind))?,
                },
                Token::Number(number) => self.check_number(number, lexer),
                Token::Comment(text) => self.visitor.comment(text),
                Token::Open if lexer.closes_next() => self.aside(lexer),
                Token::Open => self.open(lexer.start).map_err(|kind| fault(lexer, kind))?,
                Token::Close => self.close().map_err(|kind| fault(lexer, kind))?,
                Token::BadTag => {
                    return Err(fault(lexer, ProblemKind::Tag(excerpt(lexer.token()))));
                }
                Token::UnclosedComment => return Err(fault(lexer, ProblemKind::UnclosedComment)),
                Token::Result(_) if lexer.closes_next() => self.visitor.comment(lexer.token()),
                Token::Result(_) | Token::Tag(_) | Token::End => break,
            }
        }
        lexer.back();
        self.end_line();
        match self.outer.last() {
            Some(&(offset, _)) => Err(Fault::new(offset, "(", ProblemKind::UnclosedVariation)),
            None => Ok(()),
        }
    }

    fn takes_short_ways(&self) -> bool {
        self.language == Language::English && self.early_nags.is_empty()
    }

    #[inline(always)]
    fn standard_move(&self, word: &str) -> Option<Move> {
        if !self.takes_short_ways() {
            return None;
        }
        Pattern::parse_checked(word.as_bytes())?.only_move(&self.line.position)
    }

    #[inline(never)]
    fn other_word(&mut self, word: &str) -> Result<(), ProblemKind> {
        let meaning = words::meaning(word, &self.line.position, self.language)?;
        match meaning.played {
            Some(Some(mv)) => self.line.play(mv, self.visitor),
            Some(None) => self.pass()?,
            None => {}
        }
        let nags = meaning.nags.into_iter().flatten();
        if self.line.plies == 0 {
            self.early_nags.extend(nags);
        } else {
            self.early_nags.drain(..).chain(nags).for_each(|nag| self.visitor.nag(nag));
        }
        Ok(())
    }

    /// Glyphs that no move came for are kept as text.
    fn end_line(&mut self) {
        self.early_nags.drain(..).for_each(|nag| self.visitor.comment(&format!("${nag}")));
    }

    fn pass(&mut self) -> Result<(), ProblemKind> {
        let Place { position: previous, plies, .. } = self.line;
        let position = previous.after_pass().ok_or(ProblemKind::NullMoveInCheck)?;
        self.visitor.play(&previous, None);
        self.line = Place { position, plies: plies + 1, previous };
        Ok(())
    }

    #[inline(always)]
    fn check_number(&mut self, found: u32, lexer: &Lexer<'_>) {
        let counted = self.line.position.fullmove_number();
        let due = counted.wrapping_add(*self.numbering.get_or_insert(found.wrapping_sub(counted)));
        if found != due && self.warning.is_none() {
            self.warning = Some(fault(lexer, ProblemKind::MoveNumber { found, due }));
        }
    }

    /// Parentheses that hold no moves are no variation, and other programs refuse them.
    fn aside(&mut self, lexer: &mut Lexer<'_>) {
        while let Token::Comment(text) = lexer.next() {
            self.visitor.comment(text);
        }
    }

    fn open(&mut self, offset: usize) -> Result<(), ProblemKind> {
        if self.line.plies == 0 {
            return Err(ProblemKind::VariationOfNothing);
        }
        if self.outer.len() == MAX_NESTING {
            return Err(ProblemKind::NestedTooDeeply);
        }
        self.outer.push((offset, self.line));
        self.line = Place::new(self.line.previous);
        self.visitor.enter_variation(&self.line.position);
        Ok(())
    }

    fn close(&mut self) -> Result<(), ProblemKind> {
        self.end_line();
        (_, self.line) = self.outer.pop().ok_or(ProblemKind::UnopenedVariation)?;
        self.visitor.leave_variation();
        Ok(())
    }
}

/// Prose that runs on to a closing brace is the rest of a comment that held another.
fn bad_word(lexer: &Lexer<'_>, kind: ProblemKind) -> Box<Fault> {
    let is_nested = kind.is_prose() && is_in_comment(&lexer.text[lexer.start..]);
    fault(lexer, if is_nested { ProblemKind::UnopenedComment } else { kind })
}

fn fault(lexer: &Lexer<'_>, kind: ProblemKind) -> Box<Fault> {
    Fault::new(lexer.start, lexer.token(), kind)
}
