//! A position's status for people.

use std::fmt;

use plyforge_rules::Reason;

use super::status::Status;
use crate::report::output::bold;

const LABEL_WIDTH: usize = 16;
const TEXT_WIDTH: usize = 80 - LABEL_WIDTH;

pub(super) struct Text<'a> {
    pub(super) status: &'a Status,
    pub(super) shows_lines: bool,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self.status;
        // Never wrapped, so that it can be copied.
        writeln!(f, "{:LABEL_WIDTH$}{}", bold("FEN"), status.fen)?;
        if let Some(number) = status.chess960_number {
            row(f, "Chess960", &format!("start position {number}"))?;
        }
        row(f, "Played", &status.played_text)?;
        row(f, "Result", &status.standing())?;
        if status.occurrences > 1 {
            row(f, "Repetition", &format!("the position has stood {} times", status.occurrences))?;
        }
        for grounds in [Reason::Threefold, Reason::FiftyMoves] {
            row(f, "May claim", &status.claim(grounds).unwrap_or_default())?;
        }
        row(
            f,
            "White can mate",
            &self.answer(status.can_mate.white, status.mating_text.white.as_deref()),
        )?;
        row(
            f,
            "Black can mate",
            &self.answer(status.can_mate.black, status.mating_text.black.as_deref()),
        )?;
        let legal: Vec<_> = status.legal.iter().map(|mv| mv.san.as_str()).collect();
        let count = legal.len();
        row(
            f,
            "Legal moves",
            &if count == 0 { "none".into() } else { format!("{count}: {}", legal.join(" ")) },
        )
    }
}

impl Text<'_> {
    fn answer(&self, can_mate: Option<bool>, line: Option<&str>) -> String {
        match (can_mate, line) {
            (None, _) => "undetermined".to_owned(),
            (_, None) => "no".to_owned(),
            (_, Some("")) => "yes: it is on the board".to_owned(),
            (_, Some(line)) if self.shows_lines => format!("yes, with help: {line}"),
            (_, Some(_)) => "yes".to_owned(),
        }
    }
}

impl Status {
    fn standing(&self) -> String {
        match self.outcome {
            Some(outcome) => format!("{} ({outcome})", outcome.result),
            None if self.check => format!("* ({} to move, in check)", self.to_move),
            None => format!("* ({} to move)", self.to_move),
        }
    }

    fn claim(&self, grounds: Reason) -> Option<String> {
        let claims = self.claims.iter().filter(|claim| claim.grounds == grounds);
        match claims.map(|claim| claim.san.as_deref()).collect::<Option<Vec<_>>>() {
            None => Some(format!("a draw by {grounds}, as the board stands")),
            Some(moves) if moves.is_empty() => None,
            Some(moves) => Some(format!("a draw by {grounds}, by announcing {}", moves.join(", "))),
        }
    }
}

/// A label and its text, wrapped at spaces. No text, no row.
fn row(f: &mut fmt::Formatter<'_>, mut label: &str, text: &str) -> fmt::Result {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < TEXT_WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
        .iter()
        .try_for_each(|line| writeln!(f, "{:LABEL_WIDTH$}{line}", bold(std::mem::take(&mut label))))
}
