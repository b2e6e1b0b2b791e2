use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, fs, io, iter};

use plyforge_system::{command_words, quote_word};

use crate::identity::{sha256, speaks_of_a_log};
use crate::{Error, ErrorKind, Evidence, Identity, Log};

/// Where Debian keeps engines. It is not on root's `PATH`.
const GAMES: &str = "/usr/games";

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
    pub(crate) greeting: Vec<String>,
    pub(crate) stderr: Option<Arc<fs::File>>,
    pub(crate) identity: Option<Arc<Identity>>,
    pub(crate) log: Option<Log>,
    pub(crate) timeout: Duration,
    pub(crate) should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Launch {
    /// Runs `program`, as [`Self::locate`] finds it.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            dir: None,
            label: None,
            options: Vec::new(),
            greeting: Vec::new(),
            stderr: None,
            identity: None,
            log: None,
            timeout: Duration::from_secs(10),
            should_stop: Arc::new(|| false),
        }
    }

    /// Splits a command line as a shell would, though no shell runs it. The path of a file is
    /// taken whole, spaces and all.
    pub fn parse(command: &str) -> Result<Self, Error> {
        let refuse = |why| Error::new(command, ErrorKind::Command(why), Evidence::default());
        let words = command_words(command).ok_or_else(|| refuse("a quote is not closed"))?;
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
        let (label, program) = (self.short_name(), self.locate().unwrap_or(self.program.clone()));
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

    /// Adds lines to send before `uci`.
    pub fn greeting(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.greeting.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Copies its standard error to a file.
    pub fn stderr(self, file: fs::File) -> Self {
        Self { stderr: Some(Arc::new(file)), ..self }
    }

    /// Has every start of the engine fail with [`ErrorKind::Changed`] unless it is still this one.
    pub fn identity(self, identity: Identity) -> Self {
        Self { identity: Some(Arc::new(identity)), ..self }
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

    /// The [directory](Self::dir) in which it runs, unless that is ours.
    pub fn directory(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// The [log](Self::log), if it has one.
    pub fn open_log(&self) -> Option<&Log> {
        self.log.as_ref()
    }

    /// Whether both run the same bytes, with the same arguments and options.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let digest = |launch: &Self| sha256(&launch.locate().ok()?).ok();
        (&self.args, &self.options) == (&other.args, &other.options)
            && digest(self).is_some_and(|ours| Some(ours) == digest(other))
    }

    /// The absolute path of the file that will be run.
    ///
    /// A relative path starts from the engine's [directory](Self::dir), and from ours only if it
    /// has none. A bare name is also looked for on the `PATH`, and in `/usr/games`.
    pub fn locate(&self) -> Result<PathBuf, Error> {
        if let Some(dir) = self.dir.as_ref().filter(|dir| !dir.is_dir()) {
            let why = format!("there is no directory `{}` to run it in", dir.display());
            return Err(self.cannot_start(io::ErrorKind::NotADirectory, why));
        }
        let is_bare = self.program.parent() == Some(Path::new(""));
        let path = self.resolve(&self.program);
        let on_path = is_bare.then(|| which::which(&self.program).ok()).flatten();
        let in_games = || is_bare.then(|| which::which(Path::new(GAMES).join(&self.program)).ok());
        match (which::which(&path).ok(), on_path) {
            (Some(here), Some(other)) if self.dir.is_none() && differ(&here, &other) => {
                Err(self.error(ErrorKind::Ambiguous(here, other)))
            }
            (Some(file), _) | (None, Some(file)) => Ok(self.resolve(&file)),
            (None, None) => in_games().flatten().ok_or_else(|| self.not_found(&path)),
        }
    }

    /// Its program, and the files that its arguments and options name, but for logs.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files_with(&self.options)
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

    pub(crate) fn command(&self) -> Result<Command, Error> {
        let mut command = Command::new(self.locate()?);
        command.args(&self.args);
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        Ok(command)
    }

    pub(crate) fn files_with(&self, options: &[(String, String)]) -> Vec<PathBuf> {
        let words: Vec<_> = self.args.iter().map(|word| word.to_string_lossy()).collect();
        // A file follows its flag, in the same word or the next.
        let flags = iter::once("").chain(words.iter().map(|word| match word {
            _ if word.starts_with('-') && !word.contains('=') => word,
            _ => "",
        }));
        let arguments = flags.zip(words.iter().map(AsRef::as_ref));
        let arguments = arguments.chain(words.iter().filter_map(|word| word.split_once('=')));
        let named = arguments.chain(options.iter().map(|(name, value)| (&**name, &**value)));
        let named = named.filter(|&(name, value)| {
            let file = Path::new(value).file_name().unwrap_or_default();
            !speaks_of_a_log(name) && !speaks_of_a_log(&file.to_string_lossy())
        });
        let files = named.map(|(_, value)| self.resolve(value.as_ref()));
        self.locate().into_iter().chain(files.filter(|file| file.is_file())).collect()
    }

    pub(crate) fn error(&self, kind: ErrorKind) -> Error {
        Error::new(self, kind, Evidence::default())
    }

    /// Puts the system's reason for not starting a program that is there in plain words.
    pub(crate) fn start_error(&self, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::NotFound => {
                self.cannot_start(error.kind(), "the interpreter that it names is missing")
            }
            _ => self.error(ErrorKind::Start(error)),
        }
    }

    /// A path as the engine would read it.
    fn resolve(&self, path: &Path) -> PathBuf {
        let path = self.dir.as_deref().unwrap_or(Path::new("")).join(path);
        path::absolute(&path).unwrap_or(path)
    }

    fn not_found(&self, path: &Path) -> Error {
        use io::ErrorKind::{NotFound, PermissionDenied};
        match &self.dir {
            _ if path.is_file() => self.cannot_start(
                PermissionDenied,
                if cfg!(windows) {
                    "it is not a program; put its interpreter before it"
                } else {
                    "it is not executable; use `chmod +x`, or put its interpreter before it"
                },
            ),
            _ if path.exists() => {
                self.cannot_start(PermissionDenied, "it is not a file that can be run")
            }
            Some(dir) if self.program.is_file() => {
                let why = format!(
                    "there is no such program in its directory, `{}`; for the one in this \
                     directory, give its whole path",
                    dir.display()
                );
                self.cannot_start(NotFound, why)
            }
            _ => self.cannot_start(NotFound, "there is no such program; check the path"),
        }
    }

    fn cannot_start(&self, kind: io::ErrorKind, why: impl Into<String>) -> Error {
        self.error(ErrorKind::Start(io::Error::new(kind, why.into())))
    }
}

fn differ(one: &Path, other: &Path) -> bool {
    sha256(one).ok() != sha256(other).ok()
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote_word(&self.program.to_string_lossy()))?;
        self.args.iter().try_for_each(|arg| write!(f, " {}", quote_word(&arg.to_string_lossy())))
    }
}

impl fmt::Debug for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Launch({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_without_the_systems_suffix() {
        let program = std::env::current_exe().unwrap();
        assert_eq!(Launch::new(program.with_extension("")).locate().unwrap(), program);
    }
}
