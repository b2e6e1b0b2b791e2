//! The lines that ask a program for a count.

use std::fmt::Display;
use std::time::Duration;

use plyforge_movegen::UciMove;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::query::Query;

/// How a generator is spoken to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// A UCI, xboard or console engine with a perft command.
    Engine(Overrides),
    /// perftree's: a process for each count, run as `CMD DEPTH FEN [MOVES]`.
    Script,
    /// One process, which reads a FEN a line and prints that position's moves on a line.
    Lines,
}

/// What need not be detected about an engine. The default is to detect everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Overrides {
    /// The command that counts. The depth replaces `{depth}`, or else follows it. It may also
    /// take `{fen}` and `{moves}`.
    pub command: Option<String>,
    /// The command that sets up a position. The FEN replaces `{fen}`, or else follows it. It may
    /// also take `{moves}`.
    pub position_command: Option<String>,
    /// Lines to send once, after the handshake.
    pub init: Vec<String>,
    /// The words that stand before the total.
    pub total_label: Option<String>,
    /// Whether to pass over the counts of single moves.
    pub totals_only: bool,
    /// Whether to send it neither `uci` nor `xboard`.
    pub no_handshake: bool,
    /// Whether to send it no moves.
    pub no_moves: bool,
    /// The wait for an answer, in place of the launch's.
    pub timeout: Option<Duration>,
}

/// How a conversation begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Greeting {
    Uci,
    Xboard {
        has_ping: bool,
    },
    /// With no greeting, as a person would at its prompt.
    #[default]
    Console,
}

/// How the moves that follow a FEN are sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum MoveForm {
    /// Never: the position that they lead to is set up.
    #[default]
    Unsent,
    /// In one piece: for `{moves}`, after the word `moves`, or as one argument of a script.
    Together,
    /// Each as an argument of a script.
    Arguments,
    /// Each on a line, after these words.
    Lines(&'static str),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Dialect {
    pub(super) greeting: Greeting,
    /// The line that sets up `{fen}`, unless the command takes that.
    pub(super) position: Option<String>,
    /// The line that counts to `{depth}`.
    pub(super) command: String,
    pub(super) moves: MoveForm,
    /// Whether a new game is announced before every position.
    pub(super) renews: bool,
    /// Whether an answer stays in its buffer until it has something else to say.
    pub(super) needs_nudge: bool,
    /// Whether it prints its counts on standard error.
    pub(super) uses_stderr: bool,
    /// Whether castling is sent as king takes rook in standard chess too.
    pub(super) king_takes_rook: bool,
    /// Whether Chess960's rights are sent as `KQkq` where that is clear, and not as files.
    pub(super) x_fen: bool,
    pub(super) layout: Layout,
}

impl Default for Protocol {
    fn default() -> Self {
        Self::Engine(Overrides::default())
    }
}

impl Greeting {
    /// A line that gets a known answer once all before it has been read.
    pub(super) fn ping(self) -> Option<&'static str> {
        match self {
            Self::Uci => Some("isready"),
            Self::Xboard { has_ping: true } => Some("ping 1"),
            _ => None,
        }
    }

    /// What stands before the answer to a ping, if `line` ends with that: a prompt, or the
    /// beginning of a line that it has cut into.
    pub(super) fn before_pong(self, line: &str) -> Option<&str> {
        line.strip_suffix(if self == Self::Uci { "readyok" } else { "pong 1" })
    }

    pub(super) fn new_game(self) -> &'static [&'static str] {
        match self {
            Self::Uci => &["ucinewgame"],
            Self::Xboard { .. } => &["new", "force"],
            Self::Console => &[],
        }
    }
}

impl Dialect {
    /// With no `position` command, the FEN goes into the one that counts.
    pub(super) fn new(greeting: Greeting, position: Option<&str>, command: &str) -> Self {
        let with = |template: &str, slot: &str| match template.contains(slot) {
            true => template.to_owned(),
            false => format!("{template} {slot}"),
        };
        let command = with(command, "{depth}");
        Self {
            greeting,
            command: if position.is_some() { command } else { with(&command, "{fen}") },
            position: position.map(|position| with(position, "{fen}")),
            ..Self::default()
        }
    }

    /// Whether the user has said where the moves go.
    pub(super) fn has_slot_for_moves(&self) -> bool {
        self.position.iter().chain([&self.command]).any(|template| template.contains("{moves}"))
    }

    /// The lines that set up the position of `query` and one `more` move, and the one that counts.
    pub(super) fn lines(&self, query: &Query, more: Option<UciMove>) -> (Vec<String>, String) {
        let (mut fen, moves) = self.fen_and_moves(query, more);
        let together = if self.moves == MoveForm::Together { moves.join(" ") } else { "".into() };
        if !together.is_empty() && !self.has_slot_for_moves() {
            fen = format!("{fen} moves {together}");
        }
        let fill = |template: &String| fill(template, query.depth, &fen, &together);
        let new_game = if self.renews { self.greeting.new_game() } else { &[] };
        let mut set_up: Vec<_> = new_game.iter().map(|&line| line.to_owned()).collect();
        set_up.extend(self.position.as_ref().map(fill));
        if let MoveForm::Lines(prefix) = self.moves
            && !moves.is_empty()
        {
            // Or it would answer the first move with one of its own.
            set_up.push("force".to_owned());
            set_up.extend(moves.iter().map(|mv| format!("{prefix}{mv}")));
        }
        (set_up, fill(&self.command))
    }

    /// What follows a script's own arguments.
    pub(super) fn arguments(&self, query: &Query, more: Option<UciMove>) -> Vec<String> {
        let (fen, mut moves) = self.fen_and_moves(query, more);
        if self.moves == MoveForm::Together && !moves.is_empty() {
            moves = vec![moves.join(" ")];
        }
        [query.depth.to_string(), fen].into_iter().chain(moves).collect()
    }

    /// `go perft N`, with whatever else departs from UCI.
    pub(super) fn outline(&self) -> String {
        let is_usual = |line: &String| self.greeting == Greeting::Uci && line == "position fen FEN";
        let spell = |template: &String| fill(template, "N", "FEN", "MOVES");
        let position = self.position.as_ref().map(spell).filter(|line| !is_usual(line));
        position.into_iter().chain([spell(&self.command)]).collect::<Vec<_>>().join(", ")
    }

    fn fen_and_moves(&self, query: &Query, more: Option<UciMove>) -> (String, Vec<String>) {
        let is_chess960 = query.start.is_chess960();
        let (start, moves) = match self.moves {
            MoveForm::Unsent => (query.end(), &[][..]),
            _ => (query.start, &query.moves[..]),
        };
        let fen = start.fen().every_double_step(true).file_letters(is_chess960 && !self.x_fen);
        let moves = moves.iter().map(|mv| mv.to_uci(self.king_takes_rook || is_chess960));
        (fen.to_string(), moves.chain(more).map(|mv| mv.to_string()).collect())
    }
}

/// With no moves, the word that would announce them goes too.
fn fill(template: &str, depth: impl Display, fen: &str, moves: &str) -> String {
    let line = match moves {
        "" => template.replace(" moves {moves}", "").replace(" {moves}", ""),
        _ => template.to_owned(),
    };
    line.replace("{depth}", &depth.to_string()).replace("{fen}", fen).replace("{moves}", moves)
}

#[cfg(test)]
mod tests {
    use plyforge_movegen::Position;

    use super::*;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

    fn lines(position: Option<&str>, command: &str, form: MoveForm, moves: &[&str]) -> String {
        let dialect = Dialect { moves: form, ..Dialect::new(Greeting::Uci, position, command) };
        let moves = moves.iter().map(|mv| mv.parse().unwrap());
        let (set_up, count) =
            dialect.lines(&Query::replay(Position::START, moves, 3).unwrap(), None);
        [set_up, vec![count]].concat().join("; ").replace(START, "START")
    }

    #[test]
    fn the_fen_and_the_moves_go_where_the_engine_wants_them() {
        use MoveForm::*;
        let (uci, line) = (Some("position fen"), &["g1f3", "g8f6"]);
        assert_eq!(lines(uci, "perft", Together, &[]), "position fen START; perft 3");
        assert_eq!(
            lines(uci, "perft {depth} div", Together, line),
            "position fen START moves g1f3 g8f6; perft 3 div"
        );
        let all_in_one = "split {fen} moves {moves} depth {depth}";
        assert_eq!(lines(None, all_in_one, Together, line), "split START moves g1f3 g8f6 depth 3");
        assert_eq!(lines(None, all_in_one, Together, &[]), "split START depth 3");
        assert_eq!(
            lines(Some("setboard"), "perft", Lines("usermove "), line),
            "setboard START; force; usermove g1f3; usermove g8f6; perft 3"
        );
        assert_eq!(
            lines(None, "perft", Unsent, line),
            "perft 3 rnbqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2"
        );
    }
}
