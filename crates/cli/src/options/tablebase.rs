//! `--tb`, and what the tables say of a position.

use std::ffi::OsString;

use plyforge_movegen::{Move, Position};
use plyforge_notation::{Language, San};
use plyforge_tablebase::{Error, Probe, Tablebase, Wdl};
use serde_json::{Value, json};

use crate::exit::{Blame, Failure};
use crate::report::output;

#[derive(Debug, clap::Args)]
pub(crate) struct TablebaseArgs {
    /// Look the position up in the Syzygy tables of these folders, which are parted as in PATH
    #[arg(long, value_name = "PATH")]
    pub(crate) tb: Option<OsString>,
}

/// A position that the tables hold.
pub(crate) struct Lookup {
    position: Position,
    probe: Probe,
    best_move: Option<Move>,
}

impl TablebaseArgs {
    /// A damaged table is an error; if the answer is only lacking, a note says why.
    pub(crate) fn look_up(&self, position: &Position) -> Result<Option<Lookup>, Failure> {
        let Some(folders) = &self.tb else { return Ok(None) };
        let look_up = || -> Result<_, Error> {
            let tablebase = Tablebase::open(folders)?;
            let probe = tablebase.probe(position)?;
            let best_move = tablebase.ranked_moves(position)?.first().map(|best| best.mv);
            Ok(Some(Lookup { position: *position, probe, best_move }))
        };
        match look_up() {
            Err(error) if error.is_gap() => {
                output::note(format_args!("--tb: {error}"));
                Ok(None)
            }
            looked_up => looked_up.bad_input(),
        }
    }
}

impl Lookup {
    pub(crate) fn json(&self) -> Value {
        json!({
            "wdl": self.probe.wdl.name(),
            "dtz": self.probe.dtz,
            "borderline": self.probe.is_borderline,
            "best_move": self.best_move.map(|mv| self.position.uci(mv).to_string()),
        })
    }

    pub(crate) fn text(&self, language: Language) -> String {
        let (Probe { wdl, dtz, is_borderline, .. }, mover) =
            (self.probe, self.position.side_to_move());
        let winner = if wdl > Wdl::Draw { mover } else { !mover };
        let result = match wdl {
            Wdl::Draw => "a draw".to_owned(),
            _ if is_borderline => format!("{winner} wins, or misses the 50-move rule by a ply"),
            Wdl::Win | Wdl::Loss => format!("{winner} wins"),
            Wdl::CursedWin | Wdl::BlessedLoss => {
                format!("a draw; but for the 50-move rule, {winner} would win")
            }
        };
        let best = self.best_move.map(|mv| San::new(&self.position, mv).language(language));
        let best = best.map_or(String::new(), |san| format!(", best move {san}"));
        format!("{result} (DTZ {dtz}{best})")
    }
}
