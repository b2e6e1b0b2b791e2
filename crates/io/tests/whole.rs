//! Files change whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use plyforge_io::{Draft, check_replaceable, read, replace};

#[test]
fn a_file_changes_only_when_all_of_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, ordinary) = (folder.path().join("report"), folder.path().join("ordinary"));
    let count = || folder.path().read_dir().unwrap().count();
    check_replaceable(&path).unwrap();
    assert_eq!(count(), 0);

    replace(&path, |file| write!(file, "a long first text")).unwrap();
    replace(&path, |file| write!(file, "second")).unwrap();
    let half = |file: &mut dyn Write| write!(file, "th").and(Err(io::Error::other("disk full")));
    replace(&path, half).unwrap_err();
    assert_eq!((fs::read_to_string(&path).unwrap(), count()), ("second".into(), 1));

    fs::write(&ordinary, "").unwrap();
    let permissions = |path: &Path| path.metadata().unwrap().permissions();
    assert_eq!(permissions(&path), permissions(&ordinary));
}

#[test]
fn an_unwritable_path_fails_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", "missing/report", "missing/"] {
        assert!(check_replaceable(&folder.path().join(name)).is_err(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("reports")).unwrap();
    for (link, target) in [("latest", "reports/today"), ("reports/today", "1"), ("ring", "ring")] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    for text in ["where no file was", "over the first"] {
        replace(&at("latest"), |file| write!(file, "{text}")).unwrap();
        assert_eq!(fs::read_to_string(at("reports/1")).unwrap(), text);
        assert!(at("latest").is_symlink() && at("reports/today").is_symlink());
    }
    assert!(check_replaceable(&at("ring")).unwrap_err().to_string().contains("circle"));
}

#[test]
fn adding_never_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    let [first, second] = ["first", "second"].map(|text| {
        let draft = Draft::of(&path).unwrap();
        write!(draft.file(), "{text}").unwrap();
        draft
    });
    first.add().unwrap();
    assert_eq!(second.add().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&path).unwrap(), "first");
}

#[test]
fn only_a_regular_file_within_the_limit_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large");
    fs::write(&path, vec![7; (1 << 20) + 1]).unwrap();
    assert_eq!(read(&path, 2 << 20).unwrap().len(), (1 << 20) + 1);
    let refusal = |path: &Path| read(path, 1 << 20).unwrap_err().to_string();
    assert_eq!(refusal(&path), "it is above the limit of 1 MiB");
    assert_eq!(read(&path, 500).unwrap_err().to_string(), "it is above the limit of 500 bytes");
    assert_eq!(refusal(folder.path()), "it is not a regular file");
}
