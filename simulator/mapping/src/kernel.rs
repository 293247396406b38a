//! What one launch does to the mapped variables.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use simulator::Access;
use simulator::check::Observer;
use simulator::machine::Launch;
use simulator_report::{Detail, Finding, lock, report};

use crate::mapping::{Mapping, Shared, first_of};
use crate::operation::Footprint;
use crate::region::{self, Region};
use crate::table::{self, Holder};
use crate::{host, in_kernel, tasks, threads, unmapped};

/// How many of the latest holders of addresses an observer remembers.
const REMEMBERED: usize = 16;
/// How far from a mapping an access is still taken to have meant it.
const REACH: u64 = 32 << 20;

const PAGE: u64 = 4096;
/// A mapping of up to this size is taken to be one structure.
const SMALL_BYTES: usize = 1024;

/// One launch, as far as mapped variables are concerned.
pub struct Kernel<'a> {
    launch: &'a Launch<'a>,
    seed: Option<u64>,
    /// In a checked run, the region that it is the kernel of, if any.
    region: Option<Region>,
    must_stop: AtomicBool,
}

impl<'a> Kernel<'a> {
    /// It is about to run.
    pub fn new(launch: &'a Launch<'a>, seed: Option<u64>) -> Self {
        let region = launch.kernel.starts_with("__omp_offloading_").then(region::start).flatten();
        Self { launch, seed, region, must_stop: false.into() }
    }

    /// What follows its accesses in a checked run.
    pub fn observer(&'a self) -> Option<Box<dyn Observer + 'a>> {
        static LAUNCHES: AtomicU64 = AtomicU64::new(1);
        let (known, written, reported) = Default::default();
        let footprint = (tasks::are_unordered() || threads::overlap()).then(Footprint::default);
        let number = LAUNCHES.fetch_add(1, Relaxed);
        self.region.as_ref().map(|_| {
            Box::new(Watcher { kernel: self, number, known, written, reported, footprint }) as _
        })
    }

    /// Whether a finding of its own has ended the program.
    pub fn must_stop(&self) -> bool {
        self.must_stop.load(Relaxed)
    }

    /// Adds to a finding about the device's `address` which mapped variable that is, if any.
    pub fn name_variable(&self, finding: &mut Finding, address: u64) {
        let (_, Holder::Mapping(mapping)) = table::at_device(address) else { return };
        let mapping = lock(&mapping);
        let address = mapping.to_host(address);
        if mapping.is_global && finding.message.contains('`') {
            return;
        }
        // The variable says more than the allocation.
        let (before, after) =
            finding.message.split_once("global memory at ").unwrap_or((&finding.message, ""));
        finding.message = match after.split_once(", ") {
            Some((_, rest)) => format!("{before}{}, {rest}", mapping.element(address)),
            None => match finding.message.strip_prefix("uninitialised device memory") {
                Some(rest) => format!("{}, which nothing wrote,{rest}", mapping.element(address)),
                None => format!("{}, in {}", finding.message, mapping.element(address)),
            },
        };
        finding.details.push(mapping.detail(address));
        if finding.kind == "uninitialised" && mapping.copied_in.is_none() {
            finding.help =
                Some("map it `to` or `tofrom`, or write it on the device before it is read".into());
        }
    }

    /// ROCr allocates whole pages, so an access just past the `end` of a mapping is no fault there.
    fn explain_slack(&self, access: Access, address: u64, end: u64) -> Option<Finding> {
        let (_, Holder::Mapping(mapping)) = table::at_device(end.checked_sub(1)?) else {
            return None;
        };
        let is_own = {
            let mapping = lock(&mapping);
            !mapping.is_global && !mapping.is_shared()
        };
        let allocation = self.launch.gpu.memory.find(address).filter(|_| is_own)?;
        (allocation.address < end).then(|| self.explain_miss(access, address, 1))?
    }

    /// Why it has accessed `bytes` at `address`, where the device has nothing or too little, if the maps can say.
    pub fn explain_miss(&self, access: Access, address: u64, bytes: u32) -> Option<Finding> {
        let address = match table::at_device(address) {
            (held, Holder::Mapping(_) | Holder::Block) if held.end - address < bytes.into() => {
                held.end
            }
            _ => address,
        };
        let regions = self.region.clone().map_or_else(region::under_way, |own| vec![own]);
        unmapped::explain(&regions, self.launch, access, address).or_else(|| {
            let (gap, Holder::Other) = table::at_device(address) else { return None };
            let nearest = [gap.start.wrapping_sub(1), gap.end]
                .into_iter()
                .min_by_key(|it| it.abs_diff(address))?;
            let mapping = match table::at_device(nearest) {
                _ if nearest.abs_diff(address) >= REACH => return None,
                (_, Holder::Mapping(mapping)) => mapping,
                (block, Holder::Block) => return Some(past_block(self, access, address, &block)),
                _ => return None,
            };
            let mapping = lock(&mapping);
            let (outside, inside) = (mapping.to_host(address), mapping.to_host(nearest));
            let variable = mapping.variable(inside);
            let message = format!(
                "{access} of {}, which is outside the mapped {variable}",
                variable.element(outside)
            );
            let finding = Finding::error("bounds", message).with(mapping.detail(inside));
            Some(finding.help("map all that the kernel uses, or mend the index"))
        })
    }
}

struct Watcher<'a> {
    kernel: &'a Kernel<'a>,
    number: u64,
    known: Vec<(Range<u64>, Holder)>,
    written: Vec<Shared>,
    /// The instructions that have had a finding.
    reported: HashSet<u64>,
    /// It is needed only while some constructs are not ordered.
    footprint: Option<Footprint>,
}

impl Observer for Watcher<'_> {
    fn access(
        &mut self,
        pc: u64,
        workgroup: u64,
        thread: u32,
        access: Access,
        addresses: Range<u64>,
    ) {
        let index =
            self.known.iter().position(|it| it.0.contains(&addresses.start)).unwrap_or_else(|| {
                self.known.truncate(REMEMBERED - 1);
                self.known.insert(0, table::at_device(addresses.start));
                0
            });
        let (held, holder) = &self.known[index];
        let (mut place, mut finding) = (addresses.start..addresses.end.min(held.end), None);
        match holder {
            Holder::Other if addresses.start >= held.start.next_multiple_of(PAGE) => return,
            Holder::Other if self.reported.contains(&pc) => return,
            Holder::Other => {
                finding = self.kernel.explain_slack(access, addresses.start, held.start)
            }
            Holder::Block => {}
            Holder::FreedBlock if self.reported.contains(&pc) => return,
            Holder::FreedBlock => finding = Some(use_after_free(self.kernel, access, held)),
            Holder::Mapping(shared) => {
                let mut mapping = lock(shared);
                place = mapping.to_host(place.start)..mapping.to_host(place.end);
                let offsets = mapping.offsets(&place);
                if access != Access::Write && !mapping.is_shared() {
                    let stale = mapping.read(offsets.clone(), self.number);
                    if (stale.is_some() || mapping.inherited.is_some())
                        && !self.reported.contains(&pc)
                    {
                        finding = stale
                            .and_then(|it| stale_copy(&mapping, it))
                            .or_else(|| lost_before(&mapping, offsets.clone()));
                    }
                }
                if access != Access::Read && !mapping.is_shared() {
                    mapping.write(offsets, self.number);
                    if !self.written.iter().rev().any(|it| Arc::ptr_eq(it, shared)) {
                        self.written.push(shared.clone());
                    }
                }
            }
        }
        let Kernel { launch, seed, must_stop, .. } = self.kernel;
        let site = || launch.site(workgroup, thread, pc);
        self.footprint
            .iter_mut()
            .for_each(|footprint| footprint.add_access(place.clone(), access, pc, site));
        if let Some(finding) = finding {
            self.reported.insert(pc);
            must_stop.fetch_or(
                report(in_kernel(finding, &launch.kernel, &site(), *seed)).is_break(),
                Relaxed,
            );
        }
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        for mapping in self.written.iter().filter(|mapping| lock(mapping).settle()) {
            excuse_pointers(mapping);
            host::watch(mapping);
        }
        if let (Some(region), Some(footprint)) = (&self.kernel.region, self.footprint.take()) {
            lock(region)
                .iter_mut()
                .for_each(|construct| construct.footprint.add_kernel(&footprint));
        }
    }
}

/// A program that attaches a pointer by hand has changed nothing, if both copies point to the same object.
fn excuse_pointers(mapping: &Shared) {
    let is_same = |[on_host, on_device]: [u64; 2]| match table::at_device(on_device) {
        (_, Holder::Mapping(target)) => lock(&target).to_host(on_device) == on_host,
        _ => false,
    };
    // Most large mappings hold no pointers, and their first word shows it.
    for most in [1, usize::MAX] {
        let words = lock(mapping).lost_words(most);
        let pointers = Vec::from_iter(words.into_iter().filter(|it| is_same(it.1)));
        if pointers.is_empty() && lock(mapping).host.clone().count() > SMALL_BYTES {
            return;
        }
        pointers.into_iter().for_each(|(address, _)| lock(mapping).forget(&(address..address + 8)));
    }
}

/// A byte that has no value at all is the checker's to report.
fn stale_copy(mapping: &Mapping, address: u64) -> Option<Finding> {
    mapping.unwritten(&(address..address + 1)).is_empty().then_some(())?;
    let message = format!(
        "the device reads a stale copy of {}: the host has changed it since",
        mapping.element(address)
    );
    let mut finding = Finding::error("stale-copy", message).with(mapping.detail(address));
    let copied = mapping.copied_in.as_ref().filter(|&it| *it != mapping.variable(address).line);
    finding.details.extend(copied.map(|line| Detail::at("it was last copied", line)));
    Some(
        finding.help(
            "copy it again before the region, with `target update to` or `map(always, to: ...)`",
        ),
    )
}

fn lost_before(mapping: &Mapping, offsets: Range<usize>) -> Option<Finding> {
    let (bytes, earlier) = mapping.inherited.as_ref()?;
    let address = mapping.host.start + first_of(bytes, offsets)? as u64;
    let message = format!(
        "the device reads an old value of {}: its own was never copied back",
        mapping.element(address)
    );
    let finding =
        Finding::error("lost-result", message).with(earlier.clone()).with(mapping.detail(address));
    Some(finding.help("map it `tofrom` there, or keep it on the device with `target data`"))
}

/// " through `p`", if the region has a pointer into `block`.
fn through(kernel: &Kernel, block: &Range<u64>) -> String {
    let pointer = unmapped::holder(kernel.region.as_slice(), |value| {
        block.contains(&value).then(|| value - block.start)
    });
    pointer.map(|(name, _)| format!(" through {name}")).unwrap_or_default()
}

fn use_after_free(kernel: &Kernel, access: Access, block: &Range<u64>) -> Finding {
    let (through, bytes) = (through(kernel, block), block.end - block.start);
    let message = format!("{access}{through} after omp_target_free, in a block of {bytes} bytes");
    Finding::error("lifetime", message).help("free the block after its last use")
}

fn past_block(kernel: &Kernel, access: Access, address: u64, block: &Range<u64>) -> Finding {
    let (through, bytes) = (through(kernel, block), block.end - block.start);
    let offset = address.wrapping_sub(block.start) as i64;
    let message = format!(
        "{access}{through} at offset {offset}, outside its {bytes} bytes from omp_target_alloc"
    );
    Finding::error("bounds", message).help("allocate all that the kernel uses, or mend the index")
}
