//! The saved figures, which no change may quietly make worse.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toolchain::At;

use super::measure::Figures;

/// The growth that is let pass.
const TOLERANCE_PERCENT: u64 = 2;
/// The longest that saxpy's kernel for gfx90a may be.
const MAX_SAXPY_INSTRUCTIONS: u64 = 52;

/// Figures by `PROCESSOR WORKLOAD`.
pub type Baseline = BTreeMap<String, Figures>;

pub fn load(path: &Path) -> Result<Baseline> {
    serde_json::from_slice(&fs::read(path).at(path)?).with_context(|| path.display().to_string())
}

/// Writes one line for each entry, so that a diff shows which have changed.
pub fn save(path: &Path, baseline: &Baseline) -> Result<()> {
    let mut lines = Vec::new();
    for (name, figures) in baseline {
        let (name, figures) = (serde_json::to_string(name)?, serde_json::to_string(figures)?);
        lines.push(format!("  {name}: {figures}"));
    }
    Ok(fs::write(path, format!("{{\n{}\n}}\n", lines.join(",\n"))).at(path)?)
}

/// A line for each figure that has become worse than it may.
pub fn regressions(saved: &Baseline, measured: &Baseline) -> Vec<String> {
    let mut found = Vec::new();
    for (name, new) in measured {
        let Some(old) = saved.get(name) else {
            found.push(format!("{name}: there are no saved figures"));
            continue;
        };
        for ((figure, old), (_, new)) in costs(old).into_iter().zip(costs(new)) {
            if new * 100 > old * (100 + TOLERANCE_PERCENT) {
                found.push(format!("{name}: {figure} grew from {old} to {new}"));
            }
        }
        if new.occupancy < old.occupancy {
            found.push(format!(
                "{name}: occupancy fell from {} to {}",
                old.occupancy, new.occupancy
            ));
        }
    }
    // Whatever is saved, the runtime must vanish from the plainest kernel.
    if let Some(saxpy) = measured.get("gfx90a saxpy")
        && (saxpy.calls + saxpy.lds_bytes + saxpy.stack_bytes > 0
            || saxpy.static_instructions > MAX_SAXPY_INSTRUCTIONS)
    {
        found.push(format!("gfx90a saxpy: the runtime has not vanished: {saxpy:?}"));
    }
    found
}

fn costs(figures: &Figures) -> [(&'static str, u64); 9] {
    [
        ("static instructions", figures.static_instructions),
        ("calls", figures.calls),
        ("VGPRs", figures.vgprs),
        ("LDS", figures.lds_bytes),
        ("scratch", figures.stack_bytes),
        ("executed instructions", figures.instructions),
        ("memory operations", figures.memory_operations),
        ("atomics", figures.atomics),
        ("barriers", figures.barriers),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, figures: Figures) -> Baseline {
        [(name.to_owned(), figures)].into()
    }

    #[test]
    fn two_percent_passes_and_more_does_not() {
        let dot = |instructions| with("gfx90a dot", Figures { instructions, ..Figures::default() });
        assert!(regressions(&dot(1000), &dot(1020)).is_empty());
        assert_eq!(
            regressions(&dot(1000), &dot(1021)),
            ["gfx90a dot: executed instructions grew from 1000 to 1021"]
        );
        assert_eq!(regressions(&Baseline::new(), &dot(1)).len(), 1);
    }

    #[test]
    fn a_saxpy_with_a_call_cannot_be_saved_into_passing() {
        let saxpy = with("gfx90a saxpy", Figures { calls: 1, ..Figures::default() });
        assert_eq!(regressions(&saxpy, &saxpy).len(), 1);
    }
}
