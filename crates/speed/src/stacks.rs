//! The call stacks that `perf script` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

const UNKNOWN: &str = "[unknown]";

/// One function's part of a profile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The share of the time, from 0 to 1, in its own code.
    pub share: f64,
    /// The share in it and in all that it calls.
    pub total_share: f64,
}

/// How often each stack was seen.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    /// Outermost function first.
    stacks: BTreeMap<Vec<String>, u64>,
    /// For each binary, the samples that fell in code of it that has no name.
    nameless: BTreeMap<String, u64>,
}

impl Samples {
    /// Reads the samples whose time is `wanted`. Each is a time, and then a line for each frame.
    pub(crate) fn read(text: &str, wanted: impl Fn(f64) -> bool) -> Self {
        let mut samples = Self::default();
        for sample in text.split("\n\n") {
            let Some((time, frames)) = sample.split_once(':') else { continue };
            if time.trim().parse().is_ok_and(&wanted) {
                samples.add(&frames.lines().filter_map(frame).collect::<Vec<_>>());
            }
        }
        samples
    }

    pub(crate) fn count(&self) -> u64 {
        self.stacks.values().sum()
    }

    pub(crate) fn add_all(&mut self, more: Self) {
        for (stack, samples) in more.stacks {
            *self.stacks.entry(stack).or_default() += samples;
        }
    }

    /// The samples in each function's own code.
    pub(crate) fn own(&self) -> BTreeMap<String, u64> {
        let mut own = BTreeMap::new();
        for (stack, samples) in &self.stacks {
            stack.last().into_iter().for_each(|it| *own.entry(it.clone()).or_default() += samples);
        }
        own
    }

    /// The binary, if any, in whose nameless code most of the time went.
    pub(crate) fn stripped_binary(&self) -> Option<&str> {
        let found = self.nameless.iter().find(|&(_, &samples)| 2 * samples > self.count());
        found.map(|(binary, _)| binary.as_str())
    }

    pub(crate) fn functions(&self) -> Vec<Function> {
        let share = |samples| samples as f64 / self.count() as f64;
        let function = |(name, own)| {
            let within = self.stacks.iter().filter(|(stack, _)| stack.contains(&name));
            let total = within.map(|(_, samples)| samples).sum();
            Function { name, share: share(own), total_share: share(total) }
        };
        let mut functions: Vec<_> = self.own().into_iter().map(function).collect();
        functions.sort_by(|one, other| other.share.total_cmp(&one.share));
        functions
    }

    /// The stacks as a flame graph can show them. A search recurses deeper than perf copies the
    /// stack, so each one starts at its first recursive function, and names a function once.
    pub(crate) fn folded(&self) -> Vec<(Vec<String>, u64)> {
        let repeated = self.stacks.keys().flat_map(|stack| {
            (0..stack.len()).filter(|&at| stack[..at].contains(&stack[at])).map(|at| &stack[at])
        });
        let recursive: BTreeSet<_> = repeated.collect();
        let mut folded = BTreeMap::new();
        for (stack, samples) in &self.stacks {
            let root = stack.iter().position(|name| recursive.contains(name)).unwrap_or(0);
            *folded.entry(without_cycles(&stack[root..])).or_default() += samples;
        }
        folded.into_iter().collect()
    }

    /// Adds a sample, innermost frame first.
    fn add(&mut self, frames: &[(&str, &str)]) {
        let mut stack = Vec::new();
        for &(name, _) in frames.iter().skip(1).rev() {
            stack.extend((name != UNKNOWN).then(|| name.to_owned()));
        }
        stack.push(match frames.first() {
            None | Some((UNKNOWN, UNKNOWN)) => UNKNOWN.to_owned(),
            Some(&(UNKNOWN, binary)) => {
                *self.nameless.entry(binary.to_owned()).or_default() += 1;
                format!("[{}]", Path::new(binary).file_name().unwrap_or_default().display())
            }
            Some(&(name, _)) => name.to_owned(),
        });
        *self.stacks.entry(stack).or_default() += 1;
    }
}

/// The function and the binary of a line such as `4f2a search (/usr/bin/engine)`.
fn frame(line: &str) -> Option<(&str, &str)> {
    let (_address, rest) = line.trim().strip_suffix(')')?.split_once(' ')?;
    // Both a name and a path may hold a bracket, but a path starts with a slash.
    let bracket = rest.find(" (/").or_else(|| rest.rfind(" ("))?;
    Some((as_written(&rest[..bracket]), &rest[bracket + 2..]))
}

/// A name without what compilers add to it, which differs from one build to the next.
fn as_written(name: &str) -> &str {
    const SUFFIXES: [&str; 7] =
        [".cold", ".constprop.", ".isra.", ".llvm.", ".lto_priv.", ".part.", " [clone "];
    let name = &name[..SUFFIXES.iter().filter_map(|it| name.find(it)).min().unwrap_or(name.len())];
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|it| it.is_ascii_hexdigit());
    name.rsplit_once("::h").filter(|(_, end)| is_hash(end)).map_or(name, |(name, _)| name)
}

fn without_cycles(stack: &[String]) -> Vec<String> {
    let mut path = Vec::new();
    for name in stack {
        path.truncate(path.iter().position(|earlier| earlier == name).unwrap_or(path.len()));
        path.push(name.clone());
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(stacks: &[(u32, &str)]) -> Samples {
        let sample = |(time, stack): &(u32, &str)| {
            let frames = stack.split(' ').rev().map(|name| format!("\t 4f2a {name} (/a (b)/e)\n"));
            format!(" {time}.000001: \n{}\n", frames.collect::<String>())
        };
        Samples::read(&stacks.iter().map(sample).collect::<String>(), |time| time > 2.0)
    }

    #[test]
    fn time_is_shared_out_and_recursion_is_folded() {
        let samples = samples(&[
            (1, "main init"),
            (2, "main search search eval"),
            (3, "[unknown] search search search eval"),
            (4, "main search null search eval"),
            (5, "main search"),
        ]);
        let shares = samples.functions().into_iter().map(|it| (it.name, it.share, it.total_share));
        let expected = [("eval".to_owned(), 0.75, 0.75), ("search".to_owned(), 0.25, 1.0)];
        assert_eq!(shares.collect::<Vec<_>>(), expected);
        let folded = samples.folded().into_iter().map(|(stack, count)| (stack.join(" "), count));
        assert_eq!(folded.collect::<Vec<_>>(), [("search".into(), 1), ("search eval".into(), 3)]);
        assert_eq!(samples.stripped_binary(), None);
    }

    #[test]
    fn a_name_loses_only_what_the_compiler_added() {
        for (name, written) in [
            ("AlphaBeta.constprop.0.isra.0", "AlphaBeta"),
            ("Search::run(int) [clone .cold]", "Search::run(int)"),
            ("engine::search::h0123456789abcdef.llvm.77", "engine::search"),
            ("engine::history", "engine::history"),
            ("main.(*Board).partition", "main.(*Board).partition"),
        ] {
            assert_eq!(as_written(name), written);
        }
    }

    #[test]
    fn a_binary_without_names_is_stripped() {
        let samples = samples(&[(2, "[unknown]"), (3, "start [unknown]"), (4, "memset")]);
        assert_eq!(samples.stripped_binary(), Some("/a (b)/e"));
    }
}
