//! The scales on which a difference in strength is told.

use std::f64::consts::LN_10;

/// Normalised Elo for each standard deviation by which a game's mean score exceeds one half.
pub(crate) const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;

/// Elo for each unit of natural log odds.
pub(crate) const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;

/// Half the width of a 95% interval, in standard errors.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The score is clamped, so that a clean sweep is about 1200 Elo and not infinite.
pub(crate) fn elo_of_score(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln()
}

pub(crate) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOG_ODDS).exp())
}
