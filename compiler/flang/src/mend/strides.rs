//! Refuses a section with a stride in a `map`, `to` or `from` clause.
//!
//! The stride is in no operation, so there is nothing to mend. If the section has both its bounds,
//! flang prints an error and goes on. Otherwise only the directive's text shows it.

use crate::mlir::{Module, Place, has_reported_error, refuse, refuse_at};
use crate::omp;

pub fn run(module: &Module) {
    for directive in module.find(&omp::MAPPING) {
        let is_section = |name: String| name.contains(':');
        let maps = omp::maps(directive).into_iter();
        if maps.filter_map(|map| map.attribute("name")).any(is_section)
            && let Some(place) = directive.place()
            && text_at(&place).is_some_and(|text| has_stride(&text))
        {
            let help = "update one element at a time in a loop, or a section with no stride";
            refuse_at(
                directive,
                "flang drops the stride of an array section in this directive",
                help,
            );
        }
    }
    if has_reported_error() {
        refuse("flang would go on after the error above, and the program would be wrong");
    }
}

/// The clauses of a directive in either source form, with its continuation lines.
fn text_at(place: &Place) -> Option<String> {
    let file = std::fs::read(&place.file).ok()?;
    let (file, mut text) = (String::from_utf8_lossy(&file).to_lowercase(), String::new());
    for line in file.lines().skip(place.line.checked_sub(1)?) {
        let sentinels = ["!$omp", "c$omp", "*$omp"];
        let clauses = sentinels.iter().find_map(|it| line.trim_start().strip_prefix(it));
        let is_open = text.is_empty() || text.ends_with('&');
        match clauses {
            // In fixed form, a continuation line has a mark in the column after the sentinel.
            Some(clauses) if is_open || !clauses.starts_with([' ', '\t', '0']) => {
                text += clauses.split('!').next()?.trim_end();
            }
            None if is_open && !text.is_empty() => {}
            _ => break,
        }
    }
    Some(text.replace(['&', ' ', '\t'], ""))
}

/// Whether a subscript has a third part other than 1.
fn has_stride(clauses: &str) -> bool {
    // The colons so far in the item that each open parenthesis holds.
    let mut colons = Vec::new();
    for (index, character) in clauses.char_indices() {
        let is_subscript = colons.len() > 1;
        match (character, colons.last_mut()) {
            ('(', _) => colons.push(0),
            (')', _) => _ = colons.pop(),
            (',', Some(count)) => *count = 0,
            (':', Some(count)) => {
                *count += 1;
                let stride = clauses[index + 1..].split([',', ')']).next();
                if is_subscript && *count == 2 && stride != Some("1") {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}
