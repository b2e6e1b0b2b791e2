//! A child's pipes on Unix: `poll` on the caller's thread, and a process group to kill.

#![expect(unsafe_code, reason = "the standard library has no poll, O_NONBLOCK or group kill")]

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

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
        // SAFETY: `fcntl` with these arguments touches no memory.
        match unsafe { libc::fcntl(raw(&pipes.child.stdin), libc::F_SETFL, libc::O_NONBLOCK) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(pipes),
        }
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
        let watch = |fd, events| libc::pollfd { fd, events, revents: 0 };
        let mut watched = [
            watch(raw(stdout), libc::POLLIN),
            watch(raw(stderr), libc::POLLIN),
            watch(if to_write { raw(stdin) } else { -1 }, libc::POLLOUT),
        ];
        let millis = limit.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
        // SAFETY: the pointer and the length are those of a live array.
        let ready = unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as _, millis) };
        if ready < 0 {
            let error = io::Error::last_os_error();
            return if is_transient(&error) { Ok(true) } else { Err(error) };
        }
        if watched[0].revents != 0 {
            on_output(Stream::Stdout, read(stdout, &mut self.chunk)?);
        }
        if watched[1].revents != 0 {
            on_output(Stream::Stderr, read(stderr, &mut self.chunk)?);
        }
        Ok(ready > 0)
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
        // SAFETY: `killpg` touches no memory, and the group is the one that we made.
        unsafe { libc::killpg(self.id() as libc::pid_t, libc::SIGKILL) };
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

/// `poll` passes over a negative descriptor.
fn raw(pipe: &Option<impl AsRawFd>) -> libc::c_int {
    pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd)
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
