use plyforge_movegen::{Move, Position};

use super::GameResult;

/// Is shown the parts of a game in the order of its text. `()` looks at none of them.
///
/// A bad game stops short, and never reaches [`finish`](Self::finish).
///
/// ```
/// use plyforge_movegen::{Move, Position};
/// use plyforge_notation::pgn::{Reader, Visitor};
///
/// struct Captures(usize);
///
/// impl Visitor for Captures {
///     fn play(&mut self, position: &Position, mv: Option<Move>) {
///         self.0 += usize::from(mv.is_some_and(|mv| position.is_capture(mv)));
///     }
/// }
///
/// let (mut reader, mut captures) = (Reader::new(&b"e4 d5 exd5 Qxd5 *"[..]), Captures(0));
/// while reader.visit(&mut captures)?.is_some() {}
/// assert_eq!(captures.0, 2);
/// # Ok::<(), plyforge_notation::pgn::Error>(())
/// ```
#[expect(unused_variables)]
pub trait Visitor {
    /// A visitor that needs neither moves nor comments may say so. The moves are still checked,
    /// but faster, and it is shown only some of them.
    const NEEDS_MOVES: bool = true;

    /// A game begins.
    fn begin(&mut self) {}

    /// A tag, with its escapes undone. If a name comes twice, the last value counts.
    fn tag(&mut self, name: &str, value: &str) {}

    /// The tags are over, and play starts from `position`.
    fn start(&mut self, position: &Position) {}

    /// A legal move, or `None` for a null move, is played in `position`.
    fn play(&mut self, position: &Position, mv: Option<Move>) {}

    /// A numeric annotation glyph, or the number of a symbol such as `!?` or `+-`.
    fn nag(&mut self, nag: u8) {}

    /// A comment, as it stands between its braces.
    fn comment(&mut self, text: &str) {}

    /// A variation opens in `position`, in place of the last move.
    fn enter_variation(&mut self, position: &Position) {}

    /// The innermost variation closes.
    fn leave_variation(&mut self) {}

    /// The game is sound, and ends with this marker or, having none, with this `Result` tag.
    fn finish(&mut self, marker: GameResult) {}
}

impl Visitor for () {
    const NEEDS_MOVES: bool = false;
}
