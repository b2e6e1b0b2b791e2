//! Checked positions and legal move generation for chess and Chess960.
