//! Learning from a generator which moves it knows, by having it make them.
//!
//! Most engines pass over a move that is not in their list, and count the position before it.

use plyforge_movegen::UciMove;

use super::Examiner;
use crate::error::Result;
use crate::fault::{Fault, Flaw};
use crate::{Query, explain};

impl Examiner<'_> {
    /// Names the wrong moves behind a bare total, if those that can be found account for it.
    pub(crate) fn identify(&mut self, fault: &mut Fault) -> Result<()> {
        let (query, position) = (&fault.query, fault.query.end());
        let mut flaws = Vec::new();
        if fault.surplus() < 0 {
            for mv in position.legal_moves() {
                flaws.extend(self.ignores(query, position.uci(mv))?.then_some(Flaw::Missing(mv)));
            }
        } else {
            for mv in explain::near_misses(&position) {
                flaws.extend((!self.ignores(query, mv)?).then_some(Flaw::Extra(mv)));
            }
        }
        if flaws.len() as u128 == fault.surplus().unsigned_abs() {
            fault.flaws = flaws;
        }
        Ok(())
    }

    /// Whether the generator passes over the last move of `query`.
    pub(crate) fn ignores_last_move(&mut self, query: &Query) -> Result<bool> {
        let Some(last) = query.uci_moves().last() else { return Ok(false) };
        self.ignores(&query.prefix(query.moves.len() - 1), last)
    }

    /// Whether the counts after `mv` are those before it. At an even depth they often are anyway.
    fn ignores(&mut self, query: &Query, mv: UciMove) -> Result<bool> {
        let position = query.end();
        let after = position.find_uci(mv).map(|mv| position.after(mv));
        let mut is_told_apart = after.is_none();
        for depth in [1, 3] {
            let (query, nodes) = (query.at_depth(depth), self.counter.count(&position, depth)?);
            let mut total = |more| -> Result<_> {
                let patience = self.prepare(nodes)?;
                Ok(self.generator.ask_after(&query, more, patience)?.ok().map(|count| count.total))
            };
            let (without, with) = (total(None)?, total(Some(mv))?);
            if with != without {
                return Ok(false);
            }
            if let Some(after) = &after {
                is_told_apart |= with != Some(self.counter.count(after, depth)?);
            }
        }
        Ok(is_told_apart)
    }
}
