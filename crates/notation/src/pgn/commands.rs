//! Commands inside comments: `[%clk 0:04:55]` and `[%eval -0.31]`.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::{Node, Note};

/// An engine's opinion, from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eval {
    /// An advantage, in hundredths of a pawn.
    Centipawns(i32),
    /// White mates in so many moves or, if it is negative, Black does.
    Mate(i32),
}

impl Node {
    /// The argument of the command with this name, such as `csl`.
    pub fn command(&self, name: &str) -> Option<&str> {
        self.comments().find_map(|text| Some(text[argument(text, name)?].trim()))
    }

    /// The mover's time left, from `[%clk]`.
    pub fn clock(&self) -> Option<Duration> {
        let add = |seconds: f64, field: &str| Some(seconds * 60.0 + field.parse::<f64>().ok()?);
        let seconds = self.command("clk")?.split(':').try_fold(0.0, add)?;
        (seconds >= 0.0).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
    }

    /// The evaluation after the move, from `[%eval]`.
    pub fn eval(&self) -> Option<Eval> {
        let score = self.command("eval")?.split([',', ' ']).next()?;
        match score.strip_prefix('#') {
            Some(moves) => moves.parse().ok().map(Eval::Mate),
            None => {
                let pawns = score.parse().ok().filter(|pawns: &f64| pawns.is_finite())?;
                Some(Eval::Centipawns((pawns * 100.0).round() as i32))
            }
        }
    }

    /// Sets `[%clk]`, to the millisecond.
    pub fn set_clock(&mut self, left: Duration) -> &mut Self {
        let (minutes, seconds) = (left.as_secs() / 60, left.as_secs() % 60);
        let (hours, minutes, millis) = (minutes / 60, minutes % 60, left.subsec_millis());
        let time = format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}");
        self.set_command("clk", time.trim_end_matches('0').trim_end_matches('.'))
    }

    /// Sets `[%eval]`.
    pub fn set_eval(&mut self, eval: Eval) -> &mut Self {
        self.set_command("eval", &eval.to_string())
    }

    /// Commands share the last comment, since many readers look in only one.
    fn set_command(&mut self, name: &str, value: &str) -> &mut Self {
        for note in &mut self.notes {
            if let Note::Comment(text) = note
                && let Some(range) = argument(text, name)
            {
                text.replace_range(range, value);
                return self;
            }
        }
        let earlier = match self.notes.pop_if(|note| matches!(note, Note::Comment(_))) {
            Some(Note::Comment(text)) => text,
            _ => String::new(),
        };
        self.add_comment(&format!("{earlier} [%{name} {value}]"))
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(score) => write!(f, "{:.2}", f64::from(score) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

/// Where in a comment the argument of the command with this name stands.
fn argument(comment: &str, name: &str) -> Option<Range<usize>> {
    let opening = format!("[%{name} ");
    let start = comment.find(&opening)? + opening.len();
    Some(start..start + comment[start..].find(']')?)
}
