//! All that a comparison found, and the one ruling that follows from it.

use std::time::Duration;

use plyforge_speed::{Comparison, Pair, Work};
use plyforge_stats::{Hypothesis, Pace, Ratio};

use super::perft::Perft;
use crate::commands::matches;
use crate::options::workload;

/// What makes a comparison fail.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Gate {
    /// The loss of speed that is allowed, in percent
    #[arg(long, value_name = "PCT", default_value = "1", value_parser = workload::percentage)]
    pub(super) max_slowdown: f64,

    /// Fail if the search has changed
    #[arg(long)]
    expect_same: bool,

    /// Fail if the time runs out before there is a verdict
    #[arg(long)]
    fail_on_inconclusive: bool,
}

#[derive(Debug)]
pub(super) struct Report {
    /// BASE and NEW, as they were typed.
    pub(super) names: Pair<String>,
    pub(super) gate: Gate,
    pub(super) work: Work,
    pub(super) are_identical: bool,
    pub(super) perft: Perft,
    /// Absent if perft is wrong.
    pub(super) comparison: Option<Comparison>,
    pub(super) time: Duration,
    pub(super) games: Option<matches::Report>,
}

/// The finding that decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    WrongPerft,
    UnexpectedChange,
    Games(Option<Hypothesis>),
    /// The search has changed, so its speed says little, and no games were played.
    Changed(Pace),
    TooSlow,
    Speed(Pace),
}

impl Gate {
    fn rule(self, changed: Option<bool>, speed: Ratio, games: Option<Ruling>) -> Ruling {
        match (games, speed.pace(self.max_slowdown)) {
            _ if self.expect_same && changed != Some(false) => Ruling::UnexpectedChange,
            (Some(games), _) => games,
            (None, pace) if changed == Some(true) => Ruling::Changed(pace),
            (None, Pace::Slower) if speed.ratio < 1.0 - self.max_slowdown => Ruling::TooSlow,
            (None, pace) => Ruling::Speed(pace),
        }
    }

    fn passes(self, ruling: Ruling) -> bool {
        match ruling {
            Ruling::WrongPerft | Ruling::UnexpectedChange | Ruling::TooSlow => false,
            Ruling::Games(Some(accepted)) => accepted == Hypothesis::H1,
            _ => !(self.fail_on_inconclusive && ruling.is_inconclusive()),
        }
    }
}

impl Ruling {
    fn is_inconclusive(self) -> bool {
        use Pace::Inconclusive;
        matches!(self, Self::Games(None) | Self::Changed(Inconclusive) | Self::Speed(Inconclusive))
    }
}

impl Report {
    pub(super) fn ruling(&self) -> Ruling {
        let Some(comparison) = &self.comparison else { return Ruling::WrongPerft };
        let games = self.games.as_ref().map(|games| Ruling::Games(games.verdict()));
        self.gate.rule(comparison.functional_change, comparison.speed, games)
    }

    pub(super) fn passed(&self) -> bool {
        self.gate.passes(self.ruling())
    }

    /// The verdict on speed.
    pub(super) fn pace(&self) -> Pace {
        let speed = self.comparison.as_ref().map_or(Ratio::UNKNOWN, |it| it.speed);
        speed.pace(self.gate.max_slowdown)
    }

    pub(super) fn verdict(&self) -> &'static str {
        match self.pace() {
            Pace::Same => "same",
            Pace::Slower => "slower",
            Pace::Faster => "faster",
            Pace::Inconclusive => "inconclusive",
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.are_identical {
            warnings.push("the two binaries are identical".to_owned());
        }
        let Some(comparison) = &self.comparison else { return warnings };
        let Pair { base, new } = comparison.deterministic;
        for (side, _) in [("BASE", base), ("NEW", new)].iter().filter(|(_, repeats)| !repeats) {
            warnings.push(format!(
                "{side} is not deterministic: the same search gave different nodes or moves; turn \
                 off its threads, book or randomness with --option"
            ));
        }
        if comparison.plies_short > 0 && self.work == Work::Search {
            warnings.push(format!(
                "to fit the time, the signature's depth is {} less than in `bench`; --depth sets it",
                comparison.plies_short
            ));
        }
        if 2 * comparison.shared_rounds > comparison.rounds {
            let why =
                "no core was free, so most rounds went by processor time, which sees no waits";
            warnings.push(why.to_owned());
        }
        match self.ruling() {
            Ruling::Games(None) => warnings.push("inconclusive: the games ran out".to_owned()),
            ruling if ruling.is_inconclusive() => warnings.push(
                "inconclusive: the time ran out; raise --time, or use a quieter machine".to_owned(),
            ),
            _ => {}
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GATE: Gate = Gate { max_slowdown: 0.01, expect_same: false, fail_on_inconclusive: false };

    fn passes(gate: Gate, changed: bool, [low, high]: [f64; 2], games: Option<Ruling>) -> bool {
        let mut speed = Ratio::UNKNOWN;
        (speed.low, speed.ratio, speed.high) = (low, f64::midpoint(low, high), high);
        gate.passes(gate.rule(Some(changed), speed, games))
    }

    #[test]
    fn an_unchanged_search_fails_only_if_it_is_slower_by_more_than_the_margin() {
        assert!(!passes(GATE, false, [0.97, 0.999], None));
        assert!(passes(GATE, false, [0.985, 0.999], None));
        assert!(passes(GATE, false, [0.9, 1.01], None));
        assert!(!passes(Gate { fail_on_inconclusive: true, ..GATE }, false, [0.9, 1.01], None));
    }

    #[test]
    fn games_decide_on_a_changed_search() {
        let [won, lost] = [Hypothesis::H1, Hypothesis::H0].map(|it| Some(Ruling::Games(Some(it))));
        assert!(passes(GATE, true, [0.5, 0.6], won));
        assert!(passes(GATE, true, [0.5, 0.6], None));
        assert!(!passes(GATE, true, [1.5, 1.6], lost));
        assert!(!passes(Gate { expect_same: true, ..GATE }, true, [1.5, 1.6], won));
    }
}
