//! The form of a generator's commands and answers, learnt from one count whose answer we know.

use std::fmt::Display;

use plyforge_movegen::{Position, UciMove};

use super::Count;
use super::tokens::{Token, tokens};
use crate::perft::Query;

/// The sample is the start position at this depth.
pub(super) const SAMPLE_DEPTH: u32 = 2;
pub(super) const SAMPLE_NODES: u128 = 400;
const TOTAL_WORDS: [&str; 6] = ["nodes", "total", "searched", "count", "leaves", "result"];

#[derive(Clone, Debug)]
pub(super) struct Dialect {
    pub(super) command: String,
    pub(super) lists_moves: bool,
    /// If not, `readyok` marks the end of an answer.
    pub(super) ends_with_total: bool,
    /// Whether castling is sent as king takes rook in standard chess too.
    pub(super) king_takes_rook: bool,
    /// Whether a script takes each move as an argument of its own.
    pub(super) splits_moves: bool,
    /// Whether the sample's total was right, or the sum of its moves.
    pub(super) is_certain: bool,
    /// Whether the sample had no total, and its moves do not come to the right one.
    pub(super) may_be_partial: bool,
    total: Option<Label>,
    /// Whether the totals of all lesser depths come first.
    totals_each_depth: bool,
}

/// Where a number stands in its line.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Label {
    /// After this word and so many other numbers, as in `nodes 400` and `perft(2) = 400`.
    After(String, usize),
    /// Before any word, after so many other numbers, and with this word next.
    Leading(usize, Option<String>),
}

/// An answer that is being read.
#[derive(Debug)]
pub(super) struct Reading<'a> {
    dialect: &'a Dialect,
    position: Position,
    moves: Vec<(UciMove, u128)>,
    totals: Vec<u128>,
}

impl Dialect {
    /// The dialect of the sample's answer, if a count can be found in it.
    pub(super) fn learn(lines: &[String], total_label: Option<&str>) -> Option<Self> {
        let (mut counts, mut numbers) = (Vec::new(), Vec::new());
        for tokens in lines.iter().map(|line| tokens(line, &Position::START)) {
            match move_and_count(&tokens) {
                Some((_, count)) => counts.push(count),
                None => numbers.extend(labelled(&tokens).map(|found| (found, counts.len()))),
            }
        }
        if let Some(text) = total_label {
            let words = tokens(text, &Position::START);
            let wanted = labelled(&[&words[..], &[Token::Number(0)]].concat()).last()?.0;
            numbers.retain(|((label, _), _)| *label == wanted);
        }
        let lists_moves = counts.len() > 1;
        let sum = counts.iter().copied().fold(0, u128::saturating_add);
        let is_right = |number| number == SAMPLE_NODES || lists_moves && number == sum;
        let certain = numbers.iter().position(|&((_, number), _)| is_right(number));
        let likely = || {
            numbers.iter().rposition(|((label, number), _)| {
                total_label.is_some() || label.suggests_total(*number, numbers.len())
            })
        };
        let mut dialect = Self { lists_moves, is_certain: certain.is_some(), ..Self::default() };
        let Some(index) = certain.or_else(likely) else {
            return lists_moves.then_some(Self { may_be_partial: sum != SAMPLE_NODES, ..dialect });
        };
        let ((label, _), moves_before) = &numbers[index];
        dialect.totals_each_depth = numbers[..index].iter().any(|((other, _), _)| other == label);
        dialect.ends_with_total = *moves_before == counts.len();
        dialect.total = Some(label.clone());
        Some(dialect)
    }

    pub(super) fn command(&self, depth: impl Display) -> String {
        with_depth(&self.command, depth)
    }

    /// The `position` command, and the one that counts.
    pub(super) fn commands(&self, query: &Query, more: Option<UciMove>) -> [String; 2] {
        let moves = self.moves(query, more).join(" ");
        let keyword = if moves.is_empty() { "" } else { " moves " };
        [format!("position fen {}{keyword}{moves}", query.fen()), self.command(query.depth)]
    }

    pub(super) fn moves(&self, query: &Query, more: Option<UciMove>) -> Vec<String> {
        let king_takes_rook = self.king_takes_rook || query.start.is_chess960();
        let moves = query.moves.iter().map(|mv| mv.to_uci(king_takes_rook));
        moves.chain(more).map(|mv| mv.to_string()).collect()
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            command: String::new(),
            lists_moves: true,
            ends_with_total: false,
            king_takes_rook: false,
            splits_moves: false,
            is_certain: false,
            may_be_partial: false,
            total: None,
            totals_each_depth: false,
        }
    }
}

pub(super) fn with_depth(command: &str, depth: impl Display) -> String {
    match command.split_once("{depth}") {
        Some((before, after)) => format!("{before}{depth}{after}"),
        None => format!("{command} {depth}"),
    }
}

impl Label {
    /// For a generator that gets even the sample wrong.
    fn suggests_total(&self, number: u128, numbers_printed: usize) -> bool {
        match self {
            Self::After(word, 0) | Self::Leading(0, Some(word)) => TOTAL_WORDS.contains(&&**word),
            Self::Leading(0, None) if numbers_printed == 1 => {
                (SAMPLE_NODES / 4..SAMPLE_NODES * 4).contains(&number)
            }
            _ => false,
        }
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(dialect: &'a Dialect, position: Position) -> Self {
        Self { dialect, position, moves: Vec::new(), totals: Vec::new() }
    }

    pub(super) fn take(&mut self, line: &str) {
        let tokens = tokens(line, &self.position);
        if let Some(counted) = move_and_count(&tokens) {
            self.moves.push(counted);
        } else if let Some(wanted) = &self.dialect.total {
            let total = labelled(&tokens).find(|(label, _)| label == wanted);
            self.totals.extend(total.map(|(_, number)| number));
        }
    }

    pub(super) fn has_total(&self, depth: u32) -> bool {
        self.totals.len() >= if self.dialect.totals_each_depth { depth as usize } else { 1 }
    }

    pub(super) fn finish(self) -> Option<Count> {
        let total = match self.dialect.total {
            Some(_) => *self.totals.last()?,
            None => self.moves.iter().map(|&(_, count)| count).fold(0, u128::saturating_add),
        };
        // One that counts its leaves in bulk may list no moves at depth 1.
        let is_listed = self.dialect.lists_moves && (total == 0 || !self.moves.is_empty());
        Some(Count { total, moves: is_listed.then_some(self.moves) })
    }
}

fn move_and_count(tokens: &[Token<'_>]) -> Option<(UciMove, u128)> {
    match *tokens {
        [] => None,
        [Token::Move(mv)] => Some((mv, 1)),
        [Token::Number(count), Token::Move(mv)] => Some((mv, count)),
        _ => tokens.iter().enumerate().find_map(|(at, &token)| {
            let Token::Move(mv) = token else { return None };
            tokens[at..].iter().find_map(|&token| match token {
                Token::Number(count) => Some((mv, count)),
                _ => None,
            })
        }),
    }
}

/// Each number of a line, with its place.
fn labelled<'a>(tokens: &'a [Token<'_>]) -> impl Iterator<Item = (Label, u128)> + 'a {
    let word = |token: &Token<'_>| match token {
        Token::Word(word) => Some(word.to_lowercase()),
        _ => None,
    };
    let (mut last_word, mut numbers_since) = (None, 0);
    tokens.iter().enumerate().filter_map(move |(at, token)| {
        let &Token::Number(number) = token else {
            (last_word, numbers_since) = (word(token), 0);
            return None;
        };
        let label = match last_word.clone() {
            Some(word) => Label::After(word, numbers_since),
            None => Label::Leading(numbers_since, tokens.get(at + 1).and_then(word)),
        };
        numbers_since += 1;
        Some((label, number))
    })
}

#[cfg(test)]
mod tests;
