//! A child's pipes on Unix: `poll` on the caller's thread, and a process group to kill.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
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
    pub fn wait(
        &mut self,
        limit: Duration,
        to_write: bool,
        mut on_output: impl FnMut(Stream, &[u8]),
    ) -> io::Result<bool> {
        let Child { stdin, stdout, stderr, .. } = &mut self.child;
        let wanted = [
            stdout.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            stderr.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::IN)),
            stdin.as_ref().filter(|_| to_write).map(|pipe| (pipe.as_fd(), PollFlags::OUT)),
        ];
        let watched =
            wanted.iter().flatten().map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags));
        let mut watched: Vec<_> = watched.collect();
        match poll(&mut watched, limit.try_into().ok().as_ref()) {
            Ok(0) => return Ok(false),
            Ok(_) => {}
            Err(error) if is_transient(&error.into()) => return Ok(true),
            Err(error) => return Err(error.into()),
        }
        let mut are_ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
        let [has_stdout, has_stderr, _] =
            wanted.map(|pipe| pipe.is_some() && are_ready.next() == Some(true));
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
