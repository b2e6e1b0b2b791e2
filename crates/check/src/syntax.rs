//! Strict readers of an engine's lines. Those of `uci` forgive all that they can.

use std::collections::HashSet;

use plyforge_movegen::UciMove;

const COUNTS: [&str; 11] = [
    "depth",
    "seldepth",
    "time",
    "nodes",
    "multipv",
    "currmovenumber",
    "hashfull",
    "nps",
    "tbhits",
    "sbhits",
    "cpuload",
];
const REPLIES: [&str; 3] = ["readyok", "bestmove", "info "];

/// The reply that begins in the middle of an `info` line, as when two threads print at once.
pub(crate) fn intruder(line: &str) -> Option<&str> {
    let fields = line.strip_prefix("info")?;
    let before_text = fields.split(" string").next()?;
    let start = REPLIES.iter().filter_map(|reply| before_text.find(reply)).min()?;
    Some(&fields[start..])
}

/// What is wrong with a line that claims to be a reply. Other lines mean nothing to a GUI.
pub(crate) fn reply_defect(line: &str) -> Option<String> {
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    match words[..] {
        ["info", ..] => info_defect(&words[1..]),
        ["bestmove", _] | ["bestmove", _, "ponder", _] => None,
        ["bestmove", ..] => {
            Some("`bestmove` takes a move, and perhaps `ponder` with another".into())
        }
        ["copyprotection" | "registration", "checking" | "ok" | "error"] => None,
        [word @ ("copyprotection" | "registration"), ..] => {
            Some(format!("`{word}` takes `checking`, `ok` or `error`"))
        }
        [word, ..] if word.starts_with("readyok") && line != "readyok" => {
            Some("`readyok` must stand alone on its line".into())
        }
        _ => None,
    }
}

fn info_defect(words: &[&str]) -> Option<String> {
    let fields = words.split(|&word| word == "string").next()?;
    fields.iter().enumerate().find_map(|(at, &word)| {
        let value = fields.get(at + 1).copied().unwrap_or_default();
        let (holds, wanted) = match word {
            "score" => {
                (matches!(value, "cp" | "mate" | "lowerbound" | "upperbound"), "`cp` or `mate`")
            }
            "cp" | "mate" => (value.parse::<i32>().is_ok(), "a whole number"),
            "currmove" => (value.parse::<UciMove>().is_ok(), "a move"),
            "hashfull" => (value.parse().is_ok_and(|full: u32| full <= 1000), "0 to 1000"),
            _ if COUNTS.contains(&word) => (value.parse::<u64>().is_ok(), "a count"),
            _ => return None,
        };
        (!holds).then(|| format!("`{word}` must be followed by {wanted}"))
    })
}

/// The first `option` line of a greeting that is wrong, and why.
pub(crate) fn option_defect(greeting: &[String]) -> Option<(&str, &'static str)> {
    let mut names = HashSet::new();
    greeting.iter().find_map(|line| {
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        let ["option", words @ ..] = &words[..] else { return None };
        let (name, kind) = words.split_at(words.iter().take_while(|&&word| word != "type").count());
        let defect = match (name, kind) {
            (["name", _, ..], ["type", kind, values @ ..]) => {
                let is_new = names.insert(name.join(" ").to_lowercase());
                values_defect(kind, values).or((!is_new).then_some("its name is declared twice"))
            }
            _ => Some("it needs `name`, and then `type`"),
        };
        defect.map(|defect| (line.as_str(), defect))
    })
}

fn values_defect(kind: &str, words: &[&str]) -> Option<&'static str> {
    let after = |key| words.iter().skip_while(|&&word| word != key).nth(1).copied();
    let number = |key| after(key)?.parse::<i128>().ok();
    match kind {
        "button" => None,
        "string" => (!words.starts_with(&["default"])).then_some("a string needs `default`"),
        "check" => (!matches!(after("default"), Some("true" | "false")))
            .then_some("a check needs a `default` of `true` or `false`"),
        "spin" => match ["min", "default", "max"].map(number) {
            [Some(min), Some(default), Some(max)] => {
                (!(min..=max).contains(&default)).then_some("its default is outside its bounds")
            }
            _ => Some("a spin needs whole numbers for `default`, `min` and `max`"),
        },
        "combo" => {
            let mut parts = words.split(|&word| word == "var").map(|part| part.join(" "));
            let first = parts.next().unwrap_or_default();
            let default = first.strip_prefix("default ").unwrap_or_default();
            (!parts.any(|choice| choice.eq_ignore_ascii_case(default)))
                .then_some("a combo needs a `default` that is one of its `var`s")
        }
        _ => Some("the types are check, spin, combo, button and string"),
    }
}

/// The key on a line such as `Key: 8F8F01D4562F59FB`. Keys of pawns or material are passed over.
pub(crate) fn key(line: &str) -> Option<String> {
    let line = line.to_ascii_lowercase();
    let words: Vec<_> = line.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| {
        let digits = word.trim_start_matches("0x");
        digits.len() >= 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    let (label, rest) = words.split_at(words.iter().position(|word| is_number(word))?);
    let has =
        |names: &[&str]| label.iter().any(|word| names.iter().any(|name| word.contains(name)));
    let is_key =
        words.len() == 1 || has(&["key", "hash", "zobrist"]) && !has(&["pawn", "material"]);
    is_key.then(|| rest[0].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_read_strictly() {
        for line in [
            "info depth 5 score cp -3 upperbound wdl 1 998 1 hashfull 1000 pv e2e4",
            "info string depth is not a number, and readyok is a word",
            "bestmove (none)",
            "Banner by Someone, time flies",
        ] {
            assert_eq!((reply_defect(line), intruder(line)), (None, None), "{line}");
        }
        for line in [
            "info time 0.5",
            "info nps -9223372036854775808",
            "info score 15",
            "info score cp 1.5",
            "info hashfull 1001",
            "info depth",
            "bestmove e2e4 ponder",
            "readyokinfo depth 1",
            "registration later",
        ] {
            assert!(reply_defect(line).is_some(), "{line}");
        }
        assert_eq!(intruder("info depth 1readyok"), Some("readyok"));
    }

    #[test]
    fn options_are_read_strictly() {
        let is_sound = |text: &str| {
            let lines = text.lines().map(|line| format!("option {line}"));
            option_defect(&lines.collect::<Vec<_>>()).is_none()
        };
        assert!(is_sound("name Book File type string default\nname Clear Hash type button"));
        assert!(is_sound("name Style type combo default Very Solid var Risky var Very Solid"));
        for text in [
            "name Hash type spin default 0 min 1 max 8",
            "name Hash type spin default 1",
            "name Ponder type check default 0",
            "name Style type combo default Wild var Solid",
            "name Book type file default a",
            "Hash type button",
            "name A type button\nname a type button",
        ] {
            assert!(!is_sound(text), "{text}");
        }
    }

    #[test]
    fn a_key_is_told_by_its_label() {
        for line in ["Key: 8F8F01D4", "  Hash key = 8f8f01d4, pawn key = 12345678", "8f8f01d4"] {
            assert_eq!(key(line).as_deref(), Some("8f8f01d4"), "{line}");
        }
        for line in ["Pawn key: 8f8f01d4", "Nodes: 12345678", "Unknown command: key"] {
            assert_eq!(key(line), None, "{line}");
        }
    }
}
