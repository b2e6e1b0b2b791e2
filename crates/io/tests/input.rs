//! The same text, saved in every way, reads the same.

use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use plyforge_io::{Cause, Error, Input, read_text};

const TEXT: &str = "[White \"Réti\"]\n\n1. Nf3 {“best” – €5} *\n";

#[test]
fn every_encoding_gives_the_same_text() {
    let marked = format!("\u{feff}{TEXT}");
    for text in [TEXT, &marked] {
        assert_eq!(read(text).unwrap(), TEXT);
        assert_eq!(read(utf16(text, u16::to_le_bytes)).unwrap(), TEXT);
        assert_eq!(read(utf16(text, u16::to_be_bytes)).unwrap(), TEXT);
    }
    assert_eq!(read(b"[White \"R\xe9ti\"]\n\n1. Nf3 {\x93best\x94 \x96 \x805} *\n").unwrap(), TEXT);
}

#[test]
fn joined_files_may_mix_encodings_and_marks() {
    assert_eq!(read(b"R\xe9ti\n\xef\xbb\xbfR\xc3\xa9ti\nRoz\xe9").unwrap(), "Réti\nRéti\nRozé");
}

#[test]
fn line_ends_become_line_feeds_and_stray_bytes_go() {
    for end in ["\r\n", "\r", "\0\n", "\r\0\n"] {
        assert_eq!(read(TEXT.replace('\n', end) + "\x1a").unwrap(), TEXT, "{end:?}");
    }
    assert_eq!(read("").unwrap(), "");
}

#[test]
fn characters_and_line_ends_may_straddle_blocks() {
    for shift in 0..8 {
        let text = "x".repeat(65_530 + shift) + "𝄞\n€\n";
        let saved = text.replace('\n', "\r\n");
        assert_eq!(read(&saved).unwrap(), text);
        assert_eq!(read(utf16(&saved, u16::to_le_bytes)).unwrap(), text);

        let mut streamed = String::new();
        open(&saved).unwrap().read_to_string(&mut streamed).unwrap();
        assert_eq!(streamed, text);
    }
}

#[test]
fn compression_is_recognised_by_content() {
    let saved = utf16(TEXT, u16::to_le_bytes);
    let skippable_frame = b"\x50\x2a\x4d\x18\0\0\0\0".to_vec();
    assert_eq!(read(gzip(&saved)).unwrap(), TEXT);
    assert_eq!(read([gzip(b"a\n"), gzip(b"b\n")].concat()).unwrap(), "a\nb\n");
    assert_eq!(read(zstd(&saved)).unwrap(), TEXT);
    assert_eq!(read([skippable_frame, zstd(&saved)].concat()).unwrap(), TEXT);
}

#[test]
fn a_zip_gives_its_data_files_in_turn() {
    let second = utf16(TEXT, u16::to_be_bytes);
    let files: [(&str, &[u8]); 5] = [
        ("books/", b""),
        ("books/a.pgn", b"no line end"),
        ("__MACOSX/books/._a.pgn", b"\0\x05\x16\x07"),
        ("README.txt", b"Enjoy!"),
        ("books/b.pgn", &second),
    ];
    for packing in [Packing::Stored, Packing::Deflated, Packing::Streamed] {
        assert_eq!(read(zip(&files, packing)).unwrap(), format!("no line end\n{TEXT}"));
    }
    assert!(matches!(cause(zip(&files[..1], Packing::Stored)), Cause::Unsupported(_)));
}

#[test]
fn a_cut_or_altered_archive_is_an_error() {
    let text = TEXT.repeat(50).into_bytes();
    let zipped = |packing| zip(&[("a.pgn", &text)], packing);
    for whole in [gzip(&text), zstd(&text), zipped(Packing::Stored), zipped(Packing::Streamed)] {
        for length in 4..whole.len() - END_OF_ZIP.len() {
            assert!(matches!(cause(&whole[..length]), Cause::Damaged(..)), "{length}");
        }
    }
    let mut altered = zipped(Packing::Stored);
    altered[100] ^= 1;
    assert!(read(altered).unwrap_err().to_string().contains("fails its checksum"));
}

#[test]
fn the_limit_is_on_the_expanded_size() {
    let packed = zstd(&vec![b'a'; 1 << 20]);
    assert!(open(&packed).unwrap().limit(1 << 20).into_text().is_ok());
    let error = open(&packed).unwrap().limit(1 << 19).into_text().unwrap_err();
    assert_eq!(error.to_string(), "sample: the text is larger than the limit of 512 KiB");
}

#[test]
fn what_is_not_text_is_named() {
    let every_byte: Vec<u8> = (0..=255).collect();
    assert!(matches!(cause(&every_byte), Cause::Binary));
    assert!(matches!(cause(gzip(&[0; 5000])), Cause::Binary));
    assert!(matches!(cause(b"\xfd7zXZ\0\0"), Cause::Unsupported("an xz file")));
    assert!(matches!(read_text(".", 1).unwrap_err().cause, Cause::Folder));
    assert!(read_text("absent.epd", 1).unwrap_err().to_string().starts_with("absent.epd: "));
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Input, Error> {
    Input::from_reader("sample", Cursor::new(bytes.as_ref().to_vec()))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    open(bytes)?.into_text()
}

fn cause(bytes: impl AsRef<[u8]>) -> Cause {
    read(bytes).unwrap_err().cause
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Stored,
    Deflated,
    /// Deflated, with the checksum and the sizes after the data.
    Streamed,
}

const END_OF_ZIP: &[u8] = b"PK\x05\x06";

fn zip(files: &[(&str, &[u8])], packing: Packing) -> Vec<u8> {
    let mut archive = Vec::new();
    for &(name, content) in files {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(content).unwrap();
        let deflated = encoder.finish().unwrap();
        let (method, data) =
            if packing == Packing::Stored { (0, content) } else { (8, &deflated[..]) };
        let mut crc = flate2::Crc::new();
        crc.update(content);
        let sums = [crc.sum(), data.len() as u32, content.len() as u32].map(u32::to_le_bytes);
        let is_streamed = packing == Packing::Streamed;

        archive.extend(b"PK\x03\x04");
        archive.extend([20, 0, 8 * u8::from(is_streamed), 0, method, 0, 0, 0, 0, 0]);
        archive.extend(if is_streamed { &[0; 12] } else { sums.as_flattened() });
        archive.extend([&[name.len() as u8, 0, 0, 0], name.as_bytes(), data].concat());
        if is_streamed {
            archive.extend([b"PK\x07\x08", sums.as_flattened()].concat());
        }
    }
    [&archive, END_OF_ZIP].concat()
}
