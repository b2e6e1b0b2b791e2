//! Why a move is legal or illegal, in the words of the rule that decides it.

use plyforge_movegen::PieceKind::{self, King, Pawn, Queen, Rook};
use plyforge_movegen::{
    Bitboard, Castling, File, Move, Piece, Position, Rank, Square, UciMove, attacks,
};
use plyforge_notation::San;

use crate::rule::{Reason, Rule};

/// A difference between two move lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrongMove {
    Missing(Move),
    Extra(UciMove),
    Duplicated(Move),
}

/// What a move, legal or not, is trying to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// With the rook on this square.
    Castling(Square),
    EnPassant,
    Promotion,
    Ordinary,
}

impl WrongMove {
    /// `Kd1 is missing`.
    pub(crate) fn statement(self, position: &Position) -> String {
        match self {
            Self::Missing(mv) => format!("{} is missing", San::new(position, mv)),
            Self::Extra(mv) => format!("{mv} is illegal"),
            Self::Duplicated(mv) => format!("{} is listed more than once", San::new(position, mv)),
        }
    }

    /// The rule that it breaks, in a sentence. `others` are the wrong moves of the same list.
    pub(crate) fn reason(self, position: &Position, others: &[Self]) -> Reason {
        let statement = self.statement(position);
        let Reason { rule, text } = match self {
            Self::Missing(mv) => missing(position, mv, others),
            Self::Extra(mv) => extra(position, mv),
            Self::Duplicated(_) => return Rule::DuplicateMove.because(statement + "."),
        };
        rule.because(format!("{statement}: {text}."))
    }
}

impl Attempt {
    pub(crate) fn of(position: &Position, UciMove { from, to, promotion }: UciMove) -> Self {
        let (us, board) = (position.side_to_move(), position.board());
        let is_ours = |square, kind| board.pieces(us, kind).contains(square);
        let is_at_home = from.rank() == us.back_rank() && to.rank() == us.back_rank();
        let is_from_e =
            from.file() == File::E && (is_ours(from, King) || board.kind_at(from).is_none());
        let corner = |file| Self::Castling(Square::new(file, us.back_rank()));
        let passed = Square::new(to.file(), from.rank());
        let takes_rook = is_ours(to, Rook) && (position.is_chess960() || from.distance(to) > 1);
        match to.file() {
            _ if is_at_home && is_ours(from, King) && takes_rook => Self::Castling(to),
            File::G | File::H if is_at_home && is_from_e => corner(File::H),
            File::C | File::A if is_at_home && is_from_e => corner(File::A),
            _ if is_at_home
                && is_ours(from, King)
                && position.is_chess960()
                && from.distance(to) > 1 =>
            {
                Self::Castling(to)
            }
            _ if promotion.is_some() => Self::Promotion,
            _ if !is_ours(from, Pawn) => Self::Ordinary,
            _ if to.rank() == Rank::Eighth.relative_to(us) => Self::Promotion,
            _ if position.skipped_square() == Some(to) && from.file() != to.file() => {
                Self::EnPassant
            }
            _ if attacks::pawn(us, from).contains(to)
                && board.kind_at(to).is_none()
                && (to.rank() == Rank::Sixth.relative_to(us)
                    || board.pieces(!us, Pawn).contains(passed)) =>
            {
                Self::EnPassant
            }
            _ => Self::Ordinary,
        }
    }
}

/// The first rule that an illegal move breaks: of movement before those of the king's safety.
pub(crate) fn extra(position: &Position, mv: UciMove) -> Reason {
    let us = position.side_to_move();
    let piece = position.board().piece_at(mv.from).filter(|piece| piece.color == us);
    match (Attempt::of(position, mv), piece) {
        (Attempt::Castling(rook), _) => extra_castling(position, mv, rook),
        (_, None) => Rule::NoPiece.because(format!("{us} has no piece on {}", mv.from)),
        (Attempt::EnPassant, _) => extra_en_passant(position, mv),
        (_, Some(piece)) => movement(position, mv, piece)
            .or_else(|| promotion(position, mv, piece))
            .unwrap_or_else(|| safety(position, mv, piece)),
    }
}

/// The illegal moves that a generator is most likely to list.
pub(crate) fn near_misses(position: &Position) -> Vec<UciMove> {
    let (us, board) = (position.side_to_move(), position.board());
    let (occupied, mut moves) = (board.occupied(), Vec::new());
    for (from, piece) in board.iter().filter(|(_, piece)| piece.color == us) {
        let mut targets = attacks::of(piece, from, occupied) & !board.by_color(us);
        if piece.kind == Pawn {
            let passing = board.pieces(!us, Pawn).step(us.forward()) & Rank::Sixth.relative_to(us);
            let ahead = Bitboard::from(from).step(us.forward());
            let double = (ahead & Rank::Third.relative_to(us)).step(us.forward());
            targets = targets & (occupied | passing) | ahead | double;
        }
        for to in targets {
            let promotes = piece.kind == Pawn && Bitboard::BACK_RANKS.contains(to);
            let promotions = if promotes { &PieceKind::PROMOTIONS.map(Some)[..] } else { &[None] };
            moves.extend(promotions.iter().map(|&promotion| UciMove { from, to, promotion }));
        }
    }
    let from = position.king(us);
    if position.is_chess960() && from.rank() == us.back_rank() {
        let rooks = board.pieces(us, Rook) & us.back_rank();
        moves.extend(rooks.into_iter().map(|to| UciMove { from, to, promotion: None }));
    } else if from == Square::E1.relative_to(us) {
        let to = [File::G, File::C].map(|file| Square::new(file, from.rank()));
        moves.extend(to.map(|to| UciMove { from, to, promotion: None }));
    }
    moves.retain(|&mv| position.find_uci(mv).is_none());
    moves
}

fn extra_castling(position: &Position, mv: UciMove, rook: Square) -> Reason {
    let (us, castling) = (position.side_to_move(), castling_with(position, rook));
    let right =
        position.castling_rook(us, castling.wing()).filter(|_| mv.from == position.king(us));
    if right.is_some_and(|right| {
        position.is_chess960() && right != mv.to && mv.to == castling.king_to()
    }) {
        return Rule::CastlingNotation.because("Chess960 writes castling as king takes rook");
    }
    if right != Some(rook) {
        return Rule::CastlingRights
            .because(format!("{us} has no right to castle with a rook on {rook}"));
    }
    if let Some(blocker) = (castling.must_be_empty() & position.board().occupied()).first() {
        return Rule::CastlingBlocked
            .because(format!("{} is in the way of castling", piece_on(position, blocker)));
    }
    let landing = Bitboard::from(castling.king_to());
    let stages = [
        (Rule::CastlingOutOfCheck, "out of", Bitboard::from(mv.from), Bitboard::EMPTY),
        (Rule::CastlingThroughCheck, "through", castling.king_path() & !landing, Bitboard::EMPTY),
        (Rule::CastlingIntoCheck, "into", landing, Bitboard::from(rook) | mv.from),
    ];
    let reason = stages.into_iter().find_map(|(rule, how, squares, lifted)| {
        let (square, attacker) = first_attack(position, squares, lifted)?;
        let attacker = piece_on(position, attacker);
        Some(rule.because(format!(
            "the king may not castle {how} check, and {attacker} attacks {square}"
        )))
    });
    reason.unwrap_or_else(|| Rule::CastlingNotation.because("castling is not written in this way"))
}

fn extra_en_passant(position: &Position, UciMove { from, to, .. }: UciMove) -> Reason {
    let (us, board) = (position.side_to_move(), position.board());
    if position.skipped_square() != Some(to) {
        return Rule::EnPassant
            .because(format!("en passant needs a pawn that has just stepped over {to}"));
    }
    if !attacks::pawn(us, from).contains(to) {
        return Rule::EnPassant
            .because(format!("en passant needs a pawn beside the other, not on {from}"));
    }
    let victim = Square::new(to.file(), from.rank());
    if let Some(checker) = (position.checkers() & !Bitboard::from(victim)).first() {
        let checker = piece_on(position, checker);
        return Rule::EnPassantEvasion
            .because(format!("en passant does not answer the check by {checker}"));
    }
    let attackers = board.attackers(position.king(us), !us, board.occupied() ^ from ^ to ^ victim);
    let attacker = (attackers & !Bitboard::from(victim)).first();
    let name = attacker.map(|attacker| piece_on(position, attacker)).unwrap_or_default();
    if pinner(position, from) == attacker {
        Rule::EnPassantPin
            .because(format!("the pawn on {from} is pinned by {name}, for en passant too"))
    } else {
        Rule::EnPassantDiscovery
            .because(format!("en passant removes both pawns, which uncovers a check by {name}"))
    }
}

fn movement(
    position: &Position,
    UciMove { from, to, .. }: UciMove,
    piece: Piece,
) -> Option<Reason> {
    let (board, kind) = (position.board(), piece.kind);
    let blocker = (attacks::between(from, to) & board.occupied()).first();
    let (rule, reaches) = match kind {
        Pawn if from.file() != to.file() => {
            (Rule::PawnCapture, attacks::pawn(piece.color, from).contains(to))
        }
        Pawn => {
            let [from, to] =
                [from, to].map(|square| square.rank().relative_to(piece.color).index());
            let is_double = to == from + 2;
            let rule = if is_double { Rule::DoubleStep } else { Rule::PawnMove };
            (rule, to == from + 1 || is_double && from == Rank::Second.index())
        }
        _ => (Rule::of_piece(kind), attacks::of(piece, from, Bitboard::EMPTY).contains(to)),
    };
    let target = piece_on(position, to);
    let text = match (blocker, board.piece_at(to)) {
        _ if !reaches && rule == Rule::DoubleStep => {
            "only a pawn on its starting rank may step twice".to_owned()
        }
        _ if !reaches => format!("a {kind} does not move from {from} to {to}"),
        (Some(blocker), _) => format!("a {kind} may not jump over {}", piece_on(position, blocker)),
        (_, Some(_)) if kind == Pawn && rule != Rule::PawnCapture => {
            format!("{target} blocks the pawn")
        }
        (_, Some(other)) if other.color == piece.color => {
            format!("{target} is {}'s own", piece.color)
        }
        (_, None) if rule == Rule::PawnCapture => {
            format!("there is nothing on {to} for the pawn to capture")
        }
        _ => return None,
    };
    Some(rule.because(text))
}

fn promotion(position: &Position, mv: UciMove, piece: Piece) -> Option<Reason> {
    let must_promote = piece.kind == Pawn && mv.to.rank() == (!position.side_to_move()).back_rank();
    let text = match mv.promotion {
        None if must_promote => {
            format!(
                "a pawn on the last rank must promote, as in {}",
                UciMove { promotion: Some(Queen), ..mv }
            )
        }
        Some(_) if !must_promote => "only a pawn that reaches the last rank promotes".to_owned(),
        Some(kind @ (Pawn | King)) => format!("a pawn may not promote to a {kind}"),
        _ => return None,
    };
    Some(Rule::Promotion.because(text))
}

fn safety(position: &Position, UciMove { from, to, .. }: UciMove, piece: Piece) -> Reason {
    if piece.kind == King {
        return king_safety(position, from, to);
    }
    let (mover, checkers) = (piece_on(position, from), position.checkers());
    let unanswered = checkers.into_iter().find(|&checker| {
        !(attacks::between(position.king(piece.color), checker) | checker).contains(to)
    });
    match (unanswered, pinner(position, from)) {
        _ if checkers.has_several() => {
            Rule::DoubleCheck.because("in double check only the king may move")
        }
        (Some(checker), _) => Rule::CheckEvasion
            .because(format!("it does not answer the check by {}", piece_on(position, checker))),
        (None, pinner) => {
            let pinner = pinner.map(|pinner| piece_on(position, pinner)).unwrap_or_default();
            Rule::Pin.because(format!("{mover} is pinned to its king by {pinner}"))
        }
    }
}

fn king_safety(position: &Position, from: Square, to: Square) -> Reason {
    let direct = first_attack(position, to.into(), Bitboard::EMPTY);
    let attacker = direct
        .or_else(|| first_attack(position, to.into(), from.into()))
        .map(|(_, attacker)| attacker);
    let name = attacker.map(|attacker| piece_on(position, attacker)).unwrap_or_default();
    if direct.is_none() {
        Rule::CheckXRay
            .because(format!("{name} attacks {to} too, once the king has left its square"))
    } else if attacker == Some(position.king(!position.side_to_move())) {
        Rule::AdjacentKings.because(format!("the king may not stand next to {name}"))
    } else if position.board().kind_at(to).is_some() {
        Rule::KingIntoCheck.because(format!("{name} defends {}", piece_on(position, to)))
    } else {
        Rule::KingIntoCheck
            .because(format!("the king may not move into check, and {name} attacks {to}"))
    }
}

/// The other `wrong_moves` tell whether one promotion is missing or all four.
fn missing(position: &Position, mv: Move, wrong_moves: &[WrongMove]) -> Reason {
    if let Some(castling) = mv.castling() {
        return missing_castling(position, mv, castling, wrong_moves);
    }
    if mv.is_en_passant() {
        return missing_en_passant(position, mv);
    }
    let (from, to) = (mv.from(), mv.to());
    let mover = piece_on(position, from);
    if let Some(checker) = position.checkers().first() {
        return missing_evasion(position, mv, checker);
    }
    if let Some(pinner) = pinner(position, from).filter(|_| mv.kind() != King) {
        let what = if pinner == to { "capture the pinning piece" } else { "move along the pin" };
        let pinner = piece_on(position, pinner);
        return Rule::MoveAlongPin
            .because(format!("{mover} is pinned by {pinner}, but may {what}"));
    }
    let is_capture = position.is_capture(mv);
    let lacks_queen = wrong_moves.contains(&WrongMove::Missing(Move::promote(from, to, Queen)));
    match (mv.kind(), mv.promotion()) {
        (_, Some(kind)) if kind != Queen && !lacks_queen => {
            let how = if is_capture { ", by a capture too" } else { "" };
            Rule::Underpromotion.because(format!("a pawn may promote to a {kind}{how}"))
        }
        (_, Some(_)) if is_capture => Rule::PromotionCapture
            .because(format!("{mover} may capture {} and promote", piece_on(position, to))),
        (_, Some(_)) => Rule::Promotion.because(format!("{mover} may advance to {to} and promote")),
        (Pawn, _) if is_capture => {
            Rule::PawnCapture.because(format!("{mover} may capture {}", piece_on(position, to)))
        }
        (Pawn, _) if from.distance(to) == 2 => Rule::DoubleStep
            .because(format!("{mover} has not moved, and may advance over two empty squares")),
        (kind, _) => {
            let verb = if is_capture { "capture" } else { "move to" };
            let safety = if kind == King { ", which no enemy piece attacks" } else { "" };
            Rule::of_piece(kind)
                .because(format!("{mover} may {verb} {}{safety}", piece_on(position, to)))
        }
    }
}

fn missing_castling(
    position: &Position,
    mv: Move,
    castling: Castling,
    wrong_moves: &[WrongMove],
) -> Reason {
    let rook = mv.to();
    if position.is_chess960() && wrong_moves.contains(&WrongMove::Extra(mv.to_uci(false))) {
        let (right, wrong) = (mv.to_uci(true), mv.to_uci(false));
        return Rule::CastlingNotation.because(format!(
            "Chess960 writes castling as king takes rook, {right} and not {wrong}"
        ));
    }
    let rook_path = (attacks::between(rook, castling.rook_to()) | rook) & !castling.king_path();
    let attack = first_attack(position, rook_path, Bitboard::EMPTY);
    match attack.filter(|&(_, attacker)| position.board().kind_at(attacker) != Some(King)) {
        Some((square, attacker)) => Rule::CastlingRookAttacked.because(format!(
            "{} attacks {}, but only the squares of the king's path must be safe for castling",
            piece_on(position, attacker),
            piece_on(position, square)
        )),
        None => Rule::Castling.because(format!(
            "the king has the right to castle with the rook on {rook}, and its path is empty and safe"
        )),
    }
}

fn missing_en_passant(position: &Position, mv: Move) -> Reason {
    let (from, to) = (mv.from(), mv.to());
    if position.is_check() {
        Rule::EnPassantEvasion.because("en passant may capture the checking pawn")
    } else if let Some(pinner) = pinner(position, from) {
        let pinner = piece_on(position, pinner);
        Rule::EnPassantPin.because(format!(
            "the pawn on {from} is pinned by {pinner}, but en passant stays on that line"
        ))
    } else {
        Rule::EnPassant.because(format!(
            "the pawn on {from} may capture en passant, since a pawn has just stepped over {to}"
        ))
    }
}

fn missing_evasion(position: &Position, mv: Move, checker: Square) -> Reason {
    let (mover, checker_name) = (piece_on(position, mv.from()), piece_on(position, checker));
    let how = match mv.promotion() {
        Some(_) => " with a promotion",
        None if mv.kind() == Pawn && mv.from().distance(mv.to()) == 2 => " with a double step",
        None => "",
    };
    if position.checkers().has_several() {
        Rule::DoubleCheck.because(format!("in double check the king may still go to {}", mv.to()))
    } else if mv.to() == checker {
        Rule::CheckCapture
            .because(format!("{mover} may answer the check by capturing {checker_name}{how}"))
    } else if mv.kind() == King {
        let to = mv.to();
        Rule::CheckEvasion
            .because(format!("the king may escape the check by {checker_name} on {to}"))
    } else {
        Rule::CheckBlock.because(format!("{mover} may block the check by {checker_name}{how}"))
    }
}

/// `the rook on h8`.
fn piece_on(position: &Position, square: Square) -> String {
    match position.board().kind_at(square) {
        Some(kind) => format!("the {kind} on {square}"),
        None => square.to_string(),
    }
}

/// The first of `squares` that the enemy attacks, and its attacker, once `lifted` are off the board.
fn first_attack(
    position: &Position,
    squares: Bitboard,
    lifted: Bitboard,
) -> Option<(Square, Square)> {
    let (board, them) = (position.board(), !position.side_to_move());
    let attacker = |square| board.attackers(square, them, board.occupied() & !lifted).first();
    squares.into_iter().find_map(|square| Some((square, attacker(square)?)))
}

/// The enemy slider that pins the piece on `square`.
fn pinner(position: &Position, square: Square) -> Option<Square> {
    let (board, us) = (position.board(), position.side_to_move());
    let uncovered = board.attackers(position.king(us), !us, board.occupied() ^ square);
    (uncovered & !position.checkers()).first()
}

fn castling_with(position: &Position, rook: Square) -> Castling {
    Castling::new(position.king(position.side_to_move()), rook)
}

#[cfg(test)]
mod tests;
