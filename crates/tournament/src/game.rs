//! Refereeing one game.

use std::fmt::Write;
use std::time::Duration;

use jiff::Zoned;
use plyforge_movegen::{Color, Move};
use plyforge_notation::Epd;
use plyforge_rules::{Clock, Game, GameResult};
use plyforge_system::OneCore;
use plyforge_uci::protocol::{Command, Go};
use plyforge_uci::{Error, ErrorKind, printable};

use crate::adjudication::Adjudicator;
use crate::seat::Seat;
use crate::thought::Thought;
use crate::transcript::Transcript;
use crate::{BadPv, Ending, Fault, Fixture, Plan, Record, Summary};

/// Plays a game, and says which side's engine, if any, is not fit to play another. An error is no
/// fault of either engine, and leaves the game without a result.
pub(crate) fn play<'a>(
    plan: &'a Plan,
    fixture: Fixture,
    seats: &mut [Seat<'a>; 2],
) -> Result<(Record, Option<Color>), Error> {
    let began = Zoned::now();
    let mut referee = Referee::new(plan, fixture, seats);
    let end = referee.play_to_end()?;
    let unfit = end.offence.as_ref().filter(|offence| !offence.is_fit).map(|offence| offence.side);
    Ok((referee.into_record(fixture, end, began), unfit))
}

struct Referee<'s, 'a> {
    plan: &'a Plan,
    seats: &'s mut [Seat<'a>; 2],
    game: Game,
    /// A clock for each side, since their margins may differ.
    clocks: [Clock; 2],
    adjudicator: Adjudicator,
    /// The `position` command, which grows by a move at a time.
    command: String,
    /// For each search, the length of `command` and the `go` that went with it.
    searches: Vec<(Color, usize, Go)>,
    /// One for each move after the opening.
    thoughts: Vec<Thought>,
    bad_pvs: Vec<BadPv>,
}

struct End {
    result: GameResult,
    ending: Ending,
    offence: Option<Offence>,
}

struct Offence {
    side: Color,
    description: String,
    overrun: Duration,
    is_fit: bool,
}

impl<'s, 'a> Referee<'s, 'a> {
    fn new(plan: &'a Plan, fixture: Fixture, seats: &'s mut [Seat<'a>; 2]) -> Self {
        let opening = plan.openings.of_round(fixture.round);
        let clocks = Color::ALL.map(|side| {
            let limits = &seats[side.index()].player().limits;
            let mut clock = Clock::new(limits.time.clone()).with_margin(limits.margin);
            // The first move has its increment too, as in fastchess, so `0+1` can be played.
            clock.add_time(side, clock.increment(side));
            clock
        });
        let mut referee = Self {
            plan,
            seats,
            game: Game::new(*opening.start()),
            clocks,
            adjudicator: Adjudicator::new(plan.adjudication),
            command: Command::position(opening.start(), []).to_string(),
            searches: Vec::new(),
            thoughts: Vec::new(),
            bad_pvs: Vec::new(),
        };
        opening.moves().iter().for_each(|&mv| referee.make(mv));
        referee
    }

    fn play_to_end(&mut self) -> Result<End, Error> {
        for step in [Seat::announce_game, Seat::await_ready] {
            for side in Color::ALL {
                if let Err(error) = step(&mut self.seats[side.index()]) {
                    return forfeit(side, error);
                }
            }
        }
        let _core = share_a_core(self.seats);
        let mut verdict = Ending::on_the_board(&self.game);
        loop {
            if let Some((result, ending)) = verdict {
                return Ok(End { result, ending, offence: None });
            }
            if let Some(end) = self.take_turn()? {
                return Ok(end);
            }
            let score = self.thoughts.last().and_then(|thought| thought.score);
            let adjudicated = self.adjudicator.observe(self.game.position(), score);
            let adjudicated = adjudicated.filter(|_| self.game.outcome().is_none());
            verdict = Ending::on_the_board(&self.game).or(adjudicated);
        }
    }

    /// Has the side to move make its move, unless it loses the game by trying.
    fn take_turn(&mut self) -> Result<Option<End>, Error> {
        let position = *self.game.position();
        let side = position.side_to_move();
        let (go, mut thought) = (self.go(side), Thought::default());
        let (seat, clock) = (&mut self.seats[side.index()], &mut self.clocks[side.index()]);
        let time_to_flag = clock.time_to_flag(side);
        let answer = seat.search((&self.command, &position), &go, time_to_flag, &mut thought);
        let pressed = clock.press(side, thought.elapsed);
        thought.time_left = clock.remaining(side).unwrap_or_default();
        self.searches.push((side, self.command.len(), go));

        let player = seat.index;
        if let Some((problem, info)) = thought.bad_pv.take()
            && self.bad_pvs.iter().all(|earlier| earlier.player != player)
        {
            self.bad_pvs.push(BadPv { player, problem, info, fen: position.to_string() });
        }
        let text = match (answer, pressed) {
            (Ok(text), Ok(())) => text,
            (Ok(_), Err(fall)) => return Ok(Some(self.flag(side, fall.overrun, false))),
            (Err(error), Err(fall)) if matches!(error.kind(), ErrorKind::Timeout) => {
                return Ok(Some(self.flag(side, fall.overrun, true)));
            }
            (Err(error), _) => return forfeit(side, error).map(Some),
        };
        let Some(mv) = text.parse().ok().and_then(|uci| position.find_uci(uci)) else {
            let description =
                format!("its move {} cannot be played in {position}", printable(&text));
            return Ok(Some(End::loss(side, Ending::IllegalMove, description, !self.plan.recover)));
        };
        self.make(mv);
        self.thoughts.push(thought);
        Ok(None)
    }

    fn go(&self, mover: Color) -> Go {
        let (limits, mut go) = (&self.seats[mover.index()].player().limits, Go::default());
        (go.nodes, go.depth, go.move_time) = (limits.nodes, limits.depth, limits.time.move_time());
        if limits.is_timed() && go.move_time.is_none() {
            for (side, clock) in Color::ALL.into_iter().zip(&self.clocks) {
                // To some engines, no time means no limit.
                let time = clock.remaining(side).map(|time| time.max(Duration::from_millis(1)));
                go.time[side.index()] = time;
                go.increment[side.index()] = Some(clock.increment(side)).filter(|t| !t.is_zero());
            }
            go.moves_to_go = self.clocks[mover.index()].moves_to_go(mover);
        }
        go
    }

    fn make(&mut self, mv: Move) {
        let lead = if self.game.moves().is_empty() { " moves " } else { " " };
        let _ = write!(self.command, "{lead}{}", self.game.position().uci(mv));
        self.game.play_on(mv).expect("moves are checked when they are read");
    }

    fn flag(&mut self, side: Color, overrun: Duration, is_searching: bool) -> End {
        let is_fit = !is_searching || self.seats[side.index()].stop_search();
        let aftermath = if is_fit { "" } else { ", and did not obey `stop`" };
        let description = format!("it overran its clock by {} ms{aftermath}", overrun.as_millis());
        // The rules refuse a flag only in a position that is dead already.
        let result = self.game.flag(side).map_or(GameResult::Draw, |outcome| outcome.result);
        let offence = Some(Offence { side, description, overrun, is_fit });
        End { result, ending: Ending::Timeout, offence }
    }

    fn into_record(self, fixture: Fixture, end: End, began: Zoned) -> Record {
        let End { result, ending, offence } = end;
        let reason = match &offence {
            Some(offence) => ending.announce(result, offence.side, offence.overrun),
            None => {
                ending.announce(result, result.winner().unwrap_or(Color::White), Duration::ZERO)
            }
        };
        let summary =
            Summary { game: fixture.game, result, ending, plies: self.thoughts.len() as u32 };
        let transcript = Transcript {
            fixture,
            summary,
            reason: &reason,
            seats: self.seats,
            game: &self.game,
            thoughts: &self.thoughts,
            began,
        };
        let pgn = self.plan.pgn.as_ref().map(|style| transcript.to_pgn(style));
        let epd = self.plan.epd.then(|| format!("{}\n", Epd::new(*self.game.position())));
        let fault = offence.map(|Offence { side, description, .. }| Fault {
            player: fixture.players[side.index()],
            description,
            replay: self.replay(side),
        });
        Record { summary, reason, pgn, epd, fault, bad_pvs: self.bad_pvs }
    }

    /// All that one side's engine was told, from its start but for earlier games.
    fn replay(&self, side: Color) -> String {
        let settings = self.seats[side.index()].settings.iter();
        let mut lines = vec![Command::Uci.to_string()];
        lines.extend(settings.map(|(name, value)| Command::set_option(name, value).to_string()));
        lines.extend([Command::NewGame, Command::IsReady].map(|command| command.to_string()));
        for (_, length, go) in self.searches.iter().filter(|search| search.0 == side) {
            lines.extend([self.command[..*length].to_owned(), go.to_string()]);
        }
        lines.join("\n") + "\n"
    }
}

impl End {
    fn loss(side: Color, ending: Ending, description: String, is_fit: bool) -> Self {
        let offence = Some(Offence { side, description, overrun: Duration::ZERO, is_fit });
        Self { result: GameResult::win_for(!side), ending, offence }
    }
}

/// Only one of the engines and the referee works at a time, and waking a process on another core
/// costs more than all else that a referee does. The core is chosen afresh for each game, just
/// after a wait, when the kernel has put this thread on an idle one.
fn share_a_core(seats: &[Seat<'_>; 2]) -> Option<OneCore> {
    let core = seats.iter().all(Seat::is_quick).then(OneCore::current)??;
    Some(core.take_turns_with(&seats.each_ref().map(|seat| seat.engine.id())))
}

/// The loss that an engine's error brings, unless the error is not its fault.
fn forfeit(side: Color, error: Error) -> Result<End, Error> {
    let ending = match error.kind() {
        ErrorKind::Exited(_) | ErrorKind::Io(_) => Ending::Crash,
        ErrorKind::Timeout => Ending::Hang,
        ErrorKind::Flood(_) => Ending::Flood,
        _ => return Err(error),
    };
    Ok(End::loss(side, ending, error.to_string(), false))
}
