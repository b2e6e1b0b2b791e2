//! Running the user's build.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plyforge_system::MERGE_OUTPUT;
use plyforge_uci::{Launch, Process, printable};

use crate::{RevisionError, Worktree};

const LINES_SHOWN: usize = 30;
const LONGEST_BUILD: Duration = Duration::from_secs(24 * 60 * 60);

impl Worktree {
    /// Runs the program and arguments in `command`, and returns the whole path of `binary`.
    /// `on_line` sees what it prints. All that it started is killed once `should_stop` is true.
    pub fn build(
        &self,
        command: &[String],
        binary: &Path,
        should_stop: fn() -> bool,
        mut on_line: impl FnMut(&str),
    ) -> Result<PathBuf, RevisionError> {
        let mut words = MERGE_OUTPUT.iter().copied().chain(command.iter().map(String::as_str));
        let launch = Launch::new(words.next().unwrap_or_default()).args(words);
        let launch = launch.dir(self.folder()).stop_when(should_stop);

        let (deadline, mut last_lines) = (Instant::now() + LONGEST_BUILD, VecDeque::new());
        let ended = Process::spawn(&launch).and_then(|mut process| {
            let ended = process.read_to_end(deadline, usize::MAX, |line| {
                on_line(line);
                last_lines.push_back(printable(line));
                last_lines.drain(..last_lines.len().saturating_sub(LINES_SHOWN));
            });
            last_lines.extend(process.evidence().stderr);
            ended
        });
        let mut output: String = last_lines.iter().map(|line| format!("\n  | {line}")).collect();
        if !output.is_empty() {
            output.insert_str(0, "; its last output was:");
        }

        let built = self.folder().join(binary);
        if let Err(end) = ended {
            Err(RevisionError::Build { ending: end.kind().to_string(), output })
        } else if !built.is_file() {
            Err(RevisionError::NoBinary(binary.to_owned(), output))
        } else {
            Ok(built)
        }
    }
}
