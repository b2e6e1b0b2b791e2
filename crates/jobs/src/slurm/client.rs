//! Slurm's own programs: `sbatch`, `squeue`, `scancel` and `scontrol`.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use super::{Slurm, options, script};
use crate::folder::{Flush, write_new};
use crate::seal::{read_file, sha256};
use crate::{Error, Folder};

const LOG_LINES_SHOWN: usize = 5;

pub(super) struct Client<'a> {
    settings: &'a Slurm,
    /// For scripts and logs.
    folder: PathBuf,
    /// The name of all of the job's arrays, by which any run finds them.
    name: String,
    /// The cluster that every call goes to, unless it is the usual one.
    cluster: Option<String>,
}

/// One task of a job array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TaskId {
    pub(super) array: u64,
    pub(super) index: usize,
}

/// A line of the queue.
pub(super) struct Queued {
    pub(super) id: TaskId,
    pub(super) is_waiting: bool,
    reason: String,
}

impl<'a> Client<'a> {
    pub(super) fn new(folder: &Folder, job: &str, settings: &'a Slurm) -> Result<Self, Error> {
        let cluster = options::check(&settings.options)?;
        let path = env::var_os("PATH").unwrap_or_default();
        for program in ["sbatch", "squeue", "scancel", "scontrol"] {
            if !env::split_paths(&path).any(|folder| folder.join(program).is_file()) {
                return Err(Error::NoSlurm(program));
            }
        }
        // A copy of the folder is the same job, but its tasks are not ours to cancel.
        let place = folder.path().canonicalize().map_err(Error::reading(folder.path()))?;
        let place = sha256(place.as_os_str().as_encoded_bytes());
        Ok(Self {
            settings,
            cluster,
            folder: folder.slurm(),
            name: format!("plyforge-{job:.12}-{place:.6}"),
        })
    }

    /// The most tasks that one array may have.
    pub(super) fn max_array_size(&self) -> Result<usize, Error> {
        match array_limit(&self.call("scontrol", ["show", "config"])?) {
            0 => Err(failed("scontrol", "this cluster has job arrays turned off (MaxArraySize)")),
            limit => Ok(limit),
        }
    }

    /// Submits an array with a task for each range of units, and returns its number.
    pub(super) fn submit(&self, tasks: &[Range<usize>]) -> Result<u64, Error> {
        let text = script::render(&self.settings.command, tasks, &self.folder)?;
        let script = self.folder.join(format!("{:.12}.sh", sha256(&text)));
        let _ = fs::remove_file(&script);
        write_new(&script, &text, Flush::Later)?;

        // The last of two options wins, so the user may change the first of ours.
        let mut arguments = vec![format!("--cpus-per-task={}", self.settings.cpus).into()];
        arguments.extend(self.settings.options.iter().cloned());
        let ours = [
            "--parsable".to_owned(),
            // Slurm's own requeuing would have no bound.
            "--no-requeue".to_owned(),
            format!("--job-name={}", self.name),
            format!("--array=0-{}", tasks.len() - 1),
            "--open-mode=append".to_owned(),
            format!("--output={}", self.output_pattern()),
            "--chdir".to_owned(),
        ];
        arguments.extend(ours.map(OsString::from));
        arguments.extend([self.folder.clone(), script].map(OsString::from));

        let printed = self.call("sbatch", arguments)?;
        let array = printed.lines().find_map(|line| line.split(';').next()?.trim().parse().ok());
        array.ok_or_else(|| failed("sbatch", format!("it gave no job number: {}", printed.trim())))
    }

    /// The job's tasks that wait or run.
    pub(super) fn queue(&self) -> Result<Vec<Queued>, Error> {
        let format = "--format=%F %K %t %r";
        let arguments = ["--noheader", "--all", "--array", "--me", format, "--name", &self.name];
        Ok(self.call("squeue", arguments)?.lines().filter_map(Queued::parse).collect())
    }

    pub(super) fn cancel(&self) -> Result<(), Error> {
        let mut arrays: Vec<_> = self.queue()?.iter().map(|task| task.id.array).collect();
        arrays.sort_unstable();
        arrays.dedup();
        if !arrays.is_empty() {
            let numbers = arrays.iter().map(u64::to_string);
            self.call("scancel", ["--quiet".to_owned()].into_iter().chain(numbers))?;
        }
        Ok(())
    }

    /// Clears away the log of a task that did all of its units, unless it has something to say.
    pub(super) fn remove_log(&self, task: TaskId) {
        if self.log(task).metadata().is_ok_and(|log| log.len() == 0) {
            let _ = fs::remove_file(self.log(task));
        }
    }

    /// What a task's log has to say about its failure.
    pub(super) fn log_ending(&self, task: TaskId) -> String {
        let log = self.log(task);
        let text = String::from_utf8_lossy(&read_file(&log).unwrap_or_default()).into_owned();
        let lines: Vec<_> = text.lines().collect();
        match &lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..] {
            [] => format!("task {task} logged nothing: can the nodes see this folder?"),
            ending => format!("{} ends:\n  {}", log.display(), ending.join("\n  ")),
        }
    }

    /// Slurm adds to a task's log why it ended the task. But it reads a whole path as a pattern,
    /// so under a folder whose name it would misread, the log is the script's alone.
    fn output_pattern(&self) -> &'static str {
        let is_misread = self.folder.to_string_lossy().contains(['%', '\\']);
        if is_misread { "/dev/null" } else { "%A_%a.log" }
    }

    fn call(
        &self,
        program: &'static str,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<String, Error> {
        let mut command = Command::new(program);
        command.args(arguments.into_iter().map(Into::into)).stdin(Stdio::null());
        // The user's own filters would hide tasks, which would then be taken for failed.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_") || text == "SBATCH_WAIT"
            {
                command.env_remove(name);
            }
        }
        command.envs(self.cluster.iter().map(|cluster| ("SLURM_CLUSTERS", cluster)));
        let output = command.output().map_err(|error| failed(program, error.to_string()))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        // Such as `QOSMaxSubmitJobPerUserLimit` or `AssocGrpSubmitJobsLimit`.
        if ["MaxSubmit", "GrpSubmit"].iter().any(|limit| message.contains(limit)) {
            return Err(Error::QueueLimit(message));
        }
        Err(failed(program, if message.is_empty() { output.status.to_string() } else { message }))
    }

    fn log(&self, task: TaskId) -> PathBuf {
        self.folder.join(format!("{task}.log"))
    }
}

impl Queued {
    /// Why the task waits, if that may be for more than its turn.
    pub(super) fn hold(&self) -> Option<&str> {
        let ordinary = ["None", "Priority", "Resources", "BeginTime", "Prolog", "Cleaning"];
        Some(self.reason.as_str()).filter(|reason| self.is_waiting && !ordinary.contains(reason))
    }

    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim().splitn(4, ' ');
        let id =
            TaskId { array: fields.next()?.parse().ok()?, index: fields.next()?.parse().ok()? };
        let is_waiting = fields.next()? == "PD";
        Some(Self { id, is_waiting, reason: fields.next().unwrap_or("None").to_owned() })
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.array, self.index)
    }
}

/// The least of the limits on an array's size in the output of `scontrol show config`.
fn array_limit(config: &str) -> usize {
    let value = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split(|mark: char| !mark.is_ascii_digit()).next()?.parse().ok()
    };
    // An array as large as the whole queue would never be let in.
    let share_of_queue = value("MaxJobCount").map(|jobs: usize| jobs.div_ceil(2));
    let limits = [value("MaxArraySize").or(Some(1001)), value("max_array_tasks"), share_of_queue];
    limits.into_iter().flatten().min().unwrap_or(0)
}

fn failed(program: &'static str, message: impl Into<String>) -> Error {
    Error::Slurm { program, message: message.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_array_limit_is_the_least_that_the_cluster_states() {
        assert_eq!(array_limit(""), 1001);
        assert_eq!(array_limit("MaxArraySize    = 40001\nMaxJobCount     = 90000\n"), 40_001);
        assert_eq!(array_limit("MaxArraySize    = 40001\nMaxJobCount     = 500\n"), 250);
        assert_eq!(array_limit("SchedulerParameters = max_array_tasks=64,defer\n"), 64);
    }
}
