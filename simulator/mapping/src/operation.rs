//! What a kernel, a copy or the host has touched, and whether two of those conflict.

use std::collections::HashMap;
use std::ops::Range;

use gcnrt_abi::offload::map;
use rangemap::{RangeMap, RangeSet};
use simulator::{Access, Site};
use simulator_report::{Detail, Finding, Line, lock};

use crate::construct::{Construct, Item};
use crate::site_detail;
use crate::variable::Variable;

/// How many ranges of the host's accesses one operation remembers.
const MAX_HOST_RANGES: usize = 4096;

/// For each address that was read, and each that was written, which of some details says where.
#[derive(Clone, Default)]
struct Accesses([RangeMap<u64, u64>; 2]);

impl Accesses {
    fn add(&mut self, addresses: Range<u64>, writes: bool, by: u64) {
        if !addresses.is_empty() {
            self.0[usize::from(writes)].insert(addresses, by);
        }
    }

    /// An address that both touch and one writes, with whether and by what each does so.
    fn conflict(&self, other: &Self) -> Option<(u64, [(bool, u64); 2])> {
        [(true, true), (false, true), (true, false)].into_iter().find_map(|(own, theirs)| {
            self.0[usize::from(own)].iter().find_map(|(addresses, &by)| {
                let (overlap, &other_by) =
                    other.0[usize::from(theirs)].overlapping(addresses).next()?;
                Some((overlap.start.max(addresses.start), [(own, by), (theirs, other_by)]))
            })
        })
    }
}

/// What an operation has touched. A mapped variable is known by the host's addresses on both sides.
#[derive(Clone, Default)]
pub struct Footprint {
    kernel: Accesses,
    /// What its kernel has accessed atomically. Two that share such a word are taken to know what they do.
    atomic: RangeSet<u64>,
    /// What its copies, or the host itself, have done to the host's memory.
    host: Accesses,
    details: HashMap<u64, Detail>,
}

impl Footprint {
    pub fn add_access(
        &mut self,
        addresses: Range<u64>,
        access: Access,
        pc: u64,
        site: impl FnOnce() -> Site,
    ) {
        if access == Access::Atomic && !addresses.is_empty() {
            self.atomic.insert(addresses.clone());
        }
        self.kernel.add(addresses, access != Access::Read, pc);
        self.details.entry(pc).or_insert_with(|| site_detail("", &site()));
    }

    pub fn add_kernel(&mut self, other: &Self) {
        (self.kernel, self.atomic, self.details) =
            (other.kernel.clone(), other.atomic.clone(), other.details.clone());
    }

    pub fn add_copy(&mut self, addresses: Range<u64>, is_to_device: bool) {
        self.host.add(addresses, !is_to_device, 0);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    Region,
    Copy,
    #[default]
    Host,
}

#[derive(Clone, Default)]
pub struct Operation {
    kind: Kind,
    pub is_deferred: bool,
    device: i32,
    line: Line,
    footprint: Footprint,
    variables: Vec<(Range<u64>, Variable)>,
}

impl Operation {
    /// What a construct has done.
    pub fn of(construct: Construct, kind: Kind) -> Self {
        let items = construct.items.iter().chain(&construct.components);
        let named = items.filter(|it| !it.name.is_empty() && it.kind & map::PRIVATE == 0);
        let range = |item: &Item| {
            if item.kind & map::LITERAL == 0 {
                item.addresses.clone()
            } else {
                item.base..item.base
            }
        };
        let variables = named.map(|item| (range(item), construct.variable(item))).collect();
        let Construct { line, device, is_deferred, footprint, .. } = construct;
        Self { kind, is_deferred, device, line, footprint, variables }
    }

    /// Adds an access of the host's own.
    pub fn add_on_host(&mut self, addresses: &Range<u64>, writes: bool, line: &Line) {
        let Footprint { host, details, .. } = &mut self.footprint;
        if host.0[usize::from(writes)].len() < MAX_HOST_RANGES {
            host.add(addresses.clone(), writes, line.number.into());
            details.entry(line.number.into()).or_insert_with(|| Detail::at("", line));
        }
    }

    /// A region's own copies are left out: they happen only where no other construct has the variable present.
    fn on_device(&self) -> Accesses {
        let Accesses([from_host, to_host]) = &self.footprint.host;
        if self.kind == Kind::Copy {
            Accesses([to_host.clone(), from_host.clone()])
        } else {
            self.footprint.kernel.clone()
        }
    }

    /// The finding if the two conflict. `cause` says why nothing orders them.
    pub fn race(&self, earlier: &Self, cause: &str) -> Option<Finding> {
        let (own, theirs) = (&self.footprint, &earlier.footprint);
        let with_host = self.kind == Kind::Host || earlier.kind == Kind::Host;
        let (address, parts) = match (self.kind, earlier.kind) {
            _ if with_host => own.host.conflict(&theirs.host),
            _ if self.device != earlier.device
                || own.atomic.intersection(&theirs.atomic).next().is_some() =>
            {
                None
            }
            // Two copies in the same direction agree.
            (Kind::Copy, Kind::Copy) => {
                self.on_device().conflict(&earlier.on_device()).filter(|it| it.1[0].0 != it.1[1].0)
            }
            _ => self.on_device().conflict(&earlier.on_device()),
        }?;
        let mut variables = self.variables.iter().chain(&earlier.variables);
        let holder = variables.clone().find(|it| it.0.contains(&address)).map(|it| it.1.clone());
        let holder = holder.or_else(|| {
            crate::table::at_host(self.device, address)
                .map(|it| lock(&it).variable(address).clone())
        });
        let pointer = || {
            variables
                .find(|it| it.0.is_empty() && it.0.start <= address)
                .map(|it| it.1.element(address))
        };
        let name = holder
            .map(|it| it.element(address))
            .or_else(pointer)
            .unwrap_or_else(|| format!("device memory at {address:#x}"));

        let mut finding = Finding::error("race", format!("data race on {name}: {cause}"));
        for (operation, (writes, by)) in [self, earlier].into_iter().zip(parts) {
            let verb = if writes { "writes" } else { "reads" };
            let detail = operation
                .footprint
                .details
                .get(&by)
                .filter(|_| !with_host || operation.kind == Kind::Host);
            finding.details.push(match (operation.kind, detail) {
                (Kind::Host, Some(detail)) => {
                    Detail::at(format_args!("the host {verb} it"), &detail.lines[0])
                }
                (_, Some(Detail { text, lines })) => {
                    let text = format!("the region at {} {verb} it: {text}", operation.line);
                    Detail { text, lines: lines.iter().chain([&operation.line]).cloned().collect() }
                }
                _ => Detail::at(
                    if writes == with_host {
                        "it is copied back"
                    } else {
                        "it is copied to the device"
                    },
                    &operation.line,
                ),
            });
        }
        Some(finding)
    }
}
