//! Help, the version, completions and man pages.

use plyforge_movegen::Backend;

use crate::support::plyforge;

/// The commands that a help text lists.
fn commands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let entries =
        listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    entries
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect()
}

#[test]
fn every_command_has_an_example_and_a_man_page() {
    let help = plyforge(["--help"]).exits(0).prints("Example").stdout;
    assert!(commands(&help).len() > 10, "{help}");
    for command in commands(&help) {
        plyforge([command, "--help"]).exits(0).prints("Example");
        plyforge(["man", command]).exits(0).prints(&format!(".TH plyforge-{command} 1"));
    }
    plyforge(["man", "preft"]).exits(2).complains("no command");
}

#[test]
fn the_version_names_the_back_end() {
    plyforge(["--version"]).exits(0).prints(Backend::best().name());
}

#[test]
fn completions_know_the_flags() {
    plyforge(["completions", "bash"]).exits(0).prints("--max-slowdown");
}
