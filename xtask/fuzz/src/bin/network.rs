//! The input is tried as a network's file, and then repeated to fill one that has the right header
//! and checksum. Whatever the weights, every back end gives the same score.
#![no_main]

use std::sync::LazyLock;

use fuzz::accepted;
use plyforge_eval::{Evaluator, Network, Neural};
use plyforge_movegen::{Backend, Position};

const HEADER_BYTES: usize = 24;

static BUILT_IN: LazyLock<Vec<u8>> = LazyLock::new(|| Network::built_in().to_bytes());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(Network::from_bytes(bytes));
    if bytes.is_empty() {
        return;
    }
    let mut file = bytes.repeat(BUILT_IN.len().div_ceil(bytes.len()));
    file.truncate(BUILT_IN.len() - 4);
    file[..HEADER_BYTES].copy_from_slice(&BUILT_IN[..HEADER_BYTES]);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    let network = Network::from_bytes(&file).unwrap();

    let scores = |backend| {
        let (mut neural, mut position) =
            (Neural::with_backend(network.clone(), backend), Position::START);
        neural.reset(&position);
        let play = |&choice: &u8| {
            let moves = position.legal_moves();
            let mv = moves[usize::from(choice).checked_rem(moves.len())?];
            neural.push(&position, mv);
            position = position.after(mv);
            Some(neural.evaluate(&position))
        };
        bytes.iter().take(100).map_while(play).collect::<Vec<_>>()
    };
    let portable = scores(Backend::Portable);
    assert!(Backend::available().all(|backend| scores(backend) == portable));
});
