use std::f64::consts::TAU;

use fastrand::Rng;

use super::*;

const MARGIN: f64 = 0.01;
const WORKLOADS: usize = 24;

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

/// A shared machine: each round has its luck of memory layout, each turn its jitter, and one turn
/// in twenty is held up for as long again as it takes.
fn noisy_round(rng: &mut Rng, truth: f64) -> [f64; WORKLOADS] {
    let luck = 0.008 * normal(rng);
    let time = |rng: &mut Rng| {
        let hold_up = if rng.u8(..20) == 0 { rng.f64() } else { 0.0 };
        (0.02 * normal(rng)).exp() + hold_up
    };
    std::array::from_fn(|_| truth * luck.exp() * time(rng) / time(rng))
}

/// Every interval of a run of up to 80 rounds.
fn watch(seed: u64, truth: f64) -> impl Iterator<Item = Ratio> {
    let (mut rng, mut rounds) = (Rng::with_seed(seed), PairedRounds::new(WORKLOADS));
    (0..80).map(move |_| {
        rounds.push(&noisy_round(&mut rng, truth));
        rounds.overall()
    })
}

/// How many of 100 runs end with this verdict.
fn runs_called(pace: Pace, truth: f64) -> usize {
    let settled = |seed| watch(seed, truth).find(|ratio| ratio.is_settled(MARGIN, MARGIN));
    (0..100).filter_map(settled).filter(|ratio| ratio.pace(MARGIN) == pace).count()
}

#[test]
fn the_interval_keeps_its_error_rate_under_a_look_after_every_round() {
    let misses = |&seed: &u64| watch(seed, 1.0).any(|ratio| ratio.low > 1.0 || ratio.high < 1.0);
    assert!((0..2000).filter(misses).count() <= 20);
}

/// From rounds that are all luck, which is trimmed from every column at once, to those with none.
#[test]
fn the_error_rate_holds_however_closely_the_workloads_move_together() {
    for (luck, workloads) in [(0.0, 24), (0.3, 24), (1.0, 24), (3.0, 24), (30.0, 24), (1.0, 2)] {
        let misses = |&seed: &u64| {
            let (mut rng, mut rounds) = (Rng::with_seed(seed), PairedRounds::new(workloads));
            (0..20).any(|_| {
                let luck = luck * normal(&mut rng);
                let ratio = |_| (0.001 * (luck + normal(&mut rng))).exp();
                rounds.push(&Vec::from_iter((0..workloads).map(ratio)));
                let Ratio { low, high, .. } = rounds.overall();
                low > 1.0 || high < 1.0
            })
        };
        let missed = (0..1000).filter(misses).count();
        assert!(missed <= 10, "{missed} of 1000 with a luck of {luck}");
    }
}

#[test]
fn equal_speeds_are_called_the_same() {
    assert!(runs_called(Pace::Same, 1.0) >= 95);
}

#[test]
fn two_percent_either_way_is_found() {
    assert!(runs_called(Pace::Slower, 0.98) >= 98);
    assert!(runs_called(Pace::Faster, 1.02) >= 98);
}

#[test]
fn a_loss_well_past_the_limit_shows_early_and_one_within_it_seldom() {
    let stop = |seed, truth| watch(seed, truth).position(|ratio| ratio.is_well_past(MARGIN));
    let proof = |seed| watch(seed, 0.98).position(|ratio| ratio.proves(MARGIN));
    assert!(
        (0..100).all(|seed| stop(seed, 0.98).is_some_and(|at| at <= proof(seed).unwrap_or(80)))
    );
    assert!((0..400).filter_map(|seed| stop(seed, 0.995)).count() <= 4);
    assert_eq!((0..400).filter_map(|seed| stop(seed, 1.0)).count(), 0);
}

#[test]
fn a_slowdown_of_one_workload_is_not_trimmed_away() {
    let mut rounds = PairedRounds::new(10);
    for round in 0..10 {
        let mut ratios = [1.0; 10];
        ratios[3] = 0.5;
        ratios[round] *= 3.0;
        rounds.push(&ratios);
    }
    assert!((rounds.overall().ratio - 0.5_f64.powf(0.1)).abs() < 1e-12);
    assert_eq!(rounds.by_workload().position(|ratio| ratio.high < 0.6), Some(3));
}

#[test]
fn a_few_rounds_bound_nothing_even_if_they_agree() {
    let mut rounds = PairedRounds::new(1);
    for _ in 0..7 {
        assert_eq!((rounds.overall().low, rounds.overall().high), (0.0, f64::INFINITY));
        rounds.push(&[0.5]);
    }
}

#[test]
fn a_gross_loss_is_shown_by_one_round_and_a_lesser_one_is_never_taken_for_it() {
    let first = |seed, truth| watch(seed, truth).next().unwrap();
    assert!((0..100).all(|seed| first(seed, 0.3).proves(0.2)));
    assert!((0..2000).all(|seed| first(seed, 0.75).high.is_infinite()));
}

#[test]
fn a_gross_loss_on_few_workloads_asks_for_a_few_more_rounds() {
    let mut rounds = PairedRounds::new(2);
    for _ in 0..5 {
        rounds.push(&[0.001; 2]);
        assert!(rounds.hints_at_gross_loss() && !rounds.overall().proves(0.01));
    }
    rounds.push(&[0.001; 2]);
    assert!(!rounds.hints_at_gross_loss() && rounds.overall().proves(0.2));
}

#[test]
fn a_verdict_waits_until_the_margin_is_on_one_side() {
    for (low, high, pace, is_settled) in [
        (0.992, 1.008, Pace::Same, true),
        (0.992, 0.998, Pace::Same, true),
        (0.985, 0.998, Pace::Slower, false),
        (0.970, 0.988, Pace::Slower, true),
        (1.002, 1.020, Pace::Faster, true),
        (0.995, 1.020, Pace::Inconclusive, false),
    ] {
        let ratio = Ratio { ratio: f64::midpoint(low, high), low, high };
        assert_eq!(
            (ratio.pace(MARGIN), ratio.is_settled(MARGIN, MARGIN)),
            (pace, is_settled),
            "{ratio:?}"
        );
    }
}
