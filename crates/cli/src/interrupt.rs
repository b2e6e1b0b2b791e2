//! Ctrl-C and other requests to stop.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::exit::{Blame, Failure};

/// From now on, a request to stop sets the flag that is returned, so that the command can report
/// what it has. A second Ctrl-C ends the program at once.
pub(crate) fn watch() -> Result<Arc<AtomicBool>, Failure> {
    let mut registered = Ok(());
    let stop = STOP.get_or_init(|| {
        let stop = Arc::default();
        registered = register(&stop);
        stop
    });
    registered.context("cannot listen for Ctrl-C").cannot_run()?;
    Ok(Arc::clone(stop))
}

/// Whether a request to stop has come since [`watch`].
pub(crate) fn requested() -> bool {
    STOP.get().is_some_and(|stop| stop.load(Ordering::Relaxed))
}

/// How a command ends that was stopped before it had a verdict.
pub(crate) fn failure() -> Failure {
    Failure::CannotRun(anyhow!("interrupted before the end"))
}

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// A hang-up is left alone: a handler would undo `nohup`.
fn register(stop: &Arc<AtomicBool>) -> io::Result<()> {
    // `timeout` sends its one SIGTERM twice, so only a second Ctrl-C is taken as impatience.
    flag::register_conditional_default(SIGINT, Arc::clone(stop))?;
    flag::register(SIGINT, Arc::clone(stop))?;
    flag::register(SIGTERM, Arc::clone(stop))?;
    Ok(())
}
