//! The user's own options for `sbatch`, some of which would hide the tasks from the run.

use std::env;
use std::ffi::OsString;

use crate::Error;

const LOGS: &str = "the tasks keep their logs in the job's folder";

/// Each option that cannot be honoured: its long form, its short one, and the reason.
const REFUSED: [(&str, Option<&str>, &str); 9] = [
    ("--array", Some("-a"), "the run makes its own arrays; --max-tasks limits the tasks at once"),
    ("--job-name", Some("-J"), "the run finds its tasks by their name"),
    ("--output", Some("-o"), LOGS),
    ("--open-mode", None, LOGS),
    ("--chdir", Some("-D"), LOGS),
    ("--requeue", None, "the run submits a failed task again by itself, within --retries"),
    ("--wait", Some("-W"), "the run waits by itself"),
    ("--wrap", None, "the run has its own script"),
    ("--test-only", None, "nothing would be submitted"),
];

/// Refuses what cannot be honoured, and gives the cluster that is asked for, if one is.
pub(super) fn check(options: &[OsString]) -> Result<Option<String>, Error> {
    let words: Vec<_> = options.iter().map(|option| option.to_string_lossy()).collect();
    let mut cluster = env::var("SBATCH_CLUSTERS").ok();
    for (index, word) in words.iter().enumerate() {
        let mut refused = REFUSED.into_iter();
        if let Some((.., why)) =
            refused.find(|&(long, short, _)| value(word, long, short).is_some())
        {
            return Err(Error::SbatchOption(word.to_string(), why));
        }
        match value(word, "--clusters", Some("-M")) {
            Some("") => cluster = words.get(index + 1).map(ToString::to_string),
            Some(name) => cluster = Some(name.to_owned()),
            None => {}
        }
    }
    match cluster {
        Some(names) if names.contains(',') || names == "all" => {
            Err(Error::SbatchOption(format!("--clusters={names}"), "a run watches one cluster"))
        }
        cluster => Ok(cluster),
    }
}

/// What `word` holds beyond the option's name, if it is that option. Slurm takes abbreviations.
fn value<'a>(word: &'a str, long: &str, short: Option<&str>) -> Option<&'a str> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    let is_long = name.len() > "--a".len() && long.starts_with(name);
    if is_long { Some(value) } else { word.strip_prefix(short?) }
}
