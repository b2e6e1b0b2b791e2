//! Telling from a file's first bytes what it holds.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::Cause;

const SAMPLE: usize = 4096;

const OTHER_FORMATS: [(&[u8], &str); 11] = [
    (b"\xff\xfe\0\0", "UTF-32 text"),
    (b"\0\0\xfe\xff", "UTF-32 text"),
    (b"\xfd7zXZ\0", "an xz file"),
    (b"BZh91AY", "a bzip2 file"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "an RTF document"),
    (b"\x1f\x8b", "a compressed file inside another"),
    (b"\x28\xb5\x2f\xfd", "a compressed file inside another"),
    (b"PK\x03\x04", "a compressed file inside another"),
];

/// The kind of UTF-16 that text starting so is in, or `None` if it is a byte-wide encoding.
pub(crate) fn wide_encoding(start: &[u8]) -> Result<Option<&'static Encoding>, Cause> {
    let sample = &start[..start.len().min(SAMPLE)];
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| sample.starts_with(magic)) {
        return Err(Cause::Unsupported(format));
    }
    if sample.get(257..262) == Some(b"ustar") && sample.contains(&0) {
        return Err(Cause::Unsupported("a tar archive"));
    }

    // In UTF-16, every ASCII character has a zero byte on the same side.
    let zeros = |side| sample.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let dominates = |many: usize, few: usize| many > sample.len() / 6 && few <= many / 8;
    let encoding = match sample {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if !sample.len().is_multiple_of(2) => None,
        _ if dominates(odd, even) => Some(UTF_16LE),
        _ if dominates(even, odd) => Some(UTF_16BE),
        _ => None,
    };
    let is_binary = match encoding {
        Some(encoding) => is_binary(encoding.decode(sample).0.as_bytes()),
        None => is_binary(sample),
    };
    if is_binary { Err(Cause::Binary) } else { Ok(encoding) }
}

/// Real text files hold a few control characters, and some end each line with a NUL.
fn is_binary(sample: &[u8]) -> bool {
    let count = |is_odd: fn(&u8) -> bool| sample.iter().filter(|byte| is_odd(byte)).count();
    let controls = count(|byte| matches!(byte, 1..=8 | 0x0e..=0x19 | 0x1c..=0x1f));
    controls > 1 + sample.len() / 50 || count(|&byte| byte == 0) > 1 + sample.len() / 3
}
