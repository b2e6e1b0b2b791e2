//! Every constant and formula that shapes the search, in the order in which it meets them.
//!
//! A change here changes the node signature: see `cargo xtask bench`.

use crate::tunable::tunables;
use crate::{Depth, Score};

// What a tuner may set, with its default and its range. Margins are in centipawns.
tunables! {
    aspiration_base = 12, 4..=40;
    /// What the correction histories' sum is divided by.
    correction_divisor = 19, 6..=30;
    /// A reduced move that turns out to lose this much loses another.
    hindsight_loss = 111, 20..=250;
    rfp_base = 11, 0..=100;
    rfp_per_ply = 44, 25..=150;
    rfp_improving = 63, 0..=150;
    /// In hundredths of the correction to the evaluation, which is not to be trusted where that is large.
    rfp_by_correction = 49, 0..=150;
    /// The evaluation must lead beta by this, less so much a ply, for a null move.
    null_move_base = 52, 0..=300;
    null_move_per_ply = 16, 0..=40;
    null_move_lead_per_ply = 200, 60..=400;
    probcut_base = 190, 100..=350;
    probcut_improving = 50, 0..=100;
    /// What a centipawn of the victim counts for against the history of a capture.
    victim_weight = 24, 4..=48;
    /// A capture is good though it loses a centipawn for each so much of its priority.
    good_capture_divisor = 72, 25..=200;
    check_bonus = 4038, 0..=16000;
    /// For leaving the attack of a cheaper piece, and against going into one.
    threat_bonus = 6705, 0..=20000;
    history_per_ply = 386, 100..=500;
    history_offset = 180, 0..=400;
    history_most = 2200, 800..=4000;
    /// In hundredths of the bonus.
    history_malus = 113, 40..=160;
    futility_base = 90, 20..=250;
    futility_per_ply = 56, 30..=180;
    /// So much history is worth a centipawn of a futility margin.
    futility_history_divisor = 150, 50..=500;
    noisy_futility_base = 188, 40..=350;
    noisy_futility_per_ply = 130, 40..=280;
    history_pruning_per_ply = 2500, 500..=6000;
    quiet_see_per_ply = 19, 5..=60;
    noisy_see_per_ply = 100, 30..=200;
    /// So much history is worth a centipawn of a SEE margin.
    see_history_divisor = 80, 30..=300;
    /// In sixteenths of a centipawn.
    singular_per_ply = 18, 6..=40;
    double_extension_margin = 14, 4..=60;
    triple_extension_margin = 80, 30..=200;
    /// Too near the horizon for that test, a refutation from so far behind is taken to be singular.
    lone_refutation_margin = 25, 0..=80;
    /// This and the other terms of LMR are in parts of a [`PLY`].
    lmr_offset = 723, 0..=1500;
    lmr_divisor = 320, 180..=600;
    lmr_off_pv = 800, 0..=2000;
    lmr_on_pv = -400, -1500..=0;
    /// At a node that has been on the PV, but that the TT expects to fail low.
    lmr_fallen_from_pv = 700, 0..=1800;
    lmr_after_raising_alpha = 500, 0..=1500;
    lmr_at_cut_node = 1295, 0..=2500;
    lmr_not_improving = 620, 0..=1500;
    lmr_tt_move_captures = 700, 0..=2000;
    lmr_noisy = -925, -2500..=0;
    lmr_killer = -800, -2000..=0;
    lmr_check = -1157, -2500..=0;
    lmr_many_cutoffs = 800, 0..=2000;
    /// For each centipawn by which the evaluation had to be corrected.
    lmr_by_correction = -8, -20..=0;
    lmr_history_divisor = 12, 4..=24;
    /// A reduced move that beats the best so far by this much is searched again a ply deeper.
    deeper_margin = 55, 20..=120;
    /// One that beats it by less than this is searched again a ply less deep.
    shallower_margin = 8, 0..=20;
    /// A capture is not searched if even this much on top of what it wins would not reach alpha.
    delta_margin = 179, 50..=350;
    /// The same for one that wins nothing.
    even_exchange_margin = 86, 0..=200;
}

// Time

/// A clock without `movestogo` is shared out as if so many moves were left.
pub(crate) const MOVES_AHEAD: u32 = 20;
/// So many times the move overhead stays on the clock, against a machine that stalls.
pub(crate) const RESERVE_IN_OVERHEADS: u32 = 12;
pub(crate) const INCREMENT_SHARE: f64 = 0.7;
pub(crate) const HARD_LIMIT_IN_SOFT_LIMITS: f64 = 4.0;
/// No move takes more of the clock than this, unless it is the last before more time comes.
pub(crate) const MOST_OF_CLOCK: f64 = 0.35;
pub(crate) const MOST_OF_CLOCK_ON_LAST_MOVE: f64 = 0.8;
/// The clock and the stop flag are read once in so many nodes.
pub(crate) const NODES_BETWEEN_POLLS: u64 = 512;
/// The first iteration may take this many nodes whatever the limit, so that there is a score.
pub(crate) const NODES_FOR_FIRST_ITERATION: u64 = 4096;

/// Stretches the soft limit when the best move is new, its rivals took effort to refute, or the
/// score fell.
pub(crate) fn soft_limit_scale(stable_iterations: usize, best_move_share: f64, fall: Score) -> f64 {
    let stability = [1.6, 1.25, 1.05, 0.95, 0.85][stable_iterations.min(4)];
    let trend = (1.0 + f64::from(fall.0) / 120.0).clamp(0.9, 1.4);
    stability * trend * (1.5 - best_move_share) * 1.25
}

// Aspiration windows

pub(crate) const ASPIRATION_DEPTH: Depth = Depth(4);
/// Each fail high is searched again a ply less deep, up to this many.
pub(crate) const ASPIRATION_MOST_REDUCTION: i32 = 3;

pub(crate) fn aspiration_margin(previous: Score) -> Score {
    Score(aspiration_base() + previous.0.abs() / 32)
}

pub(crate) fn widen(margin: Score) -> Score {
    Score(margin.0 + margin.0 / 2)
}

// The transposition table (TT)

/// From this halfmove clock on, a stored score may hide a draw by the 50-move rule.
pub(crate) const TT_TRUSTED_BELOW_CLOCK: u32 = 90;
/// A bound replaces one for the same position unless that was searched this much deeper.
pub(crate) const REPLACEMENT_SLACK: i32 = 4;
/// An entry loses this much depth, as a claim on its place, with each search that passes.
pub(crate) const DEPTH_LOST_BY_AGE: i32 = 4;

// Tablebases

/// A win that zeroes the halfmove clock by then leaves room for the rounding of DTZ.
pub(crate) const LATEST_SAFE_ZEROING: u32 = 90;
/// A tablebase's result is stored in the TT as if it had been searched this much deeper.
pub(crate) const TABLEBASE_DEPTH_BONUS: i32 = 6;

// Static evaluation

/// An advantage fades as the 50-move rule comes near.
pub(crate) fn fade(evaluation: Score, halfmove_clock: u32) -> Score {
    Score(evaluation.0 * (200 - halfmove_clock.min(100) as i32) / 200)
}

pub(crate) const CORRECTION_LIMIT: i32 = 1024;

pub(crate) fn correction_bonus(error: Score, depth: Depth) -> i32 {
    (error.0 * depth.0 / 6).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4)
}

// Hindsight: second thoughts on a reduction, once the move's evaluation is known

/// A move that was reduced by so many plies, and that turns out to gain, gets one back.
pub(crate) const REGRETTED_REDUCTION: i32 = 3;

// Pruning a whole node: reverse futility (RFP), null move (NMP), ProbCut and IIR

pub(crate) const REVERSE_FUTILITY_DEPTH: Depth = Depth(9);

pub(crate) fn reverse_futility_margin(depth: Depth, improving: bool, correction: i32) -> Score {
    let by_depth = rfp_per_ply() * depth.0 - rfp_improving() * i32::from(improving);
    Score((rfp_base() + by_depth + rfp_by_correction() * correction / 100).max(0))
}

pub(crate) const NULL_MOVE_DEPTH: Depth = Depth(3);
/// From this depth on, a null move's cut-off is checked for zugzwang.
pub(crate) const NULL_MOVE_VERIFICATION_DEPTH: Depth = Depth(12);

pub(crate) fn null_move_margin(depth: Depth) -> Score {
    Score(null_move_base() - null_move_per_ply() * depth.0)
}

pub(crate) fn null_move_reduction(depth: Depth, lead: Score) -> i32 {
    4 + depth.0 / 4 + (lead.0 / null_move_lead_per_ply()).min(3)
}

/// For how many plies a verification goes without null moves.
pub(crate) fn null_move_ban(depth: Depth) -> usize {
    1 + 3 * depth.plies() as usize / 4
}

pub(crate) const PROBCUT_DEPTH: Depth = Depth(5);
pub(crate) const PROBCUT_REDUCTION: i32 = 3;

pub(crate) fn probcut_margin(improving: bool) -> Score {
    Score(probcut_base() - probcut_improving() * i32::from(improving))
}

/// From this depth on, a node with no TT move is searched a ply less deep.
pub(crate) const IIR_DEPTH: Depth = Depth(4);

// Move order

/// By kind, for exchanges. The king is never taken.
pub(crate) const PIECE_VALUES: [Score; 6] =
    [Score(100), Score(320), Score(320), Score(500), Score(960), Score(0)];
pub(crate) const HISTORY_LIMIT: i32 = 16_384;

pub(crate) fn history_bonus(depth: Depth) -> i32 {
    (history_per_ply() * depth.0 - history_offset()).min(history_most())
}

pub(crate) fn history_penalty(depth: Depth) -> i32 {
    -history_bonus(depth) * history_malus() / 100
}

/// For a quiet move that changed its side's evaluation by `gain`. Losing the turn costs a little.
pub(crate) fn evaluation_bonus(gain: Score) -> i32 {
    (6 * gain.0 + 150).clamp(-600, 700)
}

// Pruning a move: late move pruning (LMP), futility, history and SEE

/// After so many moves, the quiet ones that are left are not searched.
pub(crate) fn late_move_count(depth: Depth, improving: bool) -> usize {
    (3 + depth.0 * depth.0) as usize / if improving { 1 } else { 2 }
}

/// From this depth on, the checks among them still are: a mate may follow.
pub(crate) const LATE_CHECK_DEPTH: Depth = Depth(3);

pub(crate) const FUTILITY_DEPTH: Depth = Depth(8);

pub(crate) fn futility_margin(reduced_depth: Depth, history: i32) -> Score {
    let by_history = history / futility_history_divisor();
    Score(futility_base() + futility_per_ply() * reduced_depth.0 + by_history)
}

/// The same for a capture, on top of its victim.
pub(crate) fn noisy_futility_margin(reduced_depth: Depth, history: i32) -> Score {
    let by_history = history / see_history_divisor();
    Score(noisy_futility_base() + noisy_futility_per_ply() * reduced_depth.0 + by_history)
}

pub(crate) const HISTORY_PRUNING_DEPTH: Depth = Depth(4);

pub(crate) fn least_history(depth: Depth) -> i32 {
    -1000 - history_pruning_per_ply() * depth.0
}

/// The most material that a quiet move may lose and still be searched.
pub(crate) fn quiet_see_margin(reduced_depth: Depth) -> Score {
    Score(-quiet_see_per_ply() * reduced_depth.0 * reduced_depth.0)
}

/// The same for a capture, a promotion or a check.
pub(crate) fn noisy_see_margin(depth: Depth, history: i32) -> Score {
    Score((-noisy_see_per_ply() * depth.0 - history / see_history_divisor()).min(0))
}

// Extensions

pub(crate) const SINGULAR_DEPTH: Depth = Depth(6);
/// The TT score may come from a search this much shallower.
pub(crate) const SINGULAR_TT_SLACK: i32 = 3;
pub(crate) const MOST_DOUBLE_EXTENSIONS: u8 = 8;
/// No move is extended further from the root than this many times the iteration's depth.
pub(crate) const EXTENSION_REACH: usize = 2;

pub(crate) fn singular_margin(depth: Depth) -> Score {
    Score((singular_per_ply() * depth.0 / 16).max(1))
}

pub(crate) fn singular_depth(depth: Depth) -> Depth {
    Depth((depth.0 - 1) / 2)
}

// Quiescence search

/// After so many captures, only recaptures and promotions are tried.
pub(crate) const MOST_CAPTURES: usize = 2;

// Late move reductions (LMR), in parts of a ply

pub(crate) const PLY: i32 = 1024;
pub(crate) const LMR_DEPTH: Depth = Depth(2);
/// Where more than so many of the replies' nodes have cut off, the next likely will too.
pub(crate) const MANY_CUTOFFS: u8 = 2;
pub(crate) const MOST_CORRECTION_COUNTED: i32 = 120;

/// About 0.7 + ln(depth) × ln(move number) / 2.4 plies.
pub(crate) fn lmr_base(depth: Depth, move_number: usize) -> i32 {
    lmr_offset() + LOG2[depth.plies().min(63) as usize] * LOG2[move_number.min(63)] / lmr_divisor()
}

/// Binary logarithms in 256ths, from integers alone, since platforms round their own differently.
static LOG2: [i32; 64] = {
    let mut table = [0; 64];
    let mut n = 1;
    while n < 64 {
        // The logarithm of the sixteenth power has four more bits.
        table[n] = 16 * (n as u128).pow(16).ilog2() as i32;
        n += 1;
    }
    table
};
