//! Playing through a game's moves and variations.

use std::ops::Range;

use plyforge_movegen::{Color, Move, Position, Step};

use super::backend::{self, Cpu};
use super::error::Fault;
use super::lexer::{LOOKAHEAD, Lexer, Token, is_in_comment};
use super::{MAX_NESTING, ProblemKind, Visitor, words};
use crate::Language;
use crate::san::{Pattern, split_plain};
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
    fn play(&mut self, mv: Move, visitor: &mut impl Visitor) {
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
    pub(super) fn read(&mut self, lexer: &mut Lexer<'_>, run: &mut Run) -> Result<(), Box<Fault>> {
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

/// The inner loop of reading: plain moves, their numbers and their comments. It takes only what
/// the lexer would read in the same way, and stops at anything else.
///
/// A run of moves is scanned before any is played, since the CPU predicts the regular branches of
/// the text only while those of the game are not mixed in.
#[derive(Clone, Debug, Default)]
pub(super) struct Run(Vec<Scanned>);

#[derive(Clone, Debug)]
struct Scanned {
    step: Step,
    offset: usize,
    /// The text of the comment after it, if there is one.
    comment: Option<Range<usize>>,
}

const LONGEST_RUN: usize = 128;

/// Fewer moves do not repay what it costs to catch up after them.
const SHORTEST_BULK: usize = 4;

impl Run {
    /// Reads on from `at`. Returns where it stopped, which is between two tokens.
    ///
    /// `numbering` is how far the text's move numbers run ahead of the positions'.
    #[inline(never)]
    fn skim<V: Visitor>(
        &mut self,
        text: &str,
        mut at: usize,
        line: &mut Place,
        numbering: u32,
        visitor: &mut V,
    ) -> usize {
        loop {
            let number = u64::from(line.position.fullmove_number().wrapping_add(numbering));
            let is_black = line.position.side_to_move() == Color::Black;
            at = self.scan(text, at, 2 * number + u64::from(is_black));
            let unseen = if V::NEEDS_MOVES { 0 } else { self.play_unseen(line) };
            for scanned in &self.0[unseen..] {
                let Some(mv) = line.position.find_step(scanned.step) else { return scanned.offset };
                line.play(mv, visitor);
                if V::NEEDS_MOVES
                    && let Some(comment) = scanned.comment.clone()
                {
                    visitor.comment(&text[comment]);
                }
            }
            if self.0.len() < LONGEST_RUN {
                return at;
            }
        }
    }

    /// Plays a long run in bulk, less its last move, which a variation may replace.
    fn play_unseen(&self, line: &mut Place) -> usize {
        let [most @ .., _] = &self.0[..] else { return 0 };
        if most.len() < SHORTEST_BULK {
            return 0;
        }
        let steps = most.iter().map(|scanned| scanned.step);
        let played = backend::run(
            #[inline(always)]
            |_| line.position.play_steps(steps),
        );
        line.plies += played as u64;
        played
    }

    /// Scans moves from `at`, and returns where it stopped. The first is number `ply / 2`.
    fn scan(&mut self, text: &str, at: usize, ply: u64) -> usize {
        backend::run(
            #[inline(always)]
            |cpu| self.scan_on(cpu, text, at, ply),
        )
    }

    #[inline(always)]
    fn scan_on(&mut self, cpu: Cpu, text: &str, at: usize, ply: u64) -> usize {
        let offset = |rest: &[u8]| text.len() - rest.len();
        let mut rest = &text.as_bytes()[at..];
        self.0.clear();
        self.0.reserve(LONGEST_RUN);
        for ply in ply..ply + LONGEST_RUN as u64 {
            rest = after_gaps(rest);
            rest = after_number(rest, (ply / 2) as u32).map_or(rest, after_gaps);
            let Some((step, after)) = split_plain(rest) else { break };
            let (start, mut comment) = (offset(rest), None);
            rest = after;
            if let [b'{', inside @ ..] = rest
                && let Some(after) = after_comment(cpu, inside)
            {
                (comment, rest) = (Some(offset(inside)..offset(after) - 1), after);
            }
            self.0.push(Scanned { step, offset: start, comment });
        }
        offset(rest)
    }
}

#[inline(always)]
fn after_gaps(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\n', rest @ ..] = text {
        text = rest;
    }
    text
}

/// What follows `12.` or `12...`, if the number is the one `due`. A `1.` may start another game.
#[inline(always)]
fn after_number(mut text: &[u8], due: u32) -> Option<&[u8]> {
    let mut number = 0_u32;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (number, text) = (number.wrapping_mul(10).wrapping_add((digit - b'0').into()), rest);
    }
    match text {
        _ if number != due || number == 0 => None,
        [b'.', b'.', b'.', rest @ ..] => Some(rest),
        [b'.', rest @ ..] if number > 1 => Some(rest),
        _ => None,
    }
}

/// What follows the comment's closing brace, if the comment is surely closed.
#[inline(always)]
fn after_comment(cpu: Cpu, text: &[u8]) -> Option<&[u8]> {
    let length = cpu.find_brace(text)?;
    text[length..].strip_prefix(b"}").filter(|_| length < LOOKAHEAD)
}
