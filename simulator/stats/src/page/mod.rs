//! The page of `--report`. It has no script and refers to nothing outside itself.

mod roofline;
mod source;
mod timeline;

use simulator_timing::Card;

use crate::summary::{Kernel, TRAFFIC_HEADINGS, traffic_cells};
use crate::text::{self, or_dash, plain};
use crate::{ModelNote, Profile, Stats};

/// Those of the kernels, in turn. People with any common colour blindness can tell them apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

/// The page for a run of `program` that was modelled as `card`. It reads the source files that `profile` names.
pub fn page(program: &str, card: &Card, stats: &Stats, profile: &Profile) -> String {
    let mut kernels = stats.kernels();
    kernels.sort_by(|a, b| b.seconds().unwrap_or(0.0).total_cmp(&a.seconds().unwrap_or(0.0)));
    let in_kernels = kernels.iter().filter_map(Kernel::seconds).fold(0.0, |a, b| a + b);
    let in_copies =
        stats.copies.iter().filter_map(|it| it.estimated_seconds).fold(0.0, |a, b| a + b);
    let sections = match stats.launches.is_empty() {
        true => {
            "<p>No kernel ran, or the program was killed before this page could be written.</p>"
                .into()
        }
        false => [
            section(
                "kernels",
                "Kernels",
                &kernels.iter().enumerate().map(kernel).collect::<String>(),
            ),
            section("timeline", "Timeline", &(timeline::draw(stats, &kernels) + &copies(stats))),
            section("roofline", "Roofline", &roofline::draw(card, &kernels)),
            section("source", "Source", &source::listings(profile)),
        ]
        .concat(),
    };
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{program}: estimates for the {product}</title>
<style>
{style}</style>
<h1>{program} on the {product}</h1>
<p class="lead">An estimated <b>{in_kernels}</b> in {launches}, and <b>{in_copies}</b> in {copies}.</p>
<p class="note">{note}</p>
{sections}</html>
"#,
        program = escape(&plain(program)),
        product = card.product,
        style = include_str!("style.css"),
        in_kernels = text::time(in_kernels),
        in_copies = text::time(in_copies),
        launches = counted(stats.launches.len(), "launch", "launches"),
        copies = counted(stats.copies.len(), "copy", "copies"),
        note = escape(&ModelNote::new(card).note),
    )
}

/// Every text that is not the page's own passes through this.
fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into()
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn colour(kernel: usize) -> &'static str {
    COLOURS[kernel % COLOURS.len()]
}

fn section(id: &str, title: &str, content: &str) -> String {
    format!("<section id=\"{id}\">\n<h2>{title}</h2>\n{content}</section>\n")
}

/// Cells of one kind, `th` or `td`.
fn cells<T: AsRef<str>>(tag: &str, texts: impl IntoIterator<Item = T>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

fn table(class: &str, headings: &str, rows: &str) -> String {
    format!(
        "<div class=\"scroll\"><table class=\"{class}\">\n<tr>{headings}</tr>\n{rows}</table></div>\n"
    )
}

fn kernel((index, kernel): (usize, &Kernel)) -> String {
    let headings =
        ["launches", "teams with work", "threads with work"].into_iter().chain(TRAFFIC_HEADINGS);
    let figures = [kernel.launches.len().to_string()]
        .into_iter()
        .chain(kernel.work())
        .chain(traffic_cells(&kernel.traffic()));
    format!(
        "<article>\n<h3><span class=\"key\" style=\"background:{}\">{}</span> {}</h3>\n\
         <p><b>{}</b>, bound by <b>{}</b>. <span class=\"reason\">{}</span></p>\n{}</article>\n",
        colour(index),
        index + 1,
        escape(&kernel.name),
        or_dash(kernel.seconds(), text::time),
        or_dash(kernel.bound(), escape),
        escape(kernel.reason().unwrap_or("It was cut short, so it has no estimate.")),
        table("", &cells("th", headings), &format!("<tr>{}</tr>\n", cells("td", figures))),
    )
}

fn copies(stats: &Stats) -> String {
    let rows: String = stats
        .copies_by_variable()
        .iter()
        .map(|it| format!("<tr>{}</tr>\n", cells("td", it.cells())))
        .collect();
    if rows.is_empty() {
        rows
    } else {
        table("named", &cells("th", ["copies", "bytes", "estimate", "copied"]), &rows)
    }
}
