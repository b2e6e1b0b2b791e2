//! A child's pipes on Unix: `poll` on the caller's thread, and a process group to kill.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use libc::{POLLIN, POLLOUT, pollfd};
use rustix::process::{Pid, Signal, kill_process_group};

use super::guardian;
use crate::{CHUNK, Stream};

/// A running program. It is killed when this is dropped.
#[derive(Debug)]
pub struct Pipes {
    child: Child,
    chunk: Box<[u8]>,
    is_killed: bool,
}

impl Pipes {
    /// Starts a command whose three streams are piped.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let child = guardian::spawn(command)?;
        let pipes = Self { child, chunk: vec![0; CHUNK].into(), is_killed: false };
        if let Some(stdin) = &pipes.child.stdin {
            rustix::io::ioctl_fionbio(stdin, true)?;
        }
        Ok(pipes)
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Writes as much as fits without waiting, which may be nothing.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.child.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write(bytes) {
            Err(error) if is_transient(&error) => Ok(0),
            written => written,
        }
    }

    /// Closes its standard input.
    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// Waits for output or, if `to_write`, for room. Tells whether either came.
    #[expect(unsafe_code, reason = "rustix has only `ppoll`, which costs a match 2% more")]
    pub fn wait(
        &mut self,
        limit: Duration,
        to_write: bool,
        mut on_output: impl FnMut(Stream, &[u8]),
    ) -> io::Result<bool> {
        let Child { stdin, stdout, stderr, .. } = &mut self.child;
        let watch =
            |pipe: Option<RawFd>, events| pollfd { fd: pipe.unwrap_or(-1), events, revents: 0 };
        let mut watched = [
            watch(stdout.as_ref().map(AsRawFd::as_raw_fd), POLLIN),
            watch(stderr.as_ref().map(AsRawFd::as_raw_fd), POLLIN),
            watch(stdin.as_ref().filter(|_| to_write).map(AsRawFd::as_raw_fd), POLLOUT),
        ];
        let millis = limit.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(i32::MAX);
        // SAFETY: the call touches only the array, whose length it is told.
        match unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as _, millis) } {
            0 => return Ok(false),
            1.. => {}
            _ if is_transient(&io::Error::last_os_error()) => return Ok(true),
            _ => return Err(io::Error::last_os_error()),
        }
        let [has_stdout, has_stderr, _] = watched.map(|pipe| pipe.revents != 0);
        if has_stdout {
            on_output(Stream::Stdout, read(stdout, &mut self.chunk)?);
        }
        if has_stderr {
            on_output(Stream::Stderr, read(stderr, &mut self.chunk)?);
        }
        Ok(true)
    }

    /// Whether standard output may have something to read now. It costs less than a wait of no time.
    pub fn may_have_output(&self) -> bool {
        self.child.stdout.as_ref().is_some_and(|pipe| rustix::io::ioctl_fionread(pipe) != Ok(0))
    }

    /// Whether more may come on standard output.
    pub fn stdout_is_open(&self) -> bool {
        self.child.stdout.is_some()
    }

    /// Whether more may come on standard error.
    pub fn stderr_is_open(&self) -> bool {
        self.child.stderr.is_some()
    }

    /// How the program ended, if it has. Whatever it started is then killed.
    pub fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok()??;
        self.kill();
        Some(status)
    }

    /// Ends it, and whatever it started.
    pub fn kill(&mut self) {
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        guardian::release(self.id());
        let _ = self.child.wait();
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Reads once from a pipe that is ready, and closes it at its end.
fn read<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    match pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk)) {
        Ok(0) => *pipe = None,
        Ok(length) => return Ok(&chunk[..length]),
        Err(error) if is_transient(&error) => {}
        Err(error) => return Err(error),
    }
    Ok(&[])
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
