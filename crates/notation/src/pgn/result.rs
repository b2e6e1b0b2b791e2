use std::fmt;

use crate::fen::DASHES;

/// What a game's record says of its result, in its tag or in the marker that ends its moves. Unlike
/// an outcome under the Laws, it is only a claim, and may be `*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    WhiteWins,
    /// `0-1`.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished, or not known.
    #[default]
    Unknown,
}

impl GameResult {
    /// The result that `text` spells, in the standard's way or as `½-½`, `1–0` or `1:0`.
    pub fn from_text(text: &str) -> Option<Self> {
        let standard = [Self::WhiteWins, Self::BlackWins, Self::Draw, Self::Unknown];
        standard.into_iter().find(|result| result.as_str() == text).or_else(|| Self::respelt(text))
    }

    fn respelt(text: &str) -> Option<Self> {
        let is_half = |score| matches!(score, "1/2" | "½" | "0.5");
        match text.split_once(|letter| letter == ':' || DASHES.contains(&letter)) {
            Some(("1", "0")) => Some(Self::WhiteWins),
            Some(("0", "1")) => Some(Self::BlackWins),
            Some((white, black)) => (is_half(white) && is_half(black)).then_some(Self::Draw),
            None => is_half(text).then_some(Self::Draw),
        }
    }

    /// The standard's spelling.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }

    /// A game states its result twice. The tag counts, unless it leaves the matter open.
    pub(super) fn of(tag: Option<Self>, marker: Self) -> Self {
        tag.filter(|&tag| tag != Self::Unknown).unwrap_or(marker)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
