//! Showing on easy positions that a program obeys the position, the depth and the moves that it
//! is sent. Its counts need only follow the questions: whether they are right is not asked here.

use std::time::Duration;

use plyforge_movegen::Position;

use super::answer::{FailureKind, Result};
use super::dialect::{Dialect, Greeting, MoveForm, Protocol};
use super::generator::Generator;
use super::query::Query;
use crate::printable;

/// Positions with no check, pin or special move. Each has more of every sort of move than the last.
const EASY: [&str; 4] = [
    "7k/8/8/8/8/8/P7/K7 w - - 0 1",
    "8/8/2k3p1/8/8/8/8/1N5K b - - 0 1",
    "7k/7p/8/8/8/5NP1/1P1K3P/8 w - - 0 1",
    "r4rk1/1pq2ppp/p1n1bn2/3p4/8/5N2/PPP2PPP/R2Q1RK1 b - - 0 1",
];
const CAN_CASTLE: &str = "3k4/8/8/8/8/8/8/R3K3 w Q - 0 1";
const CHESS960: &str = "3k4/8/8/8/8/8/8/1R2K1R1 w GB - 0 1";

const POSITION_ADVICE: &str = "Name the command that sets up a position with --position-command, or put \
                               {fen} in --perft-command.\n  --init sends a line first.";
const DEPTH_ADVICE: &str = "Say where the depth goes with --perft-command 'TEXT {depth}'.";
const OWN_ADVICE: &str = "It must count the FEN that it is given, to the depth that it is given.";

/// What a program does not obey.
#[derive(Debug)]
pub(super) struct Disobedience {
    pub(super) problem: &'static str,
    /// The questions, its counts and its own words, each line after a line break.
    pub(super) account: String,
    pub(super) advice: &'static str,
    /// Whether it gave no answer at all, which no other way to send a position would cure.
    pub(super) has_hung: bool,
}

/// An easy question, and what came of it.
struct Probe {
    right: u128,
    counted: Result<u128, FailureKind>,
    account: String,
}

impl Generator {
    /// Shows that it obeys the position and the depth, or tells why not.
    pub(super) fn prove(&mut self) -> Result<Option<Disobedience>> {
        let is_engine = matches!(self.protocol, Protocol::Engine(_));
        let disobedience = |problem, probes: &[Probe], advice| {
            let wrong = probes.iter().filter(|probe| !probe.is_right()).take(2);
            let account = wrong.map(|probe| &*probe.account).collect();
            Some(Disobedience {
                problem,
                account,
                has_hung: has_hung(probes),
                advice: if is_engine { advice } else { OWN_ADVICE },
            })
        };
        let positions = self.probe_positions(false)?;
        if !follow_the_position(&positions) && !self.obeys_when_apart(&positions)? {
            let problem = "does not count the position that it is sent";
            return Ok(disobedience(problem, &positions, POSITION_ADVICE));
        }
        if self.counts_deeper() {
            let depths = self.probe_all((1..=3).map(|depth| query(EASY[1], &[], depth)), false)?;
            if !follow_the_depth(&depths) {
                let problem = "does not count to the depth that it is sent";
                return Ok(disobedience(problem, &depths, DEPTH_ADVICE));
            }
        }
        Ok(None)
    }

    /// Finds the first of `forms` in which it takes moves, and how it wants castling written.
    pub(super) fn find_move_form(&mut self, forms: &[MoveForm]) -> Result<()> {
        let start = Position::START.to_string();
        let lines = [query(&start, &["e2e4", "e7e5"], 1), query(EASY[2], &["b2b3"], 1)];
        let mut partly = MoveForm::Unsent;
        for (index, &form) in forms.iter().enumerate() {
            self.dialect.moves = form;
            match [self.makes(&lines[0])?, self.makes(&lines[1])?] {
                [true, true] => return self.find_castling_form(),
                // That is a fault to be found, unless another form does better.
                [true, false] | [false, true] if index == 0 => partly = form,
                _ => {}
            }
            // It may be thinking about a reply.
            if self.dialect.greeting != Greeting::Uci {
                self.restart();
            }
        }
        self.dialect.moves = partly;
        Ok(())
    }

    /// Finds how it wants Chess960's rights written, and tells whether it then counts them rightly.
    pub(super) fn find_chess960_form(&mut self) -> Result<bool> {
        self.adopt_if_needed(&query(CHESS960, &[], 1), |dialect| dialect.x_fen ^= true)
    }

    /// Refuses an engine that neither declares Chess960 nor shows that it plays it.
    pub fn require_chess960(&mut self) -> Result<()> {
        if self.has_chess960 || self.find_chess960_form()? {
            return Ok(());
        }
        let account = self.probe(&query(CHESS960, &[], 1))?.account;
        let advice = "Leave out --chess960, or name the line that switches it on with --init.";
        Err(self.unusable("declares no UCI_Chess960, and does not play Chess960", account, advice))
    }

    fn find_castling_form(&mut self) -> Result<()> {
        let castles = query(CAN_CASTLE, &["e1c1"], 1);
        self.adopt_if_needed(&castles, |dialect| dialect.king_takes_rook ^= true).map(drop)
    }

    /// Takes up another habit only where ours fails and the other works.
    fn adopt_if_needed(&mut self, query: &Query, toggle: fn(&mut Dialect)) -> Result<bool> {
        for _ in 0..2 {
            if self.probe(query)?.is_right() {
                return Ok(true);
            }
            toggle(&mut self.dialect);
        }
        Ok(false)
    }

    /// Whether it obeys when each position begins a game. Or else when each goes to a new process:
    /// then it keeps something of the last one, and that is a fault to be found.
    fn obeys_when_apart(&mut self, together: &[Probe]) -> Result<bool> {
        if has_hung(together) {
            return Ok(false);
        }
        if self.dialect.position.is_some() && self.announce_every_game(true) {
            if follow_the_position(&self.probe_positions(false)?) {
                return Ok(true);
            }
            self.announce_every_game(false);
        }
        let counts: Vec<_> = together.iter().filter_map(|probe| probe.counted.ok()).collect();
        let varies = counts.windows(2).any(|pair| pair[0] != pair[1]);
        Ok(varies && follow_the_position(&self.probe_positions(true)?))
    }

    /// Whether the moves lead it to its own count for the position after them.
    fn makes(&mut self, line: &Query) -> Result<bool> {
        let (after, before) = (self.probe(&line.set_up())?, self.probe(&line.prefix(0))?);
        let patience = match self.dialect.greeting {
            Greeting::Uci => self.pace.full_patience(1),
            _ => self.pace.patience(1, self.pace.timeout() / 5),
        };
        let made = self.probe_within(line, patience)?.counted;
        Ok(made.is_ok() && made == after.counted && made != before.counted)
    }

    fn probe_positions(&mut self, apart: bool) -> Result<Vec<Probe>> {
        self.probe_all(EASY.map(|fen| query(fen, &[], 1)), apart)
    }

    /// A hang ends it, since each costs a time-out.
    fn probe_all(
        &mut self,
        queries: impl IntoIterator<Item = Query>,
        apart: bool,
    ) -> Result<Vec<Probe>> {
        let mut probes: Vec<Probe> = Vec::new();
        for query in queries {
            if has_hung(&probes) {
                break;
            }
            if apart {
                self.restart();
            }
            probes.push(self.probe(&query)?);
        }
        Ok(probes)
    }

    fn probe(&mut self, query: &Query) -> Result<Probe> {
        self.probe_within(query, self.pace.full_patience(1))
    }

    fn probe_within(&mut self, query: &Query, patience: Duration) -> Result<Probe> {
        let right = perft(&query.end(), query.depth);
        let answer = self.ask(query, right, patience)?;
        let (what, evidence) = match &answer {
            Ok(count) => (format!("it counts {}, and not {right}", count.total), self.evidence()),
            Err(failure) => (format!("it {}", failure.what), failure.evidence.clone()),
        };
        let asked = self.commands(std::slice::from_ref(query));
        let asked = &asked[self.commands(&[]).len().min(asked.len() - 1)..];
        let mut words: Vec<_> = self.complaint().map(str::to_owned).into_iter().collect();
        let last = &evidence.stdout[evidence.stdout.len().saturating_sub(4)..];
        words.extend(last.iter().chain(&evidence.stderr).cloned());
        words.dedup();
        let words: String = words.iter().map(|line| format!("\n    | {line}")).collect();
        Ok(Probe {
            right,
            counted: answer.map(|count| count.total).map_err(|failure| failure.kind),
            account: format!("\n  after `{}` {what}{words}", printable(&asked.join("`, `"))),
        })
    }
}

impl Probe {
    fn is_right(&self) -> bool {
        self.counted == Ok(self.right)
    }
}

fn has_hung(probes: &[Probe]) -> bool {
    probes.iter().any(|probe| probe.counted == Err(FailureKind::Hang))
}

/// A generator that is wrong everywhere still counts more where there are more moves.
fn follow_the_position(probes: &[Probe]) -> bool {
    let counts: Vec<_> = probes.iter().filter_map(|probe| probe.counted.ok()).collect();
    probes.iter().filter(|probe| probe.is_right()).count() >= 2
        || counts.len() == EASY.len() && counts.is_sorted_by(|less, more| less < more)
}

/// One that cannot take a move back may count anything at depth 2. So only the same count at every
/// depth, or the right count of another depth, shows that the depth is not obeyed.
fn follow_the_depth(probes: &[Probe]) -> bool {
    let all_pairs = |holds: fn(&Probe, &Probe) -> bool| {
        probes.len() > 1 && probes.windows(2).all(|pair| holds(&pair[0], &pair[1]))
    };
    !all_pairs(|this, next| this.counted.is_ok() && this.counted == next.counted)
        && !all_pairs(|this, next| this.counted == Ok(next.right))
        && !all_pairs(|this, next| next.counted == Ok(this.right))
}

fn query(fen: &str, moves: &[&str], depth: u32) -> Query {
    let moves = moves.iter().filter_map(|mv| mv.parse().ok());
    let query = fen.parse().ok().and_then(|start| Query::replay(start, moves, depth));
    query.expect("the easy questions are legal")
}

fn perft(position: &Position, depth: u32) -> u128 {
    let below = |mv| if depth > 1 { perft(&position.after(mv), depth - 1) } else { 1 };
    position.legal_moves().into_iter().map(below).sum()
}
