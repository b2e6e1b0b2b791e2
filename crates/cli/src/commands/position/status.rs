//! All that `position` reports.

use plyforge_movegen::{Color, Move, Position};
use plyforge_notation::{Language, San, chess960_number, san_line};
use plyforge_rules::{Game, Outcome, Reason, Winnability};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub(super) struct Status {
    pub(super) fen: String,
    /// The number of a Chess960 start position.
    pub(super) chess960_number: Option<u16>,
    played: Vec<Named>,
    pub(super) legal: Vec<Named>,
    pub(super) check: bool,
    result: String,
    reason: Option<&'static str>,
    pub(super) occurrences: u32,
    pub(super) claims: Vec<OpenClaim>,
    pub(super) can_mate: BySide<Option<bool>>,
    mating_lines: BySide<Option<Vec<Named>>>,
    #[serde(skip)]
    pub(super) to_move: Color,
    #[serde(skip)]
    pub(super) outcome: Option<Outcome>,
    #[serde(skip)]
    pub(super) played_text: String,
    #[serde(skip)]
    pub(super) mating_text: BySide<Option<String>>,
}

#[derive(Debug, Serialize)]
pub(super) struct Named {
    uci: String,
    pub(super) san: String,
}

#[derive(Debug, Serialize)]
pub(super) struct OpenClaim {
    kind: &'static str,
    #[serde(rename = "move")]
    uci: Option<String>,
    pub(super) san: Option<String>,
    #[serde(skip)]
    pub(super) grounds: Reason,
}

#[derive(Debug, Serialize)]
pub(super) struct BySide<T> {
    pub(super) white: T,
    pub(super) black: T,
}

impl Status {
    pub(super) fn new(
        game: &Game,
        fen: String,
        mates: &[Winnability; 2],
        language: Language,
    ) -> Self {
        let (position, outcome) = (game.position(), game.outcome());
        let name = |mv| Named::new(position, mv, language);
        let mut legal: Vec<_> = position.legal_moves().into_iter().map(name).collect();
        legal.sort_by(|a, b| a.san.cmp(&b.san));
        let claims = game.claims().into_iter().map(|claim| {
            let grounds = Reason::from(claim.kind);
            let (uci, san) = claim.announced.map(name).map(|mv| (mv.uci, mv.san)).unzip();
            OpenClaim { kind: grounds.name(), uci, san, grounds }
        });
        Self {
            fen,
            chess960_number: chess960_number(position).filter(|_| position.is_chess960()),
            played: Named::line(*game.start(), game.moves(), language),
            legal,
            check: position.is_check(),
            result: outcome.map_or("*".to_owned(), |outcome| outcome.result.to_string()),
            reason: outcome.map(|outcome| outcome.reason.name()),
            occurrences: game.occurrences(),
            claims: claims.collect(),
            can_mate: BySide::of(mates, Winnability::decided),
            mating_lines: BySide::of(mates, |mate| {
                Some(Named::line(*position, mate.line()?, language))
            }),
            to_move: position.side_to_move(),
            outcome,
            played_text: san_line(game.start(), game.moves(), language),
            mating_text: BySide::of(mates, |mate| Some(san_line(position, mate.line()?, language))),
        }
    }
}

impl Named {
    fn new(position: &Position, mv: Move, language: Language) -> Self {
        let san = San::new(position, mv).language(language).to_string();
        Self { uci: position.uci(mv).to_string(), san }
    }

    fn line(mut position: Position, moves: &[Move], language: Language) -> Vec<Self> {
        let play = |&mv: &Move| {
            let named = Self::new(&position, mv, language);
            position.play_unchecked(mv);
            named
        };
        moves.iter().map(play).collect()
    }
}

impl<T> BySide<T> {
    fn of(mates: &[Winnability; 2], describe: impl Fn(&Winnability) -> T) -> Self {
        let [white, black] = mates.each_ref().map(describe);
        Self { white, black }
    }
}
