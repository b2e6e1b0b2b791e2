//! From what the tables store to the truth.
//!
//! To compress well, a table holds any value at all where a capture is best, and a DTZ table holds
//! one side to move. Neither knows of en passant or of the halfmove clock. So moves are played too.

use plyforge_movegen::{Move, PieceKind, Position};

use crate::table::Metric;
use crate::{Error, Tablebase, Wdl};

/// The plies without a capture or a pawn's move after which a draw may be claimed.
const FIFTY_MOVES: u32 = 100;

/// What the tables say of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// The result, given the position's halfmove clock.
    pub wdl: Wdl,
    /// The plies to the next capture, pawn move or mate: positive for the side that would win, and
    /// zero in a draw. Past 100, either it or a later stretch outlasts the 50-move rule.
    pub dtz: i32,
    /// Whether `dtz` may be a ply short, as some tables store it, and that ply would make it a draw.
    pub is_borderline: bool,
}

/// A legal move, and what it comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// The result for the mover, given the halfmove clock.
    pub wdl: Wdl,
    /// The DTZ of the position if it had no other move.
    pub dtz: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dtz {
    plies: i32,
    is_rounded: bool,
}

impl Tablebase {
    /// The result if the halfmove clock were zero. It needs no DTZ table.
    pub fn wdl(&self, position: &Position) -> Result<Wdl, Error> {
        if self.covers(position) { Ok(self.resolve(position)?.0) } else { Err(Error::Beyond) }
    }

    /// The result and the DTZ.
    pub fn probe(&self, position: &Position) -> Result<Probe, Error> {
        let (wdl, dtz) = (self.wdl(position)?, self.dtz(position)?);
        let clock = if position.is_checkmate() { 0 } else { position.halfmove_clock() };
        let is_tight = clock > 0 && clock.saturating_add(dtz.plies.unsigned_abs()) == FIFTY_MOVES;
        let wdl = given_clock(wdl, dtz.plies, clock);
        Ok(Probe { wdl, dtz: dtz.plies, is_borderline: is_tight && dtz.is_rounded })
    }

    /// The result given the halfmove clock, unless it is [borderline](Probe::is_borderline). It needs
    /// a DTZ table only for a win or a loss on a clock that has started.
    pub fn ruling(&self, position: &Position) -> Result<Option<Wdl>, Error> {
        match self.wdl(position)? {
            Wdl::Win | Wdl::Loss if position.halfmove_clock() > 0 => {
                let probe = self.probe(position)?;
                Ok((!probe.is_borderline).then_some(probe.wdl))
            }
            wdl => Ok(Some(wdl)),
        }
    }

    /// Every legal move, best first: a mate, the wins that zero soonest, the draws, and the losses
    /// that hold out longest. Always to play the first is to win what can be won.
    pub fn ranked_moves(&self, position: &Position) -> Result<Vec<RankedMove>, Error> {
        self.wdl(position)?;
        let rank = |mv| {
            let next = position.after(mv);
            let (wdl, dtz) = (-self.wdl(&next)?, self.dtz_by(&next)?.plies);
            Ok(RankedMove { mv, wdl: given_clock(wdl, dtz, position.halfmove_clock()), dtz })
        };
        let mut moves =
            position.legal_moves().into_iter().map(rank).collect::<Result<Vec<_>, _>>()?;
        moves.sort_by_key(|it| (-it.wdl, it.dtz, !position.after(it.mv).is_checkmate()));
        Ok(moves)
    }

    /// The result, and whether it is had by a capture in a way that the DTZ table may not know.
    fn resolve(&self, position: &Position) -> Result<(Wdl, bool), Error> {
        let moves = position.legal_moves();
        if moves.is_empty() || position.board().occupied().len() == 2 {
            return Ok((if position.is_check() { Wdl::Loss } else { Wdl::Draw }, true));
        }
        let (mut capture, mut en_passant) = (None, None);
        for mv in moves.iter().filter(|&&mv| position.is_capture(mv)) {
            let wdl = -self.resolve(&position.after(*mv))?.0;
            if wdl == Wdl::Win {
                return Ok((wdl, true));
            }
            let best = if mv.is_en_passant() { &mut en_passant } else { &mut capture };
            *best = Some(wdl).max(*best);
        }
        let is_forced = moves.iter().all(|&mv| position.is_capture(mv));
        let ask = || self.ask(position, Metric::Wdl, |table, file| table.wdl(file, position));
        let stored = if is_forced { None } else { Some(ask()?) };
        let best = capture.max(en_passant).max(stored).unwrap_or(Wdl::Draw);
        let wins_by_capture = best > Wdl::Draw && capture.max(en_passant) == Some(best);
        Ok((best, is_forced || wins_by_capture || en_passant > capture.max(stored)))
    }

    fn dtz(&self, position: &Position) -> Result<Dtz, Error> {
        let (wdl, by_capture) = self.resolve(position)?;
        let at_once = wdl.dtz_before_zeroing();
        if wdl == Wdl::Draw
            || by_capture
            || wdl > Wdl::Draw && self.pawn_move_gives(position, wdl)?
        {
            return Ok(Dtz { plies: at_once, is_rounded: false });
        }
        let stored =
            self.ask(position, Metric::Dtz, |table, file| table.dtz(file, position, wdl))?;
        if let Some(stored) = stored {
            let plies = at_once + at_once.signum() * stored.plies;
            return Ok(Dtz { plies, is_rounded: stored.is_rounded });
        }
        // The other side to move is stored. The lowest DTZ is the quickest win or the slowest loss.
        let mut best: Option<Dtz> = None;
        for mv in position.legal_moves() {
            let dtz = self.dtz_by(&position.after(mv))?;
            if dtz.plies.signum() == at_once.signum() {
                let is_rounded = dtz.is_rounded || best.is_some_and(|best| best.is_rounded);
                best =
                    Some(Dtz { plies: best.map_or(dtz, |best| best.min(dtz)).plies, is_rounded });
            }
        }
        Ok(best.unwrap_or(Dtz { plies: at_once, is_rounded: false }))
    }

    /// The DTZ that the side which has just moved had, by way of that move.
    fn dtz_by(&self, next: &Position) -> Result<Dtz, Error> {
        if next.halfmove_clock() == 0 || next.is_checkmate() {
            return Ok(Dtz {
                plies: (-self.resolve(next)?.0).dtz_before_zeroing(),
                is_rounded: false,
            });
        }
        let Dtz { plies, is_rounded } = self.dtz(next)?;
        Ok(Dtz { plies: -(plies + plies.signum()), is_rounded })
    }

    fn pawn_move_gives(&self, position: &Position, wdl: Wdl) -> Result<bool, Error> {
        for mv in position.legal_moves() {
            if mv.kind() == PieceKind::Pawn && -self.resolve(&position.after(mv))?.0 == wdl {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A win that does not zero the clock in time is cursed.
fn given_clock(wdl: Wdl, dtz: i32, clock: u32) -> Wdl {
    match wdl {
        _ if clock.saturating_add(dtz.unsigned_abs()) <= FIFTY_MOVES => wdl,
        Wdl::Win => Wdl::CursedWin,
        Wdl::Loss => Wdl::BlessedLoss,
        _ => wdl,
    }
}
