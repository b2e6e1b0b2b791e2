//! Proofs of mate. Every defence is tried and no attack is left out, so order and memory affect
//! only the time that a proof takes.

mod prover;

use plyforge_movegen::{Move, Position};

use self::prover::Prover;
use crate::time::{Stopped, Team, TimeManager};
use crate::{Control, Depth, Line, Request, Score, SearchResult};

/// The longest mate that can be asked for.
pub const MAX_MATE_MOVES: u32 = Depth::MAX.plies() / 2;

/// Proves the shortest forced mate, by either side, of at most `moves` moves, or that there is none.
///
/// If the side to move mates, the result has a line for every key: each first move that mates in
/// the fewest moves. If it is mated, there is one line, with the longest defence. If neither, there
/// is no line. `cleared` is told each number of moves in which there has proved to be no mate.
///
/// It gives `None` if `control`, or the request's time or node limit, stops it first. As in chess
/// problems, the 50-move rule and the game's earlier positions play no part.
///
/// ```
/// use plyforge_search::{Control, Request, prove_mate};
///
/// let request = Request::new("k7/8/1K6/8/8/8/8/6RR w - - 0 1".parse()?);
/// let proof = prove_mate(&request, 3, &Control::new(), |_| {}).ok_or("stopped")?;
/// assert_eq!(proof.lines.len(), 2, "either rook mates at once");
/// assert_eq!(proof.lines[0].score.moves_to_mate(), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove_mate(
    request: &Request,
    moves: u32,
    control: &Control,
    mut cleared: impl FnMut(u32),
) -> Option<SearchResult> {
    prove(request, moves.min(MAX_MATE_MOVES) as u8, control, &mut cleared).ok()
}

fn prove(
    request: &Request,
    most_moves: u8,
    control: &Control,
    cleared: &mut dyn FnMut(u32),
) -> Result<SearchResult, Stopped> {
    let (position, first_moves) = (&request.position, request.root_moves());
    if position.is_checkmate() {
        return Ok(SearchResult::game_over(position));
    }
    let team = Team::default();
    let mut prover = Prover::new(TimeManager::new(&request.limits, control, &team));
    let mut lines = Vec::new();
    for moves in 1..=most_moves {
        lines = keys(&mut prover, position, &first_moves, moves)?;
        if lines.is_empty() {
            lines.extend(forced_loss(&mut prover, position, &first_moves, moves)?);
        }
        if !lines.is_empty() {
            break;
        }
        cleared(moves.into());
    }
    let (nodes, elapsed) = (prover.time.nodes(), prover.time.elapsed());
    Ok(SearchResult { lines, nodes, elapsed, ..SearchResult::default() })
}

/// A line for each first move that mates in `moves`, given that none does in fewer.
fn keys(
    prover: &mut Prover<'_>,
    position: &Position,
    first_moves: &[Move],
    moves: u8,
) -> Result<Vec<Line>, Stopped> {
    let mut lines = Vec::new();
    for &key in first_moves {
        let next = position.after(key);
        if prover.is_lost(&next, moves - 1)? {
            let line = [vec![key], best_play(prover, next, moves - 1)?].concat();
            lines.push(proved(line, Score::mating_at));
        }
    }
    Ok(lines)
}

/// The longest defence, if every first move is mated within `moves`.
fn forced_loss(
    prover: &mut Prover<'_>,
    position: &Position,
    first_moves: &[Move],
    moves: u8,
) -> Result<Option<Line>, Stopped> {
    let Some((defence, attack, distance)) = longest_defence(prover, position, first_moves, moves)?
    else {
        return Ok(None);
    };
    let rest = best_play(prover, position.after(defence).after(attack), distance - 1)?;
    Ok(Some(proved([vec![defence, attack], rest].concat(), Score::mated_at)))
}

/// The play from a position that is lost within `moves`: the longest defences and quickest mates.
fn best_play(
    prover: &mut Prover<'_>,
    mut position: Position,
    mut moves: u8,
) -> Result<Vec<Move>, Stopped> {
    let mut line = Vec::new();
    while let Some((defence, attack, distance)) =
        longest_defence(prover, &position, &position.legal_moves(), moves)?
    {
        line.extend([defence, attack]);
        (position, moves) = (position.after(defence).after(attack), distance - 1);
    }
    Ok(line)
}

/// If there are defences and all are mated within `moves`: the one that lasts longest, the answer
/// to it, and the length of that mate.
fn longest_defence(
    prover: &mut Prover<'_>,
    position: &Position,
    defences: &[Move],
    moves: u8,
) -> Result<Option<(Move, Move, u8)>, Stopped> {
    let mut longest = None;
    for &defence in defences {
        let Some((attack, distance)) = prover.quickest_mate(&position.after(defence), moves)?
        else {
            return Ok(None);
        };
        if longest.is_none_or(|(_, _, most)| distance > most) {
            longest = Some((defence, attack, distance));
        }
    }
    Ok(longest)
}

/// A line that ends in mate.
fn proved(moves: Vec<Move>, score_at: fn(usize) -> Score) -> Line {
    let plies = moves.len();
    Line::new(moves, score_at(plies), Depth::new(plies as u32))
}
