use plyforge_movegen::{Move, Position};
use plyforge_notation::pgn::Visitor;
use plyforge_rules::Termination;

/// Gathers a game's main line.
#[derive(Clone, Debug, Default)]
pub(super) struct MainLine {
    pub(super) start: Position,
    /// `None` is a null move.
    pub(super) moves: Vec<Option<Move>>,
    pub(super) termination: Termination,
    depth: usize,
}

impl MainLine {
    /// The position before each move.
    pub(super) fn positions_played_in(&self) -> impl Iterator<Item = Position> {
        self.moves.iter().scan(self.start, |position, mv| {
            let next = mv.map_or_else(|| position.after_pass(), |mv| Some(position.after(mv)))?;
            Some(std::mem::replace(position, next))
        })
    }
}

impl Visitor for MainLine {
    fn begin(&mut self) {
        self.moves.clear();
        (self.termination, self.depth) = Default::default();
    }

    fn tag(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("Termination") {
            self.termination = Termination::from_description(value);
        }
    }

    fn start(&mut self, position: &Position) {
        self.start = *position;
    }

    fn play(&mut self, _: &Position, mv: Option<Move>) {
        if self.depth == 0 {
            self.moves.push(mv);
        }
    }

    fn enter_variation(&mut self, _: &Position) {
        self.depth += 1;
    }

    fn leave_variation(&mut self) {
        self.depth -= 1;
    }
}
