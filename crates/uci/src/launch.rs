use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt, io};

use crate::{Error, ErrorKind, Evidence, Log};

/// How to start an engine, as often as needed. As text, it is the command line.
///
/// ```
/// use plyforge_uci::Launch;
///
/// let launch = Launch::parse("python3 'my engine.py'")?.option("Hash", "64");
/// assert_eq!(launch.program().to_str(), Some("python3"));
/// # Ok::<(), plyforge_uci::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Launch {
    program: PathBuf,
    args: Vec<OsString>,
    dir: Option<PathBuf>,
    label: Option<String>,
    pub(crate) options: Vec<(String, String)>,
    pub(crate) log: Option<Log>,
    pub(crate) timeout: Duration,
    pub(crate) should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Launch {
    /// Runs `program`. A relative one is looked for in the engine's [directory](Self::dir) and then
    /// in ours; a bare name also on the `PATH`, and in `/usr/games`, where Debian keeps engines.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            dir: None,
            label: None,
            options: Vec::new(),
            log: None,
            timeout: Duration::from_secs(10),
            should_stop: Arc::new(|| false),
        }
    }

    /// Splits a command line as a shell would, though no shell runs it. The path of a file is
    /// taken whole, spaces and all.
    pub fn parse(command: &str) -> Result<Self, Error> {
        if Path::new(command).is_file() {
            return Ok(Self::new(command));
        }
        let refuse = |why| Error::new(command, ErrorKind::Command(why), Evidence::default());
        // On Windows a backslash separates folders, and escapes nothing.
        let escaped = if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() };
        let words = shlex::split(&escaped).ok_or_else(|| refuse("a quote is not closed"))?;
        let (program, args) = words.split_first().ok_or_else(|| refuse("it is empty"))?;
        Ok(Self::new(program).args(args))
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Has `tool`, such as a profiler, run the program, whose command line follows `tool_args`.
    pub fn under(
        self,
        tool: impl Into<PathBuf>,
        tool_args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let (label, program) =
            (self.short_name(), self.executable().unwrap_or(self.program.clone()));
        let args = tool_args.into_iter().map(Into::into).chain([program.into()]).chain(self.args);
        Self { program: tool.into(), args: args.collect(), label: Some(label), ..self }
    }

    /// Sets the directory in which it runs.
    pub fn dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { dir: Some(dir.into()), ..self }
    }

    /// Adds an option to set after each handshake. An empty value presses a button.
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.push((name.into(), value.into()));
        self
    }

    /// Records the whole exchange.
    pub fn log(self, log: Log) -> Self {
        Self { log: Some(log), ..self }
    }

    /// Names it in the log, in place of the program's file name.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Sets the time allowed for the handshake, for `isready` and for each write: ten seconds
    /// unless set.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Ends any wait with [`ErrorKind::Interrupted`] within 20 ms of `should_stop` coming true.
    pub fn stop_when(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { should_stop: Arc::new(should_stop), ..self }
    }

    /// The program, as it was given.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The arguments that follow the program.
    pub fn arguments(&self) -> &[OsString] {
        &self.args
    }

    /// The file that will be run, if there is one.
    pub fn executable(&self) -> Option<PathBuf> {
        let mut folders: Vec<_> = self.dir.iter().cloned().collect();
        let is_bare = self.program.parent() == Some(Path::new(""));
        if is_bare {
            folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        }
        folders.push(PathBuf::new());
        folders.extend(is_bare.then(|| "/usr/games".into()));
        let mut files = folders.iter().map(|folder| folder.join(&self.program));
        path::absolute(files.find(|file| file.is_file())?).ok()
    }

    /// The options to be set, in order.
    pub fn options(&self) -> &[(String, String)] {
        &self.options
    }

    /// The [time-out](Self::timeout).
    pub fn time_allowed(&self) -> Duration {
        self.timeout
    }

    pub(crate) fn short_name(&self) -> String {
        let file = self.program.file_name().unwrap_or_default();
        self.label.clone().unwrap_or_else(|| file.to_string_lossy().into_owned())
    }

    pub(crate) fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(self.executable().as_ref().unwrap_or(&self.program));
        command.args(&self.args);
        if let Some(dir) = &self.dir {
            if !dir.is_dir() {
                let why = format!("there is no directory `{}` to run it in", dir.display());
                return Err(io::Error::new(io::ErrorKind::NotADirectory, why));
            }
            command.current_dir(dir);
        }
        Ok(command)
    }

    /// Puts the system's reason for not starting the program in words that say what to do.
    pub(crate) fn start_error(&self, error: io::Error) -> Error {
        let why = match (error.kind(), self.executable()) {
            (io::ErrorKind::NotFound, None) => "there is no such program; check the path",
            (io::ErrorKind::NotFound, Some(_)) => "the interpreter that it names is missing",
            (io::ErrorKind::PermissionDenied, None) => "it is not a file that can be run",
            (io::ErrorKind::PermissionDenied, Some(_)) => {
                "it is not executable; use `chmod +x`, or put its interpreter before it"
            }
            _ => return Error::new(self, ErrorKind::Start(error), Evidence::default()),
        };
        Error::new(self, ErrorKind::Start(io::Error::new(error.kind(), why)), Evidence::default())
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args = self.args.iter().map(|arg| arg.to_string_lossy());
        let words: Vec<_> = [self.program.to_string_lossy()].into_iter().chain(args).collect();
        let line = shlex::try_join(words.iter().map(AsRef::as_ref));
        f.write_str(&line.unwrap_or_else(|_| words.join(" ")))
    }
}

impl fmt::Debug for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Launch({self})")
    }
}
