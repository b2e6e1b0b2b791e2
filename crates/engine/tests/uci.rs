//! The engine, as the other end of the protocol sees it.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use plyforge_movegen::Position;
use plyforge_search::Network;

const MATED: &str = "position fen R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1";
const MORPHY: &str = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

struct Client {
    commands: PipeWriter,
    replies: Receiver<String>,
}

impl Client {
    fn start() -> Self {
        let ((input, commands), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        thread::spawn(|| plyforge_engine::serve(BufReader::new(input), output));
        let (sender, receiver) = mpsc::channel();
        let lines = BufReader::new(replies).lines();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { commands, replies: receiver }
    }

    /// Sends lines, and returns the replies up to the first that starts with `last`.
    #[track_caller]
    fn ask(&mut self, commands: &str, last: &str) -> String {
        writeln!(self.commands, "{commands}").unwrap();
        let mut replies = String::new();
        loop {
            let reply = self.replies.recv_timeout(Duration::from_secs(120)).expect(&replies);
            replies += &format!("{reply}\n");
            if reply.starts_with(last) {
                return replies;
            }
        }
    }
}

fn search(commands: &str) -> String {
    Client::start().ask(commands, "bestmove")
}

/// All that the engine prints for an input that ends.
fn transcript(input: &[u8]) -> String {
    let (replies, output) = io::pipe().unwrap();
    let reader = thread::spawn(|| io::read_to_string(replies).unwrap());
    plyforge_engine::serve(input, output);
    reader.join().unwrap()
}

fn best_move(replies: &str) -> &str {
    replies.lines().last().unwrap().split(' ').nth(1).unwrap()
}

#[track_caller]
fn assert_has(replies: &str, text: &str) {
    assert!(replies.contains(text), "no {text:?} in:\n{replies}");
}

#[test]
fn the_greeting_declares_the_options() {
    let greeting = Client::start().ask("\u{feff}uci\r", "uciok");
    assert!(greeting.starts_with("id name Plyforge"));
    for option in ["Hash", "Threads", "MultiPV", "Ponder", "Move Overhead", "UCI_Chess960"] {
        assert_has(&greeting, &format!("option name {option} type "));
    }
}

#[test]
fn every_limit_ends_in_a_legal_move() {
    let mut client = Client::start();
    for limit in [
        "depth 3",
        "depth 0",
        "nodes 1",
        "movetime 20",
        "mate 1",
        "wtime 200 btime 200 winc 10 binc 10",
        "wtime 100 btime 100 movestogo 1",
        "wtime 0 btime 0",
        "wtime -50 btime 999999",
        "btime 100",
    ] {
        let replies = client.ask(&format!("position startpos\ngo {limit}"), "bestmove");
        assert!(Position::START.find_uci(best_move(&replies).parse().unwrap()).is_some());
        assert_has(&replies, " score cp ");
    }
}

#[test]
fn unknown_words_are_passed_over() {
    let replies = transcript(b"xyzzy\n\xff\xfe\n\nstop\nponderhit\ndebug on\njoho\t isready\n");
    assert_eq!(replies, "readyok\n");
}

#[test]
fn after_a_bad_position_nothing_is_searched_until_a_good_one() {
    let mut client = Client::start();
    let endless = format!("position startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for (position, complaint) in [
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "bad FEN"),
        ("position startpos moves e2e4 e2e4", "move 2, e2e4, is illegal"),
        ("position startpos moves e2e4 Nf6", "\"Nf6\" is not a move"),
        ("position", "write position startpos"),
        (&endless, "longer than 1 MiB"),
    ] {
        let replies = client.ask(&format!("{position}\ngo depth 2"), "bestmove");
        assert!(replies.starts_with("info string error: ") && !replies.contains("score"));
        assert_has(&replies, complaint);
        assert_eq!(best_move(&replies), "0000");
        assert_has(&client.ask("position startpos\ngo depth 2", "bestmove"), "info depth 2 ");
    }
}

#[test]
fn a_finished_game_is_answered_without_a_search() {
    let stalemated = "position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1";
    for (position, score) in [(MATED, "mate 0"), (stalemated, "cp 0")] {
        let replies = search(&format!("{position}\ngo movetime 999999"));
        assert_eq!(replies, format!("info depth 0 score {score}\nbestmove 0000\n"));
    }
}

#[test]
fn a_bad_option_is_reported_and_changes_nothing() {
    let mut client = Client::start();
    for (setting, complaint) in [
        ("hash value 0", "Hash takes a whole number from 1"),
        ("Ponder value maybe", "Ponder takes true or false"),
        ("Style value wild", "there is no option \"Style\""),
    ] {
        assert_has(
            &client.ask(&format!("setoption name {setting}\nisready"), "readyok"),
            complaint,
        );
    }
    assert_has(&client.ask("go depth 2", "bestmove"), "info depth 2 ");
}

#[test]
fn infinite_and_ponder_hold_the_move_back_until_they_are_ended() {
    let mut client = Client::start();
    for (go, end) in [
        ("go infinite", "stop"),
        ("go infinite depth 2", "stop"),
        ("go ponder depth 2", "ponderhit"),
        ("go ponder wtime 1 btime 1", "ponderhit"),
        ("go ponder wtime 99999 btime 99999", "stop"),
    ] {
        client.ask(go, "info depth 2");
        for _ in 0..20 {
            assert!(!client.ask("isready", "readyok").contains("bestmove"), "{go}");
        }
        assert_has(&client.ask(end, "bestmove"), "bestmove ");
    }
}

#[test]
fn commands_wait_their_turn_behind_a_search() {
    let mut client = Client::start();
    client.ask(&format!("go depth 6\n{MORPHY}\ngo mate 2"), "bestmove");
    assert_eq!(best_move(&client.ask("", "bestmove")), "a1a6");
}

#[test]
fn quit_and_the_end_of_input_end_any_search() {
    for input in
        ["go infinite\n", "go ponder movetime 5\n", "go depth 200\nquit\ngo\n", "go depth 200"]
    {
        assert_eq!(transcript(input.as_bytes()).matches("bestmove").count(), 1, "{input}");
    }
}

#[test]
fn searchmoves_and_multipv_choose_the_lines() {
    let replies = search("setoption name MultiPV value 3\ngo searchmoves a2a3 h2h4 e2e5 depth 3");
    assert_has(&replies, "searchmoves: e2e5 is illegal");
    assert!(replies.contains("multipv 2") && !replies.contains("multipv 3"));
    assert!(["a2a3", "h2h4"].contains(&best_move(&replies)));
}

#[test]
fn castling_is_written_as_the_option_says() {
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo perft 1";
    let mut client = Client::start();
    assert_has(&client.ask(position, "Nodes"), "e1g1: 1\n");
    let chess960 = format!("setoption name UCI_Chess960 value true\n{position}");
    assert_has(&client.ask(&chess960, "Nodes"), "e1h1: 1\n");
}

#[test]
fn perft_is_finished_even_behind_quit() {
    for threads in [1, 2] {
        let input = format!("setoption name Threads value {threads}\ngo perft 4\nquit\n");
        let replies = transcript(input.as_bytes());
        assert_has(&replies, "e2e4: 13160\n");
        assert!(replies.ends_with("\n\nNodes searched: 197281\n"));
    }
    assert_has(&transcript(b"go perft 30\nstop\n"), "the count was stopped");
}

#[test]
fn a_proof_says_what_it_has_proved() {
    let mut client = Client::start();
    let replies = client
        .ask(&format!("setoption name Prove Mate value true\n{MORPHY}\ngo mate 3"), "bestmove");
    assert_has(&replies, "info string proved no mate in 1\n");
    assert_has(&replies, "info string proved mate in 2\nbestmove a1a6");
}

#[test]
fn bench_ends_as_openbench_expects_and_repeats_its_count() {
    let total = || {
        let replies = transcript(b"bench 3\n");
        let words: Vec<_> = replies.lines().last().unwrap().split(' ').collect();
        let [nodes, "nodes", speed, "nps"] = words[..] else { panic!("{replies}") };
        assert!(speed.parse::<u64>().is_ok());
        nodes.parse::<u64>().unwrap()
    };
    assert_eq!(total(), total());
}

#[test]
fn a_network_is_loaded_and_a_bad_one_leaves_it_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::start();
    let mut score_after = |setting: &str| {
        let commands = format!("setoption name {setting}\nucinewgame\ngo depth 1");
        client.ask(&commands, "bestmove")
    };
    let mut load = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        score_after(&format!("EvalFile value {}", folder.path().join(name).display()))
    };

    // Every weight is zero but the output's biases, which are 1: the mover is always 400 ahead.
    let mut flat = Network::built_in().to_bytes();
    let biases = flat.len() - 20;
    flat[24..].fill(0);
    flat.splice(biases.., [255, 0].repeat(8));
    flat.extend(crc32fast::hash(&flat).to_le_bytes());
    assert_has(&load("a flat one.nnue", &flat), " score cp -");

    let newer = [&flat[..8], &[3], &flat[9..]].concat();
    for (name, bytes, complaint) in [
        ("short.nnue", &flat[..5000], "short.nnue: it is truncated"),
        ("newer.nnue", &newer, "newer.nnue: it has version 3"),
    ] {
        let replies = load(name, bytes);
        assert_has(&replies, complaint);
        assert_has(&replies, " score cp -");
    }
    assert!(!score_after("Use NNUE value false").contains(" score cp -"));
    assert_has(&score_after("Use NNUE value true"), " score cp -");
    assert!(!score_after("EvalFile value <built-in>").contains(" score cp -"));
}

/// They hold only that the side with the queen wins.
const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tablebase/tests/tables");

#[test]
fn tables_are_probed_at_the_root_and_below_it() {
    let with_tables = |fen| {
        search(&format!("setoption name SyzygyPath value {TABLES}\nposition fen {fen}\ngo depth 3"))
    };
    let takes_the_rook = with_tables("r7/8/8/4k3/8/8/8/1K5Q w - - 0 1");
    assert_has(&takes_the_rook, "score cp 24999");
    assert_eq!(best_move(&takes_the_rook), "h1a8");
    assert_has(&with_tables("8/8/8/4k3/8/8/8/KQ6 b - - 0 1"), "score cp -25000");
    assert_has(&with_tables("8/8/8/4k3/8/8/8/KQ6 w - - 90 80"), "score cp 0 ");
    assert_has(&with_tables("k7/8/1K6/8/8/8/7Q/8 w - - 0 1"), "score mate 1");
    assert_has(&with_tables("8/8/8/4k3/8/8/8/KR6 w - - 0 1"), "the table KRvK.rtbw is missing");
}

#[test]
fn a_bad_table_is_named_and_the_search_goes_on_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let commands = format!(
        "setoption name SyzygyPath value {}\nposition fen r7/8/8/4k3/8/8/8/1K5Q w\ngo depth 3",
        folder.path().display()
    );
    for (length, complaint) in [(80, "fails its checksum"), (70, "is cut off")] {
        fs::write(folder.path().join("KQvK.rtbw"), vec![0; length]).unwrap();
        let replies = search(&commands);
        assert_has(&replies, complaint);
        assert!(best_move(&replies) != "0000" && !replies.contains("tbhits"), "{replies}");
    }
}

#[test]
fn genfens_gives_distinct_openings_that_follow_from_the_seed() {
    let openings = |seed: u64, book: &str| -> Vec<Position> {
        let replies =
            transcript(format!("genfens 6 seed {seed} book {book} x=1\nquit\n").as_bytes());
        let read = |line: &str| line.strip_prefix("info string genfens ")?.parse().ok();
        replies.lines().map(|line| read(line).expect(line)).collect()
    };
    let (first, second) = (openings(u64::MAX, "None"), openings(2, "None"));
    assert_eq!(first, openings(u64::MAX, "None"));
    assert_eq!(first.iter().chain(&second).map(Position::key).collect::<HashSet<_>>().len(), 12);
    assert!(first.iter().all(|opening| opening.fullmove_number() == 5));

    let book = tempfile::NamedTempFile::new().unwrap();
    fs::write(&book, "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n").unwrap();
    let from_book = openings(1, book.path().to_str().unwrap());
    assert!(from_book.len() == 6 && from_book.iter().all(|it| it.board().occupied().len() <= 10));
    fs::write(&book, "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -\n").unwrap();
    assert!(openings(1, book.path().to_str().unwrap()).iter().all(|it| it.castling_rooks().any()));
    assert_has(&transcript(b"genfens 1 seed 1 book no-such-book\n"), "error: no-such-book");
    assert_has(&transcript(b"genfens many\n"), "error: write genfens N");
}
