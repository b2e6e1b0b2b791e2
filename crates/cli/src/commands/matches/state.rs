//! Finding the file in which a match is saved, and resuming from it.

use std::path::{self, Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use plyforge_tournament::{Journal, Occupant, Plan, Saved};

use super::Request;
use crate::exit::{Blame, Failure};
use crate::report::output;

/// A match's earlier games, and the file that they came from.
#[derive(Debug)]
pub(super) struct Resumed {
    saved: Saved,
    path: PathBuf,
}

/// A match's files, open.
#[derive(Debug)]
pub(super) struct Store {
    pub(super) journal: Journal,
    /// Where it can be resumed from.
    pub(super) path: Option<PathBuf>,
}

const MAX_SAVED_BYTES: u64 = 256 << 20;

/// The match that a command line asks for, with any that it resumes.
pub(super) fn resolve(words: &[String]) -> Result<(Request, Option<Resumed>), Failure> {
    let resolve = || {
        let given = Request::read(words, Vec::new())?;
        let Some(path) = source(&given)? else { return Ok((given.complete()?, None)) };
        let context = || format!("cannot resume from {}", path.display());
        ensure!(Occupant::of(&path) != Occupant::Running, "{}: it is being played", context());
        let text = plyforge_io::read_text(&path, MAX_SAVED_BYTES)?;
        let saved = Saved::parse(&text).with_context(context)?;
        let (mut request, path) = match given.names_engines() {
            true => (given, path),
            false => recall(&saved, path, given)?,
        };
        request.fallback_seed = saved.header.seed;
        request.keep_dated_names(&saved.header.outputs);
        request.saving.path.get_or_insert_with(|| path.clone());
        let is_resumed = !request.saving.drops_games;
        Ok::<_, anyhow::Error>((request.complete()?, is_resumed.then_some(Resumed { saved, path })))
    };
    resolve().bad_input()
}

/// Refuses to add up games that were played under different conditions.
pub(super) fn check(resumed: &Resumed, plan: &Plan) -> Result<()> {
    for (aspect, now) in plan.fingerprint() {
        if let Some(then) =
            resumed.saved.header.fingerprint.get(&aspect).filter(|&then| *then != now)
        {
            bail!(
                "cannot resume from {}: the {aspect} have changed; restore them, or start a new \
                 match\n  saved: {then}\n  now:   {now}",
                resumed.path.display()
            );
        }
    }
    Ok(())
}

/// Opens the match's files, and gives the games that they hold already.
pub(super) fn open(
    request: &Request,
    plan: &Plan,
    resumed: Option<Resumed>,
) -> Result<(Store, Saved)> {
    let mut outputs = request.outputs().clone();
    let mut saved = Saved::default();
    if let Some(resumed) = resumed {
        saved = resumed.saved;
        for path in saved.mend(&outputs)? {
            let path = path.display();
            output::warn(format_args!("{path} is not as it was left, and may lack earlier games"));
        }
        // A match that has no games yet has not even emptied its files.
        outputs.iter_mut().flatten().for_each(|file| file.appends |= saved.games().len() > 0);
    }
    let mut journal = Journal::new(&outputs)?;
    let mut path = destination(request)?;
    if let Some(file) = &path {
        let header = &mut saved.header;
        (header.arguments, header.seed) = (request.words.clone(), request.seed());
        (header.directory, header.fingerprint) = (way_back(file)?, plan.fingerprint());
        header.outputs = outputs.map(|output| output.map(|output| output.path));
        match journal.keep(file, &saved) {
            Err(error) if request.saving.path.is_none() => {
                output::warn(format_args!("{error}, so this match cannot be resumed"));
                path = None;
            }
            kept => kept?,
        }
    }
    Ok((Store { journal, path }, saved))
}

/// The file to resume from, if there is one.
fn source(given: &Request) -> Result<Option<PathBuf>> {
    let saving = &given.saving;
    if saving.drops_all || !saving.resumes && saving.source.is_none() {
        return Ok(None);
    }
    let is_idle =
        |path: &PathBuf| matches!(Occupant::of(path), Occupant::Unfinished | Occupant::Finished);
    let named = saving.source.as_ref().or(saving.path.as_ref());
    let found = named.cloned().or_else(|| default_paths().find(is_idle));
    match found {
        Some(path) if path.exists() || !saving.resumes => Ok(Some(path)),
        // A script can then run one command line until the match is over.
        _ if given.names_engines() => {
            output::note("there is no saved match to resume, so a new one begins");
            Ok(None)
        }
        Some(path) => bail!("cannot resume from {}: there is no such file", path.display()),
        None => bail!("there is no saved match in this folder; name one with --resume FILE"),
    }
}

/// The saved command line with the new flags after it, in the folder where it first ran.
fn recall(saved: &Saved, mut path: PathBuf, given: Request) -> Result<(Request, PathBuf)> {
    let words = [saved.header.arguments.clone(), given.words].concat();
    let mut request = Request::read(&words, Vec::new())?;
    // How the result is printed, and where the match is saved, are for each run to say.
    (request.display.json, request.saving) = (given.display.json, given.saving);
    let folder = path::absolute(&path)?.with_file_name(&saved.header.directory);
    if folder.canonicalize().is_ok_and(|folder| Some(folder) != env::current_dir().ok()) {
        path = path::absolute(path)?;
        request.saving.path = request.saving.path.map(path::absolute).transpose()?;
        let html = given.display.html.map(path::absolute).transpose()?;
        request.display.html = html.or(request.display.html);
        env::set_current_dir(folder)?;
    }
    Ok((request, path))
}

/// Where to save. Nothing that someone may still need is written over.
fn destination(request: &Request) -> Result<Option<PathBuf>> {
    let saving = &request.saving;
    let is_free =
        |path: &PathBuf| !matches!(Occupant::of(path), Occupant::Running | Occupant::Other);
    let named = saving.path.as_ref().or(saving.source.as_ref().filter(|_| saving.resumes));
    let path = named.cloned().or_else(|| default_paths().find(is_free));
    let Some(path) = path.filter(|_| !saving.is_off) else { return Ok(None) };
    let is_new =
        !saving.resumes && saving.source.is_none() || saving.drops_games || saving.drops_all;
    match Occupant::of(&path) {
        Occupant::Running => bail!("another match is being saved in {}", path.display()),
        Occupant::Other if !path.is_file() => {
            bail!("cannot save to {}: not a file", path.display())
        }
        Occupant::Unfinished if is_new => {
            let older = path.with_extension("old.json");
            fs::rename(&path, &older).with_context(|| format!("cannot move {}", path.display()))?;
            let (path, older) = (path.display(), older.display());
            output::note(format_args!("the unfinished match in {path} is now in {older}"));
        }
        _ => {}
    }
    Ok(Some(path))
}

/// fastchess's name, then others for when that is taken.
fn default_paths() -> impl Iterator<Item = PathBuf> {
    let others = (2..=256).map(|number| format!("config-{number}.json").into());
    std::iter::once("config.json".into()).chain(others)
}

/// The current folder as seen from the file's: relative if it can be, so that both may be moved.
fn way_back(file: &Path) -> Result<PathBuf> {
    let here = env::current_dir()?;
    let steps = file.strip_prefix(&here).unwrap_or(file).components();
    let steps: Vec<_> = steps.filter(|&step| step != Component::CurDir).collect();
    if !steps.iter().all(|step| matches!(step, Component::Normal(_))) {
        return Ok(here);
    }
    Ok(steps.iter().skip(1).fold(".".into(), |way: PathBuf, _| way.join("..")))
}
