//! Whether a section lies within the host's array, found out before a copy could crash or overwrite something else.

use std::collections::BTreeMap;
use std::sync::Mutex;

use simulator_report::{Detail, Finding, lock, report_or_stop};

use crate::construct::Item;
use crate::libomptarget::on_device;
use crate::mapping::Shared;
use crate::process;
use crate::variable::Variable;

// The GNU C library keeps each block's size in the word before it, with flags in the low bits.
const PREVIOUS_IS_USED: u64 = 1;
const HAS_OWN_PAGES: u64 = 2;
const FLAGS: u64 = 15;
const HEADER_BYTES: u64 = 16;

/// How often the whole heap is walked in vain for one construct.
const MAX_WALKS: u32 = 2;

pub fn expect_within_array(item: &Item, variable: &Variable) {
    let (base, addresses) = (item.base, &item.addresses);
    let Some(wanted) = addresses.end.checked_sub(base) else { return };
    let readable = || {
        Some(addresses.start + process::pieces(addresses.clone(), |_, _| {}))
            .filter(|&end| end < addresses.end)
    };
    let (bytes, certainty) = match variable.largest_size().filter(|&bytes| bytes < wanted) {
        Some(bytes) => (bytes, ""),
        None => {
            // A pointer that is offset, for global indices, may happen to point to another block.
            let block =
                heap_block(variable, wanted).filter(|bytes| addresses.start <= base + bytes - 16);
            match block.or_else(|| Some(readable()?.saturating_sub(base))) {
                Some(bytes) => (bytes, "at most "),
                None => return,
            }
        }
    };
    let message = format!(
        "the section {variable} ends at byte {wanted} of an array that has {certainty}{bytes} bytes on the host"
    );
    let finding =
        Finding::error("section", message).with(Detail::at("it is to be copied", &variable.line));
    report_or_stop(
        finding.help("map only the elements that the host has; a section in C is `[first:length]`"),
    );
}

/// libomptarget aborts at a map of more than is present, and leaves such an update out in silence.
pub fn expect_within_mapping(item: &Item, variable: &Variable, mapping: &Shared) {
    let (end, device) = {
        let mapping = lock(mapping);
        (mapping.host.end, mapping.device)
    };
    if item.addresses.end > end && on_device(end, device).is_none() {
        let message = format!(
            "only part of the section {variable} is present: {} is not",
            variable.element(end)
        );
        let finding =
            Finding::error("section", message).with(Detail::at("it is named", &variable.line));
        let finding = finding.with(lock(mapping).detail(item.addresses.start));
        report_or_stop(finding.help("map all of it at first, or name only what was mapped"));
    }
}

/// The bytes of the block of `malloc` at the variable's base, if it is one and has fewer than `wanted`.
fn heap_block(variable: &Variable, wanted: u64) -> Option<u64> {
    let chunk = variable.base.checked_sub(HEADER_BYTES).filter(|it| it % HEADER_BYTES == 0)?;
    let header = process::word(chunk + 8)?;
    let size = Some(header & !FLAGS).filter(|&size| size >= 2 * HEADER_BYTES)?;
    if header & FLAGS == HAS_OWN_PAGES {
        let is_block = (chunk | size) % 4096 == 0 && process::word(chunk)? == 0;
        return Some(size - HEADER_BYTES).filter(|&bytes| is_block && bytes < wanted);
    }
    // Any number before the base could look like a header, so only the chain of all blocks proves it to be one.
    let is_used = process::word(chunk.checked_add(size)?.checked_add(8)?)? & PREVIOUS_IS_USED != 0;
    Some(size - 8)
        .filter(|&bytes| is_used && bytes < wanted && is_on_the_heap(chunk, variable.home))
}

fn is_on_the_heap(chunk: u64, construct: u64) -> bool {
    static WALKS: Mutex<BTreeMap<u64, u32>> = Mutex::new(BTreeMap::new());
    let mut walks = lock(&WALKS);
    let walks = walks.entry(construct).or_default();
    if *walks == MAX_WALKS {
        return false;
    }
    let heap = process::areas().into_iter().find(|area| area.name.as_os_str() == "[heap]");
    let next =
        |&at: &u64| at.checked_add(process::word(at + 8)? & !FLAGS).filter(|&next| next > at);
    let first = heap.map(|heap| heap.addresses.start).filter(|&start| start <= chunk);
    let is_there = std::iter::successors(first, next).find(|&at| at >= chunk) == Some(chunk);
    *walks += u32::from(!is_there);
    is_there
}
