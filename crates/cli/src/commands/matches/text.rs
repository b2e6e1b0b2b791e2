//! Results as text, in the very words of fastchess and cutechess where scripts parse them.

use std::fmt::{self, Write};
use std::time::Duration;

use plyforge_stats::Counts;
use plyforge_tournament::{Introduction, Plan, Standings};

use super::report::Standing;
use super::{Figures, Report};
use crate::report::output::safe;
use crate::report::table::{Left, Right, Table, elapsed};

const RULE: &str = "--------------------------------------------------";

/// fastchess's block of figures.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{RULE}")?;
        match &self.players[..] {
            [first, second] => self.write_duel(first, second, f)?,
            players => f.write_str(&ranking(players))?,
        }
        if let (Some(test), Some(llr)) = (self.test, self.figures.llr) {
            let ([lower, upper], [elo0, elo1]) = (test.bounds(), test.elos());
            let percent = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
            writeln!(
                f,
                "LLR: {llr:.2} ({percent:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]"
            )?;
        }
        if self.players.iter().any(|player| player.counts.is_too_few()) {
            writeln!(f, "{}", Figures::TOO_FEW)?;
        }
        writeln!(f, "{RULE}")
    }
}

impl Report {
    fn write_duel(
        &self,
        first: &Standing,
        second: &Standing,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let (estimate, score) = (first.counts.estimate(), first.score);
        let [one, other, conditions] =
            [&first.name, &second.name, &self.conditions].map(|t| safe(t));
        writeln!(f, "Results of {one} vs {other} ({conditions}):")?;
        let [elo, nelo] = [estimate.elo, estimate.nelo].map(hundredths);
        let (error, plain_error) = (estimate.elo_error, estimate.nelo_plain_error);
        writeln!(f, "Elo: {elo} +/- {error:.2}, nElo: {nelo} +/- {plain_error:.2}")?;
        write!(f, "LOS: {:.2} %, DrawRatio: {:.2} %", 100.0 * estimate.los, first.draw_percent())?;
        let [lost, behind, level, ahead, won] = score.pairs;
        let is_paired = matches!(first.counts, Counts::Pairs(_));
        if is_paired {
            write!(f, ", PairsRatio: {}", ratio(ahead + won, lost + behind))?;
        }
        let Self { games, wins, losses, draws, .. } = self;
        write!(f, "\nGames: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, ")?;
        writeln!(f, "Points: {:.1} ({:.2} %)", first.counts.points(), first.percent())?;
        if is_paired {
            let ratio = ratio(level - score.double_draws, score.double_draws);
            writeln!(f, "Ptnml(0-2): {:?}, WL/DD Ratio: {ratio}", score.pairs)?;
        }
        Ok(())
    }
}

impl Standing {
    pub(super) fn percent(&self) -> f64 {
        100.0 * self.counts.points() / self.score.games().max(1) as f64
    }

    /// Of the trials, be they pairs or games, that were level.
    fn draw_percent(&self) -> f64 {
        let level_games = match self.counts {
            Counts::Pairs(pairs) => 2 * pairs[2],
            Counts::Games(games) => games[1],
        };
        100.0 * level_games as f64 / self.score.games().max(1) as f64
    }
}

pub(super) fn cutechess_figures(report: &Report) -> String {
    let (figures, first) = (&report.figures, &report.players[0]);
    let mut text = match report.players.len() {
        2 => format!(
            "Elo difference: {} +/- {:.2}, LOS: {:.2} %, DrawRatio: {:.2} %\n",
            hundredths(figures.elo),
            figures.elo_error,
            100.0 * figures.los,
            first.draw_percent()
        ),
        _ => ranking(&report.players),
    };
    if let (Some(llr), Some([lower, upper])) = (figures.llr, figures.llr_bounds) {
        let percent = 100.0 * llr / if llr < 0.0 { lower } else { upper };
        let verdict = report.verdict().map(|verdict| format!(" - {verdict} was accepted"));
        let _ = write!(
            text,
            "SPRT: llr {llr:.2} ({percent:.1}%), lbound {lower:.2}, ubound {upper:.2}"
        );
        text.extend([&verdict.unwrap_or_default(), "\n"]);
    }
    if figures.too_few_games {
        text.extend([Figures::TOO_FEW, "\n"]);
    }
    text
}

pub(super) fn score_line(plan: &Plan, standings: &Standings, pairing: usize) -> String {
    let names = plan.schedule.pairings()[pairing].map(|player| safe(&plan.players[player].name));
    let score = standings.running_score(pairing);
    let (wins, losses, draws, games) = (score.wins, score.losses, score.draws, score.games());
    let share = score.counts(false).points() / games.max(1) as f64;
    format!("Score of {}: {wins} - {losses} - {draws}  [{share:.3}] {games}\n", names.join(" vs "))
}

/// The line that announces an SPRT's verdict, if there is one.
pub(super) fn decision(report: &Report) -> String {
    let decided = report.verdict().zip(report.test.map(|test| test.elos()));
    decided.map_or_else(String::new, |(verdict, [elo0, elo1])| {
        format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - {verdict} was accepted\n")
    })
}

pub(super) fn closing(report: &Report, time: Duration) -> String {
    let mut text = decision(report);
    text += if report.finished { "Finished match\n" } else { "Tournament was interrupted\n" };
    let [hours, minutes, seconds] =
        [time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60];
    text + &format!("Total Time: {hours:02}:{minutes:02}:{seconds:02} (hours:minutes:seconds)\n")
}

/// `2000 nodes - 1000 nodes, 1t, 16MB, book.epd`.
pub(super) fn conditions(plan: &Plan, engines: &[Introduction], book: Option<String>) -> String {
    let one_or_each = |mut values: Vec<String>| {
        values.dedup();
        Some(values.join(" - ")).filter(|text| !text.is_empty())
    };
    let option = |value: fn(&Introduction) -> &Option<String>, unit| {
        let show = |engine| value(engine).as_ref().map_or("NULL".into(), |n| format!("{n}{unit}"));
        one_or_each(engines.iter().map(show).collect())
    };
    let limits = one_or_each(plan.players.iter().map(|player| player.limits.to_string()).collect());
    let parts = [limits, option(|e| &e.threads, "t"), option(|e| &e.hash, "MB"), book];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `+12 -8 =20  Elo +34.9 +/- 76.1  LLR 0.21 of 2.94  ETA 12 min 03 s`.
pub(super) fn live_line(plan: &Plan, standings: &Standings, pace: Option<Duration>) -> String {
    let score = standings.score(0);
    let (counts, played) = (score.counts(plan.counts_pairs()), standings.games_played());
    let mut games_left = (plan.schedule.games() - played) as f64;
    let mut line = format!("+{} -{} ={}  Elo ", score.wins, score.losses, score.draws);
    let estimate = counts.estimate();
    let _ = match counts.is_too_few() {
        true => write!(line, "{:+.0} (too few games)", estimate.elo.round() + 0.0),
        false => write!(line, "{:+.1} +/- {:.1}", estimate.elo, estimate.elo_error),
    };
    let _ = match plan.sprt.zip(standings.llr()) {
        Some((test, llr)) => {
            // A small sample says nothing yet of the drift, so the slowest case stands in.
            let slowest = || test.expected_games(test.elos()[0].midpoint(test.elos()[1]), &counts);
            let expected = if played < 10 { slowest() } else { test.expected_games_left(&counts) };
            games_left = games_left.min(expected);
            write!(line, "  LLR {llr:.2} of {:.2}", test.bounds()[usize::from(llr >= 0.0)])
        }
        None => write!(line, "  {played}/{} games", plan.schedule.games()),
    };
    let eta =
        pace.and_then(|pace| Duration::try_from_secs_f64(pace.as_secs_f64() * games_left).ok());
    format!("{line}  ETA {}", eta.map_or_else(|| "?".to_owned(), elapsed))
}

/// Each engine against the field, best first.
fn ranking(players: &[Standing]) -> String {
    let numbers = ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw", "Ptnml(0-2)"];
    let columns = [("Rank", Right), ("Name", Left)].into_iter().chain(numbers.map(|n| (n, Right)));
    let (mut table, mut players) = (Table::new(columns), Vec::from_iter(players));
    players.sort_by(|one, other| other.percent().total_cmp(&one.percent()));
    for (rank, player) in (1..).zip(players) {
        let estimate = player.counts.estimate();
        let figures = [estimate.elo, estimate.elo_error, estimate.nelo, estimate.nelo_plain_error];
        let mut row = vec![format!("{rank}"), safe(&player.name).into_owned()];
        row.extend(figures.map(hundredths));
        row.push(player.score.games().to_string());
        row.extend([player.percent(), player.draw_percent()].map(|share| format!("{share:.1}%")));
        row.extend(
            matches!(player.counts, Counts::Pairs(_)).then(|| format!("{:?}", player.score.pairs)),
        );
        table.row(row);
    }
    table.to_string()
}

/// Never `-0.00`.
fn hundredths(number: f64) -> String {
    format!("{:.2}", if number.abs() < 0.005 { 0.0 } else { number })
}

fn ratio(one: u64, other: u64) -> String {
    if other == 0 { "n/a".to_owned() } else { format!("{:.2}", one as f64 / other as f64) }
}
