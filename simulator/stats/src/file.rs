//! The file of `--stats`. Fields are only ever added, and each that the first release lacked is optional.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use simulator_timing::{ACCURACY, Accuracy, Card, Estimate, Traffic, Work};

/// One process's run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Stats {
    /// In the order in which they ended.
    pub launches: Vec<Launch>,
    /// Likewise.
    #[serde(default)]
    pub copies: Vec<Transfer>,
    /// What the estimates are for, if there are any.
    pub model: Option<ModelNote>,
}

/// `docs/commands.md` describes each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Launch {
    pub kernel: String,
    pub instructions: u64,
    pub memory_operations: u64,
    pub atomics: u64,
    pub barriers: u64,
    pub vgprs: u32,
    pub lds_bytes: u32,
    pub stack_bytes: u32,
    pub peak_stack_bytes: u32,
    pub seconds: f64,
    /// It is there only if it is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<bool>,
    #[serde(flatten)]
    pub work: Work,
    #[serde(default)]
    pub traffic: Traffic,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Details>,
}

/// The rest of an [`Estimate`], which describes the fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Details {
    pub reason: String,
    pub launch_seconds: f64,
    pub limits: BTreeMap<String, f64>,
    pub bytes: BTreeMap<String, u64>,
}

/// Which way a copy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Direction {
    ToDevice,
    FromDevice,
}

/// A copy between the host and a device. `docs/commands.md` describes each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Transfer {
    pub direction: Direction,
    pub device: u32,
    pub bytes: u64,
    pub variable: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub launches_before: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_seconds: Option<f64>,
}

/// The card, and how far to trust the estimates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelNote {
    /// Its name.
    pub card: String,
    /// The measured error.
    #[serde(flatten)]
    pub accuracy: Accuracy,
    /// The same in words.
    pub note: String,
}

impl ModelNote {
    /// This release's.
    pub fn new(card: &Card) -> Self {
        let note =
            format!("Times are estimates for the {}, not measurements. {ACCURACY}", card.product);
        Self { card: card.name.into(), accuracy: ACCURACY, note }
    }
}

impl Launch {
    /// With these estimates.
    pub fn estimated(self, estimate: Estimate) -> Self {
        let Estimate { seconds, launch_seconds, bound, reason, limits, bytes, .. } = estimate;
        let estimate = Some(Details { reason, launch_seconds, limits, bytes });
        Self { estimated_seconds: Some(seconds), bound: Some(bound.to_string()), estimate, ..self }
    }
}

impl Stats {
    /// Reads any release's file.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    /// With a line for each launch and each copy.
    pub fn to_json(&self) -> String {
        let mut members = vec![format!("\"launches\": {}", list(&self.launches))];
        members.extend(
            (!self.copies.is_empty()).then(|| format!("\"copies\": {}", list(&self.copies))),
        );
        members.extend(self.model.iter().map(|model| format!("\"model\": {}", json(model))));
        format!("{{{}}}\n", members.join(",\n"))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn list(values: &[impl Serialize]) -> String {
    let lines = Vec::from_iter(values.iter().map(|value| format!("\n  {}", json(value))));
    format!("[{}{}]", lines.join(","), if lines.is_empty() { "" } else { "\n" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_releases_file_opens() {
        let old = r#"{"launches": [
  {"atomics":0,"barriers":2,"instructions":2048,"kernel":"k","lds_bytes":8,"memory_operations":64,"peak_stack_bytes":0,"seconds":0.25,"stack_bytes":0,"vgprs":8}
]}"#;
        let stats = Stats::from_json(old).unwrap();
        let [launch] = &stats.launches[..] else { panic!("{stats:?}") };
        assert_eq!(
            (launch.instructions, launch.lds_bytes, launch.estimated_seconds),
            (2048, 8, None)
        );
        assert_eq!(Stats::from_json(&stats.to_json()).unwrap(), stats);
        assert_eq!(Stats::default().to_json(), "{\"launches\": []}\n");
    }
}
