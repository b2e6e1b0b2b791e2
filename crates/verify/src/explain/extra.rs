//! Why a move is illegal.

use plyforge_movegen::PieceKind::{self, King, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, File, Piece, Position, Rank, Square, UciMove, attacks};

use super::{Attempt, Reason, castling_with, first_attack, piece_on, pinner};
use crate::Rule;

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
