use crate::try_read;

#[track_caller]
fn refused(text: &str, parts: &[&str]) {
    let message = try_read(text).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    refused("FEN ;D1 20\n\nFEN ;D1 twenty", &["mine:3", "twenty"]);
    refused("start ;D1 20\nFEN ;D1 20", &["mine:1", "does not start a FEN"]);
    refused("FEN ;D1 20 ;E2 400", &["mine:1", "E2 400"]);
    refused("FEN ;D1 20 ;D1 21", &["two counts"]);
    refused("FEN ;D65 1", &["limit of 64"]);
    refused("FEN ;D7 3.2E+09", &["rounded"]);
    refused("FEN,20,400,8,902,197,281", &["group"]);
    refused("FEN,20,#DIV/0!,8902", &["mine:1", "#DIV/0!"]);
    refused("fen\td1\td2\nFEN\t20\t#N/A", &["mine:2", "#N/A"]);
    refused("fen,d1\nFEN,20\nTotal,20", &["mine:3", "the row holds no FEN"]);
    refused("4k3/8/8 w,5\nFEN,20", &["mine:1", "8 ranks"]);
    refused("8/8 w - -,5\nFEN,20", &["mine:1", "8 ranks"]);
    refused("name,fen,d1\nbare,8/8/8 w,5", &["mine:2", "8 ranks"]);
    refused("4k/K2 w\t5\t25\nFEN\t20", &["mine:1", "does not start a FEN"]);
    refused("FEN ;D1 20\nFEN", &["mine:2", "no count"]);
    refused("FEN ;D1 20\n8/8/8/8/8/8/8/7K w - - ;D1 3", &["mine:2", "king"]);
    refused("[\n{\"fen\": \"FEN\", \"depth\": 1}]", &["mine:2", "`nodes` is missing"]);
}

#[test]
fn a_suite_with_no_case_is_refused() {
    for text in ["", "# nothing yet\n", "[]", "version: 1\ncases: []"] {
        refused(text, &["no case"]);
    }
}

#[test]
fn yaml_is_held_to_its_keys_and_version() {
    let case = "version: 1\ncases:\n  - fen: FEN\n";
    refused(&format!("{case}    count: {{1: 20}}"), &["mine:4", "`count`"]);
    let breakdown = "    counts: {1: 20}\n    breakdown: {1: {capture: 0}}";
    refused(&format!("{case}{breakdown}"), &["mine:5", "captures"]);
    refused("version: 2\nnew_key: 1\ncases: []", &["version 2", "newer"]);
    refused("cases:\n  - fen: FEN", &["version: 1"]);
}

#[test]
fn yaml_past_its_limits_is_refused() {
    for before in ["cases: ", "cases:\n", "cases:\n- &a ", "name: it's\ncases: !list "] {
        refused(&format!("version: 1\n{before}{}", "[".repeat(100_000)), &["nest"]);
    }
    let (note, aliases) = ("x".repeat(1 << 20), "  - *case\n".repeat(20));
    refused(
        &format!("version: 1\ncases:\n  - &case {{fen: FEN, note: {note}}}\n{aliases}"),
        &["aliases"],
    );
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let samples = [
        include_str!("version-1.yaml"),
        "fen,d1\nFEN,20",
        "FEN ;id \"é\" ;D1 20",
        "epd FEN\nperft 1 20",
    ];
    let mut refusals = 0;
    for sample in samples.iter().cycle().take(2000) {
        let mut letters: Vec<_> = sample.replace("FEN", crate::START).chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..letters.len());
            letters[at] =
                rng.choice(['é', '\n', '\t', ';', ',', '"', '9', '[', '{', '#', ' ']).unwrap();
        }
        if let Err(message) = try_read(&String::from_iter(letters)) {
            assert!(message.starts_with("mine"), "{message}");
            refusals += 1;
        }
    }
    assert!(refusals > 1000);
}
