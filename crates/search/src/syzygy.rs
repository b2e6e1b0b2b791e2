//! Syzygy tablebases: DTZ chooses the moves at the root, and WDL ends the search below it.

use std::collections::HashSet;
use std::sync::Arc;

use plyforge_tablebase::{Error, RankedMove, Tablebase, Wdl};

use crate::params::LATEST_SAFE_ZEROING;
use crate::{Request, Score};

impl Request {
    /// Has the search use these tables. Call it once the position and [`Self::moves`] are set.
    ///
    /// If they hold the position, the search chooses among the moves that keep its result, and
    /// reports that result unless it finds a mate. After an error, it still probes below the root.
    pub fn use_tablebase(&mut self, tablebase: &Arc<Tablebase>) -> Result<(), Error> {
        self.tablebase = Some(Arc::clone(tablebase));
        if !tablebase.covers(&self.position) {
            return Ok(());
        }
        let (mut ranked, allowed) = (tablebase.ranked_moves(&self.position)?, self.root_moves());
        ranked.retain(|each| allowed.contains(&each.mv));
        let Some(&best) = ranked.first() else { return Ok(()) };
        ranked.retain(|each| self.is_as_good(each, &best));
        self.moves = ranked.iter().map(|each| each.mv).collect();
        // Below such a root, every line would score alike, and the search could not choose.
        (self.tablebase, self.root_score) = (None, Some(Score::of_tablebase(best.wdl, 0)));
        Ok(())
    }

    /// The quickest way to a capture is often a poor way to mate, so any win will do while there is
    /// time to spare and play is not going round in circles.
    fn is_as_good(&self, each: &RankedMove, best: &RankedMove) -> bool {
        let zeroes_by = self.position.halfmove_clock().saturating_add(each.dtz.unsigned_abs());
        let may_dawdle = each.wdl == Wdl::Win && zeroes_by <= LATEST_SAFE_ZEROING;
        each.wdl == best.wdl && (each.dtz == best.dtz || may_dawdle && !self.has_repeated())
    }

    fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        !self.earlier_keys.iter().all(|&key| seen.insert(key))
    }
}
