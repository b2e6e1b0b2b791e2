//! Opens text files in any common encoding or compression, within size limits.
