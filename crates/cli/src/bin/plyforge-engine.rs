//! The Plyforge engine: speaks UCI on standard input and output.

use std::process::ExitCode;

fn main() -> ExitCode {
    match plyforge_engine::run(std::env::args_os().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
