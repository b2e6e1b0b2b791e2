//! Probing and refusing, on the uniform tables of `tables/`.

use std::fs;
use std::path::Path;

use plyforge_movegen::Position;
use plyforge_tablebase::{Error, Tablebase, Wdl};

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tables");
const QUEEN: &str = "8/8/8/4k3/8/8/8/KQ6";

fn at(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// What a probe says when the file of results has been changed and given this name.
fn probe_changed(name: &str, fen: &str, change: impl FnOnce(&mut Vec<u8>)) -> Result<Wdl, Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(Path::new(TABLES).join("KQvK.rtbw")).unwrap();
    change(&mut bytes);
    fs::write(folder.path().join(name), bytes).unwrap();
    Tablebase::open(folder.path())?.wdl(&at(&format!("{fen} w - - 0 1")))
}

#[test]
fn what_the_tables_leave_out_is_played() {
    let tablebase = Tablebase::open(TABLES).unwrap();
    for (fen, wdl, dtz) in [
        ("8/8/8/4k3/8/8/8/KQ6 w", Wdl::Win, 11),
        ("8/8/8/4k3/8/8/8/KQ6 b", Wdl::Loss, -12),
        ("kq6/8/8/8/4K3/8/8/8 b", Wdl::Win, 11),
        ("8/8/8/4k3/4Q3/8/8/K7 b", Wdl::Draw, 0),
        ("k7/2Q5/1K6/8/8/8/8/8 b", Wdl::Draw, 0),
        ("k7/1Q6/1K6/8/8/8/8/8 b", Wdl::Loss, -1),
    ] {
        let probe = tablebase.probe(&at(&format!("{fen} - - 0 1"))).unwrap();
        assert_eq!((probe.wdl, probe.dtz), (wdl, dtz), "{fen}");
    }
    let position = at("k7/8/1K6/8/8/8/7Q/8 w - - 99 80");
    let moves = tablebase.ranked_moves(&position).unwrap();
    assert_eq!(position.uci(moves[0].mv).to_string(), "h2h8");
    assert_eq!([moves[0].wdl, moves[1].wdl], [Wdl::Win, Wdl::CursedWin]);
}

#[test]
fn the_clock_counts_and_a_rounded_distance_settles_no_close_call() {
    let tablebase = Tablebase::open(TABLES).unwrap();
    let ruling =
        |side, clock| tablebase.ruling(&at(&format!("{QUEEN} {side} - - {clock} 90"))).unwrap();
    assert_eq!(
        [88, 89, 90].map(|clock| ruling('w', clock)),
        [Some(Wdl::Win), None, Some(Wdl::CursedWin)]
    );
    assert_eq!(
        [87, 88, 89].map(|clock| ruling('b', clock)),
        [Some(Wdl::Loss), None, Some(Wdl::BlessedLoss)]
    );
    assert_eq!(tablebase.ruling(&at("k7/1Q6/1K6/8/8/8/8/8 b - - 100 90")), Ok(Some(Wdl::Loss)));
}

#[test]
fn what_is_lacking_is_named() {
    let tablebase = Tablebase::open(TABLES).unwrap();
    let missing = Error::Missing("KRvK.rtbw".into());
    assert_eq!(tablebase.wdl(&at("kr6/8/8/8/4K3/8/8/8 b - - 0 1")), Err(missing));
    assert_eq!(tablebase.wdl(&at("4k3/8/8/8/8/8/8/4K2R w K - 0 1")), Err(Error::Beyond));
    assert_eq!(tablebase.wdl(&Position::START), Err(Error::Beyond));
    assert!(matches!(probe_changed("notes.txt", QUEEN, |_| {}), Err(Error::NoTables(_))));
    assert!(matches!(Tablebase::open("no-such-folder"), Err(Error::Unreadable(..))));
}

#[test]
fn any_damage_is_an_error() {
    let is_damage = |probed| matches!(probed, Err(Error::Damaged(..)));
    assert_eq!(probe_changed("KQvK.rtbw", QUEEN, |_| {}), Ok(Wdl::Win));
    for at in 0..80 {
        assert!(is_damage(probe_changed("KQvK.rtbw", QUEEN, |bytes| bytes[at] ^= 4)), "{at}");
        assert!(is_damage(probe_changed("KQvK.rtbw", QUEEN, |bytes| bytes.truncate(at))), "{at}");
    }
    assert!(is_damage(probe_changed("KRvK.rtbw", &QUEEN.replace('Q', "R"), |_| {})));
}
