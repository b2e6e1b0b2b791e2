use std::fmt;

use super::words::{OneLine, Words, field};
use super::{Info, OptionSpec};

/// A message from an engine. Reading one allocates nothing, unless it declares an option.
///
/// ```
/// use plyforge_uci::protocol::Reply;
///
/// assert_eq!(Reply::parse("id name Glaurung 2.2"), Some(Reply::Name("Glaurung 2.2")));
/// assert_eq!(Reply::parse("Nodes searched: 20"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply<'a> {
    /// `id name`
    Name(&'a str),
    /// `id author`
    Author(&'a str),
    /// `option`
    Option(OptionSpec),
    /// `uciok`
    UciOk,
    /// `readyok`
    ReadyOk,
    /// `info`
    Info(Info<'a>),
    /// `bestmove`
    BestMove(BestMove<'a>),
    /// `copyprotection`, with its state.
    CopyProtection(&'a str),
    /// `registration`, with its state.
    Registration(&'a str),
}

/// The end of a search. The moves stay text, so that a bad one can be shown as it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BestMove<'a> {
    /// The move, unless the engine says that it has none.
    pub best: Option<&'a str>,
    /// The answer that it expects.
    pub ponder: Option<&'a str>,
}

impl<'a> Reply<'a> {
    /// Reads a line. It gives `None` unless the first word is a reply's: engines print banners
    /// and diagnostics, in which a keyword means nothing.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut words = Words::new(line);
        Some(match words.next()? {
            "info" => Self::Info(Info::parse(words)),
            "bestmove" => {
                let best = words.next().filter(names_a_move);
                let ponder = words.skip_while(|&word| word != "ponder").nth(1).filter(names_a_move);
                Self::BestMove(BestMove { best, ponder })
            }
            "readyok" => Self::ReadyOk,
            "uciok" => Self::UciOk,
            "id" if words.eat("name") => Self::Name(words.rest()),
            "id" if words.eat("author") => Self::Author(words.rest()),
            "option" => Self::Option(OptionSpec::parse(words)?),
            "copyprotection" => Self::CopyProtection(words.rest()),
            "registration" => Self::Registration(words.rest()),
            _ => return None,
        })
    }
}

/// The protocol's null move is `0000`; the other spellings are those of well-known engines.
fn names_a_move(word: &&str) -> bool {
    !matches!(*word, "0000" | "(none)" | "none" | "NULL" | "a1a1")
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "id name {}", OneLine(name)),
            Self::Author(author) => write!(f, "id author {}", OneLine(author)),
            Self::Option(option) => option.fmt(f),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::BestMove(BestMove { best, ponder }) => {
                write!(f, "bestmove {}", OneLine(best.unwrap_or("0000")))?;
                field(f, "ponder", ponder.map(OneLine))
            }
            Self::CopyProtection(state) => write!(f, "copyprotection {}", OneLine(state)),
            Self::Registration(state) => write!(f, "registration {}", OneLine(state)),
        }
    }
}
