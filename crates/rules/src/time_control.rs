//! How much time a player has, and the one parser of that.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// One player's time for a game. As text, it is the value of PGN's TimeControl tag.
///
/// | text | meaning |
/// |---|---|
/// | `300`, `10+0.1` | seconds for the game, and an increment |
/// | `40/5400+30:1800+30` | periods; the last one repeats |
/// | `300d5` | a delay |
/// | `2/move` | a fixed time for each move |
/// | `*180` | an hourglass |
/// | `-`, `?` | no limit, unknown |
///
/// A time may carry a unit when read: `3m+2s`, `10 moves in 50 days`. A command line is read by
/// [`from_flag`](Self::from_flag), which also takes `2:30+1`.
///
/// ```
/// use std::time::Duration;
/// use plyforge_rules::{Period, Speed, TimeControl};
///
/// let period = Period::new(Duration::from_secs(180)).increment(Duration::from_secs(2));
/// let control = TimeControl::from(period);
/// assert_eq!(control, "3m+2s".parse()?);
/// assert_eq!(control.to_string(), "180+2");
/// assert_eq!(control.speed(), Some(Speed::Blitz));
/// # Ok::<(), plyforge_rules::ParseTimeControlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimeControl(pub(crate) Kind);

/// A stretch of a game with its own time. What is left over carries into the next period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    pub(crate) time: Duration,
    /// Zero for the rest of the game.
    pub(crate) moves: u32,
    pub(crate) increment: Duration,
    pub(crate) delay: Duration,
    /// Whether the time that the opponent uses is added.
    pub(crate) is_hourglass: bool,
}

/// The class of a time control, by the time that it gives for 60 moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Speed {
    /// Under 3 minutes. To FIDE this is blitz.
    Bullet,
    /// Up to 10 minutes (Appendix B.1).
    Blitz,
    /// Over 10 and under 60 minutes (Appendix A.1).
    Rapid,
    /// An hour or more.
    Classical,
    /// A day or more.
    Correspondence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Unknown,
    Unlimited,
    /// Never empty.
    Periods(Vec<Period>),
    PerMove(Duration),
}

impl TimeControl {
    /// Not recorded: `?`. A clock sets no limit.
    pub const UNKNOWN: Self = Self(Kind::Unknown);
    /// No limit: `-`.
    pub const UNLIMITED: Self = Self(Kind::Unlimited);

    /// A fixed time for each move; what is left is lost.
    pub const fn per_move(time: Duration) -> Self {
        Self(Kind::PerMove(time))
    }

    /// An hourglass: the time that the opponent uses is added to this player's.
    pub fn hourglass(time: Duration) -> Self {
        Period::hourglass(time).into()
    }

    /// Reads a PGN tag's value. One that cannot be read is [`Self::UNKNOWN`], not an error.
    pub fn from_tag(text: &str) -> Self {
        text.parse().unwrap_or(Self::UNKNOWN)
    }

    /// Reads a command line's value: all that a tag may hold, and the spellings of match runners.
    ///
    /// Those are `inf` or `0` for no limit, `inf/60`, and minutes before a colon. After `40/2`, where
    /// a tag's colon would start a period, one or two digits are seconds.
    ///
    /// ```
    /// use plyforge_rules::TimeControl;
    ///
    /// assert_eq!(TimeControl::from_flag("40/2:30+1")?.to_string(), "40/150+1");
    /// assert_eq!(TimeControl::from_flag("40/7200:3600")?.to_string(), "40/7200:3600");
    /// # Ok::<(), plyforge_rules::ParseTimeControlError>(())
    /// ```
    pub fn from_flag(text: &str) -> Result<Self, ParseTimeControlError> {
        Self::read(text, true)
    }

    fn read(text: &str, is_flag: bool) -> Result<Self, ParseTimeControlError> {
        let text = text.to_ascii_lowercase();
        let mut reader = Reader { rest: text.trim(), is_flag };
        let kind = reader.kind()?;
        if reader.rest.is_empty() { Ok(Self(kind)) } else { Err(reader.expected("the end")) }
    }

    /// Adds a period. A control that already covers the whole game stays as it is.
    #[must_use]
    pub fn then(mut self, period: Period) -> Self {
        if let Kind::Periods(periods) = &mut self.0
            && periods.iter().all(|period| period.moves > 0)
        {
            periods.push(period);
        }
        self
    }

    /// The fixed time for each move, if it is such a control.
    pub fn move_time(&self) -> Option<Duration> {
        match self.0 {
            Kind::PerMove(time) => Some(time),
            _ => None,
        }
    }

    /// Its class, unless it sets no limit. A delay counts as an increment.
    pub fn speed(&self) -> Option<Speed> {
        const MOVES: u32 = 60;
        let time = match &self.0 {
            Kind::Unknown | Kind::Unlimited => return None,
            Kind::PerMove(time) => time.saturating_mul(MOVES),
            Kind::Periods(periods) => time_for(periods, MOVES),
        };
        Some(match time {
            _ if time < Duration::from_secs(3 * 60) => Speed::Bullet,
            _ if time <= Duration::from_secs(10 * 60) => Speed::Blitz,
            _ if time < Duration::from_secs(3600) => Speed::Rapid,
            _ if time < Duration::from_secs(24 * 3600) => Speed::Classical,
            _ => Speed::Correspondence,
        })
    }

    /// The period with this index, from zero. The last one repeats.
    pub(crate) fn period(&self, index: usize) -> Option<Period> {
        match &self.0 {
            Kind::Unknown | Kind::Unlimited => None,
            Kind::Periods(periods) => periods.get(index).or(periods.last()).copied(),
            Kind::PerMove(time) => Some(Period::new(*time)),
        }
    }
}

impl Period {
    /// This much time for the rest of the game.
    pub const fn new(time: Duration) -> Self {
        Self {
            time,
            moves: 0,
            increment: Duration::ZERO,
            delay: Duration::ZERO,
            is_hourglass: false,
        }
    }

    const fn hourglass(time: Duration) -> Self {
        Self { is_hourglass: true, ..Self::new(time) }
    }

    /// The number of moves to be made in it; zero means the rest of the game.
    #[must_use]
    pub const fn moves(self, moves: u32) -> Self {
        Self { moves, ..self }
    }

    /// Time added after each move.
    #[must_use]
    pub const fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// Time at the start of each move before the clock runs.
    #[must_use]
    pub const fn delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl Speed {
    /// The time that the opponent gains by a wrong claim or a first illegal move (Articles 7.5.5
    /// and 9.5.3, and Appendix A.3).
    pub fn penalty(self) -> Duration {
        Duration::from_secs(if self <= Self::Rapid { 60 } else { 120 })
    }
}

impl From<Period> for TimeControl {
    fn from(period: Period) -> Self {
        Self(Kind::Periods(vec![period]))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bullet => "bullet",
            Self::Blitz => "blitz",
            Self::Rapid => "rapid",
            Self::Classical => "classical",
            Self::Correspondence => "correspondence",
        })
    }
}

/// All the time that a player is given to make so many moves.
fn time_for(periods: &[Period], mut moves: u32) -> Duration {
    let mut total = Duration::ZERO;
    for period in periods.iter().chain(periods.last().into_iter().cycle()) {
        let within = if period.moves == 0 { moves } else { period.moves.min(moves) };
        let extra = period.increment.saturating_add(period.delay).saturating_mul(within);
        total = total.saturating_add(period.time).saturating_add(extra);
        moves -= within;
        if moves == 0 {
            break;
        }
    }
    total
}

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
    (&["m", "min", "mins", "minute", "minutes"], Duration::from_secs(60)),
    (&["h", "hour", "hours"], Duration::from_secs(3600)),
    (&["day", "days"], Duration::from_secs(24 * 3600)),
];

/// Words that may follow an increment, in this order, and change nothing.
const FILLERS: [&str; 5] = ["increment", "per move", ",", "starting", "from move 1"];

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text, false)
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

#[derive(Clone, Copy)]
struct Reader<'a> {
    /// The text that is still to be read, with no leading space.
    rest: &'a str,
    is_flag: bool,
}

impl<'a> Reader<'a> {
    fn kind(&mut self) -> Result<Kind, ParseTimeControlError> {
        if self.take("?") {
            return Ok(Kind::Unknown);
        }
        if self.take("-") || self.is_flag && !self.rest.contains('/') && self.take_infinite() {
            return Ok(Kind::Unlimited);
        }
        let mut ahead = *self;
        if let Ok(time) = ahead.time()
            && ahead.take_any(["/move", "per move"])
        {
            if self.is_flag && time < Duration::from_millis(1) {
                return Err(self.expected("a millisecond or more for each move"));
            }
            *self = ahead;
            return Ok(Kind::PerMove(time));
        }
        let mut periods = vec![self.period()?];
        while periods.last().is_some_and(|period| period.moves > 0) && self.take(":") {
            periods.push(self.period()?);
        }
        let is_zero = |period: &Period| period.moves(0) == Period::new(Duration::ZERO);
        let is_unlimited = self.is_flag && periods.iter().all(is_zero);
        Ok(if is_unlimited { Kind::Unlimited } else { Kind::Periods(periods) })
    }

    fn period(&mut self) -> Result<Period, ParseTimeControlError> {
        if self.take("*") {
            return self.time().map(Period::hourglass);
        }
        let moves = self.move_count();
        let mut period = Period::new(self.base_time(moves)?).moves(moves);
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
        let moves = if ahead.take_infinite() { Ok(0) } else { ahead.number().parse() };
        match moves {
            Ok(moves) if (moves > 0 || self.is_flag) && ahead.take_any(["/", "moves in"]) => {
                *self = ahead;
                moves
            }
            _ => 0,
        }
    }

    /// The time of a period of so many moves, which on a command line may be `2:30`.
    fn base_time(&mut self, moves: u32) -> Result<Duration, ParseTimeControlError> {
        let mut ahead = *self;
        if self.is_flag
            && let Some(minutes) = scale(ahead.number(), Duration::from_secs(60))
            && ahead.take(":")
            && let Some(seconds) = scale(ahead.number(), Duration::from_secs(1))
            && ahead.unit() == Duration::from_secs(1)
            && !ahead.take_any(["/", "moves in"])
            && (moves == 0 || seconds < Duration::from_secs(100))
        {
            let time = self.checked(minutes.checked_add(seconds))?;
            *self = ahead;
            return Ok(time);
        }
        self.time()
    }

    fn time(&mut self) -> Result<Duration, ParseTimeControlError> {
        let start = *self;
        start.checked(scale(self.number(), self.unit()))
    }

    /// A flag's times are added to readings of a real clock, which must not overflow.
    fn checked(self, time: Option<Duration>) -> Result<Duration, ParseTimeControlError> {
        match time.ok_or_else(|| self.expected("a time"))? {
            time if self.is_flag && time > Duration::from_secs(366 * 86_400) => {
                Err(self.expected("a year at most"))
            }
            time => Ok(time),
        }
    }

    fn number(&mut self) -> &'a str {
        self.take_while(|letter| letter.is_ascii_digit() || letter == '.')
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

    fn take_infinite(&mut self) -> bool {
        self.take_any(["infinite", "inf"])
    }

    fn take_any(&mut self, prefixes: [&str; 2]) -> bool {
        prefixes.into_iter().any(|prefix| self.take(prefix))
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        taken
    }

    fn expected(self, what: &str) -> ParseTimeControlError {
        let found: String = self.rest.chars().take(20).collect();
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
