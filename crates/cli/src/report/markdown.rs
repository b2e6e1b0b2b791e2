//! Markdown, as pull requests show it.

use crate::report::output::safe;

/// Text that Markdown shows as it is, and that mentions nobody.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in safe(text.trim()).chars() {
        match letter {
            '@' => escaped.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '~' | '&' | '$' => {
                escaped.extend(['\\', letter]);
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
