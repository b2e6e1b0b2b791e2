//! A `.games` file. Numbers are little-endian.
//!
//! | bytes | what |
//! |---|---|
//! | 8, 4 | `PLYFGAME`, and the format's version |
//! | 8, 4, 4, 4 | the [`PlaySettings`] |
//! | 1, 1, 2 | for each game: White's half points, the number of opening moves, and of turns |
//! | 2, or 2 and 2 | then each opening move, and each turn's move and score |
//! | 4 | the CRC-32 of all before it |

use std::fmt;

use plyforge_movegen::{Move, PieceKind, Position, Square, UciMove};

use super::{Game, Outcome, Turn};

const MAGIC: &[u8; 8] = b"PLYFGAME";
const VERSION: u32 = 1;

/// The games of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) settings: PlaySettings,
    pub(crate) games: Vec<Game>,
}

/// All that decides which games a file holds, but for the search's own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlaySettings {
    pub(crate) seed: u64,
    /// The file's place in its folder.
    pub(crate) number: u32,
    /// No iteration starts after this many nodes.
    pub(crate) nodes: u32,
    /// The checksum of the network that played, or 0 for the classical evaluation.
    pub(crate) network: u32,
}

impl fmt::Display for PlaySettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}, number {}, {} nodes and ", self.seed, self.number, self.nodes)?;
        match self.network {
            0 => write!(f, "the classical evaluation"),
            checksum => write!(f, "network {checksum:08x}"),
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FormatError {
    #[error("it is not a file of games")]
    Foreign,
    #[error("it has version {0} of the format, and this program reads version {VERSION}")]
    Version(u32),
    #[error("it is truncated or damaged")]
    Damaged,
    #[error("game {0} has an illegal move")]
    IllegalMove(usize),
}

impl Shard {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let PlaySettings { seed, number, nodes, network } = self.settings;
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(seed.to_le_bytes());
        bytes.extend([number, nodes, network].into_iter().flat_map(u32::to_le_bytes));
        for Game { opening, turns, outcome } in &self.games {
            bytes.extend([*outcome as u8, opening.len() as u8]);
            bytes.extend((turns.len() as u16).to_le_bytes());
            bytes.extend(opening.iter().copied().flat_map(move_bytes));
            for turn in turns {
                bytes.extend(move_bytes(turn.mv));
                bytes.extend(turn.centipawns.to_le_bytes());
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut rest = Cursor(bytes.strip_prefix(MAGIC).ok_or(FormatError::Foreign)?);
        match u32::from_le_bytes(rest.take()?) {
            VERSION => {}
            other => return Err(FormatError::Version(other)),
        }
        let (body, checksum) = rest.0.split_last_chunk().ok_or(FormatError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*checksum) {
            return Err(FormatError::Damaged);
        }
        let mut rest = Cursor(body);
        let settings = PlaySettings {
            seed: u64::from_le_bytes(rest.take()?),
            number: u32::from_le_bytes(rest.take()?),
            nodes: u32::from_le_bytes(rest.take()?),
            network: u32::from_le_bytes(rest.take()?),
        };
        let mut games = Vec::new();
        while !rest.0.is_empty() {
            games.push(rest.game(games.len() + 1)?);
        }
        Ok(Self { settings, games })
    }
}

/// The bytes that are still to be read.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(FormatError::Damaged)?;
        self.0 = rest;
        Ok(*first)
    }

    fn game(&mut self, number: usize) -> Result<Game, FormatError> {
        let [half_points, opening_moves] = self.take()?;
        let outcomes = [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins];
        let outcome = *outcomes.get(usize::from(half_points)).ok_or(FormatError::Damaged)?;
        let turns = u16::from_le_bytes(self.take()?);

        let mut position = Position::START;
        let mut play = |bytes| {
            let mv = find_move(&position, bytes).ok_or(FormatError::IllegalMove(number))?;
            position = position.after(mv);
            Ok(mv)
        };
        let opening = (0..opening_moves).map(|_| play(self.take()?)).collect::<Result<_, _>>()?;
        let turn =
            |_| Ok(Turn { mv: play(self.take()?)?, centipawns: i16::from_le_bytes(self.take()?) });
        Ok(Game { opening, turns: (0..turns).map(turn).collect::<Result<_, _>>()?, outcome })
    }
}

/// Six bits for each square, as UCI has them, and three for a promotion, from 1 for a knight.
fn move_bytes(mv: Move) -> [u8; 2] {
    let UciMove { from, to, promotion } = mv.to_uci(false);
    let bits = from.index() | to.index() << 6 | promotion.map_or(0, PieceKind::index) << 12;
    (bits as u16).to_le_bytes()
}

fn find_move(position: &Position, bytes: [u8; 2]) -> Option<Move> {
    let bits = usize::from(u16::from_le_bytes(bytes));
    let promotion = if bits >> 12 == 0 { None } else { Some(*PieceKind::ALL.get(bits >> 12)?) };
    let (from, to) = (Square::from_low_bits(bits), Square::from_low_bits(bits >> 6));
    position.find_uci(UciMove { from, to, promotion })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One game, written out by hand: 1. e4 at random, then 1... d5 at +35 and 2. exd5 at -2.
    fn version_1(last_move: [u8; 2]) -> Vec<u8> {
        let mut bytes =
            b"PLYFGAME\x01\0\0\0\x07\0\0\0\0\0\0\0\x03\0\0\0\x2c\x01\0\0\0\0\0\0".to_vec();
        bytes.extend([2, 1, 2, 0, 0x0c, 0x07, 0xf3, 0x08, 35, 0]);
        bytes.extend(last_move.into_iter().chain([0xfe, 0xff]));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    const E4_D5: [u8; 2] = [0xdc, 0x08];

    #[test]
    fn version_1_opens_and_is_written_back_unchanged() {
        let shard = Shard::from_bytes(&version_1(E4_D5)).unwrap();
        assert_eq!(shard.settings, PlaySettings { seed: 7, number: 3, nodes: 300, network: 0 });
        let [Game { opening, turns, outcome: Outcome::WhiteWins }] = &shard.games[..] else {
            panic!("{shard:?}")
        };
        let turns =
            turns.iter().map(|turn| format!("{} {}", turn.mv.to_uci(false), turn.centipawns));
        assert_eq!(opening[0].to_uci(false).to_string(), "e2e4");
        assert_eq!(turns.collect::<Vec<_>>(), ["d7d5 35", "e4d5 -2"]);
        assert_eq!(shard.to_bytes(), version_1(E4_D5));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_fault() {
        let (mut file, refusal) = (version_1(E4_D5), |bytes: &[u8]| Shard::from_bytes(bytes).err());
        for length in MAGIC.len()..file.len() {
            assert_eq!(refusal(&file[..length]), Some(FormatError::Damaged));
        }
        assert_eq!(refusal(b"[Event \"?\"]"), Some(FormatError::Foreign));
        assert_eq!(refusal(&version_1([0xff, 0xff])), Some(FormatError::IllegalMove(1)));
        file[MAGIC.len()] = 2;
        assert_eq!(refusal(&file), Some(FormatError::Version(2)));
    }
}
