//! The source, with each line's costs beside it.

use std::collections::{BTreeMap, BTreeSet};

use super::{cells, escape, table};
use crate::profile::heaviest;
use crate::summary::{TRAFFIC_HEADINGS, traffic_cells};
use crate::text::{self, plain};
use crate::{LineCost, Profile};

/// The lines that are shown before and after each that has a cost.
const CONTEXT: u32 = 2;
/// Where a longer line is cut.
const MAX_CHARACTERS: usize = 400;

pub fn listings(profile: &Profile) -> String {
    let total = profile.0.values().map(|it| it.cost.seconds).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (line, cost) in profile.by(|it| it.line.clone()) {
        files.entry(line.file).or_default().insert(line.line, cost);
    }
    let mut files = Vec::from_iter(files);
    let seconds =
        |lines: &BTreeMap<u32, LineCost>| lines.values().map(|it| it.cost.seconds).sum::<f64>();
    files.sort_by(|a, b| seconds(&b.1).total_cmp(&seconds(&a.1)));

    let functions = heaviest(profile.by_function(), |it| it.cost.seconds);
    let functions: String =
        functions.iter().map(|(name, cost)| row(Some(cost), total, "", name)).collect();
    let hint = match files.is_empty() {
        true => "Compile with <code>-g</code> to see source lines.",
        false => "A line's estimate is its share of the time that waves spend issuing and waiting.",
    };
    let files: String = files.iter().map(|(path, lines)| listing(path, lines, total)).collect();
    format!(
        "<p class=\"hint\">{hint}</p>\n{files}<h3>By function</h3>\n{}",
        listing_table("", "function", &functions)
    )
}

fn listing(path: &str, costs: &BTreeMap<u32, LineCost>, total: f64) -> String {
    // The name may be that of a pipe, as it is for a program that was compiled from stdin.
    let is_file = std::fs::metadata(path).is_ok_and(|it| it.is_file());
    let bytes = is_file.then(|| std::fs::read(path).ok()).flatten();
    let source = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
    let lines = Vec::from_iter(source.trim_start_matches('\u{feff}').lines());
    let near = |&line: &u32| {
        line.saturating_sub(CONTEXT).max(1)..=line.saturating_add(CONTEXT).min(lines.len() as u32)
    };
    let shown: BTreeSet<u32> = costs.keys().flat_map(near).chain(costs.keys().copied()).collect();

    let (mut rows, mut last) = (String::new(), None);
    for number in shown {
        if last.replace(number).is_some_and(|last| last + 1 != number) {
            rows += &row(None, total, "⋮", "");
        }
        let text = lines.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default();
        let text = Vec::from_iter(
            String::from_iter(text.chars().take(MAX_CHARACTERS)).split('\t').map(plain),
        )
        .join("\t");
        rows += &row(costs.get(&number), total, &number.to_string(), &text);
    }
    let missing =
        if bytes.is_none() { "<p class=\"hint\">This file cannot be read here.</p>\n" } else { "" };
    format!(
        "<h3>{}</h3>\n{missing}{}",
        escape(&plain(path)),
        listing_table("line", "source", &rows)
    )
}

fn listing_table(number: &str, text: &str, rows: &str) -> String {
    // A heading may break after its slash.
    let traffic = TRAFFIC_HEADINGS.map(|it| it.replace('/', "/\u{200b}"));
    let headings = ["estimate", "instructions"]
        .into_iter()
        .chain(traffic.iter().map(String::as_str))
        .chain([number, text]);
    table("named listing", &cells("th", headings), rows)
}

/// The more of the `total` a row has, the warmer its colour.
fn row(cost: Option<&LineCost>, total: f64, number: &str, text: &str) -> String {
    let figures = cost.map_or_else(
        || vec![String::new(); 2 + TRAFFIC_HEADINGS.len()],
        |it| {
            [text::time(it.cost.seconds), text::amount(it.instructions as f64)]
                .into_iter()
                .chain(traffic_cells(&it.cost.traffic))
                .collect()
        },
    );
    let warmth = cost.map(|it| {
        format!(
            " style=\"background:rgb(230 120 0 / {:.2})\"",
            0.04 + 0.45 * it.cost.seconds / total
        )
    });
    format!(
        "<tr{}>{}{}</tr>\n",
        warmth.unwrap_or_default(),
        cells("td", figures),
        cells("td", [number, text])
    )
}
