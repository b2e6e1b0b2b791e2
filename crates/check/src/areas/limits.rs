//! What ends or narrows a search.

use std::collections::HashSet;

use plyforge_movegen::{Move, Position};
use plyforge_uci::protocol::Score;

use super::{Check, clock, pass};
use crate::answer::{Answer, name};
use crate::examiner::{Examiner, Excuse, Result, skip};
use crate::fault::Fault;
use crate::laws;
use crate::positions::{MATE_IN_ONE, MATE_IN_TWO, both_colors, opening, root, start};
use crate::script::{Search, Step, ms};

pub(super) const CHECKS: &[Check] = &[
    Check::new("depth", depth, "`go depth N` searches N plies, and ends."),
    Check::new("nodes", nodes, "`go nodes N` searches about N nodes, and ends."),
    Check::new("movetime", movetime, "`go movetime N` searches for N milliseconds."),
    Check::new("mate", mate, "`go mate N` finds a mate in N moves, and ends."),
    Check::new("searchmoves", searchmoves, "`searchmoves` keeps one search to the moves it names."),
    Check::new("multipv", multipv, "`MultiPV` gives that many different moves, the best first."),
    Check::new("hash-memory", hash_memory, "`Hash` is the most memory that the tables may take."),
    Check::new(
        "new-game",
        new_game,
        "After `ucinewgame` a search had better repeat exactly, or no test can be run again.",
    ),
];

const ENDLESS: &str = "and goes on";

fn depth(examiner: &mut Examiner) -> Result<String> {
    // So few moves that the slowest engine soon ends.
    let pawns = root("4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1");
    for (root, depth) in [(&pawns, 1), (&pawns, 4), (&start(), 2), (&opening(1), 3)] {
        let is_tiny = *root == pawns;
        examiner.ask(Search::new(root, format!("go depth {depth}")).expect(move |answer| {
            let reached = format!("Asked for depth {depth}, it reaches depth {}", answer.depth);
            match answer.is_finished {
                false if is_tiny || answer.depth > depth => {
                    Some(Fault::wrong(format!("{reached}, {ENDLESS}.")))
                }
                true if answer.depth > depth + 2 => Some(Fault::wrong(reached + ".")),
                true if answer.depth != depth && answer.depth > 0 => {
                    Some(Fault::unusual(reached + "."))
                }
                _ => None,
            }
        }))?;
    }
    pass()
}

fn nodes(examiner: &mut Examiner) -> Result<String> {
    const NODES: u64 = 10_000;
    // Each thread counts by itself for a while, and many engines end only with an iteration.
    let slack = 4096 * examiner.threads().max(1) as u64;
    let answer = examiner.ask(Search::new(&opening(0), format!("go nodes {NODES}")).expect(
        move |answer| {
            let searched = format!("Asked for {NODES} nodes, it searches {}", answer.nodes);
            match answer.nodes.saturating_sub(slack) / NODES {
                0 | 1 => None,
                _ if !answer.is_finished => Some(Fault::wrong(format!("{searched}, {ENDLESS}."))),
                30.. => Some(Fault::wrong(searched + ".")),
                _ => Some(Fault::unusual(searched + ".")),
            }
        },
    ))?;
    if !answer.is_finished {
        return skip("it is too slow to tell, or reports no node counts");
    }
    // It may count only whole iterations, but not end at the same one whatever it is given.
    if (1..NODES / 4).contains(&answer.nodes) {
        let (few, many) = (answer.nodes, 100 * NODES);
        examiner.ask(Search::new(&opening(0), format!("go nodes {many}")).expect(
            move |answer| {
                let explanation =
                    format!("Asked for {many} nodes, it ends after {}.", answer.nodes);
                (answer.is_finished && answer.nodes < 2 * few).then(|| Fault::wrong(explanation))
            },
        ))?;
    }
    examiner.ask(Search::new(&opening(1), "go nodes 1"))?;
    pass()
}

fn movetime(examiner: &mut Examiner) -> Result<String> {
    let cases = [1, 20, 100, 250].into_iter().enumerate();
    let cases =
        cases.map(|(number, time)| Search::new(&opening(number), format!("go movetime {time}")));
    let note = clock::time(examiner, cases.collect(), ms(50))?;
    examiner.ask(Search::new(&opening(0), "go movetime 500").expect(|answer| {
        let early = format!("Asked for 500 ms, it moves after {} ms.", answer.elapsed.as_millis());
        (answer.elapsed < ms(250)).then(|| Fault::unusual(early))
    }))?;
    Ok(note)
}

fn mate(examiner: &mut Examiner) -> Result<String> {
    // GUIs end this search themselves.
    examiner.excuse(Excuse::Answers);
    for root in [MATE_IN_ONE, MATE_IN_TWO].into_iter().flat_map(both_colors) {
        let position = *root.position();
        let mate = laws::mate(&position, 2).flatten().expect("it is a short mate");
        examiner.ask(Search::new(&root, format!("go mate {}", mate.moves)).expect(
            move |answer| {
                let played = answer.best.filter(|best| !mate.keys.contains(best));
                let (key, moves) = (name(&position, mate.keys[0]), mate.moves);
                let explanation = match played {
                    _ if !answer.is_finished => "it searches on until it is stopped".to_owned(),
                    Some(played) => format!("it plays {}", name(&position, played)),
                    None => return None,
                };
                let fault = Fault::wrong(format!("{key} mates in {moves}, but {explanation}."));
                Some(fault.with_moves(played, Some(mate.keys[0])))
            },
        ))?;
    }
    pass()
}

fn searchmoves(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    let castling = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1";
    let cases =
        [("startpos", "a2a3"), (MATE_IN_ONE, "e1d2 e1f1"), (castling, "e1g1"), (castling, "b7b8n")];
    for (fen, moves) in cases {
        let position = *root(fen).position();
        let search = Search::new(&root(fen), format!("{go} searchmoves {moves}"));
        examiner.ask(search.expect(move |answer| {
            let is_named =
                |&best: &Move| moves.split(' ').any(|it| it == position.uci(best).to_string());
            let played = answer.best.filter(|best| !is_named(best))?;
            let explanation = format!("Kept to {moves}, it plays {}.", name(&position, played));
            Some(Fault::wrong(explanation).with_moves(Some(played), None))
        }))?;
    }
    let mate = root(MATE_IN_ONE);
    let free = examiner.ask(Search::new(&mate, &go))?.best;
    if free.is_some_and(|best| mate.position().after(best).is_checkmate()) {
        let kept = Search::new(&mate, format!("{go} searchmoves e1d2"));
        let next = Search::new(&mate, go).expect(move |answer| {
            let explanation = "The moves of one search still bind the next, which misses the mate.";
            (answer.best != free).then(|| Fault::wrong(explanation).with_moves(answer.best, free))
        });
        examiner.examine([kept.into(), next.into()])?;
    }
    pass()
}

fn multipv(examiner: &mut Examiner) -> Result<String> {
    let Some((_, most @ 2..)) = examiner.range("MultiPV") else {
        return skip("it declares no MultiPV option");
    };
    let Some(depth) = examiner.quick_depth()? else { return skip("it needs `go depth`") };
    let two_moves = root("7k/8/8/8/8/8/P7/K5R1 b - - 0 1 moves h8h7 g1h1");
    let roots =
        [start(), opening(1), root(MATE_IN_ONE), two_moves, root("7k/7p/8/8/8/8/8/K5R1 b - - 0 1")];
    for (root, lines) in roots.iter().zip([3, 2, 4, 8, 8]) {
        let (position, lines) = (*root.position(), most.min(lines));
        let search = Search::new(root, format!("go depth {}", depth.max(2)));
        let search = search.expect(move |answer| judge_lines(&position, lines as usize, answer));
        examiner.examine([Step::set("MultiPV", lines), Step::NewGame, search.into()])?;
    }
    pass()
}

fn judge_lines(position: &Position, asked: usize, answer: &Answer) -> Option<Fault> {
    let best = answer.best.filter(|_| answer.is_finished)?;
    let wanted = asked.min(position.count_legal_moves());
    let lines: Vec<_> = answer.lines.iter().flatten().collect();
    let moves: HashSet<_> = lines.iter().filter_map(|line| line.pv.first()).collect();
    if lines.len() != wanted || moves.len() != wanted {
        let (lines, moves) = (lines.len(), moves.len());
        return Some(Fault::wrong(format!(
            "It should give {wanted} lines, and gives {lines}, with {moves} different first moves."
        )));
    }
    let worth = |score| match score {
        Score::Centipawns(centipawns) => i64::from(centipawns),
        Score::Mate(moves) => i64::from(moves.signum()) * (1 << 40) - i64::from(moves),
    };
    if !lines.is_sorted_by(|first, next| worth(first.score) >= worth(next.score)) {
        return Some(Fault::unusual("Its lines are not in the order of their scores."));
    }
    (lines[0].pv[0] != best)
        .then(|| Fault::unusual("Its `bestmove` is not that of its first line."))
}

fn hash_memory(examiner: &mut Examiner) -> Result<String> {
    let Some((min, max)) = examiner.range("Hash") else {
        return skip("it declares no Hash option");
    };
    // Not a power of two, to catch a size that is rounded up.
    let (small, large) = (8.clamp(min, max), 72.clamp(min, max));
    let search = Search::new(&opening(0), examiner.quick_go()?);
    let script = |size, search: Search| [Step::set("Hash", size), Step::NewGame, search.into()];
    examiner.restart();
    let memory = examiner.examine(script(small, search.clone().expect(|_| None)))?.memory;
    let Some(before) = memory.filter(|_| small < large) else {
        return skip("its memory cannot be measured here");
    };
    let growth =
        move |answer: &Answer| (answer.memory.unwrap_or(0).saturating_sub(before) >> 20) as i64;
    let note = move |growth| format!("{growth} MiB more for Hash {large} than for Hash {small}");
    let search = search.expect(move |answer| {
        let is_over = growth(answer) > large + large / 4;
        is_over.then(|| Fault::unusual(format!("It takes {}.", note(growth(answer)))))
    });
    match growth(&examiner.examine(script(large, search))?) {
        0..8 => skip("a short search touches too little of its table to tell"),
        growth => Ok(note(growth)),
    }
}

fn new_game(examiner: &mut Examiner) -> Result<String> {
    if examiner.threads() > 1 {
        return skip("threads make each search differ");
    }
    let Some(depth) = examiner.quick_depth()? else { return skip("it needs `go depth`") };
    let search = |number| Search::new(&opening(number), format!("go depth {}", depth + 2));
    examiner.restart();
    let first = examiner.ask(search(0))?;
    if !first.is_finished {
        return skip("it is too slow to tell");
    }
    let again = search(0).expect(move |again| {
        let is_same =
            (first.best, first.nodes, first.score()) == (again.best, again.nodes, again.score());
        let explanation = format!(
            "The same search differs from that of a new process: {} nodes, after {}.",
            again.nodes, first.nodes
        );
        (again.is_finished && !is_same).then(|| Fault::unusual(explanation))
    });
    examiner.examine([search(0).into(), search(1).into(), Step::NewGame, again.into()])?;
    pass()
}
