//! The GitHub Action: linted, and its steps run on a repository of our own with a stand-in for `gh`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;

use super::Context;
use super::stand_ins::{quoted, write_script};
use crate::process::{Run, program};
use crate::product::root;
use crate::trials::git;

/// Serves the release, notes each comment, and lists one once there has been one.
const GH: &str = r#"case "$*" in
"release download v9.9.9 --repo a/plyforge --pattern "*) cp "${0%/*}"/$7 . ;;
*--jq*) [ ! -s "$0.calls" ] || echo 7 ;;
*) echo "$*" >> "$0.calls" ;;
esac"#;

const RELEASE: &str = "plyforge-9.9.9-x86_64-unknown-linux-gnu";

#[derive(Debug, Deserialize)]
struct Action {
    inputs: BTreeMap<String, Input>,
    runs: Runs,
}

#[derive(Debug, Deserialize)]
struct Input {
    default: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Runs {
    steps: Vec<Step>,
}

#[derive(Debug, Deserialize)]
struct Step {
    /// The others are GitHub's caches.
    run: Option<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

pub(super) fn run(context: &Context) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (project, runner) = (folder.path().join("project"), folder.path().join("runner"));
    fs::create_dir_all(project.join("src"))?;
    git(&project, &["init", "--quiet"])?;
    lint(context, &project)?;

    fs::create_dir_all(runner.join(RELEASE))?;
    fs::copy(context.product.cli(), runner.join(RELEASE).join("plyforge"))?;
    let archive = format!("{RELEASE}.tar.gz");
    Command::new("tar").current_dir(&runner).args(["-czf", &archive, RELEASE]).run()?;
    let checksum = runner.join(format!("{archive}.sha256"));
    fs::write(&checksum, format!("{}  {archive}\n", "0".repeat(64)))?;
    write_script(&runner.join("gh"), GH)?;
    let is_refused = !job(&project, &runner)?.0 && !runner.join("plyforge/bin/plyforge").exists();
    ensure!(is_refused, "an archive with the wrong checksum is installed");
    fs::write(checksum, format!("{}  {archive}\n", plyforge_uci::sha256(&runner.join(&archive))?))?;

    let engine = format!("exec {}", quoted(&context.product.engine()));
    let commit = |script: &str| {
        write_script(&project.join("src/script"), script)?;
        git(&project, &["add", "src/script"])?;
        git(&project, &["commit", "--allow-empty", "--message", "Change the engine"])
    };
    commit(&engine)?;
    commit(&engine)?;
    let (passed, summary) = job(&project, &runner)?;
    ensure!(passed && summary.matches("\n### ").count() == 2, "a sound change gives:\n{summary}");
    commit(&format!("{engine} | sed -u 's/^bestmove .*/bestmove a1a1/'"))?;
    let (passed, summary) = job(&project, &runner)?;
    ensure!(!passed && summary.contains("an illegal move"), "an illegal move gives:\n{summary}");

    let calls = fs::read_to_string(runner.join("gh.calls"))?;
    let wanted = ["POST repos/a/b/issues/5/comments ", "PATCH repos/a/b/issues/comments/7 "];
    let as_wanted = calls.lines().zip(wanted).filter(|(call, wanted)| call.contains(wanted));
    ensure!(as_wanted.count() == 2 && calls.lines().count() == 2, "gh was called so:\n{calls}");
    println!(
        "the action installs a release, passes one change, fails another, and keeps one comment"
    );
    Ok(())
}

/// Our own workflows too. actionlint reads an action through a workflow that uses it: here, the one in docs/ci.md.
fn lint(context: &Context, project: &Path) -> Result<()> {
    let of_ci = Some(context.product.target.join("conda/bin/actionlint")).filter(|it| it.exists());
    let actionlint = of_ci.or_else(|| program("actionlint", "actionlint").ok());
    let actionlint = actionlint.context("actionlint is not installed: conda-forge has it")?;
    let page = fs::read_to_string(root().join("docs/ci.md"))?;
    let workflow = page.split("```yaml\n").nth(1).and_then(|rest| rest.split("```").next());
    let workflow = workflow.context("docs/ci.md has no workflow")?;
    fs::create_dir_all(project.join(".github/workflows"))?;
    let workflow = workflow.replace("OWNER/plyforge@REF", "./");
    fs::write(project.join(".github/workflows/speed.yml"), workflow)?;
    fs::copy(root().join("action.yml"), project.join("action.yml"))?;
    Command::new(&actionlint).current_dir(project).text()?;
    let ours = ["release", "test"].map(|name| format!(".github/workflows/{name}.yml"));
    Command::new(actionlint).current_dir(root()).args(ours).text().map(drop)
}

/// Runs the steps as GitHub would. Gives whether they all passed, and the summary.
fn job(project: &Path, runner: &Path) -> Result<(bool, String)> {
    let action: Action = serde_yaml::from_str(&fs::read_to_string(root().join("action.yml"))?)?;
    let given = BTreeMap::from([
        ("inputs.build", "install script engine"),
        ("inputs.binary", "engine"),
        ("inputs.build-dir", "src"),
        ("inputs.compare-flags", "--depth 3\n--no-perft --max-slowdown 80 --time 15s"),
        ("inputs.check-flags", "--only legality --time 1s"),
        ("github.token", "none"),
        ("github.action_repository", "a/plyforge"),
        ("github.action_ref", "v9.9.9"),
        ("github.event.pull_request.number", "5"),
    ]);
    let evaluate = |expression: &str| {
        let name = expression.trim_matches(['$', '{', '}', ' ']);
        let default = || action.inputs.get(name.strip_prefix("inputs.")?)?.default.as_deref();
        given.get(name).copied().or_else(default).with_context(|| format!("{name} has no value"))
    };
    let summary = runner.join("summary");
    fs::write(&summary, "")?;
    for Step { run, env } in &action.runs.steps {
        let Some(script) = run else { continue };
        let mut bash = Command::new(program("bash", "bash")?);
        bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).current_dir(project);
        for (name, expression) in env {
            bash.env(name, evaluate(expression)?);
        }
        bash.env("PATH", format!("{}:{}", runner.display(), env::var("PATH")?));
        bash.envs([("GITHUB_REPOSITORY", "a/b"), ("GITHUB_JOB", "judge")]);
        bash.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
        bash.env("GITHUB_ACTION_PATH", root()).env("GITHUB_OUTPUT", runner.join("outputs"));
        bash.env("RUNNER_TEMP", runner).env("GITHUB_STEP_SUMMARY", &summary);
        if !bash.exits_with(&[0, 1])?.status.success() {
            return Ok((false, fs::read_to_string(summary)?));
        }
    }
    Ok((true, fs::read_to_string(summary)?))
}
