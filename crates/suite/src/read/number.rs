//! Depths and counts, as people write them.

use plyforge_perft::MAX_DEPTH;

use crate::error::quoted;

pub(crate) fn depth(text: &str) -> Result<u32, String> {
    let text = text.trim();
    match count(text).map(u32::try_from) {
        Ok(Ok(depth @ ..=MAX_DEPTH)) => Ok(depth),
        Ok(_) => Err(format!("depth {text} is above the limit of {MAX_DEPTH}")),
        Err(_) => Err(format!("{} is not a depth, which is a whole number", quoted(text))),
    }
}

/// A whole number, whose digits may be grouped as in any country.
pub(crate) fn count(text: &str) -> Result<u128, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("the count is missing".into());
    }
    // Data frames write whole numbers with an empty fraction.
    let fractions = [".0", ".00", ",0", ",00"];
    let whole = fractions.iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
    let groups: Vec<_> = whole.split(is_group_mark).collect();
    let is_grouped_well = match groups[..] {
        [first, ref middle @ .., last] => {
            first.len() <= 3
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    if is_grouped_well && groups.iter().all(|group| is_digits(group)) {
        groups.concat().parse().map_err(|_| format!("{} does not fit in 128 bits", quoted(text)))
    } else if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
        Err(format!("{} may have been rounded; write every digit of the count", quoted(text)))
    } else {
        Err(format!("{} is not a count, which is a whole number", quoted(text)))
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_group_mark(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | '.' | '_' | '\'' | '’')
}
