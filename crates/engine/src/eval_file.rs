//! Reading the network that the option `EvalFile` names.

use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use plyforge_search::Network;

pub(crate) fn load(path: PathBuf) -> Result<Network, String> {
    let read = || -> Result<Network, Box<dyn Error>> {
        // Opening a pipe could wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err("it is not a file".into());
        }
        let mut bytes = Vec::new();
        File::open(&path)?.take(Network::MOST_BYTES).read_to_end(&mut bytes)?;
        Ok(Network::from_bytes(&bytes)?)
    };
    read()
        .map_err(|why| format!("cannot use {}: {why}; the network stays as it was", path.display()))
}
