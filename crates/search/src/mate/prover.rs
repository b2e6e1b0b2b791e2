//! The two questions of a proof, each answered through the other: can the attacker mate, and is
//! the defender lost?

use std::cmp::Reverse;

use plyforge_movegen::PieceKind::{King, Pawn};
use plyforge_movegen::{Bitboard, Move, MoveList, Position, Selection, attacks};

use crate::picker::CheckSquares;
use crate::see;
use crate::time::{Stopped, TimeManager};

pub(super) struct Prover<'a> {
    pub(super) time: TimeManager<'a>,
    facts: FactTable,
    /// By the number of moves left: the attack that last mated, and the defences that last held.
    attacks: [Option<Move>; 256],
    defences: [[Option<Move>; 2]; 256],
}

impl<'a> Prover<'a> {
    pub(super) fn new(time: TimeManager<'a>) -> Self {
        Self { time, facts: FactTable::new(), attacks: [None; 256], defences: [[None; 2]; 256] }
    }

    /// The first move and the length of the quickest mate by the side to move, within `moves`.
    pub(super) fn quickest_mate(
        &mut self,
        position: &Position,
        moves: u8,
    ) -> Result<Option<(Move, u8)>, Stopped> {
        // The last move is quicker to search than to look up.
        if moves <= 1 {
            let mate = if moves == 1 { self.mate_in_one(position)? } else { None };
            return Ok(mate.map(|mv| (mv, 1)));
        }
        let mut fact = self.facts.get(position).unwrap_or(Fact { distance: 1, mating_move: None });
        if fact.mating_move.is_none() && fact.distance <= moves {
            while fact.mating_move.is_none() && fact.distance <= moves {
                fact.mating_move = self.mate_in(position, fact.distance)?;
                fact.distance += u8::from(fact.mating_move.is_none());
            }
            self.facts.put(position, fact);
        }
        Ok(fact.mating_move.filter(|_| fact.distance <= moves).map(|mv| (mv, fact.distance)))
    }

    /// Whether the side to move is mated, now or within `moves` of its opponent's moves.
    pub(super) fn is_lost(&mut self, position: &Position, moves: u8) -> Result<bool, Stopped> {
        if moves == 0 {
            return Ok(position.is_checkmate());
        }
        let recent = self.defences[usize::from(moves)];
        for defence in recent.into_iter().flatten().filter(|&mv| position.is_legal(mv)) {
            if self.holds(position, defence, moves)? {
                return Ok(false);
            }
        }
        let mut defences = position.legal_moves();
        let checks = CheckSquares::new(position);
        // Checks, captures and flights of the king are the likeliest to hold.
        defences.sort_unstable_by_key(|&mv| {
            Reverse((checks.is_direct_check(mv), see::gain(position, mv), mv.kind() == King, mv))
        });
        for &defence in defences.iter().filter(|&&mv| !recent.contains(&Some(mv))) {
            if self.holds(position, defence, moves)? {
                self.defences[usize::from(moves)] = [Some(defence), recent[0]];
                return Ok(false);
            }
        }
        Ok(position.is_check() || !defences.is_empty())
    }

    fn holds(&mut self, position: &Position, defence: Move, moves: u8) -> Result<bool, Stopped> {
        self.time.count_node()?;
        Ok(self.quickest_mate(&position.after(defence), moves)?.is_none())
    }

    /// A move that mates within `moves`.
    fn mate_in(&mut self, position: &Position, moves: u8) -> Result<Option<Move>, Stopped> {
        if moves == 1 {
            return self.mate_in_one(position);
        }
        let (recent, checks) = (self.attacks[usize::from(moves)], CheckSquares::new(position));
        let mut attacks = position.legal_moves();
        if moves > 2 {
            // The fewer the replies, the sooner a mate is proved.
            attacks.sort_by_cached_key(|&mv| {
                (Some(mv) != recent, position.after(mv).count_legal_moves())
            });
        } else {
            attacks.sort_unstable_by_key(|&mv| (Some(mv) != recent, !checks.is_direct_check(mv)));
        }
        for &attack in &attacks {
            self.time.count_node()?;
            if self.is_lost(&position.after(attack), moves - 1)? {
                self.attacks[usize::from(moves)] = Some(attack);
                return Ok(Some(attack));
            }
        }
        Ok(None)
    }

    fn mate_in_one(&mut self, position: &Position) -> Result<Option<Move>, Stopped> {
        for &mv in &possible_checks(position) {
            self.time.count_node()?;
            if is_mate(&position.after(mv)) {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }
}

/// As [`Position::is_checkmate`], but quick when the king can simply step away.
fn is_mate(position: &Position) -> bool {
    let (board, us) = (position.board(), position.side_to_move());
    let without_king = board.occupied() ^ position.king(us);
    let mut steps = (attacks::king(position.king(us)) & !board.by_color(us)).into_iter();
    position.is_check()
        && steps.all(|square| board.attackers(square, !us, without_king).any())
        && !position.has_legal_move()
}

/// The legal moves that give check, and a few that do not.
fn possible_checks(position: &Position) -> MoveList {
    let (checks, unmasking) = (CheckSquares::new(position), unmasking_pieces(position));
    let special_squares = Bitboard::BACK_RANKS | position.en_passant();
    let mut moves = MoveList::new();
    position.generate(Selection::All, |set| {
        let kind = set.kind();
        if (unmasking & position.board().by_kind(kind)).any() {
            let may_check = |mv: &Move| {
                unmasking.contains(mv.from())
                    || (checks.of(kind) | special_squares).contains(mv.to())
            };
            set.filter(may_check).for_each(|mv| moves.push(mv));
            return;
        }
        let special = match kind {
            Pawn => special_squares,
            King => position.castling_rooks(),
            _ => Bitboard::EMPTY,
        };
        set.ending_on(checks.of(kind) | special).for_each(|mv| moves.push(mv));
    });
    moves
}

/// The mover's pieces that alone stand between one of its sliders and the enemy king.
fn unmasking_pieces(position: &Position) -> Bitboard {
    let (board, us) = (position.board(), position.side_to_move());
    let king = position.king(!us);
    let diagonal = attacks::bishop_rays(king) & board.diagonal_sliders();
    let sliders =
        (diagonal | attacks::rook_rays(king) & board.straight_sliders()) & board.by_color(us);
    let screens =
        sliders.into_iter().map(|slider| attacks::between(king, slider) & board.occupied());
    screens.filter(|screen| !screen.has_several()).collect::<Bitboard>() & board.by_color(us)
}

/// There is no mate in fewer than `distance` moves and, if there is a `mating_move`, it mates in
/// exactly that many.
#[derive(Clone, Copy)]
struct Fact {
    distance: u8,
    mating_move: Option<Move>,
}

/// What has been proved about positions with the attacker to move.
///
/// A proof cannot bear the clashes that a search can, so a position is known by 104 bits: its
/// key, and a hash of its occupied squares that shares a word with the fact.
struct FactTable(Vec<[u64; 4]>);

/// 16 MiB, in pairs of entries: one for the fact that took most work, and one for the latest.
const PAIRS: usize = 1 << 19;
const FACT_BITS: u32 = 24;

impl FactTable {
    fn new() -> Self {
        Self(vec![[0; 4]; PAIRS])
    }

    fn get(&self, position: &Position) -> Option<Fact> {
        let (entries, _) = self.0[position.key() as usize % PAIRS].as_chunks();
        let is_same = |&&[key, word]: &&[u64; 2]| {
            key == position.key() && word >> FACT_BITS == check(position)
        };
        entries.iter().find(is_same).map(|&[_, word]| unpack(word))
    }

    fn put(&mut self, position: &Position, fact: Fact) {
        let mv = fact.mating_move.map_or(0, Move::to_bits);
        let word = check(position) << FACT_BITS | u64::from(fact.distance) << 16 | u64::from(mv);
        let pair = &mut self.0[position.key() as usize % PAIRS];
        let place = if fact.distance >= unpack(pair[1]).distance { 0 } else { 2 };
        (pair[place], pair[place + 1]) = (position.key(), word);
    }
}

fn check(position: &Position) -> u64 {
    let occupied = position.board().occupied().0;
    (occupied ^ occupied >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> FACT_BITS
}

fn unpack(word: u64) -> Fact {
    Fact { distance: (word >> 16) as u8, mating_move: Move::from_bits(word as u16) }
}
