//! Small helpers for other people's text.

const EXCERPT_LENGTH: usize = 32;

/// The start of `text`, fit to be quoted in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut letters = text.chars();
    let mut excerpt = String::new();
    for letter in letters.by_ref().take(EXCERPT_LENGTH) {
        if letter.is_control() {
            excerpt.extend(letter.escape_default());
        } else {
            excerpt.push(letter);
        }
    }
    excerpt.extend(letters.next().map(|_| '…'));
    excerpt
}

/// Appends `text` in double quotes and on one line, as PGN and EPD write strings.
pub(crate) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for letter in text.chars() {
        if matches!(letter, '"' | '\\') {
            out.push('\\');
        }
        out.push(if letter.is_control() { ' ' } else { letter });
    }
    out.push('"');
}

/// Undoes [`push_quoted`]'s escapes. Any other backslash is itself, as in a Windows path.
pub(crate) fn unescape(text: &str) -> String {
    let mut letters = text.chars().peekable();
    let mut plain = String::with_capacity(text.len());
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, '"' | '\\'));
        plain.push(escaped.unwrap_or(letter));
    }
    plain
}
