//! The order of moves, and SEE.

use std::collections::VecDeque;

use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Move, Position, Square, attacks};

use super::Search;
use super::tables::{Context, Histories, noisy_place, quiet_places};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Start,
    TtMove,
    GoodNoisy,
    Killer,
    Quiet,
}

pub(super) struct Picker<'a> {
    position: &'a Position,
    pub(super) context: Context,
    pub(super) stage: Stage,
    tt_move: Option<Move>,
    pub(super) killer: Option<Move>,
    tried_killer: Option<Move>,
    /// Once quiet moves are pruned: whether the checks among them are kept.
    keeps_checks: Option<bool>,
    /// With their priorities, the highest in front.
    waiting: VecDeque<(i32, Move)>,
    bad: VecDeque<Move>,
}

impl<'a> Picker<'a> {
    pub(super) fn new(search: &Search, position: &'a Position, tt_move: Option<Move>) -> Self {
        let (board, mover) = (position.board(), position.side_to_move());
        let threats = board.attacked_by(!mover, board.occupied());
        Self {
            position,
            context: Context { mover, threats, recent: search.recent() },
            stage: Stage::Start,
            tt_move,
            killer: search.back(0).killer,
            tried_killer: None,
            keeps_checks: None,
            waiting: VecDeque::new(),
            bad: VecDeque::new(),
        }
    }

    pub(super) fn next_good(&mut self, histories: &Histories) -> Option<Move> {
        let position = self.position;
        if self.stage == Stage::Start && self.tt_move.is_some() {
            self.stage = Stage::TtMove;
            return self.tt_move;
        }
        if self.stage < Stage::GoodNoisy {
            self.stage = Stage::GoodNoisy;
            for mv in position.captures_and_promotions() {
                let priority = 24 * gain(position, mv) + histories.sum(&noisy_place(position, mv));
                self.waiting.push_back((priority - mv.kind().index() as i32, mv));
            }
            self.line_up();
        }
        loop {
            let mv = self.take()?;
            if mv.promotion().is_none_or(|kind| kind == Queen) && see(position, mv, 0) {
                return Some(mv);
            }
            self.bad.push_back(mv);
        }
    }

    pub(super) fn next(&mut self, histories: &Histories) -> Option<Move> {
        let position = self.position;
        if self.stage < Stage::Killer {
            if let Some(mv) = self.next_good(histories) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
            let is_wanted = self.killer != self.tt_move && self.keeps_checks.is_none();
            let fits = |&mv: &Move| is_wanted && !is_noisy(position, mv) && position.is_legal(mv);
            self.tried_killer = self.killer.filter(fits);
            if self.tried_killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::Quiet;
            for mv in position.quiet_moves() {
                let bonus = 6000 * i32::from(is_direct_check(position, mv));
                self.waiting
                    .push_back((bonus + histories.sum(&quiet_places(&self.context, mv)), mv));
            }
            self.sift();
        }
        self.take().or_else(|| self.bad.pop_front())
    }

    pub(super) fn prune_quiet_moves(&mut self, keeps_checks: bool) {
        if self.keeps_checks.replace(keeps_checks).is_none() && self.stage == Stage::Quiet {
            self.sift();
        }
    }

    fn sift(&mut self) {
        if let Some(keeps_checks) = self.keeps_checks {
            self.waiting.retain(|&(_, mv)| keeps_checks && is_direct_check(self.position, mv));
        }
        self.line_up();
    }

    fn take(&mut self) -> Option<Move> {
        loop {
            let mv = Some(self.waiting.pop_front()?.1);
            self.line_up();
            if mv != self.tt_move && mv != self.tried_killer {
                return mv;
            }
        }
    }

    fn line_up(&mut self) {
        if let Some(best) = (0..self.waiting.len()).max_by_key(|&place| self.waiting[place].0) {
            self.waiting.swap(0, best);
        }
    }
}

pub(super) fn is_noisy(position: &Position, mv: Move) -> bool {
    position.is_capture(mv) || mv.promotion().is_some()
}

pub(super) fn is_direct_check(position: &Position, mv: Move) -> bool {
    let them = !position.side_to_move();
    let (king, occupied) = (position.king(them), position.board().occupied());
    let squares = match mv.kind() {
        Pawn => attacks::pawn(them, king),
        Knight => attacks::knight(king),
        Bishop => attacks::bishop(king, occupied),
        Rook => attacks::rook(king, occupied),
        Queen => attacks::bishop(king, occupied) | attacks::rook(king, occupied),
        King => Bitboard::EMPTY,
    };
    squares.contains(mv.to())
}

fn value(kind: PieceKind) -> i32 {
    [100, 320, 320, 500, 960, 0][kind.index()]
}

pub(super) fn gain(position: &Position, mv: Move) -> i32 {
    position.captured(mv).map_or(0, value) + mv.promotion().map_or(0, |kind| value(kind) - 100)
}

pub(super) fn see(position: &Position, mv: Move, threshold: i32) -> bool {
    let surplus = gain(position, mv) - threshold;
    let mut at_risk = value(mv.promotion().unwrap_or(mv.kind())) - surplus;
    if surplus < 0 || at_risk <= 0 {
        return surplus >= 0;
    }
    let (board, us) = (position.board(), position.side_to_move());
    let (mut occupied, mut taker) = (board.occupied() ^ mv.from(), !us);
    if mv.is_en_passant() {
        occupied ^= Square::new(mv.to().file(), mv.from().rank());
    }
    loop {
        let attackers = |side| board.attackers(mv.to(), side, occupied) & occupied;
        let cheapest = |kind| Some((kind, (attackers(taker) & board.by_kind(kind)).first()?));
        let Some((kind, from)) = PieceKind::ALL.into_iter().find_map(cheapest) else {
            return taker != us;
        };
        if kind == King {
            return (taker == us) == attackers(!taker).is_empty();
        }
        at_risk = value(kind) - at_risk;
        if at_risk < i32::from(taker == us) {
            return taker == us;
        }
        (occupied, taker) = (occupied ^ from, !taker);
    }
}
