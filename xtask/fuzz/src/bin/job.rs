//! A job's folder: the manifest, the units and a result, parted by lines of `=`.
//!
//! Each is tried bare, and with the right checksums, so that what lies behind them is reached.
#![no_main]

use std::fs;
use std::path::Path;

use fuzz::{accepted, show};
use plyforge_jobs::perft::Perft;
use plyforge_jobs::suite::Suites;
use plyforge_jobs::{Folder, Job, Work};
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [manifest, units, result] = text.split("\n=\n").collect::<Vec<_>>()[..] else { return };
    let units = format!("{units}\n");
    let manifest = manifest.replace("UNITS", &sha256(&units));
    let result = result.replace("JOB", &sha256(&manifest));

    let folder = tempfile::tempdir().unwrap();
    let write = |name, contents: &str| fs::write(folder.path().join(name), contents).unwrap();
    fs::create_dir(folder.path().join("results")).unwrap();
    write("job.json", &seal(&manifest));
    write("units.jsonl", &units);
    write("results/sealed.json", &seal(&result));
    write("results/bare.json", &result);

    inspect::<Perft>(folder.path(), |perft, sums| {
        accepted(perft.root());
        accepted(perft.divide(sums));
    });
    inspect::<Suites>(folder.path(), |work, replies| {
        let suites = accepted(work.suites()).unwrap_or_default();
        accepted(work.judge(&suites, replies));
    });
});

fn inspect<W: Work>(path: &Path, judge: impl Fn(&W, &W::Total)) -> Option<()> {
    let job = accepted(Job::<W>::open(Folder::new(path).unwrap()))?;
    let ledger = accepted(job.ledger())?;
    ledger.rejected().iter().for_each(show);
    ledger.time();
    ledger.standing();
    ledger.attachments().filter_map(accepted).for_each(show);
    ledger.total().map(|total| judge(job.work(), total))
}

fn seal(content: &str) -> String {
    format!("{{\"version\":1,\"sha256\":\"{}\",\"content\":{content}}}\n", sha256(content))
}

fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
