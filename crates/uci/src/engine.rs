mod search;

use std::time::{Duration, Instant};

use plyforge_movegen::Position;

pub use self::search::{Answer, Patience};
use crate::process::after;
use crate::protocol::{Command, OptionKind, OptionSpec, Reply};
use crate::{Error, ErrorKind, Evidence, Flood, Identity, Launch, Process, printable};

/// No greeting is longer, even with thousands of options to tune.
const MAX_GREETING_LINES: usize = 100_000;
const CHESS960: &str = "UCI_Chess960";

/// A UCI engine that has shaken hands and taken its options.
///
/// When it is dropped it is asked to quit, and has five seconds for that unless it has hung.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use std::time::Duration;
///
/// use plyforge_movegen::Position;
/// use plyforge_uci::{Engine, Launch, Limits, Patience, Root};
///
/// let mut engine = Engine::start(&Launch::new("stockfish").option("Hash", "64"))?;
/// let (root, patience) = (Root::new(Position::START), Patience::Within(Duration::from_secs(5)));
/// let answer = engine.search(&root, &Limits::depth(8), patience, |line, _| {
///     println!("{line}");
///     ControlFlow::Continue(())
/// })?;
/// assert!(Position::START.is_legal(answer.best_move));
/// # Ok::<(), plyforge_uci::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    process: Process,
    name: Option<String>,
    options: Vec<OptionSpec>,
    settings: Vec<(String, String)>,
    is_chess960: bool,
    /// Whether the caller turned Chess960 on, so that it stays on for standard positions too.
    keeps_chess960: bool,
    /// The move that ended its last search in this game, as it was sent.
    last_answer: String,
    /// The `position` command of the root on which it ponders.
    pondering: Option<String>,
}

impl Engine {
    /// Starts the program, shakes hands, sets the launch's options, and waits until it is ready.
    pub fn start(launch: &Launch) -> Result<Self, Error> {
        let mut engine = Self {
            process: Process::spawn(launch)?,
            name: None,
            options: Vec::new(),
            settings: Vec::new(),
            is_chess960: false,
            keeps_chess960: false,
            last_answer: String::new(),
            pondering: None,
        };
        launch.greeting.iter().for_each(|line| engine.process.queue(line));
        engine.shake_hands()?;
        engine.process.obeys_quit = true;
        for (name, value) in launch.options() {
            engine.set_option(name, value)?;
        }
        engine.sync()?;
        engine.process.check_identity()?;
        Ok(engine)
    }

    /// The name that it gave, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its process id, which is also that of its process group.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// How it was started.
    pub fn launch(&self) -> &Launch {
        self.process.launch()
    }

    /// The last command, the end of the answer to it, and the end of standard error.
    pub fn evidence(&self) -> Evidence {
        self.process.evidence()
    }

    /// What it is made of, with the options that it has by now.
    pub fn identity(&self) -> Identity {
        Identity::new(self.launch().files_with(&self.settings), self.id())
    }

    /// The options that it declared.
    pub fn options(&self) -> &[OptionSpec] {
        &self.options
    }

    /// A declared option, in any case of letters.
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The options that have been set, in the order of their last setting.
    pub fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    /// Sets a declared option with the next command, to a value that it takes. Engines ignore any
    /// other in silence.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.queue_option(name, value)?;
        if name.trim().eq_ignore_ascii_case(CHESS960) {
            self.is_chess960 = value.eq_ignore_ascii_case("true");
            self.keeps_chess960 = self.is_chess960;
        }
        Ok(())
    }

    /// Sends `ucinewgame`, and waits until it is ready.
    pub fn new_game(&mut self) -> Result<(), Error> {
        self.announce_game()?;
        self.await_ready(self.launch().timeout)
    }

    /// As [`Self::new_game`], with the variant of this position chosen first. A search chooses it
    /// too, but may then be slowed by what the engine does about that.
    pub fn new_game_from(&mut self, position: &Position) -> Result<(), Error> {
        self.choose_variant(position)?;
        self.new_game()
    }

    /// The first half of [`Self::new_game`], so that two engines can get ready at once.
    pub fn announce_game(&mut self) -> Result<(), Error> {
        self.stop_pondering()?;
        self.last_answer.clear();
        self.process.queue(Command::NewGame);
        self.process.send(Command::IsReady)
    }

    /// Passes over all that comes before `readyok`.
    pub fn await_ready(&mut self, time: Duration) -> Result<(), Error> {
        let deadline = after(Instant::now(), time);
        while !self.process.read_line(deadline)?.ends_with("readyok") {}
        Ok(())
    }

    /// Sends `isready`, and waits for the answer.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.process.send(Command::IsReady)?;
        self.await_ready(self.launch().timeout)
    }

    /// Asks it to quit, and waits this long, for a tool that runs it to write its findings.
    pub fn quit_within(mut self, time: Duration) -> Result<(), Error> {
        self.process.quit_within(time)
    }

    fn shake_hands(&mut self) -> Result<(), Error> {
        self.process.send(Command::Uci)?;
        let deadline = self.process.deadline_from(Instant::now());
        for _ in 0..MAX_GREETING_LINES {
            let line = self.process.read_line(deadline)?;
            match Reply::parse(line) {
                Some(Reply::Name(name)) => self.name = Some(printable(name)),
                Some(Reply::Option(option)) => self.options.push(option),
                // A prompt may stand before it.
                _ if line.ends_with("uciok") => return Ok(()),
                _ => {}
            }
        }
        Err(self.process.error(ErrorKind::Flood(Flood::Lines(MAX_GREETING_LINES))))
    }

    /// Turns Chess960 on or off to suit the position, and tells whether that was a change.
    fn choose_variant(&mut self, position: &Position) -> Result<bool, Error> {
        let is_wanted = position.is_chess960() || self.keeps_chess960;
        let is_change = is_wanted != self.is_chess960;
        if is_change {
            self.queue_option(CHESS960, if is_wanted { "true" } else { "false" })?;
            self.is_chess960 = is_wanted;
        }
        Ok(is_change)
    }

    fn queue_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let refuse = |why| self.launch().error(ErrorKind::BadOption(why));
        let option = self.option(name).ok_or_else(|| refuse(self.no_such_option(name)))?;
        let (name, value) = (option.name.clone(), accepted_value(option, value).map_err(refuse)?);
        self.settings.retain(|setting| setting.0 != name);
        self.settings.push((name.clone(), value.clone().unwrap_or_default()));
        self.process.queue(Command::SetOption { name, value });
        Ok(())
    }

    fn no_such_option(&self, name: &str) -> String {
        let names: Vec<_> = self.options.iter().map(|option| printable(&option.name)).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("has no option `{}`; it declares {known}", printable(name))
    }
}

impl From<Engine> for Process {
    fn from(engine: Engine) -> Self {
        engine.process
    }
}

/// `value` as the option spells it, which is not at all for a button; or why it cannot have it.
fn accepted_value(option: &OptionSpec, value: &str) -> Result<Option<String>, String> {
    let is_meant = |word: &&str| word.eq_ignore_ascii_case(value);
    let (accepted, wanted) = match &option.kind {
        OptionKind::Button => return Ok(None),
        OptionKind::String { .. } => return Ok(Some(value.to_owned())),
        OptionKind::Check { .. } => (
            ["true", "false"].into_iter().find(is_meant).map(str::to_owned),
            "true or false".to_owned(),
        ),
        &OptionKind::Spin { min, max, .. } => (
            whole_number(value).filter(|n| (min..=max).contains(n)).map(|n| n.to_string()),
            format!("a whole number from {min} to {max}"),
        ),
        OptionKind::Combo { choices, .. } => (
            choices.iter().map(String::as_str).find(is_meant).map(str::to_owned),
            format!("one of {}", choices.join(", ")),
        ),
    };
    accepted.map(Some).ok_or_else(|| {
        let [name, wanted, value] = [&option.name, &wanted, value].map(printable);
        format!("takes {wanted} for its option `{name}`, not `{value}`")
    })
}

/// Scripts also write `30.0` and `1e3`, which engines misread.
fn whole_number(text: &str) -> Option<i64> {
    let real = || text.parse().ok().filter(|real: &f64| real.fract() == 0.0);
    text.parse().ok().or_else(|| real().map(|real| real as i64))
}
