//! One of a match's engines, running.

use std::ops::ControlFlow;
use std::time::Duration;

use plyforge_movegen::Color;
use plyforge_uci::protocol::OptionKind;
use plyforge_uci::{Answer, Engine, Error, Limits, Patience, Root};

use crate::search_info::{SearchInfo, negated};
use crate::{EngineConfig, MatchConfig};

#[derive(Debug)]
pub(crate) struct Player {
    /// Its place among the match's engines.
    pub(crate) index: usize,
    pub(crate) engine: Engine,
    has_played: bool,
    longest_search: Duration,
    /// Rises with each quick search and falls with each slow one, within a few dozen.
    quickness: i8,
}

const QUICK: Duration = Duration::from_millis(2);

impl Player {
    pub(crate) fn new(index: usize, engine: Engine) -> Self {
        Self { index, engine, has_played: false, longest_search: Duration::ZERO, quickness: 0 }
    }

    /// The value that it has for a numeric option, if it has the option.
    pub(crate) fn value_of(&self, name: &str) -> Option<String> {
        let option = self.engine.option(name)?;
        let set = self.engine.settings().iter().find(|setting| setting.0 == option.name);
        match (set, &option.kind) {
            (Some((_, value)), _) => Some(value.clone()),
            (None, OptionKind::Spin { default, .. }) => Some(default.to_string()),
            (None, _) => None,
        }
    }

    pub(crate) fn set_options(&mut self, options: &[(String, String)]) -> Result<(), Error> {
        options.iter().try_for_each(|(name, value)| self.engine.set_option(name, value))
    }

    /// Whether it has no clock, one thread, and searches so short that waking up for them counts.
    pub(crate) fn is_quick(&self, config: &MatchConfig) -> bool {
        self.quickness > 0
            && !config.engines[self.index].is_timed()
            && !config.engines[self.index].ponders
            && self.value_of("Threads").is_none_or(|threads| threads == "1")
    }

    /// Sends `ucinewgame` and, as fastchess does, the options again. One that names a file is not
    /// sent, or the engine would take in a change to that file unnoticed.
    pub(crate) fn announce_game(&mut self, config: &MatchConfig) -> Result<(), Error> {
        let own = &config.engines[self.index];
        if std::mem::replace(&mut self.has_played, true) && !own.options.is_empty() {
            let dir = self.engine.launch().directory().unwrap_or("".as_ref()).to_owned();
            for (name, value) in self.engine.settings().to_vec() {
                if own.option(&name).is_some() && (value.is_empty() || !dir.join(&value).exists()) {
                    self.engine.set_option(&name, &value)?;
                }
            }
        }
        self.engine.announce_game()
    }

    pub(crate) fn search(
        &mut self,
        config: &MatchConfig,
        (root, limits): (&Root, &Limits),
        time_to_flag: Option<Duration>,
        heard: &mut SearchInfo,
    ) -> Result<Answer, Error> {
        let by_progress = || {
            Patience::Progress(
                config.engines[self.index].scaled(self.silence_allowed(config, limits)),
            )
        };
        let patience = time_to_flag.map_or_else(by_progress, Patience::Within);
        let answer = self.engine.search(root, limits, patience, |line, info| {
            heard.take_line(line, info, root.position(), config);
            ControlFlow::Continue(())
        })?;
        if config.engines[self.index].scores_for_white
            && root.position().side_to_move() == Color::Black
        {
            heard.score = heard.score.map(negated);
        }
        self.longest_search = self.longest_search.max(answer.elapsed);
        self.quickness = self.quickness.saturating_add(if answer.elapsed < QUICK { 4 } else { -4 });
        Ok(answer)
    }

    fn silence_allowed(&self, config: &MatchConfig, limits: &Limits) -> Duration {
        config.timeouts.silence.unwrap_or_else(|| {
            let by_limit = limits.nodes.map_or(Duration::from_secs(60), |nodes| {
                Duration::from_secs(15) + Duration::from_millis(nodes / 10)
            });
            by_limit.max(self.longest_search * 10)
        })
    }
}

/// Whether an engine that lacks this option does as it asks anyway.
pub(crate) fn is_standard_default(name: &str, value: &str) -> bool {
    let defaults: &[&str] = match name.to_ascii_lowercase().as_str() {
        "threads" | "multipv" => &["1"],
        "syzygypath" | "nalimovpath" => &["", "<empty>"],
        "ponder"
        | "ownbook"
        | "uci_chess960"
        | "uci_analysemode"
        | "uci_limitstrength"
        | "uci_showwdl"
        | "uci_showcurrline"
        | "uci_showrefutations" => &["false"],
        _ => &[],
    };
    defaults.iter().any(|default| default.eq_ignore_ascii_case(value))
}

/// The options to give an engine that has declared its own, in order. It has all but Chess960.
pub(crate) fn options_to_set(
    config: &EngineConfig,
    engine: &Engine,
    is_chess960: bool,
) -> Vec<(String, String)> {
    let is_unpressed = |(name, value): &(String, String)| {
        value == "false" && engine.option(name).is_some_and(|spec| spec.kind == OptionKind::Button)
    };
    let is_wanted = |name: &str| engine.option(name).is_some() && config.option(name).is_none();
    let defaults = config.default_options.iter().filter(|(name, _)| is_wanted(name));
    let given =
        config.options.iter().filter(|it| engine.option(&it.0).is_some() && !is_unpressed(it));
    let mut options: Vec<_> = defaults.chain(given).cloned().collect();
    // Engines clear a new hash table with all their threads.
    options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
    options
        .extend((config.ponders && is_wanted("Ponder")).then(|| ("Ponder".into(), "true".into())));
    options.extend(is_chess960.then(|| ("UCI_Chess960".into(), "true".into())));
    options
}
