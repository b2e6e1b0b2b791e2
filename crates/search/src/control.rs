use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Steers one search from another thread.
///
/// ```
/// let control = plyforge_search::Control::pondering();
/// control.ponder_hit();
/// assert!(!control.is_pondering() && !control.is_stopped());
/// ```
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Control {
    /// For a search whose clock is running.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time: no time limit holds until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self { pondering: true.into(), ..Self::default() }
    }

    /// Ends the search within a few hundred nodes.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Starts the clock: the opponent has made the move that was pondered on.
    pub fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Whether the clock has yet to start.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}
