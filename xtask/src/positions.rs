//! The published positions that benchmarks and conformance checks name.

/// A position, and how deep to count it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree {
    pub(crate) name: &'static str,
    pub(crate) fen: &'static str,
    pub(crate) depth: u32,
}

impl Tree {
    pub(crate) const fn at_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    pub(crate) const fn shallower(self, plies: u32) -> Self {
        self.at_depth(self.depth - plies)
    }
}

pub(crate) const START: Tree = Tree {
    name: "start",
    fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    depth: 7,
};

pub(crate) const KIWIPETE: Tree = Tree {
    name: "kiwipete",
    fen: "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    depth: 6,
};

pub(crate) const POSITION_3: Tree =
    Tree { name: "pos3", fen: "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", depth: 8 };

pub(crate) const POSITION_4: Tree = Tree {
    name: "pos4",
    fen: "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    depth: 6,
};

pub(crate) const POSITION_6: Tree = Tree {
    name: "pos6",
    fen: "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
    depth: 6,
};

/// The three over which speed is averaged.
pub(crate) const HEADLINE: [Tree; 3] = [START, KIWIPETE, POSITION_6];
