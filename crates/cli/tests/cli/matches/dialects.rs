//! The flags and lines that fishtest's and cutechess-cli's scripts rely on.

use super::{RIVALS, Venue};

const FOOLS_MATE: &str = "arg=moves=f2f3,e7e5,g2g4,d8h4";

#[test]
fn fishtest_gets_its_checksum_and_its_warnings() {
    let venue = Venue::new();
    venue.write("g.pgn", "[Event \"Earlier\"]\n\n*");
    let ran = venue.play(
        "-testEnv -recover -repeat -games 2 -rounds 1 -autosaveinterval 0 -pgnout file=g.pgn \
         -crc32 pgn=true -engine name=New arg=fault=illegal option.Tuned=true \
         -engine name=Base arg=option=Tuned -each cmd=PUPPET nodes=1",
    );
    let ran = ran.exits(0).prints("Warning; Illegal move a1h7 played by New\n");
    let ran = ran.prints("Warning; New doesn't have option Tuned\n");
    let bit = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let crc =
        !venue.read("g.pgn").bytes().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), bit));
    let last = ran.stdout.lines().rfind(|line| line.contains("CRC32"));
    assert_eq!(last.unwrap(), format!("File g.pgn has CRC32: {crc:#x}"));
}

#[test]
fn an_option_that_an_engine_lacks_stops_the_match_only_if_it_may_be_misspelt() {
    let play = |flags: &str| Venue::new().play(&format!("{RIVALS} {flags} -maxmoves 1"));
    play("option.Ponder=false").exits(0).complains("engine dev has no option `Ponder`");
    play("option.Ponder=false -strict").exits(1);
    play("option.Ponder=true").exits(2).complains("has no option `Ponder`; it declares Hash");
}

#[test]
fn options_are_sent_again_for_each_game_but_not_a_file() {
    let venue = Venue::new();
    let flags = "option.Hash=4 option.EvalFile=book.pgn -maxmoves 1 -rounds 2 --log log";
    venue.play(&format!("{RIVALS} {flags}")).exits(0);
    let count = |name| venue.read("log").matches(&format!("dev > setoption name {name}")).count();
    assert_eq!([count("Hash"), count("EvalFile")], [4, 1]);
}

#[test]
fn an_engine_ponders_and_is_told_of_a_hit_or_stopped() {
    let venue = Venue::new();
    let ran = venue.play(&format!(
        "-engine name=a arg=moves=f2f3,e7e6,g2g4,d8h4 ponder -engine name=b {FOOLS_MATE} ponder \
         -each cmd=PUPPET arg=option=Ponder nodes=1 -rounds 1 --log log"
    ));
    assert!(!ran.exits(0).prints("(a vs b): 0-1 {Black mates}").stderr.contains("warning"));
    let log = venue.read("log");
    let sent = log.lines().filter_map(|line| line.split_once(' ')?.1.split_once(" > "));
    let sent = Vec::from_iter(sent.map(|(name, command)| format!("{name}: {command}")));
    let first_game = sent.split(|line| line.ends_with("ucinewgame")).nth(2).unwrap();
    insta::assert_snapshot!(first_game.join("\n"));
}

#[test]
fn an_engine_moves_from_its_polyglot_book_as_far_as_it_may() {
    // The start position with 1. e4 and an illegal move, and then 1... e5.
    let entry = |key: u128, from: u128, to: u128| {
        (key << 64 | (from << 6 | to) << 48 | 1 << 32).to_be_bytes()
    };
    let start = 0x463b_9618_1691_fc9c;
    let book = [entry(start, 12, 28), entry(start, 0, 63), entry(0x823c_9b50_fd11_4196, 52, 36)];
    let venue = Venue::new();
    venue.write("book.bin", book.concat());
    let words = format!("{RIVALS} book=book.bin bookdepth=1 -maxmoves 2 -pgnout g.pgn");
    venue.play(&words).exits(0);
    assert_eq!(venue.read("g.pgn").matches("1. e4 {book} e5 {book} 2. ").count(), 4);
    venue.write("book.bin", book[0]);
    venue.play("--resume").exits(2).complains("the openings have changed");
}

#[test]
fn engines_come_from_engines_json_with_their_greeting_and_their_errors_kept() {
    let venue = Venue::new();
    let command = format!("'{}' fault=crash", crate::support::example("puppet"));
    let engines = serde_json::json!([{
        "name": "Mine", "command": command, "protocol": "uci", "stderrFile": "errors.txt",
        "initStrings": ["hello"],
        "options": [{"name": "Hash", "value": 4, "default": 16}, {"name": "Gone", "value": 1, "default": 1}],
    }]);
    venue.write("engines.json", engines.to_string());
    venue.play("-engines").exits(0).prints("Mine\n");
    let ran =
        venue.play("-engine conf=Mine trust tscale=2 -engine cmd=PUPPET -each depth=1 -debug");
    ran.exits(1).complains("Mine > hello\n").complains("Mine > setoption name Hash value 4\n");
    assert_eq!(venue.read("errors.txt"), "the puppet's strings are cut\n");
}

#[test]
fn cutechesss_tables_and_outcomes_are_printed() {
    let ran = Venue::new().play(&format!(
        "-engine name=a -engine name=b -engine name=c -each cmd=PUPPET {FOOLS_MATE} depth=1 \
         -rounds 1 -resultformat with-points -outcomeinterval 100 -output format=cutechess \
         -resign movecount=0 score=1 -bookmode disk"
    ));
    let stdout = ran.exits(0).stdout;
    insta::assert_snapshot!(super::untimed(&stdout[stdout.find("Rank").unwrap()..]));
}

#[test]
fn the_next_opening_is_taken_when_the_flags_say() {
    let venue = Venue::new();
    let fens = (1..=9).map(|number| format!("4k3/8/8/8/8/8/8/R3K3 w - - 0 {number}\n"));
    venue.write("book.epd", "R6k/8/6K1/8/8/8/8/8 b - -\n".to_owned() + &fens.collect::<String>());
    for (flags, numbers) in [
        ("-rounds 2 -repeat 4", "11111111"),
        ("-rounds 3 -repeat 3", "111111222222"),
        ("-rounds 2 -openings policy=encounter", "11223344"),
        ("-rounds 2 -games 4 -openings policy=round", "1111111122222222"),
    ] {
        let words = format!(
            "{RIVALS} -engine cmd=PUPPET -tournament gauntlet -maxmoves 1 -openings file=book.epd \
             -pgnout file=g.pgn append=false {flags}"
        );
        venue.play(&words).exits(0).complains("book.epd:1: left out");
        let fens = venue.tags("g.pgn", "FEN");
        assert_eq!(String::from_iter(fens.iter().map(|fen| &fen[fen.len() - 1..])), numbers);
    }
}

#[test]
fn scores_for_white_are_turned_round_and_latency_is_shown() {
    let venue = Venue::new();
    let flags = "whitepov -maxmoves 1 -rounds 1 -games 1 -pgnout g.pgn -show-latency \
                 -log file=log level=info compress=true";
    venue.play(&format!("{RIVALS} {flags}")).exits(0).prints("Engine base latency: ");
    assert!(venue.read("g.pgn").contains("{+0.68/7") && venue.read("g.pgn").contains("{-0.68/7"));
    let mut files = std::fs::read_dir(venue.path("")).unwrap().map(|file| file.unwrap().path());
    let log = files.find(|path| path.extension().is_some_and(|end| end == "gz")).unwrap();
    assert!(plyforge_io::read_text(log, 1 << 20).unwrap().contains("Finished match"));
}

#[cfg(target_os = "linux")]
#[test]
fn each_game_and_its_engines_keep_to_one_core() {
    let venue = Venue::new();
    let script = "grep Cpus_allowed_list /proc/self/status >> cores; exec PUPPET";
    let engine = format!("cmd=sh arg=-c 'arg={script}' nodes=1");
    venue.play(&format!("-engine {engine} -engine {engine} -maxmoves 1 -use-affinity")).exits(0);
    let cores = venue.read("cores");
    assert!(cores.split_whitespace().last().unwrap().parse::<u32>().is_ok(), "{cores}");
}

#[test]
fn compliance_is_a_check_of_the_engine_with_its_arguments() {
    let venue = Venue::new();
    venue.play("--compliance PUPPET lock=no/such/folder").exits(3).complains("exited with code 1");
    venue.play("--compliance").exits(2).complains("needs an engine");
}
