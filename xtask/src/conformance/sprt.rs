//! `plyforge elo` against figures that fishtest computed.

use std::fs;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::Context;
use crate::process::Run;

const TOLERANCE: f64 = 1e-6;

/// Where each figure stands in a vector, and in our report.
const FIGURES: [(&str, &str); 8] = [
    ("/llr", "/llr"),
    ("/elo", "/elo"),
    ("/elo_err95", "/elo_error"),
    ("/elo_ci95/0", "/elo_interval/0"),
    ("/elo_ci95/1", "/elo_interval/1"),
    ("/nelo", "/nelo"),
    ("/nelo_err95", "/nelo_error"),
    ("/los", "/los"),
];

pub(super) fn run(context: &Context) -> Result<()> {
    let path = context.dir.join("stats/sprt-vectors.json");
    let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let file: Value = serde_json::from_slice(&text)?;
    let vectors = file["cases"].as_array().filter(|cases| !cases.is_empty());
    let vectors = vectors.context("the file holds no cases")?;
    let mut widest = 0.0_f64;
    for vector in vectors {
        widest = widest.max(gap(context, vector).with_context(|| vector["name"].to_string())?);
    }
    println!("{} vectors agree; the widest gap is {widest:.1e}", vectors.len());
    Ok(())
}

fn gap(context: &Context, vector: &Value) -> Result<f64> {
    let counts =
        || context.product.command(["elo", "--json", "--penta", &vector["penta"].to_string()]);
    let mut tested = counts();
    tested.args(["--elo0", &vector["elo0"].to_string(), "--elo1", &vector["elo1"].to_string()]);
    tested.args(["--model", vector["model"].as_str().context("it names no model")?]);
    // Bounds that have no answer must be refused, and the other figures still stand.
    let has_llr = !vector["llr"].is_null();
    let report: Value = if has_llr {
        tested.json()?
    } else {
        tested.exits_with(&[2]).and_then(|_| counts().json())?
    };

    let mut widest = 0.0_f64;
    for (theirs, ours) in FIGURES.into_iter().skip(usize::from(!has_llr)) {
        let figure = |of: &Value, at| of.pointer(at)?.as_f64();
        let (expected, actual) = figure(vector, theirs).zip(figure(&report, ours)).context(ours)?;
        ensure!((actual - expected).abs() <= TOLERANCE, "{ours} is {actual}, not {expected}");
        widest = widest.max((actual - expected).abs());
    }
    Ok(widest)
}
