//! The verdict as a page, with a plot of speed by position.

use minijinja::{Value, context};
use plyforge_speed::Measurement;
use plyforge_stats::Pace;

use super::findings::{POSITION_HEADINGS, Wording};
use crate::report::html;
use crate::report::speed::{Axis, change, percent};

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
        let [low, dot, high] = [speed.low, speed.ratio, speed.high].map(|ratio| axis.place(ratio));
        let is_bounded = speed.high.is_finite();
        context! { name, colour, is_bounded, low, dot, high, text => change(speed) }
    });
    context! {
        bars => bars.collect::<Vec<_>>(),
        ticks => axis.ticks(),
        band => [1.0 - margin, 1.0 + margin].map(|ratio| axis.place(ratio)),
        zero => axis.place(1.0),
        margin => percent(margin),
    }
}
