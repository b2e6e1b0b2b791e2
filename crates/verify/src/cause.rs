//! Causes that show in several ways, and the experiments that confirm or refute each.

use fastrand::Rng;
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, File, Move, Position, Square, UciMove};
use plyforge_uci::perft::Query;

use crate::coverage::laden;
use crate::error::Result;
use crate::examiner::Examiner;
use crate::fault::Fault;
use crate::feature::{Feature, Load, positions_met};
use crate::finding::Kind;
use crate::legality::{self, WrongMove};
use crate::plausible::is_plausible;
use crate::rule::Rule;
use crate::simplify::edited;

/// Each load, with the least that could fill a list. Where a board carries several, the earlier
/// can be had without the later.
const LOADS: [(Load, usize); 7] = [
    (Load::Promoted, 1),
    (Load::Pieces(Queen), 3),
    (Load::Pieces(Rook), 3),
    (Load::Pieces(Bishop), 3),
    (Load::Pieces(Knight), 3),
    (Load::Movers, 12),
    (Load::Moves, 48),
];
/// An overflow may be harmless by luck. So many boards are tried, until two have gone wrong.
const WITNESSES: usize = 40;
/// A pin, a check and a guarded square, each with the move that ignores it.
const UNSAFE_MOVES: [(&str, &str); 3] = [
    ("k3r3/8/8/8/8/8/4N3/4K3 w - - 0 1", "e2c3"),
    ("k7/8/8/8/8/5n2/P7/4K3 w - - 0 1", "a2a3"),
    ("k2r4/8/8/8/8/8/8/4K3 w - - 0 1", "e1d1"),
];

/// What may lie behind faults of several kinds and rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A list is too short for this load.
    Overflow(Load),
    /// No move is tested for leaving the king in check.
    NoKingSafety,
    /// Attacks by this kind of piece are overlooked, where those by others are seen.
    Unseen(PieceKind),
}

/// What a fault is compared by, to tell whether it has the cause of another.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) kind: Kind,
    pub(crate) rule: Rule,
    pub(crate) cause: Option<Cause>,
    /// What a question must come upon to show it.
    pub(crate) feature: Option<Feature>,
    /// The castlings, promotions and captures en passant that it turns on, as White's moves.
    pub(crate) special_moves: Vec<UciMove>,
}

impl Signature {
    pub(crate) fn has_the_cause_of(&self, other: &Self) -> bool {
        let is_failure = |kind| matches!(kind, Kind::Crash | Kind::Hang);
        // Reading past an array is a wrong move on one board, and a crash on the next.
        let is_same_move = (is_failure(self.kind) || is_failure(other.kind))
            && self.special_moves.iter().any(|mv| other.special_moves.contains(mv));
        (self.kind, self.rule) == (other.kind, other.rule)
            || self.cause.is_some() && self.cause == other.cause
            || self.rule.has_the_cause_of(other.rule)
            || is_same_move
    }

    pub(crate) fn is_overflow(&self) -> bool {
        matches!(self.cause, Some(Cause::Overflow(_)))
    }

    /// Whether it is an overflow, and `query` comes near the limit. There the same overflow may
    /// fail to be confirmed.
    pub(crate) fn is_near(&self, query: &Query) -> bool {
        matches!(self.feature, Some(Feature::Load(load, size))
            if self.is_overflow() && Feature::Load(load, size * 7 / 8).is_met_by(query))
    }
}

/// The load that a shrunk `fault` carries, if unrelated boards go wrong with as much of it, and are
/// right with less.
pub(crate) fn overflow(
    examiner: &mut Examiner<'_>,
    fault: &Fault,
) -> Result<Option<(Load, usize)>> {
    let positions = positions_met(&fault.query);
    let peak = |load: Load| positions.iter().map(|position| load.of(position)).max().unwrap_or(0);
    let (depth, chess960) = (fault.query.depth.min(2), fault.query.start.is_chess960());
    let mut rng = Rng::with_seed(0);
    for (load, size) in LOADS
        .into_iter()
        .filter(|&(load, least)| peak(load) >= least)
        .map(|(load, _)| (load, peak(load)))
    {
        // A witness must not owe its wrong answer to the number of its moves instead.
        let most_moves =
            if load == Load::Moves { usize::MAX } else { 63.max(peak(Load::Moves) * 3 / 4) };
        let mut confirmations = 0;
        for _ in 0..WITNESSES {
            let Some(witness) = laden(load, size, most_moves, chess960, &mut rng) else { break };
            let mut is_wrong = |position| {
                let query = Query::new(position, depth);
                let query = if examiner.scope.admits(&query) { query } else { query.at_depth(1) };
                examiner.fault_in(&query).map(|fault| fault.is_some())
            };
            if is_wrong(witness)? && !lightened(&witness, load).map_or(Ok(true), is_wrong)? {
                confirmations += 1;
            }
            if confirmations == 2 {
                return Ok(Some((load, size)));
            }
        }
    }
    Ok(None)
}

/// Whether a quiet game that is a little longer than the line of `fault` goes wrong, and its first
/// half does not.
pub(crate) fn is_long_game(examiner: &mut Examiner<'_>, fault: &Fault) -> Result<bool> {
    let start = if fault.query.start.is_chess960() {
        Position::START.into_chess960()
    } else {
        Position::START
    };
    let (mut game, mut position) = (Query::new(start, fault.query.depth.min(2)), start);
    while game.moves.len() < fault.query.moves.len() + 8 {
        // A knight goes to and fro, and both sides step with a pawn before fifty moves are up.
        let [home, away] =
            [Square::G1, Square::F3].map(|it| it.relative_to(position.side_to_move()));
        let is_wanted = |mv: &Move| match game.moves.len() % 80 {
            ..2 => {
                mv.kind() == Pawn && mv.from().distance(mv.to()) == 1 && mv.to().file() != File::F
            }
            _ => {
                mv.kind() == Knight
                    && [mv.from(), mv.to()].iter().all(|it| [home, away].contains(it))
            }
        };
        let Some(mv) = position.quiet_moves().into_iter().find(is_wanted) else { break };
        position.play_unchecked(mv);
        game.moves.push(mv);
    }
    Ok(examiner.fault_in(&game)?.is_some()
        && examiner.fault_in(&game.prefix(game.moves.len() / 2))?.is_none())
}

/// The cause of a move that is listed though it leaves the king in check, if that is wider than
/// the one rule.
pub(crate) fn blindness(
    examiner: &mut Examiner<'_>,
    position: &Position,
    mv: UciMove,
) -> Result<Option<Cause>> {
    let rule = legality::extra(position, mv).rule;
    if !rule.guards_the_king() {
        return Ok(None);
    }
    let mut lists = |position: Position, mv| {
        let fault = examiner.fault_in(&Query::new(position, 1))?;
        Ok::<_, crate::error::RunError>(fault.is_some_and(|fault| match fault.is_listed {
            true => fault.wrong_moves.contains(&WrongMove::Extra(mv)),
            false => fault.surplus() > 0,
        }))
    };
    let mut lists_all = true;
    for (fen, mv) in UNSAFE_MOVES {
        let (position, mv) = fen.parse().ok().zip(mv.parse().ok()).expect("they can be read");
        lists_all = lists_all && lists(position, mv)?;
    }
    if lists_all {
        return Ok(Some(Cause::NoKingSafety));
    }
    let Some((kind, unattacked)) = without_attacker(position, mv) else { return Ok(None) };
    let mut controls = 0;
    for other in [Knight, Bishop, Rook].into_iter().filter(|&other| other != kind) {
        match with_attacker(&unattacked, other, mv, rule) {
            Some(control) if lists(control, mv)? => return Ok(None),
            control => controls += usize::from(control.is_some()),
        }
    }
    Ok((controls > 0).then_some(Cause::Unseen(kind)))
}

/// `position` with every other one of the pieces that make up the load.
fn lightened(position: &Position, load: Load) -> Option<Position> {
    let board = position.board();
    let pieces = match load {
        Load::Pieces(kind) => board.pieces(position.side_to_move(), kind),
        _ => board.by_color(position.side_to_move()) & !board.by_kind(King),
    };
    edited(position, |setup| {
        pieces.into_iter().step_by(2).for_each(|square| _ = setup.board.remove(square));
    })
}

/// The kind of the one piece that makes `mv` illegal, and the position with that out of the way.
fn without_attacker(position: &Position, mv: UciMove) -> Option<(PieceKind, Position)> {
    let (board, them) = (position.board(), !position.side_to_move());
    let allows = |other: &Position| other.find_uci(mv).is_some();
    let mut men = (board.by_color(them) & !board.by_kind(King)).into_iter();
    let removed = men.find_map(|square| {
        board
            .kind_at(square)
            .zip(edited(position, |setup| _ = setup.board.remove(square)).filter(allows))
    });
    removed.or_else(|| {
        let elsewhere = (!board.occupied()).into_iter().filter_map(|square| {
            edited(position, |setup| {
                setup.board.remove(position.king(them));
                setup.board.put(square, King.of(them));
            })
        });
        let distance = |other: &Position| other.king(them).distance(mv.from);
        Some((King, elsewhere.filter(allows).max_by_key(distance)?))
    })
}

/// `position` with an enemy piece of this kind that makes `mv` break `rule`.
fn with_attacker(
    position: &Position,
    kind: PieceKind,
    mv: UciMove,
    rule: Rule,
) -> Option<Position> {
    let empty: Bitboard = !position.board().occupied();
    let on = |square: Square| {
        edited(position, |setup| setup.board.put(square, kind.of(!position.side_to_move())))
    };
    empty.into_iter().filter_map(on).find(|other| {
        other.find_uci(mv).is_none()
            && legality::extra(other, mv).rule == rule
            && is_plausible(other)
    })
}
