//! What the reports on speed have in common.

use minijinja::{Value, context};
use plyforge_speed::Pair;
use plyforge_stats::Ratio;
use regex_lite::Regex;

use crate::report::markdown::escape;
use crate::report::output::safe;
use crate::report::table::percent_change;

/// So many letters of a function's name fit beside its shares.
const NAME_WIDTH: usize = 64;

/// Changes of speed, from `first` to `last` steps.
#[derive(Debug)]
pub(crate) struct Axis {
    step: f64,
    first: i32,
    last: i32,
}

impl Axis {
    /// Room for every dot, and for as much of each whisker as leaves the dots apart.
    pub(crate) fn around(speeds: impl Iterator<Item = Ratio>, margin: f64) -> Self {
        let margin = margin.max(0.001);
        let (mut least, mut most) = (-1.5 * margin, 1.5 * margin);
        for Ratio { ratio, low, high, .. } in speeds {
            least = least.min(low.max(ratio - 0.1) - 1.0);
            most = most.max(high.min(ratio + 0.1) - 1.0);
        }
        let rough = (most - least) / 4.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        Self { step, first: (least / step).floor() as i32, last: (most / step).ceil() as i32 }
    }

    /// The way along it, in percent.
    pub(crate) fn place(&self, ratio: f64) -> f64 {
        let steps = (ratio - 1.0) / self.step - f64::from(self.first);
        let share = (steps / f64::from(self.last - self.first)).clamp(0.0, 1.0);
        (1000.0 * share).round() / 10.0
    }

    pub(crate) fn ticks(&self) -> Vec<Value> {
        let tick = |nth| {
            let change = f64::from(nth) * self.step;
            let label =
                if nth == 0 { "0".into() } else { format!("{:+}%", (100.0 * change) as f32) };
            context! { place => self.place(1.0 + change), label }
        };
        (self.first..=self.last).map(tick).collect()
    }
}

/// `-2.05% (-2.61% to -1.49%)`
pub(crate) fn change(Ratio { ratio, low, high }: Ratio) -> String {
    let interval = match [low, high].map(percent_change) {
        _ if high.is_infinite() => "no interval".to_owned(),
        [_, high] if low == 0.0 => format!("{high} at best"),
        [low, high] => format!("{low} to {high}"),
    };
    format!("{} ({interval})", percent_change(ratio))
}

/// A share as the user gave it.
pub(crate) fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share) as f32)
}

/// `NEW against BASE`, from their names as they were typed.
pub(crate) fn subject(names: Pair<&str>) -> String {
    let names = names.map(|name| safe(if name == "." { "the working tree" } else { name }));
    format!("{} against {}", names.new, names.base)
}

/// Where and when the measuring is done.
pub(crate) fn setting() -> String {
    let cpu = plyforge_system::cpu_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned());
    format!("{}, {}", safe(&cpu), jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M UTC"))
}

pub(crate) fn markdown_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| escape(cell.as_ref())).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// A long name loses its modules before it loses its end.
pub(crate) fn fitted(name: &str) -> String {
    let mut name = safe(name).into_owned();
    if name.len() > NAME_WIDTH {
        let modules = Regex::new(r"\b(?:[a-z_][a-z0-9_]*::)+").expect("the pattern is well formed");
        name = modules.replace_all(&name, "").into_owned();
    }
    console::truncate_str(&name, NAME_WIDTH, "…").into_owned()
}
