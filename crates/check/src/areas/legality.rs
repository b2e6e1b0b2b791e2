//! The moves that a search gives. Perft never runs its staged generator, nor its test of whether
//! a hash or killer move is legal.

use fastrand::Rng;
use plyforge_movegen::{Bitboard, Board, Color, PieceKind, Position, Setup, Square};
use plyforge_uci::Root;
use plyforge_uci::protocol::Score;
use plyforge_verify::Sampler;

use super::Check;
use super::rules::{insist, sees_mate, verdict};
use crate::answer::{Answer, name};
use crate::examiner::{Examiner, Excuse, Result, skip};
use crate::fault::{Fault, Symptom};
use crate::laws;
use crate::positions::{self, MATE_IN_ONE, MATE_IN_TWO, both_colors, edited, is_in_play};
use crate::script::{Search, Step};

pub(super) const CHECKS: &[Check] = &[
    Check::new("best-move", best_move, "The best move is legal, in every class of position.")
        .percent(10),
    Check::new(
        "warm-table",
        warm_table,
        "A move from the tables is played only if it is legal in the position at hand.",
    )
    .needs(&["search", "best-move"])
    .percent(8),
    Check::new(
        "special-moves",
        special_moves,
        "The search tries castling, en passant, double steps and every promotion.",
    ),
    Check::new(
        "chess960-castling",
        chess960_castling,
        "With `UCI_Chess960`, castling is read and written as the king taking its rook.",
    ),
    Check::new("pv", |it| watch(it, Symptom::IllegalPv), "Each PV is a line of legal moves.")
        .percent(7)
        .last(),
    Check::new(
        "ponder-move",
        |it| watch(it, Symptom::IllegalPonder),
        "The ponder move is a legal answer to the best move.",
    )
    .percent(2)
    .last(),
    Check::new(
        "mating-pv",
        |it| watch(it, Symptom::FalseMate),
        "A mate that is announced is there, and its PV leads to it.",
    )
    .percent(5)
    .last(),
];

/// However short the run, a check makes this many searches.
const MIN_SEARCHES: usize = 60;

/// Each has one kind of move that mates at once.
const SPECIAL_MATES: [&str; 6] = [
    "8/8/8/8/4p1p1/4pkp1/8/2N1K2R w K - 0 1",
    "8/8/8/8/2p1p3/2pkp3/8/R3K1N1 w Q - 0 1",
    "5K1b/6pk/7p/5P1P/8/8/8/8 b - - 0 1 moves g7g5",
    "8/8/6pp/7k/5P2/5N1P/6P1/K7 w - - 0 1",
    "6br/5Ppk/6pp/8/8/8/8/K7 w - - 0 1",
    "5nbr/4P1pk/6pp/8/8/8/8/K7 w - - 0 1",
];
/// The same further down the tree, and a rook's promotion, which some engines leave out on purpose.
const DEEPER_MATES: [(&str, &str); 3] = [
    ("5K1b/6pk/1R5p/5P1P/8/8/8/8 b - - 0 1", MATED_IN_ONE),
    ("8/k1P4p/p7/P1K5/8/8/8/1R5B b - - 0 1", MATED_IN_ONE),
    ("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", MATE_IN_TWO),
];
const MATED_IN_ONE: &str = "2k5/6R1/8/8/8/8/8/4K2R b - - 0 1";
/// A check that is mate but for en passant.
const NO_MATE: &str = "8/8/6pp/7k/5P1p/7P/6P1/K7 w - - 0 1";

fn best_move(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    let mut roots = samples(examiner);
    sweep(examiner, |examiner| {
        let root = roots.next().expect("there is no end to them");
        examiner.examine_drawn([Search::new(&root, &go).into()]).map(|_| 1)
    })
}

fn warm_table(examiner: &mut Examiner) -> Result<String> {
    let go = examiner.quick_go()?;
    if let Some((least, _)) = examiner.range("Hash") {
        examiner.examine([Step::set("Hash", least.max(1)), Step::Ready])?;
    }
    let special = SPECIAL_MATES.into_iter().flat_map(both_colors);
    let mut roots = special.chain(samples(examiner));
    sweep(examiner, |examiner| {
        let position = *roots.next().expect("there is no end to them").position();
        let twins = twins(&position, &mut examiner.turn.rng);
        for twin in &twins {
            let pair = [position, *twin].map(|it| Search::new(&Root::new(it), &go).into());
            examiner.examine_drawn(pair)?;
        }
        Ok(2 * twins.len())
    })
}

/// Positions that a careless key, or a careless test of a stored move, takes for this one.
fn twins(position: &Position, rng: &mut Rng) -> Vec<Position> {
    let board = position.board();
    let piece = rng.choice(board.occupied() ^ board.by_kind(PieceKind::King));
    let empty = rng.choice(!board.occupied()).expect("half of the board is empty");
    let twins = [
        edited(position, |setup| setup.castling_rooks = Bitboard::EMPTY),
        edited(position, |setup| setup.en_passant = None),
        edited(position, |setup| {
            (setup.side_to_move, setup.en_passant) = (!setup.side_to_move, None);
        }),
        edited(position, |setup| {
            if let Some(piece) = piece.and_then(|square| setup.board.remove(square)) {
                setup.board.put(empty, piece);
            }
        }),
    ];
    twins.into_iter().flatten().filter(|twin| !twin.repeats(position) && is_in_play(twin)).collect()
}

fn special_moves(examiner: &mut Examiner) -> Result<String> {
    let cases = SPECIAL_MATES.map(|game| (game, MATE_IN_ONE)).into_iter().chain(DEEPER_MATES);
    let (mut judged, mut asked) = (0, 0);
    for (number, (game, control)) in cases.enumerate() {
        if number == SPECIAL_MATES.len() {
            examiner.excuse(Excuse::Answers);
        }
        for (root, control) in both_colors(game).into_iter().zip(both_colors(control)) {
            let (misses, misses_control) = (missed_mate(&root), missed_mate(&control));
            let is_solved = |answer: &Answer| {
                misses_control(answer).is_none()
                    && (number < SPECIAL_MATES.len() || answer.score().is_some())
            };
            judged += usize::from(insist(examiner, &control, is_solved, 3, &root, misses)?);
            asked += 1;
        }
    }
    verdict(judged, asked)
}

fn missed_mate(root: &Root) -> impl Fn(&Answer) -> Option<Fault> + use<> {
    let position = *root.position();
    let mate = laws::mate(&position, 2).flatten().expect("it is a short mate");
    move |answer| {
        if mate.moves < 0 {
            let is_seen = |&score: &Score| {
                score == Score::Mate(mate.moves)
                    || matches!(score, Score::Centipawns(_)) && sees_mate(score)
            };
            let score = answer.score().filter(|score| !is_seen(score))?;
            return Some(Fault::wrong(format!(
                "Every move is mated at once, but it says `score {score}`."
            )));
        }
        let played = answer.best.filter(|best| !mate.keys.contains(best))?;
        let (key, wrong) = (name(&position, mate.keys[0]), name(&position, played));
        let explanation = format!("{key} mates in {}, but it plays {wrong}.", mate.moves);
        Some(Fault::wrong(explanation).with_moves(Some(played), Some(mate.keys[0])))
    }
}

fn chess960_castling(examiner: &mut Examiner) -> Result<String> {
    if examiner.option("UCI_Chess960").is_none() {
        return skip("it declares no UCI_Chess960 option");
    }
    let go = examiner.quick_go()?;
    let games = [
        "8/8/8/8/4p1p1/4pkp1/8/2N3KR w H - 0 1",
        "8/8/8/8/2p1p3/2pkp3/8/RK4N1 w A - 0 1",
        "1rk3r1/1ppp2p1/8/8/8/8/1PPP2P1/1RK3R1 w GBgb - 0 1 moves c1b1 c8g8",
        "r3k2r/p6p/8/8/8/8/P6P/R3K2R w KQkq - 0 1 moves e1g1 e8c8",
        SPECIAL_MATES[0],
    ];
    for root in games.into_iter().flat_map(both_colors) {
        let root = Root::after(root.start().into_chess960(), root.moves());
        examiner.ask(Search::new(&root, &go))?;
    }
    Ok(format!("{} positions", 2 * games.len()))
}

/// Judges all that has been heard so far, and then games that the engine plays against itself.
fn watch(examiner: &mut Examiner, symptom: Symptom) -> Result<String> {
    examiner.report(symptom)?;
    let go = examiner.quick_go()?;
    let known = [NO_MATE, MATE_IN_ONE, MATE_IN_TWO].into_iter().flat_map(both_colors);
    let (mut roots, mut has_pv, mut has_mate) = (known.chain(samples(examiner)), false, false);
    let note = sweep(examiner, |examiner| {
        let rng = &mut examiner.turn.rng;
        let mut root = match rng.u8(..4) {
            0 => positions::random_game(positions::opening(rng.usize(..4)), rng.usize(..20), rng),
            1 => ending(rng),
            2 if symptom == Symptom::FalseMate => ending(rng),
            _ => roots.next().expect("there is no end to them"),
        };
        let mut searches = 0;
        while searches < 8 && is_in_play(root.position()) {
            let answer = examiner.examine_drawn([Search::new(&root, &go).into()])?;
            examiner.report(symptom)?;
            searches += 1;
            has_pv |= answer.main_line().is_some_and(|line| !line.pv.is_empty());
            has_mate |= matches!(answer.score(), Some(Score::Mate(_)));
            let Some(best) = answer.best else { break };
            root.play(best);
        }
        Ok(searches)
    })?;
    match symptom {
        Symptom::IllegalPv if !has_pv => skip("it prints no PV"),
        Symptom::IllegalPonder if !examiner.names_ponder_moves => skip("it names no ponder move"),
        Symptom::FalseMate if !has_mate => skip("it announces no mate"),
        _ => Ok(note),
    }
}

/// Repeats a round, which says how many searches it made, until the check's time is spent.
fn sweep(
    examiner: &mut Examiner,
    mut round: impl FnMut(&mut Examiner) -> Result<usize>,
) -> Result<String> {
    let mut searches = 0;
    while examiner.wants_more(searches, MIN_SEARCHES) {
        searches += round(examiner)?;
    }
    Ok(format!("{searches} searches"))
}

/// Positions of `verify`'s classes. Boards crowded with queens take a search too long.
fn samples(examiner: &mut Examiner) -> impl Iterator<Item = Root> + use<> {
    let queries = Sampler::new(examiner.turn.rng.u64(..), examiner.chess960);
    queries.map(|query| Root::after(query.start, &query.moves)).filter(|root| {
        let position = root.position();
        is_in_play(position) && position.board().by_kind(PieceKind::Queen).len() <= 4
    })
}

/// A lone king against two heavy pieces, where mates are near and transpositions many.
fn ending(rng: &mut Rng) -> Root {
    let side = if rng.bool() { Color::White } else { Color::Black };
    let heavy = if rng.bool() { PieceKind::Queen } else { PieceKind::Rook };
    let pieces = [
        PieceKind::King.of(!side),
        PieceKind::King.of(side),
        PieceKind::Rook.of(side),
        heavy.of(side),
    ];
    loop {
        let board =
            Board::from_iter(pieces.map(|piece| (Square::from_low_bits(rng.usize(..64)), piece)));
        let position = Setup::new(board, side).to_position().ok();
        if let Some(position) = position.filter(|it| it.unreachable().is_none() && is_in_play(it)) {
            return Root::new(position);
        }
    }
}
