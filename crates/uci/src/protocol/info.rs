use std::fmt;
use std::time::Duration;

use plyforge_movegen::UciMove;

use super::words::{OneLine, Words, field};

/// An `info` line. It borrows its text, so reading one allocates nothing. A field whose value is
/// malformed is left out.
///
/// ```
/// use plyforge_uci::protocol::{Info, Score};
///
/// let mut info = Info::default();
/// (info.depth, info.score, info.pv) = (Some(2), Some(Score::Centipawns(15)), Some("e2e4 e7e5"));
/// assert_eq!(info.to_string(), "info depth 2 score cp 15 pv e2e4 e7e5");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info<'a> {
    /// `depth`, in plies.
    pub depth: Option<u32>,
    /// `seldepth`: the longest line searched.
    pub seldepth: Option<u32>,
    /// `multipv`: the line's rank, from 1.
    pub multipv: Option<u32>,
    /// `score`, for the side to move.
    pub score: Option<Score>,
    /// Set when the score is only a bound.
    pub bound: Option<Bound>,
    /// `nodes`
    pub nodes: Option<u64>,
    /// `nps`
    pub nps: Option<u64>,
    /// `hashfull`, in thousandths.
    pub hashfull: Option<u32>,
    /// `tbhits`
    pub tbhits: Option<u64>,
    /// `time`
    pub time: Option<Duration>,
    /// `currmove`
    pub current_move: Option<UciMove>,
    /// `currmovenumber`, from 1.
    pub current_move_number: Option<u32>,
    /// `pv`: the words up to the next keyword, unchecked.
    pub pv: Option<&'a str>,
    /// `string`: the rest of the line.
    pub string: Option<&'a str>,
}

/// An engine's score, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// `cp`: hundredths of a pawn.
    Centipawns(i32),
    /// `mate`: it mates in this many moves or, if this is not positive, is mated.
    Mate(i32),
}

/// The way in which a score is inexact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// `lowerbound`: the true score is at least this.
    Lower,
    /// `upperbound`: the true score is at most this.
    Upper,
}

impl<'a> Info<'a> {
    /// An `info string` line.
    pub fn string(text: &'a str) -> Self {
        Self { string: Some(text), ..Self::default() }
    }

    pub(super) fn parse(mut words: Words<'a>) -> Self {
        let mut info = Self::default();
        while let Some(word) = words.next() {
            match word {
                "depth" => info.depth = words.value(),
                "seldepth" => info.seldepth = words.value(),
                "multipv" => info.multipv = words.value(),
                "cp" => info.score = words.value().map(Score::Centipawns),
                "mate" => info.score = words.value().map(Score::Mate),
                "lowerbound" => info.bound = Some(Bound::Lower),
                "upperbound" => info.bound = Some(Bound::Upper),
                "nodes" => info.nodes = words.value(),
                "nps" => info.nps = words.value(),
                "hashfull" => info.hashfull = words.value(),
                "tbhits" => info.tbhits = words.value(),
                "time" => info.time = words.value().map(Duration::from_millis),
                "currmove" => info.current_move = words.value(),
                "currmovenumber" => info.current_move_number = words.value(),
                "pv" => info.pv = Some(words.until(is_keyword)),
                "string" => info.string = Some(words.rest()),
                _ => {}
            }
        }
        info
    }
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "depth" | "seldepth" | "multipv" | "score" | "wdl" | "nodes" | "nps" | "hashfull" | "tbhits"
            | "sbhits" | "cpuload" | "time" | "currmove" | "currmovenumber" | "currline"
            | "refutation" | "string"
    )
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        field(f, "depth", self.depth)?;
        field(f, "seldepth", self.seldepth)?;
        field(f, "multipv", self.multipv)?;
        field(f, "score", self.score)?;
        match self.bound {
            Some(Bound::Lower) => f.write_str(" lowerbound")?,
            Some(Bound::Upper) => f.write_str(" upperbound")?,
            None => {}
        }
        field(f, "nodes", self.nodes)?;
        field(f, "nps", self.nps)?;
        field(f, "hashfull", self.hashfull)?;
        field(f, "tbhits", self.tbhits)?;
        field(f, "time", self.time.map(|time| time.as_millis()))?;
        field(f, "currmove", self.current_move)?;
        field(f, "currmovenumber", self.current_move_number)?;
        field(f, "pv", self.pv.map(OneLine))?;
        field(f, "string", self.string.map(OneLine))
    }
}

/// `cp 15` or `mate -3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Centipawns(centipawns) => write!(f, "cp {centipawns}"),
            Self::Mate(moves) => write!(f, "mate {moves}"),
        }
    }
}
