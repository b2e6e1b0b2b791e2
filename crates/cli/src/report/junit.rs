//! JUnit XML, as CI services read it.

use std::fmt::{self, Display, Write};
use std::time::Duration;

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

/// The whole document. Any text may be passed in.
pub(crate) fn render(
    name: &str,
    suites: Vec<TestSuite<impl Iterator<Item = TestCase> + Clone>>,
) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let cases = suites.iter().flat_map(|suite| suite.cases.clone());
        writeln!(f, r#"<testsuites name="{}" {}>"#, Escaped(name), totals(cases))?;
        suites.iter().try_for_each(|suite| write_suite(f, suite))?;
        writeln!(f, "</testsuites>")
    })
}

fn write_suite(
    f: &mut fmt::Formatter<'_>,
    suite: &TestSuite<impl Iterator<Item = TestCase> + Clone>,
) -> fmt::Result {
    let class = Escaped(&suite.name);
    writeln!(f, r#"  <testsuite name="{class}" {}>"#, totals(suite.cases.clone()))?;
    for case in suite.cases.clone() {
        let (name, time) = (Escaped(&case.name), case.time.as_secs_f64());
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

fn totals(cases: impl Iterator<Item = TestCase>) -> String {
    let (mut tests, mut failures, mut skipped, mut time) = (0, 0, 0, 0.0);
    for case in cases {
        tests += 1;
        failures += usize::from(matches!(case.status, Status::Failed { .. }));
        skipped += usize::from(matches!(case.status, Status::Skipped(_)));
        time += case.time.as_secs_f64();
    }
    format!(
        r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}" time="{time:.3}""#
    )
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
