//! The pieces as SVG paths, each in a square of side 100.

use plyforge_movegen::PieceKind;

pub(super) struct Shape {
    /// Filled with the piece's colour.
    pub(super) body: &'static str,
    /// Drawn over the body, in the other colour.
    pub(super) lines: &'static str,
}

/// What every piece but the pawn stands on.
macro_rules! on_plinth {
    ($body:literal, $lines:literal) => {
        Shape {
            body: concat!($body, "M24 87v-6q0-6 6-6h40q6 0 6 6v6z"),
            lines: concat!($lines, "M35 75h30"),
        }
    };
}

pub(super) const fn shape(kind: PieceKind) -> Shape {
    match kind {
        PieceKind::Pawn => Shape {
            body: "M43 44a12 12 0 1 1 14 0q7 3 7 9h-8q0 15 12 22 4 2 4 7v5H28v-5q0-5 4-7 \
                   12-7 12-22h-8q0-6 7-9z",
            lines: "",
        },
        PieceKind::Knight => on_plinth!(
            "M32 75q0-12 15-23 2-3 1-7-5 4-11 5l-8 7q-8 0-11-8l11-17q3-7 10-10l1-10 8 8q28 4 23 55z",
            "M36 34l2-2M54 29q11 9 10 34"
        ),
        PieceKind::Bishop => on_plinth!(
            "M35 75q6-6 6-13-9-5-9-15 0-12 15-24a6 6 0 1 1 6 0q15 12 15 24 0 10-9 15 0 7 6 13z",
            "M43 62h14M55 36l-7 12"
        ),
        PieceKind::Rook => {
            on_plinth!("M33 75l3-35-8-7V17h10v7h7v-7h10v7h7v-7h10v16l-8 7 3 35z", "M39 40h22")
        }
        PieceKind::Queen => on_plinth!(
            "M31 75 17 35l17 19-1-29 12 26 5-31 5 31 12-26-1 29 17-19-14 40z\
             M17 35a4 4 0 1 1 1 0zM33 25a4 4 0 1 1 1 0zM49.5 20a4 4 0 1 1 1 0z\
             M66 25a4 4 0 1 1 1 0zM82 35a4 4 0 1 1 1 0z",
            "M33 66h34"
        ),
        PieceKind::King => on_plinth!(
            "M47 9h6v6h6v6h-6v12h-6V21h-6v-6h6z\
             M32 75q-2-9-9-16-8-10-1-18 8-8 19 1 1-9 9-9t9 9q11-9 19-1 7 8-1 18-7 7-9 16z",
            "M42 45q2 9 8 19 6-10 8-19M33 66h34"
        ),
    }
}
