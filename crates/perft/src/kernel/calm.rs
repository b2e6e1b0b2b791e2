//! Counting the replies to White's calm moves without making them.
//!
//! A move is calm if it gives no check and leaves Black the same pins and the same castling. Black
//! then has the replies that it would have if White passed, with three corrections: for the square
//! that the piece leaves, for the square that it lands on, and for the steps of Black's king that
//! it opens and closes. The corrections add up, so they are made for whole sets of moves at a time.

mod landings;
mod pawn_contacts;
mod tripwires;

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::Direction::{East, North, NorthEast, NorthWest, South, West};
use plyforge_movegen::PieceKind::{self, Knight, Pawn};

use self::landings::{Effects, Landings};
use self::pawn_contacts::PawnContacts;
use self::tripwires::Tripwires;
use super::batch::Batch;
use super::each_direction;
use super::generate::{Mover, PawnStep, Sieve};
use super::replies::count_all_but_slides;
use super::safety::Safety;
use super::sets::{Counts, Sets, axis};
use super::sliders::{reach, slides};
use super::threats::{ByDirection, Threats};
use crate::backend::Lanes;

pub(super) struct CalmMoves<'a, L> {
    batch: &'a Batch<L>,
    safety: Safety<L>,
    replies_to_a_pass: Counts<L>,
    /// What Black's sliders attack, pins allowing.
    rays: ByDirection<L>,
    /// The same in all directions together.
    swept: Sets<L>,
    pawns: PawnContacts<L>,
    tripwires: Tripwires<L>,
    landings: Landings<L>,
    /// The replies to the calm moves so far, not yet corrected for their landings.
    count: Counts<L>,
}

impl<'a, L: Lanes> CalmMoves<'a, L> {
    #[inline(always)]
    pub(super) fn new(batch: &'a Batch<L>) -> Self {
        let (threats, rays_about_king) =
            Threats::with_rays(batch, Black, batch.lines_after_a_move());
        let safety = Safety::under(threats, batch, Black);
        let (slides, rays) = slides(batch, &safety);
        let mut swept = Sets::none();
        each_direction!(|way| swept |= rays[way as usize]);
        let pawns = PawnContacts::new(batch, &safety);
        Self {
            batch,
            replies_to_a_pass: slides + count_all_but_slides(batch, &safety),
            rays,
            swept,
            tripwires: Tripwires::new(batch, &safety, &rays_about_king),
            pawns,
            safety,
            landings: Landings::new(),
            count: Counts::zero(),
        }
    }

    /// The number of replies to all the calm moves.
    #[inline(always)]
    pub(super) fn replies(&self) -> Counts<L> {
        let (black, mut effects) = (self.batch.black, Effects::new());
        self.pawns.add_effects(&mut effects);
        each_direction!(in self.batch.lines(Black), |way| {
            let (sliders, rays) = (self.batch.sliders(Black, way), self.rays[way as usize]);
            if self.landings.among(rays | sliders).any() {
                effects.add_rays(way, sliders, rays & !black, rays & black);
            }
        });
        let mut count = self.count + self.landings.weigh(&effects);

        // A knight may take back what it defended, and a captured one's moves are gone.
        if self.landings.among(black).any() {
            let mut knights = self.batch.knights & black & !self.safety.pinned;
            while let Some(knight) = knights.pop() {
                let leaps = reach(Knight, knight, self.batch.occupied());
                count += self.landings.on(leaps & black);
                count -= self.landings.on(knight) * (leaps & !black).len();
            }
        }
        count + self.pawns.weigh_underpromotions(&self.landings)
    }

    /// The squares that Black's sliders gain when `from` is emptied, and the squares where the
    /// piece would land on one of the same lines, so that the corrections would not add up.
    #[inline(always)]
    fn uncovered(&self, from: Sets<L>) -> (Sets<L>, Sets<L>) {
        let (mut beyond, mut before) = (Sets::none(), Sets::none());
        each_direction!(in self.batch.lines(Black), |way| {
            let hit = from & self.rays[way as usize];
            if L::WIDTH > 1 || hit.any() {
                beyond |= from.rays(way, self.batch.occupied()).when(hit);
                before |= from.rays(way.opposite(), self.batch.occupied()).when(hit);
            }
        });
        (beyond & !self.batch.black, beyond | before)
    }

    /// The squares that Black's sliders gain when these pawns advance, one at a time, added up.
    /// None of the pawns may be attacked along its file.
    #[inline(always)]
    fn uncovered_by_pushes(&self, pawns: Sets<L>) -> Counts<L> {
        let mut gained = Counts::zero();
        each_direction!(in self.batch.lines(Black), |way| {
            let hit = pawns & self.rays[way as usize];
            if axis(way) != axis(North) && (L::WIDTH > 1 || hit.any()) {
                gained += (hit.rays(way, self.batch.occupied()) & !self.batch.black).len();
            }
        });
        gained
    }

    /// The steps that Black's king gains and loses by these moves of pawns, added up.
    #[inline(always)]
    fn king_steps_changed_by_pawns(&self, origins: Sets<L>, targets: Sets<L>) -> Counts<L> {
        let (open, barred) = (self.safety.king_steps(self.batch), self.tripwires.barred_by_one);
        let released = origins.pawn_attacks(White) & barred;
        released.len()
            - (targets.step(NorthWest) & open).len()
            - (targets.step(NorthEast) & open).len()
    }

    /// The steps that Black's king gains and loses by these moves of one piece, added up.
    #[inline(always)]
    fn king_steps_changed(&self, mover: &Mover<L>, targets: Sets<L>) -> Counts<L> {
        let released = self.tripwires.barred_by_one & mover.reach;
        let mut change = targets.len() * released.len();
        // The squares that attack a step are those that the piece would attack from there.
        let mut steps = (self.safety.king_steps(self.batch) | released).when(targets);
        while let Some(step) = steps.pop() {
            let blockers = self.batch.occupied() ^ mover.from;
            change -= (reach(mover.kind, step, blockers) & targets).len();
        }
        change
    }
}

impl<L: Lanes> Sieve<L> for CalmMoves<'_, L> {
    #[inline(always)]
    fn piece(&mut self, mover: &Mover<L>, targets: Sets<L>) -> Sets<L> {
        let (from, ahead) = (mover.from, self.tripwires.ahead_of(mover, self.batch.occupied()));
        let mut candidates = (targets & !ahead).unless(from & self.tripwires.of(mover.kind));
        let mut replies = self.replies_to_a_pass - self.pawns.gain_on_one(from);
        if (from & self.swept).when(candidates).any() {
            let (gained, same_line) = self.uncovered(from);
            replies += gained.len();
            candidates = candidates & !same_line;
        }
        let calm = self.landings.add(candidates & !self.pawns.entangled_with(from));
        self.count += calm.len() * replies;
        if ((from.when(calm) | calm) & self.tripwires.facing_steps(mover.kind)).any() {
            self.count += self.king_steps_changed(mover, calm);
        }
        targets ^ calm
    }

    #[inline(always)]
    fn pawns(&mut self, step: PawnStep, becomes: PieceKind, targets: Sets<L>) -> Sets<L> {
        if !targets.any() {
            return targets;
        }
        let black_pawns = self.batch.black & self.batch.pawns;
        let entangled = match step {
            PawnStep::Single => self.pawns.runway_starts,
            PawnStep::Double => black_pawns.step(East) | black_pawns.step(West),
            PawnStep::Capture(_) => Sets::none(),
        };
        // Only a plain push is corrected for the rays that it uncovers, and no promotion for the
        // king's steps.
        let is_push = becomes == Pawn && matches!(step, PawnStep::Single | PawnStep::Double);
        let on_file = self.rays[North as usize] | self.rays[South as usize];
        let leaving = self.tripwires.of(Pawn) | if is_push { on_file } else { self.swept };
        let mut landing = self.tripwires.of(becomes);
        if becomes != Pawn {
            landing |= self.tripwires.facing_steps(becomes) | self.tripwires.facing_steps(Pawn);
        }
        let stirring = entangled | landing | step.targets(leaving | landing);
        let calm = self.landings.add(targets & !stirring);
        let origins = step.origins(calm);
        self.count += calm.len() * self.replies_to_a_pass - self.pawns.gain(origins);
        if is_push && (origins & self.swept).any() {
            self.count += self.uncovered_by_pushes(origins);
        }
        if becomes == Pawn && ((origins | calm) & self.tripwires.facing_steps(Pawn)).any() {
            self.count += self.king_steps_changed_by_pawns(origins, calm);
        }
        if let PawnStep::Capture(way) = step {
            // A captured pawn's own capture has gone twice: with it, and with its prey.
            self.count += (origins & self.pawns.taken_towards(way.opposite())).len();
        }
        targets ^ calm
    }
}
