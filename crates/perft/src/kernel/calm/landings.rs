//! How many calm moves land on each square, and what a landing there does to Black's replies.
//!
//! Both are a number for each square, held as one set for each binary digit, the lowest first. So
//! they are added up in plain logic, and bits are counted only once, when the two are multiplied.

use plyforge_movegen::Direction;

use crate::backend::Lanes;
use crate::kernel::sets::{Counts, Sets};

/// A square has room for seven moves, which measures 5% faster than room for three.
#[derive(Clone, Copy)]
pub(super) struct Landings<L>([Sets<L>; 3]);

impl<L: Lanes> Landings<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([Sets::none(); 3])
    }

    /// Adds one on each of `squares` that has room, and returns those.
    #[inline(always)]
    pub(super) fn add(&mut self, squares: Sets<L>) -> Sets<L> {
        let [ones, twos, fours] = self.0;
        let added = squares & !(ones & twos & fours);
        add_digits(&mut self.0, [], added);
        added
    }

    /// Those of `squares` on which a move lands.
    #[inline(always)]
    pub(super) fn among(&self, squares: Sets<L>) -> Sets<L> {
        let [ones, twos, fours] = self.0;
        (ones | twos | fours) & squares
    }

    /// The number of moves that land on `squares`.
    #[inline(always)]
    pub(super) fn on(&self, squares: Sets<L>) -> Counts<L> {
        let [ones, twos, fours] = self.0;
        ((fours & squares).len().twice() + (twos & squares).len()).twice() + (ones & squares).len()
    }

    /// The replies that all the moves gain Black, less those that they cost.
    #[inline(always)]
    pub(super) fn weigh(&self, effects: &Effects<L>) -> Counts<L> {
        let mut lost = Counts::zero();
        for digit in effects.losses.into_iter().rev() {
            lost = lost.twice() + self.on(digit);
        }
        self.on(!Sets::none()) * effects.everywhere - lost
    }
}

/// A landing gains Black `everywhere` replies, less the `losses` of its square. A gain on some
/// squares is a gain everywhere and a loss on the others, so nothing is ever subtracted.
pub(super) struct Effects<L> {
    everywhere: Counts<L>,
    /// At most 27 squares of rays, 8 defenders that are missing and 6 for pawns: under 64.
    losses: [Sets<L>; 6],
}

impl<L: Lanes> Effects<L> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { everywhere: Counts::zero(), losses: [Sets::none(); 6] }
    }

    /// A reply more on the squares of `gains`, and one fewer for each of `losses` that holds one.
    #[inline(always)]
    pub(super) fn add(&mut self, gains: Sets<L>, losses: [Sets<L>; 2]) {
        let [a, b] = losses;
        self.gain_and_lose(gains, [a ^ b, a & b]);
    }

    /// The effects on the sliders that go one `way`. A piece that lands on a ray, or on its slider,
    /// cuts off the rest of the `slides`; one that captures a `defended` piece can be taken back.
    #[inline(always)]
    pub(super) fn add_rays(
        &mut self,
        way: Direction,
        sliders: Sets<L>,
        slides: Sets<L>,
        defended: Sets<L>,
    ) {
        // The squares with at least so many slides beyond them.
        let back = way.opposite().offset();
        let one = (slides | sliders) & slides.step(way.opposite());
        let two = one & one.shift(back);
        let four = two & two.shift(2 * back);
        let six = four & four.shift(2 * back);
        // Digits are parities of those sets, and the odd sets are the even ones a step further back.
        let twos = two ^ four ^ six;
        let ones = twos ^ one & !twos.shift(back);
        self.gain_and_lose(defended, [ones, twos, four]);
    }

    #[inline(always)]
    fn gain_and_lose<const DIGITS: usize>(&mut self, gains: Sets<L>, losses: [Sets<L>; DIGITS]) {
        self.everywhere += Counts::one();
        add_digits(&mut self.losses, losses, !gains);
    }
}

/// Adds `term`, and one more on the squares of `carry`.
#[inline(always)]
fn add_digits<L: Lanes, const DIGITS: usize>(
    sum: &mut [Sets<L>],
    term: [Sets<L>; DIGITS],
    mut carry: Sets<L>,
) {
    for (place, digit) in sum.iter_mut().enumerate() {
        let other = if place < DIGITS { term[place] } else { Sets::none() };
        let either = *digit ^ other;
        (*digit, carry) = (either ^ carry, *digit & other | either & carry);
    }
}
