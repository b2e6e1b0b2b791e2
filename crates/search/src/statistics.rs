/// Counts that show how well a search is working. Those of several searches may be added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Moves made.
    pub nodes: u64,
    /// Those of them that the quiescence search made.
    pub quiescence_nodes: u64,
    /// Positions looked up in the transposition table.
    pub table_probes: u64,
    /// Those that were found.
    pub table_hits: u64,
    /// Nodes of the main search at which a move reached beta.
    pub cutoffs: u64,
    /// Those at which the first move did.
    pub first_move_cutoffs: u64,
    /// The nodes of the last whole iteration.
    pub last_iteration_nodes: u64,
    /// Those of the one before. The ratio of the two is the effective branching factor.
    pub previous_iteration_nodes: u64,
}

impl Statistics {
    /// Each count with the name of its field.
    pub fn named_counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        [
            ("nodes", self.nodes),
            ("quiescence_nodes", self.quiescence_nodes),
            ("table_probes", self.table_probes),
            ("table_hits", self.table_hits),
            ("cutoffs", self.cutoffs),
            ("first_move_cutoffs", self.first_move_cutoffs),
            ("last_iteration_nodes", self.last_iteration_nodes),
            ("previous_iteration_nodes", self.previous_iteration_nodes),
        ]
        .into_iter()
    }
}

/// Where a search records its statistics. It is compiled once for each recorder, so the copy that
/// records into `()` has no trace of them.
pub(crate) trait Recorder: Default {
    fn record(&mut self, update: impl FnOnce(&mut Statistics));
    fn statistics(&self) -> Option<Statistics>;
}

impl Recorder for () {
    #[inline(always)]
    fn record(&mut self, _: impl FnOnce(&mut Statistics)) {}

    fn statistics(&self) -> Option<Statistics> {
        None
    }
}

impl Recorder for Statistics {
    #[inline(always)]
    fn record(&mut self, update: impl FnOnce(&mut Statistics)) {
        update(self);
    }

    fn statistics(&self) -> Option<Statistics> {
        Some(*self)
    }
}
