//! `plyforge play`.

mod keyboard;
mod session;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use plyforge_games::{CasualGame, GameFile, Opponent};
use plyforge_movegen::Color;
use plyforge_rules::{Clock, Game, TimeControl};
use plyforge_uci::Limits;

use self::keyboard::Keyboard;
use self::session::Session;
use crate::exit::{Blame, Outcome, Verdict};
use crate::interrupt;
use crate::options::diagram::DiagramArgs;
use crate::options::duration;
use crate::options::engine::{self, EngineFlags};
use crate::options::language::LanguageArgs;
use crate::options::position::PositionArgs;
use crate::options::seed::Seed;
use crate::report::{files, output};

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

/// Limits on the engine's search, besides its clock.
#[derive(Clone, Copy, Debug, clap::Args)]
struct Strength {
    /// Let the engine search only this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Let the engine search only this many nodes a move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Let the engine think this long about each move [default: 1s, if nothing else limits it]
    #[arg(long, value_name = "DURATION", value_parser = duration::parse)]
    time: Option<Duration>,
}

pub(crate) fn run(args: Args) -> Outcome {
    interrupt::watch()?;
    let path = args.pgn.as_deref().filter(|path| path.as_os_str() != "-");
    files::output("--pgn", path, GameFile::KIND)?;
    let line = args.position.resolve_in(args.language.lang)?;
    let mut game = Game::new(line.start).ban_offers_before(args.no_offers_before.unwrap_or(0));
    line.moves.iter().try_for_each(|&mv| game.play(mv)).bad_input()?;
    if let Some(outcome) = game.outcome() {
        return Err(anyhow!("there is nothing to play: the game is over ({outcome})")).bad_input();
    }

    let (mine, by_lot) = args.choose_color();
    let launch = (!args.human).then(|| args.engine_flags.launch_or_own(args.engine.as_deref()));
    let Strength { depth, nodes, time } = args.strength;
    let limits = Limits { depth, nodes, move_time: time, ..Limits::default() };
    let start = |launch| Opponent::start(&launch, !mine, limits, game.start());
    let opponent = launch.transpose()?.map(start).transpose().map_err(engine::failure)?;
    let their_name = args.opponent_name.as_deref().or(opponent.as_ref().map(Opponent::name));
    let names = by_color(mine, args.name.as_str(), their_name.unwrap_or("Opponent"));
    let clock = args.clock(mine);

    for (color, name) in Color::ALL.into_iter().zip(names.map(output::safe)) {
        output::line(format_args!("{color}: {name}{}", describe(clock.control(color))))?;
    }
    if let Some(seed) = by_lot {
        output::line(format_args!("The colours were drawn by lot (--seed {seed})."))?;
    }
    output::line("Type a move, or `help`.")?;
    let date = jiff::Zoned::now().strftime("%Y.%m.%d").to_string();
    let tags =
        [("Event", "Casual game"), ("Date", &date), ("White", names[0]), ("Black", names[1])];
    let session = Session {
        tags: tags.map(|(name, value)| (name, value.to_owned())),
        casual: CasualGame::new(game, clock, opponent),
        file: path.map(GameFile::new),
        keyboard: Keyboard::new(),
        diagram: args.diagram,
        language: args.language.lang,
    };
    session.run()?;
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
        let [white, black] = by_color(mine, control, theirs);
        Clock::unequal(white, black)
    }
}

/// White's, then Black's.
fn by_color<T>(mine: Color, own: T, theirs: T) -> [T; 2] {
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
