//! The layout of a generator's answers, learnt from one count whose answer we know.

use plyforge_movegen::PieceKind::Pawn;
use plyforge_movegen::{Bitboard, Position, UciMove};

use super::answer::Count;
use super::tokens::{Token, tokens};

/// The sample is the start position at this depth.
pub(super) const SAMPLE_DEPTH: u32 = 2;
pub(super) const SAMPLE_NODES: u128 = 400;
const TOTAL_WORDS: [&str; 7] =
    ["nodes", "total", "searched", "count", "leaves", "result", "positions"];

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) lists_moves: bool,
    /// If not, the answer to a ping marks the end of an answer.
    pub(super) ends_with_total: bool,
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
    layout: &'a Layout,
    position: Position,
    moves: Vec<(UciMove, u128)>,
    totals: Vec<u128>,
}

impl Layout {
    /// The layout of the sample's answer, if a count can be found in it.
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
        let mut layout = Self { lists_moves, is_certain: certain.is_some(), ..Self::default() };
        let Some(index) = certain.or_else(likely) else {
            return lists_moves.then_some(Self { may_be_partial: sum != SAMPLE_NODES, ..layout });
        };
        let ((label, _), moves_before) = &numbers[index];
        layout.totals_each_depth = numbers[..index].iter().any(|((other, _), _)| other == label);
        layout.ends_with_total = *moves_before == counts.len();
        layout.total = Some(label.clone());
        // Beside a right total, numbers that do not come to it are not the moves' counts.
        layout.lists_moves &= numbers[index].0.1 != SAMPLE_NODES || sum == SAMPLE_NODES;
        Some(layout)
    }

    /// False until it has been learnt.
    pub(super) fn has_count(&self) -> bool {
        self.lists_moves || self.has_total()
    }

    pub(super) fn has_total(&self) -> bool {
        self.total.is_some()
    }
}

impl Label {
    /// For a generator that gets even the sample wrong.
    fn suggests_total(&self, number: u128, numbers_printed: usize) -> bool {
        match self {
            Self::After(word, 0) | Self::Leading(0, Some(word)) => TOTAL_WORDS.contains(&&**word),
            // As in `perft(2) = 380` and `depth 2: 380`.
            Self::After(word, 1) => matches!(&**word, "perft" | "depth"),
            Self::Leading(0, None) if numbers_printed == 1 => {
                (SAMPLE_NODES / 4..SAMPLE_NODES * 4).contains(&number)
            }
            _ => false,
        }
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(layout: &'a Layout, position: Position) -> Self {
        Self { layout, position, moves: Vec::new(), totals: Vec::new() }
    }

    pub(super) fn take(&mut self, line: &str) {
        let tokens = tokens(line, &self.position);
        if let Some(counted) = move_and_count(&tokens) {
            self.moves.push(counted);
        } else if let Some(wanted) = &self.layout.total {
            let total = labelled(&tokens).find(|(label, _)| label == wanted);
            self.totals.extend(total.map(|(_, number)| number));
        }
    }

    pub(super) fn has_total(&self, depth: u32) -> bool {
        self.totals.len() >= if self.layout.totals_each_depth { depth as usize } else { 1 }
    }

    pub(super) fn finish(self) -> Option<Count> {
        let total = match self.layout.total {
            Some(_) => *self.totals.last()?,
            None => self.moves.iter().map(|&(_, count)| count).fold(0, u128::saturating_add),
        };
        // One that counts its leaves in bulk may list no moves at depth 1.
        let is_listed = self.layout.lists_moves && (total == 0 || !self.moves.is_empty());
        let is_clear = !self.omits_promotion_letters();
        Some(Count { total, moves: (is_listed && is_clear).then_some(self.moves) })
    }

    /// Whether it prints a pawn's several promotions alike, so that they cannot be told apart.
    fn omits_promotion_letters(&self) -> bool {
        let is_bare = |mv: &UciMove| {
            mv.promotion.is_none()
                && Bitboard::BACK_RANKS.contains(mv.to)
                && self.position.board().kind_at(mv.from) == Some(Pawn)
        };
        let moves = || self.moves.iter().map(|&(mv, _)| mv);
        moves().filter(is_bare).any(|mv| moves().filter(|&other| other == mv).count() > 1)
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
