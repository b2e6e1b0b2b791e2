//! Engines that misbehave.

use assert_cmd::Command;

use super::Venue;
use crate::support::{example, run};

fn against(bad: &str, rest: &str) -> String {
    format!("-engine name=bad args='{bad}' -engine name=good -each cmd=PUPPET {rest}")
}

#[test]
fn a_fault_loses_the_game_with_its_reason_and_recover_restarts_the_engine() {
    for (fault, limit, reason, termination) in [
        ("crash", "nodes=1", "disconnects", "abandoned"),
        ("crash", "tc=600", "disconnects", "abandoned"),
        ("flood", "nodes=1", "'s connection stalls (flood of output)", "abandoned"),
        ("illegal", "nodes=1", "makes an illegal move", "illegal move"),
    ] {
        let venue = Venue::new();
        let rest = format!("{limit} -rounds 1 -recover -pgnout file=g.pgn");
        let ran = venue.play(&against(&format!("fault={fault} at=3"), &rest)).exits(0);
        let reason = if reason.starts_with('\'') { reason.into() } else { format!(" {reason}") };
        ran.prints(&format!("Finished game 1 (bad vs good): 0-1 {{White{reason}}}"))
            .prints(&format!("Finished game 2 (good vs bad): 1-0 {{Black{reason}}}"))
            .prints("Games: 2, Wins: 0, Losses: 2,");
        assert_eq!(venue.tags("g.pgn", "Termination"), [termination; 2]);
        assert_eq!(venue.tags("g.pgn", "PlyCount"), ["4", "5"]);
    }
}

#[test]
fn a_hang_with_no_clock_is_noticed_even_if_the_engine_keeps_talking() {
    for (fault, limit) in [
        ("hang", "nodes=1 -ping-ms 100"),
        ("chatter", "depth=9 -ping-ms 100"),
        ("unready", "nodes=1 -ucinewgame-ms 2000"),
    ] {
        let ran = Venue::new().play(&against(&format!("fault={fault}"), limit));
        ran.exits(1).prints("Finished game 1 (bad vs good): 0-1 {White's connection stalls}");
    }
}

#[test]
fn a_crash_stops_a_match_that_does_not_recover_and_leaves_its_replay() {
    let venue = Venue::new();
    let ran = venue.play(&against("fault=crash at=2", "nodes=1 option.Hash=4")).exits(1);
    assert!(!ran.stdout.contains("game 2") && !ran.stdout.contains("Finished match"));
    ran.complains("strings are cut").complains("-recover").complains("game-1.uci");

    let replay = venue.read("plyforge-faults/game-1.uci");
    assert!(replay.starts_with("uci\nsetoption name Hash value 4\nucinewgame\n"), "{replay}");
    let mut puppet = Command::new(example("puppet"));
    run(puppet.args(["fault=crash", "at=2"]).write_stdin(replay)).exits(101);
}

#[test]
fn a_match_goes_on_after_a_flag_fall_which_is_told_once() {
    // One obeys `stop`, and the other has to be killed.
    for fault in ["fault=ponder", "fault=hang"] {
        let ran = Venue::new().play(&format!(
            "-engine name=bad arg={fault} tc=0.05 -engine name=good tc=600 -each cmd=PUPPET \
             -rounds 1 -games 1 -maxmoves 1"
        ));
        let ran = ran.exits(0).prints("0-1 {White loses on time (").prints("Finished match");
        let everything = ran.stdout + &ran.stderr;
        let counts =
            ["on time", "disconnect", "stall"].map(|word| everything.matches(word).count());
        assert_eq!(counts, [1, 0, 0], "{everything}");
    }
}

#[test]
fn a_late_move_does_not_reach_the_next_game() {
    let ran = Venue::new().play(
        "-engine name=bad arg=fault=ponder st=0.05 timemargin=1000 -engine name=good nodes=1 \
         -each cmd=PUPPET -rounds 1 -maxmoves 1",
    );
    assert!(!ran.exits(0).prints("Finished game 2").stdout.contains("illegal"));
}

#[test]
fn an_engine_that_never_starts_scores_nothing() {
    for (engine, complaint) in [
        ("cmd=./missing", "no such program"),
        ("cmd=PUPPET arg=fault=mute -startup-ms 100", "did not answer"),
        ("cmd=PUPPET arg=lock=no/such/folder", "exited with code 1"),
    ] {
        let venue = Venue::new();
        let words = format!("-engine {engine} -engine cmd=PUPPET -each nodes=1 -pgnout file=g.pgn");
        assert_eq!(venue.play(&words).exits(3).complains(complaint).stdout, "");
        assert!(!venue.path("g.pgn").exists() && !venue.path("config.json").exists());
    }
}

#[test]
fn an_overrun_within_the_margin_never_leaves_a_clock_at_or_below_zero() {
    let venue = Venue::new();
    let rest = "tc=0.000001 timemargin=600000 -rounds 1 -maxmoves 3 --log log.txt";
    venue.play(&against("", rest)).exits(0).prints("Draws: 2");
    assert_eq!(venue.read("log.txt").matches("> go wtime 1 btime 1\n").count(), 12);
}

#[test]
fn a_fixed_time_is_given_afresh_for_each_move() {
    let venue = Venue::new();
    let rest = "st=600 -rounds 1 -maxmoves 3 --log log.txt -pgnout file=g.pgn timeleft=true";
    venue.play(&against("", rest)).exits(0);
    assert_eq!(venue.read("log.txt").matches("> go movetime 600000\n").count(), 12);
    assert_eq!(venue.read("g.pgn").matches("tl=600.000s").count(), 12);
}

#[test]
fn an_illegal_pv_is_warned_of_but_not_one_that_runs_past_a_draw() {
    let shuffle = ["g1f3,g8f6,f3g1,f6g8"; 3].join(",");
    let play = |pv: &str, strict: &str| {
        let rest = format!("nodes=1 -rounds 1 -games 1 -maxmoves 1 {strict}");
        Venue::new().play(&against(&format!("pv={pv}"), &rest))
    };
    assert_eq!(play(&shuffle, "-strict").exits(0).stderr, "");
    play("e2e4,e7e4", "").exits(0).complains("Illegal PV move - move e7e4 from bad in game 1");
    play("e2e4,e7e4", "-strict").exits(1);
}

#[test]
fn a_doubled_bestmove_is_a_warning_and_loses_nothing() {
    let ran = Venue::new().play(&against("fault=twice", "nodes=1 -rounds 1 -maxmoves 3"));
    ran.exits(0).prints("Draws: 2").complains("Stray bestmove - from bad in game 1");
}

#[test]
fn a_flag_fall_tells_the_true_lateness_or_that_there_was_no_answer() {
    let reason = |fault: &str| {
        let ran = Venue::new().play(&against(fault, "tc=0.05 -rounds 1 -games 1")).exits(0);
        ran.stdout.split_once("loses on time (").unwrap().1.lines().next().unwrap().to_owned()
    };
    let late = reason("fault=late");
    assert!(late.split_once("ms overrun)").unwrap().0.parse::<u32>().unwrap() >= 550, "{late}");
    assert!(reason("fault=hang").ends_with("ms overrun) and had not answered}"));
}

#[test]
fn engines_have_time_to_exit_however_the_match_ends() {
    for (other, code) in [("", 0), ("arg=fault=crash", 1)] {
        let venue = Venue::new();
        let words =
            format!("-engine arg=farewell=profile -engine {other} -each cmd=PUPPET nodes=1");
        venue.play(&format!("{words} -maxmoves 2")).exits(code);
        assert!(venue.path("profile").exists());
    }
}

#[test]
fn a_replay_never_takes_the_place_of_an_earlier_one() {
    let venue = Venue::new();
    venue.play(&against("fault=crash", "nodes=1")).exits(1).complains("game-1.uci");
    venue.play(&against("fault=crash", "nodes=2")).exits(1).complains("game-1-2.uci");
    assert!(venue.read("plyforge-faults/game-1.uci").ends_with("go nodes 1\n"));
}
