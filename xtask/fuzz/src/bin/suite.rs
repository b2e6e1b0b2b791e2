//! A suite in any format and encoding is refused, or survives being saved as YAML.
#![no_main]

use std::io::Cursor;

use fuzz::{accepted, fen_reader, show};
use plyforge_io::Input;
use plyforge_suite::{Case, Loader, Plan, Selection};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::from_reader("suite", Cursor::new(bytes.to_vec()));
    let Some(text) = accepted(input.and_then(|input| input.limit(1 << 16).into_text())) else {
        return;
    };
    let loader = Loader::new(fen_reader(bytes.len()));
    let Some(suite) = accepted(loader.parse("suite", &text)) else { return };
    suite.warnings.messages().for_each(show);
    if suite.cases.is_empty() {
        return;
    }
    let yaml = suite.to_yaml();
    // Text of several lines can look like deep nesting, which is refused before it is parsed.
    if yaml.contains(": |") && yaml.matches(['[', '{']).count() > 64 {
        return;
    }
    let again = loader.parse("again", &yaml).unwrap_or_else(|why| panic!("{yaml}: {why}"));
    for (case, again) in suite.cases.iter().zip(&again.cases) {
        assert_eq!((case.position, figures(case)), (again.position, figures(again)), "{yaml}");
        assert_eq!((&case.moves, &case.before), (&again.moves, &again.before), "{yaml}");
    }
    accepted(Plan::new(&[suite], &Selection::default())).map(|plan| plan.nodes());
});

fn figures(case: &Case) -> Vec<(u32, u128, usize)> {
    case.counts.iter().map(|count| (count.depth, count.nodes, count.breakdown.len())).collect()
}
