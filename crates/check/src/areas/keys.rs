//! Hash keys, for an engine that prints its own.

use std::rc::Rc;

use plyforge_movegen::{Bitboard, Position, Setup};
use plyforge_uci::Root;
use plyforge_verify::Sampler;

use super::Check;
use crate::answer::Answer;
use crate::examiner::{Examiner, Excuse, Result, Stop, skip};
use crate::fault::Fault;
use crate::positions::{self, both_colors, edited, replay, spelt};
use crate::script::Step;

pub(super) const CHECKS: &[Check] = &[
    Check::new(
        "key-moves",
        moves,
        "A position has one key, whether it is set up or reached by a move.",
    )
    .needs(&["ready"])
    .percent(3),
    Check::new("key-transpositions", transpositions, "Two orders of the same moves give one key.")
        .needs(&["ready", "key-moves"]),
    Check::new(
        "key-differences",
        differences,
        "The side to move, each castling right and a legal en passant all change the key.",
    )
    .needs(&["ready"]),
    Check::new(
        "key-en-passant",
        en_passant,
        "An en passant square that cannot be used had better not change the key.",
    )
    .needs(&["ready"]),
];

/// Every kind of move is legal here, with every way to lose a castling right.
const EVERY_KIND: &str = "r3k2r/1P4P1/8/2pP4/1p6/8/P7/R3K2R w KQkq c6 0 1";

fn moves(examiner: &mut Examiner) -> Result<String> {
    let samples = Sampler::new(examiner.turn.rng.u64(..), false).map(|query| query.end());
    let known = both_colors(EVERY_KIND).map(|root| *root.position());
    let mut compared = 0;
    for (number, position) in known.into_iter().chain(samples).enumerate() {
        if !examiner.wants_more(number, known.len()) {
            break;
        }
        // Some keys take in a high halfmove clock.
        let Some(position) = edited(&position, |setup| setup.halfmove_clock = 0) else { continue };
        for mv in position.legal_moves() {
            let root = Root::after(position, &[mv]);
            let commands = [
                by_fen(root.position()),
                format!("{} moves {}", by_fen(&position), position.uci(mv)),
            ];
            compare(examiner, &root, commands, true, "by its FEN and by the move")?;
            compared += 1;
        }
    }
    Ok(format!("{compared} moves"))
}

fn transpositions(examiner: &mut Examiner) -> Result<String> {
    let mut compared = 0;
    while compared < 40 {
        let rng = &mut examiner.turn.rng;
        let game = positions::random_game(positions::start(), rng.usize(..60), rng);
        let Some(start) = edited(game.position(), |setup| setup.halfmove_clock = 0) else {
            continue;
        };
        let one = positions::random_game(Root::new(start), 4, rng);
        let [first, second, third, fourth] = spelt(&one).collect::<Vec<_>>()[..] else { continue };
        let Some(other) = replay(start, [third, second, first, fourth]) else { continue };
        if one.position().repeats(other.position()) {
            let commands = [&one, &other].map(|root| root.command().to_owned());
            compare(examiner, &other, commands, true, "by two orders of moves")?;
            compared += 1;
        }
    }
    Ok(format!("{compared} pairs"))
}

fn differences(examiner: &mut Examiner) -> Result<String> {
    let mut compared = 0;
    for root in both_colors(EVERY_KIND) {
        let whole = *root.position();
        let edit = |edit: &dyn Fn(&mut Setup)| {
            edited(&whole, |setup| {
                setup.en_passant = None;
                edit(setup);
            })
            .expect("it is a position with less")
        };
        let plain = edit(&|_| {});
        let mut pairs = vec![
            (whole, plain, "with and without en passant"),
            (
                plain,
                edit(&|setup| setup.side_to_move = !setup.side_to_move),
                "with either side to move",
            ),
        ];
        let with = |rooks: Bitboard| edit(&|setup| setup.castling_rooks = rooks);
        for rook in whole.castling_rooks() {
            pairs.push((
                plain,
                with(whole.castling_rooks() ^ rook),
                "with and without a castling right",
            ));
            let others = whole.castling_rooks().into_iter().filter(|&other| other > rook);
            pairs.extend(
                others
                    .map(|other| (with(rook.into()), with(other.into()), "with different rights")),
            );
        }
        for (one, other, how) in pairs {
            compare(examiner, &Root::new(one), [&one, &other].map(by_fen), false, how)?;
            compared += 1;
        }
    }
    Ok(format!("{compared} pairs"))
}

fn en_passant(examiner: &mut Examiner) -> Result<String> {
    // It costs a repetition now and then, which `repetition-en-passant` looks for.
    examiner.excuse(Excuse::Answers);
    for root in both_colors("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4") {
        let commands = [format!("position fen {}", root.position()), root.command().to_owned()];
        compare(examiner, &root, commands, true, "by its FEN and by the double step")?;
    }
    Ok("2 pairs".to_owned())
}

/// With the square of any double step, so that both habits of engines agree with their own moves.
fn by_fen(position: &Position) -> String {
    format!("position fen {}", position.fen().every_double_step(true))
}

fn compare(
    examiner: &mut Examiner,
    root: &Root,
    [first, second]: [String; 2],
    are_equal: bool,
    how: &'static str,
) -> Result<()> {
    let first = Step::Key(first, None);
    let Some(key) = examiner.examine([first.clone()])?.key else {
        return skip(match &examiner.terms.key_command {
            Some(command) => format!("`{command}` prints no key"),
            None => "`d` prints no key; name the command that does".to_owned(),
        });
    };
    let judge = move |answer: &Answer| match answer.key.as_ref()? {
        other if are_equal && *other != key => {
            Some(Fault::wrong(format!("The position has two keys {how}: {key} and {other}.")))
        }
        other if !are_equal && *other == key => {
            Some(Fault::wrong(format!("The position has the one key {key} {how}.")))
        }
        _ => None,
    };
    match examiner.examine([first, Step::Key(second, Some(Rc::new(judge)))]) {
        Err(Stop::Found(mut findings)) => {
            findings[0].root = Some(root.clone());
            Err(Stop::Found(findings))
        }
        answer => answer.map(drop),
    }
}
