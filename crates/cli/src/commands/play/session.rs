//! The dialogue of a game: prompts, boards and notices.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::Context;
use plyforge_games::{Action, CasualGame, GameFile, Refusal};
use plyforge_movegen::Color;
use plyforge_notation::{Language, San, san_line};
use plyforge_rules::Reason;
use plyforge_uci::ErrorKind;

use super::keyboard::{HELP, Keyboard, Request, Typed};
use crate::exit::{Blame, Failure};
use crate::options::diagram::DiagramArgs;
use crate::options::engine;
use crate::report::output::{self, bold, caution, safe};

pub(super) struct Session {
    pub(super) casual: CasualGame,
    pub(super) tags: [(&'static str, String); 4],
    pub(super) file: Option<GameFile>,
    pub(super) keyboard: Keyboard,
    pub(super) diagram: DiagramArgs,
    pub(super) language: Language,
}

/// A turn breaks off the game if the player leaves.
type Turn = Result<ControlFlow<()>, Failure>;

impl Session {
    /// Plays until the game ends or the player leaves. Whatever happens, the game is kept: it is
    /// printed if it has nowhere else to go.
    pub(super) fn run(mut self) -> Result<(), Failure> {
        let played = self.take_turns();
        let saved = self.save();
        match &self.file {
            Some(file) if saved.is_ok() => {
                let path = file.path().to_string_lossy();
                output::report(format_args!("The game is saved in {}.\n", safe(&path)))?;
            }
            _ => output::report(format_args!("\n{}", self.pgn()))?,
        }
        played.and(saved)
    }

    fn take_turns(&mut self) -> Result<(), Failure> {
        loop {
            if let Some(outcome) = self.casual.game().outcome() {
                self.show_board()?;
                return output::line(bold(format_args!("{outcome}. {}", outcome.result)));
            }
            if self.file.as_ref().is_some_and(GameFile::is_rewritable) && self.save().is_err() {
                output::warn("the game could not be saved; it will be printed if that persists");
            }
            let deadline = self.casual.begin_turn();
            let is_engines = self.casual.engine_color() == Some(self.casual.mover());
            let turn = if is_engines { self.engines_turn() } else { self.persons_turn(deadline) };
            if turn?.is_break() {
                return output::line("The game is left unfinished.");
            }
        }
    }

    fn engines_turn(&mut self) -> Turn {
        let (color, position) = (self.casual.mover(), *self.casual.game().position());
        let turn = match self.casual.engine_turn() {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted) => return Ok(Break(())),
            turn => turn.map_err(engine::failure)?,
        };
        if turn.declined_draw {
            output::line(format_args!("{color} declines the draw."))?;
        }
        if let Some(mv) = turn.played {
            let written = san_line(&position, &[mv], self.language);
            output::line(format_args!("{color} plays {}", bold(written)))?;
        }
        Ok(Continue(()))
    }

    /// Takes requests until one changes the board or ends the game.
    fn persons_turn(&mut self, deadline: Option<Instant>) -> Turn {
        self.show_board()?;
        self.show_notices()?;
        let plies = self.casual.game().moves().len();
        while self.casual.game().outcome().is_none() && self.casual.game().moves().len() == plies {
            match self.keyboard.ask(&self.prompt(), deadline)? {
                Typed::Line(line) => match Request::read(&line) {
                    Request::Act(action) => self.act(action)?,
                    Request::Moves => output::line(self.legal_moves())?,
                    Request::Board => self.show_board()?,
                    Request::Flip => {
                        self.diagram.flip ^= true;
                        self.show_board()?;
                    }
                    Request::Help => output::line(HELP)?,
                    Request::Quit => return Ok(Break(())),
                    Request::Nothing => {}
                },
                Typed::TooLate => self.casual.flag(),
                Typed::Left => return Ok(Break(())),
            }
        }
        Ok(Continue(()))
    }

    fn act(&mut self, action: Action<'_>) -> Result<(), Failure> {
        if let Err(refusal) = self.casual.act(action, self.language) {
            let is_lost = matches!(refusal, Refusal::Unreadable(_) | Refusal::NotOneMove);
            let hint = if is_lost { "; `help` lists the commands" } else { "" };
            return output::line(caution(safe(&format!("{refusal}{hint}"))));
        }
        match self.casual.engine_color() {
            _ if action != Action::Draw || self.casual.game().outcome().is_some() => Ok(()),
            Some(color) => output::line(format_args!("{color} declines the draw.")),
            None => output::line("The offer stands. Make your move."),
        }
    }

    fn save(&mut self) -> Result<(), Failure> {
        let text = self.pgn();
        let Some(file) = &mut self.file else { return Ok(()) };
        let saved = file.save(&text);
        saved.with_context(|| format!("cannot write {}", file.path().display())).cannot_run()
    }

    fn pgn(&self) -> String {
        let mut record = self.casual.to_pgn();
        self.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
        record.to_string()
    }

    fn show_board(&self) -> Result<(), Failure> {
        let viewpoint = !self.casual.engine_color().unwrap_or(Color::Black);
        output::line(format_args!("\n{}\n", self.diagram.draw(self.casual.game(), viewpoint)))
    }

    fn show_notices(&self) -> Result<(), Failure> {
        if self.casual.game().position().is_check() {
            output::line(format_args!("{} is in check.", self.casual.mover()))?;
        }
        if let Some(color) = self.casual.game().draw_offer() {
            output::line(format_args!("{color} offers a draw: `accept`, or move to decline."))?;
        }
        if let Some(grounds) = self.casual.game().claimable().map(Reason::from) {
            output::line(format_args!("You may `claim` a draw by {grounds}."))?;
        }
        Ok(())
    }

    fn prompt(&self) -> String {
        let (mover, number) =
            (self.casual.mover(), self.casual.game().position().fullmove_number());
        let face = |color| Some(format!("{color} {}  ", clock_face(self.casual.time_left(color)?)));
        let clocks: String = Color::ALL.into_iter().filter_map(face).collect();
        format!("{clocks}{} ", bold(format_args!("{mover}'s move {number}>")))
    }

    fn legal_moves(&self) -> String {
        let position = self.casual.game().position();
        let write = |mv| San::new(position, mv).language(self.language).to_string();
        let mut moves: Vec<_> = position.legal_moves().into_iter().map(write).collect();
        moves.sort();
        moves.chunks(12).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
    }
}

/// A part of a second counts as a whole one, so that zero means that the flag is down.
fn clock_face(time: Duration) -> String {
    match time.as_millis().div_ceil(1000) {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
