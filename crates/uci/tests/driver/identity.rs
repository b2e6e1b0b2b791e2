use std::fs;
use std::path::Path;

use plyforge_uci::{Change, Engine, ErrorKind, Launch};
use tempfile::TempDir;

use crate::failure;

const ENGINE: &str = "while read -r line; do case $line in
    uci) printf 'option name %s type string\\n' EvalFile 'Debug Log File' Memory; echo uciok;;
    'setoption name Memory'*) exec 3>> memory;;
    isready) echo readyok;;
esac; done";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("engine.sh", ENGINE)].iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The launch, held to what it starts now.
fn known(launch: Launch) -> Launch {
    let launch = launch.clone().identity(Engine::start(&launch).unwrap().identity());
    Engine::start(&launch).expect("nothing has changed");
    launch
}

fn change(launch: &Launch) -> Change {
    match failure(launch).kind() {
        ErrorKind::Changed(change) => change.clone(),
        other => panic!("{other}"),
    }
}

fn edit(path: &Path) {
    fs::write(path, fs::read_to_string(path).unwrap() + "\n# more").unwrap();
}

#[test]
fn files_in_arguments_and_options_are_part_of_an_engine() {
    for file in ["engine.sh", "weights", "net.nnue"] {
        let folder = folder(&[("weights", "1"), ("net.nnue", "2")]);
        let launch = Launch::new("sh").args(["engine.sh", "--weights=weights"]).dir(folder.path());
        let (launch, path) =
            (known(launch.option("EvalFile", "net.nnue")), folder.path().join(file));
        edit(&path);
        assert_eq!(change(&launch), Change::Edited(path.clone()));
        fs::remove_file(&path).unwrap();
        assert_eq!(change(&launch), Change::Gone(path));
    }
}

#[test]
fn a_log_is_no_part_of_an_engine() {
    let folder = folder(&[("trace", "1"), ("run.log", "2")]);
    let launch = Launch::new("sh").args(["engine.sh", "run.log"]).dir(folder.path());
    let launch = known(launch.option("Debug Log File", "trace"));
    ["trace", "run.log"].iter().for_each(|file| edit(&folder.path().join(file)));
    Engine::start(&launch).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_it_writes_is_no_part_of_an_engine() {
    let folder = folder(&[("memory", "1")]);
    let launch = Launch::new("sh").args(["engine.sh"]).dir(folder.path());
    let launch = known(launch.option("Memory", "memory"));
    edit(&folder.path().join("memory"));
    Engine::start(&launch).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_wrapper_hides_nothing() {
    let folder = folder(&[("wrapper.sh", "sh current"), ("other.sh", &format!("{ENGINE} # 2"))]);
    let path = |name: &str| folder.path().canonicalize().unwrap().join(name);
    std::os::unix::fs::symlink("engine.sh", path("current")).unwrap();
    let launch = known(Launch::new("sh").args(["wrapper.sh"]).dir(folder.path()));

    fs::remove_file(path("current")).unwrap();
    std::os::unix::fs::symlink("other.sh", path("current")).unwrap();
    assert_eq!(change(&launch), Change::Replaced(path("engine.sh"), path("other.sh")));
    edit(&path("engine.sh"));
    assert_eq!(change(&launch), Change::Edited(path("engine.sh")));
}
