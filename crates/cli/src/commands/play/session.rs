//! The course of a game: turns, clocks, and what is shown.

mod person;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use plyforge_movegen::{Color, Move};
use plyforge_notation::{Language, san_line};
use plyforge_rules::{Clock, Game, GameError};

use super::keyboard::Keyboard;
use super::machine::{Machine, NoMove};
use super::record::Record;
use crate::exit::{Blame, Failure};
use crate::options::diagram::DiagramArgs;
use crate::report::output::{self, bold};

pub(super) struct Session {
    game: Game,
    clock: Clock,
    /// For each move that was made here and stands, the clocks before it.
    earlier_clocks: Vec<Clock>,
    turn_began: Instant,
    machine: Option<Machine>,
    keyboard: Keyboard,
    record: Record,
    view: View,
}

pub(super) struct View {
    pub(super) diagram: DiagramArgs,
    pub(super) language: Language,
}

/// A turn breaks off the game if the player leaves.
type Turn = Result<ControlFlow<()>, Failure>;

impl Session {
    pub(super) fn new(
        game: Game,
        clock: Clock,
        machine: Option<Machine>,
        record: Record,
        view: View,
    ) -> Self {
        let (earlier_clocks, turn_began, keyboard) = (Vec::new(), Instant::now(), Keyboard::new());
        Self { game, clock, earlier_clocks, turn_began, machine, keyboard, record, view }
    }

    /// Plays until the game ends or the player leaves. Whatever happens, the game is kept.
    pub(super) fn run(mut self) -> Result<(), Failure> {
        let played = self.take_turns();
        let text = self.text();
        let kept = self.record.close(&text);
        self.machine.into_iter().for_each(Machine::quit);
        played.and(kept)
    }

    fn take_turns(&mut self) -> Result<(), Failure> {
        loop {
            let saved = self.record.save(&self.text());
            if let Some(outcome) = self.game.outcome() {
                self.show_board()?;
                return output::line(bold(format_args!("{outcome}. {}", outcome.result)));
            }
            if saved.is_err() {
                output::warn("the game could not be saved; it will be printed if that persists");
            }
            self.turn_began = Instant::now();
            let turn =
                if self.is_machines_turn() { self.machines_turn() } else { self.persons_turn() };
            if turn?.is_break() {
                return output::line("The game is left unfinished.");
            }
        }
    }

    fn machines_turn(&mut self) -> Turn {
        let Some(machine) = &mut self.machine else { return Ok(Continue(())) };
        let color = machine.color;
        match machine.think(&self.game, &self.clock) {
            Ok(mv) => self.answer(mv, color)?,
            Err(NoMove::OutOfTime) => drop(self.game.flag(color).cannot_run()?),
            Err(NoMove::Interrupted) => return Ok(Break(())),
            Err(NoMove::Broken(failure)) => {
                self.game.forfeit(color).cannot_run()?;
                return Err(failure);
            }
        }
        Ok(Continue(()))
    }

    /// The engine takes a draw if it wants one and may have it, and otherwise moves.
    fn answer(&mut self, mv: Move, color: Color) -> Result<(), Failure> {
        if self.game.draw_offer() == Some(!color) {
            self.put_offer_to_machine()?;
        }
        if self.machine.as_ref().is_some_and(Machine::wants_to_claim) {
            let mut claims = self.game.claims().into_iter();
            if let Some(claim) = claims.find(|claim| claim.announced.is_none_or(|own| own == mv)) {
                self.game.claim(claim).cannot_run()?;
            }
        }
        if self.game.outcome().is_none() {
            let written = san_line(self.game.position(), &[mv], self.view.language);
            if self.make(mv, false).cannot_run()? {
                output::line(format_args!("{color} plays {}", bold(written)))?;
            }
        }
        Ok(())
    }

    fn put_offer_to_machine(&mut self) -> Result<(), Failure> {
        let Some(machine) = &self.machine else { return Ok(()) };
        if machine.wants_draw(&self.game) && self.game.accept_draw(machine.color).is_ok() {
            return Ok(());
        }
        self.game.decline_draw(machine.color).cannot_run()?;
        output::line(format_args!("{} declines the draw.", machine.color))
    }

    /// Makes a move and presses the clock. Returns whether it was in time.
    fn make(&mut self, mv: Move, offers_draw: bool) -> Result<bool, GameError> {
        let (mover, mut clock) = (self.mover(), self.clock.clone());
        if clock.press(mover, self.turn_began.elapsed()).is_err() {
            return self.game.flag(mover).map(|_| false);
        }
        if offers_draw { self.game.play_and_offer_draw(mv) } else { self.game.play(mv) }?;
        self.earlier_clocks.push(std::mem::replace(&mut self.clock, clock));
        Ok(true)
    }

    fn mover(&self) -> Color {
        self.game.position().side_to_move()
    }

    fn is_machines_turn(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.color == self.mover())
    }

    fn show_board(&self) -> Result<(), Failure> {
        let viewpoint = self.machine.as_ref().map_or(Color::White, |machine| !machine.color);
        output::line(format_args!("\n{}\n", self.view.diagram.draw(&self.game, viewpoint)))
    }

    fn text(&self) -> String {
        let clocks_after = self.earlier_clocks.iter().chain([&self.clock]).skip(1);
        let before = &self.game.positions()[self.game.moves().len() - self.earlier_clocks.len()..];
        let readings = clocks_after
            .zip(before)
            .map(|(clock, position)| clock.remaining(position.side_to_move()));
        self.record.text(&self.game, &readings.collect::<Vec<Option<Duration>>>())
    }
}
