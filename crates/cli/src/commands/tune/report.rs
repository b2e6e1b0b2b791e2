//! A tune's result as text and as a page.

use std::fmt;

use minijinja::{Value, context};
use plyforge_tune::{Outcome, TuneResult, TunedParameter};
use serde::Serialize;

use crate::commands::matches;
use crate::report::html;
use crate::report::output::{bold, quote, safe};
use crate::report::table::{Left, Right, Table, counted, grouped};

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub(super) struct Report(pub(super) TuneResult);

/// A path's plot, in the units of its SVG.
const WIDTH: f64 = 360.0;
const HEIGHT: f64 = 140.0;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns =
            [("parameter", Left), ("start", Right), ("value", Right), ("range", Right), ("", Left)];
        let mut table = Table::new(columns);
        for it @ TunedParameter { start, value, min, max, .. } in &self.0.parameters {
            let range = format!("{min} to {max}");
            table.row([&safe(&it.name) as &dyn fmt::Display, start, value, &range, &remarks(it)]);
        }
        write!(f, "{table}")?;
        if self.0.outcome != Outcome::Unchanged {
            write!(f, "\n{}\n{}\n", self.value_lines(), self.option_flags())?;
        }
        writeln!(f)?;
        self.test().map_or(Ok(()), |test| test.fmt(f))?;
        writeln!(f, "{}", bold(self.headline()))
    }
}

impl Report {
    pub(super) fn html_page(&self) -> anyhow::Result<String> {
        let result = &self.0;
        let class = match result.outcome {
            Outcome::Gain => "pass",
            Outcome::Unfinished => "",
            _ => "fail",
        };
        let test = self.test().map(|test| test.html_section()).transpose()?;
        let values = context! {
            headline => self.headline(),
            class,
            facts => [
                ("Conditions", result.conditions.clone()),
                ("Tuning", format!("{} by {}'s formulas", counted(result.games, "game"), result.method)),
                ("Seed", result.seed.to_string()),
            ],
            lines => self.value_lines(),
            flags => self.option_flags(),
            width => WIDTH, height => HEIGHT,
            games => grouped(result.games_planned),
            plots => result.parameters.iter().map(|it| self.plot(it)).collect::<Vec<_>>(),
            test => test.map(Value::from_safe_string),
        };
        html::page("Tune", include_str!("page.html"), values)
    }

    /// The result in a sentence or two.
    fn headline(&self) -> String {
        let TuneResult { outcome, games, games_planned, test, .. } = &self.0;
        let Some(test) = test else {
            return match outcome {
                Outcome::Unchanged => "No gain: every value ended where it began.".into(),
                _ => format!(
                    "Stopped after {} of {} games: these values are untested.",
                    grouped(games),
                    grouped(games_planned)
                ),
            };
        };
        let (figures, games) = (&test.figures, counted(test.games, "game"));
        let estimate = match figures.too_few_games {
            true => games,
            false => format!("{:+.1} +/- {:.1} Elo in {games}", figures.elo, figures.elo_error),
        };
        match outcome {
            Outcome::Gain => {
                format!("A gain: the tuned values beat the starting ones ({estimate}).")
            }
            Outcome::NoGain => format!("No gain was shown ({estimate}): keep the starting values."),
            Outcome::Undecided => {
                format!("No gain was shown: the test ended undecided ({estimate}).")
            }
            _ => format!("Stopped during the test ({estimate}): these values are unproven."),
        }
    }

    fn test(&self) -> Option<matches::Report> {
        self.0.test.clone().filter(|test| test.games > 0).map(matches::Report)
    }

    /// As OpenBench gives them, and as a parameter file may hold them.
    fn value_lines(&self) -> String {
        let line = |TunedParameter { name, value, .. }: &TunedParameter| match safe(name) {
            name if name.contains([',', '"']) => {
                format!("\"{}\", {value}\n", name.replace('"', "\"\""))
            }
            name => format!("{name}, {value}\n"),
        };
        self.0.parameters.iter().map(line).collect()
    }

    fn option_flags(&self) -> String {
        let flag = |it: &TunedParameter| format!("option.{}={}", quote(&it.name), it.value);
        self.0.parameters.iter().map(flag).collect::<Vec<_>>().join(" ")
    }

    /// The path, over the band in which chance alone would have left it.
    fn plot(&self, parameter: &TunedParameter) -> Value {
        let &TunedParameter { start, value, min, max, noise, .. } = parameter;
        let band = [(start - noise).max(min), (start + noise).min(max)];
        let shown = || parameter.path.iter().map(|point| point.1).chain(band).chain([value]);
        let [low, high] = [shown().fold(start, f64::min), shown().fold(start, f64::max)];
        let margin = if high > low { 0.08 * (high - low) } else { 1.0 };
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let x = |games: u64| tenths(WIDTH * games as f64 / self.0.games_planned as f64);
        let y = |value: f64| tenths(HEIGHT * (high + margin - value) / (high - low + 2.0 * margin));
        let level = |value: f64| (y(value), value.to_string());
        let bounds =
            [min, max].into_iter().filter(|bound| (low - margin..=high + margin).contains(bound));
        context! {
            name => parameter.name,
            range => format!("{min} to {max}"),
            remarks => remarks(parameter),
            colour => if parameter.within_noise { "muted" } else { "accent" },
            start => level(start),
            value => level(value),
            band => band.map(y),
            bounds => bounds.map(y).collect::<Vec<_>>(),
            points => parameter.path.iter().map(|&(games, value)| (x(games), y(value))).collect::<Vec<_>>(),
        }
    }
}

fn remarks(parameter: &TunedParameter) -> &'static str {
    match (parameter.within_noise, parameter.at_bound) {
        (true, true) => "within noise, at a bound",
        (true, false) => "within noise",
        (false, true) => "at a bound",
        (false, false) => "",
    }
}
