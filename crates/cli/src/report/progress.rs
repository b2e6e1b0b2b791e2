//! Progress bars, on standard error and only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::output::{self, safe};

/// A bar that any thread may move. It leaves the screen when it is dropped.
#[derive(Debug)]
pub(crate) struct Progress(ProgressBar);

impl Progress {
    /// For a known number of like things, such as `games`.
    pub(crate) fn items(total: u64, noun: &str) -> Self {
        let template = "{bar:24.cyan/dim} {human_pos}/{human_len} {prefix}, ETA {eta}  {wide_msg}";
        Self::show(ProgressBar::new(total), template, noun)
    }

    /// For work that reports what share of it is done.
    pub(crate) fn share(label: &str) -> Self {
        let template = "{prefix} {bar:24.cyan/dim} {percent:>3}%, ETA {eta}  {wide_msg}";
        Self::show(ProgressBar::new(WHOLE), template, label)
    }

    /// For work of unknown length.
    pub(crate) fn spinner(label: &str) -> Self {
        Self::show(ProgressBar::no_length(), "{spinner} {prefix}, {elapsed}  {wide_msg}", label)
    }

    /// A line of the caller's own text, unless there is no terminal to show it on.
    pub(crate) fn line() -> Option<Self> {
        let line = Self::show(ProgressBar::no_length(), "{spinner} {msg}", "");
        (!line.0.is_hidden()).then_some(line)
    }

    pub(crate) fn advance(&self, items: u64) {
        self.0.inc(items);
    }

    pub(crate) fn set(&self, items: u64) {
        self.0.set_position(items);
    }

    pub(crate) fn set_total(&self, items: u64) {
        self.0.set_length(items);
    }

    /// Moves the bar to a share from 0 to 1.
    pub(crate) fn set_share(&self, share: f64) {
        self.set((share * self.0.length().unwrap_or(WHOLE) as f64) as u64);
    }

    /// Sets the text after the bar.
    pub(crate) fn message(&self, text: impl AsRef<str>) {
        self.0.set_message(safe(text.as_ref()).into_owned());
    }

    fn show(bar: ProgressBar, template: &str, prefix: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        let bar = bar.with_style(style).with_prefix(safe(prefix).into_owned());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
            output::print_round(&bar);
        }
        Self(bar)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// The steps into which a share is cut.
const WHOLE: u64 = 1_000_000;
