//! An engine's own opening book, in Polyglot's format.

use std::path::Path;

use plyforge_movegen::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use plyforge_movegen::{Move, Position, Square};
use sha2::{Digest, Sha256};

use super::MAX_BOOK_BYTES;
use crate::Error;

#[derive(Debug)]
pub(super) struct Polyglot {
    /// In the order of their keys.
    entries: Vec<Entry>,
    pub(super) fingerprint: String,
}

#[derive(Debug)]
struct Entry {
    key: u64,
    packed_move: u16,
    weight: u16,
}

impl Polyglot {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let refuse = |why: &str| Error::Book(format!("{}: {why}", path.display()));
        let bytes =
            plyforge_io::read(path, MAX_BOOK_BYTES).map_err(|it| refuse(&it.to_string()))?;
        let (records, rest) = bytes.as_chunks::<16>();
        let entries = Vec::from_iter(records.iter().map(|&record| {
            let record = u128::from_be_bytes(record);
            let (packed_move, weight) = ((record >> 48) as u16, (record >> 32) as u16);
            Entry { key: (record >> 64) as u64, packed_move, weight }
        }));
        if entries.is_empty() || !rest.is_empty() || !entries.is_sorted_by_key(|entry| entry.key) {
            return Err(refuse("this is not a Polyglot book; give EPD or PGN to -openings"));
        }
        Ok(Self { entries, fingerprint: format!("{:.16x}", Sha256::digest(&bytes)) })
    }

    /// One of the book's legal moves, the more likely the heavier it is.
    pub(super) fn choose(&self, position: &Position, seed: u64) -> Option<Move> {
        let key = key(position)?;
        let entries = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        let entries = entries.iter().take_while(|entry| entry.key == key);
        let legal = |entry: &Entry| position.legal_moves().into_iter().find(|&mv| entry.is(mv));
        let moves =
            Vec::from_iter(entries.filter_map(|it| Some((legal(it)?, u64::from(it.weight)))));
        let total = moves.iter().map(|(_, weight)| weight).sum::<u64>();
        let mut left = fastrand::Rng::with_seed(seed ^ key).u64(..total.max(1));
        let chosen = moves.into_iter().find(|&(_, weight)| {
            let is_chosen;
            (left, is_chosen) = left.overflowing_sub(weight);
            is_chosen
        });
        chosen.map(|(mv, _)| mv)
    }
}

impl Entry {
    /// Castling is written as the king taking its rook, as in our own moves.
    fn is(&self, mv: Move) -> bool {
        let promotion =
            [Knight, Bishop, Rook, Queen].iter().position(|&it| mv.promotion() == Some(it));
        let packed =
            promotion.map_or(0, |at| at + 1) << 12 | mv.from().index() << 6 | mv.to().index();
        usize::from(self.packed_move) == packed
    }
}

/// The format counts an en passant square if a pawn stands ready, be its capture legal or not.
fn key(position: &Position) -> Option<u64> {
    let (board, us) = (position.board(), position.side_to_move());
    let is_attacked = |&square: &Square| {
        (board.attackers(square, us, board.occupied()) & board.by_kind(Pawn)).any()
    };
    let square = position.skipped_square().filter(is_attacked);
    let (fen, square) = (position.to_string(), square.map_or("-".to_owned(), |it| it.to_string()));
    let fields: Vec<_> = fen.split(' ').take(3).collect();
    polyglot_book_rs::polyglot_hash_from_fen(&format!("{} {square} 0 1", fields.join(" "))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_those_of_the_formats_description() {
        for (moves, expected) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e2e4", 0x823c_9b50_fd11_4196),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560),
        ] {
            let play = |position: Position, uci: &str| {
                position.after(position.find_uci(uci.parse().unwrap()).unwrap())
            };
            assert_eq!(key(&moves.split_whitespace().fold(Position::START, play)), Some(expected));
        }
    }
}
