//! The margins are one set to a process, so their test has a process to itself.

use std::io;

#[test]
fn margins_are_options_only_under_the_feature() {
    let replies = |commands: &str| {
        let (replies, output) = io::pipe().unwrap();
        let reader = std::thread::spawn(|| io::read_to_string(replies).unwrap());
        plyforge_engine::serve(commands.as_bytes(), output);
        reader.join().unwrap()
    };
    let nodes = |options: &str| {
        let bench = replies(&format!("{options}\nbench 4\n"));
        bench.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    };
    let is_declared = replies("uci\n").contains("rfp_per_ply type spin default 44 min 25 max 150");
    let has_effect = nodes("") != nodes("setoption name RFP_per_ply value 150");
    assert_eq!([is_declared, has_effect], [cfg!(feature = "tune"); 2]);
}
