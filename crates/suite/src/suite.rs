use crate::{Case, Loader, Remark, yaml};

/// The cases of one file.
///
/// ```
/// use plyforge_movegen::Position;
/// use plyforge_suite::{Case, Loader, Suite};
///
/// let yaml = Suite::new("mine", vec![Case::new(Position::START).with_count(1, 20)]).to_yaml();
/// assert_eq!(Loader::default().parse("mine.yaml", &yaml)?.name, "mine");
/// # Ok::<(), plyforge_suite::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suite {
    /// The name that it gives itself, or else its file's.
    pub name: String,
    /// Its file, as messages name it.
    pub file: String,
    /// What it is for.
    pub description: Option<String>,
    /// Where its counts come from.
    pub source: Option<String>,
    /// Its cases, in the order of the file.
    pub cases: Vec<Case>,
    /// What had to be repaired in reading it.
    pub warnings: Vec<Remark>,
}

impl Suite {
    /// A suite that is not from a file.
    pub fn new(name: impl Into<String>, cases: Vec<Case>) -> Self {
        let name = name.into();
        let (file, warnings) = (name.clone(), Vec::new());
        Self { name, file, description: None, source: None, cases, warnings }
    }

    /// The suites that ship with Plyforge.
    pub fn built_in() -> Vec<Self> {
        let parse = |&(file, text)| Loader::default().parse(file, text);
        BUILT_IN.iter().map(parse).collect::<Result<_, _>>().expect("a test reads every one")
    }

    /// The positions, with their depths, on which a search is timed by default.
    pub fn for_search() -> Self {
        let (file, text) = FOR_SEARCH[0];
        Loader::default().allow_uncounted(true).parse(file, text).expect("a test reads it")
    }

    /// The suite as a file in the newest version of the YAML format.
    pub fn to_yaml(&self) -> String {
        yaml::write(self)
    }
}

macro_rules! embed {
    ($($file:literal),* $(,)?) => { &[$(($file, include_str!(concat!("../", $file)))),*] };
}

const BUILT_IN: &[(&str, &str)] = embed![
    "bench-suites/classic.yaml",
    "bench-suites/edge-cases.yaml",
    "bench-suites/chess960.yaml",
    "bench-suites/deep.yaml",
];

const FOR_SEARCH: &[(&str, &str)] = embed!["bench-suites/search/positions.yaml"];
