//! A table of how fast several programs walk the same trees.

use anyhow::{Result, ensure};

use super::Context;
use crate::positions::Tree;
use crate::timing::{Times, geometric_mean, interleave, timed};

/// Prints each contender's speed over the first one's. All must count the same nodes.
pub(super) fn race<Contender>(
    context: &Context,
    trees: &[Tree],
    contenders: &[(&str, Contender)],
    count: impl Fn(&Contender, Tree) -> Result<u64>,
) -> Result<()> {
    print_row("", contenders.iter().map(|(name, _)| name.to_string()));
    let mut ratios = vec![Vec::new(); contenders.len()];
    for tree in trees.iter().map(|tree| tree.shallower(context.quick.into())) {
        let (nodes, times) = measure(context, tree, contenders, &count)?;
        let millions = nodes as f64 / 1e6;
        let cells = times.iter().zip(&mut ratios).map(|(own, ratios)| {
            let ratio = own.speed_over(&times[0]);
            ratios.push(ratio);
            format!("{:.0} {ratio:5.2}x", millions / own.median())
        });
        print_row(&format!("{} {}", tree.name, tree.depth), cells);
    }
    print_row("geometric mean", ratios.iter().map(|own| format!("{:.2}x", geometric_mean(own))));
    println!("(millions of nodes a second, and speed over the first column's)");
    Ok(())
}

/// The nodes of one tree, on which all must agree, and each contender's times.
pub(super) fn measure<Contender>(
    context: &Context,
    tree: Tree,
    contenders: &[(&str, Contender)],
    count: impl Fn(&Contender, Tree) -> Result<u64>,
) -> Result<(u64, Vec<Times>)> {
    let mut agreed = None;
    let times = interleave(context.rounds, contenders, |(name, contender)| {
        let (nodes, seconds) = timed(|| count(contender, tree))?;
        let first = *agreed.get_or_insert(nodes);
        ensure!(nodes == first, "{name} counts {nodes} in {tree:?}, and not {first}");
        Ok(seconds)
    })?;
    Ok((agreed.unwrap_or(0), times))
}

fn print_row(title: &str, cells: impl Iterator<Item = String>) {
    println!("{title:<16}{}", cells.map(|cell| format!("{cell:>15}")).collect::<String>());
}
