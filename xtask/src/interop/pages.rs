//! The HTML reports, in headless Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::Context;
use super::stand_ins::{faulty, quoted, write_script};
use crate::process::{Run, program};

const NAME: &str = "<script>alert(1)</script><img src=//example.invalid/x>";
const NAME_AS_TEXT: &str = "&lt;script&gt;alert(1)&lt;/script&gt;&lt;img";

pub(super) fn run(context: &Context) -> Result<()> {
    // Kept, so that the pages and their pictures can be looked at.
    let folder = context.product.target.join("pages");
    fs::create_dir_all(&folder)?;
    let renamed = |file: &str, engine: String| {
        write_script(
            &folder.join(file),
            &format!("{engine} | sed -u 's|^id name .*|id name {NAME}|'"),
        )
    };
    renamed("sound", quoted(&context.product.engine()))?;
    renamed("faulty", format!("{} uci king-shields-itself", quoted(&faulty(context)?)))?;

    fs::write(folder.join("blank.html"), "")?;
    let blank = open(&folder, "blank")?.picture_bytes;
    let (named, with_argument) = (format!("name={NAME}"), format!("./sound '{NAME}'"));
    let engines = ["-engine", "cmd=./sound", &named, "-engine", "cmd=./sound", "name=other"];
    let games = ["--nodes", "50", "-rounds", "20", "-openings", "format=generated"];
    for (command, arguments) in [
        ("verify", vec!["--engine", "./faulty", "--time", "2s"]),
        ("compare", vec!["./sound", &with_argument, "--depth", "4", "--time", "2s"]),
        ("match", [&engines[..], &games, &["-autosaveinterval", "0"]].concat()),
    ] {
        let mut plyforge = context.product.command([command]);
        plyforge.current_dir(&folder).args(arguments).args(["--html", &format!("{command}.html")]);
        plyforge.exits_with(if command == "compare" { &[0, 1, 3] } else { &[0, 1] })?;

        let Page { dom, console, picture_bytes } = open(&folder, command)?;
        ensure!(dom.contains("<h1") && picture_bytes > 3 * blank, "{command}: the page is empty");
        ensure!(dom.contains(NAME_AS_TEXT), "{command}: the engine's name is not shown");
        for element in ["<script", "<img", "<link", "<iframe", "@import"] {
            ensure!(!dom.contains(element), "{command}: the page has {element}");
        }
        // The page's own policy forbids every load, and the browser reports each that it refuses.
        ensure!(dom.contains("default-src 'none'"), "{command}: the page may load things");
        ensure!(console.is_empty(), "{command}: the browser complains: {console:?}");
        println!(
            "{} renders, loads nothing, and shows the name as text",
            folder.join(command).with_extension("html").display()
        );
    }
    Ok(())
}

struct Page {
    dom: String,
    console: Vec<String>,
    picture_bytes: u64,
}

fn open(folder: &Path, name: &str) -> Result<Page> {
    let (profile, picture) = (tempfile::tempdir()?, folder.join(format!("{name}.png")));
    let mut chromium = Command::new(program("chromium", "chromium")?);
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--enable-logging=stderr"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    if Command::new("id").arg("-u").text()?.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium.arg(format!("--screenshot={}", picture.display()));
    chromium.args(["--window-size=1000,1400", "--dump-dom"]);
    let printed = chromium.arg(folder.join(format!("{name}.html"))).exits_with(&[0])?;
    let log = String::from_utf8_lossy(&printed.stderr);
    Ok(Page {
        dom: String::from_utf8(printed.stdout)?,
        console: log.lines().filter(|line| line.contains(":CONSOLE")).map(str::to_owned).collect(),
        picture_bytes: fs::metadata(picture)?.len(),
    })
}
