//! A history for a terminal, in Markdown, and as a page with a chart.

use minijinja::{Value, context};
use plyforge_io::FileKind;
use plyforge_speed::{CommitSpeed, History, Span};
use serde::Serialize;

use crate::report::output::{bold, dim, safe};
use crate::report::speed::{self, Axis};
use crate::report::table::{Left, Table, counted, percent_change};
use crate::report::{html, markdown};

pub(super) const MARKDOWN: FileKind =
    FileKind::new("a report of `plyforge history`", |head| head.starts_with(TITLE));

const TITLE: &str = "### Speed by commit: ";

/// So many letters of a subject fit beside its figures in a terminal.
const SUBJECT_WIDTH: usize = 50;

/// All that people are told.
#[derive(Debug, Serialize)]
pub(super) struct Wording<'a> {
    headline: String,
    subject: String,
    setting: String,
    sections: Vec<Section>,
    #[serde(skip)]
    history: &'a History,
    #[serde(skip)]
    min_step: f64,
}

#[derive(Debug, Serialize)]
struct Section {
    title: &'static str,
    rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    commit: String,
    speed: String,
    subject: String,
    note: String,
}

impl<'a> Wording<'a> {
    pub(super) fn new(range: &str, history: &'a History, min_step: f64) -> Self {
        let History { drift, steps, undecided, commits, .. } = history;
        let found = match (steps.len(), undecided.len()) {
            (0, 0) => format!("no step of {} or more", speed::percent(min_step)),
            (steps, 0) => counted(steps, "step"),
            (steps, spans) => format!("{}, and {spans} undecided", counted(steps, "step")),
        };
        let tried = commits.iter().filter(|commit| commit.built.is_some());
        let sections = [
            ("Steps", steps.iter().map(Row::of_step).collect()),
            ("Undecided", undecided.iter().map(Row::of_stretch).collect()),
            ("Against the first commit", tried.map(Row::of_commit).collect::<Vec<_>>()),
        ];
        let sections = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
        let measured = commits.iter().filter(|commit| commit.ratio.is_some()).count();
        Self {
            headline: format!("{found}; {} in all", speed::change(drift.speed)),
            subject: format!("{}: {measured} of {} commits measured", safe(range), commits.len()),
            setting: speed::setting(),
            sections: sections.map(|(title, rows)| Section { title, rows }).collect(),
            history,
            min_step,
        }
    }

    pub(super) fn terminal(&self) -> String {
        let Self { headline, subject, setting, .. } = self;
        let mut text = format!("{}\n\n{subject}\n{}\n", bold(headline), dim(setting));
        for Section { title, rows } in &self.sections {
            let mut table = Table::new([("", Left); 4]);
            for Row { commit, speed, subject, note } in rows {
                table.row([
                    commit,
                    speed,
                    &*console::truncate_str(subject, SUBJECT_WIDTH, "…"),
                    note,
                ]);
            }
            text += &format!("\n{}\n{table}", bold(title));
        }
        text
    }

    pub(super) fn markdown(&self) -> String {
        let [subject, setting] = [&self.subject, &self.setting].map(|it| markdown::escape(it));
        let mut text = format!("{TITLE}{}\n\n{subject}, on {setting}\n", self.headline);
        for Section { title, rows } in &self.sections {
            text +=
                &format!("\n#### {title}\n\n| commit | speed | subject | |\n|---|--:|---|---|\n");
            text.extend(
                rows.iter()
                    .map(|it| speed::markdown_row(&[&it.commit, &it.speed, &it.subject, &it.note])),
            );
        }
        text
    }

    pub(super) fn page(&self) -> anyhow::Result<String> {
        let values = context! { chart => self.chart(), ..Value::from_serialize(self) };
        html::page(
            &format!("Speed by commit: {}", self.headline),
            include_str!("page.html"),
            values,
        )
    }

    /// Places are in percent, so that the chart fits any width and its text keeps its size.
    fn chart(&self) -> Value {
        let History { commits, steps, .. } = self.history;
        let axis = Axis::around(commits.iter().filter_map(CommitSpeed::speed), self.min_step);
        let x = |at: usize| (1000.0 * at as f64 / (commits.len() - 1) as f64).round() / 10.0;
        let y = |ratio| ((100.0 - axis.place(ratio)) * 10.0).round() / 10.0;
        let point = |(at, commit): (usize, &CommitSpeed)| {
            let level = commit.speed()?;
            let step = steps.iter().find(|step| step.commit == commit.commit);
            let Row { commit: hash, speed, subject, .. } = Row::of_commit(commit);
            Some(context! {
                x => x(at),
                y => y(level.ratio),
                whisker => level.high.is_finite().then(|| [level.low, level.high].map(y)),
                step => step.map(|step| format!("{hash:.7} {}", percent_change(step.speed.ratio))),
                colour => step.map_or("accent", |it| if it.speed.ratio < 1.0 { "fail" } else { "pass" }),
                signature_changed => commit.signature_changed,
                title => format!("{hash} {subject}: {speed}"),
            })
        };
        let broken = commits.iter().enumerate().filter(|(_, commit)| commit.fault.is_some());
        context! {
            points => commits.iter().enumerate().filter_map(point).collect::<Vec<_>>(),
            broken => broken.map(|(at, _)| x(at)).collect::<Vec<_>>(),
            ticks => axis.ticks(),
            ends => [&commits[0], &commits[commits.len() - 1]].map(|it| &it.commit[..7]),
        }
    }
}

impl Row {
    fn new(commit: &str, speed: String, subject: &str, notes: [Option<String>; 2]) -> Self {
        let note = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
        Self { commit: format!("{commit:.10}"), speed, subject: safe(subject).into_owned(), note }
    }

    fn of_step(step: &Span) -> Self {
        Self::of_span(step, |between| {
            format!("or the {} before it", counted(between, "broken commit"))
        })
    }

    fn of_stretch(stretch: &Span) -> Self {
        Self::of_span(stretch, |between| {
            format!("with the {} before it", counted(between, "commit"))
        })
    }

    fn of_span(span: &Span, others: fn(usize) -> String) -> Self {
        let notes =
            [(span.between > 0).then(|| others(span.between)), changed(span.signature_changed)];
        Self::new(&span.commit, speed::change(span.speed), &span.subject, notes)
    }

    fn of_commit(commit: &CommitSpeed) -> Self {
        let speed = match (commit.built, commit.speed()) {
            (Some(false), _) => "does not build".to_owned(),
            _ if commit.fault.is_some() => "does not search".to_owned(),
            (_, Some(level)) if level.low == level.high => "the first".to_owned(),
            (_, level) => level.map(speed::change).unwrap_or_default(),
        };
        Self::new(&commit.commit, speed, &commit.subject, [None, changed(commit.signature_changed)])
    }
}

fn changed(signature_changed: bool) -> Option<String> {
    signature_changed.then(|| "new signature".to_owned())
}
