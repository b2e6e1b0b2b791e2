//! Putting a fault into words. A cause is named only where the board bears it out.

use plyforge_movegen::PieceKind::{self, King, Pawn, Rook};
use plyforge_movegen::{Move, Position, UciMove};
use plyforge_notation::{Language, San, san_line};
use plyforge_uci::perft::{FailureKind, Query};

use crate::fault::{Fault, Symptom};
use crate::feature::{Feature, Load};
use crate::finding::Kind;
use crate::legality::{Attempt, WrongMove, near_misses};
use crate::rule::{Reason, Rule};

/// A longer line is not spelled out, and its length may be the cause.
pub(crate) const LONG_GAME: usize = 40;
/// No rule of chess needs more pieces than this to show.
const MOST_PIECES_OF_A_RULE: usize = 8;
/// The same for how a piece moves: the kings, the piece, one in its way and one to take.
const MOST_PIECES_OF_A_MOVE: usize = 5;

/// A fault, and what has been found out about it.
#[derive(Debug)]
pub(crate) struct Case {
    pub(crate) fault: Fault,
    /// The wrong move that it was shrunk for.
    pub(crate) focus: Option<WrongMove>,
    /// Whether it needs all that is left of it.
    pub(crate) is_minimal: bool,
    /// A load that breaks the generator on other boards too.
    pub(crate) overflow: Option<(Load, usize)>,
    /// Whether an unrelated game of the same length goes wrong too.
    pub(crate) needs_long_game: bool,
    /// Whether the generator can be sent moves.
    pub(crate) makes_moves: bool,
}

/// The most unusual thing that happens within a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Nothing,
    Capture,
    Promotion,
    EnPassant,
    Castling,
}

impl Case {
    /// A fault as it was first seen.
    pub(crate) fn new(fault: Fault, focus: Option<WrongMove>) -> Self {
        Self {
            fault,
            focus,
            is_minimal: false,
            overflow: None,
            needs_long_game: false,
            makes_moves: true,
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.fault.symptom() {
            Symptom::Failure(kind) => kind.into(),
            _ if self.fault.is_only_the_total() => Kind::Protocol,
            Symptom::List => Kind::Moves,
            Symptom::Played | Symptom::Deep => Kind::State,
        }
    }

    /// The rule that it breaks, and why, in whole sentences.
    pub(crate) fn reason(&self) -> Reason {
        let (symptom, seen) = (self.fault.symptom(), self.seen());
        match (self.circumstance(), symptom) {
            _ if self.needs_long_game => {
                Rule::LongGame.because(seen + ". Another game of that length goes wrong too.")
            }
            (Some((rule, feature)), _) => {
                rule.because(format!("{seen}, but only when {feature}.{}", remedy(rule)))
            }
            _ if self.fault.is_only_the_total() => Rule::Total.because(seen + "."),
            (_, Symptom::Failure(_)) => {
                match self.occasion().filter(|_| self.is_minimal && !self.is_crowded()) {
                    Some(Reason { rule, text }) => rule.because(format!("{seen} when {text}.")),
                    None => Rule::Other.because(seen + "."),
                }
            }
            (_, Symptom::List) => self.wrong_list(),
            (_, Symptom::Played | Symptom::Deep) => self.reason_of_state(),
        }
    }

    /// What was seen, as a sentence with no full stop and no word of a cause.
    pub(crate) fn seen(&self) -> String {
        let Fault { query, expected, actual, miscounts, .. } = &self.fault;
        let (position, depth) = (query.end(), query.depth);
        let clause = match (actual, self.wrong_move(), miscounts.first()) {
            (Err(failure), ..) => match (self.fault.is_delayed, failure.kind) {
                (false, FailureKind::Hang) => format!("it hangs at depth {depth}"),
                (false, _) => format!("it {} at depth {depth}", failure.what),
                (true, FailureKind::Hang) => format!("it answers at depth {depth} and then hangs"),
                (true, _) => format!("it answered at depth {depth} and then {}", failure.what),
            },
            (Ok(actual), ..) if self.fault.is_only_the_total() => format!(
                "its total is {actual}, but the moves that can be read are right and come to {expected}"
            ),
            (_, Some(wrong), _) if depth == 1 => wrong.statement(&position),
            (.., Some(wrong)) => format!(
                "it counts {} and not {} below {} at depth {depth}",
                wrong.actual,
                wrong.expected,
                San::new(&position, wrong.mv)
            ),
            (_, Some(_), _) => format!("it lists other moves at depth {depth} than at depth 1"),
            (Ok(actual), ..) if depth > 1 => {
                format!("it counts {actual} and not {expected} at depth {depth}")
            }
            _ => {
                let wrong = self.fault.surplus().unsigned_abs();
                let moves = if wrong == 1 { "move" } else { "moves" };
                let way = if self.fault.surplus() < 0 { "few" } else { "many" };
                format!("it counts {wrong} {moves} too {way}")
            }
        };
        match (query.moves.len(), clause.strip_prefix("it")) {
            (0, Some(rest)) => format!("It{rest}"),
            (0, None) => clause,
            (plies @ LONG_GAME.., _) => format!("After {plies} plies, {clause}"),
            _ => format!(
                "After {}, {clause}",
                san_line(&query.start, &query.moves, Language::English)
            ),
        }
    }

    /// The rule that it would break if it were as small as it gets: enough to sort faults by.
    pub(crate) fn outward_rule(self) -> Rule {
        match self.fault.symptom() {
            _ if self.fault.query.moves.len() >= LONG_GAME => Rule::LongGame,
            Symptom::List => {
                let rare = [
                    (Feature::Load(Load::Moves, 100), Rule::ManyMoves),
                    (Feature::EnPassant, Rule::EnPassant),
                    (Feature::Castling, Rule::Castling),
                    (Feature::Promotion, Rule::Promotion),
                    (Feature::Check, Rule::CheckEvasion),
                    (Feature::Pin, Rule::Pin),
                    (Feature::Clock(50), Rule::MoveCounters),
                ];
                let position = self.fault.query.end();
                let found = rare.into_iter().find(|(feature, _)| feature.is_in(&position));
                found.map_or(Rule::Other, |(_, rule)| rule)
            }
            Symptom::Failure(_) => self.occasion().map_or(Rule::Other, |reason| reason.rule),
            Symptom::Played | Symptom::Deep => {
                Self { is_minimal: true, ..self }.reason_of_state().rule
            }
        }
    }

    /// The move that is wrong or, where only a total is known, that most likely is.
    pub(crate) fn suspect(&self) -> Option<WrongMove> {
        self.wrong_move().or_else(|| self.guess().map(|(wrong, _)| wrong))
    }

    /// The most telling of the wrong moves.
    fn wrong_move(&self) -> Option<WrongMove> {
        let (position, all) = (self.fault.query.end(), &self.fault.wrong_moves);
        let rank =
            |&wrong: &WrongMove| (Some(wrong) != self.focus, wrong.reason(&position, all).rule);
        all.iter().copied().min_by_key(rank)
    }

    /// What a question must come upon to show it again, as far as that is known.
    pub(crate) fn feature(&self, rule: Rule) -> Option<Feature> {
        use Rule::*;
        self.circumstance().map(|(_, feature)| feature).or(match rule {
            EnPassantEvasion | EnPassantDiscovery | EnPassantPin | EnPassant | EnPassantSquare
            | MakeEnPassant | UnmakeEnPassant => Some(Feature::EnPassant),
            CastlingOutOfCheck | CastlingThroughCheck | CastlingIntoCheck
            | CastlingRookAttacked | CastlingBlocked | CastlingRights | CastlingNotation
            | Castling | MakeCastling | UnmakeCastling => Some(Feature::CastlingRight),
            Underpromotion | PromotionCapture | Promotion | MakePromotion | UnmakePromotion => {
                Some(Feature::Promotion)
            }
            DoubleCheck => Some(Feature::DoubleCheck),
            Pin | MoveAlongPin => Some(Feature::Pin),
            CheckXRay | CheckBlock | CheckCapture | CheckEvasion => Some(Feature::Check),
            NoMoves => Some(Feature::NoMoves),
            _ => {
                let kind =
                    PieceKind::PROMOTIONS.into_iter().find(|&kind| Rule::of_piece(kind) == rule);
                kind.map(|kind| Feature::Load(Load::Pieces(kind), 1))
            }
        })
    }

    /// The castlings, promotions and captures en passant that are wrong or, in a failure, that are
    /// there to be made, as White's moves.
    pub(crate) fn special_moves(&self) -> Vec<UciMove> {
        let position = self.fault.query.end();
        let mut moves: Vec<_> = match self.suspect() {
            _ if !self.is_minimal || self.is_crowded() => Vec::new(),
            _ if self.fault.actual.is_err() => {
                position.legal_moves().into_iter().map(|mv| position.uci(mv)).collect()
            }
            Some(WrongMove::Missing(mv) | WrongMove::Duplicated(mv)) => vec![position.uci(mv)],
            Some(WrongMove::Extra(mv)) => vec![mv],
            None => Vec::new(),
        };
        moves.retain(|&mv| Attempt::of(&position, mv) != Attempt::Ordinary);
        let us = position.side_to_move();
        let for_white = |mv: UciMove| UciMove {
            from: mv.from.relative_to(us),
            to: mv.to.relative_to(us),
            ..mv
        };
        moves.into_iter().map(for_white).collect()
    }

    /// What it has been shown to need, though that has no bearing on any move.
    fn circumstance(&self) -> Option<(Rule, Feature)> {
        let start = &self.fault.query.start;
        Some(match (self.overflow, start.halfmove_clock(), start.fullmove_number()) {
            (Some((load, size)), ..) => {
                let rule = match load {
                    Load::Moves => Rule::ManyMoves,
                    Load::Movers => Rule::ManyMovers,
                    Load::Pieces(_) | Load::Promoted => Rule::ManyPieces,
                };
                (rule, Feature::Load(load, size))
            }
            _ if !self.is_minimal => return None,
            (_, clock @ 1.., _) => (Rule::MoveCounters, Feature::Clock(clock)),
            (.., number @ 2..) => (Rule::MoveCounters, Feature::MoveNumber(number)),
            _ => return None,
        })
    }

    /// Whether it needs more pieces than any rule could account for.
    pub(crate) fn is_crowded(&self) -> bool {
        self.is_minimal && self.fault.query.start.board().occupied().len() > MOST_PIECES_OF_A_RULE
    }

    /// The rarest thing that a failure still needs.
    fn occasion(&self) -> Option<Reason> {
        let query = &self.fault.query;
        let features = [
            (Feature::CastlingRight, Rule::Castling),
            (Feature::EnPassant, Rule::EnPassant),
            (Feature::NoMoves, Rule::NoMoves),
            (Feature::DoubleCheck, Rule::DoubleCheck),
            (Feature::Promotion, Rule::Promotion),
            (Feature::EnPassantSquare, Rule::EnPassant),
            (Feature::Check, Rule::CheckEvasion),
            (Feature::Pin, Rule::Pin),
        ];
        let is_on_board =
            |feature: &Feature| feature.is_in(&query.start) || feature.is_in(&query.end());
        // Checks and pins turn up in any tree, so they count only on the board itself.
        let in_tree = || features[..5].iter().find(|(feature, _)| feature.is_met_by(query));
        let (feature, rule) =
            features.iter().find(|(feature, _)| is_on_board(feature)).or_else(in_tree)?;
        Some(rule.because(feature.to_string()))
    }

    fn wrong_list(&self) -> Reason {
        let (position, seen) = (self.fault.query.end(), self.seen());
        let Reason { rule, text } = match (self.wrong_move(), self.guess()) {
            (Some(wrong), _) => wrong.reason(&position, &self.fault.wrong_moves),
            (None, Some((_, Reason { rule, text }))) => {
                rule.because(format!("{seen}, and does not say which. Most likely {text}"))
            }
            (None, None) => match self.lone_piece() {
                Some(kind) => Rule::of_piece(kind).because(format!(
                    "{seen}, and does not say which. It needs the {kind}, and no other piece."
                )),
                None => Rule::Other.because(format!("{seen}, and does not say which.")),
            },
        };
        let pieces = position.board().occupied().len();
        let is_plain = PieceKind::ALL.into_iter().any(|kind| Rule::of_piece(kind) == rule);
        match self.fault.actual {
            _ if self.is_crowded()
                || self.is_minimal && is_plain && pieces > MOST_PIECES_OF_A_MOVE =>
            {
                Rule::Other.because(format!(
                    "{seen}. It needs all {pieces} pieces, which no rule of chess accounts for."
                ))
            }
            Ok(0) if self.fault.expected > 1 => {
                rule.because(text + " It has no move at all, as if the game were over.")
            }
            _ => rule.because(text),
        }
    }

    /// The one piece beside the kings, if that is of the side to move.
    fn lone_piece(&self) -> Option<PieceKind> {
        let position = self.fault.query.end();
        let board = position.board();
        let piece = board.piece_at((board.occupied() & !board.by_kind(King)).single()?)?;
        (self.is_minimal && piece.color == position.side_to_move()).then_some(piece.kind)
    }

    fn reason_of_state(&self) -> Reason {
        if self.fault.symptom() == Symptom::Played { self.played() } else { self.deep() }
    }

    /// The line cannot do without its first move, so that is the one that leaves wrong state.
    fn played(&self) -> Reason {
        let query = &self.fault.query;
        let (start, first) = (&query.start, query.moves[0]);
        let is_double_step = first.kind() == Pawn && first.from().distance(first.to()) == 2;
        let is_in_passing = || {
            let wrong = self.wrong_move().map(|wrong| wrong.reason(&query.end(), &[]).rule);
            wrong.map_or(Feature::EnPassant.is_met_by(query), |rule| rule <= Rule::EnPassant)
        };
        let cause = match Topic::of_move(start, first) {
            _ if matches!(self.fault.actual, Ok(0)) && start.repeats(&query.end()) => {
                Rule::Repetition.because("a repetition must not stop a count")
            }
            Topic::Castling => {
                Rule::MakeCastling.because("look at how castling moves the king and the rook")
            }
            Topic::EnPassant => {
                Rule::MakeEnPassant.because("look at how en passant removes the captured pawn")
            }
            _ if start.castling_rooks().any() => Rule::CastlingRights.because(self.about_rights()),
            _ if start.skipped_square().is_some() || is_double_step && is_in_passing() => {
                Rule::EnPassantSquare.because(
                    "a double step sets the en passant square, and any other move clears it",
                )
            }
            Topic::Promotion => {
                Rule::MakePromotion.because("look at how a promotion replaces the pawn")
            }
            Topic::Capture => Rule::MakeCapture.because("look at how a capture is made"),
            Topic::Nothing => Rule::MakeMove.because("look at all that the move updates"),
        };
        cause.rule.because(format!(
            "{}. The same position is right when it is set up from its FEN, so making moves leaves \
             wrong state: {}.",
            self.seen(),
            cause.text
        ))
    }

    fn about_rights(&self) -> &'static str {
        let query = &self.fault.query;
        let owner = query.end().side_to_move();
        let rights = |position: Position| position.castling_rooks() & owner.back_rank();
        let loss =
            query.plies().find(|&(position, mv)| rights(position) != rights(position.after(mv)));
        match loss {
            _ if self.fault.surplus() < 0 && Feature::Castling.is_in(&query.end()) => {
                "a castling right is lost that should remain"
            }
            Some((position, _)) if position.side_to_move() != owner => {
                "a right must end when its rook is captured"
            }
            Some((_, mv)) if mv.kind() == King => "both rights must end when the king moves",
            Some(_) => "a right must end when its rook moves",
            None => "it shows only with a castling right, so look at how moves change those",
        }
    }

    fn deep(&self) -> Reason {
        let query = &self.fault.query;
        let (rule, needs) = match Topic::of_query(query) {
            _ if !self.is_minimal => (Rule::Unmake, ""),
            Topic::Castling => (Rule::UnmakeCastling, " It needs a castling right."),
            Topic::EnPassant => (Rule::UnmakeEnPassant, " It needs en passant."),
            Topic::Promotion => (Rule::UnmakePromotion, " It needs a promotion."),
            Topic::Capture | Topic::Nothing => (Rule::Unmake, ""),
        };
        let fault = if self.makes_moves {
            "not fully taken back"
        } else {
            "not rightly made or taken back"
        };
        // Two orders of moves meet after three plies at the earliest.
        let other = match query.depth {
            ..4 => "leaves are counted in another way than they are listed",
            _ => "a hash table takes two positions for one",
        };
        rule.because(format!(
            "{}, yet each smaller count is right when it is asked for alone. So a move is {fault}, \
             or {other}.{needs}",
            self.seen()
        ))
    }

    /// The likeliest cause of a wrong total: a wrong move that needs every piece, as the fault does.
    /// Of those, one whose rule governs just as many moves as are wrong, and the most particular.
    fn guess(&self) -> Option<(WrongMove, Reason)> {
        let (position, is_short) = (self.fault.query.end(), self.fault.surplus() < 0);
        if self.fault.is_listed || !self.is_minimal || self.fault.symptom() != Symptom::List {
            return None;
        }
        let mut candidates = possible_wrong_moves(&position, is_short);
        // Only a right that was kept too long makes a generator castle with no rook.
        if position.board().pieces(position.side_to_move(), Rook).is_empty() {
            candidates.retain(|(_, reason)| reason.rule != Rule::CastlingRights);
        }
        let sparser: Vec<_> = without_a_piece(&position)
            .flat_map(|other| possible_wrong_moves(&other, is_short))
            .collect();
        let wrong = self.fault.surplus().unsigned_abs();
        let governed =
            |rule| candidates.iter().filter(|(_, reason)| reason.rule == rule).count() as u128;
        let fits = |(mv, reason): &&(WrongMove, Reason)| {
            let outlasts =
                sparser.iter().any(|other| other.0 == *mv && other.1.rule == reason.rule);
            !outlasts && governed(reason.rule) >= wrong
        };
        let rank =
            |(_, reason): &&(WrongMove, Reason)| (governed(reason.rule) > wrong, reason.rule);
        candidates.iter().filter(fits).min_by_key(rank).cloned()
    }
}

fn remedy(rule: Rule) -> &'static str {
    match rule {
        Rule::ManyMoves => " Other boards with as many go wrong too: a move list must hold 218.",
        Rule::ManyMovers => {
            " Other boards with as many go wrong too: a list with an entry for each must hold 18."
        }
        Rule::ManyPieces => {
            " Other boards with as many go wrong too: a side may have eight promoted pieces."
        }
        _ => "",
    }
}

fn possible_wrong_moves(position: &Position, is_short: bool) -> Vec<(WrongMove, Reason)> {
    let explained = |each: WrongMove| (each, each.reason(position, &[]));
    if is_short {
        position.legal_moves().into_iter().map(WrongMove::Missing).map(explained).collect()
    } else {
        near_misses(position).into_iter().map(WrongMove::Extra).map(explained).collect()
    }
}

fn without_a_piece(position: &Position) -> impl Iterator<Item = Position> {
    let board = position.board();
    (board.occupied() & !board.by_kind(King)).into_iter().filter_map(|square| {
        let mut setup = position.to_setup();
        setup.board.remove(square);
        setup.to_position().ok()
    })
}

impl Topic {
    fn of_move(position: &Position, mv: Move) -> Self {
        match mv.promotion() {
            _ if mv.castling().is_some() => Self::Castling,
            _ if mv.is_en_passant() => Self::EnPassant,
            Some(_) => Self::Promotion,
            None if position.is_capture(mv) => Self::Capture,
            None => Self::Nothing,
        }
    }

    fn of_query(query: &Query) -> Self {
        if query.start.castling_rooks().any() {
            return Self::Castling;
        }
        if query.start.skipped_square().is_some() {
            return Self::EnPassant;
        }
        let made = query.plies().map(|(position, mv)| Self::of_move(&position, mv));
        // Deeper than this, something unusual happens in any tree.
        made.fold(Self::of_tree(&query.end(), query.depth.min(4)), Self::max)
    }

    fn of_tree(position: &Position, depth: u32) -> Self {
        let below = |mv| {
            if depth > 1 { Self::of_tree(&position.after(mv), depth - 1) } else { Self::Nothing }
        };
        let topics =
            position.legal_moves().into_iter().map(|mv| Self::of_move(position, mv).max(below(mv)));
        topics.max().unwrap_or(Self::Nothing)
    }
}
