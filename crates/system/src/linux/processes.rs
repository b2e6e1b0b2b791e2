//! What `/proc` tells of a process group: an engine, and any wrapper around it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::{FileInUse, Usage, path_from};

/// The processes that are now in the group of `leader`.
#[expect(unsafe_code, reason = "rustix cannot hold the group of a kernel thread, which is zero")]
pub(super) fn group(leader: u32) -> impl Iterator<Item = Pid> {
    // SAFETY: the call touches no memory.
    numbered("/proc").filter(move |pid| unsafe { libc::getpgid(pid.as_raw_pid()) } as u32 == leader)
}

/// The processes or threads that a folder of `/proc` lists.
pub(super) fn numbered(folder: impl AsRef<Path>) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// The regular files that the group of `leader` runs, maps, holds open or has on a command line.
pub fn files_in_use(leader: u32) -> Vec<FileInUse> {
    let mut files = Vec::new();
    for process in group(leader) {
        let folder = PathBuf::from(format!("/proc/{}", process.as_raw_pid()));
        let program = executed(&folder);
        let others = mapped(&folder).into_iter().chain(open(&folder)).chain(arguments(&folder));
        // The link leads to what really runs, even if another file has taken its name.
        let others =
            others.filter(|(path, _)| program.as_ref().is_none_or(|run| run.path != *path));
        files.extend(others.map(|(path, usage)| FileInUse { content: path.clone(), path, usage }));
        files.extend(program);
    }
    files.sort();
    files.dedup();
    files.retain(|file| file.content.is_file());
    files
}

/// The bytes of memory that the group of `leader` has in use.
pub fn resident_memory(leader: u32) -> Option<u64> {
    let kib = |process: Pid| {
        let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_pid())).ok()?;
        status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    group(leader).filter_map(kib).reduce(|sum, kib| sum + kib).map(|kib| kib << 10)
}

fn executed(process: &Path) -> Option<FileInUse> {
    let content = process.join("exe");
    let path = content.read_link().ok()?;
    let path = path.to_str().and_then(|it| it.strip_suffix(" (deleted)")).map_or(&*path, Path::new);
    Some(FileInUse { path: path.to_owned(), content, usage: Usage::Executed })
}

fn mapped(process: &Path) -> Vec<(PathBuf, Usage)> {
    let maps = fs::read_to_string(process.join("maps")).unwrap_or_default();
    let file = |line: &str| {
        let rights = line.split(' ').nth(1)?;
        let is_written = rights.contains('w') && rights.contains('s');
        Some((line[line.find('/')?..].into(), usage(is_written)))
    };
    maps.lines().filter_map(file).collect()
}

fn open(process: &Path) -> Vec<(PathBuf, Usage)> {
    let links = fs::read_dir(process.join("fd")).into_iter().flatten().flatten();
    // A link's own permissions are those with which its file was opened.
    let file = |link: fs::DirEntry| {
        let is_written = link.metadata().ok()?.permissions().mode() & 0o200 != 0;
        Some((link.path().read_link().ok()?, usage(is_written)))
    };
    links.filter_map(file).collect()
}

/// An interpreter reads its script and closes it, so only the command line tells of it.
fn arguments(process: &Path) -> Vec<(PathBuf, Usage)> {
    let words = fs::read(process.join("cmdline")).unwrap_or_default();
    let paths = words.split(|&byte| byte == 0).skip(1).map(path_from);
    let files = paths.flat_map(|path| process.join("cwd").join(path).canonicalize());
    files.map(|path| (path, Usage::Read)).collect()
}

fn usage(is_written: bool) -> Usage {
    if is_written { Usage::Written } else { Usage::Read }
}
