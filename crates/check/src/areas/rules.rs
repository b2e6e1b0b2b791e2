//! Positions whose answer the Laws force.
//!
//! No answer is stored: `laws` proves each. A case also has a control, a like position in which
//! the rule plays no part. An engine that cannot solve the control is weak, and is not judged.

use plyforge_movegen::{Move, Position};
use plyforge_uci::Root;
use plyforge_uci::protocol::Score;

use super::Check;
use crate::answer::{Answer, name};
use crate::examiner::{Examiner, Excuse, Result, skip};
use crate::fault::Fault;
use crate::laws::{self, Bounds, Value};
use crate::positions::{self, MATE_IN_ONE, MATE_IN_TWO, both_colors};
use crate::script::{Search, ms};

pub(super) const CHECKS: &[Check] = &[
    Check::new("score-sign", score_sign, "A score is from the view of the side to move."),
    Check::new(
        "mate-distance",
        mate_distance,
        "`score mate N` counts moves, not plies, and is negative for the side that is mated.",
    ),
    Check::new(
        "hundredth-ply-mate",
        |it| solve(it, HUNDREDTH_PLY_MATE),
        "Checkmate ends the game, even on the move that completes the fifty.",
    ),
    Check::new(
        "fifty-moves",
        |it| solve(it, FIFTY_MOVES),
        "After 100 plies with no capture or pawn move, either side may claim a draw.",
    ),
    Check::new(
        "fifty-moves-reset",
        |it| solve(it, FIFTY_MOVES_RESET),
        "A capture or a pawn move begins the fifty moves anew.",
    ),
    Check::new(
        "repetition",
        |it| solve(it, REPETITION),
        "A position that stands for the third time is a draw. The game's earlier moves count.",
    ),
    Check::new(
        "repetition-rights",
        |it| solve(it, REPETITION_RIGHTS),
        "Positions are the same only if the same castling and en passant are possible in them.",
    )
    .needs(&["search", "repetition"]),
    Check::new(
        "repetition-en-passant",
        repetition_en_passant,
        "A double step that cannot be taken en passant does not make a position different.",
    )
    .needs(&["search", "repetition"]),
    Check::new(
        "perpetual-check",
        |it| solve(it, PERPETUAL_CHECK),
        "Checks that cannot be escaped repeat the position, and so draw.",
    ),
    Check::new(
        "stalemate",
        |it| solve(it, STALEMATE),
        "A side that has no legal move, and is not in check, has drawn.",
    ),
    Check::new(
        "under-promotion",
        |it| solve(it, UNDER_PROMOTION),
        "A pawn may become a knight, a bishop or a rook.",
    ),
    Check::new(
        "dead-position",
        dead_position,
        "A position in which no mate is possible is a draw.",
    ),
];

struct Case {
    game: &'static str,
    /// If it is empty, the control is the last position, with no past and its clock at zero.
    control: &'static str,
    /// How far ahead the proof lies.
    plies: u32,
}

const fn case(plies: u32, game: &'static str) -> Case {
    Case { game, control: "", plies }
}

const HUNDREDTH_PLY_MATE: &[Case] = &[
    case(2, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80"),
    case(2, "2k5/6R1/8/8/8/8/8/4K2R b - - 98 80"),
    case(3, "k7/8/2K5/8/8/8/8/7R w - - 97 80"),
];

const FIFTY_MOVES: &[Case] = &[
    case(1, "8/8/8/3k4/8/8/8/Q3K3 w - - 99 80"),
    case(1, "8/8/8/3k4/8/8/P7/Q3K3 b - - 99 80"),
    // The pawn is one ply too late.
    case(2, "8/8/8/3k4/8/Q7/P7/4K3 w - - 98 80"),
    case(2, "8/8/8/3k4/8/Q7/P7/4K3 w - - 94 80 moves e1f1 d5e5 f1g1 e5f5"),
    // Castling resets nothing.
    case(1, "8/8/8/3k4/8/Q7/P7/4K2R w K - 97 80 moves e1g1 d5e5"),
];

const FIFTY_MOVES_RESET: &[Case] = &[
    case(3, "k7/8/2K5/8/8/8/7p/7R w - - 99 80 moves h1h2 a8b8 h2h1 b8a8"),
    case(3, "1k6/8/2K5/8/8/8/4P3/7R w - - 99 80 moves e2e3 b8a8"),
    // The reset lies within the search.
    case(3, "k7/8/1K6/8/8/7b/8/7R w - - 99 80"),
    case(3, "k7/2K5/8/8/8/8/6PR/8 w - - 99 80"),
];

const REPETITION: &[Case] = &[
    // The first occurrence is the FEN, then follows a capture, then is far back.
    case(1, "6k1/8/8/8/8/8/1Q6/R3K3 w - - 0 1 moves e1d1 g8h7 d1e1 h7g8 e1d1 g8h7 d1e1"),
    case(1, "6N1/7k/8/8/8/8/1Q6/R3K3 b - - 0 1 moves h7g8 e1d1 g8h7 d1e1 h7g8 e1d1 g8h7 d1e1"),
    case(
        1,
        "6k1/8/8/8/8/8/1Q6/R3K3 w - - 0 1 moves e1d1 g8h7 d1e1 h7g8 e1f1 g8f7 f1g1 f7e6 g1h1 e6f5 \
         h1h2 f5g6 h2g1 g6h6 g1f2 h6h7 f2e1",
    ),
];

const REPETITION_RIGHTS: &[Case] = &[
    case(2, "2k5/6R1/8/8/8/8/8/4K2R w K - 0 1 moves g7f7 c8d8 f7g7 d8c8 e1e2 c8b8 e2e1"),
    case(2, "2k5/p5R1/8/1P6/8/8/8/4K2R b - - 0 1 moves a7a5 e1e2 c8d8 e2e1"),
    // The move that gives up the right makes the first occurrence.
    case(1, "4k2r/8/8/8/8/8/QQ6/1K6 b k - 0 1 moves h8h7 b1a1 h7h6 a1b1 h6h7 b1a1 h7h6 a1b1"),
];

const NO_CAPTOR: &[Case] =
    &[case(1, "6k1/7p/8/8/8/8/1Q6/R3K3 b - - 0 1 moves h7h5 e1d1 g8h7 d1e1 h7g8 e1d1 g8h7 d1e1")];

const PINNED_CAPTOR: &[Case] = &[case(
    1,
    "6rk/7p/8/6P1/8/8/Q1Q3K1/R7 b - - 0 1 moves h7h5 a1b1 h8g7 b1a1 g7h8 a1b1 h8g7 b1a1",
)];

const NO_PERPETUAL: &str = "5rk1/5pp1/8/7Q/8/8/qr4PP/7K w - - 0 1";
const PERPETUAL_CHECK: &[Case] = &[
    Case {
        control: NO_PERPETUAL,
        ..case(4, "6k1/6p1/8/7Q/8/8/qr4PP/7K w - - 0 1 moves h5e8 g8h7 e8h5 h7g8")
    },
    Case { control: NO_PERPETUAL, ..case(9, "6k1/6p1/8/7Q/8/8/qr4PP/7K w - - 0 1") },
];

const STALEMATE: &[Case] = &[
    Case { control: MATE_IN_TWO, ..case(3, "k7/2n5/1K6/8/8/8/8/2Q5 w - - 0 1") },
    Case {
        control: "7k/p7/6Q1/8/8/8/5PPP/r4NK1 b - - 0 1",
        ..case(2, "7k/8/6Q1/8/8/8/5PPP/r4NK1 b - - 0 1")
    },
];

const UNDER_PROMOTION: &[Case] = &[
    // Only the knight mates.
    Case { control: MATE_IN_ONE, ..case(2, "6br/5Ppk/6pp/8/8/8/8/K7 w - - 0 1") },
    // A queen would stalemate.
    Case { control: MATE_IN_TWO, ..case(3, "8/k1P5/2K5/8/8/8/8/8 w - - 0 1") },
    // The same promotion, as a move of the game.
    case(2, "8/k1P5/2K5/8/8/8/8/8 w - - 0 1 moves c7c8r"),
];

const DEAD_POSITION: &[Case] = &[
    Case { control: ROOK_UP, ..case(1, "8/8/8/3k4/8/8/8/2B1K3 w - - 0 1") },
    Case { control: ROOK_UP, ..case(1, "8/8/8/3k4/8/8/8/1N2K3 w - - 0 1") },
];
const ROOK_UP: &str = "8/8/8/3k4/8/8/8/R3K3 w - - 0 1";

/// A draw may be scored with contempt, and a win with a rook to spare is scored far higher.
const DRAWN: i32 = 100;
const DECIDED: i32 = 250;
/// Some engines give a mate as centipawns.
const MATED: i32 = 9000;

fn repetition_en_passant(examiner: &mut Examiner) -> Result<String> {
    solve(examiner, NO_CAPTOR)?;
    // Even the strongest engines have long had this one wrong.
    examiner.excuse(Excuse::Answers);
    solve(examiner, PINNED_CAPTOR)
}

fn dead_position(examiner: &mut Examiner) -> Result<String> {
    // The GUI ends such a game, so only the play towards it suffers.
    examiner.excuse(Excuse::Answers);
    solve(examiner, DEAD_POSITION)
}

fn solve(examiner: &mut Examiner, cases: &[Case]) -> Result<String> {
    let mut judged = 0;
    for case in cases {
        for (root, control) in both_colors(case.game).into_iter().zip(case.controls()) {
            let (puzzle, control) =
                (Puzzle::new(root, case.plies), Puzzle::new(control, case.plies));
            let solves = |answer: &Answer| control.is_solved_by(answer, puzzle.bounds);
            let is_judged = insist(examiner, &control.root, solves, case.plies, &puzzle.root, {
                let puzzle = puzzle.clone();
                move |answer| puzzle.fault(answer)
            })?;
            judged += usize::from(is_judged);
        }
    }
    verdict(judged, 2 * cases.len())
}

pub(super) fn verdict(judged: usize, asked: usize) -> Result<String> {
    match judged {
        0 => skip("it solves no control position, or gives no scores, so it cannot be judged"),
        _ if judged == asked => Ok(format!("{asked} positions")),
        _ => Ok(format!("{judged} of {asked} positions; the rest are beyond it")),
    }
}

/// Finds the effort at which the engine solves `control`, and then has it search `root` harder
/// and harder. It is at fault only if it is wrong every time. Tells whether it was judged.
pub(super) fn insist(
    examiner: &mut Examiner,
    control: &Root,
    is_solved: impl Fn(&Answer) -> bool,
    plies: u32,
    root: &Root,
    judge: impl Fn(&Answer) -> Option<Fault> + 'static,
) -> Result<bool> {
    let is_dear = |answer: &Answer| !answer.is_finished || answer.work > ms(60);
    let efforts: Vec<_> = match examiner.quick_depth()? {
        // Heavy pruning can hide a stalemate for twenty plies, which take a millisecond.
        Some(_) => {
            let first = (1..=8).map(|step| plies.min(3) + 2 * step);
            first.chain([22, 26, 32, 40]).map(|depth| (depth, "depth")).collect()
        }
        None => [1000, 2000, 4000].map(|time| (time, "clock")).into(),
    };
    let go = |&(amount, kind): &(u32, &str)| match kind {
        "depth" => format!("go depth {amount}"),
        _ => format!("go wtime {amount} btime {amount}"),
    };
    let mut efforts = efforts.iter().map(go).peekable();
    while let Some(go) = efforts.peek() {
        let answer = examiner.ask(Search::new(control, go))?;
        if answer.is_finished && is_solved(&answer) {
            break;
        }
        if is_dear(&answer) {
            return Ok(false);
        }
        efforts.next();
    }
    let mut last_wrong = None;
    for (tries, go) in efforts.enumerate() {
        let answer = examiner.ask(Search::new(root, &go))?;
        if answer.is_finished && judge(&answer).is_none() {
            return Ok(true);
        }
        // A search that ends early, on a mate or a draw, has seen all that it means to.
        let depth = Search::new(root, &go).limits().depth.unwrap_or(answer.depth);
        if answer.is_finished && depth >= plies + 2 {
            last_wrong = Some(go);
        }
        if is_dear(&answer) && (tries > 0 || !answer.is_finished) {
            break;
        }
    }
    let Some(go) = last_wrong else { return Ok(false) };
    examiner.ask(Search::new(root, go).expect(judge)).map(|_| true)
}

impl Case {
    fn controls(&self) -> [Root; 2] {
        if !self.control.is_empty() {
            return both_colors(self.control);
        }
        let mut setup = positions::root(self.game).position().to_setup();
        setup.halfmove_clock = 0;
        both_colors(&setup.to_position().expect("only its clock differs").to_string())
    }
}

#[derive(Clone)]
struct Puzzle {
    root: Root,
    plies: u32,
    bounds: Bounds,
}

impl Puzzle {
    fn new(root: Root, plies: u32) -> Self {
        Self { bounds: Bounds::of(&root, root.position().side_to_move(), plies), root, plies }
    }

    fn bounds_after(&self, mv: Move) -> Bounds {
        let side = self.root.position().side_to_move();
        Bounds::of(&positions::after(&self.root, mv), side, self.plies - 1)
    }

    /// As a control: whether the engine sees a result that the rule would change or hide.
    fn is_solved_by(&self, answer: &Answer, case: Bounds) -> bool {
        let Some(score) = answer.score() else {
            let wins = answer.best.is_some_and(|best| self.bounds_after(best).least == Value::Win);
            return wins && case.least == Value::Win;
        };
        match case {
            Bounds { least: Value::Win, .. } => {
                sees_mate(score) && value(score) == Some(Value::Win)
            }
            Bounds { most: Value::Loss, .. } => {
                sees_mate(score) && value(score) == Some(Value::Loss)
            }
            _ => value(score).is_some_and(|value| !case.allow(value)),
        }
    }

    fn fault(&self, answer: &Answer) -> Option<Fault> {
        let (position, Bounds { least, most }) = (self.root.position(), self.bounds);
        let played = answer.best.filter(|&best| self.bounds_after(best).most < least);
        let scored = answer.score().and_then(value).filter(|&value| !self.bounds.allow(value));
        if played.is_none() && scored.is_none() {
            return None;
        }
        let mut moves = position.legal_moves().into_iter();
        let right = moves.find(|&mv| least > Value::Loss && self.bounds_after(mv).least == least);
        let truth = match (right.map(|right| name(position, right)), least, most) {
            (Some(right), Value::Win, _) => format!("{right} forces mate"),
            (_, Value::Draw, Value::Draw) => "the game is drawn".to_owned(),
            (Some(right), ..) => format!("{right} forces a draw"),
            (.., Value::Loss) => "it is mated by force".to_owned(),
            _ => "its opponent can force a draw".to_owned(),
        };
        if let Some(played) = played {
            let result =
                if self.bounds_after(played).most == Value::Draw { "only draws" } else { "loses" };
            let explanation =
                format!("It plays {}, which {result}; {truth}.", name(position, played));
            return Some(Fault::wrong(explanation).with_moves(Some(played), right));
        }
        let score = answer.score()?;
        let value = ["a loss", "a draw", "a win"][scored? as usize];
        let explanation = format!("It scores the position as {value} (`{score}`), but {truth}.");
        Some(
            Fault::wrong(explanation)
                .with_moves(None, right.filter(|_| least != most || least == Value::Win)),
        )
    }
}

fn value(score: Score) -> Option<Value> {
    match score {
        Score::Mate(1..) | Score::Centipawns(DECIDED..) => Some(Value::Win),
        Score::Mate(_) => Some(Value::Loss),
        Score::Centipawns(score) if score <= -DECIDED => Some(Value::Loss),
        Score::Centipawns(score) => (score.abs() <= DRAWN).then_some(Value::Draw),
    }
}

pub(super) fn sees_mate(score: Score) -> bool {
    !matches!(score, Score::Centipawns(score) if (-MATED..MATED).contains(&score))
}

fn score_sign(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    let mut judged = 0;
    for (side, right) in [('w', Value::Win), ('b', Value::Loss)] {
        for root in both_colors(&format!("5rk1/5ppp/8/8/8/8/2N2PPP/1B1Q1RK1 {side} - - 0 1")) {
            let answer = examiner.ask(Search::new(&root, &go).expect(move |answer| {
                let score = answer.score()?;
                let state = if right == Value::Win { "ahead" } else { "behind" };
                let explanation = format!("It is three pieces {state}, and says `score {score}`.");
                let is_wrong =
                    value(score).is_some_and(|value| value != right && value != Value::Draw);
                is_wrong.then(|| Fault::wrong(explanation))
            }))?;
            judged += usize::from(answer.score().and_then(value) == Some(right));
        }
    }
    verdict(judged, 4)
}

fn mate_distance(examiner: &mut Examiner) -> Result<String> {
    let mated = ["2k5/6R1/8/8/8/8/8/4K2R b - - 0 1", "8/1k6/6R1/7R/8/8/8/4K3 w - - 0 1 moves h5h7"];
    let mut judged = 0;
    for root in [MATE_IN_ONE, MATE_IN_TWO].into_iter().chain(mated).flat_map(both_colors) {
        let position = *root.position();
        let moves = laws::mate(&position, 2).flatten().expect("it is a short mate").moves;
        let (sees, plies) =
            (|it: &Answer| it.score().is_some_and(sees_mate), laws::plies_to_mate(moves));
        let judge = move |answer: &Answer| wrong_distance(&position, moves, answer);
        judged += usize::from(insist(examiner, &root, sees, plies as u32, &root, judge)?);
    }
    verdict(judged, 8)
}

fn wrong_distance(position: &Position, moves: i32, answer: &Answer) -> Option<Fault> {
    let line = answer.main_line().filter(|line| line.score != Score::Mate(moves))?;
    let who = if moves > 0 { "mates" } else { "is mated" };
    let fault = Fault::wrong(format!(
        "It {who} in {}, which is `score mate {moves}`, but it says `score {}`.",
        moves.abs(),
        line.score
    ));
    // To settle for a slower mate is weak, but to miscount the mate that it shows is wrong.
    let is_false = match line.score {
        Score::Mate(claimed) => {
            let shown = line.mates_after(position);
            laws::refutes_mate(position, claimed)
                || shown.is_some_and(|it| it != laws::plies_to_mate(claimed))
        }
        Score::Centipawns(_) => false,
    };
    Some(if is_false { fault } else { fault.warning() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The results are those of the Laws, worked out by hand.
    #[test]
    fn each_case_is_proved() {
        let results = [
            (HUNDREDTH_PLY_MATE, "WW LL WW"),
            (FIFTY_MOVES, "DD DD DD DD DD"),
            (FIFTY_MOVES_RESET, "WW WW WW WW"),
            (REPETITION, "DW DW DW"),
            (REPETITION_RIGHTS, "LL LL DW"),
            (NO_CAPTOR, "DW"),
            (PINNED_CAPTOR, "DW"),
            (PERPETUAL_CHECK, "DW DW"),
            (STALEMATE, "WW DW"),
            (UNDER_PROMOTION, "WW WW LL"),
            (DEAD_POSITION, "DD DD"),
        ];
        for (cases, results) in results {
            let proved = cases.iter().map(|case| {
                let [white, black] =
                    both_colors(case.game).map(|it| Puzzle::new(it, case.plies).bounds);
                assert_eq!(white, black, "{}", case.game);
                assert_eq!(case.controls()[0].position().unreachable(), None, "{}", case.game);
                String::from_iter([white.least, white.most].map(|it| ['L', 'D', 'W'][it as usize]))
            });
            assert_eq!(proved.collect::<Vec<_>>().join(" "), results, "{}", cases[0].game);
        }
    }
}
