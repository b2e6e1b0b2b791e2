//! Reading and writing time controls.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{Kind, Period, TimeControl};

/// The text is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{cause}; write seconds as in 300, 180+2, 40/5400+30:1800+30, 300d5 (delay), 2/move \
     or *180 (hourglass)"
)]
pub struct ParseTimeControlError {
    cause: String,
}

const UNITS: [(&[&str], Duration); 5] = [
    (&["ms"], Duration::from_millis(1)),
    (&["s", "sec", "secs", "second", "seconds"], Duration::from_secs(1)),
    (&["m", "min", "mins", "minute", "minutes"], Duration::from_mins(1)),
    (&["h", "hour", "hours"], Duration::from_hours(1)),
    (&["day", "days"], Duration::from_hours(24)),
];

/// Words that may follow an increment, in this order, and change nothing.
const FILLERS: [&str; 5] = ["increment", "per move", ",", "starting", "from move 1"];

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let mut reader = Reader(text.trim());
        let kind = reader.kind()?;
        if reader.0.is_empty() { Ok(Self(kind)) } else { Err(reader.expected("the end")) }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match &self.0 {
            Kind::Unknown => "?".to_owned(),
            Kind::Unlimited => "-".to_owned(),
            Kind::PerMove(time) => format!("{}/move", seconds(*time)),
            Kind::Periods(periods) => periods.iter().map(field).collect::<Vec<_>>().join(":"),
        })
    }
}

fn field(period: &Period) -> String {
    if period.is_hourglass {
        return format!("*{}", seconds(period.time));
    }
    let moves = if period.moves > 0 { format!("{}/", period.moves) } else { String::new() };
    let extra = |sign, time: Duration| {
        if time.is_zero() { String::new() } else { format!("{sign}{}", seconds(time)) }
    };
    moves + &seconds(period.time) + &extra('+', period.increment) + &extra('d', period.delay)
}

fn seconds(time: Duration) -> String {
    let text = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The text that is still to be read, with no leading space.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn kind(&mut self) -> Result<Kind, ParseTimeControlError> {
        if self.take("?") {
            return Ok(Kind::Unknown);
        }
        if self.take("-") {
            return Ok(Kind::Unlimited);
        }
        let mut ahead = *self;
        if let Ok(time) = ahead.time()
            && (ahead.take("/move") || ahead.take("per move"))
        {
            *self = ahead;
            return Ok(Kind::PerMove(time));
        }
        let mut periods = vec![self.period()?];
        while periods.last().is_some_and(|period| period.moves > 0) && self.take(":") {
            periods.push(self.period()?);
        }
        Ok(Kind::Periods(periods))
    }

    fn period(&mut self) -> Result<Period, ParseTimeControlError> {
        if self.take("*") {
            return self.time().map(Period::hourglass);
        }
        let moves = self.move_count();
        let mut period = Period::new(self.time()?).moves(moves);
        if self.take("+") {
            period.increment = self.time()?;
            for filler in FILLERS {
                self.take(filler);
            }
        }
        if self.take("d") {
            period.delay = self.time()?;
        }
        Ok(period)
    }

    /// Reads `40/` or `40 moves in`, if that comes next.
    fn move_count(&mut self) -> u32 {
        let mut ahead = *self;
        match ahead.take_while(|letter| letter.is_ascii_digit()).parse() {
            Ok(moves @ 1..) if ahead.take("/") || ahead.take("moves in") => {
                *self = ahead;
                moves
            }
            _ => 0,
        }
    }

    fn time(&mut self) -> Result<Duration, ParseTimeControlError> {
        let start = *self;
        let number = self.take_while(|letter| letter.is_ascii_digit() || letter == '.');
        scale(number, self.unit()).ok_or_else(|| start.expected("a time"))
    }

    fn unit(&mut self) -> Duration {
        let mut ahead = *self;
        let word = ahead.take_while(|letter| letter.is_ascii_alphabetic());
        let Some((_, unit)) = UNITS.iter().find(|(names, _)| names.contains(&word)) else {
            return Duration::from_secs(1);
        };
        *self = ahead;
        self.take(".");
        *unit
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest.trim_start()).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest.trim_start();
        taken
    }

    fn expected(self, what: &str) -> ParseTimeControlError {
        let found: String = self.0.chars().take(20).collect();
        let found = if found.is_empty() { "nothing".to_owned() } else { format!("{found:?}") };
        ParseTimeControlError { cause: format!("expected {what}, but found {found}") }
    }
}

/// A decimal number of `unit`s, worked in integers so that `0.1` is exact.
fn scale(number: &str, unit: Duration) -> Option<Duration> {
    const BILLION: u128 = 1_000_000_000;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || whole.len() + fraction.len() == 0 {
        return None;
    }
    let billionths: u128 = format!("{whole}{fraction:0<9.9}").parse().ok()?;
    let nanoseconds = billionths.checked_mul(unit.as_nanos())? / BILLION;
    Some(Duration::new((nanoseconds / BILLION).try_into().ok()?, (nanoseconds % BILLION) as u32))
}
