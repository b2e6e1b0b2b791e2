//! The arbiter's rulings.

use super::{RIVALS, Venue};

/// How one game from `fen` ends, when White and Black are puppets with these settings.
fn ruling(fen: &str, [white, black]: [&str; 2], flags: &str) -> String {
    let venue = Venue::new();
    venue.write("book.epd", fen);
    let ran = venue.play(&format!(
        "-engine name=w {white} -engine name=b {black} -each cmd=PUPPET nodes=1 \
         -rounds 1 -games 1 -openings file=book.epd -pgnout file=g.pgn {flags}"
    ));
    let stdout = ran.exits(0).stdout;
    let line = stdout.lines().find_map(|line| line.strip_prefix("Finished game 1 (w vs b): "));
    format!("{} after {}", line.unwrap(), venue.tags("g.pgn", "PlyCount")[0])
}

fn scripted(fen: &str, moves: &str, flags: &str) -> String {
    ruling(fen, [format!("arg=moves={}", moves.replace(' ', ",")).as_str(); 2], flags)
}

#[test]
fn an_en_passant_square_that_cannot_be_used_does_not_hide_a_repetition() {
    let fen = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1";
    let moves = "h7h5 e6h6 g7h7 h6e6 h7g7 e6h6 g7h7 h6e6 h7g7";
    assert_eq!(scripted(fen, moves, ""), "1/2-1/2 {Draw by 3-fold repetition} after 9");
}

#[test]
fn draws_are_claimed_at_once_but_mate_comes_first() {
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
    assert_eq!(scripted(fen, "a1a2", ""), "1/2-1/2 {Draw by fifty moves rule} after 1");
    assert_eq!(scripted(fen, "a1a8", ""), "1-0 {White mates} after 1");
    assert_eq!(
        scripted("7k/8/6K1/8/8/8/8/5Q2 w - -", "f1f7", ""),
        "1/2-1/2 {Draw by stalemate} after 1"
    );
}

#[test]
fn a_dead_position_ends_the_game_once_other_programs_would_see_it_or_never_will() {
    assert_eq!(
        scripted("7k/8/8/8/8/8/8/K5Q1 w - -", "g1g8", ""),
        "1/2-1/2 {Draw by insufficient mating material} after 2"
    );
    assert_eq!(
        scripted("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - -", "e1e2", ""),
        "1/2-1/2 {Draw by dead position} after 0"
    );
}

#[test]
fn a_flag_fall_against_a_bare_king_is_a_draw() {
    assert_eq!(
        ruling("7k/8/8/8/8/8/8/KQ6 w - -", ["arg=fault=ponder tc=0.01", ""], ""),
        "1/2-1/2 {Draw by timeout vs insufficient mating material} after 0"
    );
}

#[test]
fn chess960_castling_is_allowed_when_legal_and_only_then() {
    let flags = "-variant fischerandom -maxmoves 1";
    let fen = "r1k1N2R/pp1pbr2/3p4/P7/8/2P2n2/1PBP4/RK6 b q - 4 28";
    assert_eq!(scripted(fen, "c8a8", flags), "1/2-1/2 {Draw by adjudication} after 2");
    let fen = "rk6/1p4p1/1B6/4p2Q/p5p1/2Kp2P1/PP4P1/R7 w q - 0 34";
    assert_eq!(scripted(fen, "h5e8 b8a8", flags), "1-0 {White mates} after 1");
}

#[test]
fn adjudication_follows_its_flags() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let scores = |white, black, flags: &str| {
        let sides = [white, black].map(|score: i32| format!("arg=score={score}"));
        ruling(start, [&sides[0], &sides[1]], &format!("{flags} -maxmoves 4"))
    };
    let (resign, unadjudicated) =
        ("-resign movecount=2 score=500", "1/2-1/2 {Draw by adjudication} after 8");
    assert_eq!(scores(-500, 0, resign), "0-1 {Black wins by adjudication} after 3");
    let two_sided = format!("{resign} twosided=true");
    assert_eq!(scores(-500, 0, &two_sided), unadjudicated);
    assert_eq!(scores(500, -500, &two_sided), "1-0 {White wins by adjudication} after 4");

    let endgame = "4k3/r7/8/8/8/8/7R/4K3 w - - 0 39";
    let draw = "-draw movenumber=40 movecount=1 score=68";
    assert_eq!(
        scripted(endgame, "h2g2 a7b7 g2f2 b7c7 f2g2", draw),
        "1/2-1/2 {Draw by adjudication} after 4"
    );
}

#[test]
fn tablebases_rule_on_what_they_are_asked_to_and_know() {
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/../tablebase/tests/tables");
    let (fen, moves) = ("4k3/8/8/8/8/8/r7/Q3K3 w - - 7 20", "a1a2 e8e7");
    let ruled = |flags: &str| scripted(fen, moves, &format!("-tb '{tables}' -maxmoves 1 {flags}"));
    let played_on = "1/2-1/2 {Draw by adjudication} after 2";
    assert_eq!(ruled(""), "1-0 {White wins by adjudication: SyzygyTB} after 1");
    assert_eq!(ruled("-tbadjudicate WIN_LOSS -tbpieces 3 -tbignore50"), ruled(""));
    assert_eq!(ruled("-tbadjudicate DRAW"), played_on);
    assert_eq!(ruled("-tbpieces 2"), played_on);

    let venue = Venue::new();
    let words = format!("{RIVALS} -openings file=book.epd -maxmoves 1 -tb .");
    let mut table = std::fs::read(format!("{tables}/KQvK.rtbw")).unwrap();
    venue.write("KQvK.rtbw", &table);
    venue.write("book.epd", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1");
    assert_eq!(venue.play(&words).exits(0).stderr.matches("KRvK").count(), 1);

    table[12] ^= 1;
    venue.write("KQvK.rtbw", &table);
    venue.write("book.epd", "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1");
    assert!(!venue.play(&words).exits(2).complains("KQvK.rtbw").stdout.contains("Finished game"));
}
