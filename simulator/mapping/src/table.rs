//! What is on the devices: mappings, `declare target` variables, and the blocks of `omp_target_alloc`.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use simulator_report::{Finding, lock, report_or_stop};

use crate::libomptarget::on_device;
use crate::mapping::{Mapping, Shared};
use crate::variable::Variable;
use crate::{host, memory, process, site_detail};

/// The most bytes and blocks that are kept after `omp_target_free`, so that their addresses are not used again.
const QUARANTINE: (u64, usize) = (256 << 20, 4096);

struct Table {
    /// With the end of each.
    by_host: BTreeMap<(i32, u64), (u64, Shared)>,
    by_device: BTreeMap<u64, (u64, Shared)>,
    blocks: BTreeMap<u64, Block>,
    freed: VecDeque<u64>,
    globals: Vec<Global>,
    /// The programs and libraries that have registered images.
    binaries: usize,
}

#[derive(Clone, Copy)]
struct Block {
    end: u64,
    device: i32,
    is_freed: bool,
}

struct Global {
    symbol: String,
    addresses: Range<u64>,
    /// What it held before the program began.
    first: Vec<u8>,
    /// Those on which it has been looked up.
    devices: Vec<i32>,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    by_host: BTreeMap::new(),
    by_device: BTreeMap::new(),
    blocks: BTreeMap::new(),
    freed: VecDeque::new(),
    globals: Vec::new(),
    binaries: 0,
});

/// What a kernel finds at an address.
#[derive(Clone)]
pub enum Holder {
    Mapping(Shared),
    Block,
    FreedBlock,
    Other,
}

pub fn at_host(device: i32, address: u64) -> Option<Shared> {
    let table = lock(&TABLE);
    let (_, (end, mapping)) = table.by_host.range((device, 0)..=(device, address)).next_back()?;
    (address < *end).then(|| mapping.clone())
}

/// What is at a device's `address`, and the addresses for which the answer is the same.
pub fn at_device(address: u64) -> (Range<u64>, Holder) {
    let table = lock(&TABLE);
    let mapping = table
        .by_device
        .range(..=address)
        .next_back()
        .map(|(&start, it)| (start..it.0, Holder::Mapping(it.1.clone())));
    let block = table.blocks.range(..=address).next_back();
    let block = block.map(|(&start, it)| {
        (start..it.end, if it.is_freed { Holder::FreedBlock } else { Holder::Block })
    });
    let before = [mapping, block].into_iter().flatten();
    before.clone().find(|it| it.0.contains(&address)).unwrap_or_else(|| {
        let after = [
            table.by_device.range(address..).next().map(|it| *it.0),
            table.blocks.range(address..).next().map(|it| *it.0),
        ];
        (
            before.map(|it| it.0.end).max().unwrap_or(0)
                ..after.into_iter().flatten().min().unwrap_or(u64::MAX),
            Holder::Other,
        )
    })
}

/// One that overlaps another is a map of more than is present, and is left out.
pub fn insert(mapping: Mapping) {
    let mut table = lock(&TABLE);
    let (device, host, on_device) =
        (mapping.device, mapping.host.clone(), mapping.device_addresses());
    if table.by_host.range((device, host.start)..(device, host.end)).next().is_none() {
        let mapping = Arc::new(Mutex::new(mapping));
        table.by_host.insert((device, host.start), (host.end, mapping.clone()));
        table.by_device.insert(on_device.start, (on_device.end, mapping));
    }
}

pub fn remove(mapping: &Shared) {
    let (key, on_device) = {
        let mapping = lock(mapping);
        ((mapping.device, mapping.host.start), mapping.on_device)
    };
    let mut table = lock(&TABLE);
    table.by_host.remove(&key);
    table.by_device.remove(&on_device);
}

/// `omp_target_memcpy` has written these addresses, of the host or of a device.
pub fn overwritten(addresses: Range<u64>) {
    if let (_, Holder::Mapping(mapping)) = at_device(addresses.start) {
        let mut mapping = lock(&mapping);
        let on_host = mapping.to_host(addresses.start)..mapping.to_host(addresses.end);
        mapping.agree(&on_host);
    }
    host::forget(&addresses);
}

pub fn register(globals: impl Iterator<Item = (String, Range<u64>)>) {
    let mut table = lock(&TABLE);
    table.binaries += 1;
    for (symbol, addresses) in globals {
        let mut first = vec![0; (addresses.end - addresses.start) as usize];
        process::pieces(addresses.clone(), |offset, bytes| {
            if bytes.iter().any(|&byte| byte != 0) {
                first[offset..][..bytes.len()].copy_from_slice(bytes);
            }
        });
        table.globals.push(Global { symbol, addresses, first, devices: Vec::new() });
    }
}

/// Makes a mapping of each `declare target` variable that `device` has not been asked about.
pub fn find_globals(device: i32) {
    // Looking one up may load an image and run its constructors, which the table must not wait for.
    let mut globals = std::mem::take(&mut lock(&TABLE).globals);
    for global in globals.iter_mut().filter(|it| !it.devices.contains(&device)) {
        global.devices.push(device);
        let Some(address) = on_device(global.addresses.start, device) else { continue };
        let name = code_object::demangle(&global.symbol).unwrap_or_else(|| global.symbol.clone());
        let name = name.rsplit("::").next().unwrap_or_default().into();
        let variable = Variable {
            name,
            base: global.addresses.start,
            home: global.addresses.start,
            ..Variable::default()
        };
        let mut mapping = Mapping::new(variable, device, global.addresses.clone(), address, true);
        mapping.is_global = true;
        mapping.began_as(&global.first);
        insert(mapping);
    }
    lock(&TABLE).globals.append(&mut globals);
}

/// A program or library, whose entries are at these addresses, has gone. After the last, what is left has leaked.
pub fn unregister(entries: impl Iterator<Item = u64>) {
    let mut table = lock(&TABLE);
    for address in entries {
        table.globals.retain(|global| global.addresses.start != address);
        table.by_host.retain(|key, _| key.1 != address);
        table.by_device.retain(|_, it| lock(&it.1).host.start != address);
    }
    table.binaries = table.binaries.saturating_sub(1);
    if table.binaries == 0 {
        let leaks = table.leaks();
        drop(table);
        leaks.into_iter().for_each(report_or_stop);
    }
}

impl Table {
    fn leaks(&self) -> Vec<Finding> {
        let mut leaks = Vec::new();
        for mapping in self.by_host.values().map(|it| lock(&it.1)).filter(|it| !it.is_implicit) {
            let start = mapping.host.start;
            let leak = Finding::warning(
                "leak",
                format!("{} is still mapped at exit", mapping.variable(start)),
            );
            leaks.push(leak.with(mapping.detail(start)).help("unmap it with `target exit data`"));
        }
        let blocks = Vec::from_iter(
            self.blocks.iter().filter(|it| !it.1.is_freed).map(|(start, it)| it.end - start),
        );
        if !blocks.is_empty() {
            let message = format!(
                "{} bytes from omp_target_alloc are left at exit",
                blocks.iter().sum::<u64>()
            );
            leaks.push(Finding::warning("leak", message).help("free each with `omp_target_free`"));
        }
        for (bytes, site) in
            memory().map(|memory| simulator::check::leaked_blocks(&memory)).unwrap_or_default()
        {
            let leak = Finding::warning(
                "leak",
                format!("a block of {bytes} bytes is left on the device's heap at exit"),
            );
            leaks.push(
                leak.with(site_detail("it was allocated by ", &site)).help("free it in a kernel"),
            );
        }
        leaks
    }
}

pub fn allocated(addresses: Range<u64>, device: i32) {
    lock(&TABLE)
        .blocks
        .insert(addresses.start, Block { end: addresses.end, device, is_freed: false });
}

/// The program frees a block. Returns those that libomptarget is to free now, each with its device.
pub fn freed(address: u64, device: i32) -> Vec<(u64, i32)> {
    let mut table = lock(&TABLE);
    let Some(block) = table.blocks.get_mut(&address) else {
        drop(table);
        let what = match at_device(address) {
            (_, Holder::Other) => return vec![(address, device)],
            (_, Holder::Mapping(mapping)) => format!("the mapped {}", lock(&mapping).variable(0)),
            (block, _) => format!("byte {} of a block", address - block.start),
        };
        let finding =
            Finding::error("lifetime", format!("omp_target_free is given the address of {what}"));
        report_or_stop(finding.help("give it what omp_target_alloc returned"));
        return Vec::new();
    };
    if std::mem::replace(&mut block.is_freed, true) {
        let message =
            format!("omp_target_free is called twice for a block of {} bytes", block.end - address);
        drop(table);
        report_or_stop(Finding::error("lifetime", message).help("free each block once"));
        return Vec::new();
    }
    table.freed.push_back(address);
    let mut bytes: u64 = table.freed.iter().map(|start| table.blocks[start].end - start).sum();
    let mut due = Vec::new();
    while (bytes > QUARANTINE.0 || table.freed.len() > QUARANTINE.1)
        && let Some((start, block)) =
            table.freed.pop_front().and_then(|oldest| table.blocks.remove_entry(&oldest))
    {
        bytes -= block.end - start;
        due.push((start, block.device));
    }
    due
}

/// Whether `omp_target_memcpy` may use these addresses. If not, that has been reported.
pub fn may_copy(addresses: Range<u64>) -> bool {
    let finding = match at_device(addresses.start) {
        (_, Holder::FreedBlock) => {
            let message = "omp_target_memcpy uses a block after omp_target_free".into();
            Finding::error("lifetime", message).help("free the block after its last use")
        }
        (held, Holder::Block) if addresses.end > held.end => {
            let (end, bytes) = (addresses.end - held.start, held.end - held.start);
            let message =
                format!("omp_target_memcpy ends at byte {end} of a block that has {bytes} bytes");
            Finding::error("bounds", message)
                .help("its length and offsets are in bytes, as is the block's size")
        }
        _ => return true,
    };
    report_or_stop(finding);
    false
}

/// The program has made the host's `addresses` present, in memory of its own.
pub fn associate(addresses: Range<u64>, device: i32, on_device: u64) {
    let variable = Variable { base: addresses.start, ..Variable::default() };
    insert(Mapping::new(variable, device, addresses, on_device, true));
}

pub fn disassociate(address: u64, device: i32) {
    if let Some(mapping) = at_host(device, address) {
        remove(&mapping);
        // The device's values stay in the program's block.
        let whole = lock(&mapping).host.clone();
        lock(&mapping).forget(&whole);
    }
}
