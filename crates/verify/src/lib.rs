//! Finds, shrinks and explains the faults in a chess move generator.
