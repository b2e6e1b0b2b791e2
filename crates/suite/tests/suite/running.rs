use std::ops::ControlFlow;

use plyforge_perft::{Counter, Settings};
use plyforge_suite::{Error, Outcome, Plan, Results, Ruling, Selection, Suite, Tally};

use crate::read;

fn run<'a>(suites: &'a [Suite], selection: &Selection) -> Results<'a> {
    let counter = Counter::new(&Settings::default()).unwrap();
    Plan::new(suites, selection).unwrap().run(&counter, &|_| ControlFlow::Continue(())).unwrap()
}

#[test]
fn the_built_in_suites_pass_as_far_as_is_quick() {
    let (suites, mut selection) = (Suite::built_in(), Selection::default());
    selection.max_nodes = Some(5_000_000);
    assert!(suites.iter().all(|suite| suite.warnings.is_empty() && suite.source.is_some()));
    let totals = run(&suites, &selection).totals();
    assert!(totals.passed > 400 && totals.failed == 0, "{totals:?}");
}

#[test]
fn a_wrong_count_fails_alone() {
    let suites = [read("FEN ;D1 20\nFEN ;D2 401 ;D3 8902 ;D4 197281")];
    let mut selection = Selection::default();
    selection.max_depth = Some(3);
    let results = run(&suites, &selection);
    let totals = results.totals();
    assert_eq!((totals.passed, totals.failed, totals.skipped), (2, 1, 1));
    let failure = results.failures().next().unwrap();
    let Outcome::Wrong(wrong) = &failure.outcome else { panic!("{failure:?}") };
    assert_eq!((failure.count.line, wrong[0].expected, wrong[0].actual), (2, 401, 400));
}

#[test]
fn a_wrong_breakdown_fails_though_the_total_is_right() {
    let suites = [read(&include_str!("version-1.yaml").replace("checks: 12", "checks: 13"))];
    let results = run(&suites, &Selection::default());
    let Outcome::Wrong(wrong) = &results.failures().next().unwrap().outcome else { panic!() };
    assert_eq!((wrong[0].tally, wrong[0].actual), (Some(Tally::Checks), 12));
}

#[test]
fn a_selection_of_nothing_is_an_error() {
    let (suites, mut selection) = ([read("FEN ;D3 8902")], Selection::default());
    selection.max_depth = Some(2);
    assert!(matches!(Plan::new(&suites, &selection), Err(Error::AllSkipped(1))));
    selection.tags = vec!["castling".into()];
    assert!(matches!(Plan::new(&suites, &selection), Err(Error::UnknownTag { .. })));
}

#[test]
fn a_stopped_run_is_incomplete() {
    let (suites, counter) = ([read("FEN ;D12 1")], Counter::new(&Settings::default()).unwrap());
    let plan = Plan::new(&suites, &Selection::default()).unwrap();
    let results = plan.run(&counter, &|_| ControlFlow::Break(())).unwrap();
    assert_eq!(results.ruling(), Ruling::Stopped);
}
