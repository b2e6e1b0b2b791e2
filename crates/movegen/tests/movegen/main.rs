//! Positions and moves against cozy-chess, and against cases whose answers are known.

mod cases;
mod oracle;
