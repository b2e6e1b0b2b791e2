//! The choice of evaluator.

use plyforge_eval::{Classical, Evaluator, Network, Neural};
use plyforge_movegen::{Backend, Move, Position};

/// What a search scores positions by. The default is the built-in network.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// A trained network.
    Network(Network),
    /// Tables and chess terms. It is much the weaker.
    Classical,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::Network(Network::built_in())
    }
}

/// A branch that always goes one way costs less than a second copy of the search would.
pub(crate) enum Chosen {
    Neural(Neural),
    Classical(Classical),
}

impl Chosen {
    pub(crate) fn new(evaluation: &Evaluation, backend: Backend) -> Self {
        match evaluation {
            Evaluation::Network(network) => {
                Self::Neural(Neural::with_backend(network.clone(), backend))
            }
            Evaluation::Classical => Self::Classical(Classical::with_backend(backend)),
        }
    }
}

macro_rules! with_chosen {
    ($chosen:expr, $method:ident($($argument:expr),*)) => {
        match $chosen {
            Chosen::Neural(evaluator) => evaluator.$method($($argument),*),
            Chosen::Classical(evaluator) => evaluator.$method($($argument),*),
        }
    };
}

impl Evaluator for Chosen {
    fn reset(&mut self, root: &Position) {
        with_chosen!(self, reset(root));
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        with_chosen!(self, push(before, mv));
    }

    #[inline(always)]
    fn pop(&mut self) {
        with_chosen!(self, pop());
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        with_chosen!(self, evaluate(position))
    }
}
