//! Matches between git revisions.

use assert_cmd::Command;

use crate::speed::Repository;
use crate::support::{PLYFORGE, example, run};

#[test]
fn a_commit_is_built_tested_and_summed_up_for_its_message() {
    let (repository, cache) = (Repository::new(), tempfile::tempdir().unwrap());
    for (style, nodes) in [("random", 11), ("greedy", 22)] {
        let bench = format!("[ \"$1\" = bench ] && echo {nodes} nodes 1000 nps && exit");
        repository.write(
            "source",
            &format!("#!/bin/sh\n{bench}\nexec '{}' style={style}\n", example("puppet")),
        );
        repository.commit(style);
    }
    let play = |revisions: [&str; 2], flags: &str| {
        let mut command = Command::new(PLYFORGE);
        command
            .current_dir(repository.path())
            .env("XDG_CACHE_HOME", cache.path())
            .env("HOME", cache.path());
        command.arg("match").args(revisions).args([
            "--build",
            "install source engine",
            "--binary=engine",
        ]);
        run(command
            .args("--nodes 1 --seed 1 -sprt elo0=0 elo1=200".split(' '))
            .args(flags.split(' ')))
    };
    let ran = play(["HEAD~1", "main"], "--markdown result.md").exits(0).complains("likely to need");
    let markdown = std::fs::read_to_string(repository.path().join("result.md")).unwrap();
    insta::assert_snapshot!(markdown);
    assert!(ran.stdout.ends_with(markdown.split("```\n").nth(1).unwrap()), "{}", ran.stdout);
    assert!(ran.stdout.ends_with("\nBench: 22\n") && !ran.stdout.contains("\n\n"));

    play(["HEAD~1", "main"], "--resume").exits(0).complains("resuming after");
    play(["main", "."], "-rounds 1").exits(0).prints("Results of working-tree vs main");
    play(["main", "nowhere"], "-rounds 1").exits(2).complains("nowhere");
    play(["HEAD~1", "main"], "--markdown source").exits(2).complains("would write over source");
}
