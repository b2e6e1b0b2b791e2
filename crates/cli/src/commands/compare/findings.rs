//! A comparison in words, which the terminal, Markdown and HTML all lay out, and as JSON.

use plyforge_speed::{
    Compared, Comparison, Games, Growth, IllegalMove, Measurement, Outcome, OwnBench, Pair,
    PerftCheck, Ruling, Stage, Work, WrongCount,
};
use plyforge_stats::{Hypothesis, Pace, Ratio};
use plyforge_uci::perft::Protocol;
use serde::Serialize;

use crate::commands::matches;
use crate::options::dialect;
use crate::report::output::{quote, safe};
use crate::report::speed::{change, fitted, percent, setting, subject};
use crate::report::table::{counted, elapsed, grouped};

pub(super) const POSITION_HEADINGS: [&str; 4] = ["position", "base nodes", "new nodes", "speed"];

/// More changed positions or grown functions than this say only that the change is everywhere.
const FEW: usize = 5;

/// A comparison, the games that followed it, and the ruling on both.
#[derive(Debug)]
pub(super) struct Judgement {
    /// BASE and NEW, as they were typed.
    names: Pair<String>,
    commits: Pair<Option<String>>,
    comparison: Comparison,
    games: Option<matches::Report>,
    pub(super) ruling: Ruling,
}

/// All that people are told.
#[derive(Debug, Default, Serialize)]
pub(super) struct Wording<'a> {
    /// Absent if the comparison could not be made.
    pub(super) outcome: Option<Outcome>,
    pub(super) headline: String,
    /// NEW against BASE.
    pub(super) subject: String,
    /// The processor and the date.
    pub(super) setting: String,
    pub(super) findings: Vec<Finding>,
    /// The cause of a failure, line by line.
    pub(super) cause: Option<String>,
    pub(super) warnings: Vec<String>,
    pub(super) positions: Vec<Row>,
    #[serde(skip)]
    pub(super) measurement: Option<&'a Measurement>,
    #[serde(skip)]
    pub(super) games: Option<&'a matches::Report>,
    #[serde(skip)]
    pub(super) margin: f64,
}

/// One check, and what came of it.
#[derive(Debug, Serialize)]
pub(super) struct Finding {
    pub(super) check: &'static str,
    pub(super) result: &'static str,
    pub(super) outcome: Outcome,
    pub(super) detail: String,
}

/// One position.
#[derive(Debug, Serialize)]
pub(super) struct Row {
    /// Under [`POSITION_HEADINGS`].
    pub(super) cells: [String; 4],
    pub(super) stands_out: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct Json<'a> {
    outcome: Outcome,
    verdict: &'static str,
    passed: bool,
    summary: &'a str,
    #[serde(flatten)]
    names: &'a Pair<String>,
    commits: &'a Pair<Option<String>>,
    engines: Option<&'a Pair<String>>,
    identical: bool,
    perft: &'a PerftCheck,
    illegal_move: &'a Option<IllegalMove>,
    deterministic: Option<Pair<bool>>,
    functional_change: Option<bool>,
    signature: Option<Pair<u64>>,
    own_bench: Option<OwnBench>,
    speed: Option<Ratio>,
    nps: Option<Pair<u64>>,
    functions: &'a Option<Vec<Growth>>,
    rounds: usize,
    shared_rounds: usize,
    seconds: f64,
    #[serde(rename = "match")]
    games: &'a Option<matches::Report>,
    warnings: &'a [String],
    positions: &'a [Compared],
}

impl<'a> Wording<'a> {
    pub(super) fn new(judgement: &'a Judgement) -> Self {
        let Judgement { names, commits, comparison, games, ruling, .. } = judgement;
        let (measurement, games) = (comparison.measurement.as_ref(), games.as_ref());
        let margin = comparison.settings.gate.max_slowdown;
        let names = names.as_ref().zip(commits.as_ref()).map(|(name, commit)| match commit {
            Some(commit) => format!("{name} ({commit:.10})"),
            None => name.clone(),
        });
        let mut findings = vec![judgement.perft()];
        findings.extend(measurement.map(|found| judgement.search(found)));
        findings.extend(measurement.map(|found| judgement.timing(found)));
        findings.extend(comparison.grown.as_deref().map(Finding::of_profile));
        findings.extend(games.map(Finding::of_games));
        Self {
            outcome: Some(ruling.outcome()),
            headline: judgement.headline(),
            findings,
            cause: judgement.cause(),
            warnings: judgement.warnings(),
            positions: measurement.map(|found| rows(found, margin)).unwrap_or_default(),
            measurement,
            games,
            margin,
            ..Self::about(names.as_ref().map(String::as_str))
        }
    }

    pub(super) fn of_failure(names: Pair<&str>, error: &anyhow::Error) -> Self {
        let (headline, cause) = ("the comparison could not be made".into(), format!("{error:#}"));
        Self { headline, cause: Some(safe_lines(&cause)), ..Self::about(names) }
    }

    fn about(names: Pair<&str>) -> Self {
        Self { subject: subject(names), setting: setting(), ..Self::default() }
    }
}

impl Judgement {
    pub(super) fn new(
        names: Pair<&str>,
        commits: Pair<Option<String>>,
        comparison: Comparison,
        games: Option<matches::Report>,
    ) -> Self {
        let ruling = comparison.ruling(games.as_ref().map_or(Games::Unplayed, |games| {
            games.verdict().map_or(Games::Undecided, Games::Accepted)
        }));
        Self { names: names.map(str::to_owned), commits, comparison, games, ruling }
    }

    pub(super) fn json<'a>(&'a self, wording: &'a Wording<'_>) -> Json<'a> {
        let (comparison, found) = (&self.comparison, self.comparison.measurement.as_ref());
        Json {
            outcome: self.ruling.outcome(),
            verdict: self.verdict(),
            passed: self.ruling.outcome() == Outcome::Passed,
            summary: &wording.headline,
            names: &self.names,
            commits: &self.commits,
            engines: found.map(|it| &it.names),
            identical: comparison.are_identical,
            perft: &comparison.perft,
            illegal_move: &comparison.illegal_move,
            deterministic: found.map(|it| it.deterministic),
            functional_change: found.and_then(|it| it.functional_change),
            signature: found.map(|it| it.signature),
            own_bench: found.and_then(|it| it.own_bench),
            speed: found.map(|it| it.speed),
            nps: found.map(|it| it.nps),
            functions: &comparison.grown,
            rounds: found.map_or(0, |it| it.rounds),
            shared_rounds: found.map_or(0, |it| it.shared_rounds),
            seconds: comparison.time.as_secs_f64(),
            games: &self.games,
            warnings: &wording.warnings,
            positions: found.map_or(&[], |it| &it.positions),
        }
    }

    fn speed(&self) -> Ratio {
        self.comparison.measurement.as_ref().map_or(Ratio::UNKNOWN, |found| found.speed)
    }

    fn pace(&self) -> Pace {
        self.speed().pace(self.comparison.settings.gate.max_slowdown)
    }

    fn verdict(&self) -> &'static str {
        match self.pace() {
            Pace::Same => "same",
            Pace::Slower => "slower",
            Pace::Faster => "faster",
            Pace::Inconclusive => "inconclusive",
        }
    }

    /// The ruling in one sentence.
    fn headline(&self) -> String {
        let (speed, margin) = (self.speed(), self.comparison.settings.gate.max_slowdown);
        let size = 100.0 * (speed.ratio - 1.0).abs();
        let pace = match self.pace() {
            Pace::Same => format!("the same speed, within {}", percent(margin)),
            Pace::Slower => format!("{size:.1}% slower"),
            Pace::Faster => format!("{size:.1}% faster"),
            Pace::Inconclusive => "inconclusive on speed".to_owned(),
        };
        let ruled_out = match (1000.0 * (1.0 - speed.low)).ceil() / 10.0 {
            100.0.. => "no slowdown is ruled out".to_owned(),
            ..=0.0 => "any slowdown is ruled out".to_owned(),
            loss => format!("only a slowdown of more than {loss}% is ruled out"),
        };
        let changed = self.comparison.measurement.as_ref().and_then(|it| it.functional_change);
        let is_changed = changed == Some(true);
        match self.ruling {
            Ruling::WrongPerft => "move generation is wrong".to_owned(),
            Ruling::IllegalMove => "NEW plays an illegal move".to_owned(),
            Ruling::UnexpectedChange if is_changed => {
                "the search was not to change, but has".into()
            }
            Ruling::UnexpectedChange => "the search cannot be shown to be the same".to_owned(),
            Ruling::WonGames => format!("the change passed its SPRT; {pace}"),
            Ruling::LostGames => format!("the change failed its SPRT; {pace}"),
            Ruling::TooSlow(limit) if is_changed => format!(
                "{pace}, where a changed search is allowed {} unless games show it is no weaker",
                percent(limit)
            ),
            Ruling::TooSlow(limit) => format!("{pace}, where {} is allowed", percent(limit)),
            Ruling::FastEnough(_) if is_changed => {
                format!("{pace}; the search has changed, and only games can judge its strength")
            }
            Ruling::FastEnough(_) => pace,
            Ruling::Undecided(_) if self.games.is_some() => {
                format!("the games ran out before the SPRT ended; {pace}, and {ruled_out}")
            }
            Ruling::Undecided(_) => format!("{pace}; {ruled_out}"),
            Ruling::Unmeasured(_) => {
                format!("the speed could not be measured in time; {ruled_out}")
            }
        }
    }

    fn perft(&self) -> Finding {
        let PerftCheck { passed, failures, broken, unusable, .. } = &self.comparison.perft;
        let all = counted(passed + failures.len(), "known count");
        let skipped = |why: &str| ("skipped", Outcome::Undecided, why.to_owned());
        let (result, outcome, detail) = match (passed, failures.len()) {
            _ if self.comparison.settings.perft.is_none() => skipped("as --no-perft asks"),
            _ if broken.is_some() => ("wrong", Outcome::Failed, "only BASE can count".to_owned()),
            _ if unusable.is_some() => skipped("NEW's counts cannot be read, nor could BASE's"),
            (0, 0) => skipped("NEW has no perft command"),
            (_, 0) => ("right", Outcome::Passed, all),
            (_, wrong) => ("wrong", Outcome::Failed, format!("{wrong} of {all}")),
        };
        Finding { check: "perft", result, outcome, detail }
    }

    fn search(&self, found: &Measurement) -> Finding {
        let Pair { base, new } = found.signature;
        let changed = found.positions.iter().filter(|position| position.changed).count();
        let all = counted(found.positions.len(), "position");
        let depths = found.positions.iter().map(|position| position.depth);
        let alike = match (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0)) {
            (least, most) if least == most => format!("to depth {most} in {all}"),
            (least, most) => format!("to depths {least} to {most} in {all}"),
        };
        let detail = match (found.deterministic, found.own_bench) {
            (_, Some(OwnBench::Changed { base, new })) => {
                let new = new.map_or("is gone".to_owned(), |nodes| format!("is {nodes}"));
                format!("its own bench {new}, and was {base}; the same {alike}")
            }
            (Pair { base: false, .. }, _) => "BASE is not deterministic".to_owned(),
            (Pair { new: false, .. }, _) => "NEW is not deterministic".to_owned(),
            _ if changed > 0 => format!("in {changed} of {all}; {new}, was {base}"),
            (_, Some(OwnBench::Same { nodes })) => format!("{alike}, and its own bench of {nodes}"),
            (_, Some(OwnBench::Absent)) => format!("{alike}; BASE has no bench of its own"),
            (_, Some(OwnBench::Unsteady)) => format!("{alike}; BASE's own bench does not repeat"),
            (_, Some(OwnBench::Unfinished)) => {
                format!("the same {alike}, but BASE's own bench outlasted --timeout")
            }
            (_, None) => alike,
        };
        let (result, outcome) = match found.functional_change {
            Some(false) => ("same", Outcome::Passed),
            Some(true) => ("changed", Outcome::Undecided),
            None => ("unknown", Outcome::Undecided),
        };
        let outcome =
            if self.ruling == Ruling::UnexpectedChange { Outcome::Failed } else { outcome };
        let is_search = self.comparison.settings.work == Work::Search;
        Finding { check: if is_search { "search" } else { "counts" }, result, outcome, detail }
    }

    fn timing(&self, found: &Measurement) -> Finding {
        let outcome = match (self.ruling, self.pace()) {
            (Ruling::TooSlow(_), _) => Outcome::Failed,
            (_, Pace::Same | Pace::Faster) => Outcome::Passed,
            _ => Outcome::Undecided,
        };
        let (rounds, time) = (counted(found.rounds, "round"), elapsed(self.comparison.time));
        let detail = format!("{}, {rounds}, {time}", change(found.speed));
        Finding { check: "speed", result: self.verdict(), outcome, detail }
    }

    /// The illegal move, or else the smallest wrong count and the command that finds its cause.
    fn cause(&self) -> Option<String> {
        let Comparison { perft, illegal_move, .. } = &self.comparison;
        if let Some(illegal) = illegal_move {
            return Some(safe_lines(&format!("NEW {illegal}")));
        }
        let Some(WrongCount { fen, depth, expected, actual, fault, .. }) = perft.failures.first()
        else {
            return perft.broken.as_deref().map(safe_lines);
        };
        let fault = fault.as_deref().map(safe_lines).unwrap_or_default();
        let (expected, actual) = (grouped(expected), actual.map_or("no count".to_owned(), grouped));
        let flags = match &self.comparison.settings.perft {
            Some(Protocol::Engine(overrides)) => dialect::flags(overrides),
            _ => Vec::new(),
        };
        let flags: String = flags.iter().map(|word| format!(" {}", quote(word))).collect();
        Some(format!(
            "perft {depth} of {fen} is {expected}, and NEW gives {actual}.\n{fault}\
             To find the cause:\n  plyforge verify --engine NEW{flags} --depth {depth} --fen {}\n\
             To judge the speed all the same, add --no-perft.\n",
            quote(fen)
        ))
    }

    fn warnings(&self) -> Vec<String> {
        let Comparison { are_identical, perft, measurement, .. } = &self.comparison;
        let mut warnings = Vec::new();
        if *are_identical {
            warnings.push("the two binaries are identical".to_owned());
        }
        warnings.extend(perft.unusable.iter().map(|why| format!("perft is not checked: {why}")));
        let Some(Measurement { deterministic, .. }) = measurement else { return warnings };
        let sides = Pair { base: "BASE", new: "NEW" }.zip(*deterministic).into_iter();
        warnings.extend(sides.filter(|(_, repeats)| !repeats).map(|(side, _)| {
            format!(
                "{side} is not deterministic: the same search gave different nodes or moves; turn \
                 off its threads, book or randomness with --option"
            )
        }));
        match self.ruling {
            Ruling::Undecided(_) if self.games.is_some() => {}
            Ruling::Undecided(_) | Ruling::Unmeasured(_) => {
                warnings.push("the time ran out; raise --time, or use a quieter machine".into());
            }
            _ => {}
        }
        warnings
    }
}

impl Finding {
    fn of_profile(grown: &[Growth]) -> Self {
        let named =
            grown.iter().take(FEW).map(|it| format!("{} {:+.1}", fitted(&it.name), it.change));
        let (result, detail) = match named.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => ("even", "no one function stands out".to_owned()),
            named => ("grown", format!("{named} ns a node")),
        };
        Self { check: "profile", result, outcome: Outcome::Undecided, detail }
    }

    fn of_games(games: &matches::Report) -> Self {
        let (result, outcome) = match games.verdict() {
            Some(Hypothesis::H1) => ("passed", Outcome::Passed),
            Some(Hypothesis::H0) => ("failed", Outcome::Failed),
            None => ("undecided", Outcome::Undecided),
        };
        Self { check: "games", result, outcome, detail: games.headline() }
    }
}

fn rows(found: &Measurement, margin: f64) -> Vec<Row> {
    let changed = found.positions.iter().filter(|position| position.changed).count();
    let row = |position: &Compared| Row {
        cells: [
            format!("{}{}", safe(&position.name), if position.changed { " (changed)" } else { "" }),
            grouped(position.nodes.base),
            grouped(position.nodes.new),
            position.speed.map(change).unwrap_or_default(),
        ],
        stands_out: changed <= FEW && (position.changed || found.stands_out(position, margin)),
    };
    found.positions.iter().map(row).collect()
}

pub(super) fn stage(stage: Stage) -> String {
    match stage {
        Stage::Perft => "checking perft".to_owned(),
        Stage::Calibration => "choosing depths".to_owned(),
        Stage::Signature => "taking the signatures".to_owned(),
        Stage::OwnBench => "running the engines' own benches".to_owned(),
        Stage::Profile => "finding where the time went".to_owned(),
        Stage::Rounds(so_far) => change(so_far),
    }
}

fn safe_lines(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", safe(line))).collect()
}
