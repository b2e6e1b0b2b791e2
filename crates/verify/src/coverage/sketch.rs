//! What a class is, and a position in the making: first what the class needs, then kings and
//! bystanders at random.

use std::hash::Hash;

use fastrand::Rng;
use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{
    Bitboard, Board, Color, Direction, Move, Piece, Position, Setup, Square, UciMove, attacks,
};
use plyforge_uci::perft::Query;

use crate::feature::ARMY;
use crate::plausible::{has_consistent_counters, is_plausible};
use crate::scope::Scope;

/// The pieces that can be captured or pinned.
pub(super) const MEN: [PieceKind; 5] = [Pawn, Knight, Bishop, Rook, Queen];

/// The longest line of any class, in plies.
const LONGEST_LINE: u32 = 4;

/// What decides which classes there are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Game {
    pub(crate) chess960: bool,
    /// Whether Chess960's castling is checked beside standard chess.
    pub(crate) also_chess960: bool,
    pub(crate) takes_moves: bool,
    pub(crate) max_depth: u32,
    pub(crate) scope: Scope,
}

/// A class of position with White to move.
pub(super) trait Motif: Copy + Eq + Hash + Send + Sync + 'static {
    /// How many more of its family may share a board with it.
    const COMPANIONS: usize = 0;

    fn all(game: Game) -> Vec<Self>;

    /// The classes of a query, whose moves lead to `end`.
    fn find(query: &Query, end: &Position) -> Vec<Self>;

    /// Places what the class needs. The result is checked, so this need only often succeed.
    fn draw(self, sketch: &mut Sketch) -> Option<()>;
}

#[derive(Clone, Debug)]
pub(super) struct Sketch {
    pub(super) setup: Setup,
    pub(super) rng: Rng,
    /// The most bystanders that may be added.
    pub(super) bystanders: usize,
    /// Squares that must stay empty.
    reserved: Bitboard,
    /// The moves to make; `None` is any that disturbs nothing.
    line: Vec<Option<UciMove>>,
}

impl Game {
    /// For a generator that can do all that is asked.
    pub(crate) fn whole(chess960: bool) -> Self {
        let (max_depth, scope) = (u32::MAX, Scope::default());
        Self { chess960, also_chess960: false, takes_moves: true, max_depth, scope }
    }

    /// Whether it can be made to play a class's moves: by being sent them, or within a count.
    pub(super) fn makes_moves(self) -> bool {
        self.takes_moves || self.max_depth > LONGEST_LINE && !self.scope.has_gaps()
    }
}

impl Sketch {
    pub(super) fn new(chess960: bool, mut rng: Rng) -> Self {
        let mut setup = Setup::new(Board::EMPTY, White);
        setup.chess960 = chess960;
        let bystanders = [0, 3, 8, 30][rng.usize(..4)];
        Self { setup, rng, bystanders, reserved: Bitboard::EMPTY, line: Vec::new() }
    }

    pub(super) fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// One of `squares` that is still free.
    pub(super) fn pick(&mut self, squares: Bitboard) -> Option<Square> {
        self.rng.choice(squares & !self.reserved & !self.setup.board.occupied())
    }

    /// Puts a piece on a square, unless it is there already.
    pub(super) fn put(&mut self, square: Square, piece: Piece) -> Option<()> {
        let board = &mut self.setup.board;
        let fits = !(self.reserved | board.occupied() | barred(piece)).contains(square)
            && (piece.kind != King || board.pieces(piece.color, King).is_empty());
        if fits {
            board.put(square, piece);
        }
        (board.piece_at(square) == Some(piece)).then_some(())
    }

    /// Puts a piece on one of `squares`.
    pub(super) fn place(&mut self, piece: Piece, squares: Bitboard) -> Option<Square> {
        let square = self.pick(squares & !barred(piece))?;
        self.put(square, piece).map(|()| square)
    }

    /// Puts a piece of any kind but the king on a square, unless that side has one there.
    pub(super) fn put_any(&mut self, square: Square, color: Color) -> Option<()> {
        let kinds = if Bitboard::BACK_RANKS.contains(square) { &MEN[1..] } else { &MEN };
        let kind = self.setup.board.kind_at(square).filter(|&kind| kind != King);
        let kind = kind.unwrap_or_else(|| self.choose(kinds));
        self.put(square, kind.of(color))
    }

    /// Keeps squares empty.
    pub(super) fn reserve(&mut self, squares: impl Into<Bitboard>) -> Option<()> {
        self.reserved |= squares;
        (self.reserved & self.setup.board.occupied()).is_empty().then_some(())
    }

    /// Puts a piece where it attacks `target`.
    pub(super) fn attack(&mut self, target: Square, piece: Piece) -> Option<Square> {
        let origins = attacks::of(piece.kind.of(!piece.color), target, self.setup.board.occupied());
        let square = self.place(piece, origins)?;
        self.reserve(attacks::between(square, target)).map(|()| square)
    }

    /// Puts the king of `color` before `through`, and an enemy slider beyond it in `direction`.
    pub(super) fn skewer(
        &mut self,
        color: Color,
        through: Square,
        direction: Direction,
    ) -> Option<()> {
        let king = self.place(King.of(color), ray(through, direction.opposite()))?;
        let kind = self.choose(&[slider(direction), Queen]);
        let slider = self.place(kind.of(!color), ray(through, direction))?;
        self.reserve(attacks::between(king, slider) & !self.setup.board.occupied())
    }

    /// Adds a move to the line, whose path must not be blocked by bystanders.
    pub(super) fn play(&mut self, from: Square, to: Square, promotion: Option<PieceKind>) {
        self.reserved |= (attacks::between(from, to) | to) & !self.setup.board.occupied();
        self.line.push(Some(UciMove { from, to, promotion }));
    }

    pub(super) fn has_line(&self) -> bool {
        !self.line.is_empty()
    }

    pub(super) fn wait(&mut self) {
        self.line.push(None);
    }

    /// The query, if it has come out legal and plausible. White is to move at its end.
    pub(super) fn finish(mut self) -> Option<Query> {
        let cast = self.setup.board.occupied();
        self.setup.side_to_move = if self.line.len().is_multiple_of(2) { White } else { Black };
        Color::ALL.into_iter().try_for_each(|color| self.add_king(color))?;
        for _ in 0..self.rng.usize(self.bystanders / 2..=self.bystanders) {
            self.add_bystander();
        }
        let start = self.setup.to_position().ok()?;
        if !is_plausible(&start) || !has_consistent_counters(&start) {
            return None;
        }
        let mut query = Query::new(start, 1);
        for step in std::mem::take(&mut self.line) {
            let position = query.end();
            query.moves.push(match step {
                Some(mv) => position.find_uci(mv)?,
                None => self.waiting_move(&position, cast)?,
            });
        }
        Some(query)
    }

    fn add_king(&mut self, color: Color) -> Option<()> {
        let board = self.setup.board;
        if board.pieces(color, King).is_empty() {
            self.place(King.of(color), !board.attacked_by(!color, board.occupied()))?;
        }
        Some(())
    }

    /// Adds a piece from a side's first sixteen, where it neither gives nor blocks a check.
    fn add_bystander(&mut self) -> Option<()> {
        let (color, board) = (self.choose(&Color::ALL), self.setup.board);
        let spare = |(kind, count): (PieceKind, usize)| {
            std::iter::repeat_n(kind, count.saturating_sub(board.pieces(color, kind).len()))
        };
        let kind = self.rng.choice(ARMY.into_iter().flat_map(spare).collect::<Vec<_>>())?;
        self.place(kind.of(color), Bitboard::FULL)?;
        let checkers = |board: &Board| {
            let kings = Color::ALL.map(|color| (color, board.pieces(color, King).first()));
            kings.map(|(color, king)| Some(board.attackers(king?, !color, board.occupied())))
        };
        if checkers(&self.setup.board) != checkers(&board) {
            self.setup.board = board;
        }
        Some(())
    }

    fn waiting_move(&mut self, position: &Position, cast: Bitboard) -> Option<Move> {
        let mut moves = position.quiet_moves();
        moves.retain(|mv| {
            (!cast.contains(mv.from()) || mv.kind() == King && mv.castling().is_none())
                && !(self.reserved | cast).contains(mv.to())
                && !position.after(mv).is_check()
        });
        self.rng.choice(moves)
    }
}

/// The squares from `square`, but without it, to the edge.
pub(super) fn ray(square: Square, direction: Direction) -> Bitboard {
    let (files, ranks) = direction.files_and_ranks();
    (1..8).map_while(|steps| square.offset(files * steps, ranks * steps)).collect()
}

/// The way from one square to another on its line.
pub(super) fn direction(from: Square, to: Square) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| ray(from, direction).contains(to))
}

/// The piece other than the queen that slides this way.
pub(super) fn slider(direction: Direction) -> PieceKind {
    let (files, ranks) = direction.files_and_ranks();
    if files == 0 || ranks == 0 { Rook } else { Bishop }
}

fn barred(piece: Piece) -> Bitboard {
    if piece.kind == Pawn { Bitboard::BACK_RANKS } else { Bitboard::EMPTY }
}
