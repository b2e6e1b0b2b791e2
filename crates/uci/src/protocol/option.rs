use std::fmt;

use super::words::{OneLine, Words};

/// An option that an engine declares. As text, it is the whole `option` line.
///
/// ```
/// use plyforge_uci::protocol::{OptionKind, OptionSpec};
///
/// let ponder = OptionSpec::new("Ponder", OptionKind::Check { default: false });
/// assert_eq!(ponder.to_string(), "option name Ponder type check default false");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionSpec {
    /// Its name, which may hold spaces. Case does not matter.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are named as the protocol names them")]
pub enum OptionKind {
    /// `true` or `false`.
    Check { default: bool },
    /// A whole number. A limit that the engine leaves out is that of `i64`.
    Spin { default: i64, min: i64, max: i64 },
    /// One of some texts.
    Combo { default: String, choices: Vec<String> },
    /// An action, with no value.
    Button,
    /// Any text. The protocol's `<empty>` is the empty text.
    String { default: String },
}

const EMPTY: &str = "<empty>";

impl OptionSpec {
    /// An option with this name.
    pub fn new(name: &str, kind: OptionKind) -> Self {
        Self { name: name.to_owned(), kind }
    }

    pub(super) fn parse(mut words: Words<'_>) -> Option<Self> {
        words.find(|&word| word == "name")?;
        let name = words.until(|word| word == "type");
        let kind = match words.nth(1)? {
            "check" => {
                OptionKind::Check { default: words.any(|word| word.eq_ignore_ascii_case("true")) }
            }
            "spin" => {
                let number = |key, absent| {
                    let mut words = words;
                    words.find(|&word| word == key).and_then(|_| words.value()).unwrap_or(absent)
                };
                let (min, max) = (number("min", i64::MIN), number("max", i64::MAX));
                OptionKind::Spin { default: number("default", 0), min, max }
            }
            "combo" => parse_combo(words),
            "button" => OptionKind::Button,
            // Some engines invent types, such as `filename`; their values are text too.
            _ => {
                words.eat("default");
                let default = Some(words.rest()).filter(|&text| text != EMPTY);
                OptionKind::String { default: default.unwrap_or_default().to_owned() }
            }
        };
        (!name.is_empty()).then(|| Self::new(name, kind))
    }
}

fn parse_combo(mut words: Words<'_>) -> OptionKind {
    let (mut default, mut choices) = (String::new(), Vec::new());
    while let Some(key) = words.next() {
        // The first word is taken as it comes, since a choice may be called `default`.
        let start = words;
        words.next();
        words.until(|word| matches!(word, "default" | "var"));
        match key {
            "default" => default = words.since(start).to_owned(),
            "var" => choices.push(words.since(start).to_owned()),
            _ => {}
        }
    }
    OptionKind::Combo { default, choices }
}

impl fmt::Display for OptionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", OneLine(&self.name))?;
        match &self.kind {
            OptionKind::Check { default } => write!(f, "check default {default}"),
            OptionKind::Spin { default, min, max } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            OptionKind::Combo { default, choices } => {
                write!(f, "combo default {}", OneLine(default))?;
                choices.iter().try_for_each(|choice| write!(f, " var {}", OneLine(choice)))
            }
            OptionKind::Button => f.write_str("button"),
            OptionKind::String { default } => {
                write!(
                    f,
                    "string default {}",
                    OneLine(if default.is_empty() { EMPTY } else { default })
                )
            }
        }
    }
}
