//! shakmaty's format: blocks of `id NAME`, `epd FEN` and `perft DEPTH COUNT` lines.

use super::{Rules, Source, content_lines, without_comment};
use crate::error::quoted;
use crate::{Case, Error};

pub(super) fn starts_block(line: &str) -> bool {
    let (keyword, rest) = first_word(line);
    let is = |name: &str| keyword.eq_ignore_ascii_case(name);
    // Between tabs, `id` may head a column.
    is("id") && !rest.to_ascii_lowercase().contains("\tdepth") && !rest.contains("fen\t")
        || is("epd") && rest.contains('/')
}

pub(super) fn read(source: &mut Source<'_>, text: &str) -> Result<Vec<Case>, Error> {
    let mut cases = Vec::new();
    let mut name = None;
    for (line, text) in content_lines(text) {
        let (keyword, rest) = first_word(text);
        match keyword.to_ascii_lowercase().as_str() {
            "id" => name = Some(rest.to_owned()),
            "epd" => {
                let case = source.case(line, without_comment(rest), Rules::XFen)?;
                cases.push(Case { name: name.take(), ..case });
            }
            "perft" => {
                let Some(case) = cases.last_mut().filter(|_| name.is_none()) else {
                    return Err(source.error(line, "an `epd` line must come before a `perft` line"));
                };
                let (depth, nodes) = first_word(without_comment(rest));
                source.add_count(case, line, depth, nodes)?;
            }
            _ => {
                let message = format!("{} is not `id`, `epd` or `perft`", quoted(keyword));
                return Err(source.error(line, message));
            }
        }
    }
    Ok(cases)
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}
