//! Foreseeing that a ply has too many distinct positions, without finding them.
//!
//! However they are chosen, `n` independent draws from `N` things are expected to repeat about
//! `n² / 2N` times or more. So random games that seldom meet show that a ply is large.

use fastrand::Rng;
use plyforge_movegen::Position;

/// So many games are played that a ply of just the limit would give this many repeats.
const REPEATS_AT_LIMIT: f64 = 128.0;

/// The chance of fewer than half of this many expected repeats is below one in a million.
const FEWEST_EXPECTED: f64 = 80.0;

/// Under this limit the formula fails, as the draws are much of the ply; but the walk is short.
const SMALLEST_LIMIT: usize = 100_000;

/// A look ahead for a walk that keeps each ply's distinct positions, up to a limit.
///
/// It sees a ply that is several times too large, and says nothing of one near the limit.
#[derive(Debug)]
pub struct Forecast {
    limit: f64,
    is_due: bool,
}

impl Forecast {
    /// For at most `limit` positions in a ply.
    pub fn new(limit: usize) -> Self {
        Self { limit: limit as f64, is_due: limit >= SMALLEST_LIMIT }
    }

    /// How far below `parents`, within `plies`, the limit is surely passed.
    ///
    /// Ask at each ply. It looks only once: as soon as that costs no more than the walk has.
    pub fn first_ply_over<Parent>(
        &mut self,
        parents: impl Iterator<Item = Parent> + Clone,
        position_of: impl Fn(Parent) -> Position,
        plies: u32,
    ) -> Option<u32> {
        let (count, known) =
            ((2.0 * self.limit * REPEATS_AT_LIMIT).sqrt(), parents.clone().count());
        if !self.is_due || plies == 0 || (known as f64) < count / 4.0 {
            return None;
        }
        self.is_due = false;
        let mut rng = Rng::with_seed(1);
        let starts = (0..count as usize).filter_map(|_| parents.clone().nth(rng.usize(..known)));
        let mut games: Vec<_> = starts.map(position_of).collect();
        (1..=plies).find(|_| {
            games.retain_mut(|game| play_at_random(game, &mut rng));
            let expected = (games.len() as f64).powi(2) / (2.0 * self.limit);
            expected >= FEWEST_EXPECTED && (repeats(&games) as f64) < expected / 2.0
        })
    }
}

/// Says whether there was a move.
fn play_at_random(position: &mut Position, rng: &mut Rng) -> bool {
    let played = rng.choice(&position.legal_moves()[..]).map(|&mv| *position = position.after(mv));
    played.is_some()
}

fn repeats(games: &[Position]) -> usize {
    let mut keys: Vec<_> = games.iter().map(Position::key).collect();
    keys.sort_unstable();
    keys.dedup();
    games.len() - keys.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the start, plies 4 to 7 have 72,078, 822,518, 9,417,681 and 96,400,068 positions.
    #[test]
    fn a_ply_that_fits_is_never_called_too_large() {
        let first_over = |limit| {
            let parents = std::iter::repeat_n(Position::START, 100_000);
            Forecast::new(limit).first_ply_over(parents, |start| start, 7)
        };
        assert_eq!(first_over(100_000), Some(5));
        assert_eq!(first_over(822_518), Some(6));
        assert_eq!(first_over(96_400_068), None);
    }

    #[test]
    fn games_that_end_show_nothing() {
        let mate = Position::from_fen("k7/1Q6/1K6/8/8/8/8/8 b - - 0 1", false).unwrap();
        let parents = std::iter::repeat_n(mate, 100_000);
        assert_eq!(Forecast::new(100_000).first_ply_over(parents, |mate| mate, 3), None);
    }
}
