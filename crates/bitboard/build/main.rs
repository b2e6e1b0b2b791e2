//! Writes the sliding-attack table, so that programs need no initialisation at start-up.

mod multipliers;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

type Steps = [(i32, i32); 4];

const ROOK_STEPS: Steps = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const BISHOP_STEPS: Steps = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

fn main() {
    println!("cargo::rerun-if-changed=build\ncargo::rustc-check-cfg=cfg(knows_avx512)");
    if version_check::is_min_version("1.89.0") == Some(true) {
        println!("cargo::rustc-cfg=knows_avx512");
    }
    let mut table = Vec::new();
    let rook = add_slider(&mut table, ROOK_STEPS, &multipliers::ROOK);
    let bishop = add_slider(&mut table, BISHOP_STEPS, &multipliers::BISHOP);
    let source = format!(
        "static ROOK: [Magic; 64] = [{rook}];\n\
         static BISHOP: [Magic; 64] = [{bishop}];\n\
         static ATTACKS: [u64; {}] = {table:?};\n",
        table.len(),
    );
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("magic_tables.rs"), source).expect("OUT_DIR is writable");
}

/// Appends one slider's attacks to `table`, and returns the source of its 64 `Magic` entries.
fn add_slider(table: &mut Vec<u64>, steps: Steps, multipliers: &[u64; 64]) -> String {
    let mut entries = String::new();
    for (square, multiplier) in (0..).zip(multipliers) {
        let rays = steps.map(|step| ray(square, step));
        // The last square of a ray hides nothing behind it.
        let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
        let shift = 64 - mask.count_ones();
        let offset = table.len();
        table.resize(offset + (1 << mask.count_ones()), 0);

        let mut blockers = 0_u64;
        loop {
            let attacks = rays.iter().map(|ray| up_to_blocker(ray, blockers)).sum();
            let slot = &mut table[offset + (blockers.wrapping_mul(*multiplier) >> shift) as usize];
            assert!(*slot == 0 || *slot == attacks, "square {square} has a bad multiplier");
            *slot = attacks;
            blockers = blockers.wrapping_sub(mask) & mask;
            if blockers == 0 {
                break;
            }
        }
        let _ = writeln!(
            entries,
            "Magic {{ mask: {mask}, multiplier: {multiplier}, offset: {offset}, shift: {shift} }},"
        );
    }
    entries
}

/// The squares from `square` to the edge, nearest first, one bit each.
fn ray(square: i32, (files, ranks): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|distance| (square % 8 + files * distance, square / 8 + ranks * distance))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
        .collect()
}

fn up_to_blocker(ray: &[u64], blockers: u64) -> u64 {
    let open = ray.iter().take_while(|&square| square & blockers == 0).count();
    ray.iter().take(open + 1).sum()
}
