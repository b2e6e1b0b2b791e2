/// The leaves of a tree, classed by the move that led to each, as in the published tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// All the leaves.
    pub nodes: u128,
    /// Captures, en passant among them.
    pub captures: u128,
    /// Captures en passant.
    pub en_passant: u128,
    /// Castling moves.
    pub castles: u128,
    /// Promotions, each piece counted.
    pub promotions: u128,
    /// Checks of every kind, mates among them.
    pub checks: u128,
    /// Single checks by a piece that did not move, mates aside.
    pub discovered_checks: u128,
    /// Checks by two pieces or more, mates aside.
    pub double_checks: u128,
    /// Mates.
    pub checkmates: u128,
}
