//! Command lines and books, good and bad.

use super::{RIVALS, Venue};

#[test]
fn what_cannot_be_done_is_refused_by_name_before_the_first_game() {
    let venue = Venue::new();
    venue.write("bad.epd", "4k3/8/8/8/8/8/8/R3K3 w - -\n\n4k3/8/8/8/8/8/8/R7 w - -\n");
    venue.write("mate.epd", "R6k/8/6K1/8/8/8/8/8 b - -\n");
    venue.write("960.epd", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1\n");
    venue.write("bad.pgn", "1. e4 e5 *\n\n1. e4 e4 *\n");
    venue.write("cut.pgn", "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3");
    venue.write("empty.epd", "\n");
    for (flags, complaint) in [
        ("-tb no-tables", "-tb: "),
        ("stray", "`stray` is neither"),
        ("book=book.pgn", "not a Polyglot book"),
        ("conf=mine", "engines.json"),
        ("-use-affinity 3-1", "runs backwards"),
        ("--anchor nobody=0", "no engine is called nobody"),
        ("proto=xboard", "`xboard` is not supported"),
        ("colour=x", "`colour` is not supported"),
        ("option.Contempt=1", "has no option `Contempt`"),
        ("option.Hash=lots", "takes a whole number from 1 to 1024"),
        ("option.Hash=30.5", "takes a whole number"),
        ("-bogus a=1 -recover -other", "those that are\n-other: this flag"),
        ("tc=fast", "tc=fast: "),
        ("tc=1 st=1", "either tc or st"),
        ("nodes=0", "it has no limit"),
        ("-rounds 0", "-rounds: `0` is not"),
        ("-rounds", "-rounds: it needs a value"),
        ("-sprt elo0=-1500 elo1=-500", "keep elo0 and elo1 within"),
        ("-sprt elo0=0 elo1=5 model=linear", "\"linear\" is not supported"),
        ("-sprt elo0=0 elo1=5 -engine cmd=PUPPET", "compares two engines"),
        ("-pgnout file=book.pgn -openings file=book.pgn", "book.pgn, which is an input"),
        ("-pgnout match_line=(", "match_line=("),
        ("-openings file=missing.epd", "missing.epd"),
        ("-openings file=bad.epd -rounds 1", "bad.epd:3: "),
        ("-openings file=mate.epd", "no opening with a move to play"),
        ("-openings file=960.epd", "-variant fischerandom"),
        ("-openings file=bad.pgn", "bad.pgn:3: move 1"),
        ("-openings file=cut.pgn", "cut.pgn:3: the game is cut off"),
        ("-openings file=empty.epd", "holds no opening"),
        ("-config file=book.pgn", "not a match saved by Plyforge"),
    ] {
        let ran = venue.play(&format!("{RIVALS} {flags}")).exits(2).complains(complaint);
        assert_eq!(ran.stdout, "");
    }
    venue.play("PUPPET").exits(2).complains("needs two engines");
    venue.play("--resume").exits(2).complains("no saved match");
}

#[test]
fn cutechesss_spellings_and_lines_work() {
    let venue = Venue::new();
    let ran = venue.play(
        "-engine 'cmd=PUPPET moves=f2f3,e7e5,g2g4,d8h4' name=a \
         -engine cmd=PUPPET arg=moves=f2f3,e7e5,g2g4,d8h4 name=b -each proto=uci tc=inf depth=1 \
         -games 6 -repeat -noswap -pgnout g.pgn min fi -epdout g.epd -output format=cutechess \
         -event Club night",
    );
    ran.exits(0).prints("Score of a vs b: 0 - 6 - 0  [0.000] 6\nElo difference: -1199.83 ");
    assert!(venue.read("g.pgn").ends_with("[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n"));
    assert_eq!(venue.tags("g.pgn", "Event"), ["Club night"; 6]);
    let mate = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - ";
    assert_eq!(venue.read("g.epd").lines().filter(|line| line.starts_with(mate)).count(), 6);
}

#[test]
fn a_book_is_cut_started_shuffled_and_read_as_windows_saves_it() {
    let venue = Venue::new();
    let first_moves = |openings: &str| {
        let pgn = "-pgnout file=g.pgn append=false notation=uci";
        venue.play(&format!("{RIVALS} -games 1 -rounds 4 -maxmoves 1 {pgn} {openings}")).exits(0);
        let text = venue.read("g.pgn");
        let games = text.split("\n1. ").skip(1);
        Vec::from_iter(games.map(|game| game.rsplit_once(" {book}").unwrap().0.to_owned()))
    };
    assert_eq!(
        first_moves("-openings file=book.pgn plies=1 start=63"),
        ["h2h4", "h2h4", "a2a4", "a2a4"]
    );
    let shuffled = first_moves("-openings file=book.pgn order=random -srand 1");
    assert_ne!(first_moves("-openings file=book.pgn order=random -srand 2"), shuffled);

    let text = format!("\u{feff}{}", venue.read("book.pgn").replace('\n', "\r\n"));
    venue.write("book.txt", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(first_moves("-openings file=book.txt order=random -srand 1"), shuffled);
}

#[test]
fn no_output_takes_the_place_of_an_engine_or_of_a_file_of_another_kind() {
    let venue = Venue::new();
    let outputs = ["-config outname=", "-pgnout append=false file=", "-epdout file=", "-log file="];
    for output in outputs.into_iter().chain(["--log ", "--html "]) {
        venue.write("notes.json", "{\"mine\": true}");
        venue.play(&format!("{RIVALS} {output}notes.json")).exits(2).complains("which is not");
        let words = format!("{RIVALS} option.EvalFile=notes.json {output}notes.json");
        venue.play(&words).exits(2).complains("part of an engine");
        assert_eq!(venue.read("notes.json"), "{\"mine\": true}");
    }
    venue.play(&format!("{RIVALS} -pgnout g -epdout g")).exits(2).complains("would both write g");
    venue.play(&format!("{RIVALS} --html config.json")).exits(2).complains("config.json");
}
