use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_movegen::Position;
use plyforge_uci::{Answer, Engine, Error, ErrorKind, Limits, Patience, Root};

use crate::{PATIENT, best_move, shell};

const BRIEF: Duration = Duration::from_millis(50);

/// An engine that has Chess960, and obeys these further cases of a shell's `case`.
fn engine(cases: &str) -> Engine {
    let script = format!(
        "while read -r line; do case $line in
            uci) echo 'option name UCI_Chess960 type check default false'; echo uciok;;
            isready) echo readyok;;
            {cases}
        esac; done"
    );
    Engine::start(&shell(&script)).unwrap()
}

fn root(start: Position, moves: &str) -> Root {
    let mut root = Root::new(start);
    for word in moves.split_whitespace() {
        root.play(root.position().find_uci(word.parse().unwrap()).unwrap());
    }
    root
}

fn search(engine: &mut Engine, moves: &str, patience: Patience) -> Result<Answer, Error> {
    let root = root(Position::START, moves);
    engine.search(&root, &Limits::depth(9), patience, |_, _| ControlFlow::Continue(()))
}

#[test]
fn a_move_that_is_not_legal_is_an_error_with_its_text() {
    for sent in ["a1a1", "e2e5", "0000", "(none)", "e4", ""] {
        let error = search(&mut engine(&format!("go*) echo 'bestmove {sent}';;")), "", PATIENT);
        let error = error.unwrap_err();
        let is_named =
            matches!(error.kind(), ErrorKind::IllegalMove { answer, .. } if answer == sent);
        assert!(is_named, "{error}");
    }
}

#[test]
fn a_second_bestmove_answers_nothing_whenever_it_comes() {
    let at_once = "*moves*) move=d2d4;; position*) move=e2e4;;
        go*) printf 'bestmove %s\\nbestmove a2a3\\n' $move;;";
    let after_the_next_go = "*moves*) echo bestmove e2e4; move=d2d4;; position*) move=e2e4;;
        go*) echo bestmove $move;;";
    for (cases, stray) in [(at_once, "bestmove a2a3"), (after_the_next_go, "bestmove e2e4")] {
        let mut engine = engine(cases);
        assert_eq!(best_move(search(&mut engine, "", PATIENT)), "e2e4");
        let answer = search(&mut engine, "e2e4 e7e5", PATIENT).unwrap();
        assert_eq!(answer.stray_line.as_deref(), Some(stray));
        assert_eq!(best_move(Ok(answer)), "d2d4");
    }
}

#[test]
fn one_move_for_every_position_is_illegal_and_not_late() {
    let mut engine = engine("go*) echo bestmove e2e4;;");
    search(&mut engine, "", PATIENT).unwrap();
    let error = search(&mut engine, "e2e4 e7e5", PATIENT).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::IllegalMove { .. }), "{error}");
}

#[test]
fn lateness_is_measured_to_the_answer() {
    let error =
        search(&mut engine("go*) sleep 0.3; echo bestmove e2e4;;"), "", Patience::Within(BRIEF));
    let error = error.unwrap_err();
    let ErrorKind::Overdue { elapsed, .. } = error.kind() else { panic!("{error}") };
    assert!(*elapsed >= Duration::from_millis(300), "{error}");
}

#[test]
fn a_search_that_is_stopped_still_answers() {
    let mut engine = engine("go*) echo info nodes 7;; stop) echo bestmove e2e4;;");
    assert_eq!(search(&mut engine, "", Patience::StopAfter(BRIEF)).unwrap().nodes, Some(7));
    let root = Root::new(Position::START);
    let answer = engine.search(&root, &Limits::default(), PATIENT, |_, _| ControlFlow::Break(()));
    assert_eq!(best_move(answer), "e2e4");
}

#[test]
fn repeating_itself_earns_a_search_no_time() {
    let mut engine = engine("go*) while :; do echo info depth 1 nodes 5; sleep 0.01; done;;");
    assert!(search(&mut engine, "", Patience::Progress(BRIEF)).unwrap_err().is_timeout());
}

#[test]
fn castling_is_spelt_as_the_engines_variant_wants() {
    let mut engine = engine("position*) echo \"$line\";; go*) echo bestmove a7a6;;");
    let opening = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1";
    let told = |engine: &mut Engine, start| {
        let mut castling = String::new();
        let answer = engine.search(&root(start, opening), &Limits::depth(1), PATIENT, |line, _| {
            line[line.len() - 4..].clone_into(&mut castling);
            ControlFlow::Continue(())
        });
        answer.unwrap();
        (castling, engine.settings()[0].1.clone())
    };
    let as_told = |castling: &str, is_on: bool| (castling.to_owned(), is_on.to_string());
    assert_eq!(told(&mut engine, Position::START.into_chess960()), as_told("e1h1", true));
    assert_eq!(told(&mut engine, Position::START), as_told("e1g1", false));
    engine.set_option("uci_chess960", "True").unwrap();
    assert_eq!(told(&mut engine, Position::START), as_told("e1h1", true));
}
