//! Opens text files as people have them, and gives clean UTF-8.
//!
//! gzip, zstd and zip are recognised by content, as are UTF-8, UTF-16, Windows-1252 and the code
//! pages of other alphabets. Every line of the result ends in `\n`; byte order marks and stray NULs
//! are gone. The path `-` is standard input.
//!
//! ```
//! use plyforge_io::Input;
//!
//! let saved_on_windows: &[u8] = b"R\xe9ti\r\n";
//! let text = Input::from_reader("players.txt", saved_on_windows)?.into_text()?;
//! assert_eq!(text, "Réti\n");
//! # Ok::<(), plyforge_io::Error>(())
//! ```

mod backend;
mod blocks;
mod claims;
mod decode;
mod draft;
mod error;
mod input;
mod unpack;
mod whole;

pub use blocks::{Block, Blocks};
pub use claims::{ClaimError, Claims, FileKind};
pub use decode::{Decoder, Loaded, Text};
pub use draft::Draft;
pub use error::{Cause, Error};
pub use input::{Input, display_name, read_text};
pub use unpack::{Progress, is_paperwork};
pub use whole::{check_replaceable, read, replace};
