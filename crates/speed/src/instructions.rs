//! Counting a search's instructions with valgrind's callgrind.
//!
//! The engine runs twice, once with its searches and once with all else, and the difference is
//! taken function by function. Printing a time or waking a thread costs a little more in one run
//! than in the next, so printing and functions as cold as those are left out, and the rest
//! repeats.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use plyforge_uci::ErrorKind;

use crate::runner::{Runner, Session, Task};
use crate::{Error, Tool};

/// How many times as slowly an engine may run under callgrind.
const SLOWDOWN: u32 = 100;

/// Parts of the names of the functions with which C, C++ and Rust print.
const PRINTERS: [&str; 7] =
    ["printf", "_IO_", "ostream", "streambuf", "num_put", "::fmt::", "std::io::"];

/// No other function spends more than this on a line that the engine prints.
const INSTRUCTIONS_A_LINE: u64 = 2000;

/// A function with one part in this many of the total is counted, however much was printed.
const NEVER_COLD: u64 = 200;

/// The instructions of each function, apart for each of its callers.
type Costs = HashMap<String, u64>;

impl Runner {
    /// The instructions that the searches take, without start-up and `ucinewgame`. It calls
    /// `on_done` after each search.
    pub fn instructions(&self, tasks: &[Task], mut on_done: impl FnMut()) -> Result<u64, Error> {
        let mut lines = 0;
        let busy = self.costs(|session| {
            tasks.iter().try_for_each(|task| {
                session.prepare(task)?;
                session.go(task, |_| lines += 1).map(|_| on_done())
            })
        })?;
        let idle = self.costs(|session| tasks.iter().try_for_each(|task| session.prepare(task)))?;
        Ok(hot_difference(&busy, &idle, lines))
    }

    fn costs(
        &self,
        script: impl FnOnce(&mut Session) -> Result<(), Error>,
    ) -> Result<Costs, Error> {
        let folder = tempfile::tempdir().map_err(Error::Scratch)?;
        let out_file = format!("--callgrind-out-file={}/%p", folder.path().display());
        let args = [
            "--tool=callgrind",
            "--quiet",
            "--vgdb=no",
            "--trace-children=yes",
            "--separate-callers=1",
            "--compress-strings=no",
            &out_file,
        ];
        let patient = Self { timeout: self.timeout * SLOWDOWN, ..self.clone() };
        let runner = patient.under(Tool::Valgrind, &args)?;
        // What the trial run left is no part of the engine's count.
        for_each_file(folder.path(), |file| fs::remove_file(file))?;

        let ran = runner.start().and_then(|mut session| {
            script(&mut session)?;
            session.finish()
        });
        ran.map_err(|error| self.explain_crash(error))?;

        let mut costs = Costs::new();
        for_each_file(folder.path(), |file| {
            fs::read(file).map(|text| add_costs(&mut costs, &String::from_utf8_lossy(&text)))
        })?;
        if costs.is_empty() {
            return Err(Error::ToolFailed(Tool::Valgrind, "it wrote no counts".to_owned()));
        }
        Ok(costs)
    }

    fn explain_crash(&self, error: Error) -> Error {
        if let Some(ErrorKind::Exited(Some(status))) = error.engine_fault()
            && plyforge_system::is_illegal_instruction(*status)
        {
            return Error::UnknownInstruction(self.launch.to_string());
        }
        error
    }
}

fn for_each_file(
    folder: &Path,
    mut visit: impl FnMut(&Path) -> io::Result<()>,
) -> Result<(), Error> {
    let mut files = folder.read_dir().map_err(Error::Scratch)?;
    files.try_for_each(|file| visit(&file?.path())).map_err(Error::Scratch)
}

/// Adds each function's own cost in a callgrind file.
fn add_costs(costs: &mut Costs, text: &str) {
    let (mut function, mut lines) = ("", text.lines());
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("fn=") {
            function = name;
        } else if line.starts_with("calls=") {
            // The cost on the next line is the callee's.
            lines.next();
        } else if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first))
            && let Some(Ok(cost)) = line.split(' ').nth(1).map(str::parse::<u64>)
        {
            *costs.entry(function.to_owned()).or_default() += cost;
        }
    }
}

fn hot_difference(busy: &Costs, idle: &Costs, lines_printed: u64) -> u64 {
    let searching = busy.iter().filter(|(name, _)| !PRINTERS.iter().any(|it| name.contains(it)));
    let extra = searching.map(|(name, cost)| cost.saturating_sub(*idle.get(name).unwrap_or(&0)));
    let cold = (lines_printed * INSTRUCTIONS_A_LINE).min(extra.clone().sum::<u64>() / NEVER_COLD);
    extra.filter(|&cost| cost >= cold).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(text: &str) -> Costs {
        let mut costs = Costs::new();
        add_costs(&mut costs, text);
        costs
    }

    #[test]
    fn only_the_hot_work_of_the_search_is_counted() {
        let idle = costs("events: Ir\nfn=init'main\n10 900000000\nfn=search'go\n20 1000\n");
        for printing in [7000, 7031] {
            let busy = costs(&format!(
                "fn=init'main\n10 900000000\nfn=search'go\n20 5001000\ncfn=eval'search\n\
                 calls=9 40\n* 3000000\n+2 1000000\nfn=eval'search\n40 3000000\n\
                 fn=print'go\n50 {printing}\ntotals: 1\n"
            ));
            assert_eq!(hot_difference(&busy, &idle, 10), 9_000_000);
        }
    }
}
