//! `--lang`.

use plyforge_notation::Language;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct LanguageArgs {
    /// The language of the piece letters, by name or code: de, french, ga, figurine…
    #[arg(long, value_name = "LANGUAGE", default_value = "english")]
    pub(crate) lang: Language,
}
