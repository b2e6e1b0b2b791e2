//! The figures against fishtest's, against closed forms, and against simulated matches.

use plyforge_stats::{Counts, Encounter, Hypothesis, Model, Sprt, SprtError, rate};

const MODELS: [Model; 2] = [Model::Normalized, Model::Logistic];

fn sprt(model: Model, elo0: f64, elo1: f64) -> Sprt {
    Sprt::new(model, [elo0, elo1], 0.05, 0.05).unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[test]
fn ratios_are_fishtests() {
    for (penta, model, elo0, elo1, llr) in [
        ([10789, 19328, 33806, 19402, 10543], Model::Normalized, -3.0, 1.0, 0.300_870),
        ([10789, 19328, 33806, 19402, 10543], Model::Logistic, -3.0, 1.0, 2.131_068),
        ([5, 20, 40, 60, 30], Model::Normalized, 50.0, 150.0, 7.461_711),
        ([144, 3, 1, 0, 0], Model::Normalized, 0.0, 5.0, -3.016_909),
        ([0, 0, 500, 0, 0], Model::Logistic, 0.0, 5.0, -7.237_921),
    ] {
        assert_near(sprt(model, elo0, elo1).llr(&Counts::Pairs(penta)), llr, 1e-6);
    }
}

#[test]
fn estimates_are_fishtests_and_fastchesss() {
    let estimate = Counts::Pairs([43, 61, 144, 55, 37]).estimate();
    assert_near(estimate.elo, -9.198_973, 1e-6);
    assert_near(estimate.elo_error, 20.927_237, 1e-6);
    assert_near(estimate.nelo, -11.498_051, 1e-6);
    assert_near(estimate.nelo_error, 26.143_190, 1e-6);
    assert_near(estimate.los, 0.194_072, 1e-6);
    assert_near(Counts::Pairs([1, 1, 2, 1, 5]).estimate().nelo_plain_error, 152.27, 0.005);
}

#[test]
fn games_without_draws_give_walds_binomial_ratio() {
    let score = 1.0 / (1.0 + 10f64.powf(-20.0 / 400.0));
    let wald = 550.0 * (2.0 * score).ln() + 450.0 * (2.0 * (1.0 - score)).ln();
    assert_near(sprt(Model::Logistic, 0.0, 20.0).llr(&Counts::Games([450, 0, 550])), wald, 1e-4);
}

#[test]
fn parameters_without_an_answer_are_refused() {
    let new = |elos, alpha| Sprt::new(Model::Normalized, elos, alpha, 0.05);
    assert!(matches!(new([-1500.0, -500.0], 0.05), Err(SprtError::OutOfRange(..))));
    assert!(matches!(new([f64::NAN, 1.0], 0.05), Err(SprtError::OutOfRange(..))));
    assert!(matches!(new([2.0, 2.0], 0.05), Err(SprtError::Unordered(..))));
    for alpha in [0.0, -1.0, 0.95, f64::NAN] {
        assert!(matches!(new([0.0, 2.0], alpha), Err(SprtError::ErrorRates(..))));
    }
}

#[test]
fn lopsided_and_huge_samples_stay_finite() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let penta = [(); 5].map(|()| random.u64(..).checked_shr(random.u32(..128)).unwrap_or(0));
        let counts = Counts::Pairs(penta);
        let estimate = counts.estimate();
        let elo0 = random.f64() * 459.0 - 230.0;
        let tests = MODELS.map(|model| sprt(model, elo0, 230.0));
        let figures = [estimate.elo_error, estimate.nelo, estimate.nelo_error, estimate.los]
            .into_iter()
            .chain(tests.iter().flat_map(|t| [t.llr(&counts), t.expected_games_left(&counts)]));
        assert!(figures.into_iter().all(f64::is_finite), "{penta:?} from {elo0}");
    }
}

#[test]
fn the_longest_test_is_as_long_as_theory_says() {
    // (800 ln 19 / ln 10)² / (elo1 - elo0)², when the truth lies half way.
    let games = sprt(Model::Normalized, 0.0, 2.0).expected_games(1.0, &Counts::Pairs([0; 5]));
    assert_near(games, 1_046_535.0 / 4.0, 1.0);
}

#[test]
fn a_one_sided_test_is_expected_to_go_on_at_its_pace() {
    let (test, counts) =
        (sprt(Model::Normalized, 0.0, 5.0), |pairs| Counts::Pairs([0, 0, 0, 0, pairs]));
    let end = (10..).find(|&pairs| test.decide(test.llr(&counts(pairs))).is_some()).unwrap();
    assert_near(test.expected_games_left(&counts(10)), 2.0 * (end - 10) as f64, 2.0);
}

#[test]
fn simulated_tests_keep_their_error_rates_and_lengths() {
    const RUNS: u32 = 1000;
    let (alpha, beta) = (0.05, 0.10);
    let even = [0.05, 0.25, 0.40, 0.25, 0.05];
    // Mean 0.54 and variance 0.05465, which give these differences.
    let better = [0.035, 0.20, 0.40, 0.30, 0.065];
    let elo = 400.0 * (0.54_f64 / 0.46).log10();
    let nelo = 0.04 / (2.0 * 0.05465_f64).sqrt() * 800.0 / 10f64.ln();

    let mut random = fastrand::Rng::with_seed(7);
    for (model, elo1) in [(Model::Normalized, nelo), (Model::Logistic, elo)] {
        let test = Sprt::new(model, [0.0, elo1], alpha, beta).unwrap();
        for (truth, elo, wrong, rate) in
            [(even, 0.0, Hypothesis::H1, alpha), (better, elo1, Hypothesis::H0, beta)]
        {
            let runs: Vec<_> = (0..RUNS).map(|_| simulate(&test, truth, &mut random)).collect();
            let errors = runs.iter().filter(|run| run.0 == wrong).count() as f64 / f64::from(RUNS);
            let games = runs.iter().map(|run| run.1).sum::<f64>() / f64::from(RUNS);
            let expected =
                test.expected_games(elo, &Counts::Pairs(truth.map(|p| (p * 1e3) as u64)));
            println!(
                "{model}: {wrong} wrongly at {errors} ({rate}); {games} games ({expected:.0})"
            );
            assert_near(errors, rate, 3.0 * (rate * (1.0 - rate) / f64::from(RUNS)).sqrt());
            assert_near(games / expected, 1.0, 0.15);
        }
    }
}

/// Plays pairs, looking after each, until the test ends. Gives its verdict and its games.
fn simulate(test: &Sprt, truth: [f64; 5], random: &mut fastrand::Rng) -> (Hypothesis, f64) {
    let mut penta = [0; 5];
    loop {
        let mut left = random.f64();
        let passed = truth[..4].iter().take_while(|&p| {
            left -= p;
            left >= 0.0
        });
        penta[passed.count()] += 1;
        let counts = Counts::Pairs(penta);
        if let Some(verdict) = test.decide(test.llr(&counts)) {
            return (verdict, counts.games() as f64);
        }
    }
}

#[test]
fn two_players_share_their_difference_and_its_error() {
    let counts = Counts::Pairs([10789, 19328, 33806, 19402, 10543]);
    let ratings = rate(&[Encounter { players: [0, 1], counts }], None).unwrap();
    let [first, second] = [0, 1].map(|player| ratings[player].unwrap());
    assert_near(first.elo - second.elo, -0.773_577, 1e-6);
    assert_near(first.error + second.error, 1.277_580, 1e-4);
}

#[test]
fn ratings_follow_a_chain_and_leave_out_a_perfect_score() {
    let games = |players, counts| Encounter { players, counts: Counts::Games(counts) };
    let encounters =
        [games([0, 1], [0, 0, 9]), games([1, 2], [1, 0, 10]), games([3, 2], [10, 0, 1])];
    let elos = rate(&encounters, None).unwrap().into_iter().map(|rating| Some(rating?.elo.round()));
    assert_eq!(elos.collect::<Vec<_>>(), [None, Some(400.0), Some(0.0), Some(-400.0)]);
    assert!(rate(&[games([0, usize::MAX], [1, 1, 1])], None).is_err());
}

#[test]
fn the_bayesian_model_gives_fastchesss_ratios() {
    for (games, elos, llr) in [
        ([68_526, 128_429, 68_965], [0.0, 2.0], -1.26),
        ([21_484, 41_111, 21_629], [0.5, 2.5], -1.13),
    ] {
        let test = Sprt::new(Model::Bayesian, elos, 0.05, 0.05).unwrap();
        assert!((test.llr(&Counts::Games(games)) - llr).abs() < 0.01);
        assert_eq!(test.llr(&Counts::Games([0, 9, 9])), 0.0);
    }
}
