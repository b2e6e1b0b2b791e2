//! A network's file. Numbers are little-endian.
//!
//! | bytes | what |
//! |---|---|
//! | 8, 4 | `PLYFNNUE`, and the format's version |
//! | 4, 4, 4 | the number of inputs, of neurons in a half, and of buckets |
//! | 2 each | the weights of each input, then the hidden layer's biases |
//! | 1 each | the output weights of each bucket, the mover's half first |
//! | 2 each | the output's biases |
//! | 4 | the CRC-32 of all before it |
//!
//! Version 1 has only the inputs of the pieces. Version 2 adds those of `threats.rs`.

use std::array;
use std::sync::Arc;

use super::shape::{BUCKETS, HIDDEN, INPUTS, PIECE_INPUTS};
use super::{Network, Row, Weights};

const MAGIC: &[u8; 8] = b"PLYFNNUE";
const HEADER_BYTES: usize = MAGIC.len() + 4 * 4;
const OUTPUT_BYTES: usize = 2 * BUCKETS * HIDDEN;

/// Why bytes are not a network that this version can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// They are something else, such as another engine's network.
    #[error("it is not a Plyforge network")]
    Foreign,
    /// The format has this other version.
    #[error("it has version {0} of the format, and this program reads versions 1 and 2")]
    Version(u32),
    /// It has the first numbers of inputs, neurons and buckets, and should have the second.
    #[error("its shape is {}, and that of its version is {}", describe(*.0), describe(*.1))]
    Shape([u32; 3], [u32; 3]),
    /// It ends after so many bytes.
    #[error("it is truncated, at {0} bytes")]
    Truncated(usize),
    /// The checksum is wrong, or more follows it.
    #[error("it is damaged")]
    Damaged,
}

fn describe([inputs, hidden, buckets]: [u32; 3]) -> String {
    format!("{inputs} inputs, {hidden} neurons and {buckets} buckets")
}

impl Network {
    /// A reader need take no more of a file than this to learn whether it is a network.
    pub const MOST_BYTES: u64 = 1 << 20;

    /// Reads the contents of a network's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let sees_threats = read_header(bytes)?;
        let input_count = input_count(sees_threats);
        let hidden_bytes = 2 * (input_count + 1) * HIDDEN;
        let end = HEADER_BYTES + hidden_bytes + OUTPUT_BYTES + 2 * BUCKETS;
        let checksum = bytes.get(end..end + 4).ok_or(NetworkError::Truncated(bytes.len()))?;
        if bytes.len() > end + 4 || checksum != crc32fast::hash(&bytes[..end]).to_le_bytes() {
            return Err(NetworkError::Damaged);
        }

        let (hidden, rest) = bytes[HEADER_BYTES..].split_at(hidden_bytes);
        let (outputs, output_biases) = rest.split_at(OUTPUT_BYTES);
        let (hidden, _) = hidden.as_chunks::<2>().0.as_chunks::<HIDDEN>();
        let (outputs, _) = outputs.as_chunks::<HIDDEN>();
        let hidden_row = |row: usize| Row(hidden[row].map(i16::from_le_bytes));
        let output_row = |row: usize| Row(outputs[row].map(|byte| byte.cast_signed().into()));
        let mut inputs = Vec::from_iter((0..input_count).map(hidden_row));
        inputs.resize(INPUTS, Row([0; HIDDEN]));
        Ok(Self(Arc::new(Weights {
            inputs: inputs.try_into().expect("there is a row for each input"),
            sees_threats,
            biases: hidden_row(input_count),
            outputs: array::from_fn(|bucket| [2 * bucket, 2 * bucket + 1].map(output_row)),
            output_biases: array::from_fn(|bucket| {
                i16::from_le_bytes(output_biases.as_chunks().0[bucket])
            }),
        })))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.contents();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Tells one network from another.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.contents())
    }

    fn contents(&self) -> Vec<u8> {
        let Weights { inputs, sees_threats, biases, outputs, output_biases } = &*self.0;
        let inputs = &inputs[..input_count(*sees_threats)];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header(*sees_threats).into_iter().flat_map(u32::to_le_bytes));
        bytes
            .extend(inputs.iter().chain([biases]).flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        bytes
            .extend(outputs.as_flattened().iter().flat_map(|row| row.0).map(|weight| weight as u8));
        bytes.extend(output_biases.map(i16::to_le_bytes).as_flattened());
        bytes
    }
}

fn input_count(sees_threats: bool) -> usize {
    if sees_threats { INPUTS } else { PIECE_INPUTS }
}

/// The version, and the shape.
fn header(sees_threats: bool) -> [u32; 4] {
    [1 + usize::from(sees_threats), input_count(sees_threats), HIDDEN, BUCKETS].map(|it| it as u32)
}

/// Whether the network sees threats.
fn read_header(bytes: &[u8]) -> Result<bool, NetworkError> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(NetworkError::Foreign);
    }
    let fields =
        bytes.get(MAGIC.len()..HEADER_BYTES).ok_or(NetworkError::Truncated(bytes.len()))?;
    let [version, shape @ ..]: [u32; 4] =
        array::from_fn(|field| u32::from_le_bytes(fields.as_chunks().0[field]));
    match header(version == 2) {
        [known, ..] if version != known => Err(NetworkError::Version(version)),
        [_, right @ ..] if shape != right => Err(NetworkError::Shape(shape, right)),
        _ => Ok(version == 2),
    }
}
