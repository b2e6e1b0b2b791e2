//! A weak but sound UCI engine, with faults that can be switched on one at a time.
//!
//! `flawed FAULT` has that fault, and `flawed --list` names them all.

mod faults;
mod search;

use std::collections::HashMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, io, process};

use plyforge_movegen::{Bitboard, Move, PieceKind, Position, UciMove};
use plyforge_uci::protocol::{Command, Go};

use self::faults::{CHOSEN, FAULTS, crash_if, has};
use self::search::{Game, Search, Signals};

#[derive(Default)]
struct Engine {
    game: Game,
    /// The moves that led to the game's position.
    moves: Vec<Move>,
    chess960: bool,
    lines: usize,
    table: Vec<u8>,
    /// The best moves found, by the squares that were occupied.
    remembered: Arc<Mutex<HashMap<Bitboard, Move>>>,
    searches: u64,
    signals: Arc<Signals>,
    thread: Option<(JoinHandle<()>, Instant)>,
    last_go: Go,
    last_was_stop: bool,
}

fn main() {
    match env::args().nth(1) {
        Some(flag) if flag == "--list" => {
            return FAULTS.iter().for_each(|fault| println!("{}", fault.join("\t")));
        }
        Some(fault) if FAULTS.iter().all(|known| known[0] != fault) => {
            eprintln!("there is no fault `{fault}`; --list names them");
            process::exit(2);
        }
        fault => CHOSEN.get_or_init(|| fault.unwrap_or_default()),
    };
    let mut engine = Engine::default();
    for line in io::stdin().lines().map_while(Result::ok) {
        crash_if("crash-on-empty-line", line.is_empty());
        crash_if("crash-on-tab", line.contains('\t'));
        match Command::parse(&line) {
            Ok(Some(command)) => engine.obey(command),
            _ if line == "d" => println!("Key: {:016x}", engine.key()),
            _ => {}
        }
    }
    while has("outlives-input") {
        thread::park();
    }
}

impl Engine {
    fn obey(&mut self, command: Command) {
        let after_stop = std::mem::replace(&mut self.last_was_stop, command == Command::Stop);
        match command {
            Command::Uci => greet(),
            Command::Debug(_) => crash_if("crash-on-debug", true),
            Command::IsReady => {
                crash_if("ready-after-stop", after_stop && self.last_go.ponder);
                self.signals.stop.fetch_or(has("ready-stops") && self.is_searching(), SeqCst);
                if has("ready-waits") {
                    self.join();
                }
                println!("readyok");
            }
            Command::SetOption { name, value } => self.set(&name, &value.unwrap_or_default()),
            Command::NewGame => self.searches *= u64::from(has("new-game-remembers")),
            Command::Position { fen, moves } => self.set_up(fen.as_deref(), &moves),
            Command::Go(Go { perft: Some(depth), .. }) => self.divide(depth),
            Command::Go(go) => self.go(go),
            Command::Stop => {
                crash_if("crash-on-second-stop", after_stop);
                if has("idle-stop-moves") && !self.is_searching() {
                    println!("bestmove e2e4");
                }
                let is_new = self.thread.as_ref().is_some_and(|it| it.1.elapsed().as_millis() < 20);
                let is_lost = has("deaf-to-stop") || has("early-stop-lost") && is_new;
                self.signals.stop.fetch_or(!is_lost, SeqCst);
            }
            Command::PonderHit => {
                self.signals.ponder.fetch_and(has("ponderhit-ignored"), SeqCst);
            }
            Command::Quit if has("quit-ignored") => {}
            Command::Quit => {
                if has("quit-waits") {
                    self.join();
                }
                process::exit(0);
            }
            _ => {}
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        match (name, value.parse::<usize>()) {
            ("Hash", Ok(mib)) => {
                crash_if("crash-on-least-hash", mib == 1);
                self.table = vec![1; mib << (20 + u32::from(has("hash-doubled")))];
            }
            ("MultiPV", Ok(lines)) => self.lines = lines,
            ("UCI_Chess960", _) => self.chess960 = value == "true",
            _ => {}
        }
    }

    fn set_up(&mut self, fen: Option<&str>, moves: &[UciMove]) {
        let start = fen.map_or(Ok(Position::START), |fen| Position::from_fen(fen, self.chess960));
        crash_if("crash-on-bad-fen", start.is_err());
        crash_if("short-history", moves.len() > 512);
        let Ok(start) = start else { return };
        (self.game, self.moves) = (Game::new(start), Vec::new());
        for &(mut uci) in moves.iter().filter(|_| fen.is_none() || !has("fen-drops-moves")) {
            if has("reads-queen-always") {
                uci.promotion = uci.promotion.and(Some(PieceKind::Queen));
            }
            let Some(mv) = self.game.position().find_uci(uci) else { return };
            self.game.play(mv);
            self.moves.push(mv);
        }
    }

    fn go(&mut self, mut go: Go) {
        let was_stopped = self.signals.stop.swap(true, SeqCst);
        self.join();
        if has("searchmoves-linger") && go.search_moves.is_empty() && self.searches > 0 {
            go.search_moves.clone_from(&self.last_go.search_moves);
        }
        if has("clock-lingers") && go.infinite && self.last_go.time[0].is_some() {
            (go.infinite, go.move_time) = (false, Some(Duration::from_millis(1)));
        }
        self.signals.stop.store(was_stopped && has("idle-stop-lingers"), SeqCst);
        self.signals.ponder.store(go.ponder && !has("ponder-ends"), SeqCst);
        self.signals.is_searching.store(true, SeqCst);
        self.last_go = go.clone();
        self.searches += 1;
        let mut search = Search::new(self.game.clone(), go, Arc::clone(&self.signals));
        search.lines = self.lines.max(1);
        search.nodes = self.searches * u64::from(has("new-game-remembers"));
        let remembered = Arc::clone(&self.remembered);
        let thread = thread::spawn(move || search.run(&mut remembered.lock().unwrap()));
        self.thread = Some((thread, Instant::now()));
    }

    fn is_searching(&self) -> bool {
        self.signals.is_searching.load(SeqCst)
    }

    fn join(&mut self) {
        if let Some((thread, _)) = self.thread.take() {
            thread.join().unwrap();
        }
    }

    fn key(&self) -> u64 {
        let position = self.game.position();
        let mut setup = position.to_setup();
        if has("key-without-rights") {
            setup.castling_rooks = Bitboard::EMPTY;
        }
        let slip = match &self.moves[..] {
            [.., last] if has("key-keeps-captured") => last.is_en_passant().into(),
            [first, _, ..] if has("key-of-path") => first.to_bits().into(),
            _ => u64::from(has("key-of-double-step") && position.skipped_square().is_some()),
        };
        setup.to_position().unwrap().key() ^ slip
    }

    fn divide(&self, depth: u32) {
        let position = self.game.position();
        let mut total = 0;
        for mv in perft_moves(position) {
            let count = perft(&position.after(mv), depth.saturating_sub(1));
            println!("{}: {count}", position.uci(mv));
            total += count;
        }
        println!("\nNodes searched: {total}");
    }
}

fn greet() {
    println!("id name Flawed");
    if !has("no-author") {
        println!("id author the Plyforge project");
    }
    let hash = if has("default-out-of-bounds") { 0 } else { 2 };
    println!("option name Hash type spin default {hash} min 1 max 72");
    println!("option name MultiPV type spin default 1 min 1 max 8");
    println!("option name Ponder type check default false");
    println!("option name UCI_Chess960 type check default false");
    println!("uciok");
}

fn perft_moves(position: &Position) -> impl Iterator<Item = Move> {
    let is_listed = |mv: &Move| !has("perft-only-queens") || !search::is_under_promotion(*mv);
    position.legal_moves().into_iter().filter(is_listed)
}

fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ => perft_moves(position).map(|mv| perft(&position.after(mv), depth - 1)).sum(),
    }
}
