//! Refereeing one game, and what is kept of it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use jiff::Zoned;
use plyforge_movegen::{Color, Move, UciMove};
use plyforge_notation::Epd;
use plyforge_rules::{Clock, Game, GameResult};
use plyforge_system::OneCore;
use plyforge_tablebase::Tablebase;
use plyforge_uci::protocol::Command;
use plyforge_uci::{Clocks, Error, ErrorKind, Limits, Root};
use serde::{Deserialize, Serialize};

use crate::adjudication::Adjudicator;
use crate::pgn::PlayedGame;
use crate::player::Player;
use crate::search_info::SearchInfo;
use crate::{Ending, Fixture, MatchConfig, Openings};

/// All that the standings need to know of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its number in the schedule.
    pub game: u64,
    /// Who won.
    #[serde(with = "ResultText")]
    pub result: GameResult,
    /// What ended it.
    pub ending: Ending,
    /// The moves that the engines made.
    pub plies: u32,
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its result.
    pub summary: GameSummary,
    /// Why it ended, as in `White mates`.
    pub reason: String,
    /// Its moves, if the match has a file for them.
    pub pgn: Option<String>,
    /// Its last position, if the match has a file for it.
    pub epd: Option<String>,
    /// What an engine did wrong, if that ended it.
    pub fault: Option<Fault>,
    /// Each engine's first bad line.
    #[serde(alias = "bad_pvs")]
    pub bad_lines: Vec<BadLine>,
    /// If it is to be shown, the mean by which White's and Black's searches outlasted the times that
    /// they reported.
    #[serde(skip)]
    pub latency: Option<[Duration; 2]>,
    /// Equal for games with the same players and moves, within one run.
    #[serde(skip)]
    pub(crate) digest: u64,
    /// Which table it lacked for a ruling, if any.
    #[serde(skip)]
    pub missing_table: Option<String>,
}

/// An engine's loss of a game away from the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The index of the engine.
    pub player: usize,
    /// What it did, and the last that was heard from it.
    pub description: String,
    /// The UCI commands that bring a new process to the same point.
    pub replay: String,
    /// The move that it gave, if that was the fault.
    #[serde(default)]
    pub illegal_move: Option<String>,
}

/// A line that is wrong and loses no game: a principal variation that cannot be played or does not
/// bear out its mate score, or a `bestmove` that answers nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BadLine {
    /// The index of the engine.
    pub player: usize,
    /// What is wrong, as in `Illegal PV move - move e2e5`.
    pub problem: String,
    /// The line.
    #[serde(alias = "info")]
    pub line: String,
    /// The position that it searched.
    pub fen: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "GameResult")]
enum ResultText {
    #[serde(rename = "1-0")]
    WhiteWins,
    #[serde(rename = "0-1")]
    BlackWins,
    #[serde(rename = "1/2-1/2")]
    Draw,
    #[serde(rename = "0-0")]
    BothLose,
}

struct Referee<'a> {
    config: &'a MatchConfig,
    fixture: Fixture,
    openings: &'a Openings,
    players: &'a mut [Player; 2],
    game: Game,
    root: Root,
    /// A clock for each side, since their margins may differ.
    clocks: [Clock; 2],
    adjudicator: Adjudicator,
    /// For each search, the length of the root's command and the limits that went with it.
    searches: Vec<(Color, usize, Limits)>,
    /// One for each move after the opening.
    infos: Vec<SearchInfo>,
    bad_lines: Vec<BadLine>,
    missing_table: Option<String>,
}

struct End {
    result: GameResult,
    ending: Ending,
    reason: String,
    offence: Option<Offence>,
}

struct Offence {
    side: Color,
    description: String,
    /// Whether its engine can play on without a restart.
    is_fit: bool,
    illegal_move: Option<String>,
}

/// An answer that comes this soon after `stop` was brought on by it, and shows no true lateness.
const REACTION_TIME: Duration = Duration::from_millis(100);

/// Plays a game, and says which side's engine, if any, is not fit to play another. An error is no
/// fault of either engine, and leaves the game without a result.
pub(crate) fn play(
    config: &MatchConfig,
    fixture: Fixture,
    (openings, tables): (&Openings, Option<&Tablebase>),
    players: &mut [Player; 2],
) -> Result<(GameRecord, Option<Color>), crate::Error> {
    let began = Zoned::now();
    let mut referee = Referee::new(config, fixture, openings, players);
    let end = referee.play_to_end(tables)?;
    // One that fails at this is found out when it is readied for its next game.
    referee.players.iter_mut().for_each(|player| _ = player.engine.stop_pondering());
    let unfit = end.offence.as_ref().filter(|offence| !offence.is_fit).map(|offence| offence.side);
    Ok((referee.into_record(end, began), unfit))
}

impl<'a> Referee<'a> {
    fn new(
        config: &'a MatchConfig,
        fixture: Fixture,
        openings: &'a Openings,
        players: &'a mut [Player; 2],
    ) -> Self {
        let opening = openings.get(fixture.opening);
        let clocks = Color::ALL.map(|side| {
            let engine = &config.engines[players[side.index()].index];
            let mut clock = Clock::new(engine.time_control.clone()).with_margin(engine.margin());
            // The first move has its increment too, as in fastchess, so `0+1` can be played.
            clock.add_time(side, clock.increment(side));
            clock
        });
        let mut referee = Self {
            config,
            fixture,
            openings,
            players,
            game: Game::new(opening.start),
            root: Root::new(opening.start),
            clocks,
            adjudicator: Adjudicator::new(config.adjudication),
            searches: Vec::new(),
            infos: Vec::new(),
            bad_lines: Vec::new(),
            missing_table: None,
        };
        opening.moves.iter().for_each(|&mv| referee.make(mv));
        referee
    }

    fn play_to_end(&mut self, tables: Option<&Tablebase>) -> Result<End, crate::Error> {
        if let Err((side, error)) = self.get_ready() {
            return self.forfeit(side, error);
        }
        let _core = self.share_a_core();
        let mut adjudicated = None;
        loop {
            let verdict = match (Ending::on_the_board(&self.game), tables) {
                (None, _) if self.game.outcome().is_some() => None,
                (None, Some(tables)) => self.probe(tables)?.or(adjudicated),
                (verdict, _) => verdict.or(adjudicated),
            };
            if let Some((result, ending)) = verdict {
                let reason = ending.announce(result, result.winner().unwrap_or(Color::White));
                return Ok(End { result, ending, reason, offence: None });
            }
            if let Some(end) = self.take_turn()? {
                return Ok(end);
            }
            let score = self.infos.last().and_then(|info| info.score);
            adjudicated = self.adjudicator.observe(self.game.position(), score);
        }
    }

    /// A table that is missing lets the game go on, and one that is damaged ends the match.
    fn probe(&mut self, tables: &Tablebase) -> Result<Option<(GameResult, Ending)>, crate::Error> {
        match self.config.tablebases.ruling(tables, self.game.position()) {
            Err(error) if error.is_gap() => {
                self.missing_table = Some(error.to_string());
                Ok(None)
            }
            ruling => ruling.map_err(crate::Error::Tablebase),
        }
    }

    /// Both engines get ready at once.
    fn get_ready(&mut self) -> Result<(), (Color, Error)> {
        for (side, player) in Color::ALL.into_iter().zip(&mut *self.players) {
            player.announce_game(self.config).map_err(|error| (side, error))?;
        }
        for (side, player) in Color::ALL.into_iter().zip(&mut *self.players) {
            player
                .engine
                .await_ready(
                    self.config.engines[player.index].scaled(self.config.timeouts.new_game),
                )
                .map_err(|error| (side, error))?;
        }
        Ok(())
    }

    /// Only one of the engines and the referee works at a time, and waking a process on another
    /// core costs more than all else that a referee does. The core is chosen afresh for each game,
    /// just after a wait, when the kernel has put this thread on an idle one.
    fn share_a_core(&self) -> Option<OneCore> {
        let are_quick = self.players.iter().all(|player| player.is_quick(self.config));
        let core = are_quick.then(OneCore::current)??;
        Some(core.take_turns_with(&self.players.each_ref().map(|player| player.engine.id())))
    }

    /// Has the side to move make its move, unless it loses the game by trying.
    fn take_turn(&mut self) -> Result<Option<End>, crate::Error> {
        let side = self.root.position().side_to_move();
        let own = (self.players[side.index()].index, self.fixture.opening);
        if let Some(mv) = self.openings.book_move(self.config, own, self.root.position()) {
            self.press_clock(side, Duration::ZERO);
            self.make(mv);
            self.infos.push(SearchInfo { is_book: true, ..SearchInfo::default() });
            return Ok(None);
        }
        let (limits, mut info) = (self.limits(side), SearchInfo::default());
        self.searches.push((side, self.root.command().len(), limits));
        let time_to_flag = self.clocks[side.index()].time_to_flag(side);
        let player = &mut self.players[side.index()];
        let answer = player.search(self.config, (&self.root, &limits), time_to_flag, &mut info);
        if let Some((problem, line)) = info.bad_pv.take() {
            self.note_bad_line(side, problem, line);
        }
        let answer = match answer {
            Ok(answer) => answer,
            Err(error) => return self.forfeit(side, error).map(Some),
        };
        if let Some(line) = answer.stray_line {
            self.note_bad_line(side, "Stray bestmove -".into(), line);
        }
        if let Some(overrun) = self.press_clock(side, answer.elapsed) {
            let description = format!("it overran its clock by {} ms", overrun.as_millis());
            return Ok(Some(
                self.flag(overrun, Offence { side, description, is_fit: true, illegal_move: None }),
            ));
        }
        info.elapsed = answer.elapsed;
        info.time_left = self.clocks[side.index()].remaining(side).unwrap_or_default();
        self.make(answer.best_move);
        self.infos.push(info);
        match answer.ponder_move.map(|expected| self.ponder(side, expected)) {
            Some(Err(error)) => self.forfeit(side, error).map(Some),
            _ => Ok(None),
        }
    }

    /// Has the side that has just moved think about the reply that it expects, if it is to.
    fn ponder(&mut self, side: Color, expected: UciMove) -> Result<(), Error> {
        let Player { index, engine, .. } = &self.players[side.index()];
        if !self.config.engines[*index].ponders || engine.option("Ponder").is_none() {
            return Ok(());
        }
        let Some(reply) = self.root.position().find_uci(expected) else { return Ok(()) };
        let (mut root, limits) = (self.root.clone(), self.limits(side));
        root.play(reply);
        let engine = &mut self.players[side.index()].engine;
        if root.position().has_legal_move() { engine.ponder(&root, &limits) } else { Ok(()) }
    }

    fn limits(&self, mover: Color) -> Limits {
        let engine = &self.config.engines[self.players[mover.index()].index];
        let move_time = engine.time_control.move_time();
        let clock = |side: Color| &self.clocks[side.index()];
        // An opponent with no clock is shown as having the mover's time.
        let clocks =
            clock(mover).remaining(mover).filter(|_| move_time.is_none()).map(|own| Clocks {
                time: Color::ALL.map(|side| clock(side).remaining(side).unwrap_or(own)),
                increment: Color::ALL.map(|side| clock(side).increment(side)),
                moves_to_go: clock(mover).moves_to_go(mover),
            });
        Limits { depth: engine.depth, nodes: engine.nodes, move_time, clocks, mate: None }
    }

    fn make(&mut self, mv: Move) {
        self.root.play(mv);
        self.game.play_on(mv).expect("moves are checked when they are read");
    }

    /// Gives the overrun, if the flag has fallen.
    fn press_clock(&mut self, side: Color, elapsed: Duration) -> Option<Duration> {
        self.clocks[side.index()].press(side, elapsed).err().map(|fall| fall.overrun)
    }

    fn note_bad_line(&mut self, side: Color, problem: String, line: String) {
        let player = self.players[side.index()].index;
        if self.bad_lines.iter().all(|earlier| earlier.player != player) {
            let fen = self.root.position().to_string();
            self.bad_lines.push(BadLine { player, problem, line, fen });
        }
    }

    /// The loss that an engine's error brings, unless the error is not its fault.
    fn forfeit(&mut self, side: Color, error: Error) -> Result<End, crate::Error> {
        let illegal_move = match error.kind() {
            ErrorKind::IllegalMove { answer, .. } => Some(answer.clone()),
            _ => None,
        };
        let offence =
            |is_fit| Offence { side, description: error.to_string(), is_fit, illegal_move };
        let (ending, is_fit) = match *error.kind() {
            ErrorKind::Overdue { stopped_at, elapsed, has_answered } => {
                let overrun = self.press_clock(side, elapsed).unwrap_or_default();
                let mut end = self.flag(overrun, offence(has_answered));
                if end.result != GameResult::Draw
                    && (!has_answered || elapsed < stopped_at + REACTION_TIME)
                {
                    end.reason += " and had not answered";
                }
                return Ok(end);
            }
            ErrorKind::IllegalMove { .. } => (Ending::IllegalMove, !self.config.recovers),
            ErrorKind::Exited(_) | ErrorKind::Io(_) => (Ending::Crash, false),
            ErrorKind::Timeout => (Ending::Hang, false),
            ErrorKind::Flood(_) => (Ending::Flood, false),
            _ => {
                let engine = &self.config.engines[self.players[side.index()].index];
                return Err(crate::Error::of_engine(&engine.name, error));
            }
        };
        let result = GameResult::win_for(!side);
        let reason = ending.announce(result, side);
        Ok(End { result, ending, reason, offence: Some(offence(is_fit)) })
    }

    fn flag(&mut self, overrun: Duration, offence: Offence) -> End {
        // The rules refuse a flag only in a position that is dead already.
        let result = self.game.flag(offence.side).map_or(GameResult::Draw, |it| it.result);
        let mut reason = Ending::Timeout.announce(result, offence.side);
        if result != GameResult::Draw {
            reason += &format!(" ({}ms overrun)", overrun.as_millis());
        }
        End { result, ending: Ending::Timeout, reason, offence: Some(offence) }
    }

    fn into_record(self, end: End, began: Zoned) -> GameRecord {
        let fixture = self.fixture;
        let End { result, ending, reason, offence } = end;
        let Self { config, game, infos, .. } = &self;
        let summary = GameSummary { game: fixture.game, result, ending, plies: infos.len() as u32 };
        let players = &*self.players;
        let played =
            PlayedGame { config, fixture, summary, reason: &reason, players, game, infos, began };
        let pgn = config.pgn.is_some().then(|| played.to_pgn());
        let epd = config.epd.is_some().then(|| format!("{}\n", Epd::new(*game.position())));
        let latency = config.reporting.shows_latency.then(|| Color::ALL.map(|it| self.latency(it)));
        let fault = offence.map(|Offence { side, description, illegal_move, .. }| Fault {
            illegal_move,
            player: fixture.players[side.index()],
            description,
            replay: self.replay(side),
        });
        let digest = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((fixture.players, self.root.command()));
        let Self { bad_lines, missing_table, .. } = self;
        GameRecord { summary, reason, pgn, epd, fault, bad_lines, latency, digest, missing_table }
    }

    fn latency(&self, side: Color) -> Duration {
        let movers = self.game.positions()[..self.game.moves().len()].iter().rev();
        let searches = self.infos.iter().rev().zip(movers);
        let own =
            searches.filter(|(info, position)| !info.is_book && position.side_to_move() == side);
        let delays = Vec::from_iter(own.map(|(it, _)| it.elapsed.saturating_sub(it.reported_time)));
        delays.iter().sum::<Duration>() / delays.len().max(1) as u32
    }

    /// All that one side's engine was told, from its start but for earlier games.
    fn replay(&self, side: Color) -> String {
        let settings = self.players[side.index()].engine.settings().iter();
        let mut lines = vec![Command::Uci.to_string()];
        lines.extend(settings.map(|(name, value)| Command::set_option(name, value).to_string()));
        lines.extend([Command::NewGame, Command::IsReady].map(|command| command.to_string()));
        for (_, length, limits) in self.searches.iter().filter(|search| search.0 == side) {
            lines.extend([self.root.command()[..*length].to_owned(), limits.to_go().to_string()]);
        }
        lines.join("\n") + "\n"
    }
}
