//! Self-contained pages: one frame and one style for every report.

use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

/// Renders `template`, which is the inside of `<main>`, into a whole page. Every value is escaped
/// unless the template marks it `safe`.
pub(crate) fn page(title: &str, template: &str, values: impl Serialize) -> anyhow::Result<String> {
    let main = Value::from_safe_string(fragment(template, values)?);
    let style = Value::from_safe_string(include_str!("html/style.css").to_owned());
    let version = env!("CARGO_PKG_VERSION");
    let frame = include_str!("html/frame.html");
    Ok(fragment(frame, context! { title, style, main, version })? + "\n")
}

/// Renders a part of a page, with the same escaping.
pub(crate) fn fragment(template: &str, values: impl Serialize) -> anyhow::Result<String> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_trim_blocks(true);
    Ok(environment.render_str(template, values)?)
}

/// Whether a file that begins with this text is one of our pages, and not one of the user's own.
pub(crate) fn recognises(text: &str) -> bool {
    let frame = include_str!("html/frame.html");
    text.starts_with(frame.split_once("<title>").map_or(frame, |(opening, _)| opening))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_text_stays_text() {
        let name = "<script>{{ 1 + 1 }}";
        let page = page(name, "<p>{{ name }}</p>", context! { name }).unwrap();
        assert!(page.contains("<p>&lt;script&gt;{{ 1 + 1 }}</p>") && !page.contains("<script"));
    }
}
