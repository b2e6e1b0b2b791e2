//! The driver against shell scripts that behave, and misbehave, as engines do.

#![cfg(unix)]

mod identity;
mod search;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use plyforge_movegen::Position;
use plyforge_uci::{
    Answer, Engine, Error, ErrorKind, Launch, Limits, Log, Patience, Process, Root,
};

const ENGINE: &str = r#"while read -r line; do case $line in
    uci) printf 'id name Shell 1\r\noption name Hash type spin default 1 min 1 max 8\nuciok\n';;
    isready) echo readyok;;
    go*) echo 'info depth 1'; echo grumble >&2; echo 'bestmove e2e4';;
    quit) exit;;
esac; done"#;

const PATIENT: Patience = Patience::Within(Duration::from_secs(60));

fn best_move(answer: Result<Answer, Error>) -> String {
    answer.unwrap().best_move.to_uci(false).to_string()
}

fn shell(script: &str) -> Launch {
    Launch::new("sh").args(["-c", script]).timeout(Duration::from_secs(60))
}

fn in_a_minute() -> Instant {
    Instant::now() + Duration::from_secs(60)
}

fn failure(launch: &Launch) -> Error {
    Engine::start(launch).expect_err("it should not start")
}

fn wait_until_gone(pid: &str) {
    let deadline = in_a_minute();
    let is_zombie =
        || fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z"));
    let exists = || {
        let mut probe = Command::new("sh");
        probe.args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success()
    };
    while exists() && !is_zombie() {
        assert!(Instant::now() < deadline, "process {pid} lives on");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn an_engine_shakes_hands_searches_and_is_logged() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let log = Log::create(file.path()).unwrap();
    let mut engine = Engine::start(&shell(ENGINE).option("hash", "8").label("a").log(log)).unwrap();
    assert_eq!((engine.name(), engine.options().len()), (Some("Shell 1"), 1));

    let mut lines = Vec::new();
    let answer =
        engine.search(&Root::new(Position::START), &Limits::depth(1), PATIENT, |line, _| {
            lines.push(line.to_owned());
            ControlFlow::Continue(())
        });
    assert_eq!(best_move(answer), "e2e4");
    assert_eq!(lines, ["info depth 1"]);
    drop(engine);

    let log = fs::read_to_string(file.path()).unwrap();
    for entry in ["a > setoption name Hash value 8\n", "a < uciok\n", "a ! grumble\n"] {
        assert!(log.contains(entry), "{entry} is not in {log}");
    }
}

#[test]
fn options_are_checked_against_their_declarations() {
    let unknown = failure(&shell(ENGINE).option("Hush", "1")).to_string();
    assert!(unknown.ends_with("has no option `Hush`; it declares Hash"), "{unknown}");
    for bad in ["9", "2.5", "NaN", ""] {
        let refusal = failure(&shell(ENGINE).option("Hash", bad)).to_string();
        assert!(refusal.contains("a whole number from 1 to 8"), "{refusal}");
    }
    let engine = Engine::start(&shell(ENGINE).option("hash", "2.0")).unwrap();
    assert_eq!(engine.settings(), [("Hash".to_owned(), "2".to_owned())]);
}

#[test]
fn an_engine_has_time_to_write_its_files_as_it_exits() {
    let dir = tempfile::tempdir().unwrap();
    let script = ENGINE.replace("quit) exit", "quit) sleep 0.7; echo counts > profile; exit");
    drop(Engine::start(&shell(&script).dir(dir.path())).unwrap());
    assert_eq!(fs::read_to_string(dir.path().join("profile")).unwrap(), "counts\n");
}

#[test]
fn command_lines_are_split_unless_they_name_a_file() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("my engine");
    fs::write(&path, "").unwrap();
    let launch = Launch::parse(path.to_str().unwrap()).unwrap();
    assert_eq!(launch.program(), path);
    assert!(failure(&launch).to_string().contains("chmod +x"));

    assert_eq!(Launch::parse("a  'b c' \"$d\"").unwrap().to_string(), "a 'b c' '$d'");
    for bad in ["", "a 'b"] {
        assert!(matches!(Launch::parse(bad).unwrap_err().kind(), ErrorKind::Command(_)));
    }
    assert!(failure(&Launch::new("./absent")).to_string().contains("no such program"));
    assert!(failure(&shell("").dir(path)).to_string().contains("no directory"));
}

#[test]
fn an_exit_shows_the_last_words_made_safe() {
    let error = failure(&shell(r"printf '\033[2Jbye\377'; echo 'no network file' >&2; exit 7"));
    assert!(matches!(error.kind(), ErrorKind::Exited(Some(status)) if status.code() == Some(7)));
    assert_eq!(error.evidence().stdout, ["\\u{1b}[2Jbye\u{fffd}"]);
    assert_eq!(error.evidence().stderr, ["no network file"]);
}

#[test]
fn a_crash_is_noticed_though_a_grandchild_holds_the_pipe() {
    let error = failure(&shell("sleep 600 & kill -9 $$"));
    assert!(error.summary().contains("crashed"), "{error}");
}

#[test]
fn floods_are_cut_short() {
    for (script, limit) in [("yes", "100000 lines"), ("yes | tr -d '\n'", "1 MiB")] {
        let error = failure(&shell(script));
        assert!(matches!(error.kind(), ErrorKind::Flood(_)), "{script}");
        assert!(error.summary().ends_with(&format!("past the limit of {limit}")), "{error}");
    }
}

#[test]
fn reads_and_writes_have_deadlines() {
    let brief = Duration::from_millis(50);
    for script in ["sleep 600", "yes >&2"] {
        assert!(matches!(failure(&shell(script).timeout(brief)).kind(), ErrorKind::Timeout));
    }
    let mut deaf = Process::spawn(&shell("sleep 600").timeout(brief)).unwrap();
    assert!(matches!(deaf.send("x".repeat(1 << 22)).unwrap_err().kind(), ErrorKind::Timeout));
}

#[test]
fn a_wait_can_be_interrupted() {
    let soon = Instant::now() + Duration::from_millis(50);
    let error = failure(&shell("sleep 600").stop_when(move || Instant::now() > soon));
    assert!(matches!(error.kind(), ErrorKind::Interrupted));
}

#[test]
fn dropping_a_process_ends_its_grandchildren() {
    let mut process = Process::spawn(&shell("sleep 600 & echo $!; wait")).unwrap();
    let grandchild = process.read_line(in_a_minute()).unwrap().to_owned();
    drop(process);
    wait_until_gone(&grandchild);
}

#[test]
fn nothing_outlives_a_driver_that_is_killed() {
    const VICTIM: &str = "PLYFORGE_TEST_VICTIM";
    if env::var_os(VICTIM).is_some() {
        let mut process = Process::spawn(&shell("sleep 600 & echo $$ $!; wait")).unwrap();
        println!("\npids {}", process.read_line(in_a_minute()).unwrap());
        process.read_line(in_a_minute()).unwrap();
    }
    let mut victim = Command::new(env::current_exe().unwrap())
        .args(["--nocapture", "nothing_outlives"])
        .env(VICTIM, "1")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines().map(Result::unwrap);
    let pids = lines.find(|line| line.starts_with("pids ")).unwrap();
    victim.kill().unwrap();
    victim.wait().unwrap();
    pids.split(' ').skip(1).for_each(wait_until_gone);
}
