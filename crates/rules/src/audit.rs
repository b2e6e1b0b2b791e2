//! Checking a recorded result against the Laws.

use std::fmt;

use plyforge_movegen::{Color, Move, Position};

use crate::{Effort, Game, GameResult, Outcome, Reason, Winnability, can_mate};

/// Lists the ways in which a game's record contradicts the Laws. `recorded` is `None` for a game
/// that is marked unfinished.
///
/// ```
/// use plyforge_rules::{GameResult, Termination, audit};
///
/// let bare_king = "4k3/8/8/8/8/8/8/3QK3 w - - 0 1".parse()?;
/// let found = audit(&bare_king, &[], Some(GameResult::BlackWins), Termination::Timeout);
/// assert_eq!(
///     found[0].to_string(),
///     "the result is 0-1 on time, but Black cannot mate by any series of legal moves: \
///      the game is drawn (Article 6.9)"
/// );
/// # Ok::<(), plyforge_movegen::FenError>(())
/// ```
pub fn audit(
    start: &Position,
    moves: &[Move],
    recorded: Option<GameResult>,
    termination: Termination,
) -> Vec<Discrepancy> {
    let mut game = Game::new(*start);
    let played = moves.iter().take_while(|&&mv| game.play(mv).is_ok()).count();
    let mut faults = Vec::new();
    match (game.outcome(), moves.len() - played) {
        (Some(outcome), plies_after) => {
            let is_right = recorded == Some(outcome.result);
            // Players make the only move, which takes the last piece, before they shake hands.
            if plies_after > 0
                && !(is_right && are_forced(game.position(), &moves[played..], outcome))
            {
                faults.push(Fault::PlayAfterTheEnd { outcome, plies_after });
            }
            if !is_right {
                faults.push(Fault::WrongResult { outcome, recorded });
            }
        }
        (None, 0) if termination == Termination::Timeout && recorded == Some(GameResult::Draw) => {
            // A record with no moves says nothing of the last position.
            faults.extend(needless_draw(game.position()).filter(|_| played > 0));
        }
        (None, 0) => faults.extend(impossible_win(game.position(), recorded, termination)),
        (None, _) => faults.push(Fault::IllegalMove),
    }
    let last_move = game.positions().iter().rev().nth(1);
    let last_move = last_move.map(|before| (before.fullmove_number(), before.side_to_move()));
    faults.into_iter().map(|fault| Discrepancy { fault, ply: played, last_move }).collect()
}

/// How a record says that its game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// At the board, or the record does not say. A win short of mate is then a resignation or a
    /// flag fall, and needs a winner who can mate.
    #[default]
    Normal,
    /// A flag fell.
    Timeout,
    /// A player resigned.
    Resignation,
    /// By a forfeit or an adjudication, which may give the win to a side that cannot mate.
    Ruling,
}

/// One contradiction between a record and the Laws. As text, it is a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Discrepancy {
    fault: Fault,
    ply: usize,
    last_move: Option<(u32, Color)>,
}

impl Termination {
    /// Reads a description such as `Time forfeit`, `X won by resignation` or `adjudication`.
    pub fn from_description(text: &str) -> Self {
        let text = text.to_lowercase();
        // What comes before "won" is a player's name, which may hold any word.
        let text = text.rsplit_once(" won ").map_or(text.as_str(), |(_, how)| how);
        let has_word = |stems: &[&str]| {
            let mut words = text.split(|letter: char| !letter.is_alphabetic());
            words.any(|word| stems.iter().any(|stem| word.starts_with(stem)))
        };
        if has_word(&["adjud"]) {
            Self::Ruling
        } else if has_word(&["time", "flag", "outoftime"]) {
            Self::Timeout
        } else if has_word(&["resign"]) {
            Self::Resignation
        } else if text.trim().is_empty() || has_word(&["normal", "checkmate", "mate"]) {
            Self::Normal
        } else {
            Self::Ruling
        }
    }
}

impl Discrepancy {
    /// The number of plies that had been played when it arose.
    pub fn ply(&self) -> usize {
        self.ply
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    PlayAfterTheEnd { outcome: Outcome, plies_after: usize },
    WrongResult { outcome: Outcome, recorded: Option<GameResult> },
    WinnerCannotMate { winner: Color, termination: Termination },
    DrawOnTime,
    IllegalMove,
}

/// Whether these moves only play out a dead position, with no choice at any turn.
fn are_forced(position: &Position, moves: &[Move], outcome: Outcome) -> bool {
    let mut position = *position;
    let mut is_forced = |mv| position.count_legal_moves() == 1 && position.play(mv).is_ok();
    outcome.reason == Reason::DeadPosition && moves.iter().all(|&mv| is_forced(mv))
}

/// The record does not say whose flag fell, so the draw is wrong only if both sides can mate.
fn needless_draw(last: &Position) -> Option<Fault> {
    let can_win = |color| can_mate(last, color, Effort::Full).line().is_some();
    Color::ALL.into_iter().all(can_win).then_some(Fault::DrawOnTime)
}

fn impossible_win(
    last: &Position,
    recorded: Option<GameResult>,
    termination: Termination,
) -> Option<Fault> {
    let winner = recorded?.winner().filter(|_| termination != Termination::Ruling)?;
    (can_mate(last, winner, Effort::Full) == Winnability::Unwinnable)
        .then_some(Fault::WinnerCannotMate { winner, termination })
}

impl fmt::Display for Discrepancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = match self.last_move {
            Some((number, color)) => format!("after {color}'s move {number}"),
            None => "in its first position".to_owned(),
        };
        let ending = |Outcome { result, reason }| format!("ended {result} by {reason} {when}");
        match self.fault {
            Fault::PlayAfterTheEnd { outcome, plies_after } => {
                let plies = if plies_after == 1 { "ply" } else { "plies" };
                write!(
                    f,
                    "play goes on for {plies_after} {plies}, but the game {}",
                    ending(outcome)
                )
            }
            Fault::WrongResult { outcome, recorded } => {
                let recorded = recorded.map_or("*".to_owned(), |result| result.to_string());
                write!(f, "the result is {recorded}, but the game {}", ending(outcome))
            }
            Fault::WinnerCannotMate { winner, termination } => {
                let (how, articles) = match termination {
                    Termination::Timeout => (" on time", "Article 6.9"),
                    Termination::Resignation => (" by resignation", "Article 5.1.2"),
                    Termination::Normal | Termination::Ruling => ("", "Articles 5.1.2 and 6.9"),
                };
                let result = GameResult::win_for(winner);
                write!(
                    f,
                    "the result is {result}{how}, but {winner} cannot mate by any series of \
                     legal moves: the game is drawn ({articles})"
                )
            }
            Fault::DrawOnTime => f.write_str(
                "the result is 1/2-1/2 on time, but either side can still mate: the player whose \
                 flag fell loses (Article 6.9)",
            ),
            Fault::IllegalMove => write!(f, "an illegal move is played {when}"),
        }
    }
}
