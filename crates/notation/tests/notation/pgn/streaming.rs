//! Batches, limits, and the reader's short ways.

use fastrand::Rng;
use plyforge_movegen::{Bitboard, Position, Square, attacks};
use plyforge_notation::pgn::{Batches, Error, Game, MAX_GAME_BYTES, Reader, Settings};
use plyforge_notation::{Language, read_move};

use crate::random;

#[test]
fn an_endless_game_or_comment_is_refused_by_line() {
    let endless = |start: &str| {
        let text = format!("e4 *\n\n{start}{}", "e5 and so on\n".repeat(MAX_GAME_BYTES / 12));
        let mut reader = Reader::new(text.as_bytes());
        let error = reader.find_map(Result::err).unwrap();
        assert!(reader.game_number() == 1 && reader.next().is_none());
        error
    };
    assert!(matches!(endless("d4\n{"), Error::CommentTooLong(4)));
    assert!(matches!(endless("d4\n"), Error::GameTooLong(3)));
}

#[test]
fn batches_read_as_the_games_do_one_by_one() {
    let samples = [
        "[A \"é\"]\n\n1. e4 e5 1-0\n\n",
        "[A \"1\"]\n1. e4 {quoted: 1. d4 *\n[A \"2\"]\n1. c4 *\n} e5 *\n",
        "[A \"1\"]\n1. e4 ; resigns? 1-0\n[B \"2\"]\n1. d4 *\n",
        "[A \"1\"]\n1. e4 {open *\n\n[A \"2\"]\n1. d4 {shut} *\n",
        "[A \"1\"]\n[B \"broken *\n[C \"3\"]\n1. d4 *\n",
        "[A \"tags only\"]\n[B \"♞\"]\n\n",
        "1. d4 d5 2. c4\n",
        "1. e4 {open e5 1-0\n1. d4 *\n1. c4 {shut}} *\n",
        "[pgn]\n[A \"1]\n[B \"2\"]\n[B \"3”]\n1. e4 *\n[/pgn]\n",
        "[A \"1\"]\n[Result \"1-0\"]\n1. e4\n[A \"2\"]\n1. d4 *\n",
    ];
    let summaries = |text: &str| {
        let (mut found, mut batches) = (Vec::new(), 0);
        // A small buffer splits characters between reads.
        let stream = std::io::BufReader::with_capacity(1001, text.as_bytes());
        for batch in Batches::new(stream, Settings::default()) {
            let mut batch = batch.unwrap();
            batches += 1;
            while let Some(game) = batch.visit(&mut ()) {
                found.push((
                    game.line(),
                    game.plies,
                    game.error.is_some(),
                    game.text().trim().len(),
                ));
            }
        }
        (found, batches)
    };
    for sample in samples {
        let (count, lines) = (600_000 / sample.len(), sample.matches('\n').count());
        let (once, _) = summaries(sample);
        let moved = |by| once.iter().map(move |&(line, a, b, c)| (line + by as u64, a, b, c));
        let expected: Vec<_> = (0..count).flat_map(|copy| moved(copy * lines)).collect();
        let (found, batches) = summaries(&sample.repeat(count));
        assert!(batches > 1 && found == expected, "{sample}");
    }
}

/// The reader has a short way to most moves, which must agree with the long one.
#[test]
fn a_game_takes_just_the_moves_that_a_position_does() {
    let mut rng = Rng::with_seed(6);
    for position in random::positions(6, 12) {
        let (fen, mut text, mut expected) = (position.to_string(), String::new(), Vec::new());
        let ours = position.board().by_color(position.side_to_move());
        for (from, piece) in position.board().iter().filter(|&(from, _)| ours.contains(from)) {
            let to = rng.choice(attacks::queen(from, Bitboard::EMPTY) | attacks::knight(from));
            let (file, rank) = (from.file().to_string(), from.rank().to_string());
            let origin = rng.choice(["", "", "x", &file, &rank]).unwrap();
            let word = format!("{}{origin}{}", Language::English.letter(piece.kind), to.unwrap());
            text += &format!("[FEN \"{fen}\"] {word} {{padding}} *\n");
            let next = read_move(&position, &word, Language::English).map(|mv| position.after(mv));
            expected.push(next.ok().map(|next| (next, next.checkers())));
        }
        let (mut reader, mut found) = (Reader::new(text.as_bytes()), Vec::new());
        while let Some(game) = reader.visit(&mut ()).unwrap() {
            found.push(game.error.is_none().then_some((game.end, game.end.checkers())));
        }
        assert_eq!(found, expected, "{text}");
    }
}

/// Unless a visitor needs them, moves are played in bulk, and only the board is kept up.
#[test]
fn a_game_played_in_bulk_ends_in_the_same_position() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..600 {
        let (mut game, plies) = (Game::new(random::start(&mut rng)), rng.usize(..200));
        while let Some(mv) = random::legal_move(&mut rng, game.end())
            && game.main_line().nodes().len() < plies
        {
            game.push(mv).unwrap();
        }
        // After the game comes a move that may well be illegal, and then one that surely is.
        let (end, plies) = (*game.end(), game.main_line().nodes().len() as u64);
        let word =
            format!("{}{}", rng.choice(["", "N", "R", "K"]).unwrap(), Square::ALL[rng.usize(..64)]);
        let text = game.to_string().replace("*\n\n", &format!("{word} a1 a1 a1 a1 a1 a1 *"));
        let (end, plies) = match read_move(&end, &word, Language::English) {
            Ok(mv) => (end.after(mv), plies + 1),
            Err(_) => (end, plies),
        };
        let mut reader = Reader::new(text.as_bytes());
        let found = reader.visit(&mut ()).unwrap().unwrap();
        let facts = |end: Position| (end, end.checkers(), end.skipped_square());
        assert_eq!((facts(found.end), found.plies), (facts(end), plies), "{text}");
    }
}
