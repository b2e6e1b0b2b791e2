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

use std::array;
use std::sync::Arc;

use super::shape::{BUCKETS, HIDDEN, INPUTS};
use super::{Network, Row, Weights};

const MAGIC: &[u8; 8] = b"PLYFNNUE";
const VERSION: u32 = 1;
const SHAPE: [u32; 3] = [INPUTS as u32, HIDDEN as u32, BUCKETS as u32];

const HEADER_BYTES: usize = MAGIC.len() + 4 * 4;
const HIDDEN_BYTES: usize = 2 * (INPUTS + 1) * HIDDEN;
const OUTPUT_BYTES: usize = 2 * BUCKETS * HIDDEN;
const FILE_BYTES: usize = HEADER_BYTES + HIDDEN_BYTES + OUTPUT_BYTES + 2 * BUCKETS + 4;

/// Why bytes are not a network that this version can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// They are something else, such as another engine's network.
    #[error("it is not a Plyforge network")]
    Foreign,
    /// The format has this other version.
    #[error("it has version {0} of the format, and this program reads version {VERSION}")]
    Version(u32),
    /// It has these other numbers of inputs, neurons and buckets.
    #[error("its shape is {}, and this program's is {}", describe(*.0), describe(SHAPE))]
    Shape([u32; 3]),
    /// It ends after so many bytes.
    #[error("it is truncated, at {0} of {FILE_BYTES} bytes")]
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
        check_header(bytes)?;
        let (contents, _) =
            bytes.split_at_checked(FILE_BYTES).ok_or(NetworkError::Truncated(bytes.len()))?;
        let (contents, checksum) = contents.split_at(FILE_BYTES - 4);
        if bytes.len() > FILE_BYTES || checksum != crc32fast::hash(contents).to_le_bytes() {
            return Err(NetworkError::Damaged);
        }

        let (hidden, rest) = contents[HEADER_BYTES..].split_at(HIDDEN_BYTES);
        let (outputs, output_biases) = rest.split_at(OUTPUT_BYTES);
        let (hidden, _) = hidden.as_chunks::<2>().0.as_chunks::<HIDDEN>();
        let (outputs, _) = outputs.as_chunks::<HIDDEN>();
        let hidden_row = |row: usize| Row(hidden[row].map(i16::from_le_bytes));
        let output_row = |row: usize| Row(outputs[row].map(|byte| byte.cast_signed().into()));
        let inputs: Box<[Row]> = (0..INPUTS).map(hidden_row).collect();
        Ok(Self(Arc::new(Weights {
            inputs: inputs.try_into().expect("there is a row for each input"),
            biases: hidden_row(INPUTS),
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
        let Weights { inputs, biases, outputs, output_biases } = &*self.0;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION].into_iter().chain(SHAPE).flat_map(u32::to_le_bytes));
        bytes
            .extend(inputs.iter().chain([biases]).flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        bytes
            .extend(outputs.as_flattened().iter().flat_map(|row| row.0).map(|weight| weight as u8));
        bytes.extend(output_biases.map(i16::to_le_bytes).as_flattened());
        bytes
    }
}

fn check_header(bytes: &[u8]) -> Result<(), NetworkError> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(NetworkError::Foreign);
    }
    let header =
        bytes.get(MAGIC.len()..HEADER_BYTES).ok_or(NetworkError::Truncated(bytes.len()))?;
    match array::from_fn::<_, 4, _>(|field| u32::from_le_bytes(header.as_chunks().0[field])) {
        [version, ..] if version != VERSION => Err(NetworkError::Version(version)),
        [_, shape @ ..] if shape != SHAPE => Err(NetworkError::Shape(shape)),
        _ => Ok(()),
    }
}
