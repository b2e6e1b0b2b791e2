//! The checks, a module to an area.

mod clock;
mod keys;
mod legality;
mod limits;
mod movegen;
mod options;
mod protocol;
mod rules;
mod storm;

use crate::Area;
use crate::examiner::{Examiner, Result};

pub(crate) struct Check {
    pub(crate) id: &'static str,
    pub(crate) requirement: &'static str,
    /// If it passes, it gives a note of what it measured.
    pub(crate) run: fn(&mut Examiner) -> Result<String>,
    /// The checks whose faults it would only find again.
    pub(crate) needs: &'static [&'static str],
    /// Its share of the run's time, if it can use any amount.
    pub(crate) percent: u32,
    /// Whether it judges what the other checks have heard.
    pub(crate) goes_last: bool,
}

pub(crate) fn all() -> impl Iterator<Item = (Area, &'static Check)> {
    let protocol = [options::HANDSHAKE, protocol::CHECKS, options::BOUNDS, storm::CHECKS];
    let others = [
        (Area::Limits, limits::CHECKS),
        (Area::Clock, clock::CHECKS),
        (Area::Rules, rules::CHECKS),
        (Area::Legality, legality::CHECKS),
        (Area::Keys, keys::CHECKS),
        (Area::Movegen, movegen::CHECKS),
    ];
    let others =
        others.into_iter().flat_map(|(area, checks)| checks.iter().map(move |it| (area, it)));
    protocol.into_iter().flatten().map(|check| (Area::Protocol, check)).chain(others)
}

impl Check {
    const fn new(
        id: &'static str,
        run: fn(&mut Examiner) -> Result<String>,
        requirement: &'static str,
    ) -> Self {
        Self { id, requirement, run, needs: &["search"], percent: 0, goes_last: false }
    }

    const fn needs(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    const fn percent(self, percent: u32) -> Self {
        Self { percent, ..self }
    }

    const fn last(self) -> Self {
        Self { goes_last: true, ..self }
    }
}

/// The ending of a check that has nothing to add.
fn pass() -> Result<String> {
    Ok(String::new())
}
