//! Ratings for several players: the maximum-likelihood fit of the logistic model.

use crate::Counts;
use crate::scale::{ELO_PER_LOG_ODDS, Z_95, score_of_elo};

/// The most players that [`rate`] takes: its time grows with the cube of their number.
pub const MAX_PLAYERS: usize = 500;

/// The games between two players, who are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encounter {
    /// The two players.
    pub players: [usize; 2],
    /// The first one's results.
    pub counts: Counts,
}

/// A player's strength against an anchor's, or the mean of the rated players.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The difference in logistic Elo.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
}

/// There are more than [`MAX_PLAYERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rating list holds at most {MAX_PLAYERS} players")]
pub struct TooManyPlayers;

/// Rates every player up to the highest-numbered one.
///
/// A finite rating needs points both won and lost, so only the largest group that is linked in
/// both directions is rated; the other players get `None`. The errors come from the observed
/// spread of the results, so draws and paired openings narrow them. Ratings and errors are
/// counted from the player `anchor` if that one is rated, and otherwise from the mean.
///
/// ```
/// use plyforge_stats::{Counts, Encounter, rate};
///
/// let ratings = rate(&[
///     Encounter { players: [0, 1], counts: Counts::Games([10, 30, 60]) },
///     Encounter { players: [1, 2], counts: Counts::Games([0, 0, 4]) },
/// ], None)?;
/// assert_eq!(ratings[0].map(|rating| rating.elo.round()), Some(95.0));
/// assert_eq!(ratings[2], None);
/// # Ok::<(), plyforge_stats::TooManyPlayers>(())
/// ```
pub fn rate(
    encounters: &[Encounter],
    anchor: Option<usize>,
) -> Result<Vec<Option<Rating>>, TooManyPlayers> {
    let players = match encounters.iter().flat_map(|encounter| encounter.players).max() {
        None => return Ok(Vec::new()),
        Some(MAX_PLAYERS..) => return Err(TooManyPlayers),
        Some(last) => last + 1,
    };
    let group = largest_linked_group(players, encounters);
    let within_group = encounters.iter().filter_map(|encounter| {
        let [first, second] = encounter.players.map(|player| group.binary_search(&player).ok());
        Some(Encounter { players: [first?, second?], ..*encounter })
    });
    let mut ratings = vec![None; players];
    if group.len() > 1 {
        let anchor = anchor.and_then(|player| group.binary_search(&player).ok());
        let fitted = fit(group.len(), &within_group.collect::<Vec<_>>(), anchor);
        group.iter().zip(fitted).for_each(|(&player, rating)| ratings[player] = Some(rating));
    }
    Ok(ratings)
}

type Matrix = Vec<Vec<f64>>;

/// The largest set in which a chain of points taken leads from each player to each other.
fn largest_linked_group(players: usize, encounters: &[Encounter]) -> Vec<usize> {
    let mut reaches = vec![vec![false; players]; players];
    for &Encounter { players: [first, second], counts } in encounters {
        reaches[first][second] |= counts.points() > 0.0;
        reaches[second][first] |= counts.points() < counts.games() as f64;
    }
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, onward)| *reached |= onward);
        }
    }
    let group_of = |one: usize| -> Vec<usize> {
        (0..players).filter(|&other| reaches[one][other] && reaches[other][one]).collect()
    };
    (0..players).rev().map(group_of).max_by_key(Vec::len).unwrap_or_default()
}

/// Newton's method, then a sandwich estimate of the variances.
fn fit(players: usize, encounters: &[Encounter], anchor: Option<usize>) -> Vec<Rating> {
    let mut elos = vec![0.0; players];
    let mut response = Matrix::new();
    for _ in 0..100 {
        let mut surplus = vec![0.0; players];
        // The constant holds the mean at zero, without which the matrix would be singular.
        let mut information = vec![vec![1.0 / ELO_PER_LOG_ODDS; players]; players];
        for &Encounter { players: [first, second], counts } in encounters {
            let (games, score) = (counts.games() as f64, score_of_elo(elos[first] - elos[second]));
            let weight = games * score * (1.0 - score) / ELO_PER_LOG_ODDS;
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                surplus[one] += sign * (counts.points() - games * score);
                information[one][one] += weight;
                information[one][other] -= weight;
            }
        }
        response = invert(information);
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
        let steps: Vec<f64> = response.iter().map(step).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        let damping = (400.0 / longest).min(1.0);
        elos.iter_mut().zip(steps).for_each(|(elo, step)| *elo += damping * step);
        if longest < 1e-7 {
            break;
        }
    }
    if let Some((origin, row)) = anchor.map(|anchor| (elos[anchor], response[anchor].clone())) {
        elos.iter_mut().for_each(|elo| *elo -= origin);
        let cells = response.iter_mut().flat_map(|other| other.iter_mut().zip(&row));
        cells.for_each(|(cell, origin)| *cell -= origin);
    }
    let mut variances = vec![0.0; players];
    for &Encounter { players: [first, second], counts } in encounters {
        let spread = squared_residuals(&counts, score_of_elo(elos[first] - elos[second]));
        for (variance, row) in variances.iter_mut().zip(&response) {
            *variance += spread * (row[first] - row[second]).powi(2);
        }
    }
    let rating = |(elo, variance): (f64, f64)| Rating { elo, error: Z_95 * variance.sqrt() };
    elos.into_iter().zip(variances).map(rating).collect()
}

/// The sum, over the trials, of the squared gap between points scored and points expected.
fn squared_residuals(counts: &Counts, score: f64) -> f64 {
    let expected = score * f64::from(counts.games_per_trial());
    let trials = counts.as_slice().iter().enumerate();
    trials.map(|(halves, &count)| count as f64 * (halves as f64 / 2.0 - expected).powi(2)).sum()
}

/// Gauss–Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        matrix[at] = pivot_row;
    }
    matrix
}
