//! Durations such as `500ms`.
