use plyforge_movegen::{PieceKind, Position};
use plyforge_notation::Language::{self, *};
use plyforge_notation::{FenReader, San, read_move, read_moves, san_line};

use crate::random;

/// White can castle both ways, take en passant, promote, and take on c3 with a pawn or a bishop.
const RICH: &str = "1n2k3/P7/8/3pP3/8/2p5/1P1B4/R3K1NR w KQ d6 0 1";

fn read(fen: &str, text: &str, language: Language) -> String {
    let position: Position = fen.parse().unwrap();
    match read_move(&position, text, language) {
        Ok(mv) => position.uci(mv).to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn reading_takes_what_people_type() {
    for (uci, spellings) in [
        ("e1c1", "O-O-O|0-0-0|o-o-o|OOO|0–0–0+|e1c1|e1a1|Ke1-c1"),
        ("a7a8q", "a8=Q|a8Q|a8q|a8(Q)|a8/Q|a7-a8=Q|a7a8q|a7a8Q|a8=♕"),
        ("a7b8n", "axb8=N|ab8N|a7xb8N|a:b8N"),
        ("e5d6", "exd6|ed6|exd6e.p.|exd6 e.p.|exd6ep|ed|exd|e5:d6|xd6|e5d6"),
        ("g1f3", "Nf3|Ng1-f3|Ngf3|N1f3|Ng1f3|♘f3|♞f3|nf3|Nf3!?|g1-f3|g1f3"),
        ("b2c3", "bxc3|bc3|Pxc3|♙bxc3|b×c3"),
        ("d2c3", "Bxc3|Bc3|B:c3|Bc3:|Bd2xc3++"),
    ] {
        for text in spellings.split('|') {
            assert_eq!(read(RICH, text, English), uci, "{text}");
        }
    }
}

#[test]
fn letters_mean_what_the_language_says() {
    for (language, text, uci) in [
        (English, "Rd1", "a1d1"),
        (French, "Rd1", "e1d1"),
        (French, "a7a8r", "a7a8r"),
        (Irish, "a8=B", "a7a8q"),
        (Irish, "Df3", "g1f3"),
        (Dutch, "Pf3", "g1f3"),
        (Estonian, "Oxc3", "d2c3"),
        (Estonian, "O-O-O", "e1c1"),
        (German, "a8d", "a7a8q"),
        (Russian, "Крe2", "e1e2"),
        (Russian, "Кe2", "g1e2"),
        (Russian, "Kpе2", "e1e2"),
        (Greek, "Ιζ3", "g1f3"),
        (Turkish, "Kd1", "a1d1"),
        (Turkish, "S\u{327}d1", "e1d1"),
        (Maltese, "Żf3", "g1f3"),
        (Maltese, "Z\u{307}f3", "g1f3"),
        (Maltese, "Zf3", "g1f3"),
    ] {
        assert_eq!(read(RICH, text, language), uci, "{language} {text}");
    }
}

#[test]
fn the_letters_are_the_published_ones() {
    for (names, letters) in [
        ("en", "KQRBN"),
        ("german danish norwegian swedish croatian", "KDTLS"),
        ("nl", "KDTLP"),
        ("fr_CA", "RDTFC"),
        ("es it ca", "RDTAC"),
        ("pt-BR", "RDTBC"),
        ("ro", "RDTNC"),
        ("cs", "KDVSJ"),
        ("pl", "KHWGS"),
        ("hu", "KVBFH"),
        ("fi", "KDTLR"),
        ("et", "KLVOR"),
        ("is", "KDHBR"),
        ("lv", "KDTLZ"),
        ("tr", "ŞVKFA"),
        ("el", "\u{3a1}\u{392}\u{3a0}\u{391}\u{399}"),
        ("ru", "\u{41a}\u{440}ФЛ\u{421}\u{41a}"),
        ("bg", "ЦД\u{422}\u{41e}\u{41a}"),
        ("Irish", "RBCED"),
        ("mt", "SRTIŻ"),
    ] {
        for language in names.split(' ').map(|name| name.parse::<Language>().unwrap()) {
            let kinds = PieceKind::ALL.into_iter().rev();
            assert_eq!(kinds.map(|kind| language.letter(kind)).collect::<String>(), letters);
        }
    }
    assert!("klingon".parse::<Language>().unwrap_err().to_string().contains("irish (ga)"));
}

#[test]
fn an_error_says_why_and_lists_the_candidates() {
    let twins = "4k3/8/8/8/8/8/3N3N/4K3 w - -";
    for (fen, text, message) in [
        (twins, "Nf3", "'Nf3' is ambiguous: 2 moves fit it (candidates: Ndf3, Nhf3)"),
        (twins, "O-O", "White has no right to castle on that side"),
        (twins, "Ng1f3", "White has no knight on g1"),
        (twins, "e7e5", "White is to move, and has no piece on e7"),
        (twins, "Sf3", "'Sf3' is not a move: the English piece letters are K Q R B N"),
        (RICH, "a8", "or a knight (candidates: a8=B, a8=N, a8=Q, a8=R)"),
        (RICH, "e1g1", "the piece on g1 is in the way"),
        (RICH, "Nf3=Q", "only a pawn on the last rank is promoted"),
        (RICH, "d6", "White has no pawn that can reach d6 (candidates: exd6)"),
        (RICH, "Kd2", "White has a piece on d2 already"),
        ("4r1k1/8/8/8/8/8/4N3/4K3 w - -", "Nc3", "the knight on e2 is pinned"),
        ("4r1k1/8/8/8/8/8/P7/4K2R w K -", "a3", "White would still be in check"),
        ("4r1k1/8/8/8/8/8/P7/4K2R w K -", "0-0", "cannot castle out of check"),
        ("5rk1/8/8/8/8/8/8/4K2R w K -", "O-O", "the king would be in check on f1"),
        ("7k/5Q2/8/8/8/8/8/4K3 b - -", "Kh7", "Black is already stalemated"),
    ] {
        let found = read(fen, text, English);
        assert!(found.contains(message), "{text}: {found}");
    }
}

#[test]
fn writing_names_as_little_of_the_origin_as_it_can() {
    let queens: Position = "8/7k/8/8/8/Q7/8/Q1Q1K3 w - -".parse().unwrap();
    let write = |text| San::new(&queens, read_move(&queens, text, English).unwrap());
    assert_eq!(write("a1b2").to_string(), "Qa1b2");
    assert_eq!(write("a3b2").to_string(), "Q3b2");
    assert_eq!(write("c1b2").to_string(), "Qcb2");
    assert_eq!(write("a3a7").long().language(Figurine).to_string(), "♕a3-a7+");

    let moves = read_moves(&Position::START, "1.f3, e5 2 g4 2...Qh4 #", English).unwrap();
    assert_eq!(san_line(&Position::START, &moves, English), "1. f3 e5 2. g4 Qh4#");
    assert_eq!(san_line(&Position::START.after(moves[0]), &moves[1..2], English), "1... e5");
}

#[test]
fn every_move_and_position_reads_back_in_every_language() {
    for (index, position) in random::positions(1, 30).into_iter().enumerate() {
        let language = Language::ALL[index % Language::ALL.len()];
        for mv in position.legal_moves() {
            let san = San::new(&position, mv).language(language);
            for text in [san.to_string(), san.long().to_string(), position.uci(mv).to_string()] {
                assert_eq!(read_move(&position, &text, language), Ok(mv), "{text} in {position}");
            }
        }
        let reader = FenReader::new().chess960(position.is_chess960());
        let fen = position.fen();
        for fen in [fen.file_letters(true), fen.file_letters(false), fen.every_double_step(true)] {
            let parsed = reader.read(&fen.to_string()).unwrap();
            assert_eq!((parsed.position, parsed.warnings), (position, vec![]));
        }
    }
}

#[test]
fn any_text_is_a_legal_move_or_an_error() {
    let pieces =
        ["K", "N", "Кр", "♕", "a", "e", "b8", "e1", "d6", "1", "x", "=", "-", "O", "+", "é"];
    let (mut rng, position) = (fastrand::Rng::with_seed(2), RICH.parse::<Position>().unwrap());
    for _ in 0..20_000 {
        let text = random::text(&mut rng, &pieces, 5);
        match read_move(&position, &text, *rng.choice(Language::ALL).unwrap()) {
            Ok(mv) => assert!(position.is_legal(mv), "{text}"),
            Err(error) => assert!(error.to_string().contains(&text), "{text}"),
        }
    }
}
