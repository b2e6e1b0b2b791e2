//! A small engine with faults that can be switched on, to test `plyforge verify` with.
//!
//! ```text
//! faulty --list                       each fault, with the kind and rule that it should get
//! faulty MANNER [FAULT,...] [ARGS]    run in one of the manners of `Manner::parse`
//! ```
//!
//! It takes only the names of squares and pieces from Plyforge, and has rules of its own.

mod board;
mod fault;
mod moves;
mod safety;

use std::fmt::Write;
use std::io;

use plyforge_movegen::PieceKind::Knight;

use crate::board::{Board, Move, Sort, Table};
use crate::fault::{FAULTS, Fault};

/// How it asks and answers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    /// As Stockfish.
    GoPerft,
    /// As Ethereal: a bare total after `perft`, and a search after `go perft`.
    Totals,
    /// A total after `perft`; numbered moves after `divide`, with king takes rook and no total.
    Divide,
    /// As a perftree script.
    Script,
    /// A FEN in, its moves out.
    Lines,
    /// The same, unfinished: pseudo-legal, with no castling, en passant or promotion.
    Draft,
}

struct Engine {
    board: Board,
    manner: Manner,
    king_takes_rook: bool,
}

fn main() {
    // A backtrace would make each planted crash take a tenth of a second.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let args: Vec<_> = std::env::args().skip(1).collect();
    let Some(manner) = args.first().and_then(|name| Manner::parse(name)) else {
        return FAULTS.iter().for_each(|(_, name, kind, rule)| println!("{name} {kind} {rule}"));
    };
    let names =
        args.get(1).map_or("none", String::as_str).split(',').filter(|&name| name != "none");
    let fault =
        |name| FAULTS.iter().find(|fault| fault.1 == name).expect("--list names the faults").0;
    let board = Board::new(names.map(fault).collect::<Vec<_>>().leak());
    let mut engine = Engine { board, manner, king_takes_rook: manner == Manner::Divide };
    if let [_, _, depth, fen, moves @ ..] = &args[..] {
        engine.set_up(fen, &moves.join(" "));
        return engine.count("script", depth);
    }
    for line in io::stdin().lines().map_while(Result::ok).take_while(|line| line != "quit") {
        match manner {
            Manner::Lines | Manner::Draft => engine.list(&line),
            _ => engine.obey(&line),
        }
    }
}

impl Manner {
    fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "uci" => Self::GoPerft,
            "totals" => Self::Totals,
            "divide" => Self::Divide,
            "script" => Self::Script,
            "lines" => Self::Lines,
            "draft" => Self::Draft,
            _ => return None,
        })
    }
}

impl Engine {
    fn obey(&mut self, line: &str) {
        if let Some(position) = line.strip_prefix("position fen ") {
            let (fen, moves) = position.split_once(" moves ").unwrap_or((position, ""));
            return self.set_up(fen, moves);
        }
        match line.rsplit_once(' ').unwrap_or((line, "")) {
            ("uci", _) => {
                println!(
                    "id name Faulty\noption name UCI_Chess960 type check default false\nuciok"
                );
            }
            ("isready", _) => println!("readyok"),
            ("setoption name UCI_Chess960 value", value) => self.king_takes_rook = value == "true",
            (command, depth) => self.count(command, depth),
        }
    }

    /// Stops at a move that is not in its list, as most engines do.
    fn set_up(&mut self, fen: &str, moves: &str) {
        self.board.set_up(fen).expect("a FEN has six fields");
        let king_takes_rook = self.king_takes_rook;
        for (ply, text) in moves.split_whitespace().enumerate() {
            assert!(ply < 256 || !self.board.has(Fault::CrashInLongGame), "the history is full");
            let is_unread = |mv: &Move| {
                mv.sort == Sort::Promotion(Knight) && self.board.has(Fault::UnreadPromotion)
            };
            let mut known = self.board.moves().into_iter().filter(|mv| !is_unread(mv));
            let Some(mv) = known.find(|mv| mv.text(king_takes_rook) == text) else { break };
            self.board.make(mv);
        }
    }

    fn count(&mut self, command: &str, depth: &str) {
        let form: fn(usize, String, u64) -> String = match (self.manner, command) {
            (Manner::GoPerft, "go perft") => |_, mv, nodes| format!("{mv}: {nodes}\n"),
            (Manner::Script, _) => |_, mv, nodes| format!("{mv} {nodes}\n"),
            (Manner::Divide, "divide") => {
                |index, mv, nodes| format!("{index:3} {} {nodes}\n", mv.to_uppercase())
            }
            (Manner::Totals | Manner::Divide, "perft") => |_, _, _| String::new(),
            (Manner::Totals, "go perft") => {
                return println!("info depth 1 score cp 0 nodes 400 pv e2e4");
            }
            _ => return,
        };
        let counts = self.board.divide(depth.parse().expect("a depth"), &mut Table::new());
        let total: u64 = counts.iter().map(|(_, nodes)| nodes).sum();
        let total = if self.board.has(Fault::ShortTotal) { total % 4096 } else { total };
        let lines = counts
            .iter()
            .zip(1..)
            .map(|(&(mv, nodes), index)| form(index, mv.text(self.king_takes_rook), nodes));
        let mut text: String = lines.collect();
        let _ = match command {
            "go perft" => writeln!(text, "\nNodes searched: {total}\n"),
            "divide" => Ok(()),
            _ => writeln!(text, "\n{total}"),
        };
        print!("{text}");
    }

    fn list(&mut self, fen: &str) {
        self.set_up(fen, "");
        let mut moves = if self.manner == Manner::Draft {
            self.board.pseudo_legal_moves()
        } else {
            self.board.moves()
        };
        moves.retain(|mv| self.manner != Manner::Draft || mv.sort == Sort::Plain);
        println!("{}", moves.iter().map(|mv| mv.text(false)).collect::<Vec<_>>().join(" "));
    }
}
