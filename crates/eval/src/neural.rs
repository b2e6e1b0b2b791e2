//! An evaluation by a network whose hidden layer is kept up to date move by move.
//!
//! A move only notes what it changes. The sums are brought up to date when a score is asked for,
//! which spares those of the many nodes that the search's table answers.

mod layers;

use plyforge_movegen::{Backend, Color, Move, PieceKind, Position};

use self::layers::Change;
use crate::backend::Cpu;
use crate::network::shape::{HIDDEN, View};
use crate::network::{Network, Row};
use crate::{Evaluator, endings};

/// Scores positions by a [`Network`].
///
/// ```
/// use plyforge_eval::{Evaluator, Network, Neural};
///
/// let a_queen_up = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
/// let mut evaluator = Neural::new(Network::built_in());
/// evaluator.reset(&a_queen_up);
/// assert!(evaluator.evaluate(&a_queen_up) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Neural {
    network: Network,
    /// The root first. Those past `last` are only room to reuse.
    plies: Vec<Ply>,
    last: usize,
    cpu: Cpu,
}

#[derive(Clone, Debug)]
struct Ply {
    /// Each side's half of the hidden layer, before it is clipped.
    sums: [Row; 2],
    states: [State; 2],
    /// What the move that led here did.
    change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Ready,
    /// The sums of the ply before, and the change, would give them.
    Behind,
    /// They must be summed from the board: this is the root, or the side's view has turned.
    Unknown,
}

impl Ply {
    const BLANK: Self =
        Self { sums: [Row([0; HIDDEN]); 2], states: [State::Unknown; 2], change: Change::NONE };
}

impl Neural {
    /// An evaluator that uses the fastest instructions of this CPU.
    pub fn new(network: Network) -> Self {
        Self::with_backend(network, Backend::best())
    }

    /// An evaluator that uses the instructions of `backend`, if this CPU has them, and otherwise
    /// narrower ones. The scores are the same.
    pub fn with_backend(network: Network, backend: Backend) -> Self {
        Self { network, plies: vec![Ply::BLANK], last: 0, cpu: Cpu::new(backend) }
    }

    /// Makes the sums of `side` ready at the end of the line, and on the way there if it can.
    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let (weights, half) = (&*self.network.0, side.index());
        let view = View::new(side, position.king(side));
        let line = &mut self.plies[..=self.last];
        let known = line.iter().rposition(|ply| ply.states[half] != State::Behind).unwrap_or(0);
        if line[known].states[half] == State::Unknown {
            line[self.last].sums[half] = weights.sum(position.board(), view);
            line[self.last].states[half] = State::Ready;
            return;
        }
        for earlier in known..self.last {
            let [before, after] = &mut line[earlier..earlier + 2] else { unreachable!() };
            weights.update(&before.sums[half], &after.change, view, &mut after.sums[half]);
            after.states[half] = State::Ready;
        }
    }

    #[inline(always)]
    fn score(&mut self, position: &Position) -> i32 {
        for side in Color::ALL {
            self.catch_up(position, side);
        }
        let (mover, sums) = (position.side_to_move(), &self.plies[self.last].sums);
        let ours = self.network.0.with_threats(sums[mover.index()], position);
        let halves = [&ours, &sums[(!mover).index()]];
        let hunt = endings::king_hunt(position);
        self.network.0.output(halves, position.board().occupied().len())
            + if mover == Color::White { hunt } else { -hunt }
    }
}

impl Evaluator for Neural {
    fn reset(&mut self, _root: &Position) {
        self.last = 0;
        self.plies[0].states = [State::Unknown; 2];
    }

    #[inline]
    fn push(&mut self, before: &Position, mv: Move) {
        self.last += 1;
        if self.last == self.plies.len() {
            self.plies.push(Ply::BLANK);
        }
        let ply = &mut self.plies[self.last];
        ply.change = Change::new(before, mv);
        ply.states = [State::Behind; 2];
        if mv.kind() == PieceKind::King {
            let (mover, to) =
                (before.side_to_move(), mv.castling().map_or(mv.to(), |c| c.king_to()));
            if View::new(mover, mv.from()) != View::new(mover, to) {
                ply.states[mover.index()] = State::Unknown;
            }
        }
    }

    #[inline]
    fn pop(&mut self) {
        self.last = self.last.saturating_sub(1);
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.score(position),
        )
    }
}
