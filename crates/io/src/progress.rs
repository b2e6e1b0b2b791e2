use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How much of a file has been read, in stored (compressed) bytes. Any thread may look.
#[derive(Clone, Debug)]
pub struct Progress {
    done: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    /// The bytes read so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// The size of the file; a pipe has none.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(crate) fn new(total: Option<u64>) -> Self {
        Self { done: Arc::default(), total }
    }

    pub(crate) fn watch<R: Read>(&self, reader: R) -> Watched<R> {
        Watched { reader, done: Arc::clone(&self.done) }
    }
}

pub(crate) struct Watched<R> {
    reader: R,
    done: Arc<AtomicU64>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}
