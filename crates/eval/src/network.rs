//! A trained network, in integers.

mod attack_maps;
mod file;
pub(crate) mod quantise;
pub(crate) mod shape;
pub(crate) mod threats;

use std::fmt;
use std::sync::{Arc, LazyLock};

pub use self::file::NetworkError;
use self::shape::{BUCKETS, HIDDEN, INPUTS};

/// The weights that a [`Neural`](crate::Neural) evaluator scores by. Clones share them.
///
/// ```
/// use plyforge_eval::Network;
///
/// let bytes = Network::built_in().to_bytes();
/// assert_eq!(Network::from_bytes(&bytes), Ok(Network::built_in()));
/// assert!(Network::from_bytes(&bytes[..1000]).is_err());
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Network(pub(crate) Arc<Weights>);

#[derive(PartialEq, Eq)]
pub(crate) struct Weights {
    pub(crate) inputs: Box<[Row; INPUTS]>,
    /// If not, their inputs have no weight, and need not be found.
    pub(crate) sees_threats: bool,
    pub(crate) biases: Row,
    /// For the mover's half of the hidden layer and the opponent's. Each fits in eight bits, so
    /// that its product with a neuron fits in sixteen.
    pub(crate) outputs: [[Row; 2]; BUCKETS],
    pub(crate) output_biases: [i16; BUCKETS],
}

/// A number for each hidden neuron, aligned for the widest vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row(pub(crate) [i16; HIDDEN]);

impl Network {
    /// The network that comes with the engine.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../built-in.nnue")).expect("the tests load it")
        });
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({:08x})", self.checksum())
    }
}
