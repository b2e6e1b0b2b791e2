//! What may be written, and what may not.

use std::fs;
use std::path::Path;

use plyforge_io::{ClaimError, Claims, FileKind};

const REPORT: FileKind = FileKind::new("a report", |head| head.starts_with("Report"));

#[test]
fn only_an_empty_file_or_one_of_its_kind_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for (text, may) in [("", true), ("\u{feff}\r\nReport 1", true), ("Notes", false)] {
        fs::write(&path, text).unwrap();
        assert_eq!(Claims::new().output("--out", &path, REPORT).is_ok(), may, "{text}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn an_input_is_no_output_by_any_name_or_in_either_order() {
    let folder = tempfile::tempdir().unwrap();
    let [input, twin] = ["input", "twin"].map(|name| folder.path().join(name));
    fs::write(&input, "Report").unwrap();
    fs::hard_link(&input, &twin).unwrap();

    let mut claims = Claims::new();
    claims.input(&input).unwrap();
    assert!(matches!(claims.output("--out", &twin, REPORT), Err(ClaimError::InUse { .. })));
    let mut claims = Claims::new();
    claims.output("--out", &twin, REPORT).unwrap();
    assert!(matches!(claims.engine(&input), Err(ClaimError::InUse { .. })));
}

#[test]
fn two_outputs_share_no_file_though_it_is_not_there_yet() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let mut claims = Claims::new();
    claims.output("--one", &folder.path().join("new"), REPORT).unwrap();
    let again = claims.output("--other", &folder.path().join("sub/../new"), REPORT);
    assert!(matches!(again, Err(ClaimError::Shared { .. })));
    for flag in ["--one", "--other"] {
        claims.output(flag, Path::new("-"), REPORT).unwrap();
    }
}
