use super::*;

fn reason(fen: &str, mv: &str) -> Reason {
    let (position, mv): (Position, UciMove) = (fen.parse().unwrap(), mv.parse().unwrap());
    position.find_uci(mv).map_or(WrongMove::Extra(mv), WrongMove::Missing).reason(&position, &[])
}

#[test]
fn a_reason_is_a_sentence_about_the_position() {
    assert_eq!(
        reason("4k3/8/8/3pP3/4K3/8/8/8 w - d6 0 1", "e5d6").text,
        "exd6 is missing: en passant may capture the checking pawn."
    );
    assert_eq!(
        reason("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1").text,
        "e1g1 is illegal: the king may not castle through check, and the rook on f8 attacks f1."
    );
}

#[test]
fn each_move_is_put_down_to_its_rule() {
    for (fen, mv, rule) in [
        ("4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "e5d6", Rule::EnPassantDiscovery),
        ("k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", Rule::EnPassantPin),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1", "e5d6", Rule::EnPassant),
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1", "e1g1", Rule::CastlingRights),
        ("4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1", "e1c1", Rule::CastlingBlocked),
        ("1r2k3/8/8/8/8/8/8/R3K3 w Q - 0 1", "e1c1", Rule::CastlingRookAttacked),
        ("4k3/8/8/8/8/8/8/qRK5 w B - 0 1", "c1b1", Rule::CastlingIntoCheck),
        ("k3r3/8/8/8/8/8/4N3/4K3 w - - 0 1", "e2c3", Rule::Pin),
        ("k3r3/8/8/8/8/8/4R3/4K3 w - - 0 1", "e2e5", Rule::MoveAlongPin),
        ("k3r3/8/8/8/8/8/4K3/8 w - - 0 1", "e2e1", Rule::CheckXRay),
        ("k3r3/8/8/8/8/5n2/8/4K2B w - - 0 1", "h1f3", Rule::DoubleCheck),
        ("k7/8/8/8/8/4n3/4P3/K7 w - - 0 1", "e2e4", Rule::DoubleStep),
        ("k7/4P3/8/8/8/8/8/K7 w - - 0 1", "e7e8", Rule::Promotion),
        ("k7/8/8/8/7N/8/8/K7 w - - 0 1", "h4a6", Rule::KnightMove),
        ("8/8/8/8/8/k7/8/K7 w - - 0 1", "a1a2", Rule::AdjacentKings),
    ] {
        assert_eq!(reason(fen, mv).rule, rule, "{mv} in {fen}");
    }
}

#[test]
fn any_two_squares_get_a_reason() {
    for fen in [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1",
        "1r2k1r1/2P5/8/8/1b6/8/8/RK4R1 w AGbg - 0 1",
    ] {
        for (from, to) in Square::ALL.into_iter().flat_map(|from| Square::ALL.map(|to| (from, to)))
        {
            let text = reason(fen, &format!("{from}{to}")).text;
            assert!(!text.contains(" .") && !text.contains("  "), "{text}");
        }
    }
}
