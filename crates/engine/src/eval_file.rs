//! Reading the network that the option `EvalFile` names.

use std::error::Error;
use std::path::PathBuf;

use plyforge_search::Network;

pub(crate) fn load(path: PathBuf) -> Result<Network, String> {
    let read = || -> Result<Network, Box<dyn Error>> {
        Ok(Network::from_bytes(&plyforge_io::read(&path, Network::MOST_BYTES)?)?)
    };
    read()
        .map_err(|why| format!("cannot use {}: {why}; the network stays as it was", path.display()))
}
