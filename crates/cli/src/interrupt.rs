//! Ctrl-C and other requests to stop.
