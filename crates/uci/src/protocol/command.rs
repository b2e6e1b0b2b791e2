use std::fmt;

use plyforge_movegen::{Position, UciMove};

use super::Go;
use super::words::{OneLine, Words, field, list};

/// A message to an engine.
///
/// ```
/// use plyforge_uci::protocol::Command;
///
/// let command = Command::parse("setoption name Move Overhead value 30")?;
/// assert_eq!(command, Some(Command::set_option("Move Overhead", "30")));
/// assert_eq!(Command::parse("xyzzy")?, None);
/// # Ok::<(), plyforge_uci::protocol::CommandError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `uci`
    Uci,
    /// `debug on` or `debug off`
    Debug(bool),
    /// `isready`
    IsReady,
    /// `setoption`
    SetOption {
        /// The option's name, which may hold spaces.
        name: String,
        /// Its value; a button has none.
        value: Option<String>,
    },
    /// `register`, with the rest of its line.
    Register(String),
    /// `ucinewgame`
    NewGame,
    /// `position`
    Position {
        /// The first position, unchecked, or `None` for `startpos`.
        fen: Option<String>,
        /// The moves played from it, which need not be legal.
        moves: Vec<UciMove>,
    },
    /// `go`
    Go(Go),
    /// `stop`
    Stop,
    /// `ponderhit`
    PonderHit,
    /// `quit`
    Quit,
}

impl Command {
    /// Reads a line. It gives `None` if no word of it is a command.
    pub fn parse(line: &str) -> Result<Option<Self>, CommandError> {
        let mut words = Words::new(line);
        while let Some(word) = words.next() {
            return Ok(Some(match word {
                "uci" => Self::Uci,
                "debug" => Self::Debug(words.next() != Some("off")),
                "isready" => Self::IsReady,
                "setoption" => parse_set_option(words)?,
                "register" => Self::Register(words.rest().to_owned()),
                "ucinewgame" => Self::NewGame,
                "position" => parse_position(words)?,
                "go" => Self::Go(Go::parse(words)),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "quit" => Self::Quit,
                _ => continue,
            }));
        }
        Ok(None)
    }

    /// The `position` command for these moves from `start`.
    pub fn position(start: &Position, moves: impl IntoIterator<Item = UciMove>) -> Self {
        let fen = (*start != Position::START).then(|| start.to_string());
        Self::Position { fen, moves: moves.into_iter().collect() }
    }

    /// The `setoption` command for an option that has a value.
    pub fn set_option(name: &str, value: impl fmt::Display) -> Self {
        Self::SetOption { name: name.to_owned(), value: Some(value.to_string()) }
    }
}

/// A command that is known but malformed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// `setoption` names no option.
    #[error("setoption needs a name: setoption name Hash value 64")]
    NoOptionName,
    /// `position` has neither `startpos` nor `fen`, or has other words before `moves`.
    #[error("write position startpos [moves ...] or position fen FEN [moves ...]")]
    NoPosition,
    /// A word among the moves of `position` is not a move.
    #[error("{0:?} is not a move in UCI form, such as e2e4 or e7e8q")]
    BadMove(String),
}

fn parse_set_option(mut words: Words<'_>) -> Result<Command, CommandError> {
    words.find(|&word| word == "name");
    let name = words.until(|word| word == "value").split_ascii_whitespace().collect::<Vec<_>>();
    if name.is_empty() {
        return Err(CommandError::NoOptionName);
    }
    let value = words.eat("value").then(|| words.rest().to_owned());
    Ok(Command::SetOption { name: name.join(" "), value })
}

fn parse_position(mut words: Words<'_>) -> Result<Command, CommandError> {
    // Stray words are refused here, since passing over a move would leave the wrong position.
    let fen = match (words.next(), words.until(|word| word == "moves")) {
        (Some("startpos"), "") => None,
        (Some("fen"), fen) => Some(fen.to_owned()),
        _ => return Err(CommandError::NoPosition),
    };
    let bad_move = |word: &str| CommandError::BadMove(word.chars().take(20).collect());
    let moves = words.skip(1).map(|word| word.parse().map_err(|_| bad_move(word)));
    Ok(Command::Position { fen, moves: moves.collect::<Result<_, _>>()? })
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::Debug(on) => f.write_str(if *on { "debug on" } else { "debug off" }),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", OneLine(name))?;
                field(f, "value", value.as_deref().map(OneLine))
            }
            Self::Register(text) => write!(f, "register {}", OneLine(text)),
            Self::NewGame => f.write_str("ucinewgame"),
            Self::Position { fen, moves } => {
                match fen {
                    Some(fen) => write!(f, "position fen {}", OneLine(fen))?,
                    None => f.write_str("position startpos")?,
                }
                list(f, "moves", moves)
            }
            Self::Go(go) => go.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
