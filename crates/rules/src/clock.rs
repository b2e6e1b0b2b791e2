//! The chess clock (Article 6).

use std::time::Duration;

use plyforge_movegen::Color;

use crate::{Period, TimeControl};

/// Both players' clocks. It never reads the time: the caller says how long each move took.
///
/// ```
/// use std::time::Duration;
/// use plyforge_movegen::Color;
/// use plyforge_rules::Clock;
///
/// let mut clock = Clock::new("60+2".parse()?);
/// clock.press(Color::White, Duration::from_secs(10))?;
/// assert_eq!(clock.remaining(Color::White), Some(Duration::from_secs(52)));
/// assert!(clock.press(Color::Black, Duration::from_secs(61)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clock {
    faces: [Face; 2],
    margin: Duration,
}

/// A player used more time than was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the flag fell {overrun:?} before the move was made")]
#[non_exhaustive]
pub struct FlagFall {
    /// The time used beyond what was left. The margin is not taken off.
    pub overrun: Duration,
}

impl Clock {
    /// The same time for both players.
    pub fn new(control: TimeControl) -> Self {
        Self::unequal(control.clone(), control)
    }

    /// A time control for each player, as in odds games and Armageddon.
    pub fn unequal(white: TimeControl, black: TimeControl) -> Self {
        Self { faces: [white, black].map(Face::new), margin: Duration::ZERO }
    }

    /// The same clock, forgiving an overrun of up to `margin` on each move.
    #[must_use]
    pub fn with_margin(self, margin: Duration) -> Self {
        Self { margin, ..self }
    }

    /// Completes a move that took `elapsed`. A flag fall leaves the player no time, and does not
    /// count the move.
    pub fn press(&mut self, color: Color, elapsed: Duration) -> Result<(), FlagFall> {
        self.faces[color.index()].complete_move(elapsed, self.margin)?;
        if self.period(!color).is_some_and(|period| period.is_hourglass) {
            self.add_time(!color, elapsed);
        }
        Ok(())
    }

    /// Gives a player more time, as the arbiter does for the opponent's
    /// [penalty](crate::Speed::penalty).
    pub fn add_time(&mut self, color: Color, time: Duration) {
        let face = &mut self.faces[color.index()];
        face.remaining = face.remaining.saturating_add(time);
    }

    /// A player's time control.
    pub fn control(&self, color: Color) -> &TimeControl {
        &self.faces[color.index()].control
    }

    /// The time that a player's clock shows, or `None` if there is no limit.
    pub fn remaining(&self, color: Color) -> Option<Duration> {
        self.period(color).map(|_| self.faces[color.index()].remaining)
    }

    /// The longest that a player's next move may take, with the delay and the margin.
    pub fn time_to_flag(&self, color: Color) -> Option<Duration> {
        Some(self.remaining(color)?.saturating_add(self.delay(color)).saturating_add(self.margin))
    }

    /// The increment that a player's next move earns.
    pub fn increment(&self, color: Color) -> Duration {
        self.period(color).map_or(Duration::ZERO, |period| period.increment)
    }

    /// The delay on a player's next move.
    pub fn delay(&self, color: Color) -> Duration {
        self.period(color).map_or(Duration::ZERO, |period| period.delay)
    }

    /// The moves that a player has to make before the next period, if there is one.
    pub fn moves_to_go(&self, color: Color) -> Option<u32> {
        let period = self.period(color).filter(|period| period.moves > 0)?;
        Some(period.moves - self.faces[color.index()].moves_in_period)
    }

    fn period(&self, color: Color) -> Option<Period> {
        self.faces[color.index()].period()
    }
}

/// One player's side of the clock.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Face {
    control: TimeControl,
    remaining: Duration,
    period_index: usize,
    moves_in_period: u32,
}

impl Face {
    fn new(control: TimeControl) -> Self {
        let mut face =
            Self { control, remaining: Duration::ZERO, period_index: 0, moves_in_period: 0 };
        face.begin_period(0);
        face
    }

    fn period(&self) -> Option<Period> {
        self.control.period(self.period_index)
    }

    fn begin_period(&mut self, index: usize) {
        (self.period_index, self.moves_in_period) = (index, 0);
        let time = self.period().map_or(Duration::ZERO, |period| period.time);
        self.remaining = self.remaining.saturating_add(time);
    }

    fn complete_move(&mut self, elapsed: Duration, margin: Duration) -> Result<(), FlagFall> {
        let Some(period) = self.period() else { return Ok(()) };
        let charged = elapsed.saturating_sub(period.delay);
        let overrun = charged.saturating_sub(self.remaining);
        self.remaining = self.remaining.saturating_sub(charged);
        if overrun > margin {
            return Err(FlagFall { overrun });
        }
        self.remaining =
            self.control.move_time().unwrap_or(self.remaining.saturating_add(period.increment));
        if period.moves > 0 {
            self.moves_in_period += 1;
            if self.moves_in_period == period.moves {
                self.begin_period(self.period_index.saturating_add(1));
            }
        }
        Ok(())
    }
}
