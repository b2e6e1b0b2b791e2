//! A match's result as a page.

use anyhow::Result;
use minijinja::{Value, context};
use plyforge_stats::Hypothesis;
use serde::Serialize;

use super::{Report, TOO_FEW, ratings};
use crate::report::html;
use crate::report::table::grouped;

const TEMPLATE: &str = include_str!("page.html");

/// The plot's edges, in the units of its SVG.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 880.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 280.0;

/// A row of a table that is also a bar chart.
#[derive(Serialize)]
struct Bar {
    label: String,
    count: String,
    percent: String,
    /// In percent of the longest.
    width: u64,
    class: &'static str,
}

impl Report {
    pub(super) fn html_page(&self) -> Result<String> {
        let names: Vec<_> =
            self.ratings.players().iter().map(|player| player.name.as_str()).collect();
        let title = if names.len() == 2 { names.join(" vs ") } else { "Tournament".to_owned() };
        let section = Value::from_safe_string(self.html_section()?);
        html::page(&title, "<h1>{{ title }}</h1>\n{{ section }}", context! { title, section })
    }

    /// All but the heading, for another report to hold.
    pub(crate) fn html_section(&self) -> Result<String> {
        let class =
            self.verdict().map(|verdict| if verdict == Hypothesis::H1 { "pass" } else { "fail" });
        let pair_names = ["0 points", "½ point", "1 point", "1½ points", "2 points"];
        let pair_classes = ["fail", "fail", "muted", "pass", "pass"];
        let pairs = self.figures.penta.iter().flatten().enumerate();
        let pairs = pairs.map(|(at, &count)| (pair_names[at].to_owned(), count, pair_classes[at]));
        let mut endings = Vec::from_iter(self.endings.iter().map(|(ending, &count)| {
            (ending.to_string(), count, if ending.is_fault() { "fail" } else { "accent" })
        }));
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.1));
        let ratings =
            (self.ratings.players().len() > 2).then(|| ratings::html_section(&self.ratings, 2));
        let values = context! {
            headline => self.headline(),
            class,
            first => self.ratings.players()[0].name,
            facts => self.facts(),
            too_few => self.figures.too_few_games.then_some(TOO_FEW),
            chart => self.chart(),
            ratings => ratings.transpose()?.map(Value::from_safe_string),
            pairs => bars(pairs.collect()),
            endings => bars(endings),
        };
        html::fragment(TEMPLATE, values)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let (figures, score) = (&self.figures, &self.score);
        let [wins, losses, draws] = [score.wins, score.losses, score.draws].map(grouped);
        let score = format!("{wins} won, {losses} lost, {draws} drawn ({:.1}%)", score.percent());
        let mut facts = vec![("Conditions", self.conditions.clone())];
        if self.ratings.players().len() == 2 {
            facts.extend([
                ("Games", score),
                ("Elo", format!("{:+.1} ± {:.1} (95%)", figures.elo, figures.elo_error)),
                ("nElo", format!("{:+.1} ± {:.1}", figures.nelo, figures.nelo_error)),
                ("LOS", format!("{:.1}%", 100.0 * figures.los)),
            ]);
        }
        let test = self.hypotheses().zip(figures.llr);
        facts.extend(test.map(|(test, llr)| ("SPRT", format!("{test}; LLR {llr:.2}"))));
        facts.extend((!self.finished).then(|| ("State", "interrupted".to_owned())));
        facts
    }

    fn chart(&self) -> Option<Value> {
        let [lower, upper] = self.figures.llr_bounds?;
        let ratios = || self.llr_path.iter().map(|point| point.1);
        let [low, high] = [ratios().fold(lower, f64::min), ratios().fold(upper, f64::max)];
        let (low, high, games) =
            (low - 0.08 * (high - low), high + 0.08 * (high - low), self.games.max(2));
        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let x = |played: u64| tenths(LEFT + (RIGHT - LEFT) * played as f64 / games as f64);
        let y = |llr: f64| tenths(BOTTOM - (BOTTOM - TOP) * (llr - low) / (high - low));
        let points: Vec<_> =
            self.llr_path.iter().map(|&(played, llr)| (x(played), y(llr))).collect();
        let levels =
            [(upper, "pass", "accept H1"), (0.0, "muted", ""), (lower, "fail", "accept H0")];
        let ticks = (0..=games).step_by(round_step(games) as usize);
        Some(context! {
            left => LEFT, right => RIGHT, bottom => BOTTOM,
            points,
            levels => levels.map(|(llr, class, words)| (y(llr), format!("{llr:.2}"), class, words)),
            ticks => ticks.map(|played| (x(played), grouped(played))).collect::<Vec<_>>(),
        })
    }
}

/// One, two or five times a power of ten, such that at most eight steps cover `range`.
fn round_step(range: u64) -> u64 {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|step| range / step <= 8).unwrap_or(range)
}

fn bars(rows: Vec<(String, u64, &'static str)>) -> Vec<Bar> {
    let counts = || rows.iter().map(|row| row.1);
    let (total, most) = (counts().sum::<u64>().max(1), counts().fold(1, u64::max));
    let bar = |(label, count, class)| Bar {
        label,
        count: grouped(count),
        percent: format!("{:.1}%", 100.0 * count as f64 / total as f64),
        width: u64::div_ceil(100 * count, most),
        class,
    };
    rows.into_iter().map(bar).collect()
}
