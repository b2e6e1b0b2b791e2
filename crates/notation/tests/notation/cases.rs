//! Small inputs written after faults that were reported in other chess libraries. They are
//! model-labelled.

use plyforge_movegen::{Move, Position};
use plyforge_notation::Language::English;
use plyforge_notation::{Epd, FenReader, San, read_move};
use serde_json::{Value, json};

use crate::pgn::games;

/// Checks what `answer` makes of each case of this kind, of which there must be `count`.
fn check(kind: &str, count: usize, answer: impl Fn(&Value) -> Value) {
    let mut cases: Vec<Value> = serde_json::from_str(include_str!("cases.json")).unwrap();
    cases.retain(|case| case["kind"] == kind);
    assert_eq!(cases.len(), count);
    for case in cases {
        let found = answer(&case["input"]);
        assert!(holds(&found, &case["expected"]), "{case}\ngives {found}");
    }
}

/// Only the keys that are expected count.
fn holds(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, value)| holds(&found[key], value)),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| holds(a, b))
        }
        _ => found == expected,
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn fen() {
    check("fen", 10, |input| {
        let (reader, fen) =
            (FenReader::new().chess960(input["chess960"] == true), text(&input["fen"]));
        let valid = reader.strict(true).read(fen).is_ok();
        let Ok(parsed) = reader.read(fen) else { return json!({ "valid": valid }) };
        assert!(valid || !parsed.position.legal_moves().iter().any(|mv| mv.is_en_passant()));
        let play =
            |position: Position, word| position.after(read_move(&position, word, English).unwrap());
        let end = input["moves"].as_array().unwrap().iter().map(text).fold(parsed.position, play);
        json!({
            "valid": valid,
            "repaired": parsed.position.to_string(),
            "fen": end.to_string(),
            "shredder": end.fen().file_letters(true).to_string(),
            "fen_1994": end.fen().every_double_step(true).to_string(),
        })
    });
}

#[test]
fn san() {
    check("san", 3, |input| {
        let position: Position = text(&input["fen"]).parse().unwrap();
        let mv = read_move(&position, text(&input["text"]), English).unwrap();
        json!({ "uci": position.uci(mv).to_string(), "san": San::new(&position, mv).to_string() })
    });
}

#[test]
fn epd() {
    check("epd", 3, |input| {
        let epd = Epd::read(text(input), FenReader::new()).unwrap();
        let uci =
            |moves: &[Move]| Value::from_iter(moves.iter().map(|mv| mv.to_uci(false).to_string()));
        let ops = json!({ "bm": uci(epd.best_moves()), "pv": uci(epd.pv()), "c0": epd.text("c0") });
        json!({ "valid": true, "ops": ops, "written": epd.to_string() })
    });
}

#[test]
fn pgn() {
    check("pgn", 5, |input| {
        let games = games(text(input)).into_iter().map(|game| {
            let steps = game.main_line().steps();
            let moves =
                steps.map(|(position, node)| San::new(&position, node.mv().unwrap()).to_string());
            json!({
                "tags": Value::from_iter(game.tags()),
                "moves": moves.collect::<Vec<_>>().join(" "),
                "result": game.result().as_str(),
            })
        });
        json!({ "games": Value::from_iter(games) })
    });
}
