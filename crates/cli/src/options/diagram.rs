//! How a board is shown in a terminal.

use plyforge_movegen::Color;
use plyforge_notation::TextDiagram;
use plyforge_rules::Game;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct DiagramArgs {
    /// Draw the pieces as letters
    #[arg(long)]
    ascii: bool,

    /// Show the board from the other side
    #[arg(long)]
    pub(crate) flip: bool,
}

impl DiagramArgs {
    /// The side to show at the bottom, if that would be `usual` but for `--flip`.
    pub(crate) fn viewpoint(self, usual: Color) -> Color {
        if self.flip { !usual } else { usual }
    }

    /// The board of a game, with the last move marked.
    pub(crate) fn draw(self, game: &Game, usual: Color) -> TextDiagram {
        let diagram = TextDiagram::new(game.position()).viewpoint(self.viewpoint(usual));
        let diagram = diagram.ascii(self.ascii).color(!self.ascii && console::colors_enabled());
        let last = game.moves().last().map(|&mv| game.position().uci(mv));
        last.map_or(diagram, |mv| diagram.mark(mv.from).mark(mv.to))
    }
}
