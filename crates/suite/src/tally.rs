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
        let mut stats = *stats;
        *self.field(&mut stats)
    }

    /// Sets how many leaves of this kind were counted.
    pub const fn set(self, stats: &mut Stats, leaves: u128) {
        *self.field(stats) = leaves;
    }

    const fn field(self, stats: &mut Stats) -> &mut u128 {
        match self {
            Self::Captures => &mut stats.captures,
            Self::EnPassant => &mut stats.en_passant,
            Self::Castles => &mut stats.castles,
            Self::Promotions => &mut stats.promotions,
            Self::Checks => &mut stats.checks,
            Self::DiscoveredChecks => &mut stats.discovered_checks,
            Self::DoubleChecks => &mut stats.double_checks,
            Self::Checkmates => &mut stats.checkmates,
        }
    }
}
