//! The ways in which real engines ask and answer. None of them is a fault.

use std::fmt::Write;
use std::time::Duration;
use std::{mem, thread};

use plyforge_movegen::PieceKind::Knight;
use plyforge_movegen::{Bitboard, File};

use self::Habit::*;
use crate::board::{Board, Move, Sort, Table};
use crate::fault::Fault;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub(crate) const MANNERS: [(&str, Manner); 10] = [
    ("uci", Manner::GoPerft),
    ("totals", Manner::Totals),
    ("divide", Manner::Divide),
    ("fen-in-perft", Manner::FenInPerft),
    ("xboard", Manner::Xboard),
    ("console", Manner::Console),
    ("own-words", Manner::OwnWords),
    ("script", Manner::Script),
    ("lines", Manner::Lines),
    ("draft", Manner::Draft),
];

pub(crate) const HABITS: [(&str, Habit); 14] = [
    ("needs-new-game", NeedsNewGame),
    ("needs-new-game-always", NeedsNewGameAlways),
    ("new-game-clears-rights", NewGameClearsRights),
    ("takes-no-moves", TakesNoMoves),
    ("does-not-flush", DoesNotFlush),
    ("counts-on-stderr", CountsOnStderr),
    ("starts-slowly", StartsSlowly),
    ("counts-slowly", CountsSlowly),
    ("ignores-position", IgnoresPosition),
    ("counts-a-ply-deeper", CountsDeeper),
    ("omits-promotion-letter", OmitsPromotionLetter),
    ("reads-only-x-fen", ReadsOnlyXFen),
    ("has-no-chess960", HasNoChess960),
    ("counts-only-at-prompt", CountsOnlyAtPrompt),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// As Stockfish.
    GoPerft,
    /// As Ethereal: a bare total after `perft`, and a search after `go perft`.
    Totals,
    /// A total after `perft`; numbered moves after `divide`, with king takes rook and no total.
    Divide,
    /// `perft DEPTH FEN`, which counts Kiwipete if there is no FEN, whatever `position` said.
    FenInPerft,
    /// `setboard`, bare moves and `perft`. It ends a game by the fifty-move rule, and only `new`
    /// clears its record of moves.
    Xboard,
    /// A prompt, `setboard` and `divide`, and no greeting.
    Console,
    /// `unlock` once, then `load FEN then MOVES` and `tally DEPTH plies`.
    OwnWords,
    /// As a perftree script.
    Script,
    /// A FEN in, its moves out.
    Lines,
    /// The same, unfinished: pseudo-legal, with no castling, en passant or promotion.
    Draft,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Habit {
    NeedsNewGame,
    NeedsNewGameAlways,
    /// Only `ucinewgame` cures `fen-keeps-old-rights`.
    NewGameClearsRights,
    TakesNoMoves,
    /// An answer comes with the second `readyok` after it, as if from another thread.
    DoesNotFlush,
    CountsOnStderr,
    StartsSlowly,
    CountsSlowly,
    IgnoresPosition,
    CountsDeeper,
    OmitsPromotionLetter,
    ReadsOnlyXFen,
    HasNoChess960,
    /// After `uci` it has no perft.
    CountsOnlyAtPrompt,
}

pub(crate) struct Engine {
    board: Board,
    manner: Manner,
    habits: Vec<Habit>,
    king_takes_rook: bool,
    is_greeted: bool,
    plies_recorded: usize,
    /// Whether it has had the line that it needs before a position.
    is_prepared: bool,
    /// What comes with each of the next two `readyok`.
    unflushed: [String; 2],
}

impl Engine {
    pub(crate) fn start(mut board: Board, manner: Manner, habits: Vec<Habit>) -> Self {
        if habits.contains(&StartsSlowly) {
            thread::sleep(Duration::from_millis(1200));
        }
        board.set_up(&START.replace("KQkq", "-"));
        let needs_a_line = [NeedsNewGame, NeedsNewGameAlways].iter().any(|it| habits.contains(it));
        Self {
            board,
            manner,
            habits,
            king_takes_rook: manner == Manner::Divide,
            is_greeted: false,
            plies_recorded: 0,
            is_prepared: !needs_a_line && manner != Manner::OwnWords,
            unflushed: Default::default(),
        }
    }

    pub(crate) fn obey(&mut self, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (self.manner, word) {
            (Manner::Lines | Manner::Draft, _) => self.list(line),
            (Manner::Xboard, _) => self.obey_xboard(word, rest),
            (Manner::Console, _) => {
                match word {
                    "setboard" => self.set_up(rest, ""),
                    "divide" => self.count("go perft", rest),
                    _ => println!("{word}?"),
                }
                print!("faulty> ");
            }
            (Manner::FenInPerft, "perft") => {
                let (depth, fen) = rest.split_once(' ').unwrap_or((rest, KIWIPETE));
                self.set_up(fen.split_once(" moves").map_or(fen, |(fen, _)| fen), "");
                self.count(word, depth);
            }
            (Manner::OwnWords, "unlock") => self.is_prepared = true,
            (Manner::OwnWords, "load") => {
                let (fen, moves) = rest.split_once(" then").unwrap_or((rest, ""));
                self.set_up(fen, moves);
            }
            (Manner::OwnWords, "tally") => self.count("go perft", rest.trim_end_matches(" plies")),
            _ => self.obey_uci(line),
        }
    }

    /// Stops at a move that is not in its list, as most engines do.
    pub(crate) fn set_up(&mut self, fen: &str, moves: &str) {
        if !self.is_prepared {
            return println!("info string it is not time for a position");
        }
        self.is_prepared = !self.has(NeedsNewGameAlways);
        let mut fields: Vec<_> = fen.split(' ').map(str::to_owned).collect();
        if self.has(ReadsOnlyXFen) || self.has(HasNoChess960) {
            fields[2].retain(|letter| "KQkq".contains(letter));
        }
        let fen = if self.has(IgnoresPosition) { START.to_owned() } else { fields.join(" ") };
        self.board.set_up(&fen).expect("a FEN has six fields");
        if self.has(HasNoChess960) {
            self.board.rights &= Bitboard::file(File::A) | File::H;
        }
        let moves = if self.has(TakesNoMoves) { "" } else { moves };
        for (ply, text) in moves.split_whitespace().enumerate() {
            assert!(ply < 256 || !self.board.has(Fault::CrashInLongGame), "the history is full");
            if !self.play(text) {
                break;
            }
        }
    }

    pub(crate) fn count(&mut self, command: &str, depth: &str) {
        use Manner::*;
        let form: fn(usize, String, u64) -> String = match (self.manner, command) {
            _ if self.is_greeted && self.has(CountsOnlyAtPrompt) => return,
            (GoPerft | Console | OwnWords, "go perft") => |_, mv, nodes| format!("{mv}: {nodes}\n"),
            (Script, _) => |_, mv, nodes| format!("{mv} {nodes}\n"),
            (Divide, "divide") => {
                |index, mv, nodes| format!("{index:3} {} {nodes}\n", mv.to_uppercase())
            }
            (Totals | Divide | FenInPerft | Xboard, "perft") => |_, _, _| String::new(),
            (Totals | FenInPerft, "go perft") => {
                return println!("info depth 1 score cp 0 nodes 400 pv e2e4");
            }
            _ => return,
        };
        if self.has(CountsSlowly) {
            thread::sleep(Duration::from_millis(2));
        }
        let depth = depth.parse::<u32>().expect("a depth") + u32::from(self.has(CountsDeeper));
        let counts = self.board.divide(depth, &mut Table::new());
        let total: u64 = counts.iter().map(|(_, nodes)| nodes).sum();
        let total = if self.board.has(Fault::ShortTotal) { total % 4096 } else { total };
        let lines = counts.iter().zip(1..).map(|(&(mv, nodes), index)| {
            let mut text = mv.text(self.king_takes_rook);
            text.truncate(if self.has(OmitsPromotionLetter) { 4 } else { 5 });
            form(index, text, nodes)
        });
        let mut text: String = lines.collect();
        let _ = match (self.manner, command) {
            (_, "go perft") => writeln!(text, "\nNodes searched: {total}\n"),
            (_, "divide") => Ok(()),
            (FenInPerft | Xboard, _) => writeln!(text, "Nodes: {total}\nTime: 0 ms"),
            _ => writeln!(text, "\n{total}"),
        };
        match (self.has(DoesNotFlush), self.has(CountsOnStderr)) {
            (true, _) => self.unflushed[1] += &text,
            (_, true) => eprint!("{text}"),
            _ => print!("{text}"),
        }
        assert!(
            counts.len() <= 192 || !self.board.has(Fault::SmashedStack),
            "the stack is smashed"
        );
    }

    fn has(&self, habit: Habit) -> bool {
        self.habits.contains(&habit)
    }

    fn obey_uci(&mut self, line: &str) {
        if let Some(position) = line.strip_prefix("position fen ") {
            let (fen, moves) = position.split_once(" moves ").unwrap_or((position, ""));
            return self.set_up(fen, moves);
        }
        match line.rsplit_once(' ').unwrap_or((line, "")) {
            ("uci", _) => {
                self.is_greeted = true;
                println!("id name Faulty");
                if !self.has(HasNoChess960) {
                    println!("option name UCI_Chess960 type check default false");
                }
                println!("uciok");
            }
            ("isready", _) => {
                println!("{}readyok", mem::take(&mut self.unflushed[0]));
                self.unflushed.swap(0, 1);
            }
            ("ucinewgame", _) => {
                self.is_prepared |= self.manner != Manner::OwnWords;
                if self.has(NewGameClearsRights) {
                    self.board = Board::new(self.board.faults);
                }
            }
            ("setoption name UCI_Chess960 value", value) => self.king_takes_rook = value == "true",
            _ if self.manner == Manner::OwnWords => println!("unknown command: {line}"),
            (command, depth) => self.count(command, depth),
        }
    }

    fn obey_xboard(&mut self, word: &str, rest: &str) {
        match word {
            "xboard" | "force" => {}
            "new" => self.plies_recorded = 0,
            "protover" => println!("feature ping=1 setboard=1 myname=\"Faulty\" done=1"),
            "ping" => println!("pong {rest}"),
            "setboard" => self.set_up(rest, ""),
            "perft" => self.count(word, rest),
            _ if self.board.clock >= 100 => println!("1/2-1/2 {{Fifty moves}}"),
            _ if self.play(word) => {
                self.plies_recorded += 1;
                assert!(self.plies_recorded <= 400, "the record is full");
            }
            _ => println!("Illegal move: {word}"),
        }
    }

    fn play(&mut self, text: &str) -> bool {
        let is_unread = |mv: &Move| {
            mv.sort == Sort::Promotion(Knight) && self.board.has(Fault::UnreadPromotion)
        };
        let mut known = self.board.moves().into_iter().filter(|mv| !is_unread(mv));
        let mv = known.find(|mv| mv.text(self.king_takes_rook) == text);
        mv.inspect(|&mv| self.board.make(mv)).is_some()
    }

    fn list(&mut self, fen: &str) {
        self.set_up(fen, "");
        let is_draft = self.manner == Manner::Draft;
        let mut moves = if is_draft { self.board.pseudo_legal_moves() } else { self.board.moves() };
        moves.retain(|mv| !is_draft || mv.sort == Sort::Plain);
        println!("{}", moves.iter().map(|mv| mv.text(false)).collect::<Vec<_>>().join(" "));
    }
}
