//! What the workloads cost before gcnrt rewrote loops. Fewer instructions may not be bought with
//! more memory operations or less occupancy than that, so `bench --save` leaves these figures alone.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use gcnrt_abi::processor::Processor;
use serde::Deserialize;
use toolchain::{At, Workspace};

const FILE: &str = "benches/release.json";

/// One workload's figures on one device.
#[derive(Clone, Copy, Debug)]
pub struct Released {
    pub memory_operations: u64,
    pub occupancy: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    occupancy: u64,
    /// By the number of compute units.
    memory_operations: BTreeMap<u32, u64>,
}

/// Entries by `PROCESSOR WORKLOAD`.
#[derive(Deserialize)]
pub struct Release(BTreeMap<String, Entry>);

impl Release {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let path = workspace.root.join(FILE);
        serde_json::from_slice(&fs::read(&path).at(&path)?).context(FILE)
    }

    pub fn get(&self, processor: &Processor, units: u32, workload: &str) -> Option<Released> {
        let entry = self.0.get(&format!("{processor} {workload}"))?;
        let memory_operations = *entry.memory_operations.get(&units)?;
        Some(Released { memory_operations, occupancy: entry.occupancy })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PROCESSORS, UNITS, programs};

    /// A name that is spelt differently would switch its aim off.
    #[test]
    fn every_entry_is_found_for_a_workload_on_each_device() {
        let workspace = Workspace::here();
        let release = Release::load(&workspace).unwrap();
        let workloads = programs::workloads(&workspace).unwrap();
        for units in UNITS {
            let found = PROCESSORS.iter().flat_map(|name| {
                let (processor, release) = (Processor::from_name(name).unwrap(), &release);
                workloads.iter().filter_map(move |it| release.get(processor, units, &it.name))
            });
            assert_eq!(found.count(), release.0.len(), "on {units} compute units");
        }
    }
}
