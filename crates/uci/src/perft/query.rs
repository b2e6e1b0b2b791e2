use plyforge_movegen::{Move, Position, Setup, UciMove};

/// A question for a generator: set up a position, make some moves, and count to a depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// The position that is set up from its FEN.
    pub start: Position,
    /// The legal moves that are made from it.
    pub moves: Vec<Move>,
    /// The depth of the count, from 1.
    pub depth: u32,
}

impl Query {
    /// A count from `start` itself.
    pub fn new(start: Position, depth: u32) -> Self {
        Self { start, moves: Vec::new(), depth }
    }

    /// The position that is counted.
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    /// The FEN that the generator gets: six fields, and a square after every double step.
    pub fn fen(&self) -> String {
        self.start.fen().every_double_step(true).to_string()
    }

    /// The moves in UCI form.
    pub fn uci_moves(&self) -> impl Iterator<Item = UciMove> {
        self.moves.iter().map(|&mv| self.start.uci(mv))
    }

    /// Each move, with the position in which it is made.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            Some((std::mem::replace(position, position.after(mv)), mv))
        })
    }

    /// The query for these moves from `start`, if they are legal.
    pub fn replay(
        start: Position,
        moves: impl IntoIterator<Item = UciMove>,
        depth: u32,
    ) -> Option<Self> {
        let mut position = start;
        let play = |uci| position.find_uci(uci).inspect(|&mv| position.play_unchecked(mv));
        Some(Self { start, moves: moves.into_iter().map(play).collect::<Option<_>>()?, depth })
    }

    /// The same count, to another depth.
    pub fn at_depth(&self, depth: u32) -> Self {
        Self { depth, ..self.clone() }
    }

    /// The part of the count that begins with `mv`.
    pub fn child(&self, mv: Move) -> Self {
        Self { start: self.start, moves: [&self.moves[..], &[mv]].concat(), depth: self.depth - 1 }
    }

    /// The move list after the first `plies` moves.
    pub fn prefix(&self, plies: usize) -> Self {
        Self { start: self.start, moves: self.moves[..plies].to_vec(), depth: 1 }
    }

    /// The same count, set up after the first `plies` moves.
    pub fn skipping(&self, plies: usize) -> Self {
        let start = self.prefix(plies).end();
        Self { start, moves: self.moves[plies..].to_vec(), depth: self.depth }
    }

    /// The same count, with no move to make.
    pub fn set_up(&self) -> Self {
        Self::new(self.end(), self.depth)
    }

    /// The same query with the colours reversed.
    pub fn swap_sides(&self) -> Self {
        let mut setup: Setup = self.start.to_setup();
        setup.board = setup.board.swap_sides();
        setup.side_to_move = !setup.side_to_move;
        setup.castling_rooks = setup.castling_rooks.flip_ranks();
        setup.en_passant = setup.en_passant.map(|square| square.flip_ranks());
        let flip =
            |mv: UciMove| UciMove { from: mv.from.flip_ranks(), to: mv.to.flip_ranks(), ..mv };
        let start = setup.to_position().ok();
        start
            .and_then(|start| Self::replay(start, self.uci_moves().map(flip), self.depth))
            .expect("the rules are the same for both colours")
    }
}
