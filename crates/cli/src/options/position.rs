//! The flags that name a position.
