//! Finds the pointer through which a kernel has reached for the host's memory.

use std::collections::HashSet;

use gcnrt_abi::offload::map;
use simulator::Access;
use simulator::machine::Launch;
use simulator_report::{Detail, Finding, Line, lock};

use crate::dwarf::Type;
use crate::process;
use crate::region::Region;
use crate::variable::Variable;

/// The most pointers that are looked at, and how many are followed in a row.
const MAX_POINTERS: usize = 100_000;
const MAX_DEPTH: usize = 3;

/// The finding for an access to `address`, if that is the host's.
pub fn explain(
    regions: &[Region],
    launch: &Launch,
    access: Access,
    address: u64,
) -> Option<Finding> {
    let memory = &launch.gpu.memory;
    let area = process::area_at(address)
        .filter(|it| it.is_readable && !memory.xnack() && memory.find(address).is_none())?;
    // The gaps round an allocation are the process's too.
    let is_in_gap = memory.nearest(address).is_some_and(|it| {
        area.addresses.contains(&it.address) && address.abs_diff(it.end()) < 4096
            || address.abs_diff(it.address) < 4096
    });
    let distance = |value: u64| {
        area.addresses
            .contains(&value)
            .then(|| address.checked_sub(value).unwrap_or(u64::MAX / 2 + (value - address)))
    };
    let holder = holder(regions, distance);
    if regions.is_empty() || holder.is_none() && is_in_gap {
        return None;
    }
    let name = holder.as_ref().map_or("a pointer", |it| &it.0);
    let mut finding = Finding::error(
        "not-mapped",
        format!("{name} holds a host address that is not mapped: {access} at {address:#x}"),
    );
    finding.details.extend(holder.map(|it| Detail::at("the region's maps are", &it.1)));
    let processor = launch.gpu.processor;
    finding.notes.push(match processor.xnack {
        true => "a program that requires `unified_shared_memory` needs HSA_XNACK=1".into(),
        false => format!("{processor} has no XNACK, so it cannot run a program that requires `unified_shared_memory`"),
    });
    Some(
        finding.help(
            "map what it points to, as in `map(p[0:n])`, and do so after what holds the pointer",
        ),
    )
}

/// Among the pointers that the regions can reach, the one whose value has the least `distance`: its name in backticks, and
/// the region's line.
pub fn holder(regions: &[Region], distance: impl Fn(u64) -> Option<u64>) -> Option<(String, Line)> {
    let mut best: Option<(u64, String, Line)> = None;
    for region in regions {
        let region = lock(region);
        let Some(construct) = &*region else { continue };
        let mut search = Search {
            found: Vec::new(),
            followed: HashSet::new(),
            budget: MAX_POINTERS,
            distance: &distance,
        };
        for item in construct.items.iter().chain(&construct.components) {
            let variable = construct.variable(item);
            if item.addresses.is_empty() || item.kind & map::LITERAL != 0 {
                search.note(item.base, || variable.pointer());
            }
            match variable.layout() {
                _ if item.kind & map::LITERAL != 0 => {}
                Some((name, Type::Array { element, .. })) if item.addresses.is_empty() => {
                    search.walk(&format!("{name}[0]"), &element, item.base, 1)
                }
                _ => search.scan(&variable, item.addresses.clone()),
            }
        }
        let nearest = search
            .found
            .into_iter()
            .min_by_key(|it| it.0)
            .filter(|it| best.as_ref().is_none_or(|old| it.0 < old.0));
        best = nearest.map(|(distance, name)| (distance, name, construct.line.clone())).or(best);
    }
    best.map(|(_, name, line)| (name, line))
}

struct Search<'a> {
    found: Vec<(u64, String)>,
    followed: HashSet<u64>,
    budget: usize,
    distance: &'a dyn Fn(u64) -> Option<u64>,
}

impl Search<'_> {
    fn note(&mut self, value: u64, name: impl FnOnce() -> String) {
        if let Some(distance) =
            (self.distance)(value).filter(|&it| self.found.last().is_none_or(|last| it < last.0))
        {
            self.found.push((distance, name()));
        }
    }

    /// Takes each word of the host's copy for a pointer.
    fn scan(&mut self, variable: &Variable, addresses: std::ops::Range<u64>) {
        let start = addresses.start.next_multiple_of(8);
        process::pieces(
            start..addresses.end.min(start + 8 * MAX_POINTERS as u64),
            |offset, bytes| {
                for (word, address) in
                    bytes.as_chunks().0.iter().zip((start + offset as u64..).step_by(8))
                {
                    self.note(u64::from_ne_bytes(*word), || variable.pointer_at(address));
                }
            },
        );
    }

    /// Follows the pointers in an object that an earlier construct has mapped.
    fn walk(&mut self, name: &str, layout: &Type, address: u64, depth: usize) {
        self.budget = self.budget.saturating_sub(1);
        match layout {
            _ if self.budget == 0 => {}
            Type::Pointer(target) => {
                let Some(value) = process::word(address) else { return };
                self.note(value, || format!("`{}`", name.replace("[0].", "->")));
                if depth < MAX_DEPTH && self.followed.insert(value) {
                    self.walk(&format!("{name}[0]"), target, value, depth + 1);
                }
            }
            Type::Structure { members, .. } => {
                members.iter().for_each(|it| {
                    self.walk(&it.after(name), &it.layout, address.wrapping_add(it.offset), depth)
                });
            }
            Type::Array { .. } | Type::Scalar(_) => {}
        }
    }
}
