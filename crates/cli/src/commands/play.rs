//! `plyforge play`.

mod keyboard;
mod machine;
mod record;
mod request;
mod session;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use plyforge_movegen::Color;
use plyforge_rules::{Clock, Game, TimeControl};

use self::machine::{Machine, Strength};
use self::record::Record;
use self::session::{Session, View};
use crate::exit::{Blame, Outcome, Verdict};
use crate::interrupt;
use crate::options::diagram::DiagramArgs;
use crate::options::engine::EngineFlags;
use crate::options::language::LanguageArgs;
use crate::options::position::PositionArgs;
use crate::options::seed::Seed;
use crate::report::output;

/// Play a game in the terminal, against an engine or a second person
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Type `help` during the game for what you can say.

Examples:
  plyforge play --tc 300+3 --pgn games.pgn
  plyforge play --color black --engine stockfish --depth 4 --lang de
  plyforge play --human --name Ada --opponent-name Emmy")]
pub(crate) struct Args {
    /// Your side
    #[arg(long, default_value = "random", ignore_case = true)]
    color: Side,

    #[command(flatten)]
    seed: Seed,

    /// The time control, in seconds or with units: 300+3, 5m+3s, 2:30+1, 40/5400+30:1800+30,
    /// 300d5 (delay), 10/move, *60 (hourglass) [default: no clocks]
    #[arg(long, value_name = "CONTROL", value_parser = time_control)]
    tc: Option<TimeControl>,

    /// The opponent's time control, if it is not the same
    #[arg(long, value_name = "CONTROL", value_parser = time_control)]
    opponent_tc: Option<TimeControl>,

    /// Play a second person at this keyboard
    #[arg(long, conflicts_with_all = ["engine", "options", "dir", "log", "Strength"])]
    human: bool,

    /// The UCI engine to play [default: ours]
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,

    #[command(flatten)]
    strength: Strength,

    #[command(flatten)]
    engine_flags: EngineFlags,

    /// Add the game to this file, and keep it up to date [default: print the game at the end]
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Your name in the record
    #[arg(long, default_value = "Player")]
    name: String,

    /// The opponent's name in the record [default: the engine's own, or Opponent]
    #[arg(long, value_name = "NAME")]
    opponent_name: Option<String>,

    /// Allow no draw offer before this move
    #[arg(long, value_name = "MOVE")]
    no_offers_before: Option<u32>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    diagram: DiagramArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

pub(crate) fn run(args: Args) -> Outcome {
    interrupt::watch()?;
    let line = args.position.resolve_in(args.language.lang)?;
    let mut game = Game::new(line.start).ban_offers_before(args.no_offers_before.unwrap_or(0));
    line.moves.iter().try_for_each(|&mv| game.play(mv)).bad_input()?;
    if let Some(outcome) = game.outcome() {
        return Err(anyhow!("there is nothing to play: the game is over ({outcome})")).bad_input();
    }

    let (mine, by_lot) = args.choose_color();
    let launch = (!args.human).then(|| args.engine_flags.launch_or_own(args.engine.as_deref()));
    let start = |launch| Machine::start(&launch, !mine, args.strength, &game);
    let machine = launch.transpose()?.map(start).transpose()?;
    let opponent = args.opponent_name.as_deref().or(machine.as_ref().map(Machine::name));
    let names = seat(mine, args.name.as_str(), opponent.unwrap_or("Opponent"));
    let clock = args.clock(mine);
    let record = Record::new(args.pgn.as_deref(), names, &clock)?;

    let [white, black] = names.map(output::safe);
    output::line(format_args!("White: {white}{}", describe(clock.control(Color::White))))?;
    output::line(format_args!("Black: {black}{}", describe(clock.control(Color::Black))))?;
    if let Some(seed) = by_lot {
        output::line(format_args!("The colours were drawn by lot (--seed {seed})."))?;
    }
    output::line("Type a move, or `help`.")?;
    let view = View { diagram: args.diagram, language: args.language.lang };
    Session::new(game, clock, machine, record, view).run()?;
    Ok(Verdict::Pass)
}

impl Args {
    /// The user's colour and, if it was drawn by lot, the seed.
    fn choose_color(&self) -> (Color, Option<u64>) {
        match self.color {
            Side::White => (Color::White, None),
            Side::Black => (Color::Black, None),
            Side::Random => {
                let seed = self.seed.resolve();
                (Color::ALL[usize::from(fastrand::Rng::with_seed(seed).bool())], Some(seed))
            }
        }
    }

    fn clock(&self, mine: Color) -> Clock {
        let control = self.tc.clone().unwrap_or(TimeControl::UNLIMITED);
        let theirs = self.opponent_tc.clone().unwrap_or_else(|| control.clone());
        let [white, black] = seat(mine, control, theirs);
        Clock::unequal(white, black)
    }
}

/// White's, then Black's.
fn seat<T>(mine: Color, own: T, theirs: T) -> [T; 2] {
    if mine == Color::White { [own, theirs] } else { [theirs, own] }
}

fn describe(control: &TimeControl) -> String {
    control.speed().map_or(String::new(), |speed| format!(", {control} seconds ({speed})"))
}

fn time_control(text: &str) -> anyhow::Result<TimeControl> {
    let control = TimeControl::from_flag(text)?;
    let first_move = Clock::new(control.clone()).time_to_flag(Color::White);
    anyhow::ensure!(first_move != Some(Duration::ZERO), "it leaves no time for the first move");
    Ok(control)
}
