//! Moves that wait to be made, packed so that they come back in full registers.

use std::cell::RefCell;
use std::ops::Range;

use plyforge_movegen::{Bitboard, MoveList, PieceKind};

use super::MAX_KERNEL_DEPTH;
use super::sets::{Counts, Sets};
use crate::backend::{LANE_NAME_BITS, Lanes, MAX_WIDTH};

/// A move of White's in each lane. Every move, special or not, empties some squares and then
/// fills some.
pub(super) struct Moves<L> {
    pub(super) cleared: Sets<L>,
    pub(super) filled: Sets<L>,
    /// An [`Arrival`], and the name of the lane whose position the move belongs to.
    label: L,
}

/// What lands on a move's filled squares. Each [`Placed`] byte has the files on which a filled
/// square joins that bitboard; a square that joins none holds the king.
#[derive(Clone, Copy)]
pub(super) struct Arrival(u64);

/// The byte of an [`Arrival`] for each bitboard. Bytes 0 and 4 are left for the lane's name.
#[derive(Clone, Copy)]
pub(super) enum Placed {
    Pawn = 1,
    Knight = 2,
    Diagonal = 3,
    Straight = 5,
}

impl Arrival {
    const KING_MOVED_BYTE: u8 = 6;
    const D_AND_F_FILES: u64 = 0b0010_1000;

    /// The rook lands on the d- or f-file, and the king does not.
    pub(super) const CASTLING: Self =
        Self(Self::of(PieceKind::King).0 | Self::D_AND_F_FILES << (8 * Placed::Straight as u8));

    #[inline(always)]
    pub(super) const fn of(kind: PieceKind) -> Self {
        const fn every_file(byte: u8) -> u64 {
            0xff << (8 * byte) & !LANE_NAME_BITS
        }
        Self(match kind {
            PieceKind::Pawn => every_file(Placed::Pawn as u8),
            PieceKind::Knight => every_file(Placed::Knight as u8),
            PieceKind::Bishop => every_file(Placed::Diagonal as u8),
            PieceKind::Rook => every_file(Placed::Straight as u8),
            PieceKind::Queen => {
                every_file(Placed::Diagonal as u8) | every_file(Placed::Straight as u8)
            }
            PieceKind::King => every_file(Self::KING_MOVED_BYTE),
        })
    }
}

impl<L: Lanes> Moves<L> {
    /// For each move, the value that `sets` has in the lane it came from.
    #[inline(always)]
    pub(super) fn origin_of(&self, sets: Sets<L>) -> Sets<L> {
        Sets(sets.0.permute(self.label))
    }

    #[inline(always)]
    pub(super) fn placed(&self, bitboard: Placed) -> Sets<L> {
        self.filled & Sets(self.label.repeat_byte(bitboard as u8))
    }

    /// Full in the lanes where the king moves.
    #[inline(always)]
    pub(super) fn forfeits_castling(&self) -> Sets<L> {
        Sets(self.label.repeat_byte(Arrival::KING_MOVED_BYTE))
    }
}

/// Counts of moves, added up for each lane that the moves came from. To halve the work, two of
/// those lanes share a register, with 32 bits each.
pub(super) struct ByOrigin<L>([Counts<L>; MAX_WIDTH / 2]);

impl<L: Lanes> ByOrigin<L> {
    const PAIRS: usize = L::WIDTH.div_ceil(2);

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([Counts::zero(); MAX_WIDTH / 2])
    }

    #[inline(always)]
    pub(super) fn add(&mut self, moves: &Moves<L>, counts: Counts<L>) {
        let in_both_halves = counts.0.or(counts.0.shift_left(32));
        for pair in 0..Self::PAIRS {
            let mut halves = [0; MAX_WIDTH];
            (halves[2 * pair], halves[2 * pair + 1]) = (u64::MAX >> 32, u64::MAX << 32);
            self.0[pair] += Counts(in_both_halves.and(L::load(&halves).permute(moves.label)));
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, totals: &mut [u64; MAX_WIDTH]) {
        for pair in 0..Self::PAIRS {
            let both = self.0[pair].total();
            totals[2 * pair] += both & u64::MAX >> 32;
            totals[2 * pair + 1] += both >> 32;
        }
    }
}

/// Room for the moves of a batch at every ply, each followed by a register of padding.
const CAPACITY: usize = MAX_KERNEL_DEPTH as usize * (MoveList::CAPACITY + 1) * MAX_WIDTH;

/// One array for each field of [`Moves`].
pub(super) type Storage = [[u64; CAPACITY]; 3];

/// Lends this thread's storage, which is too large to make afresh for each count.
pub(super) fn with_storage<R>(work: impl FnOnce(&mut Storage) -> R) -> R {
    thread_local! {
        static STORAGE: RefCell<Vec<u64>> = RefCell::new(vec![0; 3 * CAPACITY]);
    }
    STORAGE.with_borrow_mut(|words| {
        work(words.as_chunks_mut().0.first_chunk_mut().expect("the storage has three arrays"))
    })
}

/// The moves of one batch, stacked above those of its ancestors.
pub(super) struct MoveStack<'a> {
    storage: &'a mut Storage,
    waiting: Range<usize>,
}

impl<'a> MoveStack<'a> {
    #[inline(always)]
    pub(super) fn new(storage: &'a mut Storage) -> Self {
        Self { storage, waiting: 0..0 }
    }

    /// An empty stack for the next ply, clear of this one's moves and padding.
    #[inline(always)]
    pub(super) fn above(&mut self) -> MoveStack<'_> {
        let start = self.waiting.end + MAX_WIDTH;
        MoveStack { storage: self.storage, waiting: start..start }
    }

    /// Adds a move for each lane in which `filled` has a square.
    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, vacated: Sets<L>, filled: Sets<L>, arrival: Arrival) {
        let label = L::lane_names().or(L::splat(arrival.0));
        let (fields, count) = filled.0.compress([(vacated | filled).0, filled.0, label]);
        self.write_at_end(fields);
        self.waiting.end += count;
    }

    /// Pads the last register with moves that clear the whole board. Call it before [`Self::take`].
    #[inline(always)]
    pub(super) fn seal<L: Lanes>(&mut self) {
        if L::WIDTH > 1 {
            self.write_at_end([L::splat(Bitboard::FULL.0), L::splat(0), L::splat(0)]);
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    /// The next register of moves.
    #[inline(always)]
    pub(super) fn take<L: Lanes>(&mut self) -> Option<Moves<L>> {
        if self.waiting.is_empty() {
            return None;
        }
        let at = self.waiting.start..self.waiting.start + L::WIDTH;
        self.waiting.start = at.end;
        let [cleared, filled, label] = &*self.storage;
        Some(Moves {
            cleared: Sets(L::load(&cleared[at.clone()])),
            filled: Sets(L::load(&filled[at.clone()])),
            label: L::load(&label[at]),
        })
    }

    #[inline(always)]
    fn write_at_end<L: Lanes>(&mut self, fields: [L; 3]) {
        let end = self.waiting.end;
        assert!(end <= CAPACITY - L::WIDTH);
        for (index, field) in fields.into_iter().enumerate() {
            field.store(&mut self.storage[index][end..]);
        }
    }
}
