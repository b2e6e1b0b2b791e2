//! Faults that one move list does not show: of made moves, of deeper counts, and failures.

use plyforge_movegen::PieceKind::King;
use plyforge_movegen::{Move, Position};
use plyforge_notation::{Language, San, san_line};

use super::{Reason, circumstance};
use crate::fault::Fault;
use crate::{Kind, Query, Rule};
use plyforge_uci::perft::Failure;

/// A line with nothing to spare is this long only if its length is the cause.
const LONG_GAME: usize = 40;

/// The most unusual thing that happens within a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Nothing,
    Capture,
    Promotion,
    EnPassant,
    Castling,
}

/// `symptom` is what is wrong with the list after the moves.
pub(super) fn played(fault: &Fault, symptom: Reason) -> Reason {
    let query = &fault.query;
    let topic = query.plies().map(|(position, mv)| Topic::of_move(&position, mv)).max();
    let cause = match (symptom.rule, topic) {
        _ if query.moves.len() >= LONG_GAME => {
            Rule::LongGame.because(format!("it takes a game of {} plies", query.moves.len()))
        }
        _ if matches!(fault.actual, Ok(0)) && query.start.repeats(&query.end()) => {
            Rule::Repetition.because("a repetition must not stop a count")
        }
        (Rule::CastlingRights, _) => Rule::CastlingRights.because(how_a_right_was_lost(query)),
        (Rule::Castling | Rule::CastlingRookAttacked, _) => {
            Rule::CastlingRights.because("a castling right is lost that should remain")
        }
        (
            Rule::EnPassant,
            None | Some(Topic::Nothing | Topic::Capture | Topic::Castling | Topic::Promotion),
        ) => Rule::EnPassantSquare
            .because("a double step sets the en passant square, and any other move clears it"),
        (_, Some(Topic::Castling)) => {
            Rule::MakeCastling.because("look at how castling moves the king and the rook")
        }
        (_, Some(Topic::EnPassant)) => {
            Rule::MakeEnPassant.because("look at how en passant removes the captured pawn")
        }
        (_, Some(Topic::Promotion)) => {
            Rule::MakePromotion.because("look at how a promotion replaces the pawn")
        }
        _ if query.start.castling_rooks().any() => Rule::CastlingRights
            .because("it shows only with a castling right, so look at how moves change those"),
        (_, Some(Topic::Capture)) => Rule::MakeCapture.because("look at how a capture is made"),
        _ => Rule::MakeMove.because("look at all that the move updates"),
    };
    cause.rule.because(format!(
        "{}{} The same position is right when it is set up from its FEN, so making moves leaves \
         wrong state: {}.",
        after(query),
        symptom.text.replacen("It counts", "it counts", 1),
        cause.text
    ))
}

pub(super) fn deep(fault: &Fault) -> Reason {
    let (query, position) = (&fault.query, fault.query.end());
    let symptom = match fault.miscounts.first() {
        Some(wrong) => {
            let san = San::new(&position, wrong.mv);
            format!("it counts {} and not {} after {san}", wrong.actual, wrong.expected)
        }
        None if fault.is_listed => "it lists other moves than at depth 1".to_owned(),
        None => "its total is wrong".to_owned(),
    };
    let (rule, needs) = match Topic::of_query(query) {
        Topic::Castling => (Rule::UnmakeCastling, " It needs a castling right."),
        Topic::EnPassant => (Rule::UnmakeEnPassant, " It needs en passant."),
        Topic::Promotion => (Rule::UnmakePromotion, " It needs a promotion."),
        Topic::Capture | Topic::Nothing => (Rule::Unmake, ""),
    };
    let when =
        circumstance(&query.start).map(|reason| format!(" It shows only when {}.", reason.text));
    // Two orders of moves meet after three plies at the earliest.
    let causes = match query.depth {
        ..4 => {
            "a move is not fully taken back, or leaves are counted in another way than they are listed"
        }
        _ => "a hash table takes two positions for one, or a move is not fully taken back",
    };
    rule.because(format!(
        "At depth {} {symptom}, yet each smaller count is right when it is asked for alone. So \
         {causes}.{needs}{}",
        query.depth,
        when.unwrap_or_default()
    ))
}

pub(super) fn failure(query: &Query, failure: &Failure) -> Reason {
    let position = query.end();
    let has = |rule: Rule, text: &str| Some(rule.because(text));
    let cause = circumstance(&query.start).or_else(|| match Topic::of_query(query) {
        _ if query.moves.len() >= LONG_GAME => has(Rule::LongGame, "the game is long"),
        Topic::Castling => has(Rule::Castling, "there is a castling right"),
        Topic::EnPassant => has(Rule::EnPassant, "there is an en passant square"),
        _ if !position.has_legal_move() => has(Rule::NoMoves, "there is no legal move"),
        _ if position.checkers().has_several() => {
            has(Rule::DoubleCheck, "the king is in double check")
        }
        Topic::Promotion => has(Rule::Promotion, "a pawn can promote"),
        _ if position.is_check() => has(Rule::CheckEvasion, "the king is in check"),
        _ if position.pinned(position.side_to_move()).any() => has(Rule::Pin, "a piece is pinned"),
        _ => None,
    });
    let what = if Kind::from(failure.kind) == Kind::Hang { "hangs" } else { &failure.what };
    let opening = if query.moves.is_empty() { "It".to_owned() } else { after(query) + "it" };
    let (rule, when) = cause.map_or((Rule::Other, String::new()), |cause| {
        (cause.rule, format!(" when {}", cause.text))
    });
    rule.because(format!("{opening} {what} at depth {}{when}.", query.depth))
}

pub(crate) fn not_applied(query: &Query) -> Reason {
    let last = query.uci_moves().last().map(|mv| mv.to_string()).unwrap_or_default();
    Rule::MoveNotApplied.because(format!(
        "{last} is not applied: it counts the position before that move. Look at how moves are read."
    ))
}

/// `symptom` explains the answer as if the position alone were the cause.
pub(crate) fn after_earlier(symptom: &Reason) -> Reason {
    Rule::EarlierPosition.because(format!(
        "{} A new process gets this right, so something is left over from an earlier position: a \
         right, a piece or a hash entry.",
        first_sentence(&symptom.text)
    ))
}

pub(crate) fn unrepeatable(symptom: &Reason) -> Reason {
    Rule::Unrepeatable.because(format!(
        "{} That was seen once, but not in a new process. Look for uninitialised memory, a race, \
         or a stale hash entry.",
        first_sentence(&symptom.text)
    ))
}

fn first_sentence(text: &str) -> String {
    let ends = [", yet each", ". The same position"].map(|end| text.find(end));
    ends.into_iter()
        .flatten()
        .min()
        .map_or_else(|| text.to_owned(), |end| format!("{}.", &text[..end]))
}

/// `After 1. e4 e5, `.
fn after(query: &Query) -> String {
    match query.moves.len() {
        plies @ LONG_GAME.. => format!("After {plies} plies, "),
        _ => format!("After {}, ", san_line(&query.start, &query.moves, Language::English)),
    }
}

fn how_a_right_was_lost(query: &Query) -> &'static str {
    let owner = query.end().side_to_move();
    let rights = |position: Position| position.castling_rooks() & owner.back_rank();
    match query.plies().find(|&(position, mv)| rights(position) != rights(position.after(mv))) {
        Some((position, _)) if position.side_to_move() != owner => {
            "a right must end when its rook is captured"
        }
        Some((_, mv)) if mv.kind() == King => "both rights must end when the king moves",
        Some(_) => "a right must end when its rook moves",
        None => "a castling right appears that was not there",
    }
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
