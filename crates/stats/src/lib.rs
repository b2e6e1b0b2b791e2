//! Elo estimates and sequential tests for paired games.
