//! `-rounds`, `-games` and `-tournament`.

use anyhow::{Context, Result, ensure};
use plyforge_tournament::Schedule;

/// The flags that shape the schedule.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Length {
    pub(super) rounds: Option<u32>,
    pub(super) games: Option<u32>,
    pub(super) is_gauntlet: bool,
    pub(super) seeds: Option<usize>,
    pub(super) keeps_colors: bool,
    pub(super) is_reversed: bool,
}

/// As good as no end, for a match that its SPRT will stop.
const SPRT_ROUNDS: u32 = 500_000;

impl Length {
    pub(super) fn schedule(self, players: usize, has_sprt: bool) -> Result<Schedule> {
        let (rounds, games) = match self.games.unwrap_or(2) {
            games @ ..=2 => (self.rounds.unwrap_or(if has_sprt { SPRT_ROUNDS } else { 2 }), games),
            // As in cutechess, where `-games 100` is a match of 100 games.
            games => {
                let total = games.checked_mul(self.rounds.unwrap_or(1));
                let total = total.context("-games: that is too many")?;
                if total % 2 == 0 { (total / 2, 2) } else { (total, 1) }
            }
        };
        let seeds = self.seeds.unwrap_or(1);
        ensure!(self.is_gauntlet || self.seeds.is_none(), "-seeds needs -tournament gauntlet");
        ensure!(seeds <= players, "-seeds {seeds}: there are only {players} engines");
        let seeds = if self.is_gauntlet { seeds } else { players };
        let mut schedule = Schedule::gauntlet(players, seeds, rounds);
        schedule.games_per_encounter = games as u8;
        schedule.swaps_colors = !self.keeps_colors;
        schedule.is_reversed = self.is_reversed;
        Ok(schedule)
    }
}
