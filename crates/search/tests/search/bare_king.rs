//! Mating a bare king that defends perfectly, by a table that is worked out here.

use plyforge_movegen::PieceKind::{self, King, Queen, Rook};
use plyforge_movegen::{Board, Color, Move, Position, Setup, Square};
use plyforge_search::{Control, Request, Searcher};

/// By the side to move and the three squares.
const PLACES: usize = 2 * 64 * 64 * 64;
/// The place of every position in which White's piece has been taken.
const DRAWN: usize = PLACES;
const NEVER: u8 = u8::MAX;

/// The plies to mate, with a king and one piece against a king.
struct Table {
    kind: PieceKind,
    plies: Vec<u8>,
}

impl Table {
    fn new(kind: PieceKind) -> Self {
        let mut table = Self { kind, plies: vec![NEVER; PLACES + 1] };
        let mut open = Vec::new();
        for place in 0..PLACES {
            let Some(position) = table.position(place) else { continue };
            let moves = position.legal_moves();
            let next: Vec<_> = moves.iter().map(|&mv| table.place(&position.after(mv))).collect();
            if position.is_checkmate() {
                table.plies[place] = 0;
            } else if !next.is_empty() {
                open.push((place, position.side_to_move(), next));
            }
        }
        for ply in 1..40 {
            open.retain(|(place, mover, next)| {
                let is_mated = |&next: &usize| table.plies[next] < ply;
                let is_won = match mover {
                    Color::White => next.iter().any(is_mated),
                    Color::Black => next.iter().all(is_mated),
                };
                if is_won {
                    table.plies[*place] = ply;
                }
                !is_won
            });
        }
        table
    }

    fn position(&self, place: usize) -> Option<Position> {
        let pieces = [King.of(Color::White), King.of(Color::Black), self.kind.of(Color::White)];
        let mut board = Board::EMPTY;
        for (nth, piece) in pieces.into_iter().enumerate() {
            board.put(Square::from_low_bits(place >> (6 * nth)), piece);
        }
        let position = Setup::new(board, Color::ALL[place >> 18]).to_position().ok();
        position.filter(|_| board.occupied().len() == 3)
    }

    fn place(&self, position: &Position) -> usize {
        let Some(piece) = position.board().by_kind(self.kind).into_iter().next() else {
            return DRAWN;
        };
        let [white, black] = Color::ALL.map(|side| position.king(side).index());
        white | black << 6 | piece.index() << 12 | position.side_to_move().index() << 18
    }

    fn best_defence(&self, position: &Position) -> Option<Move> {
        position
            .legal_moves()
            .into_iter()
            .max_by_key(|&mv| self.plies[self.place(&position.after(mv))])
    }
}

#[test]
fn a_queen_or_a_rook_mates_against_the_best_defence() {
    // The longest mates are published: 10 moves with a queen, and 16 with a rook.
    for (kind, moves) in [(Queen, 10), (Rook, 16)] {
        let table = Table::new(kind);
        let white_to_move = &table.plies[..PLACES / 2];
        assert_eq!(
            white_to_move.iter().filter(|&&plies| plies != NEVER).max(),
            Some(&(2 * moves - 1))
        );

        let hardest = (0..PLACES / 2).filter(|&place| table.plies[place] == 2 * moves - 1);
        for place in fastrand::Rng::with_seed(1).choose_multiple(hardest, 4) {
            let mut searcher = Searcher::new(2).unwrap();
            let mut game = Request::new(table.position(place).unwrap());
            game.limits.nodes = Some(30_000);
            while let Some(mv) = match game.position().side_to_move() {
                Color::White => searcher.search(&game, &Control::new(), |_| {}).best_move(),
                Color::Black => table.best_defence(game.position()),
            } {
                game.play(mv);
                assert!(game.position().fullmove_number() <= 50, "{}", game.position());
            }
            assert!(game.position().is_checkmate(), "{}", game.position());
        }
    }
}
