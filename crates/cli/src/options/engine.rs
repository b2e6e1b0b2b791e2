//! The flags that start an engine.
