//! The batch script of one job array.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use crate::Error;

/// A script that runs `command` on the units of whichever task it is, with its log in `logs`.
pub(super) fn render(
    command: &[OsString],
    tasks: &[Range<usize>],
    logs: &Path,
) -> Result<Vec<u8>, Error> {
    let quoted = |words: &[OsString]| {
        shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
            .map_err(Error::work)
    };
    let mut script = b"#!/bin/sh\nexec >>".to_vec();
    script.extend(quoted(&[logs.into()])?);
    script.extend(b"/\"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log\" 2>&1\n");
    script.extend(b"case $SLURM_ARRAY_TASK_ID in\n");
    for (index, units) in tasks.iter().enumerate() {
        script.extend(format!("{index}) units={}-{} ;;\n", units.start, units.end - 1).bytes());
    }
    // Without `exec`, Slurm's warning of a pre-emption would end the shell and not the program.
    script.extend(b"esac\nexec ");
    script.extend(quoted(command)?);
    script.extend(b" \"$units\"\n");
    Ok(script)
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn every_word_reaches_the_command_as_text() {
        let words = ["a b", "it's", "\"$HOME\"", "`x`; *", "back\\slash", "two\nlines", "é!", ""];
        let command: Vec<_> = ["printf", "<%s>"].iter().chain(&words).map(OsString::from).collect();
        let logs = tempfile::TempDir::with_prefix(words.concat()).unwrap();
        let script = render(&command, &[0..4, 7..9], logs.path()).unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.envs([("SLURM_ARRAY_JOB_ID", "41"), ("SLURM_ARRAY_TASK_ID", "1")]);
        shell.args(["-c", &String::from_utf8(script).unwrap()]).status().unwrap();
        let logged = std::fs::read_to_string(logs.path().join("41_1.log")).unwrap();
        assert_eq!(logged, format!("<{}><7-8>", words.join("><")));
    }
}
