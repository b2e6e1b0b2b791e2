//! The commands of UCI, and what each is owed.

use plyforge_uci::Root;

use super::{Check, pass};
use crate::examiner::{Examiner, Excuse, Result, skip};
use crate::fault::{Fault, Symptom};
use crate::positions::{self, MATE_IN_ONE, opening, root, start};
use crate::script::Step::{HangUp, NewGame, Pause, PonderHit, Quit, Ready, Stop, Think};
use crate::script::{Search, Step, ms};

const STOP: &[&str] = &["search", "stop"];

pub(super) const CHECKS: &[Check] = &[
    Check::new("ready", ready, "Each `isready` is answered by `readyok`.").needs(&[]),
    Check::new("search", search, "After `position` and `go` comes a legal `bestmove`.")
        .needs(&["ready"]),
    Check::new("one-bestmove", one_bestmove, "Each `go` is answered by exactly one `bestmove`."),
    Check::new("score", score, "A search reports its score, which match runners adjudicate by."),
    Check::new("info", info, "Each reply is a whole line, and each field has a value of its kind.")
        .needs(&["ready"])
        .last(),
    Check::new("stop", stop, "`stop` ends a search as soon as possible, with a `bestmove`."),
    Check::new("stop-at-once", stop_at_once, "`stop` is obeyed however soon it follows `go`.")
        .needs(STOP),
    Check::new("stop-twice", stop_twice, "A second `stop` changes nothing.").needs(STOP),
    Check::new("stop-idle", stop_idle, "`stop` and `ponderhit` are ignored between searches."),
    Check::new(
        "ready-in-search",
        ready_in_search,
        "`isready` is answered at once during a search, which then goes on.",
    ),
    Check::new("infinite", infinite, "`go infinite` ends only on `stop`, even if it finds a mate."),
    Check::new("ponder", ponder, "`go ponder` ends only after `ponderhit` or `stop`.").needs(STOP),
    Check::new("ponderhit", ponderhit, "After `ponderhit`, the search ends by its clock.")
        .needs(STOP),
    Check::new("unknown-words", unknown_words, "Unknown commands and empty lines are ignored."),
    Check::new("white-space", white_space, "Words may be set apart by any spaces and tabs."),
    Check::new("bad-input", bad_input, "A GUI's mistake had better not end or hang an engine."),
    Check::new("long-game", long_game, "A game of any length can be sent as its moves."),
    Check::new("game-over", game_over, "`go` is answered even in a mated or stalemated position."),
    Check::new("quit", quit, "`quit` ends the program.").needs(&[]),
    Check::new("quit-in-search", quit_in_search, "`quit` ends the program during a search too.")
        .needs(&["search", "quit"]),
    Check::new(
        "end-of-input",
        end_of_input,
        "An engine had better exit when its input ends, or it outlives a GUI that has crashed.",
    ),
];

/// Positions in which a search has soon nothing left to do.
const SETTLED: [&str; 4] = [
    MATE_IN_ONE,
    "7k/8/6K1/8/8/8/8/R7 b - - 0 1",
    "7k/6Q1/8/8/8/8/P7/K7 b - - 0 1",
    "8/8/4k3/8/8/4K3/8/8 w - - 0 1",
];

fn ready(examiner: &mut Examiner) -> Result<String> {
    examiner.examine([Ready, Ready, NewGame, Step::send("position startpos"), Ready])?;
    examiner.examine([Step::send("debug on"), Ready, Step::send("debug off"), Ready])?;
    pass()
}

fn search(examiner: &mut Examiner) -> Result<String> {
    // A `bestmove` too many is for the next check to find.
    examiner.terms.forgives_strays = true;
    let (white, black) = (*opening(0).position(), *opening(1).position());
    let roots = [start(), opening(0), Root::new(white), Root::new(black)];
    let with_moves = root(&format!("{white} moves e1g1 e8g8 b2b4"));
    let searched = roots
        .iter()
        .chain([&with_moves])
        .try_for_each(|root| examiner.ask(on_the_clock(root)).map(drop));
    examiner.terms.forgives_strays = false;
    examiner.restart();
    searched.and_then(|()| pass())
}

fn one_bestmove(examiner: &mut Examiner) -> Result<String> {
    let searched = [start(), root(MATE_IN_ONE), root(SETTLED[2])].iter().try_for_each(|root| {
        examiner.examine([on_the_clock(root).into(), Pause(ms(20)), Ready]).map(drop)
    });
    examiner.terms.forgives_strays = searched.is_err();
    searched.and_then(|()| pass())
}

fn score(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    examiner.ask(Search::new(&start(), go).expect(|answer| {
        answer.score().is_none().then(|| Fault::unusual("It prints no `info` line with a `score`."))
    }))?;
    pass()
}

fn info(examiner: &mut Examiner) -> Result<String> {
    examiner.report(Symptom::Malformed)?;
    if examiner.faulted.contains(&"search") {
        return skip("it needs `search` to pass");
    }
    // Lines are torn when two threads print at once.
    let pings = if examiner.faulted.contains(&"ready-in-search") { 0 } else { 20 };
    for number in 0..10 {
        let search = Search::new(&opening(number), examiner.quick_go()?);
        examiner.ask(search.during(vec![Ready; pings]))?;
        examiner.report(Symptom::Malformed)?;
    }
    pass()
}

fn stop(examiner: &mut Examiner) -> Result<String> {
    for go in ["go infinite", "go movetime 600000", "go wtime 6000000 btime 6000000"] {
        examiner.ask(Search::new(&start(), go).during([Think(ms(30)), Stop]))?;
    }
    examiner.terms.obeys_stop = true;
    pass()
}

fn stop_at_once(examiner: &mut Examiner) -> Result<String> {
    for number in 0..30 {
        let root = if number < 20 { start() } else { opening(number) };
        examiner.examine([endless(&root, [Stop]).into()])?;
    }
    pass()
}

fn stop_twice(examiner: &mut Examiner) -> Result<String> {
    let search = endless(&start(), [Think(ms(10)), Stop, Stop]);
    examiner.examine([search.into(), Pause(ms(30)), Ready])?;
    pass()
}

fn stop_idle(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    let search = || Step::from(Search::new(&opening(1), &go));
    examiner.restart();
    examiner.examine([Stop, Pause(ms(30)), Ready, search()])?;
    examiner.examine([search(), Stop, Pause(ms(30)), Ready])?;
    if !examiner.faulted.contains(&"stop") {
        examiner.examine([Stop, Ready, endless(&start(), [Think(ms(50))]).into()])?;
    }
    // No GUI sends this one.
    examiner.excuse(Excuse::Everything);
    examiner.examine([PonderHit, Pause(ms(30)), Ready, search()])?;
    pass()
}

fn ready_in_search(examiner: &mut Examiner) -> Result<String> {
    let steps = [Think(ms(20)), Ready, Think(ms(20)), Ready, Pause(ms(20))];
    examiner.ask(endless(&start(), steps))?;
    pass()
}

fn infinite(examiner: &mut Examiner) -> Result<String> {
    if examiner.faulted.contains(&"stop") {
        examiner.ask(endless(&root(MATE_IN_ONE), [Think(ms(500)), Step::Abandon]))?;
        return skip("it needs `stop` to pass");
    }
    for root in SETTLED.map(root).into_iter().chain([start()]) {
        examiner.ask(endless(&root, [Think(ms(200))]))?;
    }
    // Nothing of an earlier search may stay in force.
    let next = || Step::from(endless(&opening(0), [Think(ms(60))]));
    examiner.examine([endless(&start(), [Think(ms(10)), Stop]).into(), next()])?;
    for go in [examiner.quick_go()?, on_the_clock(&start()).go] {
        examiner.examine([Search::new(&start(), go).into(), next()])?;
    }
    pass()
}

fn ponder(examiner: &mut Examiner) -> Result<String> {
    for root in [opening(0)].into_iter().chain(SETTLED.map(root)) {
        let script = pondering(examiner, &root, [Think(ms(150))])?;
        examiner.examine(script)?;
    }
    pass()
}

fn ponderhit(examiner: &mut Examiner) -> Result<String> {
    let mut cases = Vec::new();
    if !examiner.faulted.contains(&"ponder") {
        cases.extend([(opening(0), Some(ms(1))), (opening(1), Some(ms(150)))]);
        cases.extend(SETTLED.map(|fen| (root(fen), Some(ms(100)))));
    }
    cases.extend((0..10).map(|number| (opening(number), None)));
    for (root, time) in cases {
        let steps: Vec<_> = time.map(Think).into_iter().chain([PonderHit]).collect();
        let script = pondering(examiner, &root, steps)?;
        examiner.examine(script)?;
    }
    pass()
}

fn pondering(examiner: &Examiner, root: &Root, steps: impl Into<Vec<Step>>) -> Result<[Step; 2]> {
    if examiner.option("Ponder").is_none() {
        return skip("it declares no Ponder option");
    }
    let search = Search::new(root, "go ponder wtime 300 btime 300").during(steps);
    Ok([Step::set("Ponder", true), search.into()])
}

fn unknown_words(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    let search = || Step::from(Search::new(&opening(1), &go));
    let lines =
        ["xyzzy", "", " ", "xyzzy plugh 42", "setoption name Xyzzy value 1", "register later"];
    for line in lines {
        examiner.examine([Step::send(line), Ready, search()])?;
    }
    // No GUI goes as far as the rest.
    examiner.excuse(Excuse::Everything);
    if !examiner.faulted.contains(&"stop") {
        let steps = [Think(ms(10)), Step::send("xyzzy"), Think(ms(30))];
        examiner.examine([endless(&start(), steps).into()])?;
    }
    examiner.examine([Search::new(&start(), go.replace("go", "go xyzzy")).into()])?;
    examiner.examine([Step::send(["xyzzy plugh"; 200].join("\n")), Ready, search()])?;
    pass()
}

fn white_space(examiner: &mut Examiner) -> Result<String> {
    // GUIs send single spaces.
    examiner.excuse(Excuse::Everything);
    let go = "go wtime 2000 btime 2000";
    for go in [format!("{go}\r"), go.replace(' ', "  ") + " ", go.replace(' ', "\t")] {
        examiner.examine([Search::new(&start(), go).into()])?;
    }
    pass()
}

fn bad_input(examiner: &mut Examiner) -> Result<String> {
    examiner.excuse(Excuse::Everything);
    let search = Step::from(Search::new(&start(), examiner.quick_go()?));
    examiner.restart();
    let searches =
        ["go movetime 10", "go movetime 10\ngo movetime 10", "go depth x", "go movetime"];
    let others = [
        "setoption",
        "setoption name",
        "setoption value 1",
        "debug perhaps",
        "position",
        "position fen",
        "position fen no such thing",
        "position fen 8/8/8/8/8/8/8/8 w - - 0 1",
        "position fen pppppppp/pppppppp/pppppppp/pppppppp/pppppppp/pppppppp/pppppppp/pppppppp w - - 0 1",
        "position fen k7/R7/8/8/8/8/7r/7K w - - 0 1",
        "position startpos moves",
        "position startpos moves d2d4 d2d4",
        "position startpos moves j0j9",
    ];
    for line in searches.into_iter().filter(|_| examiner.terms.obeys_stop).collect::<Vec<_>>() {
        examiner.examine([Step::Misuse(line.into()), Pause(ms(50)), Stop, Pause(ms(20)), Ready])?;
        examiner.restart();
    }
    for line in others {
        examiner.examine([Step::Misuse(line.into()), Ready, search.clone()])?;
    }
    pass()
}

fn long_game(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    for plies in [260, 601, 1030, 2101] {
        // Longer games are legal, but hardly ever played.
        if plies > 1000 {
            examiner.excuse(Excuse::Everything);
        }
        let game = positions::long_game(plies, &mut examiner.turn.rng);
        examiner.examine_drawn([Search::new(&game, &go).into(), Ready])?;
    }
    Ok("up to 2101 plies".to_owned())
}

fn game_over(examiner: &mut Examiner) -> Result<String> {
    for fen in ["R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1", "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"] {
        examiner.examine([on_the_clock(&root(fen)).into(), Ready])?;
    }
    pass()
}

fn quit(examiner: &mut Examiner) -> Result<String> {
    examiner.examine([Quit])?;
    pass()
}

fn quit_in_search(examiner: &mut Examiner) -> Result<String> {
    examiner.examine([endless(&start(), [Think(ms(20)), Quit]).into()])?;
    pass()
}

fn end_of_input(examiner: &mut Examiner) -> Result<String> {
    examiner.excuse(Excuse::Everything);
    examiner.examine([HangUp])?;
    examiner.examine([endless(&start(), [Think(ms(20)), HangUp]).into()])?;
    pass()
}

fn endless(root: &Root, steps: impl Into<Vec<Step>>) -> Search {
    Search::new(root, "go infinite").during(steps)
}

/// The one kind of search that every engine has.
fn on_the_clock(root: &Root) -> Search {
    Search::new(root, "go wtime 2000 btime 2000")
}
