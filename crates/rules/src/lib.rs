//! The FIDE Laws of Chess: outcomes, claims, dead positions and clocks.
