//! The rules spelt out on an array of letters, sharing nothing with the code under test.

/// File and rank, from zero.
type Square = (i32, i32);

const EMPTY: u8 = b'.';
const STRAIGHT: [Square; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [Square; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const JUMPS: [Square; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

#[derive(Clone)]
pub(crate) struct Game {
    cells: [[u8; 8]; 8],
    white_to_move: bool,
    castling_rooks: Vec<Square>,
    skipped: Option<Square>,
}

/// A move, and the game after it.
pub(crate) struct Step {
    /// In UCI form, with castling as the king taking its rook.
    pub(crate) name: String,
    pub(crate) captures: bool,
    pub(crate) promotes: bool,
    pub(crate) after: Game,
    en_passant: bool,
    castles: bool,
    /// Where the piece that might give check has landed.
    landing: Square,
}

impl Game {
    /// Reads a FEN whose castling rights are file letters.
    pub(crate) fn new(fen: &str) -> Self {
        let fields: Vec<&[u8]> = fen.split(' ').map(str::as_bytes).collect();
        let mut cells = [[EMPTY; 8]; 8];
        let (mut file, mut rank) = (0, 7);
        for &letter in fields[0] {
            match letter {
                b'/' => (file, rank) = (0, rank - 1),
                b'1'..=b'8' => file += usize::from(letter - b'0'),
                _ => (cells[file][rank], file) = (letter, file + 1),
            }
        }
        let file_of = |letter: u8| i32::from(letter.to_ascii_lowercase() - b'a');
        let rights = fields[2].iter().filter(|&&letter| letter != b'-');
        let rook =
            |&letter: &u8| (file_of(letter), if letter.is_ascii_uppercase() { 0 } else { 7 });
        Self {
            cells,
            white_to_move: fields[1] == b"w",
            castling_rooks: rights.map(rook).collect(),
            skipped: fields[3].get(1).map(|rank| (file_of(fields[3][0]), i32::from(rank - b'1'))),
        }
    }

    /// The columns of the published tables, for a depth of at least one.
    pub(crate) fn breakdown(&self, depth: u32) -> [u128; 9] {
        let mut total = [0; 9];
        for step in self.legal_steps() {
            let part = if depth == 1 { step.classes() } else { step.after.breakdown(depth - 1) };
            total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
        }
        total
    }

    pub(crate) fn legal_steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        for from in squares().filter(|&square| self.holds(square, self.white_to_move)) {
            if self.kind(from) == b'p' {
                self.pawn_steps(from, &mut steps);
            } else {
                let open = |&to: &Square| !self.holds(to, self.white_to_move);
                steps.extend(
                    self.attacks(from).into_iter().filter(open).map(|to| self.step(from, to)),
                );
            }
        }
        steps.extend(self.castling_rooks.iter().filter_map(|&rook| self.castle(rook)));
        steps.retain(|step| step.after.checkers(self.white_to_move).is_empty());
        steps
    }

    fn pawn_steps(&self, from: Square, steps: &mut Vec<Step>) {
        let (ahead, home) = if self.white_to_move { (1, 1) } else { (-1, 6) };
        let (one, two) = ((from.0, from.1 + ahead), (from.0, from.1 + 2 * ahead));
        let mut targets = self.attacks(from);
        targets.retain(|&to| self.holds(to, !self.white_to_move) || self.skipped == Some(to));
        if self.at(one) == EMPTY {
            targets.push(one);
            targets.extend((from.1 == home && self.at(two) == EMPTY).then_some(two));
        }
        for to in targets {
            if to.1 == 0 || to.1 == 7 {
                steps.extend(b"qrbn".map(|kind| self.promote(from, to, kind)));
                continue;
            }
            let mut step = self.step(from, to);
            step.after.skipped = (to == two).then_some(one);
            if self.skipped == Some(to) {
                step.after.set((to.0, from.1), EMPTY);
                (step.captures, step.en_passant) = (true, true);
            }
            steps.push(step);
        }
    }

    fn promote(&self, from: Square, to: Square, kind: u8) -> Step {
        let mut step = self.step(from, to);
        step.after.set(to, if self.white_to_move { kind.to_ascii_uppercase() } else { kind });
        step.name.push(kind.into());
        Step { promotes: true, ..step }
    }

    fn castle(&self, rook: Square) -> Option<Step> {
        let king = self.king(self.white_to_move);
        let (king_file, rook_file) = if rook.0 > king.0 { (6, 5) } else { (2, 3) };
        let path = |from: Square, to: i32| {
            (from.0.min(to)..=from.0.max(to)).map(move |file| (file, from.1))
        };
        let is_clear = |square| square == king || square == rook || self.at(square) == EMPTY;
        let is_safe = |square| self.attackers(square, !self.white_to_move).is_empty();
        let allowed = self.holds(rook, self.white_to_move)
            && path(king, king_file).chain(path(rook, rook_file)).all(is_clear)
            && path(king, king_file).all(is_safe);
        allowed.then(|| {
            let (mut step, landing) = (self.step(king, rook), (rook_file, king.1));
            step.after.set(rook, EMPTY);
            step.after.set((king_file, king.1), self.at(king));
            step.after.set(landing, self.at(rook));
            Step { captures: false, castles: true, landing, ..step }
        })
    }

    fn step(&self, from: Square, to: Square) -> Step {
        let mut after = Self { white_to_move: !self.white_to_move, skipped: None, ..self.clone() };
        after.set(to, self.at(from));
        after.set(from, EMPTY);
        let king_leaves = |rook| self.kind(from) == b'k' && self.holds(rook, self.white_to_move);
        after.castling_rooks.retain(|&rook| rook != from && rook != to && !king_leaves(rook));
        let letters = [from, to].map(|(file, rank)| [b'a' + file as u8, b'1' + rank as u8]);
        let name = String::from_utf8(letters.concat()).unwrap();
        let captures = self.at(to) != EMPTY;
        Step {
            name,
            captures,
            promotes: false,
            after,
            en_passant: false,
            castles: false,
            landing: to,
        }
    }

    fn attacks(&self, from: Square) -> Vec<Square> {
        let ahead = if self.holds(from, true) { 1 } else { -1 };
        let (ways, range): (&[&[Square]], _) = match self.kind(from) {
            b'p' => (&[&[(-1, ahead), (1, ahead)]], 1),
            b'n' => (&[&JUMPS], 1),
            b'b' => (&[&DIAGONAL], 7),
            b'r' => (&[&STRAIGHT], 7),
            b'q' => (&[&DIAGONAL, &STRAIGHT], 7),
            _ => (&[&DIAGONAL, &STRAIGHT], 1),
        };
        let mut attacked = Vec::new();
        for (files, ranks) in ways.iter().copied().flatten() {
            for distance in 1..=range {
                let to = (from.0 + files * distance, from.1 + ranks * distance);
                if !(0..8).contains(&to.0) || !(0..8).contains(&to.1) {
                    break;
                }
                attacked.push(to);
                if self.at(to) != EMPTY {
                    break;
                }
            }
        }
        attacked
    }

    fn attackers(&self, square: Square, white: bool) -> Vec<Square> {
        squares()
            .filter(|&from| self.holds(from, white) && self.attacks(from).contains(&square))
            .collect()
    }

    fn checkers(&self, of_white: bool) -> Vec<Square> {
        self.attackers(self.king(of_white), !of_white)
    }

    fn king(&self, white: bool) -> Square {
        squares().find(|&square| self.at(square) == if white { b'K' } else { b'k' }).unwrap()
    }

    fn holds(&self, square: Square, white: bool) -> bool {
        self.at(square) != EMPTY && self.at(square).is_ascii_uppercase() == white
    }

    fn kind(&self, square: Square) -> u8 {
        self.at(square).to_ascii_lowercase()
    }

    fn at(&self, (file, rank): Square) -> u8 {
        self.cells[file as usize][rank as usize]
    }

    fn set(&mut self, (file, rank): Square, letter: u8) {
        self.cells[file as usize][rank as usize] = letter;
    }
}

impl Step {
    fn classes(&self) -> [u128; 9] {
        let checkers = self.after.checkers(self.after.white_to_move);
        let check = !checkers.is_empty();
        let mate = check && self.after.legal_steps().is_empty();
        let discovered = !mate && checkers.len() == 1 && checkers[0] != self.landing;
        let double = !mate && checkers.len() > 1;
        [
            true,
            self.captures,
            self.en_passant,
            self.castles,
            self.promotes,
            check,
            discovered,
            double,
            mate,
        ]
        .map(u128::from)
    }
}

fn squares() -> impl Iterator<Item = Square> {
    (0..64).map(|index| (index % 8, index / 8))
}
