use anyhow::{Result, bail};

use super::Context;

pub(super) fn run(_context: &Context) -> Result<()> {
    bail!("this part is not built yet")
}
