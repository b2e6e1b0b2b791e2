//! Results as text, in the very words of fastchess and cutechess where scripts parse them.

use std::fmt::{self, Write};
use std::time::Duration;

use plyforge_io::FileKind;
use plyforge_stats::{Counts, Hypothesis, Model};
use plyforge_tournament::{Column, Figures, MatchConfig, Score, Standing, Standings};

use super::Report;
use super::ratings::rating;
use crate::report::markdown;
use crate::report::output::safe;
use crate::report::table::{Left, Right, Table, counted, elapsed};

pub(crate) const TOO_FEW: &str =
    "There are too few games, or their results are too alike, to trust these figures.";
pub(super) const MARKDOWN: FileKind =
    FileKind::new("a report of `plyforge match`", |head| head.starts_with(TITLE));

const TITLE: &str = "### Match: ";
const RULE: &str = "--------------------------------------------------";

/// fastchess's block of figures.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{RULE}")?;
        match self.ratings.players() {
            [first, second] => self.write_duel([&first.name, &second.name], f)?,
            _ => write!(f, "{}", self.ranking())?,
        }
        if let (Some(test), Some(llr)) = (self.test, self.figures.llr) {
            let ([lower, upper], [elo0, elo1]) = (test.bounds(), test.elos());
            let percent = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
            writeln!(
                f,
                "LLR: {llr:.2} ({percent:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]"
            )?;
        }
        if self.ratings.players().iter().any(|player| self.counts(&player.score).is_too_few()) {
            writeln!(f, "{TOO_FEW}")?;
        }
        writeln!(f, "{RULE}")
    }
}

impl Report {
    /// The result in a sentence.
    pub(crate) fn headline(&self) -> String {
        let [first, second] = [0, 1].map(|index| safe(&self.ratings.players()[index].name));
        let games = counted(self.games, "game");
        let Figures { elo, elo_error, too_few_games, .. } = self.figures;
        let seeks_gain = self.test.map(|test| test.elos()[0] >= 0.0);
        match (self.verdict(), seeks_gain) {
            _ if self.ratings.players().len() > 2 => {
                format!(
                    "{} played {}.",
                    counted(self.ratings.players().len(), "engine"),
                    counted(self.games_played, "game")
                )
            }
            (Some(Hypothesis::H1), Some(true)) => {
                format!("Passed after {games}: {first} is stronger than {second}.")
            }
            (Some(Hypothesis::H0), Some(true)) => {
                format!("Failed after {games}: {first} did not show the gain over {second}.")
            }
            (Some(Hypothesis::H1), _) => {
                format!("Passed after {games}: {first} holds up against {second}.")
            }
            (Some(Hypothesis::H0), _) => {
                format!("Failed after {games}: {first} falls short of {second}.")
            }
            (None, Some(_)) => format!("No verdict after {games}: the test needs more."),
            (None, None) if too_few_games => format!("After {games}, there are too few to tell."),
            (None, None) => {
                format!(
                    "After {games}, {first} is {elo:+.1} +/- {elo_error:.1} Elo against {second}."
                )
            }
        }
    }

    /// The lines for a commit message, laid out as OpenBench's are. The bench comes last, since
    /// the last count of nodes in a message is the one that is read.
    pub(super) fn commit_block(&self, bench: Option<u64>) -> String {
        if self.ratings.players().len() > 2 {
            return self.ranking().to_string();
        }
        let Figures { elo, elo_error, llr, penta, verdict, .. } = self.figures;
        let (games, Score { wins, losses, draws, .. }) = (self.games, self.score);
        let test = self.test.zip(llr).map(|(test, llr)| {
            let ([lower, upper], [elo0, elo1]) = (test.bounds(), test.elos());
            let state = verdict.map_or("no verdict".to_owned(), |it| format!("{it} accepted"));
            let llr = hundredths(llr);
            format!("LLR   | {llr} ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}], {state}\n")
        });
        let heading = if test.is_some() { "SPRT " } else { "Conf " };
        let lines = [
            Some(format!("Elo   | {} +- {elo_error:.2} (95%)\n", hundredths(elo))),
            Some(format!("{heading} | {}\n", safe(&self.conditions))),
            test,
            Some(format!("Games | N: {games} W: {wins} L: {losses} D: {draws}\n")),
            penta.map(|pairs| format!("Penta | {pairs:?}\n")),
            bench.map(|nodes| format!("Bench: {nodes}\n")),
        ];
        lines.into_iter().flatten().collect()
    }

    pub(super) fn markdown(&self, block: &str) -> String {
        // No line of the block is outside text alone, so none can close the fence.
        let mut text =
            format!("{TITLE}{}\n\n```\n{block}```\n", markdown::escape(&self.headline()));
        text.extend(self.figures.too_few_games.then(|| format!("\n{TOO_FEW}\n")));
        text
    }

    /// What is about to be played.
    pub(super) fn introduction(&self) -> String {
        let [first, second] = [0, 1].map(|index| safe(&self.ratings.players()[index].name));
        let test = self.hypotheses().map(|test| format!("\nSPRT of {test}; Ctrl-C stops it"));
        format!("{first} vs {second} ({}){}", safe(&self.conditions), test.unwrap_or_default())
    }

    /// `0 against 5 nElo`.
    pub(super) fn hypotheses(&self) -> Option<String> {
        let test = self.test?;
        let unit = match test.model() {
            Model::Normalized => "nElo",
            Model::Bayesian => "BayesElo",
            _ => "Elo",
        };
        Some(format!("{} against {} {unit}", test.elos()[0], test.elos()[1]))
    }

    fn write_duel(&self, [one, other]: [&str; 2], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (score, estimate) = (self.score, self.counts(&self.score).estimate());
        let [one, other, conditions] = [one, other, &self.conditions].map(safe);
        writeln!(f, "Results of {one} vs {other} ({conditions}):")?;
        let [elo, nelo] = [estimate.elo, estimate.nelo].map(hundredths);
        let (error, plain_error) = (estimate.elo_error, estimate.nelo_plain_error);
        writeln!(f, "Elo: {elo} +/- {error:.2}, nElo: {nelo} +/- {plain_error:.2}")?;
        write!(
            f,
            "LOS: {:.2} %, DrawRatio: {:.2} %",
            100.0 * estimate.los,
            self.draw_percent(&score)
        )?;
        let [lost, behind, level, ahead, won] = score.pairs;
        if self.counts_pairs {
            write!(f, ", PairsRatio: {}", ratio(ahead + won, lost + behind))?;
        }
        let (games, Score { wins, losses, draws, .. }) = (self.games, score);
        write!(f, "\nGames: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, ")?;
        writeln!(f, "Points: {:.1} ({:.2} %)", score.points(), score.percent())?;
        if self.counts_pairs {
            let ratio = ratio(level - score.double_draws, score.double_draws);
            writeln!(f, "Ptnml(0-2): {:?}, WL/DD Ratio: {ratio}", score.pairs)?;
        }
        Ok(())
    }

    /// Each engine's rating, and its results against the field, best first.
    fn ranking(&self) -> Table {
        use Column::{DrawRatio, Elo, Error, Games, NElo, NEloError, Name, Pairs, Rank, Score};
        let usual = [Rank, Name, Elo, Error, NElo, NEloError, Games, Score, DrawRatio, Pairs];
        let columns = if self.columns.is_empty() { &usual[..] } else { &self.columns };
        let players = self.ratings.ranked();
        let cells = |(rank, player)| columns.iter().map(move |&it| self.cell(it, rank, player));
        let side = |heading| (heading, if heading == "Name" { Left } else { Right });
        let mut table = Table::new(cells((1, players[0])).map(|(heading, _)| side(heading)));
        (1..).zip(players).for_each(|row| table.row(cells(row).map(|(_, text)| text)));
        table
    }

    /// A column's heading, and its text for one engine.
    fn cell(&self, column: Column, rank: usize, player: &Standing) -> (&'static str, String) {
        let (score, estimate) = (&player.score, || self.counts(&player.score).estimate());
        match column {
            Column::Rank => ("Rank", rank.to_string()),
            Column::Name => ("Name", safe(&player.name).into_owned()),
            Column::Elo => ("Elo", rating(player.rating, 2)),
            Column::Error => ("+/-", rating(player.rating_error, 2)),
            Column::NElo => ("nElo", hundredths(estimate().nelo)),
            Column::NEloError => ("+/-", hundredths(estimate().nelo_plain_error)),
            Column::Games => ("Games", score.games().to_string()),
            Column::Wins => ("Wins", score.wins.to_string()),
            Column::Losses => ("Losses", score.losses.to_string()),
            Column::Draws => ("Draws", score.draws.to_string()),
            Column::Points => ("Points", format!("{:.1}", score.points())),
            Column::Score => ("Score", format!("{:.1}%", score.percent())),
            Column::DrawRatio => ("Draw", format!("{:.1}%", self.draw_percent(score))),
            Column::Pairs if self.counts_pairs => ("Ptnml(0-2)", format!("{:?}", score.pairs)),
            Column::Pairs => ("", String::new()),
        }
    }

    fn counts(&self, score: &Score) -> Counts {
        score.counts(self.counts_pairs)
    }

    /// Of the trials, be they pairs or games, that were level.
    fn draw_percent(&self, score: &Score) -> f64 {
        let level_games = if self.counts_pairs { 2 * score.pairs[2] } else { score.draws };
        100.0 * level_games as f64 / score.games().max(1) as f64
    }
}

pub(super) fn cutechess_figures(report: &Report) -> String {
    let figures = &report.figures;
    let mut text = match report.ratings.players().len() {
        2 => format!(
            "Elo difference: {} +/- {:.2}, LOS: {:.2} %, DrawRatio: {:.2} %\n",
            hundredths(figures.elo),
            figures.elo_error,
            100.0 * figures.los,
            report.draw_percent(&report.score)
        ),
        _ => report.ranking().to_string(),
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
        text.extend([TOO_FEW, "\n"]);
    }
    text
}

pub(super) fn score_line(config: &MatchConfig, standings: &Standings, pairing: usize) -> String {
    let names = standings.schedule().pairings()[pairing].map(|at| safe(&config.engines[at].name));
    let score = standings.running_score(pairing);
    let (wins, losses, draws, games) = (score.wins, score.losses, score.draws, score.games());
    let share = score.percent() / 100.0;
    format!("Score of {}: {wins} - {losses} - {draws}  [{share:.3}] {games}\n", names.join(" vs "))
}

/// The line that announces an SPRT's verdict, if there is one.
pub(super) fn decision(report: &Report) -> String {
    let decided = report.verdict().zip(report.test.map(|test| test.elos()));
    decided.map_or_else(String::new, |(verdict, [elo0, elo1])| {
        format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - {verdict} was accepted\n")
    })
}

pub(super) fn closing(report: &Report, is_cutechess: bool, time: Duration) -> String {
    let mut text = decision(report);
    if is_cutechess && report.finished {
        text += "Tournament finished\n";
    }
    text += if report.finished { "Finished match\n" } else { "Tournament was interrupted\n" };
    let [hours, minutes, seconds] =
        [time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60];
    text + &format!("Total Time: {hours:02}:{minutes:02}:{seconds:02} (hours:minutes:seconds)\n")
}

/// `+12 -8 =20  Elo +34.9 +/- 76.1  LLR 0.21 of 2.94  ETA 12 min 03 s`.
pub(crate) fn live_line(
    config: &MatchConfig,
    standings: &Standings,
    pace: Option<Duration>,
) -> String {
    let score = standings.score(0);
    let (counts, played) = (score.counts(config.counts_pairs()), standings.games_played());
    let mut line = format!("+{} -{} ={}  Elo ", score.wins, score.losses, score.draws);
    let estimate = counts.estimate();
    let _ = match counts.is_too_few() {
        true => write!(line, "{:+.0} (too few games)", estimate.elo.round() + 0.0),
        false => write!(line, "{:+.1} +/- {:.1}", estimate.elo, estimate.elo_error),
    };
    let _ = match config.sprt.zip(standings.llr()) {
        Some((test, llr)) => {
            write!(line, "  LLR {llr:.2} of {:.2}", test.bounds()[usize::from(llr >= 0.0)])
        }
        None => write!(line, "  {played}/{} games", standings.schedule().games()),
    };
    let games_left = standings.expected_games_left();
    let eta =
        pace.and_then(|pace| Duration::try_from_secs_f64(pace.as_secs_f64() * games_left).ok());
    format!("{line}  ETA {}", eta.map_or_else(|| "?".to_owned(), elapsed))
}

/// Never `-0.00`.
fn hundredths(number: f64) -> String {
    rating(Some(number), 2)
}

fn ratio(one: u64, other: u64) -> String {
    if other == 0 { "n/a".to_owned() } else { format!("{:.2}", one as f64 / other as f64) }
}
