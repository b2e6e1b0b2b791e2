//! From what a comparison found to what follows from it.

use plyforge_stats::{Hypothesis, Pace, Ratio};
use serde::Serialize;

/// A run that cannot rule out this loss of speed has measured nothing of use.
pub(crate) const TELLING_LOSS: f64 = 0.05;

/// What a change must keep to. A loss of speed is a share, such as 0.01.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// The loss that is allowed.
    pub max_slowdown: f64,
    /// The loss that is allowed to a changed search, unless games show that it is no weaker.
    pub max_slowdown_changed: f64,
    /// Whether the search must be shown to be the same.
    pub expect_same: bool,
}

/// How the games between the two engines ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Games {
    /// None were played.
    Unplayed,
    /// They ran out before the SPRT ended.
    Undecided,
    /// The SPRT accepted this.
    Accepted(Hypothesis),
}

/// The finding that decides. Each number is the loss of speed that it is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    /// The new engine miscounts.
    WrongPerft,
    /// It chose an illegal move.
    IllegalMove,
    /// Its search was to be the same, and is not shown to be.
    UnexpectedChange,
    /// It failed its SPRT.
    LostGames,
    /// It has lost more speed than is allowed.
    TooSlow(f64),
    /// It passed its SPRT.
    WonGames,
    /// It is shown to have lost no more speed than is allowed.
    FastEnough(f64),
    /// The time or the games ran out first.
    Undecided(f64),
    /// The time ran out before even this loss was ruled out.
    Unmeasured(f64),
}

/// What a ruling comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The change is shown to keep to the gate.
    Passed,
    /// It is shown not to.
    Failed,
    /// Neither is shown.
    Undecided,
}

impl Gate {
    /// Whether there is no need for more rounds. `changed` is whether the search has.
    pub(crate) fn is_settled(self, changed: Option<bool>, speed: Ratio) -> bool {
        speed.is_settled(self.max_slowdown, self.limit(changed == Some(true)))
            || changed == Some(false) && speed.is_well_past(self.max_slowdown)
    }

    pub(crate) fn rule(self, changed: Option<bool>, speed: Ratio, games: Games) -> Ruling {
        let is_changed = changed == Some(true) || games != Games::Unplayed;
        let (limit, pace) = (self.limit(is_changed), speed.pace(self.max_slowdown));
        // Nothing can make up for the loss of an unchanged search, so less proof of its size is
        // asked for.
        let is_too_slow =
            speed.proves(limit) || !is_changed && pace == Pace::Slower && speed.ratio < 1.0 - limit;
        let telling = TELLING_LOSS.max(limit);
        match games {
            _ if self.expect_same && changed != Some(false) => Ruling::UnexpectedChange,
            Games::Accepted(Hypothesis::H1) => Ruling::WonGames,
            Games::Accepted(Hypothesis::H0) => Ruling::LostGames,
            _ if is_too_slow => Ruling::TooSlow(limit),
            _ if !speed.rules_out(telling) => Ruling::Unmeasured(telling),
            Games::Unplayed if self.is_settled(changed, speed) => Ruling::FastEnough(limit),
            _ => Ruling::Undecided(limit),
        }
    }

    fn limit(self, is_changed: bool) -> f64 {
        if is_changed { self.max_slowdown_changed } else { self.max_slowdown }
    }
}

impl Ruling {
    /// Passed, failed or undecided.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::WonGames | Self::FastEnough(_) => Outcome::Passed,
            Self::Undecided(_) | Self::Unmeasured(_) => Outcome::Undecided,
            Self::WrongPerft
            | Self::IllegalMove
            | Self::UnexpectedChange
            | Self::LostGames
            | Self::TooSlow(_) => Outcome::Failed,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Ruling::*;
    use super::*;

    const GATE: Gate = Gate { max_slowdown: 0.01, max_slowdown_changed: 0.1, expect_same: false };
    const WON: Games = Games::Accepted(Hypothesis::H1);

    fn between(low: f64, high: f64) -> Ratio {
        Ratio { ratio: f64::midpoint(low, high), low, high }
    }

    #[test]
    fn an_unchanged_search_is_held_to_the_margin() {
        for (low, high, ruling) in [
            (0.992, 1.008, FastEnough(0.01)),
            (1.002, 1.050, FastEnough(0.01)),
            (0.985, 0.999, Undecided(0.01)),
            (0.960, 1.020, Undecided(0.01)),
            (0.900, 1.010, Unmeasured(0.05)),
            (0.970, 0.999, TooSlow(0.01)),
        ] {
            assert_eq!(GATE.rule(Some(false), between(low, high), Games::Unplayed), ruling);
        }
        assert_eq!(GATE.rule(None, Ratio::UNKNOWN, Games::Unplayed), Unmeasured(0.05));
    }

    #[test]
    fn only_an_unchanged_search_fails_before_its_loss_is_sized() {
        let (clear, near) = (between(0.962, 0.998), between(0.975, 0.999));
        assert!(GATE.is_settled(Some(false), clear) && !GATE.is_settled(Some(false), near));
        assert_eq!(GATE.rule(Some(false), clear, Games::Unplayed), TooSlow(0.01));
        assert!(!GATE.is_settled(None, clear));
    }

    #[test]
    fn a_changed_search_may_lose_a_tenth_or_else_must_win_its_games() {
        for (low, high, games, ruling) in [
            (0.92, 0.94, Games::Unplayed, FastEnough(0.1)),
            (0.97, 1.03, Games::Unplayed, Undecided(0.1)),
            (0.85, 0.92, Games::Unplayed, Unmeasured(0.1)),
            (0.32, 0.34, Games::Unplayed, TooSlow(0.1)),
            (0.32, 0.34, Games::Undecided, TooSlow(0.1)),
            (0.32, 0.34, WON, WonGames),
            (1.50, 1.60, Games::Undecided, Undecided(0.1)),
            (1.50, 1.60, Games::Accepted(Hypothesis::H0), LostGames),
        ] {
            assert_eq!(GATE.rule(Some(true), between(low, high), games), ruling);
        }
        let strict = Gate { expect_same: true, ..GATE };
        assert_eq!(strict.rule(Some(true), between(1.5, 1.6), WON), UnexpectedChange);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nothing_passes_on_speed_while_too_great_a_loss_is_possible(
            low in 0.8..1.1,
            width in 0.0..0.2,
            changed: Option<bool>,
        ) {
            let ruling = GATE.rule(changed, between(low, low + width), Games::Unplayed);
            let floor = if changed == Some(true) { 0.9 } else { 0.99 };
            prop_assert!(ruling.outcome() != Outcome::Passed || low >= floor);
            prop_assert!(ruling.outcome() != Outcome::Failed || low < floor);
        }
    }
}
