use std::fmt::Display;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use crate::protocol::{Command, OptionKind, OptionSpec, Reply};
use crate::{Error, ErrorKind, Flood, Launch, Process, printable};

/// No greeting is longer, even with thousands of options to tune.
const MAX_GREETING_LINES: usize = 100_000;
const TIME_TO_QUIT: Duration = Duration::from_millis(500);

/// A UCI engine that has shaken hands and taken its options. It is also a [`Process`].
///
/// ```no_run
/// use std::time::{Duration, Instant};
/// use plyforge_uci::{Engine, Launch};
///
/// let mut engine = Engine::start(&Launch::new("stockfish").option("Hash", "64"))?;
/// let deadline = Instant::now() + Duration::from_secs(5);
/// let best = engine.search("position startpos", "go depth 8", deadline, |info| println!("{info}"))?;
/// assert!(best.starts_with("bestmove"));
/// engine.quit();
/// # Ok::<(), plyforge_uci::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    process: Process,
    name: Option<String>,
    options: Vec<OptionSpec>,
    best_move: String,
}

impl Engine {
    /// Starts the program, shakes hands, sets the launch's options, and waits until it is ready.
    pub fn start(launch: &Launch) -> Result<Self, Error> {
        let process = Process::spawn(launch)?;
        let mut engine =
            Self { process, name: None, options: Vec::new(), best_move: String::new() };
        engine.shake_hands()?;
        for (name, value) in launch.options() {
            engine.set_option(name, value)?;
        }
        engine.sync()?;
        Ok(engine)
    }

    /// The name that it gave, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The options that it declared.
    pub fn options(&self) -> &[OptionSpec] {
        &self.options
    }

    /// A declared option, in any case of letters.
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Sets a declared option, to a value that it takes. Engines ignore any other in silence.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let command = self.option(name).ok_or_else(|| self.no_such_option(name));
        let command = command.and_then(|option| setting(option, value));
        self.process.send(command.map_err(|why| {
            Error::new(self.launch(), ErrorKind::BadOption(why), crate::Evidence::default())
        })?)
    }

    /// Sends `ucinewgame`, and waits until it is ready.
    pub fn new_game(&mut self) -> Result<(), Error> {
        self.queue(Command::NewGame);
        self.sync()
    }

    /// Sends `isready`, and passes over all that comes before `readyok`.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.send(Command::IsReady)?;
        let deadline = self.deadline_from(Instant::now());
        while !self.read_line(deadline)?.ends_with("readyok") {}
        Ok(())
    }

    /// Sends two commands in one write, and returns the `bestmove` line. Each line before it goes
    /// to `on_line`.
    pub fn search(
        &mut self,
        position: impl Display,
        go: impl Display,
        deadline: Instant,
        mut on_line: impl FnMut(&str),
    ) -> Result<&str, Error> {
        self.queue(position);
        self.send(go)?;
        loop {
            let line = self.process.read_line(deadline)?;
            if line.split_ascii_whitespace().next() == Some("bestmove") {
                line.clone_into(&mut self.best_move);
                return Ok(&self.best_move);
            }
            on_line(line);
        }
    }

    /// Asks it to quit, and gives it half a second. Dropping it kills it at once.
    pub fn quit(mut self) {
        self.queue(Command::Stop);
        if self.send(Command::Quit).is_ok() {
            self.close_input();
            let deadline = Instant::now() + TIME_TO_QUIT;
            while self.read_line(deadline).is_ok() {}
        }
    }

    fn shake_hands(&mut self) -> Result<(), Error> {
        self.send(Command::Uci)?;
        let deadline = self.deadline_from(Instant::now());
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
        Err(self.error(ErrorKind::Flood(Flood::Lines(MAX_GREETING_LINES))))
    }

    fn no_such_option(&self, name: &str) -> String {
        let names: Vec<_> = self.options.iter().map(|option| printable(&option.name)).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("has no option `{}`; it declares {known}", printable(name))
    }
}

impl Deref for Engine {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}

impl From<Engine> for Process {
    fn from(engine: Engine) -> Self {
        engine.process
    }
}

/// The command that gives `option` this value, or why it cannot have it.
fn setting(option: &OptionSpec, value: &str) -> Result<Command, String> {
    let set = |value: Option<&str>| Command::SetOption {
        name: option.name.clone(),
        value: value.map(str::to_owned),
    };
    let (accepted, wanted) = match &option.kind {
        OptionKind::Button => return Ok(set(None)),
        OptionKind::String { .. } => return Ok(set(Some(value))),
        OptionKind::Check { .. } => (
            ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(value)),
            "true or false".to_owned(),
        ),
        // Tuners send fractions to spin options, and engines that are being tuned take them.
        &OptionKind::Spin { min, max, .. } => (
            value.parse().is_ok_and(|n: f64| n >= min as f64 && n <= max as f64).then_some(value),
            format!("a number from {min} to {max}"),
        ),
        OptionKind::Combo { choices, .. } => (
            choices.iter().map(String::as_str).find(|choice| choice.eq_ignore_ascii_case(value)),
            format!("one of {}", choices.join(", ")),
        ),
    };
    accepted.map(|value| set(Some(value))).ok_or_else(|| {
        let [name, wanted, value] = [&option.name, &wanted, value].map(printable);
        format!("takes {wanted} for its option `{name}`, not `{value}`")
    })
}
