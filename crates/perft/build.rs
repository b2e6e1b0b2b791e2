//! AVX-512 came with Rust 1.89. An older compiler builds the other back ends alone.

fn main() {
    println!("cargo::rerun-if-changed=build.rs\ncargo::rustc-check-cfg=cfg(avx512)");
    let is_x86_64 = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64");
    if is_x86_64 && version_check::is_min_version("1.89.0") == Some(true) {
        println!("cargo::rustc-cfg=avx512");
    }
}
