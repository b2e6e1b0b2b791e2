//! Learning from a generator which moves it knows, by having it make them.
//!
//! Most engines pass over a move that is not in their list, and count the position before it.

use std::time::Instant;

use plyforge_movegen::{Position, Square, UciMove};

use super::Examiner;
use crate::error::Result;
use crate::fault::{Fault, Flaw};
use crate::{Query, explain};

impl Examiner<'_> {
    /// Names the wrong moves behind a bare total, if those that can be found account for it.
    pub(crate) fn identify(&mut self, fault: &mut Fault, until: Instant) -> Result<()> {
        let (position, is_short) = (fault.query.end(), fault.surplus() < 0);
        let wrong = usize::try_from(fault.surplus().unsigned_abs()).unwrap_or(usize::MAX);
        let rounds = if is_short {
            vec![
                position
                    .legal_moves()
                    .into_iter()
                    .map(|mv| (position.uci(mv), Flaw::Missing(mv)))
                    .collect(),
            ]
        } else {
            let extra = |moves: Vec<_>| {
                moves.into_iter().map(|mv| (mv, Flaw::Extra(mv))).collect::<Vec<_>>()
            };
            vec![extra(explain::near_misses(&position)), extra(illegal_moves(&position))]
        };
        for candidates in rounds {
            let mut flaws = Vec::new();
            for (mv, flaw) in candidates {
                flaws.extend((self.ignores(&fault.query, mv)? == is_short).then_some(flaw));
                // One that makes whatever it is sent tells nothing.
                if flaws.len() > wrong || Instant::now() > until {
                    return Ok(());
                }
            }
            if flaws.len() == wrong {
                fault.flaws = flaws;
                break;
            }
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
            let mut count = |more| -> Result<_> {
                let patience = self.prepare(nodes)?;
                Ok(self.generator.ask_after(&query, more, patience)?.ok())
            };
            let (without, with) = (count(None)?, count(Some(mv))?);
            if with != without {
                return Ok(false);
            }
            if let Some((after, count)) = after.zip(with) {
                is_told_apart |=
                    count.moves.is_some() || count.total != self.counter.count(&after, depth)?;
            }
        }
        Ok(is_told_apart)
    }
}

/// Every piece of the side to move, to every square that it may not go to.
fn illegal_moves(position: &Position) -> Vec<UciMove> {
    let pieces = position.board().by_color(position.side_to_move()).into_iter();
    let moves = pieces.flat_map(|from| Square::ALL.map(|to| UciMove { from, to, promotion: None }));
    moves.filter(|&mv| mv.from != mv.to && position.find_uci(mv).is_none()).collect()
}
