use std::fmt;
use std::time::Duration;

use plyforge_movegen::UciMove;

use super::words::{Words, field, list};

/// The arguments of `go`. As text, it is the whole command. A negative number is read as zero.
///
/// ```
/// use std::time::Duration;
///
/// use plyforge_movegen::Color;
/// use plyforge_uci::protocol::Go;
///
/// let mut go = Go::default();
/// go.time[Color::Black.index()] = Some(Duration::from_secs(2));
/// assert_eq!(go.to_string(), "go btime 2000");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Go {
    /// `searchmoves`: the only moves to consider, unless there are none.
    pub search_moves: Vec<UciMove>,
    /// `ponder`: think on the opponent's time, until `ponderhit` or `stop`.
    pub ponder: bool,
    /// `wtime` and `btime`.
    pub time: [Option<Duration>; 2],
    /// `winc` and `binc`.
    pub increment: [Option<Duration>; 2],
    /// `movestogo`: moves until the next time control.
    pub moves_to_go: Option<u32>,
    /// `depth`, in plies.
    pub depth: Option<u32>,
    /// `nodes`
    pub nodes: Option<u64>,
    /// `mate`: look for a mate in this many moves.
    pub mate: Option<u32>,
    /// `movetime`
    pub move_time: Option<Duration>,
    /// `infinite`: answer only after `stop`.
    pub infinite: bool,
    /// `perft`, a common extension: count the leaves at this depth.
    pub perft: Option<u32>,
}

impl Go {
    pub(super) fn parse(mut words: Words<'_>) -> Self {
        let mut go = Self::default();
        while let Some(word) = words.next() {
            match word {
                "searchmoves" => {
                    go.search_moves.extend(std::iter::from_fn(|| words.value::<UciMove>()));
                }
                "ponder" => go.ponder = true,
                "wtime" => go.time[0] = milliseconds(&mut words),
                "btime" => go.time[1] = milliseconds(&mut words),
                "winc" => go.increment[0] = milliseconds(&mut words),
                "binc" => go.increment[1] = milliseconds(&mut words),
                "movestogo" => go.moves_to_go = small_count(&mut words),
                "depth" => go.depth = small_count(&mut words),
                "nodes" => go.nodes = count(&mut words),
                "mate" => go.mate = small_count(&mut words),
                "movetime" => go.move_time = milliseconds(&mut words),
                "infinite" => go.infinite = true,
                "perft" => go.perft = small_count(&mut words),
                _ => {}
            }
        }
        go
    }
}

/// Scripts also send `-15`, `999.5` and `1e6`; the cast holds them within range.
fn count(words: &mut Words<'_>) -> Option<u64> {
    words.value().or_else(|| words.value::<f64>().map(|number| number as u64))
}

fn small_count(words: &mut Words<'_>) -> Option<u32> {
    count(words).map(|count| count.try_into().unwrap_or(u32::MAX))
}

fn milliseconds(words: &mut Words<'_>) -> Option<Duration> {
    count(words).map(Duration::from_millis)
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        f.write_str(if self.ponder { "go ponder" } else { "go" })?;
        field(f, "wtime", millis(self.time[0]))?;
        field(f, "btime", millis(self.time[1]))?;
        field(f, "winc", millis(self.increment[0]))?;
        field(f, "binc", millis(self.increment[1]))?;
        field(f, "movestogo", self.moves_to_go)?;
        field(f, "depth", self.depth)?;
        field(f, "nodes", self.nodes)?;
        field(f, "mate", self.mate)?;
        field(f, "movetime", millis(self.move_time))?;
        field(f, "perft", self.perft)?;
        if self.infinite {
            f.write_str(" infinite")?;
        }
        // Last, because some engines take the rest of the line for moves.
        list(f, "searchmoves", &self.search_moves)
    }
}
