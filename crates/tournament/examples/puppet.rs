//! A UCI engine that answers at once, and misbehaves on request. The tests of matches run it.
//!
//! Its arguments are `key=value`:
//!
//! | key | meaning |
//! |---|---|
//! | `style` | `random`, or `greedy` to take mates and pieces; either way the position decides |
//! | `moves` | the whole game, with commas; it plays on by its style when they run out |
//! | `score`, `pv` | what it reports with each move |
//! | `fault` | `crash`, `hang`, `chatter`, `flood`, `illegal`, `twice`, `late`, `ponder`, `unready` or `mute` |
//! | `at` | the search, from one, in which the fault comes; by default the first |
//! | `option` | one more option that it declares. With `Ponder`, it expects the next of its `moves` |
//! | `lock` | a file that it keeps locked for as long as it lives |
//! | `farewell` | a file that it writes a little after `quit` |

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::time::Duration;
use std::{env, io, process, thread};

use plyforge_movegen::{Move, Position};
use plyforge_uci::protocol::Command;

struct Puppet {
    settings: HashMap<String, String>,
    position: Position,
    ply: usize,
    searches: usize,
    is_pondering: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let pair = |word: String| word.split_once('=').map(|(key, value)| (key.into(), value.into()));
    let settings = env::args().filter_map(pair).collect();
    let mut puppet =
        Puppet { settings, position: Position::START, ply: 0, searches: 0, is_pondering: false };
    let lock = puppet.setting("lock").map(File::create).transpose()?;
    lock.iter()
        .try_for_each(|file| plyforge_system::flock(file, plyforge_system::Flock::Shared))?;
    for line in io::stdin().lines() {
        match Command::parse(&line?)? {
            Some(Command::Quit) => break,
            Some(command) => puppet.obey(command)?,
            None => {}
        }
    }
    if let Some(file) = puppet.setting("farewell") {
        thread::sleep(Duration::from_millis(50));
        File::create(file)?;
    }
    Ok(())
}

impl Puppet {
    fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    fn obey(&mut self, command: Command) -> Result<(), Box<dyn Error>> {
        match command {
            Command::Uci if self.setting("fault") == Some("mute") => {}
            Command::Uci => println!(
                "id name Puppet\n\
                 option name Hash type spin default 16 min 1 max 1024\n\
                 option name Threads type spin default 1 min 1 max 8\n\
                 option name EvalFile type string default <empty>\n\
                 option name UCI_Chess960 type check default false\n\
                 option name {} type check default false\n\
                 uciok",
                self.setting("option").unwrap_or("Idle")
            ),
            Command::NewGame if self.setting("fault") == Some("unready") => hang(""),
            Command::IsReady => println!("readyok"),
            Command::Position { fen, moves } => {
                let start = fen.map(|fen| Position::from_fen(&fen, true)).transpose()?;
                (self.position, self.ply) = (start.unwrap_or(Position::START), moves.len());
                for uci in moves {
                    self.position.play(self.position.find_uci(uci).ok_or("an illegal move")?)?;
                }
            }
            Command::Go(go) if go.ponder => self.is_pondering = true,
            Command::Go(_) => self.search()?,
            Command::Stop | Command::PonderHit if std::mem::take(&mut self.is_pondering) => {
                self.answer();
            }
            _ => {}
        }
        Ok(())
    }

    fn search(&mut self) -> Result<(), Box<dyn Error>> {
        self.searches += 1;
        let is_due = self.searches == self.setting("at").unwrap_or("1").parse::<usize>()?;
        match self.setting("fault").filter(|_| is_due) {
            Some("crash") => {
                eprintln!("the puppet's strings are cut");
                process::exit(101);
            }
            Some("hang") => hang(""),
            Some("chatter") => hang("info depth 1 nodes 1 string still here\n"),
            Some("flood") => loop {
                print!("{:4096}", "info string");
            },
            Some("illegal") => println!("bestmove a1h7"),
            Some("twice") => println!("{0}\n{0}", format_args!("bestmove {}", self.best_move())),
            Some("late") => {
                thread::sleep(Duration::from_millis(600));
                self.answer();
            }
            Some("ponder") => self.is_pondering = true,
            _ => self.answer(),
        }
        Ok(())
    }

    fn best_move(&self) -> String {
        let scripted = self.setting("moves").and_then(|moves| moves.split(',').nth(self.ply));
        let chosen = || self.choose().map(|mv| self.position.uci(mv).to_string());
        scripted.map(str::to_owned).or_else(chosen).unwrap_or_default()
    }

    fn answer(&self) {
        let best = self.best_move();
        let pv = self.setting("pv").map_or_else(|| best.clone(), |pv| pv.replace(',', " "));
        let expected = self.setting("moves").and_then(|moves| moves.split(',').nth(self.ply + 1));
        let expected = expected.filter(|_| self.setting("option") == Some("Ponder"));
        let ponder = expected.map(|text| format!(" ponder {text}")).unwrap_or_default();
        let score = self.setting("score").unwrap_or("68");
        println!(
            "info string pgncomment {{ply {}}}\n\
             info depth 7 seldepth 6 score cp {score} nodes 2001 pv {pv}\n\
             info depth 8 score cp 9999 lowerbound\n\
             bestmove {best}{ponder}",
            self.ply
        );
    }

    fn choose(&self) -> Option<Move> {
        let (position, is_greedy) = (&self.position, self.setting("style") == Some("greedy"));
        let mut random = fastrand::Rng::with_seed(position.key() ^ self.ply as u64);
        let gain = |mv| (position.after(mv).is_checkmate(), position.is_capture(mv));
        let moves = position.legal_moves().into_iter();
        moves.max_by_key(|&mv| (is_greedy.then(|| gain(mv)), random.u32(..)))
    }
}

/// Reads nothing more, so it does not even notice that its input has closed.
fn hang(mutter: &str) -> ! {
    loop {
        print!("{mutter}");
        thread::sleep(Duration::from_millis(20));
    }
}
