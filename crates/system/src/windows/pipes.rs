//! A child's pipes on Windows: a thread for each, and a job object to kill.

use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::{CHUNK, Stream};

/// We are in this job, so all that we start is too, from its first instruction. Its only handle
/// closes when we end, by whatever means.
static FAMILY: LazyLock<Option<Job>> =
    LazyLock::new(|| deadly_job().ok().filter(|job| job.assign_current_process().is_ok()));

#[derive(Debug)]
pub struct Pipes {
    child: Child,
    /// The child and all that it starts.
    job: Option<Job>,
    input: Option<SyncSender<Vec<u8>>>,
    /// Never locked: it only makes this type `Sync`, as its twin is.
    chunks: Mutex<Receiver<(Stream, Vec<u8>)>>,
    is_open: [bool; 2],
}

impl Pipes {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        LazyLock::force(&FAMILY);
        let job = deadly_job()?;
        // In a group of its own, it does not take our Ctrl-C for its own and lose a game by it.
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // This fails for a child that has ended already.
        let job = job.assign_process(child.as_raw_handle() as isize).ok().map(|()| job);
        let (sender, chunks) = mpsc::sync_channel(4);
        forward(child.stdout.take(), Stream::Stdout, sender.clone());
        forward(child.stderr.take(), Stream::Stderr, sender);
        let (input, commands) = mpsc::sync_channel::<Vec<u8>>(4);
        if let Some(mut stdin) = child.stdin.take() {
            thread::spawn(move || commands.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        }
        Ok(Self { child, job, input: Some(input), chunks: chunks.into(), is_open: [true; 2] })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?.try_send(bytes.to_vec()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Full(_)) => Ok(0),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn wait(
        &mut self,
        limit: Duration,
        _to_write: bool,
        mut on_output: impl FnMut(Stream, &[u8]),
    ) -> io::Result<bool> {
        let chunks = self.chunks.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Ok((stream, bytes)) = chunks.recv_timeout(limit) else { return Ok(false) };
        self.is_open[stream as usize] = !bytes.is_empty();
        on_output(stream, &bytes);
        Ok(true)
    }

    pub fn may_have_output(&self) -> bool {
        self.stdout_is_open()
    }

    pub fn stdout_is_open(&self) -> bool {
        self.is_open[Stream::Stdout as usize]
    }

    pub fn stderr_is_open(&self) -> bool {
        self.is_open[Stream::Stderr as usize]
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok()??;
        self.job = None;
        Some(status)
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.job = None;
        let _ = self.child.wait();
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A job that kills its processes when it is closed.
fn deadly_job() -> io::Result<Job> {
    Ok(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?)
}

/// Passes on all that a pipe yields, then an empty chunk for its end.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    sender: SyncSender<(Stream, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK];
        loop {
            let length = pipe.read(&mut chunk).unwrap_or(0);
            if sender.send((stream, chunk[..length].to_vec())).is_err() || length == 0 {
                return;
            }
        }
    });
}
