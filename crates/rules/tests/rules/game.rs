use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::{Move, PieceKind, Square};
use plyforge_rules::GameResult::{BlackWins, BothLose, Draw, WhiteWins};
use plyforge_rules::{Claim, ClaimKind, Game, GameError, GameResult, Reason};

use crate::{FOOLS_MATE, SHUFFLE, START, game};

fn ending(game: &Game) -> Option<(GameResult, Reason)> {
    game.outcome().map(|outcome| (outcome.result, outcome.reason))
}

fn mv(game: &Game, text: &str) -> Move {
    game.position().find_uci(text.parse().unwrap()).unwrap()
}

/// The error of a call that must fail and change nothing.
#[track_caller]
fn refusal<T>(game: &Game, call: impl FnOnce(&mut Game) -> Result<T, GameError>) -> GameError {
    let mut tried = game.clone();
    let error = call(&mut tried).err().expect("the call should fail");
    assert_eq!(&tried, game);
    error
}

#[test]
fn the_board_ends_a_game_by_itself() {
    let last_move = "2k5/8/2K5/8/8/8/8/7R w - - 149 99";
    for (fen, moves, expected) in [
        (START, FOOLS_MATE, (BlackWins, Reason::Checkmate)),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", (Draw, Reason::Stalemate)),
        (START, &SHUFFLE.repeat(4), (Draw, Reason::Fivefold)),
        (last_move, "h1h7", (Draw, Reason::SeventyFiveMoves)),
        (last_move, "h1h8", (WhiteWins, Reason::Checkmate)),
        ("8/4k3/8/p2p2p1/P2P4/6P1/4K3/8 w - - 0 1", "g3g4", (Draw, Reason::DeadPosition)),
        // The only answer takes the last piece.
        ("k7/8/8/8/8/8/8/1Q5K w - - 0 1", "b1b7", (Draw, Reason::DeadPosition)),
    ] {
        assert_eq!(ending(&game(fen, moves)), Some(expected), "{fen} {moves}");
    }
}

#[test]
fn nothing_is_allowed_after_the_end() {
    let over = game(START, &SHUFFLE.repeat(4));
    let (expected, next) = (GameError::Over(over.outcome().unwrap()), mv(&over, "e2e4"));
    assert_eq!(refusal(&over, |game| game.play(next)), expected);
    assert_eq!(refusal(&over, |game| game.flag(White)), expected);
    assert_eq!(refusal(&over, |game| game.resign(White)), expected);
    assert_eq!(refusal(&over, |game| game.forfeit(White)), expected);
    assert_eq!(refusal(&over, |game| game.offer_draw(White)), expected);
    assert_eq!(refusal(&over, |game| game.claim(ClaimKind::Threefold.into())), expected);
    assert_eq!(over.claims(), []);
}

#[test]
fn an_illegal_move_is_refused() {
    let leap = Move::new(PieceKind::Pawn, Square::E2, Square::E5);
    assert_eq!(refusal(&Game::default(), |game| game.play(leap)), GameError::IllegalMove);
    let offer = |game: &mut Game| game.play_and_offer_draw(leap);
    assert_eq!(refusal(&Game::default(), offer), GameError::IllegalMove);
}

#[test]
fn undo_restores_each_earlier_game() {
    let moves = SHUFFLE.repeat(4);
    let moves: Vec<_> = moves.split_whitespace().collect();
    let mut undone = game(START, &moves.join(" "));
    for played in (0..moves.len()).rev() {
        assert!(undone.undo().is_some());
        assert_eq!(undone, game(START, &moves[..played].join(" ")));
    }
    assert_eq!(undone.undo(), None);
}

#[test]
fn an_en_passant_capture_that_is_illegal_makes_no_new_position() {
    let moves = "d7d5 h1g3 g8h8 g3h1 h8g8";
    assert_eq!(game("4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves).occurrences(), 2);
    assert_eq!(game("r5k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves).occurrences(), 1);
}

#[test]
fn a_claim_needs_grounds() {
    let mut game = game(START, &format!("{SHUFFLE} g1f3 g8f6 f3g1"));
    let announce = |text| Claim { kind: ClaimKind::Threefold, announced: Some(mv(&game, text)) };
    let (right, wrong) = (announce("f6g8"), announce("e7e5"));
    assert_eq!(game.claims(), [right]);
    for claim in [wrong, ClaimKind::Threefold.into(), ClaimKind::FiftyMoves.into()] {
        assert_eq!(refusal(&game, |game| game.claim(claim)), GameError::WrongClaim(claim.kind));
    }
    game.claim(right).unwrap();
    assert_eq!(ending(&game), Some((Draw, Reason::Threefold)));
}

#[test]
fn an_announced_mate_supports_a_fifty_move_claim_and_a_pawn_move_does_not() {
    let mut game = game("2k5/8/2K5/8/8/8/P7/7R w - - 99 80", "");
    let claim = |text| Claim { kind: ClaimKind::FiftyMoves, announced: Some(mv(&game, text)) };
    let (mate, push) = (claim("h1h8"), claim("a2a3"));
    assert!(!game.claims().contains(&push));
    assert_eq!(game.claim(mate).unwrap().reason, Reason::FiftyMoves);
}

#[test]
fn an_offer_stands_until_it_is_answered() {
    let mut offered = game(START, "e2e4 e7e5");
    offered.play_and_offer_draw(mv(&offered, "g1f3")).unwrap();
    assert_eq!(offered.draw_offer(), Some(White));
    assert_eq!(refusal(&offered, |game| game.accept_draw(White)), GameError::NoOffer);

    let (mut moved, mut declined) = (offered.clone(), offered.clone());
    moved.play(mv(&moved, "b8c6")).unwrap();
    declined.decline_draw(Black).unwrap();
    for lapsed in [moved, declined] {
        assert_eq!(refusal(&lapsed, |game| game.accept_draw(Black)), GameError::NoOffer);
    }
    offered.accept_draw(Black).unwrap();
    assert_eq!(ending(&offered), Some((Draw, Reason::Agreement)));
}

#[test]
fn an_offer_can_come_too_early() {
    let mut first = Game::default();
    first.play_and_offer_draw(mv(&first, "e2e4")).unwrap();
    assert_eq!(refusal(&first, |game| game.accept_draw(Black)), GameError::AgreementTooEarly);

    let mut banned = game(START, "e2e4 e7e5").ban_offers_before(2);
    assert_eq!(refusal(&banned, |game| game.offer_draw(Black)), GameError::OfferTooEarly(2));
    assert_eq!(banned.play_and_offer_draw(mv(&banned, "g1f3")), Ok(()));
}

#[test]
fn a_loss_off_the_board_needs_an_opponent_who_can_mate() {
    for (fen, result) in [
        (START, BlackWins),
        ("4k1n1/8/8/8/8/8/8/3QK3 w - - 0 1", Draw),
        ("4k1b1/8/8/8/8/8/8/3RK3 w - - 0 1", Draw),
        ("4k1n1/8/8/8/8/8/3P4/4K3 w - - 0 1", BlackWins),
        ("4k1b1/8/8/8/8/8/3P4/4K3 w - - 0 1", BlackWins),
        // White has to take the queen.
        ("7k/8/8/8/8/8/Pq6/K7 w - - 0 1", Draw),
    ] {
        let game = game(fen, "");
        for (end, reason) in [
            (Game::flag as fn(&mut _, _) -> _, Reason::Timeout),
            (Game::resign, Reason::Resignation),
            (Game::second_illegal_move, Reason::IllegalMove),
        ] {
            let mut game = game.clone();
            end(&mut game, White).unwrap();
            assert_eq!(ending(&game), Some((result, reason)), "{fen}");
        }
        assert_eq!(game.clone().forfeit(White).unwrap().result, BlackWins);
        assert_eq!(game.clone().forfeit_both().unwrap().result, BothLose);
    }
}
