//! Training data, from the scores that match runners leave in comments.

use std::io::Write;

use plyforge_movegen::{Color, Move, PieceKind, Position};
use plyforge_notation::pgn::{GameResult, Visitor};

/// A score this large is a mate's or a tablebase's, and no evaluation.
const DECISIVE: i16 = 10_000;
/// Trainers pass over scores as large as these two.
const MATE: i16 = 32_000;
const NO_SCORE: i16 = i16::MAX;

/// The positions to keep that are usually left out, since a static evaluation cannot judge them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keep {
    /// The side to move is in check.
    pub checks: bool,
    /// The move played is a capture or a promotion.
    pub captures: bool,
    /// The score is a mate's or a tablebase's.
    pub mates: bool,
}

/// Gathers a main line with its scores.
#[derive(Debug, Default)]
pub(crate) struct ScoredGame {
    plies: Vec<Ply>,
    /// Whether its result says nothing of the play, as after a crash, or a move is a null move.
    is_spoilt: bool,
    depth: usize,
}

#[derive(Clone, Copy, Debug)]
struct Ply {
    position: Position,
    mv: Move,
    /// For White. A move from a book has none.
    score: Option<i16>,
}

impl ScoredGame {
    /// Writes `FEN | centipawns | result`, for White. Says whether the game can teach anything.
    pub(crate) fn write_text(&self, result: GameResult, keep: Keep, output: &mut Vec<u8>) -> bool {
        let Some((plies, half_points)) = self.usable(result) else { return false };
        let points = ["0.0", "0.5", "1.0"][usize::from(half_points)];
        for &Ply { position, mv, score } in plies {
            if let Some(score) = score.filter(|score| keep.mates || score.abs() < DECISIVE)
                && (keep.checks || !position.is_check())
                && (keep.captures || !position.is_capture(mv) && mv.promotion().is_none())
            {
                let _ = writeln!(output, "{position} | {score} | {points}");
            }
        }
        true
    }

    /// Writes the game from its first score on, in viriformat, which leaves filters to the trainer.
    pub(crate) fn write_viriformat(&self, result: GameResult, output: &mut Vec<u8>) -> bool {
        let usable = self.usable(result);
        let fits = |(plies, _): &(&[Ply], u8)| plies[0].position.board().occupied().len() <= 32;
        let Some((plies, half_points)) = usable.filter(fits) else { return false };
        pack_position(&plies[0].position, output);
        output.extend([0, 0, half_points, 0]);
        for ply in plies {
            output.extend(pack_move(ply.mv).to_le_bytes());
            output.extend(ply.score.unwrap_or(NO_SCORE).to_le_bytes());
        }
        output.extend([0; 4]);
        true
    }

    /// The plies from the first that has a score, and White's half points.
    fn usable(&self, result: GameResult) -> Option<(&[Ply], u8)> {
        let half_points = match result {
            GameResult::BlackWins => 0,
            GameResult::Draw => 1,
            GameResult::WhiteWins => 2,
            GameResult::Unknown => return None,
        };
        let first = self.plies.iter().position(|ply| ply.score.is_some())?;
        (!self.is_spoilt).then(|| (&self.plies[first..], half_points))
    }
}

impl Visitor for ScoredGame {
    fn begin(&mut self) {
        self.plies.clear();
        (self.is_spoilt, self.depth) = (false, 0);
    }

    fn tag(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("Termination") {
            let is_played_out = |word: &&str| value.trim().eq_ignore_ascii_case(word);
            self.is_spoilt = !["", "normal", "adjudication"].iter().any(is_played_out);
        }
    }

    fn play(&mut self, &position: &Position, mv: Option<Move>) {
        match mv {
            _ if self.depth > 0 => {}
            Some(mv) => self.plies.push(Ply { position, mv, score: None }),
            None => self.is_spoilt = true,
        }
    }

    fn comment(&mut self, text: &str) {
        if let (0, Some(ply)) = (self.depth, self.plies.last_mut()) {
            let sign = if ply.position.side_to_move() == Color::White { 1 } else { -1 };
            ply.score = ply.score.or_else(|| Some(sign * movers_score(text)?));
        }
    }

    fn enter_variation(&mut self, _: &Position) {
        self.depth += 1;
    }

    fn leave_variation(&mut self) {
        self.depth -= 1;
    }
}

/// Reads a comment such as `+0.68/7 0.004s` or `-M4/12`. At depth zero, nothing was searched.
fn movers_score(comment: &str) -> Option<i16> {
    let (score, depth) =
        comment.split([' ', ',', '\n']).find(|word| !word.is_empty())?.split_once('/')?;
    depth.parse::<u32>().ok().filter(|&depth| depth > 0)?;
    let (sign, size) =
        score.strip_prefix('-').map_or((1, score.trim_start_matches('+')), |size| (-1, size));
    let size = match size.strip_prefix('M') {
        Some(plies) => plies.parse::<u32>().ok().map(|_| MATE)?,
        None => {
            let pawns =
                size.parse::<f64>().ok().filter(|&pawns| pawns >= 0.0 && size.contains('.'))?;
            (pawns * 100.0).round().min(MATE.into()) as i16
        }
    };
    Some(sign * size)
}

/// The occupied squares, four bits for each piece, the turn and en passant square, and the counters.
fn pack_position(position: &Position, output: &mut Vec<u8>) {
    const CASTLING_ROOK: usize = 6;
    const NO_SQUARE: usize = 64;
    let (board, mut pieces) = (position.board(), 0);
    for (place, (square, piece)) in board.iter().enumerate() {
        let may_castle = position.castling_rooks().contains(square);
        let kind = if may_castle { CASTLING_ROOK } else { piece.kind.index() };
        pieces |= ((piece.color.index() << 3 | kind) as u128) << (4 * place);
    }
    let en_passant = position.en_passant().map_or(NO_SQUARE, |square| square.index());
    output.extend(board.occupied().0.to_le_bytes());
    output.extend(u128::to_le_bytes(pieces));
    output.push((position.side_to_move().index() << 7 | en_passant) as u8);
    output.push(position.halfmove_clock().try_into().unwrap_or(u8::MAX));
    output.extend(position.fullmove_number().try_into().unwrap_or(u16::MAX).to_le_bytes());
}

/// From, to, the promotion's piece and the kind of move. The king castles by taking its rook.
fn pack_move(mv: Move) -> u16 {
    let (promotion, kind) = match mv.promotion() {
        Some(piece) => (piece.index() - PieceKind::Knight.index(), 3),
        None if mv.castling().is_some() => (0, 2),
        None => (0, usize::from(mv.is_en_passant())),
    };
    (mv.from().index() | mv.to().index() << 6 | promotion << 12 | kind << 14) as u16
}

#[cfg(test)]
mod tests {
    use plyforge_notation::pgn::Reader;

    use super::*;

    fn viriformat(text: &str) -> Vec<u8> {
        let (mut game, mut output) = (ScoredGame::default(), Vec::new());
        let result = Reader::new(text.as_bytes()).visit(&mut game).unwrap().unwrap().result;
        assert!(game.write_viriformat(result, &mut output));
        output
    }

    #[test]
    fn each_runners_scores_are_read() {
        for (comment, score) in [
            ("+0.68/7 0.004s, n=2001, sd=6", Some(68)),
            ("-1.15/22 3.1s", Some(-115)),
            ("0.00/1 0s, Draw by 3-fold repetition", Some(0)),
            ("-M4/12, White mates", Some(-MATE)),
            ("+999.99/9", Some(MATE)),
            ("book", None),
            ("0.00/0 0s", None),
            ("1/2 was offered", None),
            ("0.012s", None),
        ] {
            assert_eq!(movers_score(comment), score, "{comment}");
        }
    }

    /// The bytes are those of the example in the format's specification, which prints the two
    /// pieces of a byte the other way round from how the reference crate stores them.
    #[test]
    fn a_game_is_packed_as_specified() {
        let packed = viriformat("1. e4 {+0.10/1} e5 {-0.20/1} 2. Qh5 {-0.30/1} Ke7 3. Qxe5# 1-0");
        let hex: String = packed.iter().map(|byte| format!("{byte:02x}")).collect();
        let board = "ffff00000000ffff1642256100000000888888889ecaade94000010000000200";
        assert_eq!(hex, format!("{board}0c070a0034091400c309e2ff3c0dff7f2709ff7f00000000"));
    }

    #[test]
    fn special_moves_are_marked_and_the_book_is_left_out() {
        let fen = "[FEN \"4k3/P2p4/8/4P3/8/8/8/4K2R b K - 0 9\"]";
        let packed =
            viriformat(&format!("{fen} d5 {{book}} exd6 {{+1.00/1}} Kd7 O-O Kc6 a8=R 1-0"));
        assert_eq!(packed[24..28], [43, 0, 10, 0], "White may take on d6, at move 10");
        let kinds_and_targets: Vec<_> = (packed[32..52].chunks(4))
            .map(|ply| u16::from_le_bytes([ply[0], ply[1]]))
            .map(|mv| (mv >> 12, mv >> 6 & 63))
            .collect();
        assert_eq!(kinds_and_targets, [(0b0100, 43), (0, 51), (0b1000, 7), (0, 42), (0b1110, 56)]);
    }
}
