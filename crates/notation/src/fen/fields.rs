//! Finding a FEN's fields in a line, and where it ends.

use plyforge_movegen::Position;

pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

const SIDE: usize = 0;
const CASTLING: usize = 1;
const EN_PASSANT: usize = 2;
const MOVE_NUMBER: usize = 4;
const SURPLUS: usize = 5;

pub(super) struct Fields<'a> {
    pub(super) board: &'a str,
    /// The fields after the board; one that was left out is empty.
    others: [&'a str; 6],
    pub(super) rest: &'a str,
}

impl<'a> Fields<'a> {
    pub(super) fn split(line: &'a str) -> Self {
        let mut line = line;
        let mut is_quoted;
        let (board, rest) = loop {
            line = line.trim_start();
            is_quoted = line.starts_with(QUOTES);
            let (word, rest) = next_word(line.trim_start_matches(QUOTES));
            if !["position", "fen", "fen:"].iter().any(|label| word.eq_ignore_ascii_case(label)) {
                break (word, rest);
            }
            line = rest;
        };
        let mut fields = Self { board, others: [""; 6], rest };
        if !fields.is_start() {
            fields.take_others();
        }
        if is_quoted {
            fields.rest = fields.rest.trim_start().strip_prefix(QUOTES).unwrap_or(fields.rest);
        }
        fields
    }

    /// Takes whatever follows as the next field, so that the error names that field.
    pub(super) fn claim_rest(mut self) -> Self {
        let is_padding = |letter: char| letter.is_whitespace() || letter == ';';
        let next = self.others.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1);
        let next = if self.is_start() { SURPLUS } else { next };
        self.others[next] = self.rest.trim_matches(is_padding);
        self
    }

    /// The fields as the standard spells them.
    pub(super) fn to_standard(&self) -> String {
        let [side, castling, en_passant, clock, number, surplus] = self.others;
        if self.is_start() {
            return format!("{} {surplus}", Position::START);
        }
        if self.board.is_empty() {
            return self.rest.to_owned();
        }
        let side = side.to_ascii_lowercase();
        let castling = castling.replace(DASHES, "");
        let fields = [
            self.board.strip_suffix('/').unwrap_or(self.board),
            match side.as_str() {
                "white" => "w",
                "black" => "b",
                side => or(side, "?"),
            },
            or(&castling, "-"),
            &or(en_passant, "-").to_ascii_lowercase(),
            or(clock, "0"),
            or(number, "1"),
            surplus,
        ];
        fields.join(" ")
    }

    fn is_start(&self) -> bool {
        self.board.eq_ignore_ascii_case("startpos")
    }

    fn take_others(&mut self) {
        (self.others[SIDE], self.rest) = next_word(self.rest);
        for field in CASTLING..=MOVE_NUMBER {
            let (word, rest) = next_word(self.rest);
            let (second, beyond) = next_word(rest);
            let counts_next = is_number(next_word(beyond).0);
            // A word that is wrong for its field is still that field if the next ones follow it.
            let is_misspelt = |others_follow| others_follow && !is_number(word);
            let belongs = match field {
                CASTLING => {
                    is_castling(word)
                        || is_misspelt(is_dash(second) || is_en_passant(second) && counts_next)
                }
                EN_PASSANT => is_en_passant(word) || is_misspelt(is_number(second) && counts_next),
                _ => is_number(word) || is_dash(word),
            };
            if belongs {
                (self.others[field], self.rest) = (word, rest);
            }
        }
    }
}

/// The next word, which is empty at a separator, and what follows it.
fn next_word(text: &str) -> (&str, &str) {
    let is_space = |letter: char| letter.is_whitespace() || matches!(letter, '_' | '\u{200b}');
    let ends_word = |letter| is_space(letter) || ";,|".contains(letter) || QUOTES.contains(&letter);
    let text = text.trim_start_matches(is_space);
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

fn or<'a>(field: &'a str, default: &'a str) -> &'a str {
    if field.is_empty() || is_dash(field) { default } else { field }
}

fn is_dash(word: &str) -> bool {
    !word.is_empty() && word.trim_matches(DASHES).is_empty()
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_castling(word: &str) -> bool {
    let is_right = |letter: char| matches!(letter.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q');
    !word.is_empty() && word.chars().all(|letter| is_right(letter) || DASHES.contains(&letter))
}

/// `D3` is left alone: in a perft file it is a depth.
fn is_en_passant(word: &str) -> bool {
    is_dash(word)
        || matches!(word.as_bytes(), [b'a'..=b'h' | b'A'..=b'C' | b'E'..=b'H', b'1'..=b'8'])
}
