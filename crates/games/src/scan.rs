//! Checking and converting a stream of PGN, a batch of games to a thread.

use std::io::{self, Write};
use std::ops::AddAssign;
use std::{fmt, mem};

use plyforge_io::{Block, Decoder, Input, Text};
use plyforge_movegen::Position;
use plyforge_notation::pgn::{
    Batch, Cutter, Error, Problem, ProblemKind, Record, Settings, Visitor, Writer,
};
use plyforge_notation::{Epd, Language};
use serde::Serialize;

use crate::in_order::{self, Stages};
use crate::main_line::{MainLine, Positions};
use crate::training::{Keep, ScoredGame};

/// Trying every language is slow, so only a batch's first bad games are tried.
const GAMES_TRIED_IN_OTHER_LANGUAGES: u64 = 4;

/// One pass over a stream of games.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    /// How the games are read.
    pub settings: Settings,
    /// What is done with each sound one.
    pub task: Task,
    /// They change nothing but the time taken.
    pub threads: usize,
}

/// What is done with a game once all its moves have proved legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Nothing more.
    Check,
    /// Its main line and result are held against the Laws.
    CheckResults,
    /// It is written in export format.
    ToPgn {
        /// Of the piece letters.
        language: Language,
        /// Whether moves are written as `Ng1-f3`.
        is_long: bool,
    },
    /// Its main line is written as a line of UCI moves.
    ToUci {
        /// Whether that is a whole `position` command.
        with_start: bool,
    },
    /// Positions of its main line are written as FEN.
    ToFen(Positions),
    /// The same, as EPD.
    ToEpd(Positions),
    /// Its scored positions are written as lines of training data.
    ToText(Keep),
    /// It is written with its scores in viriformat.
    ToViriformat,
}

/// What some games that follow one another came to.
#[derive(Debug, Default)]
pub struct ScannedPart {
    /// Of these games alone.
    pub counts: Counts,
    /// What makes games bad.
    pub problems: Vec<Finding>,
    /// What is only odd.
    pub warnings: Vec<Finding>,
    /// The sound games, converted.
    pub output: Vec<u8>,
    /// The sound games that give no training data: they lack scores or a result, or were not played out.
    pub unusable: u64,
    /// For some of the bad games, each language in which they read cleanly.
    languages: Vec<Language>,
    omits_start: bool,
    file: String,
}

/// What a whole stream came to.
#[derive(Debug, Default)]
pub struct Totals {
    /// Of all its games.
    pub counts: Counts,
    /// Whether the converted text leaves out a start position that it depends on.
    pub omits_start: bool,
    /// Why it was not read to its end.
    pub failure: Option<Error>,
    /// For each of [`Language::ALL`], how many bad games were found to read cleanly in it.
    votes: [u64; Language::ALL.len()],
}

/// How much was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Sound or bad.
    pub games: u64,
    /// Of main lines, up to any error.
    pub plies: u64,
    /// The bad games.
    pub games_with_errors: u64,
}

/// A problem or a warning, and its place. As text, it is a line for people.
#[derive(Debug, Serialize)]
pub struct Finding {
    file: String,
    line: u64,
    game: u64,
    kind: &'static str,
    token: String,
    message: String,
}

impl Scan {
    /// Reads the games of `input`, and gives `take` its parts in order.
    pub fn run<E: Send>(
        &self,
        input: Input,
        mut take: impl FnMut(ScannedPart) -> Result<(), E> + Send,
    ) -> Result<Totals, E> {
        let (file, mut totals) = (input.name().to_owned(), Totals::default());
        let mut stop = None;
        totals.failure = self.scan(input, &file, &mut |part| {
            stop = take(totals.add(part)).err();
            stop.is_none()
        });
        stop.map_or(Ok(totals), Err)
    }

    /// Goes on for as long as `take` says. Not being generic, it is compiled here, with all care.
    fn scan(
        &self,
        input: Input,
        file: &str,
        take: &mut (dyn FnMut(ScannedPart) -> bool + Send),
    ) -> Option<Error> {
        let (mut decoder, mut cutter) = (Decoder::default(), Some(Cutter::new(self.settings)));
        let stages = Stages {
            load: |block: Option<Result<Block, _>>, spare: &mut _| {
                block.map(|block| block?.load(mem::take(spare))).transpose()
            },
            join: |loaded: Result<_, plyforge_io::Error>| match (loaded, cutter.take()) {
                (_, None) => Vec::new(),
                (Ok(Some(block)), Some(mut going)) => {
                    let Text { text, line_ends } = decoder.decode(block);
                    let batches = going.push(text, line_ends);
                    cutter = batches.iter().all(Result::is_ok).then_some(going);
                    batches
                }
                (end, Some(ended)) => ended.finish(end.err().map(io::Error::other)),
            },
            work: |batches: Vec<Result<Batch, Error>>, spare: &mut _| {
                let mut run = |mut batch| {
                    let part = self.task.run(&mut batch, file);
                    *spare = batch.into_buffer();
                    part
                };
                batches.into_iter().map(|batch| batch.map(&mut run)).collect()
            },
            take: |parts: Vec<Result<ScannedPart, Error>>| {
                parts.into_iter().try_for_each(|part| take(part?).then_some(()).ok_or(None))
            },
        };
        in_order::map(self.threads, input.into_blocks().map(Some).chain([None]), stages).err()?
    }
}

impl Task {
    fn run(self, batch: &mut Batch, file: &str) -> ScannedPart {
        let part = ScannedPart { file: file.to_owned(), ..ScannedPart::default() };
        match self {
            Self::Check => part.read(batch, (), |_, _, _| {}),
            Self::CheckResults => part.read(batch, MainLine::default(), |line, record, part| {
                for why in line.audit(record.result) {
                    let token = record.result.as_str();
                    part.problems.push(part.finding(record.line(), "result", token, why));
                }
            }),
            Self::ToPgn { language, is_long } => {
                let writer = Writer::default().language(language).long(is_long);
                part.read(batch, writer, |writer, _, part| {
                    part.output.extend(writer.text().as_bytes());
                })
            }
            Self::ToUci { with_start } => part.read(batch, MainLine::default(), |line, _, part| {
                line.write_uci(with_start, &mut part.output);
                part.omits_start |= !with_start && line.start != Position::START;
            }),
            Self::ToText(keep) => part.read(batch, ScoredGame::default(), |game, record, part| {
                part.unusable += u64::from(!game.write_text(record.result, keep, &mut part.output));
            }),
            Self::ToViriformat => part.read(batch, ScoredGame::default(), |game, record, part| {
                part.unusable += u64::from(!game.write_viriformat(record.result, &mut part.output));
            }),
            Self::ToFen(positions) | Self::ToEpd(positions) => {
                part.read(batch, MainLine::default(), |line, record, part| {
                    let earlier = (positions == Positions::All).then(|| line.positions_played_in());
                    for position in earlier.into_iter().flatten().chain([record.end]) {
                        let _ = match self {
                            Self::ToEpd(_) => writeln!(part.output, "{}", Epd::new(position)),
                            _ => writeln!(part.output, "{position}"),
                        };
                    }
                })
            }
        }
    }
}

impl ScannedPart {
    /// Shows each game to `visitor` and, if it is sound, leaves the rest to `conclude`.
    fn read<V: Visitor>(
        mut self,
        batch: &mut Batch,
        mut visitor: V,
        conclude: impl Fn(&V, &Record<'_>, &mut Self),
    ) -> Self {
        while let Some(record) = batch.visit(&mut visitor) {
            self.counts.games += 1;
            self.counts.plies += record.plies;
            for warning in &record.warnings {
                self.warnings.push(self.finding_of(warning));
            }
            let problems_before = self.problems.len();
            match &record.error {
                Some(error) => self.add_error(error, &record),
                None => conclude(&visitor, &record, &mut self),
            }
            self.counts.games_with_errors += u64::from(self.problems.len() > problems_before);
        }
        self
    }

    fn add_error(&mut self, error: &Problem, record: &Record<'_>) {
        let mut finding = self.finding_of(error);
        if self.counts.games_with_errors < GAMES_TRIED_IN_OTHER_LANGUAGES {
            let languages = record.other_languages();
            if let Some(language) = languages.first() {
                finding.message += &format!("; the game reads cleanly in {language}");
            }
            self.languages.extend(languages);
        }
        self.problems.push(finding);
    }

    fn finding_of(&self, problem: &Problem) -> Finding {
        let kind = match problem.kind {
            ProblemKind::Move { .. } | ProblemKind::NullMoveInCheck => "move",
            ProblemKind::Variant(_) => "variant",
            ProblemKind::Fen(_) | ProblemKind::RepairedFen(_) => "position",
            ProblemKind::TwoResults { .. } => "result",
            _ => "syntax",
        };
        self.finding(problem.line, kind, &problem.token, &problem.kind)
    }

    fn finding(
        &self,
        line: u64,
        kind: &'static str,
        token: &str,
        message: impl fmt::Display,
    ) -> Finding {
        let (file, game) = (self.file.clone(), self.counts.games);
        Finding { file, line, game, kind, token: token.to_owned(), message: message.to_string() }
    }
}

impl Totals {
    /// The language in which most of the bad games that were tried read cleanly.
    pub fn likely_language(&self) -> Option<Language> {
        // Of languages with the same letters, the first is the most widely used.
        let votes = Language::ALL.iter().zip(self.votes).filter(|&(_, votes)| votes > 0);
        votes.rev().max_by_key(|&(_, votes)| votes).map(|(&language, _)| language)
    }

    /// Counts a part in, and numbers its games on from the earlier ones.
    fn add(&mut self, mut part: ScannedPart) -> ScannedPart {
        let findings = part.problems.iter_mut().chain(&mut part.warnings);
        findings.for_each(|finding| finding.game += self.counts.games);
        part.languages.iter().for_each(|&language| self.votes[language as usize] += 1);
        self.counts += part.counts;
        self.omits_start |= part.omits_start;
        part
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.games += more.games;
        self.plies += more.plies;
        self.games_with_errors += more.games_with_errors;
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: game {}: {}", self.file, self.line, self.game, self.message)
    }
}
