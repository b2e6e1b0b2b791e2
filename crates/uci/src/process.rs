mod output;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;
use std::process::Stdio;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use plyforge_system::{Pipes, Stream};

use self::output::Output;
use crate::{Error, ErrorKind, Evidence, Flood, Identity, Launch};

/// The longest wait between looks at the stop signal and at whether the program still runs.
const SLICE: Duration = Duration::from_millis(20);
/// The time that a program gets between closing a pipe and exiting.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// A build that gathers a profile or coverage writes its files as it exits.
const TIME_TO_QUIT: Duration = Duration::from_secs(5);

/// A running program that speaks in lines. No read or write waits without a deadline.
///
/// It leads a process group of its own, so Ctrl-C does not reach it, and the whole group is
/// killed when this value is dropped or our process dies, by whatever means.
///
/// ```no_run
/// use std::time::{Duration, Instant};
/// use plyforge_uci::{Launch, Process};
///
/// let mut cat = Process::spawn(&Launch::new("cat"))?;
/// cat.send("hello")?;
/// assert_eq!(cat.read_line(Instant::now() + Duration::from_secs(1))?, "hello");
/// # Ok::<(), plyforge_uci::Error>(())
/// ```
#[derive(Debug)]
pub struct Process {
    launch: Launch,
    label: String,
    pipes: Pipes,
    output: Output,
    queued: Vec<u8>,
    sent: Vec<u8>,
    /// The current line, if it had to be mended to be UTF-8.
    mended: String,
    /// The deadline that has had its last look.
    expired: Option<Instant>,
    ending: Option<Option<std::process::ExitStatus>>,
    /// Whether it is asked to quit, and waited for, before it is killed.
    pub(crate) obeys_quit: bool,
    /// Whether its standard error is read as part of its answers.
    pub(crate) hears_stderr: bool,
    /// Whether our last wait for it failed, so that there is no use in asking.
    is_stuck: bool,
}

impl Process {
    /// Starts the program, and says nothing to it.
    pub fn spawn(launch: &Launch) -> Result<Self, Error> {
        // Checked beforehand too, since a program that has changed may not even start.
        let checked = launch.identity.as_deref().map_or(Ok(()), Identity::check_files);
        checked.map_err(|change| launch.error(ErrorKind::Changed(change)))?;
        let mut command = launch.command()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let process = Self {
            launch: launch.clone(),
            label: launch.short_name(),
            pipes: Pipes::spawn(&mut command).map_err(|error| launch.start_error(error))?,
            output: Output::new(),
            queued: Vec::new(),
            sent: Vec::new(),
            mended: String::new(),
            expired: None,
            ending: None,
            obeys_quit: false,
            hears_stderr: false,
            is_stuck: false,
        };
        if launch.log.is_some() {
            process.record('#', format!("started {launch}").as_bytes())?;
        }
        Ok(process)
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.pipes.id()
    }

    /// How it was started.
    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    /// What it is made of. Ask once it has answered, so that a wrapper has started the engine.
    pub fn identity(&self) -> Identity {
        Identity::new(self.launch.files(), self.id())
    }

    /// Holds what really runs to the launch's [identity](Launch::identity), if that has one.
    pub fn check_identity(&self) -> Result<(), Error> {
        let Some(known) = &self.launch.identity else { return Ok(()) };
        known
            .check_running(self.id())
            .map_err(|change| self.launch.error(ErrorKind::Changed(change)))
    }

    /// Holds a line back, to go in one write with the next that is [sent](Self::send).
    pub fn queue(&mut self, line: impl Display) {
        // Only `line` itself can fail to format, and then there is nothing more to send.
        let _ = writeln!(self.queued, "{line}");
    }

    /// Sends the queued lines and this one. A program that has gone is noticed by the next read,
    /// after all that it printed.
    pub fn send(&mut self, line: impl Display) -> Result<(), Error> {
        self.queue(line);
        std::mem::swap(&mut self.queued, &mut self.sent);
        self.queued.clear();
        self.record('>', &self.sent)?;
        let now = Instant::now();
        self.output.begin_answer(now);
        let mut written = 0;
        loop {
            match self.pipes.write(&self.sent[written..]) {
                Ok(length) => written += length,
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
                Err(error) => return Err(self.error(ErrorKind::Io(error))),
            }
            if written == self.sent.len() || self.ending.is_some() {
                return Ok(());
            }
            self.wait(self.deadline_from(now), true)?;
        }
    }

    /// Closes its standard input.
    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// The next line, trimmed; after the last, [`ErrorKind::Exited`]. What was printed in time is
    /// returned even if we come to it late. After a time-out or an interruption, it can go on.
    pub fn read_line(&mut self, deadline: Instant) -> Result<&str, Error> {
        let line = loop {
            match (self.output.take_line(), self.ending) {
                (Some(line), _) => break line,
                (None, Some(status)) => return Err(self.error(ErrorKind::Exited(status))),
                (None, None) => self.wait(deadline, false)?,
            }
        };
        self.is_stuck = false;
        self.text(line)
    }

    /// Shows `on_line` the lines that it has printed by now, and waits for no more.
    pub fn read_waiting_lines(&mut self, mut on_line: impl FnMut(&str)) -> Result<(), Error> {
        if self.ending.is_none() && (self.hears_stderr || self.pipes.may_have_output()) {
            self.pump(Duration::ZERO, false)?;
        }
        while let Some(line) = self.output.take_line() {
            on_line(self.text(line)?);
        }
        Ok(())
    }

    /// Closes its input, and shows `on_line` all that it prints, which may be up to `most_lines`.
    /// It must exit with code 0.
    pub fn read_to_end(
        &mut self,
        deadline: Instant,
        most_lines: usize,
        mut on_line: impl FnMut(&str),
    ) -> Result<(), Error> {
        self.close_input();
        for _ in 0..most_lines {
            match self.read_line(deadline) {
                Ok(line) => on_line(line),
                Err(error) if error.is_good_exit() => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        Err(self.error(ErrorKind::Flood(Flood::Lines(most_lines))))
    }

    /// Sends `quit`, closes its input, and gives it this long to exit.
    pub fn quit_within(&mut self, time: Duration) -> Result<(), Error> {
        self.obeys_quit = false;
        // An interrupted command gives its engines their time too.
        self.launch.should_stop = Arc::new(|| false);
        self.send("quit")?;
        match self.read_to_end(after(Instant::now(), time), usize::MAX, |_| {}) {
            Err(error) if !matches!(error.kind(), ErrorKind::Exited(_)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Ends it at once, even if it is an [`Engine`](crate::Engine)'s.
    pub fn kill(mut self) {
        self.obeys_quit = false;
    }

    /// The last command, the end of the answer to it, and the end of standard error.
    pub fn evidence(&self) -> Evidence {
        let (stdout, stderr) = self.output.tails();
        Evidence::new(&self.sent, stdout, stderr)
    }

    pub(crate) fn error(&self, kind: ErrorKind) -> Error {
        Error::new(&self.launch, kind, self.evidence())
    }

    /// When the launch's time-out ends.
    pub(crate) fn deadline_from(&self, now: Instant) -> Instant {
        after(now, self.launch.timeout)
    }

    fn text(&mut self, line: Range<usize>) -> Result<&str, Error> {
        let bytes = self.output.bytes(line);
        self.record('<', bytes)?;
        let text = match str::from_utf8(bytes)
            .map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
        {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => {
                self.mended = text;
                &self.mended
            }
        };
        Ok(text.trim_start_matches('\u{feff}').trim_ascii())
    }

    /// Waits once for something to happen.
    fn wait(&mut self, deadline: Instant, to_write: bool) -> Result<(), Error> {
        let now = Instant::now();
        if (self.launch.should_stop)() {
            return Err(self.error(ErrorKind::Interrupted));
        }
        if let Some(flood) = self.output.flood(now) {
            self.is_stuck = true;
            return Err(self.error(ErrorKind::Flood(flood)));
        }
        // One last look after the deadline, since it may be we who were held up.
        if now >= deadline && self.expired.replace(deadline) == Some(deadline) {
            self.is_stuck = true;
            return Err(self.error(ErrorKind::Timeout));
        }
        let happened = self.pump(SLICE.min(deadline.saturating_duration_since(now)), to_write)?;
        // A grandchild may hold the pipe open after the program itself has gone.
        if !self.pipes.stdout_is_open() || !happened && self.pipes.status().is_some() {
            self.collect_last_words()?;
        }
        Ok(())
    }

    fn pump(&mut self, limit: Duration, to_write: bool) -> Result<bool, Error> {
        let happened = self.pipes.wait(limit, to_write, |stream, bytes| match stream {
            Stream::Stdout => self.output.push_stdout(bytes),
            Stream::Stderr if self.hears_stderr => self.output.push_stdout(bytes),
            Stream::Stderr => {
                // A full disk is no fault of the program's, and must not cost it a game.
                let _ = self.launch.stderr.as_deref().map(|mut file| file.write_all(bytes));
                self.output.push_stderr(bytes);
            }
        });
        if let Some(log) = &self.launch.log {
            let logged = log.record(&self.label, '!', self.output.take_new_stderr());
            logged.map_err(|kind| self.error(kind))?;
        }
        happened.map_err(|error| self.error(ErrorKind::Io(error)))
    }

    fn collect_last_words(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        let mut nap = Duration::from_micros(20);
        let status = loop {
            let status = self.pipes.status();
            let is_open = self.pipes.stdout_is_open() || self.pipes.stderr_is_open();
            let now = Instant::now();
            if status.is_some() && !is_open
                || now > began + LAST_WORDS
                || self.output.flood(now).is_some()
            {
                break status;
            }
            if is_open {
                self.pump(SLICE, false)?;
            } else {
                thread::sleep(nap);
                nap = SLICE.min(nap * 2);
            }
        };
        self.pipes.kill();
        self.output.finish();
        self.ending = Some(status);
        Ok(())
    }

    fn record(&self, mark: char, text: &[u8]) -> Result<(), Error> {
        let Some(log) = &self.launch.log else { return Ok(()) };
        log.record(&self.label, mark, text).map_err(|kind| self.error(kind))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.obeys_quit && !self.is_stuck && self.ending.is_none() {
            self.queue("stop");
            let _ = self.quit_within(TIME_TO_QUIT);
        }
    }
}

/// A deadline that an `Instant` can hold, however long the time.
pub(crate) fn after(now: Instant, time: Duration) -> Instant {
    const A_CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    now + time.min(A_CENTURY)
}
