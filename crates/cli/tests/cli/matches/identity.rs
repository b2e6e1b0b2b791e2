//! Engines that are changed while their match is unfinished, or after it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::Venue;
use crate::support::example;

const SHORT: &str = "-each nodes=1 -maxmoves 2 -openings file=book.pgn -rounds 1";

fn script(venue: &Venue, name: &str, commands: &str) {
    venue.write(name, format!("#!/bin/sh\n{}\n", commands.replace("PUPPET", &example("puppet"))));
    fs::set_permissions(venue.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_finished_test_is_not_credited_to_another_program() {
    let venue = Venue::new();
    script(&venue, "base", "exec PUPPET");
    script(&venue, "new", "exec PUPPET style=greedy");
    let words = "./base ./new --nodes 1 --seed 1 -sprt elo0=0 elo1=200 --resume run.json";
    venue.play(words).exits(0).prints("H1 was accepted");
    venue.play(words).exits(0).prints("H1 was accepted");
    venue.write("new", venue.read("base"));
    let ran = venue.play(words).exits(2).complains("/new has changed").complains("a new match");
    assert_eq!(ran.stdout, "");
}

#[test]
fn nor_is_it_to_another_script_or_network() {
    for (engine, file) in
        [("cmd=sh arg=engine.sh", "engine.sh"), ("cmd=PUPPET option.EvalFile=net", "net")]
    {
        let venue = Venue::new();
        script(&venue, file, "exec PUPPET");
        venue.play(&format!("-engine {engine} -engine cmd=PUPPET {SHORT}")).exits(0);
        script(&venue, file, "exec PUPPET style=greedy");
        venue.play("--resume -rounds 2").exits(2).complains(&format!("/{file} has changed"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_wrapper_does_not_hide_the_program_behind_it() {
    let venue = Venue::new();
    script(&venue, "wrapper", "exec ./real");
    let program = fs::read(example("puppet")).unwrap();
    script(&venue, "real", "");
    venue.write("real", &program);
    venue.play(&format!("-engine cmd=./wrapper -engine cmd=PUPPET {SHORT}")).exits(0);
    venue.write("real", [&program[..], b"rebuilt"].concat());
    venue.play("--resume -rounds 2").exits(2).complains("/real has changed");
}

#[test]
fn an_engine_that_is_rebuilt_between_two_of_its_starts_ends_the_match() {
    let venue = Venue::new();
    let rebuild = "echo >> starts; [ $(wc -l < starts) = 3 ] && echo '# rebuilt' >> new";
    script(&venue, "new", "exec PUPPET");
    script(&venue, "base", &format!("{rebuild}; exec PUPPET"));
    let words = format!("-engine cmd=./new -engine cmd=./base {SHORT} -rounds 9 -each restart=on");
    let ran = venue.play(&words).exits(2).complains("/new has changed");
    assert!(!ran.stdout.contains("Finished game 3"), "{}", ran.stdout);
}

#[test]
fn a_match_may_move_with_its_folder() {
    let (venue, elsewhere) = (Venue::new(), Venue::new());
    script(&venue, "engine", "exec PUPPET");
    venue.play(&format!("-engine name=a -engine name=b -each cmd=./engine {SHORT}")).exits(0);
    fs::rename(venue.path(""), elsewhere.path("moved")).unwrap();
    elsewhere.play("--resume moved/config.json -rounds 2").exits(0).prints("Games: 4,");
    script(&elsewhere, "moved/engine", "exec PUPPET style=greedy");
    elsewhere.play("--resume moved/config.json").exits(2).complains("moved/engine has changed");
}
