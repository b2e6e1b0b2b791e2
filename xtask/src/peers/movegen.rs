//! Move lists and making moves, beside cozy-chess and shakmaty.
//!
//! The peers are compiled for this CPU with every optimisation. The column "plyforge" is the same
//! program from an ordinary release build, and "native" is ours compiled as the peers are.

use std::process::Command;

use anyhow::Result;

use super::{Context, ratios};
use crate::positions::HEADLINE;
use crate::process::Run;

pub(super) fn run(context: &Context) -> Result<()> {
    let (native, ordinary) = (context.peer("movegen")?, context.ordinary_peer("movegen")?);
    let contenders = [
        ("cozy-chess", (&native, "cozy-chess")),
        ("shakmaty", (&native, "shakmaty")),
        ("plyforge", (&ordinary, "plyforge")),
        ("native", (&native, "plyforge")),
    ];
    for (job, title) in [("list", "listing the moves of the last ply"), ("make", "making them too")]
    {
        println!("{title}");
        let trees = HEADLINE.map(|tree| tree.shallower(1));
        ratios::race(context, &trees, &contenders, |&(program, library), tree| {
            Command::new(program).args([library, job, &tree.depth.to_string(), tree.fen]).json()
        })?;
    }
    Ok(())
}
