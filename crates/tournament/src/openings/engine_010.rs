//! The score that the engine of Plyforge 0.1.0 gives a position in 5,000 nodes.
//!
//! Matches saved in version 1 chose their openings by it, and hold only the seed. So it is a part
//! of that format, and no number here may change. The search to read is `plyforge-search`.

mod moves;
mod nodes;
mod order;
mod tables;

use std::sync::LazyLock;

use plyforge_eval::{Evaluator, Network, Neural};
use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Move, Position};

use self::tables::{Context, Histories, NO_MOVE, Tt, piece_to};

const NODES: u32 = 5000;
const MATE: i32 = 32_000;
const SLOWEST_MATE: i32 = 31_000;
const INFINITE: i32 = MATE + 1;
const MAX_PLY: usize = 240;
/// Blank frames before the root's, to look back at.
const MARGIN: usize = 4;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("engine_010/network.nnue")).expect("the tests load it")
});

/// Its methods give `None` once the nodes are spent.
struct Search {
    evaluator: Neural,
    tt: Tt,
    histories: Histories,
    frames: Vec<Frame>,
    ply: usize,
    nodes: u32,
    iteration: i32,
    null_moves_from: usize,
    best: Option<(Move, i32)>,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    key: u64,
    piece_to: usize,
    quiet_move: Option<(Context, Move)>,
    plies_since_null: usize,
    evaluation: Option<i32>,
    killer: Option<Move>,
    cutoffs: u8,
    reduction: i32,
    double_extensions: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeType {
    Pv,
    Cut,
    All,
}

/// In centipawns, for the side to move, which must have a move.
pub(super) fn score(position: &Position) -> i32 {
    let blank = Frame { key: position.key(), piece_to: NO_MOVE, ..Frame::default() };
    let mut search = Search {
        evaluator: Neural::new(NETWORK.clone()),
        tt: Tt::default(),
        histories: Histories::new(),
        frames: vec![blank; MAX_PLY + 2 * MARGIN],
        ply: 0,
        nodes: 0,
        iteration: 0,
        null_moves_from: 0,
        best: None,
    };
    while search.iteration < 200 && search.nodes < NODES && search.deepen(position).is_some() {}
    search.best.map_or_else(|| search.raw_evaluation(position, None), |(_, score)| score)
}

impl Search {
    fn deepen(&mut self, root: &Position) -> Option<()> {
        self.iteration += 1;
        let guess = self.best.map(|(_, score)| score).filter(|_| self.iteration >= 4);
        let (guess, mut margin) = guess.map_or((0, INFINITE), |at| (at, 12 + at.abs() / 32));
        let (mut alpha, mut beta, mut reduction) = (guess - margin, guess + margin, 0);
        loop {
            (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
            let depth = (self.iteration - reduction).max(1);
            let score = self.search(root, alpha, beta, depth, NodeType::Pv)?;
            if score >= beta {
                beta = score + margin;
                reduction += i32::from(!is_mate(score) && reduction < 3);
            } else if score <= alpha {
                (alpha, beta, reduction) = (score - margin, alpha.midpoint(beta).max(alpha + 1), 0);
            } else {
                return Some(());
            }
            margin += margin / 2;
        }
    }

    fn back(&self, plies: usize) -> Frame {
        self.frames[MARGIN + self.ply - plies]
    }

    fn ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[MARGIN + self.ply + plies]
    }

    fn recent(&self) -> [usize; 2] {
        [self.back(0).piece_to, self.back(1).piece_to]
    }

    fn make(&mut self, position: &Position, mv: Move) -> Option<Position> {
        self.nodes = Some(self.nodes + 1).filter(|&nodes| nodes <= NODES)?;
        let next = position.after(mv);
        self.push(Some(mv), &next);
        Some(next)
    }

    fn push(&mut self, mv: Option<Move>, next: &Position) {
        let before = self.back(0);
        self.ply += 1;
        *self.ahead(0) = Frame {
            key: next.key(),
            piece_to: mv.map_or(NO_MOVE, |mv| piece_to(!next.side_to_move(), mv)),
            quiet_move: None,
            plies_since_null: mv.map_or(0, |_| before.plies_since_null + 1),
            reduction: 0,
            double_extensions: before.double_extensions,
            ..self.back(0)
        };
    }

    fn is_draw(&self, position: &Position) -> bool {
        let (board, clock) = (position.board(), position.halfmove_clock() as usize);
        if clock >= 100 {
            return !position.is_checkmate();
        }
        let earlier = (4..=self.back(0).plies_since_null.min(clock)).step_by(2);
        // The root alone does not count, as it is a position of the game.
        let repeats = |plies| plies < self.ply && self.back(plies).key == position.key();
        earlier.into_iter().any(repeats)
            || (board.by_kind(Pawn) | board.straight_sliders()).is_empty()
                && !(board.occupied() ^ board.by_kind(King)).has_several()
    }

    fn raw_evaluation(&mut self, position: &Position, stored: Option<i32>) -> i32 {
        if position.is_check() {
            return 0;
        }
        self.evaluator.reset(position);
        stored.unwrap_or_else(|| self.evaluator.evaluate(position).clamp(-20_000, 20_000))
    }

    fn corrected(&self, position: &Position, raw: i32) -> i32 {
        raw * (200 - position.halfmove_clock().min(100) as i32) / 200
            + self.histories.correction(position, self.recent())
    }
}

impl NodeType {
    fn reply(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

fn is_mate(score: i32) -> bool {
    score.abs() >= SLOWEST_MATE
}

fn has_pieces(position: &Position) -> bool {
    let board = position.board();
    (board.by_color(position.side_to_move()) & !board.by_kind(Pawn) & !board.by_kind(King)).any()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_scores_are_those_that_the_released_engine_prints() {
        for (fen, score) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 11),
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", -31),
            ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", -286),
            ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 222),
            ("8/8/8/4k3/8/8/8/R3K3 b - - 0 1", -561),
            ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 199),
            ("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", 86),
        ] {
            assert_eq!(super::score(&fen.parse().unwrap()), score, "{fen}");
        }
    }
}
