//! `--seed`.

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Seed {
    /// The seed of all random choices, to repeat a run [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    /// The seed that was given, or a new one that is short enough to type again.
    pub(crate) fn resolve(self) -> u64 {
        self.seed.unwrap_or_else(Self::fresh)
    }

    pub(crate) fn fresh() -> u64 {
        fastrand::u64(..1_000_000_000)
    }
}
