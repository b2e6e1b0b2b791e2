use plyforge_perft::Stats;

/// A kind of leaf that a breakdown counts, by the move that led to it.
///
/// ```
/// use plyforge_suite::Tally;
///
/// assert_eq!(Tally::named("en_passant"), Some(Tally::EnPassant));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tally {
    /// See [`Stats::captures`].
    Captures,
    /// See [`Stats::en_passant`].
    EnPassant,
    /// See [`Stats::castles`].
    Castles,
    /// See [`Stats::promotions`].
    Promotions,
    /// See [`Stats::checks`].
    Checks,
    /// See [`Stats::discovered_checks`].
    DiscoveredChecks,
    /// See [`Stats::double_checks`].
    DoubleChecks,
    /// See [`Stats::checkmates`].
    Checkmates,
}

impl Tally {
    /// Every kind, in the order of the published tables.
    pub const ALL: &[Self] = &[
        Self::Captures,
        Self::EnPassant,
        Self::Castles,
        Self::Promotions,
        Self::Checks,
        Self::DiscoveredChecks,
        Self::DoubleChecks,
        Self::Checkmates,
    ];

    /// The kind that has this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tally| tally.name() == name)
    }

    /// Its key in YAML and JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Captures => "captures",
            Self::EnPassant => "en_passant",
            Self::Castles => "castles",
            Self::Promotions => "promotions",
            Self::Checks => "checks",
            Self::DiscoveredChecks => "discovered_checks",
            Self::DoubleChecks => "double_checks",
            Self::Checkmates => "checkmates",
        }
    }

    /// How many leaves of this kind were counted.
    pub const fn of(self, stats: &Stats) -> u128 {
        match self {
            Self::Captures => stats.captures,
            Self::EnPassant => stats.en_passant,
            Self::Castles => stats.castles,
            Self::Promotions => stats.promotions,
            Self::Checks => stats.checks,
            Self::DiscoveredChecks => stats.discovered_checks,
            Self::DoubleChecks => stats.double_checks,
            Self::Checkmates => stats.checkmates,
        }
    }
}
