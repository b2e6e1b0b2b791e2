//! What a player types, read with an eye on the clock and on Ctrl-C.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use plyforge_games::Action;

use crate::exit::Failure;
use crate::interrupt;
use crate::report::output;

const GLANCE: Duration = Duration::from_millis(20);
const LONGEST_LINE: u64 = 4096;

pub(super) const HELP: &str = "\
Nf3, g1f3, 0-0   make a move, in any usual notation
Nf3 draw         make a move and offer a draw; so does Nf3 (=)
draw             offer a draw, or accept the one on offer
accept, decline  answer an offer; a move declines it too
claim            claim a draw by repetition or by the 50-move rule
claim Nf3        claim it for the position that this move would bring about
undo             take back your last move
resign           give up
moves            list the legal moves
board, flip      show the board again, or from the other side
Enter            show the clocks
quit             leave the game unfinished, and save it; so does Ctrl-C";

pub(super) struct Keyboard(Receiver<String>);

pub(super) enum Typed {
    Line(String),
    /// The deadline came first.
    TooLate,
    /// The input has ended, or Ctrl-C was pressed.
    Left,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Request<'a> {
    Act(Action<'a>),
    Moves,
    Board,
    Flip,
    Help,
    Quit,
    Nothing,
}

impl Keyboard {
    /// A read cannot be given a deadline, so a thread does the reading.
    pub(super) fn new() -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || std::iter::from_fn(read_line).try_for_each(|line| sender.send(line)));
        Self(lines)
    }

    pub(super) fn ask(&self, prompt: &str, deadline: Option<Instant>) -> Result<Typed, Failure> {
        output::print(prompt)?;
        let typed = self.wait(deadline);
        // A terminal echoes what is typed, with its line end; a script's lines are shown here.
        match &typed {
            Typed::Line(_) if io::stdin().is_terminal() => {}
            Typed::Line(line) => output::line(output::safe(line))?,
            Typed::TooLate | Typed::Left => output::line("")?,
        }
        Ok(typed)
    }

    fn wait(&self, deadline: Option<Instant>) -> Typed {
        while !interrupt::requested() {
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Typed::TooLate;
            }
            match self.0.recv_timeout(GLANCE) {
                Ok(line) => return Typed::Line(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Typed::Left
    }
}

/// A line past the limit is no person's, and ends the input.
fn read_line() -> Option<String> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
    if length as u64 == LONGEST_LINE {
        output::warn(format_args!("a line of over {LONGEST_LINE} bytes ends the input"));
        return None;
    }
    let line = String::from_utf8_lossy(&bytes);
    (length > 0).then(|| line.trim_start_matches('\u{feff}').trim().to_owned())
}

impl<'a> Request<'a> {
    pub(super) fn read(line: &'a str) -> Self {
        match line.to_lowercase().as_str() {
            "" | "clock" | "time" => Self::Nothing,
            "draw" | "offer" | "offer draw" | "(=)" => Self::Act(Action::Draw),
            "accept" => Self::Act(Action::Accept),
            "decline" => Self::Act(Action::Decline),
            "claim" | "claim draw" => Self::Act(Action::Claim(None)),
            "undo" | "takeback" | "take back" | "take-back" | "back" => Self::Act(Action::Undo),
            "resign" => Self::Act(Action::Resign),
            "moves" => Self::Moves,
            "board" => Self::Board,
            "flip" => Self::Flip,
            "help" | "?" => Self::Help,
            "quit" | "exit" => Self::Quit,
            _ => Self::Act(with_move(line)),
        }
    }
}

fn with_move(line: &str) -> Action<'_> {
    let words = line.split_once(char::is_whitespace);
    if let Some((_, text)) = words.filter(|(word, _)| word.eq_ignore_ascii_case("claim")) {
        return Action::Claim(Some(text.trim()));
    }
    let offered = ["(=)", " draw"].into_iter().find_map(|offer| line.strip_suffix(offer));
    offered.map_or(Action::Move(line), |text| Action::MoveAndOfferDraw(text.trim()))
}
