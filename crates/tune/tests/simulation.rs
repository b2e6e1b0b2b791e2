//! Tunes of a made-up engine, whose strength at any values is known.
//!
//! `cargo test --release -p plyforge-tune --test simulation -- --ignored --nocapture` prints the
//! figures of docs/tune.md.

use fastrand::Rng;
use plyforge_stats::{Counts, Hypothesis};
use plyforge_tune::{Method, Parameter, Plan, Spsa, default_test};

/// What one parameter costs in Elo. It ranges from -1 to 1, and starts at 0.
#[derive(Clone, Copy)]
struct Hill {
    top: f64,
    /// The loss at a distance of one, below the top and above it.
    steepness: [f64; 2],
    /// Past this the engine soon loses 30 Elo more.
    cliff: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Quadratic,
    /// One side is four times as steep as the other.
    Lopsided,
    /// Every fourth parameter has a cliff just past its top.
    Cliffs,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    shape: Shape,
    parameters: usize,
    games: u64,
    /// The Elo that there is to gain.
    gain: f64,
    /// How far the tops are from the start, as a root mean square.
    distance: f64,
}

const USUAL: Case =
    Case { shape: Shape::Quadratic, parameters: 20, games: 40_000, gain: 18.0, distance: 0.3 };

impl Case {
    fn hills(self, random: &mut Rng) -> Vec<Hill> {
        let hill = |index| {
            let top = (2.0 * random.f64() - 1.0) * self.distance * 3_f64.sqrt();
            let level = Hill { top, steepness: [1.0; 2], cliff: 2.0 };
            match self.shape {
                Shape::Lopsided if random.bool() => Hill { steepness: [1.0, 4.0], ..level },
                Shape::Lopsided => Hill { steepness: [4.0, 1.0], ..level },
                Shape::Cliffs if index % 4 == 0 => {
                    Hill { top: top.abs(), cliff: top.abs() + 0.15, ..level }
                }
                _ => level,
            }
        };
        let hills: Vec<_> = (0..self.parameters).map(hill).collect();
        let scale = self.gain / -elo(&hills, &vec![0.0; self.parameters]);
        let scaled = |hill: &Hill| Hill { steepness: hill.steepness.map(|it| it * scale), ..*hill };
        hills.iter().map(scaled).collect()
    }

    /// The mean gain of some tunes.
    fn gained(self, method: Method, tunes: u64) -> f64 {
        let gain = |seed| {
            let mut random = Rng::with_seed(seed).fork();
            let hills = self.hills(&mut random);
            self.gain + elo(&hills, tune(&hills, method, self.games, &mut random).values())
        };
        (0..tunes).map(gain).sum::<f64>() / tunes as f64
    }
}

/// Against the best values.
fn elo(hills: &[Hill], values: &[f64]) -> f64 {
    let mut loss = 0.0;
    for (hill, &value) in hills.iter().zip(values) {
        let distance = value - hill.top;
        loss += hill.steepness[usize::from(distance > 0.0)] * distance * distance;
        if value > hill.cliff {
            loss += (300.0 * (value - hill.cliff)).min(30.0);
        }
    }
    -loss
}

/// The wins less the losses in a pair, for a side that is `lead` Elo stronger. Equals draw 60%.
fn play_pair(lead: f64, random: &mut Rng) -> i8 {
    let score = 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
    let draws = (2.4 * score * (1.0 - score)).min(2.0 * score.min(1.0 - score));
    let game =
        |luck: f64| i8::from(luck < score - draws / 2.0) - i8::from(luck > score + draws / 2.0);
    game(random.f64()) + game(random.f64())
}

/// OpenBench's usual settings are a `c_end` of a twentieth of the range, and an `r_end` of 0.002.
fn tune(hills: &[Hill], method: Method, games: u64, random: &mut Rng) -> Spsa {
    let own = Parameter::new("", false, 0.0, [-1.0, 1.0]);
    let parameter = if method == Method::OpenBench { own.with_step(0.1, 0.002) } else { own };
    let plan = Plan::new(vec![parameter; hills.len()], method, games);
    let mut spsa = Spsa::new(plan, random.u64(..));
    for pair in 0..spsa.plan().pairs {
        let [one, other] = spsa.sides(pair).unwrap();
        let margin = play_pair(elo(hills, one) - elo(hills, other), random);
        spsa.record(pair, margin);
    }
    spsa
}

/// The share of final tests that claim a gain for values that are exactly as strong as the start.
/// Any tune of an engine that is at its best gives values no stronger than that.
fn false_claims(games: u64, tests: u32) -> f64 {
    let ((test, most_pairs), mut random) = (default_test(games), Rng::with_seed(games));
    let claims = |_: &u32| {
        let mut counts = [0; 5];
        let verdict = (0..most_pairs).find_map(|_| {
            counts[(play_pair(0.0, &mut random) + 2) as usize] += 1;
            test.decide(test.llr(&Counts::Pairs(counts)))
        });
        verdict == Some(Hypothesis::H1)
    };
    (0..tests).filter(claims).count() as f64 / f64::from(tests)
}

#[test]
fn our_method_gains_twice_what_openbenchs_usual_settings_do() {
    for shape in [Shape::Quadratic, Shape::Lopsided] {
        for (gain, tunes) in [(3.6, 6), (18.0, 2)] {
            let case = Case { shape, gain, ..USUAL };
            let [ours, theirs] =
                [Method::Plyforge, Method::OpenBench].map(|it| case.gained(it, tunes));
            assert!(ours > 2.0 * theirs.max(0.1 * gain), "{case:?}: {ours} against {theirs}");
        }
    }
}

#[test]
fn the_final_test_claims_a_gain_that_is_not_there_at_most_once_in_twenty() {
    assert!(false_claims(1000, 300) <= 0.05);
}

#[test]
fn half_of_the_gain_that_a_plan_says_it_resolves_is_found() {
    for (parameters, games) in [(10, 2000), (30, 6000)] {
        let parameter = Parameter::new("", false, 0.0, [-1.0, 1.0]);
        let gain = Plan::new(vec![parameter; parameters], Method::Plyforge, games).resolution();
        let share = Case { parameters, games, gain, ..USUAL }.gained(Method::Plyforge, 12) / gain;
        assert!((0.35..0.65).contains(&share), "{parameters} parameters: {share}");
    }
}

#[test]
fn noise_covers_nineteen_idle_parameters_in_twenty_and_none_that_matters() {
    let mut hills = [Hill { top: 0.0, steepness: [0.0; 2], cliff: 2.0 }; 401];
    hills[0] = Hill { top: 0.5, steepness: [100.0; 2], cliff: 2.0 };
    for method in [Method::Plyforge, Method::OpenBench] {
        let spsa = tune(&hills, method, 4000, &mut Rng::with_seed(1));
        let stands_out = |&index: &usize| spsa.values()[index].abs() > spsa.noise(index);
        assert!(stands_out(&0));
        assert!((8..=32).contains(&(1..=400).filter(stands_out).count()));
    }
}

#[test]
#[ignore = "prints the figures of docs/tune.md"]
fn figures() {
    for (gain, distance) in [(3.6, 0.3), (18.0, 0.3), (90.0, 0.3), (10.0, 0.1)] {
        for shape in [Shape::Quadratic, Shape::Lopsided, Shape::Cliffs] {
            let case = Case { shape, gain, distance, ..USUAL };
            let [ours, theirs] =
                [Method::Plyforge, Method::OpenBench].map(|it| case.gained(it, 25));
            println!("{gain} to gain at {distance}, {shape:?}: {ours:+.1} against {theirs:+.1}");
        }
    }
    for (games, tests) in [(1000, 2000), (40_000, 500)] {
        println!("false claims after {games} games: {}", false_claims(games, tests));
    }
}
