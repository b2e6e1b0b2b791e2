//! Parameter files, and the formulas that go with each form.

use fastrand::Rng;
use plyforge_tune::{Error, Method, Parameter, ParameterList, Plan, Spsa};
use plyforge_uci::protocol::{OptionKind, OptionSpec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const OPENBENCH: &str =
    "Margin, int, 100.0, 0.0, 400.0, 20.0, 0.002\nBase, float, 0.75, 0.25, 1.5, 0.05, 0.002\n";
const WEATHER: &str = r#"{"Margin": {"value": 100, "min_value": 0, "max_value": 400, "step": 20}}"#;

fn options() -> Vec<OptionSpec> {
    let spin =
        |name, default, min, max| OptionSpec::new(name, OptionKind::Spin { default, min, max });
    vec![
        spin("Hash", 16, 1, 1024),
        spin("Margin", 100, 0, 400),
        spin("Mobility (Endgame)", 8, 0, 20),
        spin("Unbounded", 300, i64::MIN, i64::MAX),
        OptionSpec::new("Base", OptionKind::String { default: "0.75".into() }),
        OptionSpec::new("Ponder", OptionKind::Check { default: false }),
    ]
}

fn plan(text: &str) -> Result<Plan, Error> {
    ParameterList::from_text("p.txt", text).plan(1600, &options(), &[])
}

/// The first parameter's two sides in the first step, and its value once the side with the higher
/// one has won that step by a game.
fn first_step(plan: Plan, pairs: u64) -> ([f64; 2], f64) {
    let mut spsa = Spsa::new(plan, 1);
    let [one, other] = spsa.sides(0).unwrap().each_ref().map(|side| side[0]);
    (1..pairs).for_each(|pair| spsa.record(pair, 0));
    assert_eq!(spsa.pairs(), 0);
    spsa.record(0, if one > other { 1 } else { -1 });
    ([one.min(other), one.max(other)], spsa.values()[0])
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

/// The expected values are what each tool's own code gives for 1,600 games.
#[test]
fn each_form_moves_a_value_as_its_own_tool_does() {
    let fishtest = "Margin,100,0,400,20,0.0020";
    for (text, pairs, step, value) in [
        (OPENBENCH, 8, 31.84, 100.100_475_457_260),
        (fishtest, 1, 39.29, 100.085_608_815_855),
        (WEATHER, 8, 15.0, 101.186_580_263_876),
    ] {
        let ([low, high], found) = first_step(plan(text).unwrap(), pairs);
        assert_near(low, 100.0 - step, 1.0);
        assert_near(high, 100.0 + step, 1.0);
        assert_near(found, value, 1e-9);
    }
}

#[test]
fn weather_factorys_constants_are_read_from_beside_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.json");
    std::fs::write(&path, WEATHER).unwrap();
    std::fs::write(
        path.with_file_name("spsa.json"),
        r#"{"a": 2, "c": 1, "A": 0, "alpha": 0.5, "gamma": 0.25}"#,
    )
    .unwrap();
    let plan = ParameterList::read(path.to_str().unwrap()).unwrap().plan(1600, &options(), &[]);
    // After 16 games, a is 2/4 and c is 1/2.
    assert_eq!(first_step(plan.unwrap(), 8), ([90.0, 110.0], 120.0));
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    let spreadsheet = OPENBENCH.replace(',', ";").replace('.', ",").replace('\n', ";;\n;;;\n");
    let variants = [
        format!("Engine 1.2 by its authors\nname, type, start, min, max, c, r\n\n{OPENBENCH}"),
        format!("# for 8+0.08; one thread\n{}", OPENBENCH.to_uppercase()),
        OPENBENCH.replace(", ", "\t"),
        OPENBENCH.replace("Base", "\"Base\""),
        spreadsheet,
    ];
    for text in variants {
        assert_eq!(plan(&text).unwrap(), plan(OPENBENCH).unwrap(), "{text}");
    }
}

#[test]
fn names_and_patterns_take_the_rest_from_the_engine() {
    let settings = [("margin".to_owned(), "30".to_owned())];
    let plan =
        ParameterList::read("mobility (*,*").unwrap().plan(1000, &options(), &settings).unwrap();
    let found: Vec<_> = plan.parameters.iter().map(|it| (&*it.name, it.start, it.step)).collect();
    assert_eq!(
        found,
        [("Mobility (Endgame)", 8.0, 5.0), ("Margin", 30.0, 100.0), ("Unbounded", 300.0, 300.0)]
    );
    assert_eq!((plan.method, plan.pairs), (Method::Plyforge, 500));
}

#[test]
fn a_file_s_steps_can_give_way_to_our_own() {
    let own = ParameterList::from_text("", OPENBENCH).own_steps(true).plan(1600, &options(), &[]);
    assert_eq!(own.unwrap(), plan("Margin\nBase, 0.75, 0.25, 1.5").unwrap());
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    let files = [
        "",
        "Margn\nPonder\nBase\nZ*\nMargin, 500\nMargin, 1, 2\nMargin, 5, 5, 5\nMargin, NaN",
        "Margin, 1\nmargin, 2\nHash, 16, 1, 64, 2, 0.002",
        "Margin, 100, 0, 401, 20, 0.002\nHash, 16, 1, 64, 0.4, 0.002\nUnbounded, 0, -9, 9, 1, 0",
        "Margin, float, 100, 0, 400, 20, 0.002\nHash, int, 16, 1, 64, 0.01, 0.002",
        "Unbounded; 1,000; 0; 2000",
        &WEATHER.replace("step", "stride"),
    ];
    let refusals = files.map(|text| plan(text).unwrap_err().to_string());
    insta::assert_snapshot!(refusals.join("\n\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_order_in_which_pairs_end_changes_nothing(seed: u64, max in 1..50_u8, form in 0..3_usize) {
        let method = [Method::Plyforge, Method::OpenBench, Method::Fishtest][form];
        let parameter = Parameter::new("", true, 1.0, [0.0, max.into()]).with_step(2.0, 0.1);
        let tune = |mut random: Option<Rng>| {
            let mut spsa = Spsa::new(Plan::new(vec![parameter.clone(); 2], method, 200), seed);
            while !spsa.is_finished() {
                let ready: Vec<_> = (0..104).filter(|&pair| spsa.sides(pair).is_some()).collect();
                let pair = random.as_mut().map_or(ready[0], |it| ready[it.usize(..ready.len())]);
                let [one, other] = spsa.sides(pair).unwrap();
                let is_allowed = |it: &f64| it.fract() == 0.0 && (0.0..=max.into()).contains(it);
                assert!(one.iter().chain(other).all(is_allowed));
                spsa.record(pair, ((pair as f64 + one[0] + other[1]) % 5.0) as i8 - 2);
            }
            spsa.path(0)
        };
        prop_assert_eq!(tune(None), tune(Some(Rng::with_seed(seed))));
    }
}
