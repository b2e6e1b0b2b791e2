//! The one pass over text that needs no decoding, with the widest registers that the CPU has.

#![expect(unsafe_code, reason = "a second check of the text would take as long as the first")]

use crate::Text;

/// Takes the bytes as they are if they are all line feeds and printable ASCII, as most files' are.
pub(crate) fn plain(bytes: Vec<u8>) -> Result<Text, Vec<u8>> {
    let Some(line_ends) = widest(&bytes) else { return Err(bytes) };
    // SAFETY: they are ASCII.
    Ok(Text { text: unsafe { String::from_utf8_unchecked(bytes) }, line_ends })
}

fn widest(bytes: &[u8]) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(bytes: &[u8]) -> Option<u64> {
            line_ends_if_plain(bytes)
        }
        // SAFETY: the CPU has the instructions.
        return unsafe { with_avx2(bytes) };
    }
    line_ends_if_plain(bytes)
}

/// Counts in a byte for each column, which the compiler vectorises.
#[inline(always)]
fn line_ends_if_plain(bytes: &[u8]) -> Option<u64> {
    const COLUMNS: usize = 64;
    let (rows, rest) = bytes.as_chunks::<COLUMNS>();
    let is_feed = |byte: u8| byte == b'\n';
    // What is not ASCII is negative.
    let is_unprintable = |byte: u8| byte.cast_signed() < b' '.cast_signed();
    let mut line_ends = rest.iter().filter(|&&byte| is_feed(byte)).count() as u64;
    let mut unprintable = rest.iter().filter(|&&byte| is_unprintable(byte)).count() as u64;
    for rows in rows.chunks(u8::MAX.into()) {
        let (mut feeds, mut others) = ([0_u8; COLUMNS], [0_u8; COLUMNS]);
        for row in rows {
            for column in 0..COLUMNS {
                feeds[column] += u8::from(is_feed(row[column]));
                others[column] += u8::from(is_unprintable(row[column]));
            }
        }
        for column in 0..COLUMNS {
            line_ends += u64::from(feeds[column]);
            unprintable += u64::from(others[column]);
        }
    }
    (line_ends == unprintable).then_some(line_ends)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_byte_passes_in_any_place() {
        let text = "e4\n".repeat(6000).into_bytes();
        assert_eq!(plain(text.clone()).unwrap().line_ends, 6000);
        for at in [0, 63, 16_319, 16_320, 17_999] {
            for byte in 0..=u8::MAX {
                let mut text = text.clone();
                text[at] = byte;
                assert_eq!(plain(text).is_ok(), matches!(byte, b'\n' | b' '..=0x7f));
            }
        }
    }
}
