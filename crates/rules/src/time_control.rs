//! How much time a player has.

mod text;

use std::fmt;
use std::time::Duration;

pub use text::ParseTimeControlError;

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
/// A time may carry a unit when read: `3m+2s`, `10 moves in 50 days`.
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
            _ if time < Duration::from_mins(3) => Speed::Bullet,
            _ if time <= Duration::from_mins(10) => Speed::Blitz,
            _ if time < Duration::from_hours(1) => Speed::Rapid,
            _ if time < Duration::from_hours(24) => Speed::Classical,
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
        Duration::from_mins(if self <= Self::Rapid { 1 } else { 2 })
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
