//! What the host does with the bytes that the device has changed or overwritten.
//!
//! Only a program that was built with `--check-host` tells of its accesses. Of any other, all that can be said is that a
//! value was thrown away, and that is a warning.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fixedbitset::FixedBitSet;
use gcnrt_abi::offload::host_access;
use simulator_report::{Detail, Finding, Line, lock, report_or_stop};

use crate::mapping::{Mapping, Shared};
use crate::tasks;

/// The most mappings whose lost or unwritten bytes are remembered.
const MAX_WATCHED: usize = 256;

const TO_KNOW: &str = "with `--check-host` in the build, this is an error if the host reads the value, and silent if not";

static IS_INSTRUMENTED: AtomicBool = AtomicBool::new(false);
static WATCHED: Mutex<VecDeque<(Range<u64>, Shared)>> = Mutex::new(VecDeque::new());
/// Whether a page of the host's may have been watched. Most accesses look no further.
static PAGES: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; _];

fn pages(addresses: &Range<u64>) -> impl Iterator<Item = &'static AtomicBool> {
    let pages = addresses.start >> 12..=addresses.end.saturating_sub(1).max(addresses.start) >> 12;
    pages.take(PAGES.len()).map(|page| &PAGES[page as usize % PAGES.len()])
}

/// From now on, the host's accesses to `mapping` matter.
pub fn watch(mapping: &Shared) {
    if !IS_INSTRUMENTED.load(Relaxed) {
        return;
    }
    let (addresses, mut watched) = (lock(mapping).host.clone(), lock(&WATCHED));
    if !watched.iter().any(|it| Arc::ptr_eq(&it.1, mapping)) {
        pages(&addresses).for_each(|page| page.store(true, Relaxed));
        watched.truncate(MAX_WATCHED - 1);
        watched.push_front((addresses, mapping.clone()));
    }
}

/// The latest first.
fn watched_at(addresses: &Range<u64>) -> Vec<Shared> {
    if !pages(addresses).any(|page| page.load(Relaxed)) {
        return Vec::new();
    }
    let overlaps = |own: &Range<u64>| {
        own.start < addresses.end.max(addresses.start + 1) && addresses.start < own.end
    };
    lock(&WATCHED).iter().filter(|it| overlaps(&it.0)).map(|it| it.1.clone()).collect()
}

/// The host has a value of its own at `addresses`.
pub fn forget(addresses: &Range<u64>) {
    watched_at(addresses).iter().for_each(|mapping| lock(mapping).forget(addresses));
}

pub fn access(addresses: Range<u64>, kind: u32, line: impl Fn() -> Line) {
    if !IS_INSTRUMENTED.load(Relaxed) {
        IS_INSTRUMENTED.store(true, Relaxed);
    }
    let is_copy = kind == host_access::COPY;
    let kind = if is_copy { host_access::READ } else { kind };
    if matches!(kind, host_access::READ | host_access::WRITE) {
        tasks::host_access(&addresses, kind == host_access::WRITE, &line);
    }
    for mapping in watched_at(&addresses) {
        let mut mapping = lock(&mapping);
        let finding = match kind {
            host_access::READ => old_value(&mapping, &addresses, &line)
                .or_else(|| no_value(&mapping, &addresses, &line)),
            _ => None,
        };
        // Scratch data may only be moved, as when a vector grows.
        let is_warning = is_copy && mapping.copied_in.is_none();
        let finding = finding.map(|finding| Finding { is_warning, ..finding });
        // One finding says all that there is to say about a variable.
        let whole = mapping.host.clone();
        match kind {
            host_access::READ if finding.is_none() => {}
            host_access::READ | host_access::RELEASE => mapping.forget(&whole),
            _ => mapping.forget(&addresses),
        }
        drop(mapping);
        finding.into_iter().for_each(report_or_stop);
    }
}

fn how_to_copy_back(mapping: &Mapping) -> &'static str {
    match mapping.unmapped {
        Some(_) => "map all that the device changes `from` or `tofrom`",
        None => "copy it back first, with `target update from`",
    }
}

fn old_value(
    mapping: &Mapping,
    addresses: &Range<u64>,
    line: impl Fn() -> Line,
) -> Option<Finding> {
    let address = mapping.first_untouched(&mapping.lost, addresses)?;
    let message = format!(
        "the host reads an old value of {}: the device's was never copied back",
        mapping.element(address)
    );
    let mut finding = Finding::error("lost-result", message)
        .with(Detail::at("it is read", &line()))
        .with(mapping.detail(address));
    finding.details.extend(unmapping(mapping, address));
    Some(finding.help(how_to_copy_back(mapping)))
}

fn unmapping(mapping: &Mapping, address: u64) -> Option<Detail> {
    mapping
        .unmapped
        .as_ref()
        .filter(|&it| *it != mapping.variable(address).line)
        .map(|it| Detail::at("it is unmapped", it))
}

fn no_value(mapping: &Mapping, addresses: &Range<u64>, line: impl Fn() -> Line) -> Option<Finding> {
    // A structure is copied with its padding, and a compiler may load it in one piece.
    let offsets = mapping.offsets(addresses);
    let address = mapping
        .first_untouched(&mapping.garbage, addresses)
        .filter(|_| mapping.garbage.contains_all_in_range(offsets))?;
    let message = format!(
        "the host reads {}, which was copied back though the device never wrote it",
        mapping.element(address)
    );
    let finding = Finding::error("uninitialised", message)
        .with(Detail::at("it is read", &line()))
        .with(mapping.detail(address));
    Some(
        finding
            .with(Detail::at("it is copied back", &mapping.copied_back))
            .help("write it on the device, or map it `tofrom`"),
    )
}

/// `addresses` of `mapping` have been copied to the device, perhaps with values that an earlier mapping should have replaced.
pub fn copied_in(mapping: &Shared, addresses: &Range<u64>, line: &Line) {
    let mut inherited = None;
    for earlier in watched_at(addresses).iter().filter(|it| !Arc::ptr_eq(it, mapping)) {
        let earlier = lock(earlier);
        if let Some(address) =
            earlier.first_untouched(&earlier.lost, addresses).filter(|_| earlier.unmapped.is_some())
        {
            let lost = earlier.offsets(addresses).filter(|&offset| earlier.lost[offset]);
            let lost = Vec::from_iter(lost.map(|offset| earlier.host.start + offset as u64));
            let variable = earlier.variable(address);
            inherited = Some((
                lost,
                Detail::at(
                    format_args!("the device changed it while {variable} was mapped"),
                    &variable.line,
                ),
            ));
            break;
        }
    }
    let mut mapping = lock(mapping);
    mapping.agree(addresses);
    mapping.copied_in = Some(line.clone());
    if let Some((lost, detail)) = inherited {
        let mut bytes = FixedBitSet::with_capacity(mapping.lost.len());
        bytes.extend(
            lost.into_iter()
                .filter(|it| mapping.host.contains(it))
                .map(|it| (it - mapping.host.start) as usize),
        );
        mapping.inherited = Some((bytes, detail));
    }
}

/// `addresses` of `mapping` have been copied to the host, and those in `unwritten` had no value.
pub fn copied_back(shared: &Shared, addresses: &Range<u64>, unwritten: &[Range<u64>], line: &Line) {
    forget(addresses);
    let mut mapping = lock(shared);
    mapping.agree(addresses);
    for run in unwritten {
        let offsets = mapping.offsets(run);
        mapping.garbage.insert_range(offsets);
        mapping.copied_back = line.clone();
    }
    let warning = (unwritten == [addresses.clone()] && !IS_INSTRUMENTED.load(Relaxed)).then(|| {
        let message = format!(
            "{} is copied back, though the device has written none of it",
            mapping.variable(addresses.start)
        );
        let warning =
            Finding { notes: vec![TO_KNOW.into()], ..Finding::warning("uninitialised", message) };
        warning
            .with(Detail::at("it is copied back", line))
            .help("write it on the device, or map it `tofrom`")
    });
    drop(mapping);
    if !unwritten.is_empty() {
        watch(shared);
    }
    warning.into_iter().for_each(report_or_stop);
}

/// A copy back has overwritten what the host wrote at `address`.
pub fn overwritten(mapping: &Shared, address: u64, line: &Line) {
    let mapping = lock(mapping);
    let message = format!(
        "the host has changed {}, which a copy back then overwrites",
        mapping.element(address)
    );
    let warning =
        Finding::warning("discarded-write", message).with(Detail::at("it is copied back", line));
    let warning = warning.with(mapping.detail(address));
    drop(mapping);
    report_or_stop(
        warning.help("if the host's value is the right one, copy it with `target update to`"),
    );
}

/// `mapping` is no longer present.
pub fn unmapped(shared: &Shared, line: &Line) {
    let mut mapping = lock(shared);
    mapping.unmapped = Some(line.clone());
    if mapping.lost.is_clear() && mapping.garbage.is_clear() {
        drop(mapping);
        return lock(&WATCHED).retain(|it| !Arc::ptr_eq(&it.1, shared));
    }
    let is_suspect =
        mapping.copied_in.is_some() && !mapping.is_implicit && !IS_INSTRUMENTED.load(Relaxed);
    let Some(address) =
        mapping.first_untouched(&mapping.lost, &mapping.host).filter(|_| is_suspect)
    else {
        return;
    };
    let message =
        format!("the device has changed {}, which is never copied back", mapping.element(address));
    let mut warning =
        Finding { notes: vec![TO_KNOW.into()], ..Finding::warning("discarded-write", message) }
            .with(mapping.detail(address));
    warning.details.extend(unmapping(&mapping, address));
    drop(mapping);
    report_or_stop(warning.help("if the host needs it, map it `tofrom`"));
}
