//! Findings in the Static Analysis Results Interchange Format, version 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{Detail, Finding, KINDS};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A document with the results of an `earlier` one, if that is any, and `finding`.
pub fn with(earlier: &[u8], finding: Option<&Finding>) -> Value {
    let earlier: Value = serde_json::from_slice(earlier).unwrap_or_default();
    let results = earlier["runs"][0]["results"].as_array().into_iter().flatten().cloned();
    let rules = KINDS.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "gcnrt", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": Vec::from_iter(results.chain(finding.map(result))),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let mut locations = finding.details.iter().enumerate().map(location);
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    json!({
        "ruleId": finding.kind,
        "level": if finding.is_warning { "warning" } else { "error" },
        "message": message(&format!("{}{help}", finding.message)),
        "locations": Vec::from_iter(locations.next()),
        "relatedLocations": Vec::from_iter(locations),
    })
}

/// Braces would be placeholders, and `[text](place)` a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

fn location((id, detail): (usize, &Detail)) -> Value {
    let mut location = json!({ "id": id, "message": message(&detail.text) });
    if let Some(line) = detail.lines.iter().find(|line| line.is_known()) {
        // A path from the folder of the run is what a repository's own tools can show.
        let file = std::path::Path::new(&line.file);
        let file = std::env::current_dir()
            .ok()
            .and_then(|here| file.strip_prefix(here).ok())
            .unwrap_or(file);
        let scheme = if file.is_absolute() { "file://" } else { "" };
        location["physicalLocation"] = json!({
            "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&file.to_string_lossy(), ESCAPED)) },
            "region": { "startLine": line.number },
        });
    }
    location
}
