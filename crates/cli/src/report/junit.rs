//! JUnit XML, as CI services read it.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};
use std::iter::Sum;
use std::time::Duration;

use super::display_with;

/// Its cases are made as they are needed, since there may be millions.
#[derive(Debug)]
pub(crate) struct TestSuite<Cases> {
    pub(crate) name: String,
    pub(crate) cases: Cases,
}

#[derive(Clone, Debug)]
pub(crate) struct TestCase {
    pub(crate) name: String,
    pub(crate) time: Duration,
    pub(crate) status: Status,
}

#[derive(Clone, Debug)]
pub(crate) enum Status {
    Passed,
    /// With a message of one line, and details of any length.
    Failed {
        message: String,
        details: String,
    },
    /// With the reason.
    Skipped(String),
}

/// The whole document. Any text may be passed in, and a name that comes again is numbered.
pub(crate) fn render(
    name: &str,
    suites: Vec<TestSuite<impl Iterator<Item = TestCase> + Clone>>,
) -> impl Display {
    display_with(move |f| {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let totals: Vec<Totals> =
            suites.iter().map(|suite| suite.cases.clone().map(Totals::from).sum()).collect();
        let all: Totals = totals.iter().copied().sum();
        writeln!(f, r#"<testsuites name="{}" {all}>"#, Escaped(name))?;
        let mut names = Names::default();
        for (suite, totals) in suites.iter().zip(totals) {
            write_suite(f, &names.unique(suite.name.clone()), suite.cases.clone(), totals)?;
        }
        writeln!(f, "</testsuites>")
    })
}

fn write_suite(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    cases: impl Iterator<Item = TestCase>,
    totals: Totals,
) -> fmt::Result {
    let (class, mut names) = (Escaped(name), Names::default());
    writeln!(f, r#"  <testsuite name="{class}" {totals}>"#)?;
    for case in cases {
        let name = names.unique(case.name);
        let (name, time) = (Escaped(&name), case.time.as_secs_f64());
        write!(f, r#"    <testcase classname="{class}" name="{name}" time="{time:.3}""#)?;
        match &case.status {
            Status::Passed => writeln!(f, "/>")?,
            Status::Failed { message, details } => {
                let (message, details) = (Escaped(message), Escaped(details));
                writeln!(f, r#"><failure message="{message}">{details}</failure></testcase>"#)?;
            }
            Status::Skipped(reason) => {
                writeln!(f, r#"><skipped message="{}"/></testcase>"#, Escaped(reason))?;
            }
        }
    }
    writeln!(f, "  </testsuite>")
}

/// CI services keep one result for a name, so a pass could hide a failure of the same name.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn unique(&mut self, mut name: String) -> String {
        while let Some(uses) = self.0.get_mut(&name) {
            *uses += 1;
            name = format!("{name} ({uses})");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    tests: usize,
    failures: usize,
    skipped: usize,
    time: Duration,
}

impl From<TestCase> for Totals {
    fn from(TestCase { status, time, .. }: TestCase) -> Self {
        let failures = matches!(status, Status::Failed { .. }).into();
        Self { tests: 1, failures, skipped: matches!(status, Status::Skipped(_)).into(), time }
    }
}

impl Sum for Totals {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            tests: sum.tests + part.tests,
            failures: sum.failures + part.failures,
            skipped: sum.skipped + part.skipped,
            time: sum.time.saturating_add(part.time),
        })
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { tests, failures, skipped, .. }, time) = (self, self.time.as_secs_f64());
        write!(f, r#"tests="{tests}" failures="{failures}" errors="0" "#)?;
        write!(f, r#"skipped="{skipped}" time="{time:.3}""#)
    }
}

/// Text for an element or an attribute.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\n' | '\t' => f.write_char(character),
            // XML 1.0 has no way to hold most of these, even as references.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => write!(f, "{}", character.escape_default()),
            _ => f.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_comes_twice() {
        let mut names = Names::default();
        let unique = ["a", "a", "a (2)", "a"].map(|name| names.unique(name.to_owned()));
        assert_eq!(unique, ["a", "a (2)", "a (2) (2)", "a (3)"]);
    }

    #[test]
    fn outside_text_stays_text() {
        let status = Status::Failed { message: "\"a\" & b".into(), details: "]]></x>\0".into() };
        let case = TestCase { name: "<n>".into(), time: Duration::from_millis(1500), status };
        let suite = TestSuite { name: "s".into(), cases: [case].into_iter() };
        let xml = render("all", vec![suite]).to_string();
        assert!(xml.contains(r#"tests="1" failures="1" errors="0" skipped="0" time="1.500""#));
        assert!(xml.contains(r#"name="&lt;n&gt;""#));
        assert!(xml.contains(r#"message="&quot;a&quot; &amp; b">]]&gt;&lt;/x&gt;\u{0}</failure>"#));
    }
}
