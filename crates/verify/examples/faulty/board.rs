//! A mailbox board: setting it up, making and unmaking moves, and counting.

use std::collections::HashMap;

use plyforge_movegen::Color::{Black, White};
use plyforge_movegen::PieceKind::{King, Pawn, Queen, Rook};
use plyforge_movegen::{Bitboard, Color, File, Piece, PieceKind, Square};

use crate::fault::Fault::{self, *};

#[derive(Clone, Copy)]
pub(crate) struct Board {
    pub(crate) squares: [Option<Piece>; 64],
    pub(crate) us: Color,
    /// The squares of the rooks that may castle.
    pub(crate) rights: Bitboard,
    pub(crate) en_passant: Option<Square>,
    pub(crate) clock: u32,
    pub(crate) faults: &'static [Fault],
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) from: Square,
    /// For castling, the rook's square.
    pub(crate) to: Square,
    pub(crate) sort: Sort,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Plain,
    EnPassant,
    Castling,
    Promotion(PieceKind),
}

pub(crate) type Table = HashMap<([Option<Piece>; 64], Bitboard, Option<Square>, u32), u64>;

impl Board {
    pub(crate) fn new(faults: &'static [Fault]) -> Self {
        Self {
            squares: [None; 64],
            us: White,
            rights: Bitboard::EMPTY,
            en_passant: None,
            clock: 0,
            faults,
        }
    }

    pub(crate) fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub(crate) fn at(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    pub(crate) fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.squares[square.index()] = piece;
    }

    pub(crate) fn king(&self, color: Color) -> Option<Square> {
        Square::from_index(self.squares.iter().position(|&piece| piece == Some(King.of(color)))?)
    }

    pub(crate) fn set_up(&mut self, fen: &str) -> Option<()> {
        let [pieces, side, rights, en_passant, clock, number] = *fen.split(' ').collect::<Vec<_>>()
        else {
            return None;
        };
        let cells = pieces.split('/').rev().flat_map(str::chars).flat_map(|letter| {
            std::iter::repeat_n(
                Piece::from_letter(letter),
                letter.to_digit(10).unwrap_or(1) as usize,
            )
        });
        self.squares = cells.collect::<Vec<_>>().try_into().ok()?;
        self.us = if side == "w" { White } else { Black };
        let rooks = rights.chars().filter_map(|letter| {
            let color = if letter.is_uppercase() { White } else { Black };
            let rank = Bitboard::rank(color.back_rank()).into_iter();
            let mut rooks = rank.filter(|&square| self.at(square) == Some(Rook.of(color)));
            match letter.to_ascii_lowercase() {
                'k' => rooks.last(),
                'q' => rooks.next(),
                file => Some(Square::new(File::from_letter(file)?, color.back_rank())),
            }
        });
        let kept = if self.has(FenKeepsRights) { self.rights } else { Bitboard::EMPTY };
        self.rights = kept | rooks.collect::<Bitboard>();
        (self.en_passant, self.clock) = (en_passant.parse().ok(), clock.parse().ok()?);
        assert!(!self.has(CrashAtHighNumber) || number.len() < 4, "the move number is too long");
        Some(())
    }

    pub(crate) fn perft(&mut self, depth: u32, table: &mut Table) -> u64 {
        let key = (self.has(HashLacksEnPassant) || self.has(HashLacksRights)).then(|| {
            let rights = if self.has(HashLacksRights) { Bitboard::EMPTY } else { self.rights };
            (self.squares, rights, self.en_passant.filter(|_| !self.has(HashLacksEnPassant)), depth)
        });
        let nodes = match (depth, key.and_then(|key| table.get(&key))) {
            (0, _) => return 1,
            (_, Some(&nodes)) => nodes,
            (1, None) => self.moves().len() as u64,
            _ => self.divide(depth, table).iter().map(|(_, nodes)| nodes).sum(),
        };
        table.extend(key.map(|key| (key, nodes)));
        nodes
    }

    pub(crate) fn divide(&mut self, depth: u32, table: &mut Table) -> Vec<(Move, u64)> {
        let moves = self.moves();
        let count = |mv| {
            let before = *self;
            self.make(mv);
            let nodes = self.perft(depth - 1, table);
            self.unmake(mv, before);
            (mv, nodes)
        };
        moves.into_iter().map(count).collect()
    }

    /// Moves the pieces, and nothing else.
    pub(crate) fn shift(&mut self, mv: Move) {
        let piece = self.squares[mv.from.index()].take();
        match mv.sort {
            Sort::Plain => self.set(mv.to, piece),
            Sort::Promotion(kind) => self.set(mv.to, Some(kind.of(self.us))),
            Sort::EnPassant => {
                self.set(mv.to, piece);
                self.set(mv.victim(), None);
            }
            Sort::Castling => {
                let [king_to, rook_to] = mv.landings();
                self.set(mv.to, None);
                self.set(rook_to, Some(Rook.of(self.us)));
                self.set(king_to, piece);
            }
        }
    }

    pub(crate) fn make(&mut self, mv: Move) {
        let (kind, is_capture) =
            (self.at(mv.from).map(|piece| piece.kind), self.at(mv.to).is_some());
        if self.has(AnyRookEndsRight) && self.at(mv.to) == Some(Rook.of(!self.us)) {
            let wing = |square| self.king(!self.us).map(|king| square < king);
            let rights = (self.rights & mv.to.rank()).into_iter();
            self.rights ^= rights.filter(|&rook| wing(rook) == wing(mv.to)).collect::<Bitboard>();
        }
        self.shift(mv);
        match mv.sort {
            Sort::EnPassant if self.has(VictimStays) => {
                self.set(mv.victim(), Some(Pawn.of(!self.us)));
            }
            Sort::Promotion(Rook) if self.has(RookBecomesQueen) => {
                self.set(mv.to, Some(Queen.of(self.us)));
            }
            Sort::Castling if self.has(RookStays) && mv.to < mv.from => {
                self.set(mv.landings()[1], None);
                self.set(mv.to, Some(Rook.of(self.us)));
            }
            _ => {}
        }
        let home = Bitboard::rank(self.us.back_rank());
        let revives = self.has(RightIsToggled) && kind == Some(Rook) && (self.rights & home).any();
        let corner = home & (Bitboard::file(File::A) | File::H) & mv.from & !self.rights;
        self.rights &= !self.lost_rights(mv, kind == Some(King));
        if revives {
            self.rights |= corner;
        }
        let is_double_step = kind == Some(Pawn) && mv.from.index().abs_diff(mv.to.index()) == 16;
        if is_double_step && !(self.has(NoEdgeSquare) && mv.to.file() == File::H) {
            self.en_passant = Square::from_index(mv.from.index().midpoint(mv.to.index()));
        } else if !(self.has(StaleEnPassant) && kind == Some(King)) {
            self.en_passant = None;
        }
        self.clock = if kind == Some(Pawn) || is_capture { 0 } else { self.clock + 1 };
        self.us = !self.us;
    }

    fn lost_rights(&self, mv: Move, is_king: bool) -> Bitboard {
        let ends_both = is_king && !self.has(KingKeepsRight)
            || self.has(RookEndsBothRights) && self.rights.contains(mv.from);
        let spares_target = self.has(CapturedRookKeepsRight)
            || self.has(PromotionLeavesRight) && matches!(mv.sort, Sort::Promotion(_));
        let both = if ends_both { self.us.back_rank().into() } else { Bitboard::EMPTY };
        both | mv.from | (!spares_target).then_some(mv.to)
    }

    fn unmake(&mut self, mv: Move, before: Self) {
        let after = std::mem::replace(self, before);
        match mv.sort {
            Sort::Castling if self.has(UnmakeLosesRights) => self.rights = after.rights,
            Sort::EnPassant if self.has(UnmakeLosesVictim) => self.set(mv.victim(), None),
            Sort::Promotion(_) if self.has(UnmakeLosesCapture) => self.set(mv.to, None),
            _ => {}
        }
    }
}

impl Move {
    /// The square of a pawn that is taken en passant.
    pub(crate) fn victim(self) -> Square {
        Square::new(self.to.file(), self.from.rank())
    }

    /// Where castling puts the king and the rook.
    pub(crate) fn landings(self) -> [Square; 2] {
        let files = if self.to > self.from { [File::G, File::F] } else { [File::C, File::D] };
        files.map(|file| Square::new(file, self.from.rank()))
    }

    pub(crate) fn text(self, king_takes_rook: bool) -> String {
        match self.sort {
            Sort::Castling if !king_takes_rook => format!("{}{}", self.from, self.landings()[0]),
            Sort::Promotion(kind) => {
                format!("{}{}{}", self.from, self.to, kind.letter().to_ascii_lowercase())
            }
            _ => format!("{}{}", self.from, self.to),
        }
    }
}
