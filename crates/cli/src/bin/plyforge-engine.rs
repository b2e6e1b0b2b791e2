//! The Plyforge engine: speaks UCI on standard input and output.

fn main() {}
