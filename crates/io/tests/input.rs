//! The same text, saved in every way, reads the same.

use std::io::{Cursor, Read, Write};

use encoding_rs::{KOI8_R, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
use flate2::Compression;
use flate2::write::GzEncoder;
use plyforge_io::{Cause, Error, Input, read_text};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const TEXT: &str = "[White \"Réti\"]\n\n1. Nf3 {“best” – €5} *\n";
const RUSSIAN: &str = "Белые жертвуют ферзя и ставят мат в три хода, лучше было отступить";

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
fn short_western_names_stay_western() {
    for name in ["Réti", "Tromsø", "Größe", "Þórhallsson", "été à", "così", "½-½ ±", "« très »"]
    {
        let text = format!("[White \"{name}\"]\n").repeat(100);
        assert_eq!(read(WINDOWS_1252.encode(&text).0).unwrap(), text);
    }
}

#[test]
fn cyrillic_is_read_however_little_and_late() {
    for before in [String::new(), "1. e4 e5 *\n".repeat(30_000)] {
        for words in ["Таль", "Ли", "СССР", "шах", "и Кxf3}\n{Её ход", RUSSIAN]
        {
            let text = format!("{before}{{{words}}}\n");
            assert!(read(WINDOWS_1251.encode(&text).0).unwrap() == text, "{words}");
        }
    }
}

#[test]
fn a_sentence_tells_its_code_page() {
    let greek = "Ο λευκός θυσιάζει τη βασίλισσα και δίνει ματ σε τρεις κινήσεις";
    for (code_page, text) in [(KOI8_R, RUSSIAN), (WINDOWS_1253, greek)] {
        assert_eq!(read(code_page.encode(text).0).unwrap(), text);
    }
}

#[test]
fn joined_files_may_mix_alphabets() {
    let (western, russian) = (WINDOWS_1252.encode("Réti\n").0, WINDOWS_1251.encode("Таль\n").0);
    let joined = [&western, &russian, "Таль\n".as_bytes(), &western].concat();
    assert_eq!(read(joined).unwrap(), "Réti\nТаль\nТаль\nRéti\n");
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
    let file = tempfile::NamedTempFile::new().unwrap();
    for (shift, line_end) in (0..12).flat_map(|shift| ["\r\n", "\r", "\n"].map(|end| (shift, end)))
    {
        let text = "x".repeat((256 << 10) - 10 + shift) + "𝄞\n€\n";
        let saved = text.replace('\n', line_end);
        assert!(read(&saved).unwrap() == text);

        let mut streamed = String::new();
        open(&saved).unwrap().read_to_string(&mut streamed).unwrap();
        assert!(streamed == text);

        for bytes in [utf16(&saved, u16::to_le_bytes), saved.into()] {
            std::fs::write(&file, bytes).unwrap();
            assert!(read_text(&file, u64::MAX).unwrap() == text);
        }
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
    for method in [Stored, Deflated] {
        let (archive, text) = (zip(&files, method), format!("no line end\n{TEXT}"));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &archive).unwrap();
        assert_eq!(read_text(&file, 1000).unwrap(), text);
        assert_eq!(read(archive).unwrap(), text);
    }
    assert!(matches!(cause(zip(&files[..1], Stored)), Cause::Unsupported(_)));
}

#[test]
fn a_cut_or_altered_archive_is_an_error() {
    let text = TEXT.repeat(50).into_bytes();
    let zipped = |method| zip(&[("a.pgn", &text)], method);
    for whole in [gzip(&text), zstd(&text), zipped(Stored), zipped(Deflated)] {
        for length in (4..whole.len()).step_by(1 + whole.len() / 200) {
            assert!(matches!(cause(&whole[..length]), Cause::Damaged(..)), "{length}");
        }
    }
    let mut altered = zipped(Stored);
    altered[100] ^= 1;
    assert!(read(altered).unwrap_err().to_string().contains("checksum"));
}

#[test]
fn the_limit_is_on_the_expanded_size() {
    let packed = zstd(&vec![b'a'; 1 << 20]);
    assert!(open(&packed).unwrap().limit(1 << 20).into_text().is_ok());
    let error = open(&packed).unwrap().limit(1 << 19).into_text().unwrap_err();
    assert_eq!(error.to_string(), "sample: the text is larger than the limit of 512 KiB");
    for method in [Stored, Deflated] {
        let packed = zip(&[("a", &[b'a'; 3000]), ("b", &[b'b'; 3000])], method);
        let error = open(packed).unwrap().limit(4096).into_text().unwrap_err();
        assert!(matches!(error.cause, Cause::TooLarge(4096)));
    }
}

#[test]
fn the_limit_holds_for_a_file_that_grows() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let input = Input::open(&file).unwrap().limit(1 << 20);
    std::fs::write(&file, "e4\n".repeat(1 << 20)).unwrap();
    assert!(matches!(input.into_text().map(drop).unwrap_err().cause, Cause::TooLarge(_)));
}

#[test]
fn what_is_not_text_is_named() {
    let every_byte: Vec<u8> = (0..=255).collect();
    assert!(matches!(cause(&every_byte), Cause::Binary));
    assert!(matches!(cause(gzip(&[0; 5000])), Cause::Binary));
    assert!(matches!(cause(b"\xfd7zXZ\0\0\x04\xe6\xd6\xb4F\x02\0!\x01\x16"), Cause::Binary));
    let utf32: Vec<u8> =
        "\u{feff}1. e4 e5".chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
    assert!(matches!(cause(utf32), Cause::Binary));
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

/// As it is written to a pipe: each file's checksum and sizes come after its data.
fn zip(files: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new_stream(Vec::new());
    for &(name, content) in files {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
