//! A person's turn.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use plyforge_movegen::{Color, Move};
use plyforge_notation::{MoveErrorKind, San, read_moves};
use plyforge_rules::Reason;

use super::{Session, Turn};
use crate::commands::play::keyboard::Typed;
use crate::commands::play::request::{HELP, Request};
use crate::exit::{Blame, Failure};
use crate::report::output::{self, bold, caution};

impl Session {
    /// Takes requests until one changes the board or ends the game.
    pub(super) fn persons_turn(&mut self) -> Turn {
        self.show_board()?;
        self.show_notices()?;
        let (mover, plies) = (self.mover(), self.game.moves().len());
        let deadline =
            self.clock.time_to_flag(mover).and_then(|time| self.turn_began.checked_add(time));
        while self.game.outcome().is_none() && self.game.moves().len() == plies {
            match self.keyboard.ask(&self.prompt(), deadline)? {
                Typed::Line(line) if Request::read(&line) == Request::Quit => return Ok(Break(())),
                Typed::Line(line) => self.obey(Request::read(&line))?,
                Typed::TooLate => drop(self.game.flag(mover).cannot_run()?),
                Typed::Left => return Ok(Break(())),
            }
        }
        Ok(Continue(()))
    }

    fn obey(&mut self, request: Request<'_>) -> Result<(), Failure> {
        if let Err(refusal) = self.change_game(request) {
            return output::line(caution(output::safe(&refusal.to_string())));
        }
        match request {
            Request::Draw if self.game.outcome().is_some() => Ok(()),
            Request::Draw if self.machine.is_some() => self.put_offer_to_machine(),
            Request::Draw => output::line("The offer stands. Make your move."),
            Request::Moves => output::line(self.legal_moves()),
            Request::Help => output::line(HELP),
            Request::Board | Request::Flip => {
                self.view.diagram.flip ^= request == Request::Flip;
                self.show_board()
            }
            _ => Ok(()),
        }
    }

    /// A refusal changes nothing.
    fn change_game(&mut self, request: Request<'_>) -> Result<()> {
        let mover = self.mover();
        let is_offered = self.game.draw_offer() == Some(!mover);
        match request {
            Request::Move { text, offers_draw } => drop(self.make(self.read(text)?, offers_draw)?),
            Request::Draw if !is_offered => self.game.offer_draw(mover)?,
            Request::Draw | Request::Accept => drop(self.game.accept_draw(mover)?),
            Request::Decline => self.game.decline_draw(mover)?,
            Request::Claim(text) => self.claim(text.map(|text| self.read(text)).transpose()?)?,
            Request::Undo => self.take_back()?,
            Request::Resign => drop(self.game.resign(mover)?),
            _ => {}
        }
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Move> {
        match read_moves(self.game.position(), text, self.view.language).as_deref() {
            Ok(&[mv]) => Ok(mv),
            Ok(_) => Err(anyhow!("type one move at a time, or `help`")),
            Err(error) if error.kind() == MoveErrorKind::Unreadable => {
                Err(anyhow!("{error}; `help` lists the commands"))
            }
            Err(error) => Err(anyhow!("{error}")),
        }
    }

    fn claim(&mut self, announced: Option<Move>) -> Result<()> {
        let mut claims = self.game.claims().into_iter();
        let claim = claims.find(|claim| claim.announced.is_none() || claim.announced == announced);
        self.game.claim(claim.context("there are no grounds to claim a draw")?)?;
        Ok(())
    }

    /// Against an engine, its reply goes too. The clocks go back with the moves.
    fn take_back(&mut self) -> Result<()> {
        let plies = if self.machine.is_some() { 2 } else { 1 };
        ensure!(self.earlier_clocks.len() >= plies, "there is no move to take back");
        for clock in self.earlier_clocks.drain(self.earlier_clocks.len() - plies..).rev() {
            self.game.undo();
            self.clock = clock;
        }
        self.machine.iter_mut().for_each(|machine| machine.forget());
        Ok(())
    }

    fn show_notices(&self) -> Result<(), Failure> {
        if self.game.position().is_check() {
            output::line(format_args!("{} is in check.", self.mover()))?;
        }
        if let Some(color) = self.game.draw_offer() {
            output::line(format_args!("{color} offers a draw: `accept`, or move to decline."))?;
        }
        if let Some(grounds) = self.game.claimable().map(Reason::from) {
            output::line(format_args!("You may `claim` a draw by {grounds}."))?;
        }
        Ok(())
    }

    fn prompt(&self) -> String {
        let (mover, number) = (self.mover(), self.game.position().fullmove_number());
        let face = |color| {
            let running = self.turn_began.elapsed().saturating_sub(self.clock.delay(color));
            let used = if color == mover { running } else { Duration::ZERO };
            Some(format!(
                "{color} {}  ",
                clock_face(self.clock.remaining(color)?.saturating_sub(used))
            ))
        };
        let clocks: String = Color::ALL.into_iter().filter_map(face).collect();
        format!("{clocks}{} ", bold(format_args!("{mover}'s move {number}>")))
    }

    fn legal_moves(&self) -> String {
        let position = self.game.position();
        let write = |mv| San::new(position, mv).language(self.view.language).to_string();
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
