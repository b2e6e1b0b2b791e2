//! Durations such as `500ms`.

use std::time::Duration;

/// Reads a flag's value: `#[arg(value_parser = duration::parse)]`.
pub(crate) fn parse(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text.trim()) {
        Ok(Duration::ZERO) => Err("the duration must be above zero".into()),
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err("the longest duration is 365 days (`m` is minutes, `M` is months)".into()),
        Err(_) => Err("a duration is a number and a unit, such as 500ms, 10s or 2m".into()),
    }
}

/// Keeps every deadline within what a clock can hold.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_size() {
        for (text, ms) in [("500ms", 500), ("10s", 10_000), ("1.5s", 1500), ("2m", 120_000)] {
            assert_eq!(parse(text), Ok(Duration::from_millis(ms)));
        }
        for text in ["", "10", "0s", "-1s", "fast", "400days", "99999999999999999999s"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
