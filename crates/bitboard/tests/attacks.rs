//! The attack tables against a walk on coordinates.

use plyforge_bitboard::{Bitboard, Color, PieceKind, Square, attacks};

fn walked(from: Square, steps: &[(i8, i8)], slides: bool, occupied: Bitboard) -> Bitboard {
    let mut reached = Bitboard::EMPTY;
    for &(files, ranks) in steps {
        let mut at = from;
        while let Some(next) = at.offset(files, ranks) {
            (reached, at) = (reached | next, next);
            if !slides || occupied.contains(next) {
                break;
            }
        }
    }
    reached
}

fn steps(kind: PieceKind, color: Color) -> Vec<(i8, i8)> {
    let forward = if color == Color::White { 1 } else { -1 };
    let is_step = |&(files, ranks): &(i8, i8)| match (kind, files * files + ranks * ranks) {
        (PieceKind::Pawn, 2) => ranks == forward,
        (PieceKind::Knight, 5) | (PieceKind::Bishop, 2) | (PieceKind::Rook, 1) => true,
        (PieceKind::Queen | PieceKind::King, 1 | 2) => true,
        _ => false,
    };
    (-2..=2).flat_map(|files| (-2..=2).map(move |ranks| (files, ranks))).filter(is_step).collect()
}

#[test]
fn every_piece_on_every_square() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (kind, color) in PieceKind::ALL.into_iter().flat_map(|kind| Color::ALL.map(|c| (kind, c))) {
        let slides = matches!(kind, PieceKind::Bishop | PieceKind::Rook | PieceKind::Queen);
        let (piece, steps) = (kind.of(color), steps(kind, color));
        for from in Square::ALL {
            let unhindered = walked(from, &steps, slides, Bitboard::EMPTY);
            assert_eq!(attacks::on_empty_board(piece, from), unhindered, "{piece:?} on {from}");
            for _ in 0..100 {
                let occupied = Bitboard(rng.u64(..) & rng.u64(..));
                let expected = walked(from, &steps, slides, occupied);
                assert_eq!(attacks::of(piece, from, occupied), expected, "{piece:?} on {from}");
            }
        }
    }
}

#[test]
fn lines_and_the_squares_between() {
    for from in Square::ALL {
        let mut aligned = Bitboard::EMPTY;
        for (files, ranks) in steps(PieceKind::Queen, Color::White) {
            let line = walked(from, &[(files, ranks), (-files, -ranks)], true, Bitboard::EMPTY);
            aligned |= line;
            for to in walked(from, &[(files, ranks)], true, Bitboard::EMPTY) {
                let up_to = walked(from, &[(files, ranks)], true, to.into());
                assert_eq!(attacks::between(from, to), up_to ^ to);
                assert_eq!(attacks::line(from, to), line | from);
            }
        }
        for to in !aligned {
            assert!((attacks::between(from, to) | attacks::line(from, to)).is_empty());
        }
    }
}
