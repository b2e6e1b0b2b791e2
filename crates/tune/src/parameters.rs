//! Reading what is to be tuned, and holding it to the engine's options.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use plyforge_io::{display_name, read_text};
use plyforge_uci::printable;
use plyforge_uci::protocol::{OptionKind, OptionSpec};
use regex_lite::Regex;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::spsa::{Constants, LEAST_WHOLE_STEP};
use crate::{Error, Method, Parameter, Plan};

/// Parameters as they were written: a file in one of the known forms, or names and patterns.
#[derive(Clone, Debug)]
pub struct ParameterList {
    /// What messages call it.
    name: String,
    text: String,
    is_file: bool,
    pub(crate) files: Vec<PathBuf>,
    /// The `spsa.json` beside a weather-factory file.
    constants: Option<Constants>,
    uses_own_steps: bool,
}

/// One line's worth. What it leaves out comes from the engine, or from our own method.
#[derive(Debug)]
struct Entry {
    name: String,
    is_whole: Option<bool>,
    start: Option<f64>,
    range: Option<[f64; 2]>,
    step_and_rate: Option<[f64; 2]>,
}

/// Each entry, or what is wrong with it, and its place.
type Entries = Vec<(String, Result<Entry, String>)>;

/// A member of weather-factory's `config.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonParameter {
    value: f64,
    min_value: f64,
    max_value: f64,
    step: f64,
}

/// Keeps the order of an object's members, and any that come twice.
struct Members;

const MAX_BYTES: u64 = 4 << 20;
const MAX_PARAMETERS: usize = 5_000;
/// Past this a float no longer holds every whole number.
const MAX_SIZE: f64 = 1e15;
const MAX_COMPLAINTS: usize = 20;
const FORMS: &str = "write `name`, `name, start`, `name, start, min, max`, fishtest's `name, start, \
                     min, max, c_end, r_end` or OpenBench's `name, int, start, min, max, c_end, r_end`";
/// Options that set the terms of a game, which no pattern means.
const NOT_FOR_PATTERNS: &str = "(?i)^(.*hash|(number of )?threads|multi ?pv|move ?overhead|nodestime|\
                                skill ?level|uci_.*|(syzygy|nalimov|gaviota).*)$";

impl ParameterList {
    /// The file of this name if there is one, and otherwise names and patterns between commas.
    pub fn read(argument: &str) -> Result<Self, Error> {
        let path = Path::new(argument);
        if argument != "-" && !path.exists() {
            let names = Self::from_text("PARAMETERS", &argument.replace(',', "\n"));
            return Ok(Self { is_file: false, ..names });
        }
        let mut list = Self::from_text(&display_name(path), &read_text(path, MAX_BYTES)?);
        list.files.push(path.to_owned());
        let beside = path.with_file_name("spsa.json");
        if list.is_json() && argument != "-" && beside.is_file() {
            let bad =
                |why: &dyn fmt::Display| Error::Parameters(format!("{}: {why}", beside.display()));
            let constants @ Constants { a, c, stability, alpha, gamma } =
                serde_json::from_str(&read_text(&beside, MAX_BYTES)?).map_err(|why| bad(&why))?;
            if !(a > 0.0
                && c > 0.0
                && stability >= 0.0
                && [alpha, gamma].iter().all(|it| (0.0..=1.0).contains(it)))
            {
                return Err(bad(
                    &"a and c must be above 0, A at least 0, and alpha and gamma from 0 to 1",
                ));
            }
            list.constants = Some(constants);
            list.files.push(beside);
        }
        Ok(list)
    }

    /// The text of a file, which messages call `name`.
    pub fn from_text(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self {
            name,
            text,
            is_file: true,
            files: Vec::new(),
            constants: None,
            uses_own_steps: false,
        }
    }

    /// Has our own method choose the steps and the rate, whatever the file says of them.
    #[must_use]
    pub fn own_steps(self, uses_own_steps: bool) -> Self {
        Self { uses_own_steps, ..self }
    }

    /// The tune of an engine that declares these `options` and is given these `settings`. All that
    /// is wrong is named at once.
    pub fn plan(
        &self,
        games: u64,
        options: &[OptionSpec],
        settings: &[(String, String)],
    ) -> Result<Plan, Error> {
        let mut complaints = Vec::new();
        let (method, entries) = match self.is_json() {
            true => self.json_entries(games)?,
            false => self.line_entries(options),
        };
        let miscounted = || {
            Error::Parameters(format!("{}: a tune has 1 to {MAX_PARAMETERS} parameters", self.name))
        };
        if !(1..=MAX_PARAMETERS).contains(&entries.len()) {
            return Err(miscounted());
        }
        let method = if self.uses_own_steps { Method::Plyforge } else { method };
        let (mut plan, mut names) = (Plan::new(Vec::new(), method, games), BTreeSet::new());
        for (place, entry) in entries {
            let added = entry.and_then(|entry| {
                for option in self.options_for(&entry, options)? {
                    let parameter = entry.parameter(option, settings, &plan);
                    let parameter =
                        parameter.map_err(|why| format!("`{}` {why}", printable(&option.name)))?;
                    if names.insert(&option.name) {
                        plan.parameters.push(parameter);
                    } else if entry.start.is_some() {
                        return Err(format!("`{}` comes twice", printable(&option.name)));
                    }
                }
                Ok(())
            });
            complaints.extend(added.err().map(|why| format!("{place}: {why}")));
        }
        if names.len() > MAX_PARAMETERS {
            return Err(miscounted());
        }
        if let more @ 1.. = complaints.len().saturating_sub(MAX_COMPLAINTS) {
            complaints.splice(MAX_COMPLAINTS.., [format!("and {more} more")]);
        }
        if complaints.is_empty() { Ok(plan) } else { Err(Error::Parameters(complaints.join("\n"))) }
    }

    fn is_json(&self) -> bool {
        self.text.lines().any(|line| line.trim_start().starts_with('{'))
    }

    fn json_entries(&self, games: u64) -> Result<(Method, Entries), Error> {
        let mut json = serde_json::Deserializer::from_str(&self.text);
        let members =
            json.deserialize_map(Members).and_then(|members| json.end().map(|()| members));
        let members = members.map_err(|why| Error::Parameters(format!("{}: {why}", self.name)))?;
        let entry = |(name, it): (String, JsonParameter)| Entry {
            name,
            is_whole: Some(true),
            start: Some(it.value),
            range: Some([it.min_value, it.max_value]),
            step_and_rate: Some([it.step, 1.0]),
        };
        let method = Method::WeatherFactory(self.constants.unwrap_or(Constants::advised(games)));
        Ok((method, members.into_iter().map(|it| (self.name.clone(), Ok(entry(it)))).collect()))
    }

    fn line_entries(&self, options: &[OptionSpec]) -> (Method, Entries) {
        let rows = rows(&self.text);
        let has_number = |cells: &[String]| cells[1..].iter().any(|cell| number(cell).is_ok());
        let first = rows.iter().position(|(_, cells)| has_number(cells));
        let method = first.map_or(Method::Plyforge, |first| method_of(&rows[first].1));
        // Where names alone may be listed, a single cell may be a misspelt one.
        let is_heading = |cells: &[String]| {
            (cells.len() > 1 || method != Method::Plyforge) && find(options, &cells[0]).is_none()
        };
        let headings = rows[..first.unwrap_or(0)].iter().take_while(|row| is_heading(&row.1));
        let entry = |(line, cells): &(usize, Vec<String>)| {
            let entry = Entry::from_cells(cells).and_then(|entry| {
                let [own, files] = [method_of(cells), method].map(Method::name);
                let why = || format!("this line is in {own}'s form, and the file in {files}'s");
                if own == files { Ok(entry) } else { Err(why()) }
            });
            (if self.is_file { format!("{}:{line}", self.name) } else { self.name.clone() }, entry)
        };
        (method, rows.iter().skip(headings.count()).map(entry).collect())
    }

    /// The option of that name, or else those that it matches as a pattern.
    fn options_for<'a>(
        &self,
        Entry { name, start, .. }: &Entry,
        options: &'a [OptionSpec],
    ) -> Result<Vec<&'a OptionSpec>, String> {
        if let Some(option) = find(options, name) {
            return Ok(vec![option]);
        }
        let unwanted = Regex::new(NOT_FOR_PATTERNS).map_err(|error| error.to_string())?;
        let tunable = options.iter().filter(|option| {
            matches!(option.kind, OptionKind::Spin { min, max, .. } if min < max)
                && !unwanted.is_match(&option.name)
        });
        if name.contains(['*', '?']) && start.is_none() {
            let pattern = regex_lite::escape(name).replace(r"\*", ".*").replace(r"\?", ".");
            let pattern =
                Regex::new(&format!("(?i)^{pattern}$")).map_err(|error| error.to_string())?;
            let found: Vec<_> = tunable.clone().filter(|it| pattern.is_match(&it.name)).collect();
            if !found.is_empty() {
                return Ok(found);
            }
        }
        let mut names: Vec<_> = tunable.take(9).map(|option| printable(&option.name)).collect();
        names.iter_mut().skip(8).for_each(|name| *name = "and more".into());
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let missing =
            if self.is_file { "the engine has no option" } else { "there is no file or option" };
        Err(format!(
            "{missing} `{}`; the options with a range to tune are {known}",
            printable(name)
        ))
    }
}

impl Entry {
    fn from_cells(cells: &[String]) -> Result<Self, String> {
        let (name, is_whole, cells) = match cells {
            [name, kind, rest @ ..] if is_type(kind) => {
                (name, Some(kind.eq_ignore_ascii_case("int")), rest)
            }
            [name, rest @ ..] => (name, (rest.len() == 5).then_some(true), rest),
            [] => return Err(FORMS.into()),
        };
        let numbers = cells.iter().map(|cell| number(cell)).collect::<Result<Vec<_>, _>>()?;
        if !matches!(numbers.len(), 0 | 1 | 3 | 5) {
            return Err(format!("this line has {} numbers; {FORMS}", numbers.len()));
        }
        let pair_at = |at: usize| numbers.get(at..)?.first_chunk().copied();
        let (start, range, step_and_rate) = (numbers.first().copied(), pair_at(1), pair_at(3));
        Ok(Self { name: name.clone(), is_whole, start, range, step_and_rate })
    }

    /// An error reads on from the option's name.
    fn parameter(
        &self,
        option: &OptionSpec,
        settings: &[(String, String)],
        plan: &Plan,
    ) -> Result<Parameter, String> {
        let (default, limits) = match &option.kind {
            OptionKind::Spin { .. } if self.is_whole == Some(false) => {
                return Err("is a spin option, which takes whole numbers only; write `int`".into());
            }
            &OptionKind::Spin { default, min, max } => (
                Some(default as f64),
                Some([min, max].map(|it| (it as f64).clamp(-MAX_SIZE, MAX_SIZE))),
            ),
            OptionKind::String { default } => (default.trim().parse().ok(), None),
            _ => return Err("takes no number, so it cannot be tuned".into()),
        };
        let setting = settings.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&option.name));
        let setting = setting.map(|(_, value)| number(value)).transpose();
        let setting = setting.map_err(|why| format!("is set as an option, and {why}"))?;
        let (Some(start), Some([min, max])) =
            (self.start.or(setting).or(default), self.range.or(limits))
        else {
            return Err("declares no range; write `name, start, min, max` in a file".into());
        };
        let is_whole = self.is_whole.unwrap_or(limits.is_some());
        let [min, max] = if is_whole { [min.ceil(), max.floor()] } else { [min, max] };
        let why = match (limits, setting) {
            _ if min >= max => format!("has no room to move from {min} to {max}"),
            _ if min < -MAX_SIZE || max > MAX_SIZE => format!("has a range beyond {MAX_SIZE:e}"),
            (Some([least, most]), _) if min < least || max > most => {
                format!("is to range from {min} to {max}, but the engine takes {least} to {most}")
            }
            _ if !(min..=max).contains(&start) => {
                format!("is to start at {start}, outside its range of {min} to {max}")
            }
            (_, Some(set)) if set != start => {
                format!("is to start at {start}, but is also set to {set} as an option")
            }
            _ => {
                // A start that is far off says nothing of the size of good values; the default does.
                let own = |value| Parameter::new(&option.name, is_whole, value, [min, max]);
                let step = own(start).step.max(default.map_or(0.0, |it| own(it).step));
                return self.with_step(own(start).with_step(step, 0.0), plan);
            }
        };
        Err(why)
    }

    fn with_step(&self, parameter: Parameter, plan: &Plan) -> Result<Parameter, String> {
        let Some([step, rate]) = self.step_and_rate.filter(|_| plan.method != Method::Plyforge)
        else {
            return Ok(parameter);
        };
        let parameter = parameter.with_step(step, rate);
        // OpenBench widens such a step to a half, but not the moves that go with it.
        let is_made_good = || plan.method == Method::OpenBench && plan.reach(&parameter) >= 0.5;
        if step <= 0.0 || rate <= 0.0 || step.max(rate) > MAX_SIZE {
            Err(format!("needs a step and a rate above 0 and below {MAX_SIZE:e}"))
        } else if parameter.is_whole && step < LEAST_WHOLE_STEP && !is_made_good() {
            Err(format!("has a step of {step}, which rounds to nothing; give at least 0.5"))
        } else {
            Ok(parameter)
        }
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, JsonParameter)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("weather-factory's object of parameters")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// The rows that are neither empty nor comments, with their line numbers. A spreadsheet's empty
/// cells at either end are left out.
fn rows(text: &str) -> Vec<(usize, Vec<String>)> {
    let lines = text.lines().zip(1..).map(|(line, number)| (number, line.trim_matches(' ')));
    let lines = lines.filter(|(_, line)| !line.starts_with('#') && !line.starts_with("//"));
    let lines: Vec<_> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let lines_with =
        |mark: &u8| lines.iter().filter(|(_, line)| line.as_bytes().contains(mark)).count();
    // A tie goes to the later mark, since a comma may also be a decimal one.
    let separator = [b',', b'|', b';', b'\t'].into_iter().max_by_key(lines_with).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(separator).trim(csv::Trim::All).buffer_capacity(256);
    let row = |&(number, line): &(usize, &str)| {
        let record = reader.from_reader(line.as_bytes()).into_records().next()?.ok()?;
        let mut cells: Vec<_> =
            record.iter().skip_while(|it| it.is_empty()).map(String::from).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some((number, cells))
    };
    lines.iter().filter_map(row).take(2 * MAX_PARAMETERS).collect()
}

fn method_of(cells: &[String]) -> Method {
    match cells.len() {
        7 => Method::OpenBench,
        6 => Method::Fishtest,
        _ => Method::Plyforge,
    }
}

fn is_type(cell: &str) -> bool {
    ["int", "float"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// With a decimal point or a decimal comma.
fn number(cell: &str) -> Result<f64, String> {
    let text = cell.replace('\u{2212}', "-");
    let parsed = text.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    let may_be_thousands = text.trim_start_matches(['-', '+']).split_once(',');
    let may_be_thousands =
        may_be_thousands.is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    match parsed {
        Some(_) if may_be_thousands => {
            Err(format!("the comma in `{cell}` may be a decimal one or not"))
        }
        Some(number) => Ok(number),
        None => Err(format!("`{}` is not a number", printable(cell))),
    }
}

fn find<'a>(options: &'a [OptionSpec], name: &str) -> Option<&'a OptionSpec> {
    options.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()))
}
