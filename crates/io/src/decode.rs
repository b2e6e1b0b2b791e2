//! Turning bytes into clean text, a block at a time.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::backend;
use crate::unpack::Bytes;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Ends files written under DOS.
const CONTROL_Z: u8 = 0x1a;
/// The detector takes a word or two of Russian for Hebrew, and is too slow for a whole file.
const SAMPLE_BYTES: Range<usize> = 48..1024;

/// Clean UTF-8.
#[derive(Debug)]
pub struct Text {
    /// Its lines end in `\n`.
    pub text: String,
    /// How many do.
    pub line_ends: u64,
}

/// A block's text or, if that is not all UTF-8, its bytes.
#[derive(Debug)]
pub struct Loaded {
    content: Result<Text, Vec<u8>>,
    starts_file: bool,
}

/// The same bytes, but UTF-8 in place of UTF-16, and whether they were that.
pub(crate) fn without_utf16(mut bytes: Bytes) -> io::Result<(Bytes, bool)> {
    let mut start = Vec::new();
    bytes.by_ref().take(256).read_to_end(&mut start)?;
    // With no byte order mark, it shows in the zero beside each ASCII character.
    let has_zeros = |side: usize| {
        let is_ascii = |unit: &&[u8]| unit[side] == 0 && unit[1 - side] >= b'\t';
        start.chunks_exact(2).filter(is_ascii).count() > 1 + start.len() / 4
    };
    let unmarked = [UTF_16BE, UTF_16LE].into_iter().zip(0..).find(|&(_, side)| has_zeros(side));
    let found = Encoding::for_bom(&start).or(unmarked).map(|(encoding, _)| encoding);
    let bytes = Cursor::new(start).chain(bytes);
    Ok(match found.filter(|&encoding| encoding != UTF_8) {
        None => (Box::new(bytes), false),
        utf16 => (Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(bytes)), true),
    })
}

/// Real text files hold a few control characters, and some end each line with a NUL.
pub(crate) fn is_binary(start: &[u8]) -> bool {
    let start = &start[..start.len().min(1024)];
    let count = |is_odd: fn(&&u8) -> bool| start.iter().filter(is_odd).count();
    let controls = count(|byte| matches!(byte, 1..=8 | 0x0e..=0x19 | 0x1c..=0x1f));
    controls > 1 + start.len() / 50 || count(|&&byte| byte == 0) > 1 + start.len() / 3
}

impl Loaded {
    pub(crate) fn new(bytes: Vec<u8>, starts_file: bool) -> Self {
        let content = backend::plain(bytes).or_else(|bytes| match utf8(&bytes) {
            Some(text) => Ok(clean(&text)),
            None => Err(bytes),
        });
        Self { content, starts_file }
    }
}

/// Decodes UTF-8, and each line that is not UTF-8 from a code page, since joined files mix them.
///
/// Chess files are nearly all ASCII, which leaves a detector too little to tell one Latin code page
/// from another. So accented Latin is Windows-1252, and only other alphabets are detected.
#[derive(Debug, Default)]
pub struct Decoder {
    /// Distinct words in another alphabet.
    sample: Vec<u8>,
    alphabet: Option<&'static Encoding>,
    is_inside_line: bool,
}

impl Decoder {
    /// The text of the block that follows the last.
    pub fn decode(&mut self, block: Loaded) -> Text {
        let lacks_line_end = block.starts_file && std::mem::take(self).is_inside_line;
        let mut done = block.content.unwrap_or_else(|bytes| clean(&self.decode_mixed(&bytes)));
        if lacks_line_end {
            done.text.insert(0, '\n');
            done.line_ends += 1;
        }
        self.is_inside_line =
            done.text.bytes().last().map_or(self.is_inside_line, |it| it != b'\n');
        done
    }

    fn decode_mixed(&mut self, block: &[u8]) -> String {
        let lines: Vec<_> = lines_not_in_utf8(block).collect();
        self.detect(lines.iter().flat_map(|line| words(&block[line.clone()])));
        let (mut text, mut done) = (String::with_capacity(block.len()), 0);
        for line in lines {
            text += &utf8(&block[done..line.start]).unwrap_or_default();
            done = line.end;
            self.decode_line(&block[line], &mut text);
        }
        text + &utf8(&block[done..]).unwrap_or_default()
    }

    fn detect<'a>(&mut self, words: impl Iterator<Item = &'a [u8]>) {
        let known = self.sample.len();
        for word in words {
            if self.sample.len() >= SAMPLE_BYTES.end {
                break;
            }
            if is_another_alphabet(word) && memchr::memmem::find(&self.sample, word).is_none() {
                self.sample.extend(word.iter().take(SAMPLE_BYTES.end).chain(b" "));
            }
        }
        if self.sample.len() > known {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.sample, false);
            let guess = detector.guess(None, Utf8Detection::Deny);
            let is_sure = self.sample.len() >= SAMPLE_BYTES.start;
            self.alphabet = Some(if is_sure { guess } else { WINDOWS_1251 });
        }
    }

    fn decode_line(&self, line: &[u8], text: &mut String) {
        let code_page = match self.alphabet {
            Some(alphabet)
                if !alphabet.is_single_byte() || words(line).any(is_another_alphabet) =>
            {
                return text.push_str(&alphabet.decode_without_bom_handling(line).0);
            }
            Some(alphabet) if !words(line).any(is_accented_latin) => alphabet,
            _ => WINDOWS_1252,
        };
        for chunk in line.utf8_chunks() {
            text.push_str(chunk.valid());
            text.push_str(&code_page.decode_without_bom_handling(chunk.invalid()).0);
        }
    }
}

/// Unifies line ends, and drops what only marks the start or the end of something.
fn clean(piece: &str) -> Text {
    let may_have_mark = memchr::memchr(BYTE_ORDER_MARK.as_bytes()[0], piece.as_bytes()).is_some();
    let piece =
        if may_have_mark { Cow::Owned(piece.replace(BYTE_ORDER_MARK, "")) } else { piece.into() };
    let (mut text, mut start, mut follows_return) = (String::with_capacity(piece.len()), 0, false);
    let marks = memchr::memchr3_iter(b'\r', 0, CONTROL_Z, piece.as_bytes());
    for at in marks.chain([piece.len()]) {
        let part = &piece[start..at];
        text.push_str(part.strip_prefix('\n').filter(|_| follows_return).unwrap_or(part));
        follows_return &= part.is_empty();
        if piece[at..].starts_with('\r') {
            text.push('\n');
            follows_return = true;
        }
        start = at + 1;
    }
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
    Text { text, line_ends }
}

/// How much of a block to decode before more is read: whole lines, or else whole characters. A
/// last `\r` waits for its `\n`.
pub(crate) fn whole_lines(block: &[u8]) -> usize {
    let line_end = memchr::memrchr(b'\n', block);
    let line_end = line_end.or_else(|| memchr::memrchr(b'\r', block)?.checked_sub(1));
    let word_end = || block.iter().rposition(|byte| (b' '..b'0').contains(byte));
    let last_character = || block.iter().rposition(|byte| !(0x80..0xc0).contains(byte));
    let end = line_end.or_else(word_end).map(|at| at + 1).or_else(last_character);
    end.unwrap_or(block.len())
}

/// The library's check is quicker than the standard one.
fn utf8(bytes: &[u8]) -> Option<Cow<'_, str>> {
    UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
}

fn lines_not_in_utf8(block: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = end + Encoding::utf8_valid_up_to(&block[end..]);
        let start = memchr::memrchr2(b'\n', b'\r', &block[..at]).map_or(0, |before| before + 1);
        end = memchr::memchr2(b'\n', b'\r', &block[at..]).map_or(block.len(), |after| at + after);
        (at < block.len()).then_some(start..end)
    })
}

/// The words that are not ASCII.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    words.filter(|word| !word.is_ascii())
}

/// Code pages keep their letters above their punctuation.
fn letters(word: &[u8]) -> usize {
    word.iter().filter(|&&byte| byte >= 0xc0).count()
}

fn is_another_alphabet(word: &[u8]) -> bool {
    letters(word) >= 2 && !word.iter().any(u8::is_ascii) && Encoding::utf8_valid_up_to(word) == 0
}

/// A Russian move has Latin letters too, but fewer: `Кxf3`.
fn is_accented_latin(word: &[u8]) -> bool {
    letters(word) > 0 && word.iter().filter(|byte| byte.is_ascii()).count() > 2
}
