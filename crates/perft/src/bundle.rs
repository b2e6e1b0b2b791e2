//! Lines of play that are the same moves in another order, followed once and counted for all.
//!
//! Two lines of three plies with the same reply end alike if the mover plays the same two moves the
//! other way round, or takes one piece to the same square by another route. That is told from the
//! moves alone, so no position is stored or hashed. docs/perft-design.md says why it is exact.

use std::collections::BTreeMap;

use plyforge_movegen::{Bitboard, Move, Position};

use crate::packed::{Packed, Parent, is_ordinary};

/// Some of the ways to play two plies from a position.
pub(crate) struct Bundle {
    position: Position,
    /// In order of reply.
    lines: Vec<Line>,
}

#[derive(Clone, Copy)]
struct Line {
    first: Move,
    reply: Move,
    /// The number of lines from the root that this one stands for.
    paths: u32,
}

/// The lines of a bundle that have some of its replies.
pub(crate) struct Strand<'a> {
    position: &'a Position,
    lines: &'a [Line],
}

impl Bundle {
    /// All the ways.
    pub(crate) fn new(position: &Position) -> Self {
        let mut lines = Vec::new();
        for &first in &position.legal_moves() {
            let replies = position.after(first).legal_moves();
            lines.extend(replies.iter().map(|&reply| Line { first, reply, paths: 1 }));
        }
        Self::of(*position, lines)
    }

    fn of(position: Position, mut lines: Vec<Line>) -> Self {
        lines.sort_by_key(|line| line.reply);
        Self { position, lines }
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// Cuts it after about every `length` lines, but never between two with the same reply.
    pub(crate) fn strands(&self, length: usize) -> Vec<Strand<'_>> {
        let (mut strands, mut rest) = (Vec::new(), &self.lines[..]);
        while let Some(last) = rest.get(length).or(rest.last()) {
            let lines;
            (lines, rest) = rest.split_at(rest.partition_point(|line| line.reply <= last.reply));
            strands.push(Strand { position: &self.position, lines });
        }
        strands
    }
}

impl Strand<'_> {
    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// The same trees as bundles that start a ply further on.
    pub(crate) fn advance(&self) -> Vec<Bundle> {
        let mut longer = Vec::new();
        let paths = self.extend(|_, line, last| longer.push([line.first, line.reply, last]));
        let mut after = BTreeMap::<Move, Vec<Line>>::new();
        for ([played, first, reply], paths) in longer.into_iter().zip(paths) {
            after.entry(played).or_default().push(Line { first, reply, paths });
        }
        let bundle = |(played, lines)| Bundle::of(self.position.after(played), lines);
        after.into_iter().map(bundle).collect()
    }

    /// The positions a ply beyond the lines' ends, and the number of paths to each.
    pub(crate) fn ends(&self) -> (Vec<Packed>, Vec<u32>) {
        let mut ends = Vec::with_capacity(self.len() * USUAL_MOVES);
        let paths = self.extend(|parent, _, last| ends.push(parent.child(last)));
        (ends, paths)
    }

    /// Follows each line with each legal move, and passes to `keep` those that do not end as an
    /// earlier one did. Returns the number of paths that each of them stands for.
    #[inline(always)]
    fn extend(&self, mut keep: impl FnMut(&Parent, Line, Move)) -> Vec<u32> {
        let outcomes = Outcomes::new(self);
        let mut paths = Vec::<u32>::with_capacity(self.len() * USUAL_MOVES);
        // For each outcome, the length of `paths` when its line had just been kept.
        let mut kept_at = vec![0_u32; outcomes.len()];
        for same_reply in self.lines.chunk_by(|a, b| a.reply == b.reply) {
            let with_other_replies = paths.len() as u32;
            for &line in same_reply {
                let position = self.position.after(line.first).after(line.reply);
                let (parent, outcome_of) = (Parent::new(&position), outcomes.after(line));
                for &last in &position.legal_moves() {
                    if let Some(outcome) = outcome_of(last).filter(|_| parent.is_plain(last)) {
                        let kept_at = &mut kept_at[outcome];
                        if *kept_at > with_other_replies
                            && let twin = &mut paths[*kept_at as usize - 1]
                            && let Some(sum) = twin.checked_add(line.paths)
                        {
                            *twin = sum;
                            continue;
                        }
                        *kept_at = paths.len() as u32 + 1;
                    }
                    paths.push(line.paths);
                    keep(&parent, line, last);
                }
            }
        }
        paths
    }
}

/// Room for this many moves from each position is seldom outgrown.
pub(crate) const USUAL_MOVES: usize = 48;

/// Numbers what two moves of one side do together. Lines with the same reply and the same number
/// end in the same position, if their last moves are [plain](Parent::is_plain).
struct Outcomes {
    own: Bitboard,
    enemy: Bitboard,
    /// By start and end, a number from 1 for each ordinary move that begins a line, or else 0.
    numbers: [[u8; 64]; 64],
    numbered: usize,
}

impl Outcomes {
    #[inline(always)]
    fn new(strand: &Strand) -> Self {
        let (board, mover) = (strand.position.board(), strand.position.side_to_move());
        let (own, enemy) = (board.by_color(mover), board.by_color(!mover));
        let mut outcomes = Self { own, enemy, numbers: [[0; 64]; 64], numbered: 0 };
        for Line { first, .. } in strand.lines.iter().filter(|line| is_ordinary(line.first)) {
            let number = &mut outcomes.numbers[first.from().index()][first.to().index()];
            if *number == 0 && outcomes.numbered < u8::MAX.into() {
                outcomes.numbered += 1;
                *number = outcomes.numbered as u8;
            }
        }
        outcomes
    }

    /// One for each pair of numbered moves, and then one for each piece and square.
    fn len(&self) -> usize {
        self.numbered.pow(2) + 64 * self.own.len()
    }

    /// The outcome of `line` and a last move, unless it may depend on the order or the route.
    #[inline(always)]
    fn after(&self, Line { first, reply, .. }: Line) -> impl Fn(Move) -> Option<usize> {
        let number = |mv: Move| usize::from(self.numbers[mv.from().index()][mv.to().index()]);
        let is_simple = is_ordinary(first) && is_ordinary(reply) && first.to() != reply.to();
        let pieces_before = self.own & Bitboard(Bitboard::from(first.from()).0 - 1);
        let journeys = self.numbered.pow(2) + 64 * pieces_before.len();
        let captures = self.enemy.contains(first.to());
        move |last| {
            if !is_simple {
                None
            } else if last.from() == first.to() {
                (!captures).then_some(journeys + last.to().index())
            } else if last.to() == first.to() || last.to() == reply.to() {
                None
            } else {
                let (a, b) = (number(first), number(last));
                Some(a.min(b).checked_sub(1)? * self.numbered + a.max(b) - 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(fen: &str) -> (usize, u32) {
        let bundle = Bundle::new(&fen.parse().unwrap());
        let (ends, paths) = bundle.strands(usize::MAX)[0].ends();
        (ends.len(), paths.iter().sum())
    }

    /// Random games from here are full of castling, promotions and en passant.
    #[test]
    fn the_ends_and_their_paths_are_those_of_playing_every_line() {
        let root = "r3k2r/1Pp1p1p1/2n5/1P1P3p/p2p1P2/5B2/1pP1P1P1/R3K2R w KQkq -".parse().unwrap();
        let children =
            |parent: Position| parent.legal_moves().into_iter().map(move |mv| parent.after(mv));
        let mut rng = fastrand::Rng::with_seed(1);
        for plies in 0..40 {
            let mut position: Position = root;
            for _ in 0..plies % 10 {
                position = rng.choice(children(position).collect::<Vec<_>>()).unwrap_or(root);
            }
            let every_line = children(position).flat_map(children).flat_map(children);
            let mut played: Vec<_> = every_line.map(|end| Packed::new(&end)).collect();
            let mut bundled = Vec::new();
            for (ends, paths) in Bundle::new(&position).strands(100).iter().map(Strand::ends) {
                for (end, paths) in ends.into_iter().zip(paths) {
                    bundled.resize(bundled.len() + paths as usize, end);
                }
            }
            played.sort_unstable();
            bundled.sort_unstable();
            assert!(played == bundled, "{position:?}");
        }
    }

    /// The published figures for ply 3 are 8,902 lines and 5,362 positions.
    #[test]
    fn nearly_every_transposition_from_the_start_is_found() {
        let (followed, lines) = ends("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
        assert_eq!(lines, 8902);
        assert!((5362..5500).contains(&followed), "{followed}");
    }

    /// A king has 18 ways to make two steps from a corner, to 9 squares; the other has 3 replies.
    #[test]
    fn routes_to_one_square_are_followed_once() {
        assert_eq!(ends("7k/8/8/8/8/8/8/K7 w - -"), (3 * 9, 3 * 18));
    }
}
