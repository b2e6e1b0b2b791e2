//! Standard output, warnings and JSON.
