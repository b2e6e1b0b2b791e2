//! The verdict as a page, with a plot of speed by position.

use minijinja::{Value, context};
use plyforge_speed::Measurement;
use plyforge_stats::{Pace, Ratio};

use super::findings::{self, POSITION_HEADINGS, Wording};
use crate::report::html;

pub(super) fn page(wording: &Wording<'_>) -> anyhow::Result<String> {
    let games = wording.games.map(|games| games.html_section()).transpose()?;
    let values = context! {
        plot => wording.measurement.map(|measurement| plot(measurement, wording.margin)),
        headings => POSITION_HEADINGS,
        games => games.map(Value::from_safe_string),
        ..Value::from_serialize(wording)
    };
    html::page(&format!("Comparison: {}", wording.headline), include_str!("page.html"), values)
}

/// A dot and a whisker for the whole suite, and then for each timed position.
fn plot(measurement: &Measurement, margin: f64) -> Value {
    let timed = measurement.positions.iter().filter_map(|it| Some((it.name.as_str(), it.speed?)));
    let speeds: Vec<_> = [("All positions", measurement.speed)].into_iter().chain(timed).collect();
    let axis = Axis::around(speeds.iter().map(|&(_, speed)| speed), margin);
    let bars = speeds.iter().map(|&(name, speed)| {
        let colour = match speed.pace(margin) {
            Pace::Slower => "fail",
            Pace::Faster => "pass",
            Pace::Same | Pace::Inconclusive => "accent",
        };
        let [low, dot, high] = [speed.low, speed.ratio, speed.high].map(|ratio| axis.x(ratio));
        let is_bounded = speed.high.is_finite();
        context! { name, colour, is_bounded, low, dot, high, text => findings::speed(speed) }
    });
    context! {
        bars => bars.collect::<Vec<_>>(),
        ticks => axis.ticks(),
        band => [1.0 - margin, 1.0 + margin].map(|ratio| axis.x(ratio)),
        zero => axis.x(1.0),
        margin => findings::percent(margin),
    }
}

/// Changes of speed, from `first` to `last` steps.
#[derive(Debug)]
struct Axis {
    step: f64,
    first: i32,
    last: i32,
}

impl Axis {
    /// Room for every dot, and for as much of each whisker as leaves the dots apart.
    fn around(speeds: impl Iterator<Item = Ratio>, margin: f64) -> Self {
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
    fn x(&self, ratio: f64) -> f64 {
        let steps = (ratio - 1.0) / self.step - f64::from(self.first);
        let share = (steps / f64::from(self.last - self.first)).clamp(0.0, 1.0);
        (1000.0 * share).round() / 10.0
    }

    fn ticks(&self) -> Vec<Value> {
        let tick = |nth| {
            let change = f64::from(nth) * self.step;
            let label =
                if nth == 0 { "0".into() } else { format!("{:+}%", (100.0 * change) as f32) };
            context! { x => self.x(1.0 + change), label }
        };
        (self.first..=self.last).map(tick).collect()
    }
}
